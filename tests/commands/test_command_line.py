"""The command line itself: help, errors, forms of output, and what each command loads."""

import os
import subprocess
import sys

import pytest

from mindforge_tui.commands.overview import COMMANDS


@pytest.mark.parametrize("flag", ["-V", "--version", "version"])
def test_version(world, flag):
    assert world.run(flag).out.startswith("mindforge 0.")


@pytest.mark.parametrize("command", [*COMMANDS, "demo", "some-project"])
def test_help_anywhere_only_prints_help(world, command):
    result = world.run(command, "x", "--help")
    assert (result.code, result.out[:6]) == (0, "usage:")
    assert not world.state.exists()


@pytest.mark.parametrize("command", ["brief", "rot", "wrap", "wip", "drift", "log"])
def test_an_unknown_option_writes_nothing(world, command):
    result = world.run(command, "--bogus")
    assert (result.code, result.err) == (2, f"mindforge {command}: unknown option --bogus\n")
    assert not world.state.exists()


def test_an_unknown_first_option_points_to_the_help(world):
    result = world.run("--bogus")
    assert (result.code, result.out) == (2, "")
    assert result.err == "mindforge: unknown option --bogus\n`mindforge --help` lists the commands.\n"


@pytest.mark.parametrize("args", [["wrap"], ["wrap", " "], ["drift"], ["wrap", "x", "--keepwip"]])
def test_missing_words_are_refused(world, args):
    assert world.run(*args).code == 2
    assert world.rows() == []


@pytest.mark.parametrize(
    "args", [["--", "--force", "was used"], ["used", "--force"], ["--", "--help"], ["-5", "tests"]]
)
def test_dashed_words_can_be_text(world, args):
    assert world.run("drift", *args).out == "logged. 1 drift note so far.\n"
    assert world.read("drift.log").split("\t")[1] == " ".join(word for word in args if word != "--") + "\n"


def test_an_unknown_project_lists_the_known_ones(world):
    world.repo("tidepool")
    result = world.run("tidpool")
    assert result.code == 2
    assert "tidpool is not a command or a project\nKnown projects: tidepool" in result.err
    assert "usage:" not in result.err


def test_a_mistyped_command_gets_a_guess(world):
    assert world.run("breif").err.endswith("Did you mean `mindforge brief`?\n")
    assert "Did you mean" not in world.run("ferry").err


@pytest.mark.parametrize(
    ("typed", "meant", "code"),
    [
        ("rules lsit", "rules list", 2),
        ("history improt", "history import", 2),
        ("lessons acept", "lessons accept", 2),
        ("suggestions rejct 1", "suggestions reject", 2),
        ("queue remve", "queue remove", 2),
        ("brain list-page", "brain list-pages", 1),
        ("--verison", "--version", 2),
    ],
)
def test_a_mistyped_subcommand_gets_a_guess(world, typed, meant, code):
    result = world.run(*typed.split())
    assert result.code == code
    assert result.err.endswith(f"Did you mean `mindforge {meant}`?\n")


def test_the_help_names_every_command_with_the_daily_ones_first(world):
    out = world.run("--help").out
    assert [name for name in COMMANDS if name not in out] == []
    assert out.index("  brief") < out.index("  init") < out.index("session-start")
    assert max(map(len, out.splitlines())) <= 80


def test_a_command_wins_over_a_project_and_brief_reaches_it(world):
    world.repo("log")
    assert world.run("log").out == "no sessions recorded yet\n"
    assert world.run("brief", "log").out.startswith("log · ")


@pytest.mark.parametrize("args", [[], ["brief", "--headline"], ["one"], ["rot"], ["log"], ["wip"], ["wrap", "x", "y"]])
def test_every_report_has_a_json_and_a_plain_form(world, args):
    world.commit(world.repo("one"))
    world.queue("one\t" + "a long task " * 20 + "\t3\tblocks:two\t-")
    world.run("wrap", "earlier", "a|b")
    assert isinstance(world.run(*args, "--json").json, dict | list)
    plain = world.run(*args, "--plain", env={"FORCE_COLOUR": "1", "COLUMNS": "80"}).out
    assert plain
    assert plain.isascii()
    assert "\x1b" not in plain


def test_plain_leaves_a_persons_text_alone(world):
    world.run("wip", "café — naïve")
    assert "café — naïve" in world.run("--plain").out


def test_colour_on_request_and_markup_stays_text(world):
    world.run("wip", "[red]x[/] :smile: \x1b[31mred\x1b]0;title\x07")
    out = world.run("brief", env={"FORCE_COLOUR": "1"}).out
    assert "\x1b[1m" in out
    assert "[red]x[/] :smile: red\n" in out


@pytest.mark.parametrize("env", [{}, {"TERM": "dumb"}, {"PYTHONIOENCODING": "latin-1"}])
def test_without_a_terminal_the_dashboard_is_the_brief(world, env):
    world.run("wip", "日本語")
    result = world.run_process(env=env)
    assert (result.code, result.err) == (0, "")
    assert "Rot check" in result.out


def test_a_closed_pipe_is_no_error(world):
    child = world.spawn("brief")
    child.stdout.close()
    assert (child.stderr.read(), child.wait()) == (b"", 0)


@pytest.mark.parametrize(
    ("args", "said"),
    [(["wip", "x"], "note NOT stored"), (["drift", "x"], "drift NOT logged"), (["wrap", "x"], "closeout NOT recorded")],
)
def test_a_failed_write_is_said_plainly(world, args, said):
    world.write(".claude/state", "a file where the folder should be")
    result = world.run(*args)
    assert (result.code, result.out) == (1, "")
    assert said in result.err
    assert str(world.state) in result.err


def test_a_bug_leaves_its_traceback_in_a_file(world):
    script = "import mindforge_tui.commands.log as m, mindforge_tui.__main__ as e; m.log = lambda _: 1 / 0; e.run()"
    done = subprocess.run([sys.executable, "-c", script, "log"], capture_output=True, text=True)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert "mindforge-crash.log" in done.stderr
    assert "ZeroDivisionError" in world.read("mindforge-crash.log")


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("brief", "textual rich httpx"),
        ("session-start", "textual rich httpx"),
        ("session-end", "textual rich httpx git"),
    ],
)
def test_headless_commands_load_only_what_they_need(world, command, unwanted):
    world.repo("one")
    world.queue("one\t日本語 and हिन्दी — " + "é" * 300 + "\thigh\tno\t-")
    world.start(None)
    err = world.run_process(command, env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    loaded = {line.rpartition("|")[2].strip() for line in err.splitlines()}
    assert "sqlite3" in loaded
    assert loaded.isdisjoint(unwanted.split())


def test_the_demo_touches_nothing_else(world, tmp_path):
    (tmp_path / "tmp").mkdir()
    before = sorted(world.home.rglob("*"))
    env = {"MINDFORGE_STATE": str(world.home / "state"), "TMPDIR": str(tmp_path / "tmp")}
    result = world.run_process("demo", "--json", env=env)
    assert len(result.json["projects"]) == 5
    assert result.json["open_sessions"]
    assert result.json["findings"]
    assert sorted(world.home.rglob("*")) == before
    assert os.listdir(tmp_path / "tmp") == []
