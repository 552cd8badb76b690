"""A throwaway home with real git repositories and a few weeks of history."""

import os
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from mindforge_tui.actions.distil import distil
from mindforge_tui.actions.start_session import start_session
from mindforge_tui.assistants.clients import claude
from mindforge_tui.assistants.clients.claude import CLAUDE
from mindforge_tui.assistants.event import Event, Reply, Tool
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.base.errors import Failure
from mindforge_tui.config.changes import set_setting
from mindforge_tui.config.config import Config, load_config
from mindforge_tui.delivery.gather import Gatherer
from mindforge_tui.demo.past import CHECKLIST, LEFT_YESTERDAY, WAITING, write_transcripts
from mindforge_tui.history.importing import import_history
from mindforge_tui.hooks.corrected import on_correction
from mindforge_tui.hooks.notice import on_notice
from mindforge_tui.hooks.prompt import on_prompt
from mindforge_tui.hooks.tool import on_tool
from mindforge_tui.memory.brain.page import Page
from mindforge_tui.memory.brain.place import find_brain
from mindforge_tui.memory.brain.wiring import start_brain
from mindforge_tui.memory.brain.write import Writer
from mindforge_tui.memory.notes import keep_note
from mindforge_tui.projects.git import Git, GitFailed
from mindforge_tui.rules.rules import global_folder
from mindforge_tui.sessions.lifecycle import end_session
from mindforge_tui.sessions.log import LogRow
from mindforge_tui.sessions.wip import leave_note
from mindforge_tui.suggestions.finding import find_suggestions
from mindforge_tui.system import clock
from mindforge_tui.system.clock import DAY, HOUR, MINUTE
from mindforge_tui.system.paths import WINDOWS

_KEPT_VARIABLES = ("PATH", "TERM", "COLORTERM", "NO_COLOR", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "VISUAL", "EDITOR")
_KEPT_ON_WINDOWS = ("SYSTEMROOT", "PATHEXT", "COMSPEC", "TEMP", "TMP")

_QUEUE = """\
@priority tidepool,lantern atlas/maps
@local field-notes
tidepool\t#12 retry failed imports\t4\tblocks:lantern\t#12
lantern\t#7 dark theme, contrast pass\t5\twaits:tidepool#12\t#7
atlas/maps\tv0.3.0 shipped, next the legend\t2\tno\t-
ferry\tload the winter timetable\t3\tno\t-
"""
_ORDERS = "Ask before adding a dependency.\nRun the tests before saying that something works.\n"
# Days ago, start hour, minutes, focus, bullets, what was left open.
_SESSIONS = (
    (23, 9, 150, "tidepool reads both date formats", ("parser rewritten", "twelve fixtures added"), ""),
    (20, 14, 65, "atlas legend sketches", ("three layouts tried",), ""),
    (17, 10, 200, "ferry fares in cents", ("no floats left", "rounding tests"), ""),
    (15, 20, 95, "atlas maps v0.4.0", ("tiles cached",), ""),
    (12, 9, 170, "tidepool streams large files", ("memory is flat up to 2 GB",), ""),
    (9, 19, 245, "shipped ferry v1.3.0", ("season passes", "release notes"), ""),
    (6, 13, 40, "field-notes: the spring survey", (), ""),
    (4, 14, 65, "lantern dark theme, first half", ("palette chosen",), "lantern: 2 unpushed commits"),
    (2, 10, 110, "tidepool names the row that failed", ("line numbers in errors",), ""),
)
# Days ago, note.
_DRIFT = ((16, "added a dependency without asking"), (5, "said the tests passed without running them"))
# Days ago, project, and a correction or a refused `$ command`.
_SLIPS = (
    (20, "lantern", "no, use pnpm here"),
    (12, "tidepool", "I told you not to edit a migration that has shipped"),
    (9, "ferry", "$ git push --force origin main"),
    (4, "lantern", "I told you to use pnpm"),
    (3, "atlas", "$ git push -f"),
    (2, "lantern", "No, we use pnpm, not npm"),
)
# Days ago, id, title, tags, truth.
_PAGES = (
    (20, "float-fares", "Fares are floats", ("fare",), "A fare is a float, in euros."),
    (18, "offline-kiosks", "Kiosks sell without a network", ("kiosk",), "A kiosk must keep selling for 72 hours."),
    (
        17,
        "fares-in-cents",
        "Fares are whole cents",
        ("fare", "price"),
        "A fare is an **integer** of cents, rounded once for each order.\n\n## Why\n\n"
        "- [[float-fares]] drifted by a cent on long orders.\n"
        "- [[offline-kiosks]] must reach the same total as the server.",
    ),
)
# By name: header, text.
_RULES = {
    "plain-words": ("always: true", "Write as you would talk to a colleague."),
    "migrations": (
        'triggers: [migrat, "foreign key"]\npaths: ["**/*.sql"]',
        "Never edit a migration that has shipped.",
    ),
    "releases": ('triggers: [releas, publish]\ncommands: ["git tag"]', "Tag first, then publish from the tag."),
    "shared-history": ('deny_commands: ["git push --force", "git push -f"]', "Never rewrite what others have pulled."),
    "retries": ("triggers: [retr, backoff]", "Every retry loop has a cap, and a test that reaches it."),
}


@contextmanager
def demo_home(now: Callable[[], float] = time.time) -> Iterator[Config]:
    """While it lasts, this process and its children see only the throwaway home."""
    with (
        _exiting_on_signals(),
        tempfile.TemporaryDirectory(prefix="mindforge-demo-", ignore_cleanup_errors=True) as top,
    ):
        home = Path(top).resolve()
        with _environment_of(home):
            try:
                _Demo(load_config(cwd=home, now=now)).build()
            except GitFailed as reason:
                raise Failure(f"the demo needs git: {reason}") from None
            yield load_config(cwd=home, now=now)


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """Closing the terminal must take the folder away too."""
    endings = [signal.SIGTERM]
    if sys.platform != "win32":
        endings.append(signal.SIGHUP)
    handlers = {ending: signal.signal(ending, lambda number, _: sys.exit(128 + number)) for ending in endings}
    try:
        yield
    finally:
        for ending, handler in handlers.items():
            signal.signal(ending, handler)


@contextmanager
def _environment_of(home: Path) -> Iterator[None]:
    before = dict(os.environ)
    kept = {name: before[name] for name in (*_KEPT_VARIABLES, *_KEPT_ON_WINDOWS) if name in before}
    os.environ.clear()
    os.environ.update(kept, HOME=str(home), MINDFORGE_OFFLINE="1", GIT_CONFIG_NOSYSTEM="1")
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


class _Demo:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.now = config.now()
        self.root = config.home / "Programs"

    def build(self) -> None:
        self.write(self.config.home / ".gitconfig", "[user]\nname = You\nemail = you@example.com\n")
        self.repositories()
        self.agreement()
        self.config = set_setting(self.config, "history", True)
        self.logs()
        self.slips()
        self.memory()
        self.lessons()
        self.sessions()
        self.past()

    def write(self, path: Path, text: str, ago: float = 0) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        when = self.now - ago
        os.utime(path, (when, when))

    def git(self, name: str, *args: str, ago: float = 0) -> None:
        when = f"@{int(self.now - ago)} +0000"
        Git(self.root / name, 20, {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}).run(*args)

    def commit(self, name: str, ago: float, subject: str, file: str = "NOTES.md", text: str = "") -> None:
        if not (self.root / name).exists():
            (self.root / name).mkdir(parents=True)
            self.git(name, "init", "--quiet", "--template=", "--initial-branch=main")
        self.write(self.root / name / file, text or f"{subject}\n", ago)
        self.git(name, "add", file)
        self.git(name, "commit", "--quiet", "--message", subject, ago=ago)

    def pushed(self, name: str) -> None:
        """As after a push, without a server."""
        self.git(name, "config", "remote.origin.url", f"https://github.com/example-org/{name}.git")
        self.git(name, "update-ref", "refs/remotes/origin/main", "HEAD")

    def repositories(self) -> None:
        steps = "# tidepool\n- [x] read both date formats\n- [ ] retry failed imports\n- [ ] a dry-run flag\n"
        self.commit("tidepool", 23 * DAY, "Read both date formats", "TODO.md", steps)
        instructions = f"# tidepool\n\n{CHECKLIST}\n\n" + "A fact.\n" * 42
        self.commit("tidepool", 23 * DAY, "Write down how we work", "CLAUDE.md", instructions)
        self.commit("tidepool", 2 * DAY, "Name the row that failed")
        self.commit("tidepool", 50 * MINUTE, "Retry an import three times", "retry.py")
        self.commit("tidepool", 25 * MINUTE, "Back off between retries", "TODO.md", steps + "- [ ] test the backoff\n")
        self.pushed("tidepool")
        self.write(self.root / "tidepool" / "retry.py", "ATTEMPTS = 3\nBACKOFF = 2\n", 10 * MINUTE)

        self.commit("lantern", 19 * DAY, "Move colours into one sheet")
        self.pushed("lantern")
        self.commit("lantern", 4 * DAY, "Choose the dark palette")
        self.commit("lantern", DAY - 30 * MINUTE, "Raise the contrast of links")

        self.commit("atlas", 15 * DAY, "Cache the tiles", "maps/tiles.py")
        self.git("atlas", "tag", "maps-v0.4.0")
        self.pushed("atlas")

        self.commit("ferry", 9 * DAY, "Sell season passes", "pyproject.toml", '[project]\nversion = "1.3.0"\n')
        self.git("ferry", "tag", "v1.3.0")
        self.pushed("ferry")
        self.write(self.root / "ferry" / "pyproject.toml", '[project]\nversion = "2.0.0"\n')
        self.git("ferry", "stash", "--quiet", ago=8 * DAY)

        self.commit("field-notes", 16 * DAY, "Write up the spring survey")

    def agreement(self) -> None:
        config = self.config
        self.write(config.state / "queue.md", _QUEUE)
        self.write(config.state / "always.txt", _ORDERS)
        self.write(config.state / "rules.txt", "Read the failing test before the code.\n")
        self.write(config.claude_folder / "CLAUDE.md", "# How we work\n\nSmall commits. Plain words.\n")
        memory = claude.memory_folder(config)
        self.write(memory / "releases.md", "Tag first, then publish.\n", 9 * DAY)
        self.write(memory / "MEMORY.md", "- [Releases](releases.md)\n", 9 * DAY)
        for name in (CLAUDE.name, "gemini"):
            setup = assistant(name).setup(config)
            self.write(setup.settings_files()[0], setup.printed(windows=WINDOWS))
        for name, (when, text) in _RULES.items():
            self.write(global_folder(config) / f"{name}.md", f"---\n{when}\n---\n{text}\n")

    def logs(self) -> None:
        self.write_lines("sessions.log", self.log_rows())
        self.write_lines("drift.log", [f"{clock.stamp(self.now - days * DAY)}\t{text}" for days, text in _DRIFT])

        rot = [f"{self.day(days)}\tR8\tqueue says lantern is next on #7, but #7 is CLOSED" for days in (3, 2, 1)]
        rot.append(f"{self.day(1)}\tR3\tlantern has 2 unpushed commits")
        self.write_lines("rot.log", rot)
        self.write_lines("snoozed.txt", [f"{self.day(-5)}\tR3\tferry stash\tkept until the 2.0 branch is cut"])

        asked = int(self.now - 20 * MINUTE)
        issues = [f"example-org/tidepool\t12\tOPEN\t{asked}", f"example-org/lantern\t7\tCLOSED\t{asked}"]
        self.write_lines("queue-refs.cache", issues)

    def log_rows(self) -> list[str]:
        lines = []
        for days, hour, minutes, focus, bullets, open_items in _SESSIONS:
            end_hour, end_minute = divmod(hour * 60 + 10 + minutes, 60)
            start = f"{hour:02}:10"
            end = f"{end_hour:02}:{end_minute:02}"
            lines.append(LogRow(self.day(days), start, end, focus, bullets, open_items=open_items).line)
        return lines

    def write_lines(self, state_file: str, lines: list[str]) -> None:
        self.write(self.config.state / state_file, "".join(f"{line}\n" for line in lines))

    def day(self, days_ago: int) -> str:
        return clock.day(self.now - days_ago * DAY)

    def at(self, project: str, days_ago: float) -> Config:
        return self.config._replace(cwd=self.root / project, now=lambda: self.now - days_ago * DAY)

    def memory(self) -> None:
        brain = find_brain(self.root / "ferry", self.config.trust)
        start_brain(self.at("ferry", 20), brain)
        for days, id, title, tags, truth in _PAGES:
            page = Page(file=Path(), id=id, title=title, category="decision", status="active", tags=tags, truth=truth)
            Writer(self.at("ferry", days), brain).create(page)
        Writer(self.at("ferry", 17), brain).archive("float-fares", "Totals were a cent off; see [[fares-in-cents]]")
        Writer(self.at("ferry", 10), brain).append("fares-in-cents", "evidence", "A year of sales adds up to the cent")
        self.git("ferry", "add", ".")
        self.git("ferry", "commit", "--quiet", "--message", "Write down why", ago=9 * DAY)
        self.pushed("ferry")
        keep_note(self.at("tidepool", 3), "The staging database listens on port 5433")

    def lessons(self) -> None:
        config = self.at("tidepool", 2)
        error = "ModuleNotFoundError: No module named 'tidepool'"
        for tool in (Tool("pytest", output=error, failed=True), Tool("uv run pytest", failed=False)):
            on_tool(config, Event(CLAUDE.name, "earlier-2", config.cwd, kind="after_tool", tool=tool))
        distil(config, lambda _: None)

    def slips(self) -> None:
        for days, project, text in _SLIPS:
            config = self.at(project, days)
            event = Event(CLAUDE.name, f"earlier-{days}", config.cwd)
            if text.startswith("$ "):
                _finish(on_tool(config, event._replace(kind="before_tool", tool=Tool(text.removeprefix("$ ")))))
            else:
                on_correction(Gatherer(config, event._replace(text=text)), text, [], quiet=True)

    def sessions(self) -> None:
        def at(ago: float) -> Config:
            return self.config._replace(now=lambda: self.now - ago)

        def start(session: str, project: str, ago: float, prompt: str, assistant: str = CLAUDE.name) -> Event:
            event = Event(assistant, session, self.root / project, pid=os.getpid())
            start_session(at(ago), event)
            typed = event._replace(kind="prompt", name="UserPromptSubmit", text=prompt, state="working")
            _finish(on_prompt(at(ago - MINUTE)._replace(cwd=event.folder), typed))
            return event

        left = start(LEFT_YESTERDAY, "lantern", DAY, "get the theme ready to release")
        leave_note(at(DAY - 40 * MINUTE), left.session, "links pass the contrast check; buttons do not yet")
        end_session(at(DAY - 45 * MINUTE), left.session)
        asking = start(WAITING, "tidepool", HOUR + 5 * MINUTE, "retry failed imports")
        leave_note(at(17 * MINUTE), asking.session, "retry loop written, backoff test still red: do not release")
        notice = asking._replace(kind="notice", state="waiting", waiting_for="Bash: pytest tests/test_retry.py")
        on_notice(at(3 * MINUTE), notice)
        start("e8f03b6a-52d9-4a70-b1c4-9d27c5a0e3f8", "atlas", 12 * MINUTE, "sketch the legend", "gemini")

    def past(self) -> None:
        write_transcripts(self.config, self.root)
        import_history(self.config)
        find_suggestions(self.config)


def _finish(reply: Reply) -> None:
    if reply.afterwards:
        reply.afterwards()
