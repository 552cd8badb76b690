"""The line for the assistant's status bar, and putting it into the settings."""

import json
import shutil
import subprocess

import pytest
from world import DAY

from mindforge_tui.history.derived import erase_derived
from mindforge_tui.hooks import status_line
from mindforge_tui.text.cells import width

SETTINGS = ".claude/settings.json"


def shown(world, cwd=None, *options, **env):
    payload = {"session_id": "mine", "cwd": cwd or world.home}
    result = world.pipe(payload, "statusline", *options, env=env)
    assert result.code == 0
    assert result.err == ""
    return result.out


def waits(world, session, repo, **env):
    world.hook("SessionStart-startup-interactive", session_id=session, cwd=str(repo), env=env)
    asking = {"hook_event_name": "PermissionRequest", "session_id": session, "cwd": repo, "tool_name": "Bash"}
    world.pipe(asking, "hook", "claude", env=env)


@pytest.fixture
def repo(world):
    world.run("hooks", "--install", "--yes", "--agent", "claude")
    return world.repo("lantern")


def test_with_nothing_to_say_it_prints_and_writes_nothing(world):
    assert shown(world) == ""
    assert not world.state.exists()


def test_other_sessions_that_wait_are_named_until_they_go_on_or_die(world, repo):
    waits(world, "mine", repo)
    assert shown(world, repo) == ""
    client = world.assistant_process()
    waits(world, "second", world.repo("tidepool"), CLAUDE_PID=str(client.pid))
    waits(world, "third", repo)
    assert shown(world, repo) == "mindforge: 2 waiting on you: tidepool, lantern\n"
    world.hook("UserPromptSubmit", session_id="third", cwd=str(repo))
    assert shown(world, repo) == "mindforge: 1 waiting on you: tidepool\n"
    client.kill()
    client.wait()
    assert shown(world, repo) == ""


def test_unpushed_work_shows_only_here_and_only_until_it_is_pushed(world, repo):
    other = world.repo("tidepool")
    world.commit(repo)
    world.run("rot")
    world.git(repo, "status")
    assert shown(world, repo, PATH="") == "mindforge: lantern has 1 unpushed\n"
    assert shown(world, other) == ""
    world.git(repo, "push", "-q")
    assert shown(world, repo) == ""


def test_as_in_the_notice_what_a_session_of_today_committed_is_not_urgent(world, repo):
    world.hook("SessionStart-startup-interactive", session_id="mine", cwd=str(repo))
    world.wait(600)
    world.commit(repo)
    world.wait(600)
    world.hook("UserPromptSubmit", session_id="mine", cwd=str(repo))
    assert "unpushed" in world.run("rot").out
    assert shown(world, repo) == ""


def test_a_snoozed_finding_goes_at_once(world, repo):
    world.commit(repo)
    world.run("rot")
    assert world.run("rot", "--snooze", "R3", "lantern", "--reason", "later").code == 0
    assert shown(world, repo) == ""


def test_uncommitted_work_goes_when_it_is_discarded(world, repo):
    files = [world.write(repo / name, "x", ago=2 * DAY) for name in ("a", "b")]
    world.run("rot")
    assert "lantern has uncommitted work" in shown(world, repo)
    for file in files:
        file.unlink()
    assert shown(world, repo) == ""


def test_a_guard_that_is_off_shows_until_its_file_is_mended(world, repo):
    world.rule("pushes", "deny_comands: [git push]")
    world.run("rot")
    assert shown(world, repo) == "mindforge: a guard is off: pushes.md\n"
    world.rule("pushes", "deny_commands: [git push]")
    assert shown(world, repo) == ""


def test_the_inbox_count_follows_accept_undo_and_reject(world, repo):
    for session in ("a", "b", "c"):
        world.hook("UserPromptSubmit", session_id=session, cwd=str(repo), prompt="No, we use pnpm, not npm")
    (suggestion,) = world.run("suggestions", "--json", cwd=repo).json
    assert shown(world, repo) == "mindforge: 1 suggestion\n"
    assert shown(world, world.repo("tidepool")) == ""
    world.run("suggestions", "accept", suggestion["id"])
    assert shown(world, repo) == ""
    world.run("rules", "undo")
    assert shown(world, repo) == "mindforge: 1 suggestion\n"
    world.run("suggestions", "reject", suggestion["id"])
    assert shown(world, repo) == ""


def test_the_inbox_is_named_only_while_something_in_it_is_new(world, repo):
    def repeat(prompt):
        for session in ("a", "b", "c"):
            world.hook("UserPromptSubmit", session_id=session, cwd=str(repo), prompt=prompt)
        world.run("suggestions", cwd=repo)

    repeat("No, we use pnpm, not npm")
    world.wait(2 * DAY)
    assert shown(world, repo) == "mindforge: 1 suggestion\n"
    world.wait(2 * DAY)
    erase_derived(world.config())
    assert len(world.run("suggestions", "--json", cwd=repo).json) == 1
    assert shown(world, repo) == ""
    repeat("No, I told you to indent with tabs")
    assert shown(world, repo) == "mindforge: 2 suggestions\n"


def test_it_fits_the_columns_and_a_name_stays_text(world, repo):
    waits(world, "second", world.repo("潮\x1b[31m溜まり[bold]"))
    for columns in (5, 20, 30, 40, 80):
        (line,) = shown(world, repo, COLUMNS=str(columns)).splitlines()
        assert width(line) <= columns
        assert "\x1b" not in line
    assert "[bold]" in shown(world, repo, COLUMNS="wide")


@pytest.mark.parametrize("stdin", ["", "garbage", "[1]", '{"cwd": 3, "session_id": {}}', '{"cwd": "\\u0000"}'])
def test_bad_input_and_broken_files_exit_0(world, stdin):
    world.write(".config/mindforge/config.toml", "= [")
    world.write(world.state / "mindforge.db", "not a database")
    world.write(world.state / "mindforge-cache/urgent.json", "{")
    world.write(".claude/statusline-before-mindforge.json", "{")
    assert world.pipe(stdin, "statusline", "--agent", "claude") == (0, "", "")


def test_it_does_not_wait_for_a_stdin_that_stays_open_and_imports_little(world):
    child = world.spawn("statusline", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert child.wait(30) == 0
    imported = {line.split("|")[-1].strip() for line in child.stderr.read().decode().splitlines()}
    assert "mindforge_tui.hooks.status_line" in imported
    assert not imported & {"subprocess", "argparse", "rich", "git", "mindforge_tui.snapshot"}


def with_an_earlier_line(world, command):
    settings = {"statusLine": {"type": "command", "command": command, "padding": 1}, "model": "opus"}
    return world.write(SETTINGS, json.dumps(settings, indent=4))


@pytest.mark.posix
def test_an_earlier_line_comes_first_with_the_same_stdin_and_is_put_back(world):
    file = with_an_earlier_line(world, "cat; exit 3")
    before = file.read_text()
    world.run("hooks", "--install", "--yes")
    assert world.run("statusline", "--install", "--yes").code == 0
    assert "already installed" in world.run("statusline", "--install", "--yes").out
    repo = world.repo("lantern")
    world.commit(repo)
    world.run("rot")
    command = json.loads(file.read_text())["statusLine"]["command"]
    payload = json.dumps({"cwd": str(repo)})
    done = subprocess.run(command, shell=True, input=payload, capture_output=True, text=True)
    assert done.stdout == f"{payload}\nmindforge: lantern has 1 unpushed\n"
    assert world.run("hooks", "--uninstall", "--yes").code == 0
    assert file.read_text() == before
    assert not (file.parent / "statusline-before-mindforge.json").exists()


def test_an_earlier_line_that_hangs_is_stopped(world, monkeypatch):
    monkeypatch.setattr(status_line, "_EARLIER_SECONDS", 0.5)
    with_an_earlier_line(world, "echo so far; sleep 600")
    world.run("statusline", "--install", "--yes")
    assert shown(world, None, "--agent", "claude") == "so far\n"


def test_a_command_of_the_persons_own_that_calls_us_is_left_alone(world):
    file = with_an_earlier_line(world, f"date; {shutil.which('mindforge')} statusline")
    before = file.read_text()
    world.run("statusline", "--install", "--yes")
    world.run("statusline", "--uninstall", "--yes")
    assert file.read_text() == before


@pytest.mark.parametrize("client", ["claude", "copilot"])
def test_without_an_earlier_line_uninstall_leaves_none(world, client):
    file = world.write(f".{client}/settings.json", '{\n  "model": "m"\n}\n')
    world.run("statusline", "--install", "--yes", "--agent", client)
    assert json.loads(file.read_text())["statusLine"]["refreshInterval"] == 10
    world.run("statusline", "--uninstall", "--yes", "--agent", client)
    assert file.read_text() == '{\n  "model": "m"\n}\n'


def test_copilots_settings_keep_their_comments(world):
    before = '// mine\n{\n  "model": "m" // the cheap one\n}\n'
    file = world.write(".copilot/settings.json", before)
    assert world.run("statusline", "--install", "--yes", "--agent", "copilot").code == 0
    assert "statusline --agent copilot" in file.read_text()
    assert "// the cheap one" in file.read_text()
    assert world.run("statusline", "--uninstall", "--yes", "--agent", "copilot").code == 0
    assert file.read_text() == before


def test_only_a_person_installs_it_and_yes_alone_does_not(world):
    file = world.write(SETTINGS, "{}")
    assert world.run("statusline", "--install", "--yes", env={"CLAUDECODE": "1"}).code == 1
    world.run("init", "--yes")
    assert "statusLine" not in file.read_text()


def test_init_asks_on_a_terminal(world, monkeypatch):
    file = world.write(SETTINGS, "{}")
    monkeypatch.setattr("mindforge_tui.commands.init.is_interactive", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _question: "y")
    assert "status line installed" in world.run("init").out
    assert "statusline --agent claude" in file.read_text()
