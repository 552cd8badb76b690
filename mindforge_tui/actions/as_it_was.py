"""Leaving a settings file as we found it.

Taking our entries out undoes putting them in, but it cannot tell an empty table that we filled from one that we made.
So an install notes what was empty, and which folders it made. It notes no setting's value.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from mindforge_tui.assistants.json_edits import json_like, text_at, with_text_at
from mindforge_tui.assistants.settings_json import Table, parse_json, without_comments_or_last_commas
from mindforge_tui.assistants.setup import SettingsChange
from mindforge_tui.config.config import Config
from mindforge_tui.storage.writes import write_text
from mindforge_tui.system.files import text_or_empty

_RECORD = "mindforge-before-install.json"
_DEEPEST = 2  # `hooks`, and an event in it


class Found(NamedTuple):
    """One file, before we wrote to it."""

    was_absent: bool = False
    made_folders: tuple[str, ...] = ()  # the deepest first
    blank: str | None = None  # its text, if that was only space
    empties: tuple[tuple[list[str], str], ...] = ()  # the keys of each empty table or list, and how it was written


def found_at(config: Config, path: Path) -> Found:
    return _record(config).get(str(path), Found())


def note_before_install(config: Config, change: SettingsChange) -> None:
    record = _record(config)
    earlier = record.get(str(change.path), Found())
    if not os.path.lexists(change.path):
        missing = tuple(str(folder) for folder in change.path.parents if not os.path.lexists(folder))
        found = Found(was_absent=True, made_folders=missing)
    elif not change.before.strip():
        found = Found(blank=change.before)
    else:
        found = earlier._replace(empties=_empties(change, earlier))
    if found != earlier:
        record[str(change.path)] = found
        write_text(config.state, config.state / _RECORD, json.dumps(record) + "\n")


def restoring(config: Config, change: SettingsChange) -> SettingsChange:
    """An uninstall's change, which also puts back what was empty, and removes a file that is left with nothing."""
    found = found_at(config, change.path)
    if found.empties:
        return change._replace(after=_with_empties(change, found))
    if change.after.strip() not in ("", "{}"):
        return change
    if found.blank is not None:
        return change._replace(after=found.blank, keeps_the_file=True)
    if change.path.is_symlink() and change.path.suffix != ".js":
        return change._replace(after="{}\n" if change.path.suffix == ".json" else "", keeps_the_file=True)
    return change._replace(after="")


def remove_made_folders(config: Config, path: Path) -> None:
    """Whichever of our files they were made for."""
    made = {folder for found in _record(config).values() for folder in found.made_folders}
    for folder in path.parents:
        if str(folder) in made:
            with suppress(OSError):  # it is not empty
                folder.rmdir()


def _record(config: Config) -> dict[str, Found]:
    """Without it, an uninstall only takes an empty table too many."""
    try:
        return {path: Found(*fields) for path, fields in json.loads(text_or_empty(config.state / _RECORD)).items()}
    except (ValueError, TypeError, AttributeError):
        return {}


def _empties(change: SettingsChange, earlier: Found) -> tuple[tuple[list[str], str], ...]:
    """Those that this change fills, and those that an earlier one filled and that are still there."""
    before = _settings_in(change.before)
    after = _settings_in(change.after)
    filled = [keys for keys in _keys_of_empties(before, []) if _value_at(after, keys)]
    still_there = [(keys, text) for keys, text in earlier.empties if _value_at(before, keys) and keys not in filled]
    return (*still_there, *((keys, text_at(change.before, keys)) for keys in filled))


def _keys_of_empties(value: Any, keys: list[str]) -> Iterator[list[str]]:
    if value in ({}, []):
        yield keys
    elif isinstance(value, dict) and len(keys) < _DEEPEST:
        for key, inner in value.items():
            yield from _keys_of_empties(inner, [*keys, key])


def _with_empties(change: SettingsChange, found: Found) -> str:
    before = _settings_in(change.before)
    after = _settings_in(change.after)
    emptied = [(keys, text) for keys, text in found.empties if _value_at(before, keys) and not _value_at(after, keys)]
    for keys, written in emptied:
        table = after
        for key in keys[:-1]:
            table = table.setdefault(key, {})
        if keys:
            table[keys[-1]] = [] if written.startswith("[") else {}
    text = json_like(change.before, after)
    for keys, written in emptied:
        if text_at(text, keys) in ("{}", "[]"):
            text = with_text_at(text, keys, written)
    return text


def _settings_in(text: str) -> Table:
    """Empty for a file that is not JSON."""
    settings = parse_json(text.encode("utf-8", "surrogateescape"), without_comments_or_last_commas)
    return settings if isinstance(settings, dict) else {}


def _value_at(value: Any, keys: list[str]) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
