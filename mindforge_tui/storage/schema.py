"""The journal's tables. `PRAGMA user_version` counts the steps applied. Add a step; never edit a released one."""

# The key of the notice that a journal of release 0.3.0 is owed.
WHATS_NEW = "new in 0.4"

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE projects (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE)",
        """CREATE TABLE sessions (
            id TEXT PRIMARY KEY,
            assistant TEXT NOT NULL,
            project INTEGER REFERENCES projects,
            folder TEXT NOT NULL,
            branch TEXT NOT NULL,
            started REAL NOT NULL,
            seen REAL NOT NULL,
            ended REAL,
            process TEXT NOT NULL,
            transcript TEXT NOT NULL,
            row TEXT NOT NULL,
            wrapped_from_shell INTEGER NOT NULL,
            wrapped_late INTEGER NOT NULL,
            queue_at_start TEXT NOT NULL,
            unattended INTEGER NOT NULL
        )""",
        "CREATE INDEX sessions_by_start ON sessions (started)",
        """CREATE TABLE findings (
            rule TEXT NOT NULL,
            subject TEXT NOT NULL,
            project TEXT NOT NULL,
            since REAL NOT NULL,
            told REAL,
            mended REAL,
            standing INTEGER NOT NULL,
            PRIMARY KEY (rule, subject)
        )""",
        """CREATE TABLE activity (
            session TEXT PRIMARY KEY,
            state TEXT NOT NULL,
            since REAL NOT NULL,
            asks TEXT NOT NULL,
            asker TEXT NOT NULL,
            prompts INTEGER NOT NULL,
            compactions INTEGER NOT NULL
        )""",
        """CREATE TABLE receipts (
            session TEXT NOT NULL,
            agent TEXT NOT NULL,
            compactions INTEGER NOT NULL,
            prompt INTEGER NOT NULL,
            at REAL NOT NULL,
            event TEXT NOT NULL,
            kind TEXT NOT NULL,
            name TEXT NOT NULL,
            source TEXT NOT NULL,
            key TEXT NOT NULL,
            trigger TEXT NOT NULL,
            outcome TEXT NOT NULL,
            why TEXT NOT NULL,
            chars INTEGER NOT NULL,
            text TEXT NOT NULL
        )""",
        "CREATE INDEX receipts_by_context ON receipts (session, agent, compactions)",
        "CREATE INDEX receipts_by_rule ON receipts (kind, source, outcome, at)",
        "CREATE TABLE worked_in (session TEXT, tree TEXT, PRIMARY KEY (session, tree))",
        "CREATE TABLE hook_runs (assistant TEXT PRIMARY KEY, at REAL NOT NULL)",
        "CREATE TABLE sent_back (session TEXT PRIMARY KEY, turn TEXT NOT NULL, at REAL NOT NULL)",
        "CREATE TABLE rot_days (day TEXT PRIMARY KEY)",
    ),
    (
        """CREATE TABLE lapses (
            at REAL NOT NULL,
            kind TEXT NOT NULL,
            text TEXT NOT NULL,
            session TEXT NOT NULL,
            project TEXT NOT NULL,
            rule TEXT NOT NULL,
            arrival TEXT NOT NULL,
            quiet INTEGER NOT NULL
        )""",
        "CREATE INDEX lapses_by_time ON lapses (at)",
    ),
    ("ALTER TABLE projects ADD COLUMN birthmark TEXT NOT NULL DEFAULT ''",),
    (
        # AUTOINCREMENT: a lesson cites events by id, so an id must never come round again.
        """CREATE TABLE events (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            at REAL NOT NULL,
            session TEXT NOT NULL,
            project TEXT NOT NULL,
            kind TEXT NOT NULL,
            text TEXT NOT NULL,
            outcome TEXT NOT NULL,
            error TEXT NOT NULL,
            signature TEXT NOT NULL,
            mined INTEGER NOT NULL DEFAULT 0
        )""",
        "CREATE INDEX events_by_session ON events (session)",
        "CREATE INDEX events_by_error ON events (project, signature) WHERE signature != ''",
        "CREATE INDEX events_to_mine ON events (mined) WHERE mined < 2",
        """CREATE TABLE proposals (
            id TEXT PRIMARY KEY,
            project TEXT NOT NULL,
            text TEXT NOT NULL,
            signature TEXT NOT NULL,
            miner TEXT NOT NULL,
            at REAL NOT NULL,
            times INTEGER NOT NULL
        )""",
        "CREATE TABLE citations (lesson TEXT, event TEXT, PRIMARY KEY (lesson, event))",
        """CREATE TABLE calls (
            at REAL NOT NULL,
            provider TEXT NOT NULL,
            trouble TEXT NOT NULL,
            not_before REAL NOT NULL,
            tokens_in INTEGER NOT NULL,
            tokens_out INTEGER NOT NULL
        )""",
    ),
    (
        "CREATE TABLE requirements (session TEXT PRIMARY KEY, progress TEXT NOT NULL)",
        "ALTER TABLE lapses ADD COLUMN outcome TEXT NOT NULL DEFAULT ''",
    ),
    ("CREATE TABLE offered (id TEXT PRIMARY KEY, at REAL NOT NULL, suggestion TEXT NOT NULL)",),
    (
        """CREATE TABLE notices (
            key TEXT PRIMARY KEY,
            file TEXT NOT NULL,
            sign INTEGER NOT NULL,
            at REAL NOT NULL,
            sent INTEGER NOT NULL
        )""",
        # Until every step is done, the version is the one that the journal came with: 0 for a new one.
        f"INSERT INTO notices SELECT '{WHATS_NEW}', '', 0, 0, 0 FROM pragma_user_version WHERE user_version > 0",
    ),
)
