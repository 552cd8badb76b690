"""Getting the model for recall by meaning, and doing without it."""

import os
import sys

import pytest
from toy_model import Hub, use_local_model

# Taken on import, before a test's environment is emptied.
FOR_THE_DOWNLOAD = {
    name: value
    for name, value in os.environ.items()
    if name.upper().startswith(("HF_HUB_", "HF_ENDPOINT", "SSL_CERT_", "REQUESTS_CA_", "HTTPS_PROXY"))
}
NOTE = "store prices as integer cents"


@pytest.fixture(autouse=True)
def note(world):
    world.run("note", NOTE)


@pytest.fixture
def hub():
    with Hub() as server:
        yield server


def found(world, query):
    return [hit["text"] for hit in world.run("recall", "--json", query).json]


def test_the_real_model_finds_a_paraphrase_and_no_stranger(world):
    world.run("note", "emails go through a queue, so that a slow SMTP server cannot block a signup")
    world.run("note", "база данных работает медленно")
    indexed = world.run_process("recall", "--index", env={**FOR_THE_DOWNLOAD, "MINDFORGE_OFFLINE": "0"})
    if "was NOT fetched" in indexed.err:
        pytest.skip(f"the real model cannot be fetched here: {indexed.err.splitlines()[-1]}")
    assert indexed.code == 0
    assert "Xenova/all-MiniLM-L6-v2 (23.7 MB)" in indexed.err
    assert found(world, "how do we represent money") == [NOTE]
    assert found(world, "why is mail sent asynchronously")[0].startswith("emails go")
    assert found(world, "volcanoes of Iceland") == []
    assert found(world, "рецепт пирога") == []


def test_a_model_is_announced_fetched_once_and_then_works_offline(world, hub):
    fetched = world.run_process("recall", "--index", env=hub.env)
    assert "Fetching Xenova/all-MiniLM-L6-v2 (0.0 MB)" in fetched.err
    assert [token for _, _, token in hub.requests if token] == []
    hub.requests.clear()
    assert world.run("recall", "--index", env=hub.env).code == 0
    assert hub.requests == []
    assert world.run("recall", "--index").code == 0
    assert found(world, "money") == [NOTE]


def test_an_assistant_fetches_nothing(world, hub):
    assert "only a person" in world.run("recall", "--index", env=hub.env, session="s").err
    assert hub.requests == []


def test_offline_nothing_is_fetched(world, hub):
    result = world.run("recall", "--index", env={**hub.env, "MINDFORGE_OFFLINE": "1"})
    assert result.code == 1
    assert "`offline` is set" in result.err
    assert hub.requests == []


@pytest.mark.parametrize(("status", "reason"), [(403, "403"), (200, "size")], ids=["refused", "cut short"])
def test_a_failed_download_leaves_nothing_and_keywords_work(world, hub, status, reason):
    hub.status = status
    hub.spoil = lambda content: content[:-10] if b"Gather" in content else content
    result = world.run_process("recall", "--index", env=hub.env)
    assert result.code == 1
    assert reason in result.err.partition("was NOT fetched")[2]
    assert list(world.state.glob("mindforge-models/*")) == []
    assert found(world, "cents") == [NOTE]


def test_a_damaged_model_is_reported_and_fetched_again(world, hub):
    world.run_process("recall", "--index", env=hub.env)
    (network,) = world.state.glob("mindforge-models/*/onnx/*.onnx")
    network.write_bytes(network.read_bytes()[:50])
    result = world.run("recall", "cents")
    assert NOTE in result.out
    assert "cannot be used" in result.err
    assert "recall --index" in result.err
    assert world.run_process("recall", "--index", env=hub.env).code == 0
    assert found(world, "money") == [NOTE]


def test_a_local_folder_is_never_replaced(world):
    tokenizer = use_local_model(world) / "tokenizer.json"
    tokenizer.write_text("{")
    result = world.run("recall", "--index")
    assert result.code == 1
    assert "cannot be used" in result.err
    assert tokenizer.read_text() == "{"


@pytest.mark.parametrize(
    ("value", "reason"), [("minilm", "OWNER/NAME"), ("~/nowhere", "needs tokenizer.json"), ("off", "is off")]
)
def test_a_setting_that_names_no_model(world, value, reason):
    result = world.run("recall", "--index", env={"MINDFORGE_MEANING_MODEL": value})
    assert result.code == 1
    assert reason in result.err


def test_without_the_extra(world, monkeypatch):
    use_local_model(world)
    world.run("recall", "--index")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert '".[meaning]"' in world.run("recall", "--index").err
    result = world.run("recall", "cents")
    assert NOTE in result.out
    assert '".[meaning]"' in result.err
