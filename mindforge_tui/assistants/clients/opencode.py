"""OpenCode. It has no command hooks; our plugin, `templates/opencode.js`, sends its events in the common format."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from mindforge_tui.assistants.assistant import Assistant
from mindforge_tui.assistants.event import Event, Tool
from mindforge_tui.assistants.instruction_files import down_to, existing
from mindforge_tui.assistants.payloads import Payload, text_in
from mindforge_tui.config.config import Config
from mindforge_tui.system.files import modified, repo_top
from mindforge_tui.system.paths import expand

if TYPE_CHECKING:
    from mindforge_tui.assistants.past import Transcripts
    from mindforge_tui.assistants.setup import Setup


class OpenCode(Assistant):
    name = "opencode"
    title = "OpenCode"
    resume_command = "opencode --session"
    project_file = "AGENTS.md"
    limits = (
        "cannot send a reply back, so tone `rewrite` and `deny_reply` remind with the next prompt",
        "path and command rules arrive with the tool's result, not before the call",
    )

    events = {
        "SessionStart": "start",
        "SessionEnd": "end",
        "UserPromptSubmit": "prompt",
        "SubagentStart": "subagent",
        "PreToolUse": "before_tool",
        "PostToolUse": "after_tool",
        "PermissionRequest": "notice",
        "Stop": "stop",
    }
    shell_tools = ("bash",)
    write_tools = ("write", "edit")
    takes_rules_at = "after_tool"
    can_send_back = False
    shows_notices = False

    session_variable = "OPENCODE_SESSION_ID"
    shell_signs = ("OPENCODE", session_variable)

    def folder(self, config: Config) -> Path:
        return expand(config.env.get("XDG_CONFIG_HOME") or "~/.config", config.home) / "opencode"

    def setup(self, config: Config) -> "Setup":
        from mindforge_tui.assistants.clients.opencode_setup import OpenCodeSetup

        return OpenCodeSetup(self, config)

    def in_use(self, config: Config) -> bool:
        return super().in_use(config) or os.path.isdir(config.home / ".local" / "share" / "opencode")

    def transcripts(self, config: Config) -> "Transcripts":
        from mindforge_tui.assistants.clients.opencode_past import OpenCodeTranscripts

        return OpenCodeTranscripts(self, self._data_folder(config), config.env.get("OPENCODE_DB", ""))

    def global_file(self, config: Config) -> Path:
        own = self.folder(config) / "AGENTS.md"
        claudes = config.home / ".claude" / "CLAUDE.md"
        if not os.path.isfile(own) and os.path.isfile(claudes):
            return claudes
        return own

    def loads(self, config: Config, agent_type: str) -> list[Path]:
        folders = down_to(config.cwd, repo_top(config.cwd))
        of_project = existing(folders, "AGENTS.md") or existing(folders, "CLAUDE.md")
        global_file = self.global_file(config)
        return [global_file, *of_project] if os.path.isfile(global_file) else of_project

    def last_active(self, config: Config, since: float) -> dict[str, float]:
        """Its database changes whenever it is opened, so the sessions in it are asked."""
        database = self._data_folder(config) / "opencode.db"
        written = max(modified(database) or 0, modified(Path(f"{database}-wal")) or 0)
        if written <= since:
            return {}
        sql = "SELECT id, time_updated / 1000.0 FROM session WHERE time_updated > ?"
        try:
            with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True, timeout=0.2)) as db:
                return dict(db.execute(sql, [since * 1000]))
        except sqlite3.Error as error:
            raise OSError(str(error)) from None

    def event(self, config: Config, payload: Payload) -> Event:
        event = super().event(config, payload)
        pid = payload.get("pid")
        return event._replace(pid=pid if isinstance(pid, int) else 0, unattended=payload.get("unattended") is True)

    def with_result(self, tool: Tool, payload: Payload) -> Tool:
        exit_code = payload.get("exit")
        failed = exit_code != 0 if isinstance(exit_code, int) else None
        return tool._replace(output=text_in(payload, "tool_response"), failed=failed)

    def _data_folder(self, config: Config) -> Path:
        return expand(config.env.get("XDG_DATA_HOME") or "~/.local/share", config.home) / "opencode"


OPENCODE = OpenCode()
