"""Gemini CLI's settings.json, which may hold comments."""

import codecs
import os
from pathlib import Path

from mindforge_tui.assistants import mcp_entries
from mindforge_tui.assistants.hook_table import HookEntry
from mindforge_tui.assistants.hook_table_setup import HookTableSetup, SettingsFiles
from mindforge_tui.assistants.managed import managed_path
from mindforge_tui.assistants.settings_json import Table, parse_json, table_at, without_comments
from mindforge_tui.assistants.setup import SettingsChange
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.system.files import read_bytes


class GeminiSetup(HookTableSetup):
    jobs = {
        "session-start": "SessionStart",
        "session-end": "SessionEnd",
        "tone": "AfterAgent",
        "chime": "Notification",
        "rules": "BeforeAgent",
        "guards": "BeforeTool",
    }
    timeout_unit = ("timeout", 1000)

    def settings_files(self) -> list[Path]:
        folders = dict.fromkeys((self.folder, self.config.cwd / ".gemini"))
        return [*(folder / "settings.json" for folder in folders), *self._system_files()]

    def hook_file(self, *, project: bool) -> Path:
        folder = self.project_top() / ".gemini" if project else self.folder
        return folder / "settings.json"

    def entries_for(self, hook: Table, *, windows: bool) -> dict[str, Table]:
        milliseconds = dict.fromkeys(self.client.events, 5_000) | {"SessionStart": 10_000}
        groups: dict[str, Table] = {
            event: {"hooks": [{**hook, "name": "mindforge", "timeout": timeout}]}
            for event, timeout in milliseconds.items()
        }
        groups["PreCompress"] = {"matcher": "manual", **groups["PreCompress"]}  # "auto" comes before every request
        return groups

    def skills_folder(self) -> Path:
        return self.folder.parent / ".agents" / "skills"  # GEMINI_CLI_HOME moves it too

    def mcp_change(self, *, install: bool) -> SettingsChange:
        path = self.hook_file(project=False)
        return mcp_entries.in_json(
            path, "mcpServers", mcp_entries.command_entry(), install=install, prepare=without_comments
        )

    def parse(self, path: Path, data: bytes) -> Table | Unreadable:
        if data.startswith(codecs.BOM_UTF8):
            return Unreadable("it starts with a byte order mark; save it as UTF-8 without one")
        if not data.strip():
            return Unreadable("it is empty; write {} in it, or delete it")
        return parse_json(data, without_comments)

    def parse_to_rewrite(self, path: Path, data: bytes) -> Table | Unreadable:
        return parse_json(data, without_comments)

    def stops_the_client(self, path: Path) -> bool:
        return True

    def runs(self, entry: HookEntry, files: SettingsFiles) -> bool:
        return not _disabled_in(entry, files)

    def matches(self, entry: HookEntry, value: str) -> bool:
        if entry.event == "SessionStart":  # no list and no pattern here
            return entry.matcher.strip() in ("", "*", value)
        return super().matches(entry, value)

    def switched_off(self, files: SettingsFiles) -> tuple[Path, str] | None:
        file, enabled = self._setting(files, "hooksConfig", "enabled")
        if file and enabled is False:
            return file, "hooksConfig.enabled"
        disabled_in = [_disabled_in(entry, files) for _, entry in files.entries]
        if disabled_in and all(disabled_in):
            return disabled_in[0][0], "hooksConfig.disabled"
        _, asks_for_trust = self._setting(files, "security", "folderTrust", "enabled")
        if asks_for_trust is not False and self._is_distrusted_here():
            return self._trust_file, "DO_NOT_TRUST for this folder"
        return None

    def _setting(self, files: SettingsFiles, *keys: str) -> tuple[Path | None, object]:
        """The value in force, and its file."""
        defaults, overrides = self._system_files()
        for file in (overrides, self.config.cwd / ".gemini" / "settings.json", self.folder / "settings.json", defaults):
            section = table_at(files.loaded.get(file, {}), *keys[:-1])
            if keys[-1] in section:
                return file, section[keys[-1]]
        return None, None

    def _system_files(self) -> tuple[Path, Path]:
        """The organisation's defaults, and its overrides."""
        env = self.config.env
        folder = managed_path(
            linux="etc/gemini-cli", macos="Library/Application Support/GeminiCli", windows="ProgramData/gemini-cli"
        )
        overrides = Path(env.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or folder / "settings.json")
        return Path(env.get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or overrides.parent / "system-defaults.json"), overrides

    @property
    def _trust_file(self) -> Path:
        return Path(self.config.env.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or self.folder / "trustedFolders.json")

    def _is_distrusted_here(self) -> bool:
        """Of the answers that cover this folder, the one with the longest path decides."""
        data = read_bytes(self._trust_file)
        answers = parse_json(data, without_comments) if isinstance(data, bytes) else {}
        if isinstance(answers, Unreadable) or self.config.env.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
            return False
        for folder in sorted(answers, key=len, reverse=True):
            covered = os.path.dirname(folder) if answers[folder] == "TRUST_PARENT" else folder
            if self.config.cwd.is_relative_to(covered):
                return bool(answers[folder] == "DO_NOT_TRUST")
        return False


def _disabled_in(entry: HookEntry, files: SettingsFiles) -> list[Path]:
    """The files that list it by name, as `/hooks disable` does. The lists of all files add up."""
    name = entry.hook.get("name") or entry.hook["command"]
    lists = {file: table_at(settings, "hooksConfig").get("disabled") for file, settings in files.loaded.items()}
    return [file for file, names in lists.items() if isinstance(names, list) and name in names]
