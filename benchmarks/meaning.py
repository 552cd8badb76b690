"""Recall by meaning: how much it finds, and what it costs. Both fetch the model."""

import json
import os
import random
import re
import signal
import subprocess
import sys
import time
import tomllib
from pathlib import Path

from history import PEAK_MEMORY
from lab import Lab
from past import write_sessions
from timing import cost_of, report_pair, verdict

from mindforge_tui.config.config import load_config
from mindforge_tui.memory.recall.meaning.model import find_model

_HERE = Path(__file__).parent
_FOR_THE_DOWNLOAD = ("HF_HUB_", "HF_ENDPOINT", "SSL_CERT_", "REQUESTS_CA_", "HTTPS_PROXY")
_SAMPLE = 750
_STOP_AFTER_S = 20

_LOAD = """
import json, os, sys, time
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import numpy, onnxruntime, tokenizers
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
session = onnxruntime.InferenceSession(sys.argv[1], options)
tokenizer = tokenizers.Tokenizer.from_file(sys.argv[2]).compile()
def embed(texts):
    rows = tokenizer.encode_batch(texts, padding=tokenizers.Padding())
    ids = numpy.array([row.ids for row in rows])
    mask = numpy.array([row.attention_mask for row in rows])
    return session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0})[0].mean(axis=1)
"""
_ONE_SENTENCE = _LOAD + "embed([sys.argv[3]])"
# Paragraphs for each second of CPU: one at a time, or in batches of like length, whichever is faster.
_OWN_RATE = f"""{_LOAD}
texts = sorted(json.load(sys.stdin), key=len)
rates = []
for size in (1, 16):
    began = time.process_time()
    for start in range(0, len(texts), size):
        embed(texts[start : start + size])
    rates.append(len(texts) / (time.process_time() - began))
print(max(rates))
"""


def paraphrases(lab: Lab) -> None:
    """40 notes, searched by keywords and then by meaning too"""
    labelled = tomllib.loads((_HERE / "paraphrases.toml").read_text())
    notes = labelled["notes"]
    home = lab.sibling("paraphrases")
    home.write(home.home / ".config/mindforge/notes.md", "".join(f"- {note['text']}\n" for note in notes))

    def found(query: str) -> list[str]:
        return [hit["text"] for hit in json.loads(home.run("mindforge", "recall", "--json", "--limit", "5", query))]

    def print_figures(name: str) -> None:
        in_top_five = [note["text"] in found(query) for note in notes for query in note["paraphrases"]]
        first = [found(note["exact"])[:1] == [note["text"]] for note in notes]
        empty = [not found(query) for query in labelled["absent"]]
        print(f"  {name}")
        print(f"    paraphrases with their note in the top five  {sum(in_top_five)} of {len(in_top_five)} (target 51)")
        print(f"    exact words with their note first            {sum(first)} of {len(first)}")
        print(f"    absent topics that give nothing              {sum(empty)} of {len(empty)}")

    print_figures("keywords")
    _index_online(home)
    print_figures("keywords and meaning")


def paragraphs(lab: Lab, size: int = 20_000) -> None:
    """20,000 paragraphs: indexing beside the model's own rate, and a cold recall beside a bare process"""
    home = lab.sibling("paragraphs")
    home.fill(repos=5, files=12)
    _index_online(home)
    model = find_model(load_config(home.env, home.home))
    files = (model.network, model.tokenizer)
    sample = json.dumps(_write_paragraphs(home, size // 20))

    def own_rate() -> float:
        return float(home.run(sys.executable, "-c", _OWN_RATE, *files, stdin=sample))

    rate_before = own_rate()
    stopped = cost_of(lambda: _index_and_stop(home))
    reports = []
    resumed = cost_of(lambda: reports.append(json.loads(home.run("mindforge", "recall", "--index", "--json"))))
    models_rate = (rate_before + own_rate()) / 2
    total = reports[0]["paragraphs"]
    rate = total / (stopped.cpu + resumed.cpu)
    print(f"  {total:,} paragraphs; stopped after {_STOP_AFTER_S} s, the second run embedded {reports[0]['new']:,}")
    print(
        f"  {rate:.0f} for each second of CPU, the model alone {models_rate:.0f}: {rate / models_rate:.0%} (target 80%)"
    )

    query = "why does the session refuse a commit"
    recall = ("mindforge", "recall", query)
    report_pair(
        "recall, beside loading and one sentence",
        lambda: home.run(*recall, cwd=home.repos[0]),
        lambda: home.run(sys.executable, "-c", _ONE_SENTENCE, *files, query),
        rounds=21,
        target=1.5,
    )
    peak = float(home.run(sys.executable, "-c", PEAK_MEMORY, *recall, cwd=home.repos[0]))
    print(f"  peak memory {peak:.0f} MiB  {verdict(peak, 300)}")


def _index_online(home: Lab) -> None:
    offline = home.env
    passed_on = {name: value for name, value in os.environ.items() if name.startswith(_FOR_THE_DOWNLOAD)}
    home.env = {**offline, **passed_on, "MINDFORGE_OFFLINE": "0"}
    home.run("mindforge", "recall", "--index")
    home.env = offline


def _index_and_stop(home: Lab) -> None:
    command = ("mindforge", "recall", "--index")
    with subprocess.Popen(command, cwd=home.home, env=home.env, stdout=subprocess.DEVNULL) as child:
        time.sleep(_STOP_AFTER_S)
        child.send_signal(signal.SIGINT)


def _write_paragraphs(home: Lab, number: int) -> list[str]:
    """So many sessions of 16 paragraphs, pages of 3, and notes, of the manual's words. Returns a sample."""
    manual = " ".join(path.read_text() for path in sorted((_HERE.parent / "docs").glob("*.md")))
    words = re.findall(r"\b[a-z]{2,}\b", manual)
    chance = random.Random(2)

    def paragraph() -> str:
        return " ".join(chance.choices(words, k=30)) + "."

    notes = [paragraph() for _ in range(number)]
    home.write(home.home / ".config/mindforge/notes.md", "".join(f"- {note}\n" for note in notes))
    texts = list(notes)
    for index in range(number):
        body = [paragraph() for _ in range(3)]
        texts += body
        page = f"---\nid: page-{index}\ntitle: Page {index}\nstatus: active\n---\n\n" + "\n\n".join(body)
        home.write(home.repos[0] / f"brain/pages/page-{index}.md", page)

    write_sessions(home, number, words)
    home.run("mindforge", "history", "import")
    texts += home.run(sys.executable, "-c", _ALL_THAT_WAS_SAID, home.state / "mindforge-history.db").splitlines()
    return chance.sample(texts, _SAMPLE)


_ALL_THAT_WAS_SAID = """
import sqlite3, sys
for (text,) in sqlite3.connect(sys.argv[1]).execute("SELECT text FROM said"):
    print(text)
"""
