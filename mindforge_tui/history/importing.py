"""Reading what is new in the assistants' transcripts. Each is one transaction or a few, so it is safe to kill."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from mindforge_tui import __version__
from mindforge_tui.assistants.past import Bookmark, CannotRead, Source, Transcripts
from mindforge_tui.assistants.registry import all_assistants, assistant
from mindforge_tui.base.errors import Failure, cause
from mindforge_tui.config.config import Config
from mindforge_tui.history.database import MOST_SESSIONS, History, kept_since
from mindforge_tui.history.erasing import prune_history
from mindforge_tui.history.forgotten import read_forgotten
from mindforge_tui.history.keys import key_of
from mindforge_tui.history.past_sessions import count_sessions, projects_by_folder
from mindforge_tui.history.places import Places
from mindforge_tui.history.recorder import Limits, NotYet, Recorder
from mindforge_tui.history.sources import Read, clearing_problem, noting_read, sources_read, unreadable_sources
from mindforge_tui.projects.discover import discover
from mindforge_tui.projects.known import known_folders
from mindforge_tui.projects.queue import read_queue
from mindforge_tui.sessions.session import projects_of_folders
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import holding_lock
from mindforge_tui.text.text import count, one_line

# Called with the bytes that have been read, and those that there are to read.
Progress = Callable[[int, int], None]

_LOCK_WAIT_S = 600
_STATEMENTS_AT_ONCE = 3000
_FROM_AN_ODD_ROW = (ValueError, TypeError, LookupError, ArithmeticError, AttributeError, RecursionError, MemoryError)


class Found(NamedTuple):
    assistant: str
    reader: Transcripts
    source: Source


class Imported(NamedTuple):
    read: int  # transcripts and logs that had something new
    unchanged: int
    could_not_look: list[str]


def find_transcripts(config: Config) -> tuple[list[Found], list[str]]:
    """Reads none of them. Also says where we could not look."""
    found = []
    could_not_look = []
    for client in all_assistants():
        reader = client.transcripts(config)
        try:
            found += [Found(client.name, reader, source) for source in reader.sources()]
        except (OSError, CannotRead) as error:
            could_not_look.append(f"{client.title}: {cause(error)}")
    newest = _within_the_limit(found)
    if len(newest) < len(found):
        left = count(len(found) - len(newest), "older transcript")
        could_not_look.append(f"{left}: the limit is the newest {MOST_SESSIONS:,} sessions")
    return newest, could_not_look


def _within_the_limit(found: list[Found]) -> list[Found]:
    sessions = [each for each in found if each.source.is_session]
    if len(sessions) <= MOST_SESSIONS:
        return found
    newest = sorted(sessions, key=lambda each: each.source.modified)[-MOST_SESSIONS:]
    since = newest[0].source.modified
    others = [each for each in found if not each.source.is_session]
    return newest + [each for each in others if each.source.is_log or each.source.modified >= since]


def import_history(config: Config, progress: Progress = lambda *_: None) -> Imported:
    """The caller has seen to it that the person agrees."""
    with history_locked(config), History(config.state, wait=10) as history:
        _stop_if_unusable(history)
        found, could_not_look = find_transcripts(config)
        before = sources_read(history)
        since = kept_since(config)
        new = [each for each in found if each.source.modified >= since and _has_changed(each, before)]
        if new:
            _Import(config, history, before, progress).read_all(new)
        prune_history(config)
        present = {key_of(each.source.name) for each in found}
        history.write_all([clearing_problem(key) for key in before.keys() - present if before[key].problem])
        return Imported(len(new), len(found) - len(new), could_not_look + could_not_read(history))


def could_not_read(history: History) -> list[str]:
    rows = unreadable_sources(history)
    unread = [f"{assistant(name).title}, {count(number, 'transcript')}: {why}" for name, why, number in rows]
    older = count_sessions(history) - MOST_SESSIONS
    if older > 0:
        unread.append(f"{count(older, 'older session')}, for suggestions: the limit is the newest {MOST_SESSIONS:,}")
    return unread


def history_locked(config: Config) -> AbstractContextManager[None]:
    """One import or one forgetting at a time."""
    if_busy = f"another import has been running for over {_LOCK_WAIT_S:g} s"
    return holding_lock(config.state / ".mindforge-history.lock", _LOCK_WAIT_S, if_busy=if_busy)


class _Import:
    def __init__(self, config: Config, history: History, before: dict[int, Read], progress: Progress) -> None:
        self._history = history
        self._before = before
        self._progress = progress
        with_transcripts = {read.session for read in before.values()}
        places = _places(config, history)
        self._limits = Limits(places, read_forgotten(config), kept_since(config), config.now(), with_transcripts)

    def read_all(self, new: list[Found]) -> None:
        """The oldest first, so that repeated rows stay with the session that they came from. Logs come last."""
        new = sorted(new, key=lambda each: (each.source.is_log, not each.source.is_session, each.source.modified))
        total = sum(each.source.size for each in new)
        done = 0
        transcripts = [each for each in new if not each.source.is_log]
        later = []
        for each in transcripts:
            try:
                self._read(each, may_wait=True)
            except NotYet:
                later.append(each)
                continue
            done += each.source.size
            self._progress(done, total)
        for each in [*later, *new[len(transcripts) :]]:
            self._read(each, may_wait=False)
            done += each.source.size
            self._progress(done, total)

    def _read(self, found: Found, *, may_wait: bool) -> None:
        source = found.source
        key = key_of(source.name)
        read = self._before.get(key, Read(found.assistant))._replace(stamp=source.stamp, problem="")
        recorder = Recorder(self._history, found.assistant, source, self._limits, may_wait=may_wait)
        try:
            for entry in found.reader.read(source, read.bookmark):
                if isinstance(entry, Bookmark):
                    read = read._replace(bookmark=entry.place)
                recorder.take(entry)
                if recorder.waiting > _STATEMENTS_AT_ONCE:
                    self._history.write_all(recorder.statements(at_the_end=False))
        except CannotRead as why:
            read = read._replace(stamp=_until_upgraded(source), problem=one_line(str(why))[:200])
        except OSError as error:
            read = read._replace(stamp="", problem=cause(error))
        except _FROM_AN_ODD_ROW as error:  # it must not stop every import from now on
            problem = f"it has an unexpected row ({type(error).__name__}); what came before it was read"
            read = read._replace(stamp=_until_upgraded(source), problem=problem)
        if recorder.session and source.is_session:
            read = read._replace(session=key_of(recorder.session))
            self._limits.with_transcripts.add(read.session)
        self._history.write_all([*recorder.statements(at_the_end=True), noting_read(key, read)])
        _stop_if_unusable(self._history)


def _has_changed(found: Found, before: dict[int, Read]) -> bool:
    read = before.get(key_of(found.source.name))
    return read is None or read.stamp not in (found.source.stamp, _until_upgraded(found.source))


def _until_upgraded(source: Source) -> str:
    """The stamp of one that we cannot read: a later mindforge tries it again."""
    return f"{source.stamp} {__version__}"


def _places(config: Config, history: History) -> Places:
    with Journal(config.state, create=False) as journal:
        remembered = projects_by_folder(history) | projects_of_folders(journal)
        known = {*discover(config, read_queue(config)).names, *known_folders(journal)}
    return Places(config, remembered, known | set(map(Path, remembered.values())))


def _stop_if_unusable(history: History) -> None:
    if history.failure:
        raise Failure(f"the history cannot be written: {history.failure}. What was read before is kept")
