"""Installing and checking, for every client whose hooks are a `hooks` table in a JSON file."""

import json
import math
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar, NamedTuple

from mindforge_tui.assistants.health import HookHealth, cannot_start, program_gone, switched_off, switched_off_by
from mindforge_tui.assistants.hook_entries import discards_the_reply, does_more, matcher_accepts, program_exists
from mindforge_tui.assistants.hook_table import REPLACED, HookEntry, our_entries, with_ours
from mindforge_tui.assistants.json_edits import json_like
from mindforge_tui.assistants.settings_json import Table, parse_json, table_at
from mindforge_tui.assistants.setup import SettingsChange, Setup
from mindforge_tui.assistants.shapes import ANYTHING, Shape, first_mistake
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.base.verdict import Answer, Verdict
from mindforge_tui.config.config import DISTILLING
from mindforge_tui.system.files import decode, read_bytes
from mindforge_tui.system.paths import WINDOWS, short
from mindforge_tui.system.program import powershell_command, program_words, shell_command
from mindforge_tui.text.text import one_line

# Jobs have the bash tool's names for them.
_REQUIRED_JOBS = ("session-start", "session-end")
_JOBS_THAT_REPLY = ("session-start", "rules", "guards")
_TOO_SHORT_S = 0.1  # Python has hardly started
_NEEDED_S = 2.5  # what a hook may take
_AS_GOOD_AS_NONE = 1e9


class SettingsFiles(NamedTuple):
    loaded: dict[Path, Table]
    broken: dict[Path, str]  # the client ignores these whole
    unreadable: dict[Path, str]
    entries: list[tuple[Path, HookEntry]]  # ours


class HookTableSetup(Setup):
    jobs: ClassVar[Mapping[str, str]]  # the event that each job needs
    grouped: ClassVar[bool] = True  # see `hook_table`
    required_keys: ClassVar[Table] = {}  # what the file must have beside `hooks`
    uses_powershell: ClassVar[bool] = True  # on Windows; otherwise Git Bash
    timeout_unit: ClassVar[tuple[str, int]] = ("timeout", 1)  # its key, and how many make a second

    @abstractmethod
    def hook_file(self, *, project: bool) -> Path:
        """Where our entries go."""

    @abstractmethod
    def entries_for(self, hook: Table, *, windows: bool) -> dict[str, Table]:
        """What to list under each event, given the hook that runs our command."""

    def parse(self, path: Path, data: bytes) -> Table | Unreadable:
        """As the client would. Unreadable when it ignores the file."""
        return parse_json(data)

    def parse_to_rewrite(self, path: Path, data: bytes) -> Table | Unreadable:
        return self.parse(path, data)

    def shape_of(self, path: Path) -> Shape:
        """What the file must be like for the client to load any of it."""
        return ANYTHING

    def stops_the_client(self, path: Path) -> bool:
        """Does the client refuse to start while this file is broken?"""
        return False

    def runs(self, entry: HookEntry, files: SettingsFiles) -> bool:
        """False for an entry that the client skips, though it loads the file."""
        return True

    def seconds_given(self, entry: HookEntry) -> float:
        """Its time-out. Infinite if it has none of its own."""
        key, per_second = self.timeout_unit
        timeout = entry.hook.get(key)
        if isinstance(timeout, int | float) and timeout < _AS_GOOD_AS_NONE:
            return max(timeout, 0) / per_second
        return math.inf

    def matches(self, entry: HookEntry, value: str) -> bool:
        return matcher_accepts(entry.matcher, value)

    def switched_off(self, files: SettingsFiles) -> tuple[Path, str] | None:
        """The file and the key that switch all hooks off."""
        return None

    def is_ours_alone(self, path: Path) -> bool:
        """Should the file go once nothing is left in it?"""
        return False

    # Installing

    def printed(self, *, windows: bool) -> str:
        table = {event: [listed] for event, listed in self._wanted(windows).items()}
        return json.dumps({**self.required_keys, "hooks": table}, indent=2) + "\n"

    def hook_changes(self, *, project: bool, install: bool) -> list[SettingsChange]:
        return [self.change_to(self.hook_file(project=project), install=install)]

    def change_to(self, path: Path, *, install: bool) -> SettingsChange:
        text, settings = self._read_to_rewrite(path)
        mistake = first_mistake(settings, self.shape_of(path))
        if install and mistake:
            raise Failure(f"{self._short(path)}: {mistake}, so the assistant ignores the file; nothing was written")
        table = settings.get("hooks", {})
        wanted = self._wanted(WINDOWS) if install else {}
        ours = our_entries(table, grouped=self.grouped)
        replaced = [entry for entry in ours if entry.call.subcommand in REPLACED]
        for entry in replaced:
            if does_more(entry.hook):
                raise Failure(
                    f"{self._short(path)}: the entry `{entry.hook['command']}` does more than call mindforge; "
                    "give your part an entry of its own, or a setting in config.toml. Nothing was written"
                )
        for event in wanted:
            if not isinstance(table.get(event, []), list):
                raise Failure(f'{path}: "hooks.{event}" should be a list; nothing was written')

        new_table = with_ours(table, wanted, grouped=self.grouped)
        if new_table == table:
            return SettingsChange(path, text, text)
        after = {**self.required_keys, **settings, "hooks": new_table}
        if not new_table:
            del after["hooks"]
        commands = frozenset(entry.call.subcommand for entry in replaced)
        if after == self.required_keys and self.is_ours_alone(path):
            return SettingsChange(path, text, "", commands)
        return SettingsChange(path, text, json_like(text, after), commands)

    def _wanted(self, windows: bool) -> dict[str, Table]:
        hook = {"type": "command", "command": self._command(windows)}
        return self.entries_for(hook, windows=windows)

    def _command(self, windows: bool) -> str:
        """It ends in 0: exit 2, and in Gemini CLI a program that is gone, would discard the person's prompt."""
        words = [*program_words(), "hook", self.client.name]
        if windows and self.uses_powershell:
            return f"{powershell_command(words)}; exit 0"  # Windows' own PowerShell has no ||
        home = str(self.config.home) if windows else ""
        return f"{shell_command(words, windows=windows, home=home)} || true"

    def _read_to_rewrite(self, path: Path) -> tuple[str, Table]:
        data = read_bytes(path) or b""
        if isinstance(data, Unreadable):
            raise Failure(f"{self._short(path)}: {data.why}; nothing was written")
        settings = self.parse_to_rewrite(path, data)
        if isinstance(settings, Unreadable):
            raise Failure(f"{self._short(path)}: {settings.why}; nothing was written")
        text = decode(data)
        return text, settings

    # Checking

    def health(self) -> HookHealth:
        files = self.read_files(self.settings_files())
        health = self.judge(files)
        if self.config.env.get(DISTILLING) and health.verdict.answer is Answer.YES:
            return switched_off_by(DISTILLING, health.file)
        for _, entry in files.entries:
            seconds = self.seconds_given(entry)
            if seconds < _NEEDED_S:
                advice = "`mindforge hooks --install` mends it"
                health = health.with_note(f"{entry.event} is cut off after {seconds:g} s, which is too soon: {advice}")
        return health

    def read_files(self, paths: list[Path]) -> SettingsFiles:
        files = SettingsFiles({}, {}, {}, [])
        for path in paths:
            data = read_bytes(path)
            if isinstance(data, Unreadable):
                files.unreadable[path] = data.why
                continue
            settings = {} if data is None else self.parse(path, data)
            if isinstance(settings, Unreadable):
                files.broken[path] = one_line(settings.why)
                continue
            mistake = first_mistake(settings, self.shape_of(path))
            if mistake:
                files.broken[path] = mistake
                continue
            files.loaded[path] = settings
            for entry in our_entries(table_at(settings, "hooks"), grouped=self.grouped):
                if isinstance(entry.matcher, str):
                    files.entries.append((path, entry))
        return files

    def judge(self, files: SettingsFiles) -> HookHealth:
        for file, why in files.unreadable.items():
            return HookHealth(Verdict(Answer.UNKNOWN, f"{self._short(file)} cannot be read: {why}"), file)
        for file, why in files.broken.items():
            if self.stops_the_client(file):
                return cannot_start(file, self._short(file), why)

        gone = self._programs_gone(files)
        working = [entry for _, entry in files.entries if entry.call.program not in gone and self.runs(entry, files)]
        working = [entry for entry in working if self.seconds_given(entry) > _TOO_SHORT_S]
        absent = [job for job in self.jobs if not any(self._does(entry, job) for entry in working)]
        missing = ", ".join(job for job in absent if job in _REQUIRED_JOBS)
        optional = tuple(job for job in absent if job not in _REQUIRED_JOBS)
        broken = {
            file: f"{self._short(file)} is broken, so all of it is ignored ({why})"
            for file, why in files.broken.items()
        }

        switch = self.switched_off(files)
        if switch:
            file, key = switch
            return switched_off(file, f"all hooks disabled ({key}) in {self._short(file)}", optional)
        if not missing:
            first_file, _ = files.entries[0]
            notes = [*broken.values(), *([] if "guards" in absent else self._results_unseen(working))]
            return HookHealth(Verdict(Answer.YES), first_file, optional, notes=tuple(notes))
        for file, why in broken.items():
            return HookHealth(Verdict(Answer.NO, f"NOT INSTALLED: {why}"), file, broken=True)
        for program, file in gone.items():
            return HookHealth(Verdict(Answer.NO, f"NOT INSTALLED: {missing}{program_gone(program)}"), file, optional)
        return HookHealth(Verdict(Answer.NO, f"NOT INSTALLED: {missing}"), self.hook_file(project=False), optional)

    def _results_unseen(self, working: list[HookEntry]) -> list[str]:
        hooked = {entry.event for entry in working if entry.call.subcommand == "hook"}
        absent = [event for event, kind in self.client.events.items() if kind == "after_tool" and event not in hooked]
        return [
            f"no {event} hook, so requirements do not hold: `mindforge hooks --install` adds it" for event in absent
        ]

    def _programs_gone(self, files: SettingsFiles) -> dict[str, Path]:
        """Each with the file that names it."""
        named = {entry.call.program: file for file, entry in files.entries}
        config = self.config
        return {program: file for program, file in named.items() if not program_exists(program, config.env, config.cwd)}

    def _does(self, entry: HookEntry, job: str) -> bool:
        if WINDOWS and self.uses_powershell and entry.hook["command"].startswith(('"', "'")):
            return False  # written for sh, and a syntax error there
        if entry.event != self.jobs[job] or entry.call.subcommand not in (job, "hook"):
            return False
        if job in _JOBS_THAT_REPLY and entry.call.subcommand == "hook":
            is_for_another = entry.call.argument.isalpha() and entry.call.argument != self.client.name
            if is_for_another or discards_the_reply(entry.hook):
                return False
        if job == "guards":
            tools = (*self.client.shell_tools[:1], *self.client.write_tools[:2])
            is_heeded = not entry.hook.get("async") and "if" not in entry.hook
            return is_heeded and all(self.matches(entry, tool) for tool in tools)
        return entry.event != "SessionStart" or self.matches(entry, "startup")

    def _short(self, path: Path) -> str:
        return short(path, self.config.home)
