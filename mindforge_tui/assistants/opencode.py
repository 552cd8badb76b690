"""OpenCode. It has no command hooks; our plugin, `templates/opencode.js`, sends its events in the common format."""

import os
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from mindforge_tui.assistants.common import down_to, existing, read_event, read_tool, text_in, write_reply
from mindforge_tui.assistants.event import Event
from mindforge_tui.config.config import Config
from mindforge_tui.system.files import modified, repo_top
from mindforge_tui.system.paths import expand

NAME = "opencode"
TITLE = "OpenCode"
SESSION_VARIABLE = "OPENCODE_SESSION_ID"
RESUME = "opencode --session"
CAN_SEND_BACK = False
LIMITS = (
    "cannot send a reply back, so tone `rewrite` and `deny_reply` remind with the next prompt",
    "path and command rules arrive with the tool's result, not before the call",
)

reply = write_reply


def folder(config: Config) -> Path:
    return expand(config.env.get("XDG_CONFIG_HOME") or "~/.config", config.home) / "opencode"


def in_use(config: Config) -> bool:
    return os.path.isdir(folder(config)) or os.path.isdir(config.home / ".local" / "share" / "opencode")


def global_file(config: Config) -> Path:
    own = folder(config) / "AGENTS.md"
    return next(filter(os.path.isfile, (own, config.home / ".claude" / "CLAUDE.md")), own)


def last_active(config: Config, since: float) -> dict[str, float]:
    """Its database changes whenever it is opened, so the sessions in it are asked."""
    database = expand(config.env.get("XDG_DATA_HOME") or "~/.local/share", config.home) / "opencode" / "opencode.db"
    if max(modified(database) or 0, modified(Path(f"{database}-wal")) or 0) <= since:
        return {}
    try:
        with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True, timeout=0.2)) as db:
            return dict(
                db.execute("SELECT id, time_updated / 1000.0 FROM session WHERE time_updated > ?", [since * 1000])
            )
    except sqlite3.Error as error:
        raise OSError(str(error)) from None


def loads(config: Config, agent_type: str) -> list[Path]:
    folders = down_to(config.cwd, repo_top(config.cwd))
    projects = existing(folders, "AGENTS.md") or existing(folders, "CLAUDE.md")
    return [*filter(os.path.isfile, [global_file(config)]), *projects]


def event(config: Config, payload: Mapping[str, Any]) -> Event:
    found, pid = read_event(NAME, config, payload), payload.get("pid")
    found = found._replace(pid=pid if isinstance(pid, int) else 0, unattended=payload.get("unattended") is True)
    if found.kind == "tool":
        after = found.name == "PostToolUse"
        tool, code = (
            read_tool(payload, shell="bash", writers=("write", "edit"), takes_context=after),
            payload.get("exit"),
        )
        failed = code != 0 if isinstance(code, int) else None
        return found._replace(tool=tool._replace(output=text_in(payload, "tool_response"), failed=failed))
    return found
