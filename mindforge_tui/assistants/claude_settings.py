"""Claude Code's settings files, read as the client reads them. Will our hooks run?"""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from mindforge_tui.assistants.hook_entries import Entry, our_entries, program_exists
from mindforge_tui.assistants.installing import Change, Groups, change_for
from mindforge_tui.base.config import Config
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.base.files import decode, read_bytes
from mindforge_tui.base.paths import WINDOWS, short
from mindforge_tui.base.program import program_words, shell_command
from mindforge_tui.base.text import one_line
from mindforge_tui.base.verdict import Answer, Unreadable, Verdict

# Each job of ours, by the bash tool's name for it, and the event that it needs.
JOBS = {
    "session-start": "SessionStart",
    "session-end": "SessionEnd",
    "tone": "Stop",
    "chime": "Notification",
    "active": "SessionStart",
}
# In seconds. Without one, SessionEnd is killed after 1.5.
_TIMEOUTS = {"SessionStart": 10, "SessionEnd": 5, "Stop": 5, "Notification": 5}
REQUIRED = ("session-start", "session-end")

# A wrong type in any key that the client knows voids the whole file. These are the ones people edit.
_TYPES: dict[str, tuple[type | tuple[type, ...], str]] = {
    "hooks": (dict, "an object"),
    "permissions": (dict, "an object"),
    "env": (dict, "an object"),
    "statusLine": (dict, "an object"),
    "enabledPlugins": (dict, "an object"),
    "model": (str, "a string"),
    "outputStyle": (str, "a string"),
    "apiKeyHelper": (str, "a string"),
    "cleanupPeriodDays": ((int, float), "a number"),
    "disableAllHooks": (bool, "true or false"),
    "includeCoAuthoredBy": (bool, "true or false"),
    "alwaysThinkingEnabled": (bool, "true or false"),
}


class Broken(NamedTuple):
    """A file that can be read and that the client will ignore whole."""

    why: str


class HookHealth(NamedTuple):
    verdict: Verdict
    file: Path  # the one to open
    jobs: frozenset[str] = frozenset()
    broken: bool = False
    notes: tuple[str, ...] = ()


def parse_settings(data: bytes) -> dict[str, Any] | Broken:
    try:
        text = data.decode("utf-8-sig")
        settings = json.loads(text) if text.strip() else {}
    except UnicodeError:
        return Broken("it is not saved as UTF-8")
    except json.JSONDecodeError as error:
        comment = text[error.pos : error.pos + 2] in ("//", "/*")
        return Broken(f"line {error.lineno}, column {error.colno}: {'a comment is not JSON' if comment else error.msg}")
    except (RecursionError, ValueError):
        return Broken("it is not JSON that can be read")
    if not isinstance(settings, dict):
        return Broken(f"line 1: it holds {one_line(text)[:20]}, not an object")
    for key, (kind, expected) in _TYPES.items():
        if key in settings and not isinstance(settings[key], kind):
            return Broken(f'"{key}" should be {expected}')
    return settings


def settings_files(config: Config) -> list[Path]:
    """The person's two, then those that apply to a session started in the current folder."""
    files = [config.claude_folder / "settings.json", config.claude_folder / "settings.local.json"]
    if config.cwd == config.home:
        return files
    files.append(config.cwd / ".claude" / "settings.json")
    # From a subfolder, the client reads the repository's local settings and not its shared ones.
    folders = (_repo_top(config) or config.cwd, config.cwd)
    return list(dict.fromkeys([*files, *(folder / ".claude" / "settings.local.json" for folder in folders)]))


def _repo_top(config: Config) -> Path | None:
    return next((folder for folder in (config.cwd, *config.cwd.parents) if os.path.exists(folder / ".git")), None)


def wanted(config: Config, windows: bool = WINDOWS) -> Groups:
    program = shell_command(program_words(), windows=windows, home=str(config.home) if windows else "")
    # Exit 2 would discard the person's prompt, and a program that is gone must not be able to.
    entry = {"type": "command", "command": f"{program} hook claude || true", **({"shell": "bash"} if windows else {})}
    return {event: {"hooks": [{**entry, "timeout": seconds}]} for event, seconds in _TIMEOUTS.items()}


def changes(config: Config, project: bool, install: bool) -> list[Change]:
    """Ours go into one file, and out of the other one of that scope, where they would run a second time."""
    folder = config.claude_folder
    if project:
        if (top := _repo_top(config)) is None:
            raise BadInput("--project needs to be run inside a git repository")
        folder = top / ".claude"
    shared, local = folder / "settings.json", folder / "settings.local.json"
    # In a project the local file: the command holds a path of this machine, and it works from subfolders.
    target, other = (local, shared) if project else (shared, local)
    planned = []
    for file in (target, other):
        data = read_bytes(file) or b""
        settings = parse_settings(data) if isinstance(data, bytes) else Broken(data.why)
        if isinstance(settings, dict) and isinstance(data, bytes):
            planned.append(
                change_for(file, decode(data)[0], settings, wanted(config) if install and file == target else {})
            )
        elif isinstance(settings, Broken) and file == target:
            raise Failure(f"{short(file, config.home)} is broken ({settings.why}); nothing was written")
    return planned


def hook_health(config: Config) -> HookHealth:
    files = settings_files(config)
    loaded: dict[Path, dict[str, Any]] = {}
    broken: dict[Path, str] = {}
    for file in files:
        data = read_bytes(file)
        if isinstance(data, Unreadable):
            return HookHealth(Verdict(Answer.UNKNOWN, f"{short(file, config.home)} cannot be read: {data.why}"), file)
        settings = parse_settings(data or b"")
        if isinstance(settings, Broken):
            broken[file] = f"{short(file, config.home)} is broken, so Claude Code ignores all of it ({settings.why})"
        else:
            loaded[file] = settings

    entries = [(file, entry) for file, settings in loaded.items() for entry in our_entries(settings)]
    gone = {entry.program: file for file, entry in entries if not program_exists(entry.program, config.env, config.cwd)}
    jobs = frozenset(job for _, entry in entries if entry.program not in gone for job in _jobs(entry))
    missing = ", ".join(job for job in REQUIRED if job not in jobs)

    if switch := _switched_off_by(loaded, files):
        reason = f"all hooks disabled (disableAllHooks) in {short(switch, config.home)}"
        return HookHealth(Verdict(Answer.NO, reason), switch, jobs)
    if missing and broken:
        file, why = next(iter(broken.items()))
        return HookHealth(Verdict(Answer.NO, f"NOT INSTALLED: {why}"), file, jobs, broken=True)
    if missing:
        program, file = next(iter(gone.items()), ("", files[0]))
        why = f" -- the command {one_line(program)} no longer exists or is not on PATH" if program else ""
        return HookHealth(Verdict(Answer.NO, f"NOT INSTALLED: {missing}{why}"), file, jobs)
    notes = list(broken.values())
    if {file for file, _ in entries} == {files[1]}:
        notes.append(f"{short(files[1], config.home)} applies only to sessions started in your home folder")
    return HookHealth(Verdict(Answer.YES), entries[0][0], jobs, notes=tuple(notes))


def _jobs(entry: Entry) -> list[str]:
    if entry.event == "SessionStart" and not entry.runs_for("startup"):
        return []
    return [job for job, event in JOBS.items() if event == entry.event and entry.door in (job, "hook")]


def _switched_off_by(loaded: dict[Path, dict[str, Any]], files: list[Path]) -> Path | None:
    """A project's local file can undo its shared one. Nothing in a project undoes the person's own."""
    for scope in (files[:2], files[2:]):
        said = [file for file in scope if "disableAllHooks" in loaded.get(file, {})]
        if said and loaded[said[-1]]["disableAllHooks"]:
            return said[-1]
    return None
