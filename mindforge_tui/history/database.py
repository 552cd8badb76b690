"""The history's own SQLite file. It may outlive the transcripts, so it is migrated and never rebuilt.

`PRAGMA user_version` counts the steps applied. Add a step; never edit a released one.
"""

from mindforge_tui.config.config import Config
from mindforge_tui.storage.database import Database, Migrations
from mindforge_tui.system.clock import DAY

# Of more than this, the newest are imported and gone through for suggestions.
MOST_SESSIONS = 50_000

MIGRATIONS: Migrations = (
    (
        # AUTOINCREMENT: those who read on from an id must never meet it again.
        """CREATE TABLE past_sessions (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            assistant TEXT NOT NULL,
            project TEXT NOT NULL,
            folder TEXT NOT NULL,
            branch TEXT NOT NULL DEFAULT '',
            started REAL NOT NULL DEFAULT 0,
            ended REAL NOT NULL DEFAULT 0,
            title TEXT NOT NULL DEFAULT '',
            title_rank INTEGER NOT NULL DEFAULT 0,
            unattended INTEGER NOT NULL DEFAULT 0,
            has_transcript INTEGER NOT NULL DEFAULT 0,
            prompts INTEGER NOT NULL DEFAULT 0,
            edits INTEGER NOT NULL DEFAULT 0,
            commands INTEGER NOT NULL DEFAULT 0
        )""",
        "CREATE INDEX past_sessions_by_project ON past_sessions (project, ended)",
        "CREATE INDEX past_sessions_by_end ON past_sessions (ended)",
        """CREATE TABLE said (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            key INTEGER NOT NULL UNIQUE,
            session INTEGER NOT NULL,
            at REAL NOT NULL,
            kind TEXT NOT NULL,
            pushback INTEGER NOT NULL,
            origin INTEGER NOT NULL,
            text TEXT NOT NULL
        )""",
        "CREATE INDEX said_by_session ON said (session, at)",
        """CREATE TABLE done (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            key INTEGER NOT NULL UNIQUE,
            session INTEGER NOT NULL,
            at REAL NOT NULL,
            kind TEXT NOT NULL,
            text TEXT NOT NULL,
            folder TEXT NOT NULL,
            outcome TEXT NOT NULL,
            exit_failed INTEGER,
            summary TEXT NOT NULL,
            error TEXT NOT NULL,
            signature TEXT NOT NULL
        )""",
        "CREATE INDEX done_by_session ON done (session)",
        """CREATE TABLE sources (
            key INTEGER PRIMARY KEY,
            assistant TEXT NOT NULL,
            stamp TEXT NOT NULL,
            bookmark TEXT NOT NULL,
            session INTEGER NOT NULL,
            problem TEXT NOT NULL
        )""",
    ),
)


class History(Database):
    name = "mindforge-history.db"
    title = "history"
    damage_note = "`mindforge history import` reads again what still has a transcript"
    migrations = MIGRATIONS


def open_history(config: Config, *, wait: float = 2.0) -> History:
    """For reading. Where there is none, it is empty, and no file is made."""
    return History(config.state, create=False, wait=wait)


def kept_since(config: Config) -> float:
    """A session that ended before this has expired, whether or not it has been pruned yet."""
    return config.now() - config.settings.history_days * DAY
