"""Pruning what only the machine wrote, and old backups."""

import os
from contextlib import suppress
from pathlib import Path

from mindforge_tui.assistants.registry import all_assistants
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.receipt_log import has_old_receipts, prune_receipts
from mindforge_tui.drift.sent_back import has_old_sent_back, prune_sent_back
from mindforge_tui.drift.slips import has_old_slips, prune_slips
from mindforge_tui.history.erasing import has_expired_sessions, prune_history
from mindforge_tui.memory.lessons.events import has_old_events, prune_events
from mindforge_tui.memory.lessons.proposals import has_old_proposals, prune_proposals
from mindforge_tui.memory.lessons.providers.usage import has_old_calls, prune_calls
from mindforge_tui.memory.recall.gone import drop_gone_sources, gone_sources
from mindforge_tui.rot.ages import has_old_findings, prune_findings, rot_log
from mindforge_tui.rules.requirements.store import prune_progress
from mindforge_tui.sessions.activity import prune_activity
from mindforge_tui.sessions.marks import marks_folder
from mindforge_tui.sessions.session import has_old_sessions, prune_sessions
from mindforge_tui.storage import cache
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import edit_lines
from mindforge_tui.system.clock import DAY, HOUR, day
from mindforge_tui.system.files import children, modified, text_or_empty
from mindforge_tui.system.processes import start_job
from mindforge_tui.text.text import split_lines

BACKUP_MARK = ".bak-mindforge-"

_EVERY = 20 * HOUR
_BACKUPS_KEPT_FOR = 90 * DAY
_BACKUPS_ALWAYS_KEPT = 3
_ROT_LOG_KEPT_FOR = 400 * DAY
_CACHES_KEPT_FOR = 30 * DAY
_DAMAGED_KEPT_FOR = 30 * DAY
_DAMAGED = (".damaged", ".damaged-wal", ".damaged-shm")


def backups_folder(config: Config) -> Path:
    return config.state / "mindforge-backups"


def start_chores(config: Config) -> None:
    with suppress(OSError), Journal(config.state, create=False, wait=0.2) as journal:
        if chores_are_due(config, journal):
            start_job("chores", config.env, config.home)


def chores_are_due(config: Config, journal: Journal) -> bool:
    """True at most once in 20 hours, and only if there is something to do."""
    last = cache.load(_stamp(config))
    if isinstance(last, int | float) and 0 <= config.now() - last < _EVERY:
        return False
    cache.save(_stamp(config), config.now())
    if _has_old_rows(config, journal) or _old_files(config) or has_expired_sessions(config) or gone_sources(config):
        return True
    logged = split_lines(text_or_empty(rot_log(config)))
    return _without_old_findings(config, logged) != logged


def do_chores(config: Config) -> None:
    with Journal(config.state, create=False, wait=10) as journal:
        journal.overwrite_deleted()
        with journal.together():
            _prune_rows(config, journal)
    prune_history(config)
    drop_gone_sources(config)
    edit_lines(config.state, rot_log(config), lambda lines: _without_old_findings(config, lines))
    for path in _old_files(config):
        with suppress(OSError):
            os.unlink(path)


def _stamp(config: Config) -> Path:
    """Holds when we last looked."""
    return cache.file_for(config.state, "chores")


def _has_old_rows(config: Config, journal: Journal) -> bool:
    now = config.now()
    return (
        has_old_slips(journal, now)
        or has_old_receipts(journal, now, _open_sessions(config))
        or has_old_sent_back(journal, now)
        or has_old_findings(journal, now)
        or has_old_sessions(journal, now)
        or has_old_events(config, journal)
        or has_old_proposals(config, journal)
        or has_old_calls(config, journal)
    )


def _prune_rows(config: Config, journal: Journal) -> None:
    now = config.now()
    prune_slips(journal, now)
    prune_receipts(journal, now, _open_sessions(config))
    prune_sent_back(journal, now)
    prune_findings(journal, now)
    prune_sessions(journal, now)
    prune_activity(journal)
    prune_progress(journal)
    prune_events(config, journal)
    prune_proposals(config, journal)
    prune_calls(config, journal)


def _open_sessions(config: Config) -> list[str]:
    return [mark.name for mark in children(marks_folder(config))]


def _without_old_findings(config: Config, lines: list[str]) -> list[str]:
    oldest = day(config.now() - _ROT_LOG_KEPT_FOR)

    def is_old(line: str) -> bool:
        starts_with_date = line[:4].isdigit()
        return starts_with_date and line[:10] < oldest

    return [line for line in lines if not is_old(line)]


def _old_files(config: Config) -> list[Path]:
    def older_than(seconds: float, paths: list[Path]) -> list[Path]:
        return [path for path in paths if config.now() - _file_time(path) > seconds]

    caches = children(_stamp(config).parent)
    damaged = [path for path in children(config.state) if path.name.endswith(_DAMAGED)]
    return [
        *older_than(_BACKUPS_KEPT_FOR, _spare_backups(config)),
        *older_than(_CACHES_KEPT_FOR, caches),
        *older_than(_DAMAGED_KEPT_FOR, damaged),
    ]


def _spare_backups(config: Config) -> list[Path]:
    """All but the newest few in each place."""
    folders = (*(client.folder(config) for client in all_assistants()), backups_folder(config))
    spare = []
    for folder in folders:
        spare += _all_but_newest([path for path in children(folder) if BACKUP_MARK in path.name])
    spare += _all_but_newest([path for path in children(config.state) if path.name.startswith("sessions.log.bak-")])
    return spare


def _all_but_newest(backups: list[Path]) -> list[Path]:
    return sorted(backups, key=_file_time)[:-_BACKUPS_ALWAYS_KEPT]


def _file_time(path: Path) -> float:
    return modified(path) or 0
