"""The prompt and tool hooks, and recall."""

import itertools
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from lab import Lab
from stock import stock
from timing import Work, report, report_pair, side_by_side
from versions import RELEASE, install_release, install_working_tree

PROMPT = "Please look at why the importer drops the last row, and add a test for it. " * 3
ROUNDS = 61
BESIDE_THE_RELEASE = 1.0


class Session:
    """The timed events. A rule arrives only once in a session, so each call names the next rule."""

    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self._numbers = itertools.count()
        self._name = "bench"

    def begin(self, name: str) -> None:
        """A new session, to which no rule has come yet."""
        self._name = name
        self._numbers = itertools.count()
        self.lab.hook("SessionStart", name, source="startup")

    def quiet_prompt(self) -> None:
        self._hook("UserPromptSubmit", prompt=PROMPT)

    def firing_prompt(self) -> None:
        number = next(self._numbers)
        assert "Some advice" in self._hook("UserPromptSubmit", prompt=f"{PROMPT} topic{number}x subject{number}x")

    def before_a_command(self) -> None:
        command = f"cd src && tool{next(self._numbers)} -v | tail"
        assert "Some advice" in self._hook("PreToolUse", **_shell(command))

    def before_a_write(self) -> None:
        file = {"file_path": f"src/new.x{next(self._numbers)}"}
        assert "Some advice" in self._hook("PreToolUse", tool_name="Write", tool_input=file)

    def refused_command(self) -> None:
        assert "deny" in self._hook("PreToolUse", **_shell("git risky10"))

    def after_a_command(self) -> None:
        self._hook("PostToolUse", **_shell("make"))

    def after_a_failure(self) -> None:
        session = f"{self._name}-{next(self._numbers)}"
        assert "pnpm" in self.lab.hook("PostToolUseFailure", session, error="npm: not found", **_shell("npm test"))

    def status_line(self) -> None:
        repo = self.lab.repos[0]
        payload = json.dumps({"session_id": self._name, "cwd": str(repo)})
        shown = self.lab.run("mindforge", "statusline", "--agent", "claude", cwd=repo, stdin=payload)
        assert "waiting on you" in shown
        assert "unpushed" in shown, shown

    def _hook(self, event: str, **fields: object) -> str:
        return self.lab.hook(event, self._name, **fields)


EVENTS: dict[str, Callable[[Session], None]] = {
    "prompt, no rule fires": Session.quiet_prompt,
    "prompt, a rule and a page fire": Session.firing_prompt,
    "before a command, a rule fires": Session.before_a_command,
    "before a write, a rule fires": Session.before_a_write,
    "before a command, a guard refuses": Session.refused_command,
    "after a command": Session.after_a_command,
    "after a failure that has a lesson": Session.after_a_failure,
}


def hooks(lab: Lab) -> None:
    """The prompt and tool hooks, with 300 rules, 1,000 pages and 100,000 events, with history on"""
    # The names are equally long, so that the paths of both versions are.
    ours = stocked_session(lab, "new", install_working_tree(lab.home.with_name("new-install")))
    ours.lab.switch_history_on()
    _beside_python(ours)

    commands = install_release(lab.home.with_name("old-install"))
    if commands is None:
        print(f"  Release {RELEASE} is not in this checkout's git history, so nothing is compared with it.")
        return
    _beside_the_release(ours, stocked_session(lab, "old", commands))


def statusline(lab: Lab) -> None:
    """The status line beside a prompt hook, with another session waiting and unpushed work here"""
    session = stocked_session(lab, "bar", install_working_tree(lab.home.with_name("bar-install")))
    session.begin("bench")
    session.lab.hook("SessionStart", "other", source="startup")
    session.lab.hook("PermissionRequest", "other", **_shell("make"))
    session.lab.run("mindforge", "rot")
    report_pair("status line, against a quiet prompt", session.status_line, session.quiet_prompt, ROUNDS, 1.0)
    session.lab.check_hooks()


def stocked_session(lab: Lab, name: str, commands: Path) -> Session:
    """In a home of its own, written by the version that will run in it: the journal's schema differs."""
    own = lab.sibling(name, commands)
    own.fill()
    stock(own)
    return Session(own)


def _beside_python(session: Session) -> None:
    lab = session.lab
    work: dict[str, Work] = {
        'python -c "import json, sqlite3"': partial(lab.run, lab.commands / "python", "-c", "import json, sqlite3"),
        "recall": partial(_recall, lab),
    }
    for name, event in EVENTS.items():
        work[name] = partial(event, session)
    report(side_by_side(work, ROUNDS), 4, 2)
    lab.check_hooks()


def _beside_the_release(ours: Session, release: Session) -> None:
    print(f"\n  Release {RELEASE}'s time, and the working tree's beside it")
    # The release first does the work that our home has seen, so that both journals hold the same.
    for _ in range(ROUNDS + 1):
        _recall(release.lab)
        for event in EVENTS.values():
            event(release)
    for number, (name, event) in enumerate(EVENTS.items()):
        ours.begin(f"pair{number}")
        release.begin(f"pair{number}")
        report_pair(name, partial(event, ours), partial(event, release), ROUNDS, BESIDE_THE_RELEASE)
    ours.lab.check_hooks()
    release.lab.check_hooks()


def _recall(lab: Lab) -> None:
    assert "importer" in lab.run("mindforge", "recall", "why the importer drops a row", cwd=lab.repos[0])


def _shell(command: str) -> dict[str, object]:
    return {"tool_name": "Bash", "tool_input": {"command": command}}
