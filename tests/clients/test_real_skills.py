"""Our skills in the real clients. Opt in with `scripts/test --clients`."""

import pytest
from test_real_clients import MCP_TOOL, SHELL, UNATTENDED, lab_for  # noqa: F401
from transcripts import ClaudeTranscript
from world import DAY

pytestmark = pytest.mark.clients

SAID = ["Talk it through with me first.", "No code yet, only options.", "Hold off on the implementation for now."]
RULE = "Discuss the options before writing code."
IN_REVIEW = "Find the ways of working that the person keeps having to state"
# On a busy machine it would otherwise go on without the server.
CODEX_WAITS = ["-c", "mcp_servers.mindforge.required=true", "-c", "mcp_servers.mindforge.startup_timeout_sec=60"]
# The person types its name, or else the model loads it.
TYPED = {
    "claude": ["--allowedTools", "mcp__mindforge", *UNATTENDED["claude"], "/review"],
    "codex": [*UNATTENDED["codex"], *CODEX_WAITS, "$review"],
}
LOADED = {
    "gemini": [("activate_skill", {"name": "review"})],
    "opencode": [("skill", {"name": "review"})],
    "copilot": [("skill", {"skill": "review"})],
}
LISTED = ("Close this session in mindforge's log", "Search earlier decisions", "propose mindforge rules for the habits")
# Codex gives a model that it does not know no descriptions.
LISTED_BY_CODEX = ("wrap/SKILL.md", "recall/SKILL.md", "review/SKILL.md")


@pytest.mark.parametrize("client", UNATTENDED)
def test_the_skills_are_listed_and_review_ends_in_a_proposal(world, lab_for, client):  # noqa: F811
    lab = lab_for(client)
    for day, prompt in enumerate(SAID, 1):
        ClaudeTranscript(world, lab.project, ago=day * DAY).say(prompt).reply("Done.")
    assert world.run_process("init", "--yes", "--history").code == 0
    if client == "opencode":
        world.program("rg", "exit 1")  # it would download ripgrep, to list a skill's other files
    tools = MCP_TOOL[client].removesuffix("wip")
    lab.model.script = [
        *LOADED.get(client, []),
        SHELL[client]("sleep 6"),  # while the server starts
        (f"{tools}digest", {}),
        (f"{tools}propose_rule", {"text": RULE, "prompts": SAID, "keys": {"always": True}}),
    ]
    lab.run(*TYPED.get(client, [*UNATTENDED[client], "review my habits"]))
    for skill in LISTED_BY_CODEX if client == "codex" else LISTED:
        assert skill in lab.model.requests[0]
    before_the_digest, after_the_digest, _ = lab.model.requests[-3:]
    assert IN_REVIEW in before_the_digest
    assert SAID[1] not in before_the_digest
    assert SAID[1] in after_the_digest
    (item,) = [each for each in world.run("suggestions", "--all", "--json").json if each["kind"] == "proposed"]
    assert item["text"] == RULE
    assert [each["text"] for each in item["evidence"]] == SAID
