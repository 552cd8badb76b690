"""Our plugin in OpenCode's plugins folder."""

import json
import re
from pathlib import Path

from mindforge_tui.assistants import mcp_entries, opencode
from mindforge_tui.assistants.health import HookHealth, program_gone
from mindforge_tui.assistants.hook_entries import program_exists
from mindforge_tui.assistants.installing import SettingsChange, project_top
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.base.verdict import Answer, Verdict
from mindforge_tui.config.config import Config
from mindforge_tui.system.files import read_text, repo_top
from mindforge_tui.system.paths import TEMPLATES, short
from mindforge_tui.system.program import program_words

_PLUGIN = "plugins/mindforge.js"
_OUTDATED = "the plugin is not this version's, so guards may not hold: `mindforge hooks --install` renews it"
_COMMAND = re.compile(r'^const COMMAND = \[("(?:\\.|[^"\\])*").*"hook", "opencode"\]$', re.MULTILINE)


def settings_files(config: Config) -> list[Path]:
    return [opencode.folder(config) / _PLUGIN, (repo_top(config.cwd) or config.cwd) / ".opencode" / _PLUGIN]


def printed(config: Config, windows: bool) -> str:
    command = json.dumps([*program_words(), "hook", opencode.NAME])
    return (TEMPLATES / "opencode.js").read_text(encoding="utf-8").replace("{{COMMAND}}", command)


def changes(config: Config, project: bool, install: bool) -> list[SettingsChange]:
    path = project_top(config) / ".opencode" / _PLUGIN if project else settings_files(config)[0]
    text = read_text(path) or ""
    if isinstance(text, Unreadable) or (text and not _COMMAND.search(text)):
        raise Failure(f"{short(path, config.home)} is not a plugin of ours; nothing was written")
    return [SettingsChange(path, text, printed(config, False) if install else "")]


def hook_health(config: Config) -> HookHealth:
    paths, program = settings_files(config), ""
    for path in paths:
        if isinstance(text := read_text(path), Unreadable):
            return HookHealth(Verdict(Answer.UNKNOWN, f"{short(path, config.home)} cannot be read: {text.why}"), path)
        if match := _COMMAND.search(text or ""):
            program = json.loads(match[1])
            if program_exists(program, config.env, config.cwd):
                current = str(text).partition(match[0])[2] == printed(config, False).partition('"opencode"]')[2]
                return HookHealth(Verdict(Answer.YES), path, notes=() if current else (_OUTDATED,))
    return HookHealth(Verdict(Answer.NO, f"NOT INSTALLED: the plugin{program_gone(program)}"), paths[0])


def mcp_change(config: Config, install: bool) -> SettingsChange:
    entry = {"type": "local", "command": [*program_words(), "mcp"]}
    return mcp_entries.in_json(opencode.folder(config) / "opencode.json", "mcp", entry if install else None)
