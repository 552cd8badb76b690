"""A week of use that touches every stored file and every table of the journal."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

MINUTE = 60
HOUR = 3600
DAY = 86400
MONDAY = 1772442000  # 2026-03-02 09:00 UTC
WEDNESDAY = MONDAY + 2 * DAY
FRIDAY = MONDAY + 4 * DAY
REPOS = {
    "tidepool": {"born": MONDAY - 9 * DAY, "worked": MONDAY - DAY, "pushed": True},
    "lantern": {"born": MONDAY - 8 * DAY, "worked": WEDNESDAY + 5 * MINUTE, "pushed": False},
    "almanac": {"born": MONDAY - 7 * DAY, "worked": MONDAY - DAY, "pushed": False},
}
STATUS_SCRIPT = "#!/bin/sh\necho The status script ran.\n"
BASH_TOOLS_HOOKS = {
    event: [{"hooks": [{"type": "command", "command": command}]}]
    for event, command in {"SessionStart": "mindforge session-start", "Stop": "mindforge tone"}.items()
}
ANOTHER_TOOLS_HOOK = {"PreCompact": [{"hooks": [{"type": "command", "command": "echo another tool"}]}]}
MODEL = """#!/bin/sh
event=$(sed -n 's/^\\([0-9]*\\)\\. .*seed.*/\\1/p' | head -1)
lesson() { printf '{"text": "%s", "events": [%s]}' "$1" "$event"; }
echo "[$(lesson 'Seed the harbour table first.'), $(lesson 'Fixtures are cheap.'), $(lesson 'Tides are kept in UTC.')]"
"""
BEFORE_INIT = {
    ".gitconfig": "[user]\nname = Me\nemail = me@example.com\n[init]\ndefaultBranch = main\n",
    ".claude/settings.json": json.dumps({"hooks": {**BASH_TOOLS_HOOKS, **ANOTHER_TOOLS_HOOK}}),
    ".claude/CLAUDE.md": "Answer in plain words.\n",
    ".claude/projects/@SLUG@/memory/MEMORY.md": "- [Kettle](kettle.md)\n",
    ".claude/projects/@SLUG@/memory/kettle.md": "---\ndescription: The kettle is the build machine\n---\nIt is slow.\n",
    ".claude/projects/@SLUG@-Programs-tidepool/memory/MEMORY.md": "- [Buoys](buoys.md)\n",
    ".claude/projects/@SLUG@-Programs-tidepool/memory/buoys.md": "---\ndescription: Buoys report\n---\nHourly.\n",
    ".codex/config.toml": 'model = "any"\n',
    ".gemini/settings.json": "{}\n",
    ".config/opencode/opencode.json": "{}\n",
    "Programs/tidepool/.mindforge/config.toml": "log_rows = 1\n",
    "Programs/tidepool/.mindforge/config.local.toml": "log_rows = 50\n",
    "Programs/tidepool/AGENTS.md": "## Traps\n\n- The tide table starts at zero.\n",
    "Programs/tidepool/TODO.md": "## Imports\n\n- [ ] Retry failed imports\n\nHAZARD: never import one file twice.\n",
    "Programs/tidepool/.board": "https://example.com/board\n",
    "Programs/tidepool/scripts/status.sh": STATUS_SCRIPT,
    "Programs/lantern/.mindforge/config.toml": "log_rows = 2\n",
    "Programs/lantern/Makefile": "test:\n\ttrue\n",
    "Programs/lantern/scripts/status.sh": STATUS_SCRIPT,
    "Programs/calendar/scripts/status.sh": STATUS_SCRIPT,
    "vault/diary.md": "Kingfisher is late.\n",
    "bin/model": MODEL,
}
AFTER_INIT = {
    ".config/mindforge/config": 'MINDFORGE_VAULT="$HOME/vault"\n',
    ".config/mindforge/config.toml": (
        'projects = ["~/Programs"]\nnotify = false\nprovider = "command"\nprovider_command = "@HOME@/bin/model"\n'
    ),
    ".config/mindforge/phrases.toml": 'rule = "Regel {name}: {text}"\n',
    ".config/mindforge/tone.local": "Rest assured\n",
    ".config/mindforge/heard.local": "schon wieder\n",
    ".config/mindforge/turn.local": "Mind the gap.\n",
    ".config/mindforge/scrub.local": "kingfisher\n",
    ".claude/state/always.txt": "Never push without asking.\nExplain every dependency.\nMeasure before tuning.\n",
    ".claude/state/rules.txt": "Finish one thing first.\n",
    ".claude/state/persona.txt": "Small tools for the coast.\n",
    ".claude/state/scope.txt": "Kingfisher\tWork/|plans\n",
    ".claude/state/trusted.txt": "no\t@HOME@/Programs/lantern\n",
    ".claude/state/queue.md": (
        "@priority tidepool,lantern almanac\n@quiet scratch\n@local diary\n@from-init almanac\n"
        "tidepool\t#12 retry failed imports\t4\tblocks:lantern\t#12\n"
        "lantern\tdark theme\t3\twaits:tidepool\texample/lantern#7\n"
        "almanac\tmoon phases\t2\tno\t-\n"
    ),
}
# It dies as it is about to replace always.txt.
KILLED_MOVE = """
import os, sys
from mindforge_tui.__main__ import main
sys.addaudithook(lambda event, about: event == "os.rename" and str(about[1]).endswith("always.txt") and os._exit(9))
main(["rules", "demote", "Measure before tuning"])
"""


class GitHub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"state": "closed" if self.path.endswith("/7") else "open"}).encode())

    def log_message(self, *_):
        pass


def tick(home):
    """What was just written gets the story's time, and a minute passes."""
    for path in home.folder.rglob("*"):
        if path.stat().st_mtime > FRIDAY + DAY:
            os.utime(path, (home.now, home.now))
    home.now += MINUTE


def do(home, line, stdin=""):
    result = home.run(line, stdin)
    assert result.code == 0, (line, result)
    tick(home)


def chat(home, assistant, session, project="tidepool", variables=""):
    def send(event, **fields):
        do(home, f"{variables} hook {assistant}", home.payload(assistant, event, session, project, **fields))

    return send


def id_of(listed, words):
    return next(each["id"] for each in listed if words in each["text"])


def set_up(home):
    for name, text in BEFORE_INIT.items():
        home.write(name, text)
    for name, repo in REPOS.items():
        home.make_repo(name.replace("almanac", "calendar"), **{**repo, "worked": MONDAY - DAY})
    do(home, "init --yes")
    for name, text in AFTER_INIT.items():
        home.write(name, text)
    do(home, "rules add migrations 'Never edit a shipped migration.' --trigger migrat --path '*.sql' --command alembic")
    do(home, "rules add history 'Keep what is pushed.' --deny-command 'git push --force' --deny-path '*.lock'")
    do(home, "rules add flattery 'Skip the praise.' --deny-reply '^Great question'")
    do(home, "rules add units 'Depths are in metres.' --always --project")
    do(home, "brain init --no-wire")
    do(home, "brain create-page --id storage --category decision --title 'Readings live in SQLite' --tags sqlite")
    do(home, "brain update-truth --id storage --summary 'After the outage'", "One file to back up.")
    do(home, "brain append-timeline --id storage --kind evidence --summary 'A year fits' --source trial --affects csv")
    do(home, "brain create-page --id csv --category concept --title 'Readings live in CSV'")
    do(home, "brain archive-page --id csv --reversal-summary 'Replaced by [[storage]]'")
    do(home, "brain update-root stack", "Python and SQLite.")
    do(home, "hook no-such-assistant")  # leaves a fault


def work_with_claude(home):
    send = chat(home, "claude", "monday")
    send("SessionStart-startup")
    send("InstructionsLoaded-session_start", file_path=str(home.folder / ".claude/CLAUDE.md"))
    send("UserPromptSubmit", prompt="add a migration")
    send("UserPromptSubmit", prompt="#staging is on port 5433")
    send("UserPromptSubmit", prompt="I told you to write dates as ISO")
    send("UserPromptSubmit", prompt="you forgot the changelog entry")
    send("UserPromptSubmit", prompt="I told you, colours come from the palette")
    send("UserPromptSubmit", prompt="you forgot to close the socket")
    send("PreToolUse-Bash", tool_input={"command": "git push --force"})
    send("PreToolUse-Bash", tool_input={"command": "npm test"})
    for failed, error, worked in [
        ("npm test", 'npm error Missing script: "test"', "pnpm test"),
        ("python report.py", "bash: python: command not found", "python3 report.py"),
    ]:
        send("PostToolUseFailure-Bash", tool_input={"command": failed}, error=f"Exit code 1\n{error}")
        send("PostToolUse-Bash", tool_input={"command": worked})
    send("PostToolUse-Bash", tool_input={"command": "make seed"})
    send("PostToolUse-Edit", tool_input={"file_path": str(home.projects / "tidepool/TODO.md")})
    send("PostToolUseFailure-Bash", tool_input={"command": "make deploy"}, error="Exit code 2\nerror: no such host")
    send("Stop", last_assistant_message="## Summary\nDone.")
    do(home, "CLAUDE_CODE_SESSION_ID=monday drift --rule migrations edited a shipped migration")
    do(home, "CLAUDE_CODE_SESSION_ID=monday wrap 'first words'")
    do(home, r"CLAUDE_CODE_SESSION_ID=monday wrap 'import retries' 'backoff added|a \| in a bullet'")
    send("SessionEnd-other")


def decide(home):
    do(home, "MINDFORGE_OFFLINE=0 lessons distill")
    lessons = home.json("lessons")
    do(home, f"lessons accept {id_of(lessons, 'pnpm')}")
    do(home, f"lessons reject {id_of(lessons, 'Fixtures')}")
    do(home, f"lessons promote {id_of(lessons, 'UTC')} --to page")
    corrections = home.json("drift --report")["candidates"]
    do(home, f"drift --dismiss {id_of(corrections, 'changelog')}")
    do(home, f"rules promote {id_of(corrections, 'ISO')} dates 'Write dates as ISO.' --trigger date")
    do(home, "rules demote 'Explain every dependency' --trigger dependenc")


def move_a_project(home):
    do(home, "IN=calendar note the moon table ends in 2040")
    send = chat(home, "gemini", "tuesday", "calendar")
    send("SessionStart-startup")
    (home.projects / "calendar").rename(home.projects / "almanac")
    send = chat(home, "gemini", "tuesday", "almanac")
    send("SessionStart-resume")
    do(home, "wrap --session tuesday 'almanac gets its name'")
    send("SessionEnd-exit")
    do(home, "wrap --session none 'a mistake'")
    do(home, "log --drop-last")
    do(home, "active @HOME@/Programs/tidepool")


def leave_unwrapped(home):
    send = chat(home, "codex", "wednesday", "lantern")
    send("SessionStart-startup")
    home.now += HOUR
    send("SessionEnd-other")
    do(home, "rot --snooze R3 almanac --reason 'pushing after the review' --days 30")


def ask_github(home):
    with HTTPServer(("127.0.0.1", 0), GitHub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        do(home, f"MINDFORGE_OFFLINE=0 GH_TOKEN=any MINDFORGE_GITHUB_API=http://127.0.0.1:{server.server_port} rot")
        server.shutdown()


def leave_open(home):
    send = chat(home, "claude", "friday", variables=f"MINDFORGE_TONE=remind CLAUDE_PID={os.getpid()}")
    send("SessionStart-startup")
    send("UserPromptSubmit", prompt="check the migration")
    send("PostToolUseFailure-Bash", tool_input={"command": "pip list"}, error="Exit code 127\npip: command not found")
    send("PostToolUse-Bash", tool_input={"command": "pip3 list"})
    send("PostToolUse-Bash", tool_input={"command": "make seed"})
    send("Stop", last_assistant_message="Rest assured, it works.")
    send("PermissionRequest-Bash")
    do(home, "CLAUDE_CODE_SESSION_ID=friday wip backoff test is red")
    do(home, "wip renew the café certificate")
    do(home, "hooks --install --yes --project --agent claude")
    do(home, "hooks --uninstall --yes --project --agent claude")  # leaves a backup in the state folder
    assert subprocess.run([sys.executable, "-P", "-c", KILLED_MOVE], cwd=home.folder).returncode == 9
    tick(home)


def choose_a_theme(home):
    """The dashboard runs on the real clock, so it gets a state folder of its own."""
    state = home.folder.parent / "dashboard"
    os.environ["MINDFORGE_STATE"] = str(state)
    with home.dashboard() as draws:
        assert draws("Queue")
        for keys in ("", "\x10", "theme", "\r", "nord", "\r"):  # Ctrl+P opens the palette
            draws("nothing, so that all the time passes", keys, seconds=2)
    del os.environ["MINDFORGE_STATE"]
    home.write(home.state / "mindforge-dashboard.toml", (state / "mindforge-dashboard.toml").read_text())


def live_a_week(home):
    set_up(home)
    work_with_claude(home)
    decide(home)
    home.now = MONDAY + DAY
    move_a_project(home)
    home.now = WEDNESDAY
    leave_unwrapped(home)
    home.now = FRIDAY
    ask_github(home)
    choose_a_theme(home)
    leave_open(home)
