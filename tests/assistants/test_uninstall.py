"""Install, then uninstall: each file is as it was."""

import json
import random

import pytest

from mindforge_tui.assistants.registry import NAMES

JSON_FILES = (
    ".claude/settings.json",
    ".claude.json",
    ".codex/hooks.json",
    ".gemini/settings.json",
    ".config/opencode/opencode.json",
    ".copilot/mcp-config.json",
    ".copilot/settings.json",
)
BY_HAND = """{
\t"description" : "caf\\u00e9 \\/ th\\u00e9",

\t"hooks": {"Stop": [ {"hooks": [{"type": "command", "command": "true", "timeout": 5}]} ],
\t\t"SessionEnd": [ ]
\t}
}"""
WITH_COMMENTS = """// mine
{
  "mcp": { /* none yet */ },
  "theme": "dark" // or "light", {perhaps}
  // "model": "x"
}
"""


def tree(world):
    """Without our own folders and the backups."""
    ours = (world.state, world.home / ".config/mindforge")
    return {
        str(path.relative_to(world.home)): path.is_file() and path.read_bytes()
        for path in world.home.rglob("*")
        if not any(map(path.is_relative_to, ours)) and ".bak-mindforge-" not in path.name
    }


def change_all(world, flag, agents=NAMES):
    for agent in agents:
        for command in ("hooks", "mcp"):
            result = world.run(command, flag, "--yes", "--agent", agent)
            assert result.code == 0, result.err


@pytest.fixture(autouse=True)
def own_folders(world):
    world.write(world.state / "queue.md", "")
    world.write(".config/mindforge/config.toml", f"assistants = {json.dumps(NAMES)}")


@pytest.mark.parametrize(
    ("json_text", "toml_text"),
    [
        (None, None),
        ("", ""),
        ("{ }", 'model = "m"'),
        ('{"hooks":{}}\n', 'model = "m"\n\n\n'),
        (BY_HAND, '[mcp_servers.theirs]\ncommand = "x" # mine\n\n[tui]\na = 1\n'),
        (BY_HAND.replace("\n", "\r\n"), 'model = "m"\r\n'),
    ],
    ids=["absent", "empty", "bare", "empty-table", "by-hand", "crlf"],
)
def test_after_init_every_file_and_folder_comes_back(world, json_text, toml_text):
    if json_text is not None:
        for name in JSON_FILES:
            world.write(name, json_text)
        world.write(".codex/config.toml", toml_text)
    before = tree(world)
    assert world.run("init", "--yes").code == 0
    assert world.run("statusline", "--install", "--yes").code == 0
    assert "statusline --agent" in (world.home / ".claude/settings.json").read_text()
    assert (world.home / ".agents/skills/wrap/SKILL.md").exists()
    change_all(world, "--uninstall")
    assert tree(world) == before


def test_a_status_line_of_their_own_comes_back_as_it_was_written(world):
    world.write(".claude/settings.json", '{"statusLine": {"command": "echo hi",   "type": "command"}}')
    before = tree(world)
    assert world.run("statusline", "--install", "--yes", "--agent", "claude").code == 0
    change_all(world, "--uninstall", ["claude"])
    assert tree(world) == before


def test_a_project_keeps_no_trace(world):
    repo = world.repo("shop", remote=False)
    before = tree(world)
    for flag in ("--install", "--uninstall"):
        assert world.run("hooks", flag, "--project", "--yes", cwd=repo).code == 0
    assert tree(world) == before


@pytest.mark.parametrize(
    ("agent", "name", "text"),
    [
        ("gemini", ".gemini/settings.json", WITH_COMMENTS),
        ("opencode", ".config/opencode/opencode.jsonc", WITH_COMMENTS),
        ("opencode", ".config/opencode/opencode.jsonc", '{\n  "theme": "dark", // mine\n}\n'),
    ],
)
def test_comments_stay_and_no_second_file_is_made(world, agent, name, text):
    path = world.write(name, text)
    before = tree(world)
    change_all(world, "--install", [agent])
    assert '"mindforge": {' in path.read_text()
    assert not (world.home / ".config/opencode/opencode.json").exists()
    assert world.run("hooks", "--agent", agent).code == 0
    change_all(world, "--uninstall", [agent])
    assert tree(world) == before


def test_a_file_of_comments_alone_is_refused_with_the_cause(world):
    path = world.write(".gemini/settings.json", "// later\n")
    assert "only comments" in world.run("hooks", "--install", "--yes", "--agent", "gemini").err
    assert path.read_text() == "// later\n"


def test_what_was_written_in_between_stays(world):
    settings = world.write(".claude/settings.json", '{\n  "model": "a",\n  "hooks": {}\n}\n')
    config = world.write(".codex/config.toml", 'model = "a"\n')
    change_all(world, "--install", ["claude", "codex"])
    world.write(settings, settings.read_text().replace('"model": "a"', '"model":  "b"'))
    world.write(config, config.read_text() + "\n[tui]\na = 1\n")
    change_all(world, "--uninstall", ["claude", "codex"])
    assert settings.read_text() == '{\n  "model":  "b",\n  "hooks": {}\n}\n'
    assert config.read_text() == 'model = "a"\n\n[tui]\na = 1\n'


def _some_value(chance, depth=0):
    kind = chance.randrange(2 if depth == 0 else 0, 3) if depth < 3 else 0
    if kind == 0:
        return chance.choice([7, "a, // b", "}]", None, "é"])
    members = [_some_value(chance, depth + 1) for _ in range(chance.randrange(4))]
    return members if kind == 1 else dict(zip(chance.sample("abcde", 3), members, strict=False))


def _written(chance, value):
    def gap():
        return chance.choice(["", " ", "\n  ", " // c, }\n", "/* , */"])

    if isinstance(value, dict):
        members = [f'{gap()}"{key}"{gap()}:{gap()}{_written(chance, inner)}{gap()}' for key, inner in value.items()]
    elif isinstance(value, list):
        members = [gap() + _written(chance, inner) + gap() for inner in value]
    else:
        return json.dumps(value)
    inside = ",".join(members) + chance.choice(["", ","] if members else [""]) + gap()
    return f"{{{inside}}}" if isinstance(value, dict) else f"[{inside}]"


def test_any_edit_gives_the_wanted_settings_and_adding_can_be_undone():
    from mindforge_tui.assistants.json_edits import json_like
    from mindforge_tui.assistants.settings_json import without_comments_or_last_commas

    chance = random.Random(19)
    for _ in range(300):
        settings = {"first": 7, **_some_value(chance)}
        text = _written(chance, settings)
        wanted = _some_value(chance)
        assert json.loads(without_comments_or_last_commas(json_like(text, wanted))) == wanted
        assert json_like(json_like(text, {**settings, "ours": wanted}), settings) == text
