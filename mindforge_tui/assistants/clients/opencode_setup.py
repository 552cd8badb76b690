"""Our plugin in OpenCode's plugins folder."""

import json
import re
from pathlib import Path

from mindforge_tui.assistants import mcp_entries
from mindforge_tui.assistants.health import HookHealth, cannot_start, program_gone, switched_off_by, variable_on
from mindforge_tui.assistants.hook_entries import program_exists
from mindforge_tui.assistants.settings_json import parse_json, without_comments_or_last_commas
from mindforge_tui.assistants.setup import SettingsChange, Setup
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.base.verdict import Answer, Verdict
from mindforge_tui.config.config import DISTILLING
from mindforge_tui.system.files import read_bytes, read_text, text_or_empty
from mindforge_tui.system.paths import TEMPLATES, short
from mindforge_tui.system.program import program_words

_PLUGIN = "plugins/mindforge.js"
_OUTDATED = "the plugin is not this version's, so guards may not hold: `mindforge hooks --install` renews it"
_WITHOUT_PLUGINS = "OPENCODE_PURE"
_MCP_ENTRY = re.compile(rf'"{mcp_entries.NAME}"\s*:\s*\{{')
_COMMAND_LINE = re.compile(r'^const COMMAND = \[("(?:\\.|[^"\\])*").*"hook", "opencode"\]$', re.MULTILINE)


class OpenCodeSetup(Setup):
    def settings_files(self) -> list[Path]:
        return [self.folder / _PLUGIN, self.top_or_cwd / ".opencode" / _PLUGIN]

    def printed(self, *, windows: bool) -> str:
        command = json.dumps([*program_words(), "hook", self.client.name])
        return _template().replace("{{COMMAND}}", command)

    def hook_changes(self, *, project: bool, install: bool) -> list[SettingsChange]:
        folder = self.project_top() / ".opencode" if project else self.folder
        path = folder / _PLUGIN
        text = read_text(path) or ""
        if isinstance(text, Unreadable) or (text and not _COMMAND_LINE.search(text)):
            raise Failure(f"{short(path, self.config.home)} is not a plugin of ours; nothing was written")
        return [SettingsChange(path, text, self.printed(windows=False) if install else "")]

    def mcp_change(self, *, install: bool) -> SettingsChange:
        entry = {"type": "local", "command": [*program_words(), "mcp"]}
        present = [file for file in self._config_files(self.folder) if file.exists()]
        with_ours = [file for file in present if _MCP_ENTRY.search(text_or_empty(file))]
        path = [*with_ours, *present, self.folder / "opencode.json"][0]
        return mcp_entries.in_json(path, "mcp", entry, install=install, prepare=without_comments_or_last_commas)

    def health(self) -> HookHealth:
        for file in self._config_files(self.folder, self.top_or_cwd, self.top_or_cwd / ".opencode"):
            data = read_bytes(file)
            settings = parse_json(data, without_comments_or_last_commas) if isinstance(data, bytes) else {}
            # It fills in `{env:NAME}` and `{file:PATH}` before it parses, so they may stand without quotes.
            if isinstance(settings, Unreadable) and not re.search(r"\{(env|file):", str(data)):
                return cannot_start(file, short(file, self.config.home), settings.why)
        health = self._health_of_plugin()
        if variable_on(self.config.env, _WITHOUT_PLUGINS):
            return switched_off_by(_WITHOUT_PLUGINS, health.file)
        if self.config.env.get(DISTILLING) and health.verdict.answer is Answer.YES:
            return switched_off_by(DISTILLING, health.file)
        return health

    def _config_files(self, *folders: Path) -> list[Path]:
        return [folder / name for folder in folders for name in ("opencode.json", "opencode.jsonc")]

    def _health_of_plugin(self) -> HookHealth:
        program = ""
        for path in self.settings_files():
            text = read_text(path) or ""
            if isinstance(text, Unreadable):
                reason = f"{short(path, self.config.home)} cannot be read: {text.why}"
                return HookHealth(Verdict(Answer.UNKNOWN, reason), path)
            command_line = _COMMAND_LINE.search(text)
            if command_line is None:
                continue
            program = json.loads(command_line[1])
            if program_exists(program, self.config.env, self.config.cwd):
                health = HookHealth(Verdict(Answer.YES), path)
                is_current = text[command_line.end() :] == _template().partition("{{COMMAND}}")[2]
                return health if is_current else health.with_note(_OUTDATED)
        reason = f"NOT INSTALLED: the plugin{program_gone(program)}"
        return HookHealth(Verdict(Answer.NO, reason), self.folder / _PLUGIN)


def _template() -> str:
    return (TEMPLATES / "opencode.js").read_text(encoding="utf-8")
