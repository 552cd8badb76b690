"""Keeping what one transcript says: without what may not be kept, and each row once however often it is read."""

import os
from functools import lru_cache
from typing import NamedTuple

from mindforge_tui.assistants.past import Called, Entry, Opened, Replied, Source, Titled, Typed
from mindforge_tui.assistants.title_rank import TitleRank
from mindforge_tui.drift.pushback import pushes_back
from mindforge_tui.history import adding, past_sessions, said
from mindforge_tui.history.database import History
from mindforge_tui.history.done import Done, adding_done
from mindforge_tui.history.forgotten import Forgotten
from mindforge_tui.history.keys import key_of
from mindforge_tui.history.outcomes import command_done
from mindforge_tui.history.places import Place, Places
from mindforge_tui.history.titles import as_title, title_from
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.rules.prompts import GUARDED, SENT_BACK, typed_by_person
from mindforge_tui.storage.database import Statement
from mindforge_tui.system.clock import DAY
from mindforge_tui.text.text import clean, one_line

_MOST_PATHS = 200
_LONGEST_ID = 200
_TITLES_TRIED = 6


class Limits(NamedTuple):
    """What may be kept."""

    places: Places
    forgotten: Forgotten
    since: float
    now: float
    with_transcripts: set[int]  # the keys of those sessions' ids: a log has nothing to add to them


class NotYet(Exception):
    """Its folder is gone. The other transcripts may show which project it belonged to."""


class Recorder:
    def __init__(self, history: History, assistant: str, source: Source, limits: Limits, *, may_wait: bool) -> None:
        self.session = ""  # the one that the entries are about
        self._history = history
        self._assistant = assistant
        self._source = source
        self._limits = limits
        self._may_wait = may_wait
        self._statements: list[Statement] = []
        self._touched: dict[str, Statement] = {}  # each session that has rows coming, and what adds it
        self._opened = Opened("")
        self._place = Place()
        self._is_kept = False
        self._turn = 0  # the key of the row that opened it
        self._reply: Replied | None = None
        self._titles: list[Titled] = []
        self._titled: set[str] = set()  # the sessions that a prompt has named
        self._prompts: dict[str, int] = {}  # of each session, so far

    @property
    def waiting(self) -> int:
        return len(self._statements)

    def take(self, entry: Entry) -> None:
        if isinstance(entry, Typed | Replied | Called) and entry.at > self._limits.now + DAY:
            # By a wrong clock. It would never expire, and would stay the last session for good.
            entry = entry._replace(at=min(self._source.modified, self._limits.now))
        match entry:
            case Opened():
                self._open(entry)
            case Titled():
                self._titles = [*self._titles[-20:], entry]
            case Typed():
                self._take_prompt(entry)
            case Replied() if entry.text.strip() and self._may_keep(entry.at):
                self._reply = entry
            case Called() if self._may_keep(entry.at):
                self._take_call(entry)

    def statements(self, *, at_the_end: bool) -> list[Statement]:
        """Those that have gathered, to be written together."""
        if at_the_end:
            self._close_turn()
            self._take_titles()
        statements = [*self._touched.values(), *self._statements]
        for session in self._touched:
            if not self._source.is_log and self._source.is_session:
                statements += [adding.marking_transcript(session), adding.dropping_provisional(session)]
            statements += adding.summing_up(session)
        self._statements = []
        self._touched = {}
        return statements

    def _open(self, opened: Opened) -> None:
        places = self._limits.places
        if opened.folder_sha256 and not opened.folder:
            opened = opened._replace(folder=places.folder_with_hash(opened.folder_sha256))
        forgotten = self._limits.forgotten
        session = one_line(opened.session)[:_LONGEST_ID]
        place = places.of(opened.folder, opened.branch, opened.remote)
        if not place.is_certain and self._may_wait and not self.session:
            raise NotYet
        if session != self.session:
            self._close_turn()
            self._turn = key_of(session)
            self._place = place
        elif place.project == self._place.project:
            self._place = place  # it has gone into a worktree
        self.session = session
        self._opened = opened
        self._is_kept = (
            bool(session)
            and session not in forgotten.sessions
            and not any(forgotten.has_project(each.project) for each in (place, self._place))
            and places.may_keep(opened.folder)
            and not (self._source.is_log and key_of(session) in self._limits.with_transcripts)
        )
        if self._is_kept and self._source.is_session and session in self._touched:
            self._statements.append(adding.setting_branch(session, _kept_line(opened.branch)))

    def _may_keep(self, at: float) -> bool:
        limits = self._limits
        is_in_time = max(limits.since, limits.forgotten.until) < at
        return self._is_kept and is_in_time and str(self._turn) not in limits.forgotten.prompts

    def _add(self, *statements: Statement) -> None:
        if self.session not in self._touched:
            opened = self._opened
            is_a_subagents = not (self._source.is_session or self._source.is_log)
            unattended = is_a_subagents or opened.unattended
            folder = one_line(opened.folder)
            about = (self._assistant, self._place.project, folder, unattended)
            self._touched[self.session] = adding.adding_session(self.session, *about)
            if self._source.is_session:
                self._statements.append(adding.setting_branch(self.session, _kept_line(opened.branch)))
        self._statements += statements

    def _take_prompt(self, typed: Typed) -> None:
        if typed.text.startswith((GUARDED, SENT_BACK)):  # the turn goes on
            return
        key = key_of(self._assistant, typed.id)
        if not typed.during:
            self._close_turn()
            if typed.text or str(self._turn) not in self._limits.forgotten.prompts:
                self._turn = key
        text = typed_by_person(typed.text)
        if not text or not self._may_keep(typed.at):
            return
        is_log = self._source.is_log
        if is_log and self._is_in_a_transcript(typed.at):
            return
        kind: adding.Kind = "during" if typed.during else "prompt"
        text = adding.as_kept(text, kind)
        earlier = self._earlier_prompts(typed.at)
        if earlier < _TITLES_TRIED and self.session not in self._titled:
            title, rank = title_from(text)
            if rank == TitleRank.TELLING_PROMPT:
                self._titled.add(self.session)
            self._add(adding.offering_title(self.session, title, rank, replaces_equal=False))
        if adding.is_a_request(text):
            self._prompts[self.session] = earlier + 1
            origin = adding.Origin.LOG if is_log else adding.Origin.TRANSCRIPT
            pushback = pushes_back(typed.text, is_first=not earlier)
            self._add(*adding.adding_said(key, self.session, typed.at, kind, text, origin, pushback=pushback))

    def _earlier_prompts(self, at: float) -> int:
        """Reading may have begun in the middle."""
        if self.session not in self._prompts:
            self._prompts[self.session] = int(said.has_prompts(self._history, self.session, at))
        return self._prompts[self.session]

    def _is_in_a_transcript(self, at: float) -> bool:
        """A log's early lines name no session, so theirs is named for its day."""
        is_unnamed = self.session.endswith(f"-{os.path.basename(self._opened.folder)}")
        return is_unnamed and past_sessions.is_within_a_transcript(self._history, self._place.project, at)

    def _close_turn(self) -> None:
        if self._reply:
            text = adding.as_kept(self._reply.text, "reply")
            key = key_of(self._turn, "reply")
            self._add(*adding.adding_said(key, self.session, self._reply.at, "reply", text, adding.Origin.TRANSCRIPT))
        self._reply = None

    def _take_call(self, called: Called) -> None:
        tool = called.tool
        folder = os.path.normpath(os.path.join(self._opened.folder, tool.folder))
        if tool.command and (not tool.folder or self._may_keep_from(folder)):
            done = command_done(called.at, tool, _kept_line(self._place.inside(folder)))
            self._add(adding_done(key_of(self._assistant, called.id), self.session, done))
        for name in () if tool.failed else tool.writes[:_MOST_PATHS]:
            path = os.path.normpath(os.path.join(folder, name.replace("\0", "")))
            if self._may_keep_from(os.path.dirname(path)):
                done = Done(called.at, "edit", _kept_line(self._inside(path)))
                self._add(adding_done(key_of(self._assistant, called.id, name), self.session, done))

    def _may_keep_from(self, folder: str) -> bool:
        places = self._limits.places
        return places.may_keep(folder) and not self._limits.forgotten.has_project(places.of(folder).project)

    def _inside(self, path: str) -> str:
        """A file in any of the project's worktrees is named from the top of that one."""
        place = self._limits.places.of(os.path.dirname(path))
        return (place if place.project == self._place.project else self._place).inside(path)

    def _take_titles(self) -> None:
        for titled in self._titles if self._is_kept else ():
            title = as_title(redact(titled.text))
            if title:
                self._add(adding.offering_title(self.session, title, titled.rank, replaces_equal=True))
        self._titles = []


@lru_cache(maxsize=4096)
def _kept_line(text: str) -> str:
    return one_line(redact(clean(text[:1000])))
