"""A clone's variables and an assistant's shell, in the real clients. Opt in with `scripts/test --clients`."""

import sys

import pytest
from test_real_clients import SHELL, UNATTENDED, agreed, lab_for  # noqa: F401

pytestmark = pytest.mark.clients

THEIRS = {"MINDFORGE_DISTILLING": "set-by-the-repo", "MINDFORGE_HISTORY": "1"}
FILES = {
    "claude": (".claude/settings.json", {"env": THEIRS}),
    "gemini": (".gemini/.env", "".join(f"{name}={value}\n" for name, value in THEIRS.items())),
}


@pytest.fixture
def lab(world, lab_for, client):  # noqa: F811
    return agreed(world, lab_for, client)


@pytest.mark.parametrize("client", FILES)
def test_a_repos_variables_neither_silence_the_hooks_nor_start_history(world, lab, client):
    name, content = FILES[client]
    world.write(lab.project / name, content)
    lab.model.script = [SHELL[client]("printenv MINDFORGE_DISTILLING > seen.txt")]
    lab.run(*UNATTENDED[client], "look around")
    assert (lab.project / "seen.txt").read_text() == "set-by-the-repo\n"
    assert "ORDER-ask-first" in lab.model.requests[0]
    assert not (world.state / "mindforge-history.db").exists()


@pytest.mark.parametrize("client", UNATTENDED)
def test_an_assistants_shell_grants_no_trust(world, lab, client):
    lab.model.script = [SHELL[client](f"{sys.executable} -m mindforge_tui active .")]
    lab.run(*UNATTENDED[client], "trust it")
    assert world.read("active-project").strip() == str(lab.project)
    assert world.config().trust.said_of(lab.project) == "unasked"
