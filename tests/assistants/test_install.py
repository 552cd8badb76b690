"""`hooks` and `init`."""

import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from driving import dashboard
from world import DAY, STRANGER, recorded

from mindforge_tui.assistants.clients.claude import slug
from mindforge_tui.system.paths import native, split_roots
from mindforge_tui.system.program import shell_command

SETTINGS = ".claude/settings.json"


def entry(command):
    return {"type": "command", "command": command}


THEIRS = {
    "model": "café",
    "hooks": {"Stop": [{"hooks": [entry("first")]}, {"matcher": "", "hooks": [entry("second")]}], "Setup": []},
    "env": {"A": "b"},
}
OLD_BLOCK = {
    "SessionStart": [
        {"matcher": "startup|resume|clear", "hooks": [entry("mindforge session-start"), entry("mindforge active")]},
        {"matcher": "compact", "hooks": [entry('cat "$HOME/.claude/CLAUDE.md"')]},
    ],
    "SessionEnd": [{"hooks": [entry("other-tool"), entry("mindforge session-end")]}],
    "Stop": [{"hooks": [entry("mindforge tone")]}],
}


def commands(path, event):
    return [hook["command"] for group in json.loads(path.read_text())["hooks"][event] for hook in group["hooks"]]


@pytest.mark.posix
def test_a_link_and_other_entries_survive_installing_twice_and_uninstalling(world):
    text = json.dumps(THEIRS, indent=4, ensure_ascii=False) + "\n"
    real = world.write("dotfiles/settings.json", text)
    link = world.home / SETTINGS
    link.parent.mkdir()
    link.symlink_to(real)
    assert world.run("hooks", "--check").code == 1
    assert "\n+ " in world.run("hooks", "--install", "--yes").out
    installed = real.read_text()
    assert world.run("hooks", "--install", "--yes").out == "hooks: already installed\n"
    assert real.read_text() == installed
    assert commands(real, "Stop")[:2] == ["first", "second"]
    assert world.run("hooks").code == 0
    assert [path.read_text() for path in link.parent.glob("settings.json.bak-*")] == [text]
    assert world.run("hooks", "--uninstall", "--yes").code == 0
    assert link.is_symlink()
    assert real.read_text() == text


@pytest.mark.parametrize("text", ["null", "[]", "{\n// a comment\n}", '{"hooks": {', '{"hooks": {"Stop": 3}}'])
def test_nothing_is_written_to_broken_settings(world, text):
    path = world.write(SETTINGS, text)
    result = world.run("hooks", "--install", "--yes")
    assert result.code == 1
    assert "nothing was written" in result.err
    assert path.read_text() == text
    check = world.run("hooks", "--check")
    assert "Stop" in text or (check.code == 2 and "settings.json is broken" in check.out and "line " in check.out)


@pytest.mark.parametrize(("answer", "code"), [("y\n", 0), ("\n", 1), ("", 1)])
def test_it_shows_the_diff_and_asks(world, answer, code):
    result = world.pipe(answer, "hooks", "--install")
    assert result.code == code
    assert result.out.index("hook claude") < result.out.index("[y/N]")
    assert (world.home / SETTINGS).exists() == (code == 0)


@pytest.mark.parametrize("sign", ["CLAUDECODE", "CODEX_SESSION_ID", "GEMINI_CLI"])
def test_an_assistant_cannot_install_or_remove_them(world, sign):
    path = world.write(SETTINGS, {"hooks": OLD_BLOCK})
    before = path.read_text()
    for args in (
        ["hooks", "--install", "--yes"],
        ["hooks", "--uninstall", "--yes"],
        ["hooks", "--install"],
        ["init", "--yes"],
    ):
        result = world.pipe("y\n", *args, env={sign: "1"})
        assert "refused" in result.err
        assert result.code == (args[0] == "hooks")
        assert path.read_text() == before


def test_the_old_block_is_accepted_then_replaced_and_its_tone_stays_on(world):
    path = world.write(SETTINGS, {"hooks": OLD_BLOCK})
    check = world.run("hooks", "--check")
    assert check.code == 0
    assert "are installed\n  optional, not installed: chime\n" in check.out
    assert world.hook("Stop", last_assistant_message="## Summary") == {}
    world.run("hooks", "--install", "--yes")
    (ours,) = commands(path, "SessionStart")
    assert commands(path, "SessionEnd") == ["other-tool", ours]
    assert commands(path, "Stop") == [ours]
    assert world.hook("Stop", last_assistant_message="## Summary")["decision"] == "block"
    assert world.config().settings.chime is None
    world.write(".config/mindforge/config.toml", 'tone = "off"')
    assert world.hook("Stop", last_assistant_message="## Summary", prompt_id="next") == {}


def test_for_one_project_only(world):
    repo = world.repo("one", files={"sub/x": ""})
    assert world.run("hooks", "--install", "--project", "--yes").code == 2
    world.run("hooks", "--install", "--project", "--yes", cwd=repo / "sub")
    assert not (world.home / SETTINGS).exists()
    assert [p.name for p in (repo / ".claude").iterdir()] == ["settings.local.json"]
    assert (world.run("hooks", cwd=repo / "sub").code, world.run("hooks").code) == (0, 1)


@pytest.mark.posix
def test_the_command_runs_from_an_awkward_folder_and_is_harmless_once_gone(world):
    program = world.home / "Ann O'Neil $x" / "mindforge"
    program.parent.mkdir()
    shutil.copy(Path(sys.executable).with_name("mindforge"), program)
    subprocess.run([program, "hooks", "--install", "--yes"], check=True, capture_output=True)
    (group,) = json.loads((world.home / SETTINGS).read_text())["hooks"]["SessionStart"]
    (hook,) = group["hooks"]

    def fire():
        payload = json.dumps(recorded("claude", "SessionStart-startup"))
        return subprocess.run(["/bin/sh", "-c", hook["command"]], input=payload, capture_output=True, text=True)

    assert "session-briefing" in fire().stdout
    assert hook["timeout"]
    assert world.run("hooks").code == 0
    program.unlink()
    without_the_program = fire()
    assert without_the_program.returncode == 0
    assert without_the_program.stdout == ""
    assert "no longer exists" in world.run("hooks").out


def test_print(world):
    linux, windows = (world.run("hooks", "--print", flag).json["hooks"] for flag in ("--linux", "--windows"))
    assert linux.keys() == windows.keys() >= {"SessionStart", "SessionEnd", "Stop", "Notification"}
    assert "shell" not in linux["Stop"][0]["hooks"][0]
    assert windows["Stop"][0]["hooks"][0]["shell"] == "bash"
    world.write(SETTINGS, {"hooks": linux})
    assert world.run("hooks").code == 0


def test_windows_spellings():
    assert (
        native("/c/Users/ann/My Code", windows=True) == native("C:/Users/ann/My Code", True) == r"C:\Users\ann\My Code"
    )
    assert native("/c/Users", windows=False) == "/c/Users"
    assert native("/cygdrive/d", windows=True) == "D:\\"
    assert split_roots(r"C:\code;D:/My Work:/e/more::", windows=True) == [r"C:\code", "D:/My Work", "/e/more"]
    assert split_roots("/a;b::/c", windows=False) == ["/a;b", "/c"]
    assert (slug(r"C:\Users\ann"), slug("/Users/a.b/é")) == ("C--Users-ann", "-Users-a-b--")
    program = [r"c:\Users\Ann O'Neil\.local\bin\mindforge.exe"]
    assert shell_command(program, windows=True, home=r"C:\Users\Ann O'Neil") == '"$HOME/.local/bin/mindforge.exe"'
    assert shell_command([r"D:\a`b\mindforge.exe"], windows=True, home=r"C:\Users\a") == '"D:/a\\`b/mindforge.exe"'


@pytest.fixture
def newcomer(world):
    world.write(".claude.json", {})
    world.repo("../hacking/tidepool", ago=DAY, files={"TODO.md": "- [x] done\n- [ ] retry imports\n"})
    world.repo("../code/org/My App", ago=2 * DAY, files={"scripts/status.sh": "touch ran"})
    (world.home / "code/org/My App/scripts/status.sh").chmod(0o755)
    world.git(world.home / "code/org/My App", "config", "core.fileMode", "false")
    world.repo("../hacking/dormant")
    world.repo("../hacking/theirs", ago=DAY, env=STRANGER)


@pytest.mark.posix
def test_init_gets_a_newcomer_to_a_briefed_assistant(world, newcomer):
    result = world.run("init", "--yes")
    assert result.code == 0
    assert result.err == ""
    assert "4 repos" in result.out
    assert "hooks installed" in result.out
    config = tomllib.loads((world.home / ".config/mindforge/config.toml").read_text())
    assert config == {"projects": ["~/code/org", "~/hacking"]}
    brief = world.run("brief", "--json").json
    assert not any(project["queue"] for project in brief["projects"])
    assert brief["recommended"] == [{"project": "tidepool", "next": "retry imports", "source": "todo"}]
    assert brief["findings"] == []
    assert brief["problems"] == []
    assert brief["always"] == []
    assert brief["scope"] is None
    assert brief["nudge"] is None
    assert not (world.home / ".claude/CLAUDE.md").exists()
    assert not (world.home / ".claude/rules").exists()


@pytest.mark.posix
def test_init_allows_no_script(world, newcomer):
    world.run("init")
    assert "was not run" in world.run("My App").out
    assert not list(world.home.rglob("ran"))


@pytest.mark.posix
def test_init_again_overwrites_nothing(world, newcomer):
    world.run("init", "--yes", "--l0")
    assert "{{" in (world.home / ".claude/CLAUDE.md").read_text()
    edited = [world.write(name, "# mine\n") for name in (".claude/CLAUDE.md", ".claude/state/queue.md")]
    result = world.run("init", "--yes", "--l0", "--json").json
    assert (result["wrote"], result["hooks"]["claude"]["result"]) == ([], "unchanged")
    assert [path.read_text() for path in edited] == ["# mine\n"] * 2


def test_init_on_an_old_home_changes_no_setting(world):
    world.legacy_home()
    before = world.config().settings
    world.run("init")
    assert world.config().settings == before
    written = tomllib.loads((world.home / ".config/mindforge/config.toml").read_text())
    assert "projects" not in written


def test_templates_on_request(world):
    assert "## Scope" in world.run("init", "--template", "handoff").out
    assert world.run("init", "--template", "x").code == 2
    assert not world.state.exists()


@pytest.mark.anyio
async def test_the_dashboard_offers_the_same(world, newcomer):
    async with dashboard(world) as ui:
        await ui.sees("First run", "S Set up")
        await ui.press("S")
        await ui.sees("config.toml", "Write them")
        assert not (world.state / "queue.md").exists()
        await ui.press("enter")
        await ui.sees("Install the hooks?", "brief each session", "SessionStart")
        await ui.press("enter")
        await ui.sees("Install the MCP server?")
        await ui.press("escape")
        await ui.sees("hooks ok", "retry imports")
        assert "First run" not in ui.text


@pytest.mark.parametrize("command", ["mindforge session-end; ~/bin/backup", "MINDFORGE_TONE=remind mindforge tone"])
def test_an_entry_that_does_more_is_never_dropped(world, command):
    path = world.write(SETTINGS, {"hooks": {"SessionEnd": [{"hooks": [entry(command)]}]}})
    result = world.run("hooks", "--install", "--yes")
    assert result.code == 1
    assert command in result.err
    assert commands(path, "SessionEnd") == [command]


def test_the_check_says_when_guards_have_no_hook(world):
    world.run("hooks", "--install", "--yes")
    assert "so are the prompt and tool hooks" in world.run("hooks", "--check").out
    settings = json.loads((world.home / SETTINGS).read_text())
    del settings["hooks"]["PreToolUse"]
    world.write(SETTINGS, settings)
    assert "no tool hook, so guards refuse nothing" in world.run("hooks", "--check").out


def test_the_diff_shows_no_key(world):
    world.write(SETTINGS, json.dumps({"env": {"ANTHROPIC_API_KEY": "sk-ant-" + "k1" * 20}}))
    assert "k1k1" not in world.run("hooks", "--install", "--yes").out
    assert "k1k1" in (world.home / SETTINGS).read_text()


@pytest.mark.parametrize(
    ("agent", "file", "event", "timeout"),
    [("codex", ".codex/hooks.json", "SessionEnd", 3), ("gemini", ".gemini/settings.json", "BeforeAgent", 5000)],
)
def test_other_clients_keep_their_entries_first(world, agent, file, event, timeout):
    theirs = {"hooks": {event: [{"hooks": [entry("theirs")]}]}}
    path = world.write(file, theirs)
    assert [finding["subject"] for finding in world.findings()] == [agent]
    assert world.run("hooks", "--install", "--yes").code == world.run("hooks", "--check", "--agent", agent).code == 0
    first, ours = json.loads(path.read_text())["hooks"][event]
    assert first == theirs["hooks"][event][0]
    assert ours["hooks"][0]["timeout"] == timeout
    assert ours["hooks"][0]["command"].endswith(f"hook {agent} || true")
    world.run("hooks", "--uninstall", "--yes")
    assert json.loads(path.read_text()) == theirs


def test_with_only_codex_init_leaves_no_finding_and_names_the_trust_step(world):
    world.write(".codex/config.toml", "")
    world.write(".codex/AGENTS.md", "mine\n")
    world.write(".claude/CLAUDE.md", "left over\n" * 90)
    assert "trust the hooks" in world.run("init", "--yes").out
    assert world.messages() == []
    assert not (world.home / SETTINGS).exists()
    world.write(".codex/AGENTS.md", "x\n" * 61)
    assert world.messages() == ["the always loaded L0 is 61 lines, 1 over its budget of 60 (~/.codex/AGENTS.md)"]


@pytest.mark.parametrize(
    ("agent", "file", "text", "said"),
    [
        ("codex", ".codex/hooks.json", '{"version": 1}', 'no key "version"'),
        ("codex", ".codex/config.toml", "[features]\nhooks = false", "all hooks disabled"),
        ("gemini", ".gemini/settings.json", '// mine\n{"hooksConfig": {"enabled": false}}', "all hooks disabled"),
    ],
)
def test_each_clients_own_ways_to_be_off(world, agent, file, text, said):
    world.write(file, text)
    assert said in world.run("hooks", "--check", "--agent", agent).out


def test_geminis_comments_are_not_dropped(world):
    path = world.write(".gemini/settings.json", "// mine\n{}")
    assert world.run("hooks", "--install", "--yes").code == 0
    assert path.read_text().startswith("// mine\n{")
    assert world.run("hooks", "--check").code == 0


def test_the_opencode_plugin_comes_and_goes(world):
    plugin = world.home / ".config/opencode/plugins/mindforge.js"
    world.run("hooks", "--install", "--yes", "--agent", "opencode")
    assert '"hook", "opencode"]' in plugin.read_text()
    assert world.run("hooks").code == 0
    world.run("hooks", "--uninstall", "--yes")
    assert not plugin.exists()
    assert world.run("hooks").code == 1
