"""Our MCP server's entry in a client's settings. What the person added to it stays."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from mindforge_tui.assistants.json_edits import json_like
from mindforge_tui.assistants.settings_json import Table, parse_json, table_at
from mindforge_tui.assistants.setup import SettingsChange
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.system.files import present_text
from mindforge_tui.system.program import program_words

NAME = "mindforge"


def command_entry() -> Table:
    program, *arguments = program_words()
    return {"command": program, "args": [*arguments, "mcp"]}


def in_json(
    path: Path, key: str, entry: Table, *, install: bool, prepare: Callable[[str], str] = str
) -> SettingsChange:
    """`prepare` blanks what this client allows beyond JSON."""
    text = present_text(path)
    settings = parse_json(text.encode("utf-8", "surrogateescape"), prepare)
    if isinstance(settings, dict) and not isinstance(settings.get(key, {}), dict):
        settings = Unreadable(f'"{key}" should be an object')
    if isinstance(settings, Unreadable):
        by_hand = json.dumps({key: {NAME: entry}})
        raise Failure(f"{path}: {settings.why}; nothing was written. By hand, the entry is {by_hand}")

    servers = dict(settings.get(key, {}))
    if install:
        servers[NAME] = {**table_at(servers, NAME), **entry}
    else:
        servers.pop(NAME, None)
    if servers == settings.get(key, {}):
        return SettingsChange(path, text, text)
    after = {**settings, key: servers}
    if not servers:
        del after[key]
    return SettingsChange(path, text, json_like(text, after))


def in_toml(path: Path, key: str, entry: Table, *, install: bool) -> SettingsChange:
    """Comments and approvals stay as they are."""
    import tomllib

    import tomlkit

    text = present_text(path)
    try:
        document = tomlkit.parse(text)
    except tomlkit.exceptions.TOMLKitError as error:
        raise Failure(f"{path}: {error}; nothing was written") from None
    servers = document.setdefault(key, tomlkit.table(is_super_table=True))
    if not isinstance(servers, dict) or not isinstance(servers.get(NAME, {}), dict):
        raise Failure(f"{path}: {key}.{NAME} should be a table; nothing was written")

    present = servers.get(NAME, {})
    if install and NAME not in servers:
        appended = _with_table(text, tomlkit.dumps({key: {NAME: entry}}))
        if _is_toml(appended):  # it is not if the servers are an inline table
            return SettingsChange(path, text, appended)
        servers[NAME] = entry
        return SettingsChange(path, text, tomlkit.dumps(document))
    if install and any(present.get(name) != value for name, value in entry.items()):
        present.update(entry)
        return SettingsChange(path, text, tomlkit.dumps(document))
    if not install and NAME in servers:
        cut = _without_table(text, f"[{key}.{NAME}]")
        del servers[NAME]
        without = tomlkit.dumps(document)
        # The person may have added to our table, and then only the parser knows where it ends.
        is_all_of_it = _is_toml(cut) and tomllib.loads(cut) == tomllib.loads(without)
        return SettingsChange(path, text, cut if is_all_of_it else without)
    return SettingsChange(path, text, text)


def _with_table(text: str, table: str) -> str:
    """After a blank line. The file ends as it did, with or without a newline."""
    if not text:
        return table
    if text.endswith("\n"):
        return f"{text}\n{table}"
    return f"{text}\n\n{table.rstrip()}"


def _without_table(text: str, header: str) -> str:
    """Undoes `_with_table`, also when more has been written below."""
    lines = rf"{re.escape(header)}\ncommand = .*\nargs = .*"
    return re.sub(rf"\n\n{lines}\Z|(?:\A|(?<=\n)\n){lines}\n", "", text, count=1)


def _is_toml(text: str) -> bool:
    import tomllib  # a brief does without

    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True
