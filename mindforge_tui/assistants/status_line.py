"""Our entry in a client's one slot for a status line. What was there is kept in a file beside the settings."""

import json
import re
from pathlib import Path

from mindforge_tui.assistants.json_edits import json_like
from mindforge_tui.assistants.settings_json import Table, parse_json, without_comments
from mindforge_tui.assistants.setup import SettingsChange
from mindforge_tui.assistants.status_line_before import before_file
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.system.files import decode, read_bytes
from mindforge_tui.system.paths import WINDOWS
from mindforge_tui.system.program import program_words, shell_command

_KEY = "statusLine"
_TAKE_COMMENTS = ("copilot",)
# Without it the client asks only when this session does something, and another one's wait would not show.
_REFRESH_S = 10
_OURS = r'"(?:\\.|[^"\\])*"( -P -m mindforge_tui)? statusline --agent \w+ \|\| true'
_CALLS_US = r"mindforge(_tui|\.exe)?[\"']? statusline\b"


def installing(folder: Path, client: str) -> list[SettingsChange]:
    """What was there is saved first, so that a failure half way loses nothing."""
    path = folder / "settings.json"
    text = _text_of(path)
    settings = _parsed(path, text, client)
    present = settings.get(_KEY)
    if present is not None and not isinstance(present, dict):
        raise Failure(f'{path}: "{_KEY}" should be an object; nothing was written')

    ours = f"{shell_command(program_words(), windows=WINDOWS)} statusline --agent {client} || true"
    changes = []
    if _is_ours(present):
        entry = {**settings[_KEY], "command": ours}  # the program may have moved
    elif re.search(_CALLS_US, _command_of(present)):
        return []  # the person has put it into a command of their own
    else:
        entry = {**(present or {}), "type": "command", "command": ours}
        if not present:  # an earlier command keeps its own pace: it may be slow, or cost money
            entry["refreshInterval"] = _REFRESH_S
        saved = "" if present is None else json.dumps(present, indent=2) + "\n"
        changes.append(SettingsChange(before_file(folder), _text_of(before_file(folder)), saved))
    if entry != present:
        changes.append(SettingsChange(path, text, json_like(text, {**settings, _KEY: entry})))
    return [change for change in changes if change.after != change.before]


def removing(folder: Path, client: str, planned: list[SettingsChange]) -> list[SettingsChange]:
    """The changes that are `planned`, and this one on top of them: the hooks may be in the same file."""
    path = folder / "settings.json"
    text = _text_of(path)
    change = next((each for each in planned if each.path == path), SettingsChange(path, text, text))
    if "statusline --agent" not in change.after:
        return planned
    settings = _parsed(path, change.after, client)
    if not _is_ours(settings.get(_KEY)):
        return planned

    changes = [each for each in planned if each.path != path]
    saved = _text_of(before_file(folder))
    if saved:
        settings[_KEY] = _parsed(before_file(folder), saved, client)
    else:
        del settings[_KEY]
    changes.append(change._replace(after=json_like(change.after, settings)))
    if saved:
        changes.append(SettingsChange(before_file(folder), saved, ""))
    return changes


def _command_of(entry: object) -> str:
    return str(entry.get("command", "")) if isinstance(entry, dict) else ""


def _is_ours(entry: object) -> bool:
    return re.fullmatch(_OURS, _command_of(entry)) is not None


def _text_of(path: Path) -> str:
    data = read_bytes(path) or b""
    if isinstance(data, Unreadable):
        raise Failure(f"{path}: {data.why}; nothing was written")
    return decode(data)


def _parsed(path: Path, text: str, client: str) -> Table:
    prepare = without_comments if client in _TAKE_COMMENTS else str
    settings = parse_json(text.encode("utf-8", "surrogateescape"), prepare)
    if isinstance(settings, Unreadable):
        raise Failure(f"{path}: {settings.why}; nothing was written")
    return settings
