"""The journal's tables. `PRAGMA user_version` counts the steps applied. Add a step; never edit a released one."""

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
            queue_at_start TEXT NOT NULL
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
        "CREATE TABLE sent_back (session TEXT PRIMARY KEY, turn TEXT NOT NULL, at REAL NOT NULL)",
        "CREATE TABLE rot_days (day TEXT PRIMARY KEY)",
    ),
)
