"""Pruning what only the machine wrote, and old backups."""

import os
from contextlib import suppress
from pathlib import Path

from mindforge_tui.config.config import Config
from mindforge_tui.rot.ages import rot_log
from mindforge_tui.sessions.marks import marks_folder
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
# Each table, its column of time, and for how many days a row is kept.
_ROWS = (
    ("lapses", "at", 400),
    ("receipts", "at", 30),
    ("sent_back", "at", 2),
    ("findings", "mended", 90),
    ("sessions", "ended", 400),
)


def backups_folder(config: Config) -> Path:
    return config.state / "mindforge-backups"


def _old_rows(config: Config) -> list[tuple[str, tuple[object, ...]]]:
    still_open = [path.name for path in children(marks_folder(config))]
    kept = config.settings.capture_days
    conditions = {
        "receipts": (f" AND session NOT IN ({', '.join('?' * len(still_open))})", still_open),
        "findings": (" AND NOT standing", []),
    }
    return [
        (f"FROM {table} WHERE {column} < ?{condition}", (config.now() - days * DAY, *values))
        for table, column, days in (*_ROWS, ("events", "at", kept), ("proposals", "at", kept), ("calls", "at", 30))
        for condition, values in [conditions.get(table, ("", []))]
    ]


def _old_files(config: Config) -> list[Path]:
    def older(paths: list[Path], seconds: float) -> list[Path]:
        return [path for path in paths if config.now() - (modified(path) or 0) > seconds]

    folders = (config.claude_folder, config.home / ".codex", config.home / ".gemini", backups_folder(config))
    groups = [[path for path in children(folder) if BACKUP_MARK in path.name] for folder in folders]
    groups.append([path for path in children(config.state) if path.name.startswith("sessions.log.bak-")])
    by_age = (sorted(group, key=lambda path: modified(path) or 0) for group in groups)
    backups = [path for group in by_age for path in group[:-_BACKUPS_ALWAYS_KEPT]]
    return older(backups, _BACKUPS_KEPT_FOR) + older(children(_stamp(config).parent), _CACHES_KEPT_FOR)


def _without_old_findings(config: Config, lines: list[str]) -> list[str]:
    oldest = day(config.now() - _ROT_LOG_KEPT_FOR)
    return [line for line in lines if not (line[:4].isdigit() and line[:10] < oldest)]


def _stamp(config: Config) -> Path:
    return cache.file_for(config.state, "chores")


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
    rows = (journal.rows(f"SELECT 1 {where} LIMIT 1", *values) for where, values in _old_rows(config))
    logged = split_lines(text_or_empty(rot_log(config)))
    return any(rows) or bool(_old_files(config)) or _without_old_findings(config, logged) != logged


def do_chores(config: Config) -> None:
    orphans = [
        f"DELETE FROM {table} WHERE session NOT IN (SELECT id FROM sessions)" for table in ("activity", "worked_in")
    ]
    orphans.append("DELETE FROM citations WHERE lesson NOT IN (SELECT id FROM proposals)")
    with Journal(config.state, create=False, wait=10) as journal:
        journal.rows("PRAGMA secure_delete = ON")
        journal.write_all(
            [*((f"DELETE {where}", values) for where, values in _old_rows(config)), *((sql, ()) for sql in orphans)]
        )
    edit_lines(config.state, rot_log(config), lambda lines: _without_old_findings(config, lines))
    for path in _old_files(config):
        with suppress(OSError):
            os.unlink(path)
