"""`history forget`. The decision is on disk first, so that no import or hook can bring back what is half erased."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.actions.history import id_named
from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.receipt_log import (
    forgetting_briefings,
    forgetting_receipts,
    sessions_retold,
    sessions_with_receipts,
)
from mindforge_tui.delivery.traces import erasing_traces
from mindforge_tui.drift.log import NO_SESSION, DriftLine, erase_corrections
from mindforge_tui.drift.reminders import take_reminder
from mindforge_tui.drift.slips import observed_slips
from mindforge_tui.history.database import History, open_history
from mindforge_tui.history.erasing import erase_sessions
from mindforge_tui.history.forgotten import note_forgotten, read_forgotten
from mindforge_tui.history.importing import history_locked
from mindforge_tui.history.on_disk import sessions_on_disk
from mindforge_tui.history.past_sessions import every_session
from mindforge_tui.history.said import prompt_keys
from mindforge_tui.memory.lessons.events import known_projects, sessions_in, sessions_with_events
from mindforge_tui.projects.renames import names_of
from mindforge_tui.rules.requirements.store import forgetting_progress
from mindforge_tui.sessions.activity import forgetting_questions
from mindforge_tui.sessions.marks import NO_SESSION as NO_ID
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.sessions.session import projects_by_session
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import remove
from mindforge_tui.suggestions.offered import erasing_offers_that_quote

_WAIT_S = 10
_NOT_IDS = {"", NO_SESSION, NO_ID}


class Erased(NamedTuple):
    sessions: int
    corrections: int  # lines of drift.log
    damaged_copies: int


class _Scope(NamedTuple):
    has: Callable[[str, str], bool]  # given a session's id and its project
    projects: Sequence[str] = ()  # never to be read again
    prompt_keys: Sequence[int] = ()
    until: float = 0  # everything before this time


def forget_session(config: Config, start_of_id: str) -> Erased:
    """Also one that only the hooks saw, that has not been imported, or whose forgetting failed halfway."""
    on_disk = sessions_on_disk(config, start_of_id)
    with open_history(config) as history, Journal(config.state, create=False) as journal:
        known = {*_known_sessions(history, journal), *on_disk, *read_forgotten(config).sessions}
    named = id_named(known, start_of_id)
    scope = _Scope(lambda session, _: session == named, prompt_keys=on_disk.get(named, []))
    return _forget(config, scope, {named})


def forget_project(config: Config, project: Path) -> Erased:
    folders = names_of(config, project)
    return _forget(config, _Scope(lambda _, folder: folder in folders, projects=folders), set())


def forget_everything(config: Config) -> Erased:
    return _forget(config, _Scope(lambda *_: True, until=config.now()), set())


def _forget(config: Config, scope: _Scope, named: set[str]) -> Erased:
    with (
        history_locked(config),
        open_history(config, wait=_WAIT_S) as history,
        Journal(config.state, create=False, wait=_WAIT_S) as journal,
    ):
        if history.failure:
            raise Failure(f"nothing was forgotten: the history cannot be used: {history.failure}")
        # Held, so that no hook adds a session between the choosing and the noting.
        with history.together():
            known = _known_sessions(history, journal)
            ids = named | {session for session, project in known.items() if scope.has(session, project)}
            past = [session for session in every_session(history) if session.id in ids]
            keys = list(scope.prompt_keys)
            for session in () if scope.until else past:
                keys += prompt_keys(history, session.number)
            note_forgotten(config, sorted(ids - _NOT_IDS), scope.projects, sorted(set(keys)), scope.until)
        corrections = _erase_corrections(config, journal, scope, ids)
        erase_sessions(config, history, past)
        _erase_from_journal(journal, scope, ids)
    for session_id in ids:
        take_reminder(config, session_id)  # a guard's quotes the reply
    for index in config.state.glob("mindforge-cache/recall-*"):  # it has had the corrections' words
        remove(index)
    return Erased(len(ids - _NOT_IDS), corrections, _remove_damaged_copies(config))


def _known_sessions(history: History, journal: Journal) -> dict[str, str]:
    """Each one's project, or nothing where that is not known."""
    projects = dict.fromkeys([*sessions_with_receipts(journal), *sessions_retold(journal)], "")
    projects |= dict.fromkeys(sessions_with_events(journal), "")
    projects |= {slip.session: slip.project for slip in observed_slips(journal)}
    projects |= projects_by_session(journal)
    projects |= {session.id: session.project for session in every_session(history) if session.project}
    return {session.id: "" for session in every_session(history)} | projects


def _erase_corrections(config: Config, journal: Journal, scope: _Scope, ids: set[str]) -> int:
    """A session that began elsewhere can have been corrected in a forgotten project."""
    in_projects = {slip.text for slip in observed_slips(journal) if slip.project in scope.projects}

    def is_forgotten(line: DriftLine) -> bool:
        return bool(scope.until) or line.corrected_in in ids or line.words in in_projects

    return erase_corrections(config, is_forgotten)


def _erase_from_journal(journal: Journal, scope: _Scope, ids: set[str]) -> None:
    projects = known_projects(journal) if scope.until else list(scope.projects)
    visitors = [session for project in scope.projects for session in sessions_in(journal, project)]
    statements = erasing_traces(list(ids), projects)
    statements += [forgetting_progress(safe_id(session)) for session in ids]
    statements += [forgetting_questions(visitors), *forgetting_receipts(visitors)]
    statements += map(erasing_offers_that_quote, ids)
    statements.append(forgetting_briefings())
    journal.erase(statements)
    if journal.failure:
        raise Failure(f"the journal's part is NOT surely erased: {journal.failure}; run this again")


def _remove_damaged_copies(config: Config) -> int:
    """Nothing can be picked out of one, so each goes whole."""
    copies = [path for database in (History, Journal) for path in config.state.glob(f"{database.name}.*.damaged*")]
    for path in copies:
        remove(path)
    return len([path for path in copies if path.suffix == ".damaged"])
