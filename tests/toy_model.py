"""A real ONNX model that is small enough to build in a test, and a local stand-in for Hugging Face."""

import contextlib
import functools
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy
from onnx import TensorProto, helper, numpy_helper

# The words of a topic share one vector. Every other word means nothing.
TOPICS = (
    "money prices cents invoices bills",
    "retry backoff again reattempt",
    "dark theme night palette",
    "commit commits check-in checkin",
    "bread sourdough",
)


@functools.cache
def model_files(topics=TOPICS):
    topic_of = {word: number for number, topic in enumerate(topics) for word in topic.split()}
    vocabulary = {word: number for number, word in enumerate(["[UNK]", *topic_of])}
    table = numpy.zeros((len(vocabulary), len(topics)), numpy.float32)
    for word, topic in topic_of.items():
        table[vocabulary[word], topic] = 1
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "toy",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, None])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, [1, None, len(topics)])],
        [numpy_helper.from_array(table, "table")],
    )
    network = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    }
    return {"onnx/model_quantized.onnx": network.SerializeToString(), "tokenizer.json": json.dumps(tokenizer).encode()}


def use_local_model(world, folder="toy", topics=TOPICS):
    for name, content in model_files(topics).items():
        world.write(f"{folder}/{name}", content)
    world.write(".config/mindforge/config.toml", f'history = true\nmeaning_model = "~/{folder}"\n')
    return world.home / folder


class Hub(contextlib.AbstractContextManager):
    """Serves the toy model under any name. `spoil` is given each file's bytes, and returns what is sent."""

    def __init__(self):
        self.requests = []
        self.status = 200
        self.spoil = lambda content: content
        hub = self

        class Handler(BaseHTTPRequestHandler):
            def do_HEAD(self):
                self.begin(self.content())

            def do_GET(self):
                sent = hub.spoil(self.content())
                self.begin(sent)
                self.wfile.write(sent)

            def content(self):
                return model_files()[self.path.split("/", 5)[5]]

            def begin(self, content):
                hub.requests.append((self.command, self.path, self.headers.get("Authorization")))
                self.send_response(hub.status)
                self.send_header("Content-Length", str(len(content)))
                self.send_header("ETag", hashlib.sha256(content).hexdigest())
                self.send_header("X-Repo-Commit", "a" * 40)
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        url = f"http://127.0.0.1:{self._server.server_port}"
        self.env = {"HF_ENDPOINT": url, "HF_TOKEN": "a-test-token", "MINDFORGE_OFFLINE": "0"}
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
