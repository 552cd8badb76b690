"""Two promises to everyone who runs a release: its interface keeps working, and what it stored opens whole.

Each folder in fixtures/release-home is one release, as scripts/record_release recorded it. A failure here means that
a promise is broken: mend the program, never the recording. Additions pass, and so does new wording.
"""

import contextlib
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tomllib
from importlib.metadata import entry_points
from pathlib import Path

import pytest
from release_home import RELEASES, Home, records_in, types_in

from mindforge_tui import __version__
from mindforge_tui.__main__ import run

PROGRAM = Path(sys.executable).with_name("mindforge")
NODE = shutil.which("node")
INTERFACES = {path.parent.name: json.loads(path.read_text()) for path in sorted(RELEASES.glob("*/interface.json"))}
CALL_GROUPS = [(version, group) for version in INTERFACES for group in INTERFACES[version] if group.startswith("calls")]
HOOK_FILES = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "gemini": ".gemini/settings.json"}
PLUGIN = ".config/opencode/plugins/mindforge.js"
# What the program keeps for itself, and may rewrite while it only reads.
MACHINES_FILES = re.compile(r"mindforge-cache/|memory-summaries|rot\.log|pending-move\.json")

# The person's own words in the stored home.
ORDER = "Never push without asking."
RULE = "Never edit a shipped migration."
GUARD = "Keep what is pushed."


@pytest.fixture(params=INTERFACES)
def version(request):
    return request.param


@pytest.fixture
def interface(version):
    return INTERFACES[version]


@pytest.fixture
def home(version):
    home = Home(Path(os.environ["HOME"]), PROGRAM, now=0)
    home.lay_out(RELEASES / version)
    return home


def output_of(command, stdin="", **options):
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def context_in(reply):
    return json.loads(reply)["hookSpecificOutput"]["additionalContext"]


# The interface


def type_changes(released, present):
    """A value that was null may be filled, one that was filled may be null elsewhere, and a list of words may empty."""
    for path, spelled in released.items():
        were = set(spelled.split()) - {"null"}
        are = set(present.get(path, "").split()) - {"null"}
        if path not in present and path.endswith("[]") and were != {"object"}:
            continue
        if path not in present:
            yield f"{path} is gone"
        elif were and not (are and are <= were):
            yield f"{path} was {spelled}, and is {present[path]}"


@pytest.mark.parametrize(("version", "group"), CALL_GROUPS)
def test_each_call_keeps_its_exit_code_and_json_keys(home, interface, group):
    for line, released in interface[group].items():
        result = home.run(line)
        assert result.code == released["exit"], (line, result.err)
        if "types" in released:
            assert list(type_changes(released["types"], types_in(json.loads(result.out)))) == [], line
    assert not (home.state / "mindforge-crash.log").exists()


def test_each_command_keeps_its_flags(home, interface):
    for command, flags in interface["commands"].items():
        words = re.findall(r"[\w-]+", home.run(f"{command} --help").out)
        assert [flag for flag in flags if flag not in words] == [], command


def test_each_setting_takes_its_values(home, interface):
    for turn in range(max(len(setting["takes"]) for setting in interface["settings"].values())):
        values = {name: each["takes"][turn] for name, each in interface["settings"].items() if each["takes"][turn:]}
        home.write(home.config / "config.toml", "".join(f"{name} = {json.dumps(values[name])}\n" for name in values))
        assert [problem for problem in home.json("status")["problems"] if "config.toml" in problem["file"]] == []


def test_each_setting_is_read_from_its_variable(home, interface):
    """An unknown variable is ignored in silence, so only a complaint about its value shows that it is read."""
    variables = [setting["variable"] for setting in interface["settings"].values()]
    problems = home.json(" ".join(f"{variable}='a\tb'" for variable in variables) + " status")["problems"]
    named = re.findall(r"\w+", json.dumps(problems))
    assert [variable for variable in variables if variable not in named] == []


def test_each_phrase_keeps_its_key_and_placeholders(home, interface):
    present = home.phrases()
    for key, placeholders in interface["phrases"].items():
        assert key in present
        assert set(placeholders) <= set(present[key]), key


def test_a_translation_of_every_phrase_is_taken(home, interface):
    lines = [f'{key} = "Übersetzt {" ".join(placeholders)}"\n' for key, placeholders in interface["phrases"].items()]
    home.write(home.config / "phrases.toml", "".join(lines))
    assert home.json("status")["problems"] == []


def narrowings(released, present):
    """The keywords by which an argument's schema has changed, other than to take more."""
    wider = {
        "enum": lambda was, now: set(was) <= set(now),
        "minimum": lambda was, now: now <= was,
        "maximum": lambda was, now: now >= was,
    }
    for keyword in (released.keys() | present.keys()) - {"title", "description"}:
        was = released.get(keyword)
        now = present.get(keyword)
        if keyword not in wider or was is None:
            if was != now:
                yield keyword
        elif now is not None and not wider[keyword](was, now):
            yield keyword


def test_the_registered_mcp_server_keeps_its_tools(home, interface):
    entry = json.loads((home.folder / ".claude.json").read_text())["mcpServers"]["mindforge"]
    with home.mcp([entry["command"], *entry["args"]]) as ask:
        present = {tool["name"]: tool["inputSchema"] for tool in ask("tools/list")["tools"]}
        for name, released in interface["tools"].items():
            assert name in present
            assert set(present[name].get("required", [])) <= set(released["required"]), name
            for argument, schema in released["arguments"].items():
                assert argument in present[name]["properties"], name
                assert list(narrowings(schema, present[name]["properties"][argument])) == [], (name, argument)
            answer = ask("tools/call", name=name, arguments=released["example"])
            assert not answer.get("isError"), (name, answer)


def test_the_package_runs_as_a_module():
    assert output_of([sys.executable, "-m", "mindforge_tui", "--version"]) == f"mindforge {__version__}\n"


def test_an_installed_launcher_finds_its_function():
    assert entry_points(group="console_scripts")["mindforge"].load() is run
    assert output_of([PROGRAM, "--version"]) == f"mindforge {__version__}\n"


# The stored home


def read_everything(home, interface):
    for stored in interface["stored"].values():
        home.json(stored["run"])
    home.json("rot")


def journal_of(home):
    return contextlib.closing(sqlite3.connect(home.state / "mindforge.db"))


def test_everything_stored_comes_back(home, interface):
    for name, stored in interface["stored"].items():
        present = records_in(home.json(stored["run"]), stored["path"], stored["records"][0])
        assert [record for record in stored["records"] if record not in present] == [], (name, present)


def test_reading_finds_no_problem_and_changes_nothing_of_the_persons(home, interface, version):
    half_made = Path(json.loads((home.state / "pending-move.json").read_text())["steps"][0][0])
    names = json.loads((RELEASES / version / "home.json").read_text())["modified"]
    paths = {home.folder / home.filled(name) for name in names if not MACHINES_FILES.search(name)} - {half_made}
    before = {path: path.read_bytes() for path in paths}
    read_everything(home, interface)
    assert home.json("status")["journal"]["fault"] is None
    for command in ("status", "brief", "rules", "drift --report"):
        assert home.json(command)["problems"] == [], command
    assert [path for path in paths if path.read_bytes() != before[path]] == []


def test_every_row_of_the_journal_survives_opening(home):
    queries = []
    with journal_of(home) as journal:
        for (table,) in journal.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            columns = [f"[{column[1]}]" for column in journal.execute(f"PRAGMA table_info({table})")]
            queries.append(f"SELECT {', '.join(columns)} FROM {table}")
        before = {query: set(journal.execute(query)) for query in queries}
    assert home.json("status")["journal"]["fault"] is None
    with journal_of(home) as journal:
        for query, rows in before.items():
            assert rows, query
            assert rows <= set(journal.execute(query)), query


def test_a_new_journal_has_every_released_table_and_column(home):
    columns = "SELECT t.name, c.name, c.type FROM sqlite_master t, pragma_table_info(t.name) c"
    with journal_of(home) as journal:
        released = set(journal.execute(columns))
    (home.state / "mindforge.db").unlink()
    home.run("hook claude", home.payload("claude", "SessionStart-startup", "new"))
    with journal_of(home) as journal:
        assert released - set(journal.execute(columns)) == set()


def test_a_broken_link_in_the_brain_is_reported_as_before(home):
    home.run("brain update-truth --id storage", "See [[nothing]].")
    assert home.run("brain lint-links").code == 1
    assert home.json("brain lint-links")["found"][0].keys() >= {"file", "what", "is_error", "link"}


def test_the_last_move_is_undone(home):
    steps = json.loads((home.state / "last-move.json").read_text())["steps"]
    assert home.run("rules undo").code == 0
    assert "Explain every dependency." in home.json("brief --headline")["always"]
    assert not Path(steps[0][0]).exists()


def test_a_move_that_was_killed_is_taken_back(home):
    half_made = Path(json.loads((home.state / "pending-move.json").read_text())["steps"][0][0])
    assert half_made.exists()
    home.run("rules list")
    assert not half_made.exists()


def test_the_answers_about_status_scripts_hold(home):
    """tidepool has a yes, lantern a no in spite of its queue row, and almanac was never asked."""
    assert "The status script ran." in home.run("brief tidepool").out
    assert "The status script ran." not in home.run("brief lantern").out
    assert "The status script ran." not in home.run("brief almanac").out


def test_a_projects_settings_hold(home):
    assert len(home.json("IN=lantern log")) == 2
    assert len(home.json("IN=tidepool log")) == 3  # its config.local.toml wins over the 1 in its config.toml


def test_the_persons_patterns_and_words_hold(home):
    home.write("Programs/tidepool/reply.txt", "Rest assured, the Kingfisher is fine.\n")
    home.git("tidepool", "add reply.txt", home.now)
    assert home.run("tone --check reply.txt").code == 1
    assert home.run("scrub --staged").code == 1
    assert home.json("scrub --staged")["hits"][0].keys() >= {"file", "line", "what", "glimpse"}
    assert home.run("heard --check 'schon wieder'").code == 0
    assert "Mind the gap." in home.run("heard", home.payload("claude", "UserPromptSubmit", "friday")).out


def test_the_tone_that_was_carried_over_holds(home):
    reply = home.run("hook claude", home.payload("claude", "Stop", "friday", last_assistant_message="## Summary\nOK"))
    assert json.loads(reply.out)["decision"] == "block"


def test_the_open_session_goes_on(home):
    waiting = (home.state / "tone.pending.friday").read_text().strip()
    prompt = home.payload("claude", "UserPromptSubmit", "friday", prompt="go on")
    assert waiting in context_in(home.run("hook claude", prompt).out)
    (session,) = home.json("log --open")
    assert session["prompts"] == 2


def test_the_logs_go_on_in_their_files(home):
    logs = [home.state / name for name in ("sessions.log.replaced", "tone.log", "rot.log")]
    before = {log: log.read_text() for log in logs}
    home.now += 24 * 3600
    home.run("wrap --session monday 'other words'")
    home.run("hook claude", home.payload("claude", "Stop", "friday", last_assistant_message="Rest assured."))
    home.run("rot")
    for log, text in before.items():
        assert log.read_text().startswith(text), log.name
        assert log.read_text() != text, log.name


def test_the_memory_summaries_keep_their_names(home):
    summaries = [home.state / "memory-summaries.snap", *(home.state / "memory-summaries").iterdir()]
    for path in summaries:
        path.unlink()
    home.run("rot")
    assert [path for path in summaries if not path.exists()] == []


def test_an_accepted_lesson_answers_its_error(home):
    failure = {"tool_input": {"command": "npm test"}, "error": 'Exit code 1\nnpm error Missing script: "test"'}
    reply = home.run("hook claude", home.payload("claude", "PostToolUseFailure-Bash", "friday", **failure))
    assert "pnpm test" in context_in(reply.out)


def test_a_stored_fault_is_shown_while_it_is_fresh(home):
    (fault,) = (home.state / "mindforge-faults").iterdir()
    os.utime(fault, (home.now, home.now))
    (problem,) = home.json("status")["problems"]
    assert fault.read_text() in problem["message"]


def test_the_dashboard_opens_in_the_stored_theme(home):
    assert tomllib.loads((home.state / "mindforge-dashboard.toml").read_text())["theme"] == "nord"
    with home.dashboard() as draws:
        assert draws("48;2;46;52;64")  # nord's background


# What was installed in the assistants


def entries(home, assistant):
    """Each event's commands."""
    hooks = json.loads((home.folder / HOOK_FILES[assistant]).read_text())["hooks"]
    return {event: [hook["command"] for group in groups for hook in group["hooks"]] for event, groups in hooks.items()}


@pytest.mark.posix
@pytest.mark.parametrize(
    ("assistant", "prompt_event", "tool_event"),
    [
        ("claude", "UserPromptSubmit", "PreToolUse-Bash"),
        ("codex", "UserPromptSubmit", "PreToolUse-Bash"),
        ("gemini", "BeforeAgent", "BeforeTool-run_shell_command"),
    ],
)
def test_the_installed_entries_brief_deliver_and_refuse(home, assistant, prompt_event, tool_event):
    def send(event, **fields):
        (command,) = entries(home, assistant)[event.partition("-")[0]]
        return output_of(["sh", "-c", command], home.payload(assistant, event, "new", **fields))

    assert ORDER in context_in(send("SessionStart-startup"))
    assert f"Regel migrations: {RULE}" in context_in(send(prompt_event, prompt="add a migration"))
    refusal = json.loads(send(tool_event, tool_input={"command": "git push --force"}))
    if assistant == "gemini":
        assert refusal["decision"] == "deny"
        assert GUARD in refusal["reason"]
    else:
        assert refusal["hookSpecificOutput"]["permissionDecision"] == "deny"
        assert GUARD in refusal["hookSpecificOutput"]["permissionDecisionReason"]


def test_the_installed_entries_pass_the_check(home):
    for assistant in (*HOOK_FILES, "opencode"):
        assert home.run(f"hooks --check --agent {assistant}").code == 0, assistant


def test_installing_again_doubles_nothing(home):
    before = {assistant: entries(home, assistant) for assistant in HOOK_FILES}
    assert home.run("hooks --install --yes").code == 0
    for assistant, events in before.items():
        after = entries(home, assistant)
        assert {event: len(after[event]) for event in events} == dict.fromkeys(events, 1), assistant
    assert entries(home, "claude")["PreCompact"] == ["echo another tool"]
    assert list((home.folder / PLUGIN).parent.iterdir()) == [home.folder / PLUGIN]


def test_the_mcp_entries_are_known_as_ours(home):
    results = home.json("mcp --uninstall --yes")
    for assistant in (*HOOK_FILES, "opencode"):
        assert results[assistant]["result"] == "removed", assistant


def test_the_plugins_payloads_are_answered_as_it_reads_them(home):
    def send(event, **fields):
        folder = str(home.projects / "tidepool")
        payload = {"hook_event_name": event, "session_id": "new", "cwd": folder, "pid": 0, "unattended": False}
        return home.run("hook opencode", json.dumps({**payload, **fields})).out

    def bash(command):
        return {"tool_name": "bash", "tool_input": {"command": command}}

    assert ORDER in context_in(send("SessionStart", source="startup"))
    assert ORDER in context_in(send("SubagentStart", source="startup", agent_id="child"))
    assert RULE in context_in(send("PostToolUse", **bash("alembic upgrade"), tool_response="", exit=0))
    assert "Write dates as ISO." in context_in(send("UserPromptSubmit", prompt="which date?"))
    refusal = json.loads(send("PreToolUse", **bash("git push --force")))["hookSpecificOutput"]
    assert GUARD in refusal["permissionDecisionReason"]
    assert "additionalContext" not in refusal  # the plugin would show that instead
    # The plugin takes any text before a call for a refusal, even a rule that is due.
    assert send("PreToolUse", **bash("alembic upgrade"), session_id="other") == ""
    send("PermissionRequest", **bash("ls"))
    assert {each["id"]: each["state"] for each in home.json("log --open")}["new"] == "waiting"
    send("Stop", last_assistant_message="Great question!")
    assert "Skip the praise." in context_in(send("UserPromptSubmit", prompt="go on"))
    send("SessionEnd")
    assert "new" not in [each["id"] for each in home.json("log --open")]


OPENCODE = """
import { Mindforge } from "./plugin.mjs"
const hooks = await Mindforge({ directory: process.argv[2] })
const session = { sessionID: "new" }
const parts = [{ id: "part", type: "text", text: "add a migration" }]
const system = []
await hooks["chat.message"](session, { message: { id: "message" }, parts })
await hooks["experimental.chat.system.transform"](session, { system })
const push = hooks["tool.execute.before"]({ ...session, tool: "bash" }, { args: { command: "git push --force" } })
const refusal = await push.catch((error) => error.message)
console.log(JSON.stringify({ system: system.join(), added: parts.at(-1).text, refusal }))
"""


@pytest.mark.skipif(not NODE, reason="needs node; the test above sends the same payloads")
def test_the_stored_plugin_briefs_delivers_and_refuses(home):
    home.write("plugin.mjs", (home.folder / PLUGIN).read_text())
    seen = json.loads(output_of([NODE, home.write("opencode.mjs", OPENCODE), home.projects / "tidepool"]))
    assert ORDER in seen["system"]
    assert RULE in seen["added"]
    assert GUARD in seen["refusal"]
