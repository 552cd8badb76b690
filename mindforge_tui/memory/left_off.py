"""Where the person left off: the facts of one past session, and which session of a project that is."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.assistants.title_rank import TitleRank
from mindforge_tui.config.config import Config
from mindforge_tui.history.database import History, open_history
from mindforge_tui.history.done import last_done, last_edited
from mindforge_tui.history.past_sessions import PastSession, latest_sessions, sessions_with_ids
from mindforge_tui.history.said import Said, last_said
from mindforge_tui.history.titles import says_something
from mindforge_tui.history.wraps import wraps_of
from mindforge_tui.memory.failing import Failing, left_failing
from mindforge_tui.memory.lessons.events import ToolEvent, of_session
from mindforge_tui.sessions.capturing import is_captured
from mindforge_tui.sessions.log import LogRow
from mindforge_tui.storage.journal import LOOKING_WAIT_S, Journal
from mindforge_tui.system.clock import DAY

# A branch's own session counts for so long before the project's newest.
_BRANCH_LEAD = 7 * DAY
_SESSIONS_TRIED = 60
_LAST_SAID = 40
_LAST_DONE = 150
# Without an edit, any one of these makes a session more than an errand.
_REAL_PROMPTS = 3
_REAL_COMMANDS = 12
_REAL_CHARS = 240


class LeftOff(NamedTuple):
    """The texts are whole, as history keeps them. Each face cuts them to its own room."""

    session: str  # the client's id
    assistant: str
    project: str
    branch: str
    ended: float
    title: str  # the wrap's focus, where there is one
    wrap: LogRow | None
    last_words: str
    request: str  # the last prompt that says something, where the last words do not
    earlier_reply: str  # what such last words answered
    reply: str
    is_answered: bool  # or else the reply came before the last words
    edited: tuple[str, ...]  # the latest first
    failing: tuple[Failing, ...]  # the latest first


def left_off_in(
    config: Config, project: Path | None, branch: str = "", *, without: Collection[str] = ()
) -> LeftOff | None:
    """The project's last real session; with no project, the last anywhere. `without` are the ids of live sessions."""
    if not config.settings.history or not config.settings.capture:
        return None
    with open_history(config, wait=LOOKING_WAIT_S) as history, _journal(config) as journal:
        session = _Chooser(config, history, journal, project, without).choose(branch)
        return _facts(config, history, journal, session) if session else None


def left_off_by(config: Config, session_id: str) -> LeftOff | None:
    """Of this very session, which may be live."""
    if not config.settings.history:
        return None
    with open_history(config, wait=LOOKING_WAIT_S) as history, _journal(config) as journal:
        for session in sessions_with_ids(config, history, [session_id]):
            if is_captured(config, Path(session.folder)):
                return _facts(config, history, journal, session)
    return None


def _journal(config: Config) -> Journal:
    return Journal(config.state, create=False, wait=LOOKING_WAIT_S)


class _Chooser(NamedTuple):
    config: Config
    history: History
    journal: Journal
    project: Path | None
    without: Collection[str]

    def choose(self, branch: str) -> PastSession | None:
        newest = next(filter(self._is_real, self._latest()), None)
        if newest is None:
            return next(self._latest(), None) or next(self._latest(unattended=True), None)
        if not branch or newest.branch == branch:
            return newest
        on_branch = self._latest(branch=branch, since=newest.ended - _BRANCH_LEAD)
        return next(filter(self._is_real, on_branch), newest)

    def _latest(self, *, branch: str = "", since: float = 0, unattended: bool = False) -> Iterator[PastSession]:
        most = _SESSIONS_TRIED + len(self.without)
        sessions = latest_sessions(
            self.config, self.history, self.project, most, branch=branch, since=since, unattended=unattended
        )
        for session in sessions:
            if session.id not in self.without and is_captured(self.config, Path(session.folder)):
                yield session

    def _is_real(self, session: PastSession) -> bool:
        if session.title_rank == TitleRank.PLAN or wraps_of(self.journal, [session.id]):
            return True
        said = last_said(self.history, session.number, _LAST_SAID)
        telling = [prompt.text for prompt in _prompts(said) if says_something(prompt.text)]
        if len(telling) >= _REAL_PROMPTS or sum(map(len, telling)) >= _REAL_CHARS:
            return True
        unread = _unread_events(self.config, self.journal, session, 0) if not session.has_transcript else []
        edits = session.edits + sum(event.kind == "edit" for event in unread)
        if not telling and session.title_rank < TitleRank.TELLING_PROMPT:  # "go on", or a slash command
            return edits > 1
        if edits > 0 or session.commands + len(unread) >= _REAL_COMMANDS:
            return True
        events = _events(self.config, self.history, self.journal, session)
        return any(_writes_a_file(event.text) for event in events if event.outcome == "ok")


def _writes_a_file(script: str) -> bool:
    """As `sed -i` or a here-document does, in place of the client's own tool. Scratch files have absolute paths."""
    from mindforge_tui.rules.shell.commands import commands_in
    from mindforge_tui.rules.shell.files import files_named_by

    written = [path for command in commands_in(script) for path in files_named_by(command).writes]
    return any(not os.path.isabs(path) and not path.startswith(("/", "~", "$")) for path in written)


def _prompts(said: list[Said]) -> list[Said]:
    return [each for each in said if each.kind != "reply"]


def _facts(config: Config, history: History, journal: Journal, session: PastSession) -> LeftOff:
    said = last_said(history, session.number, _LAST_SAID)
    prompts = [prompt.text for prompt in _prompts(said)]
    last_words = prompts[0] if prompts else ""
    request = next(filter(says_something, prompts), "")
    replies = [each.text for each in said if each.kind == "reply"]
    is_answered = bool(said) and said[0].kind == "reply"
    earlier_reply = ""
    if is_answered and request != last_words and len(replies) > 1:
        earlier_reply = replies[1]
    wrap = wraps_of(journal, [session.id]).get(session.id)
    events = _events(config, history, journal, session)
    edited = [event.text for event in reversed(events) if event.kind == "edit"]
    edited += last_edited(history, session.number)
    return LeftOff(
        session=session.id,
        assistant=session.assistant,
        project=session.project,
        branch=session.branch,
        ended=session.ended,
        title=wrap.focus if wrap else session.title,
        wrap=wrap,
        last_words=last_words,
        request="" if request == last_words else request,
        earlier_reply=earlier_reply,
        reply=replies[0] if replies else "",
        is_answered=is_answered,
        edited=_of_the_project(edited),
        failing=left_failing(events),
    )


def _of_the_project(paths: list[str]) -> tuple[str, ...]:
    """Each once. Those outside it, such as a client's plans, count only where there are no others."""
    inside = [path for path in paths if not os.path.isabs(path)]
    return tuple(dict.fromkeys(inside or paths))


def _events(config: Config, history: History, journal: Journal, session: PastSession) -> list[ToolEvent]:
    """What it did last, the oldest first."""
    events = [
        ToolEvent(0, done.at, session.id, "", done.kind, done.text, done.outcome, done.error)
        for done in last_done(history, session.number, _LAST_DONE)
    ]
    events += _unread_events(config, journal, session, events[-1].at if events else 0)
    return [event._replace(id=number, project="") for number, event in enumerate(events)]


def _unread_events(config: Config, journal: Journal, session: PastSession, read_until: float) -> list[ToolEvent]:
    """What the hooks saw, and the job has not read in the transcript yet."""
    return [event for event in of_session(config, journal, session.id) if event.at > read_until]
