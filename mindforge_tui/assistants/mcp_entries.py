"""Our MCP server's entry in a client's settings. What the person added to it stays."""

import json
from pathlib import Path

from mindforge_tui.assistants.settings_json import Table, json_like, parse_json, table_at
from mindforge_tui.assistants.setup import SettingsChange
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.system.files import read_text
from mindforge_tui.system.program import program_words

NAME = "mindforge"


def command_entry() -> Table:
    program, *arguments = program_words()
    return {"command": program, "args": [*arguments, "mcp"]}


def in_json(path: Path, key: str, entry: Table, *, install: bool) -> SettingsChange:
    text = _text(path)
    settings = parse_json(text.encode("utf-8", "surrogateescape"))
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
    import tomlkit

    text = _text(path)
    try:
        document = tomlkit.parse(text)
    except tomlkit.exceptions.TOMLKitError as error:
        raise Failure(f"{path}: {error}; nothing was written") from None
    servers = document.setdefault(key, tomlkit.table(is_super_table=True))
    if not isinstance(servers, dict) or not isinstance(servers.get(NAME, {}), dict):
        raise Failure(f"{path}: {key}.{NAME} should be a table; nothing was written")

    present = servers.get(NAME, {})
    if install and any(present.get(name) != value for name, value in entry.items()):
        if NAME in servers:
            present.update(entry)
        else:
            servers[NAME] = entry
        return SettingsChange(path, text, tomlkit.dumps(document))
    if not install and NAME in servers:
        del servers[NAME]
        # The blank line that set our table off goes with it.
        return SettingsChange(path, text, tomlkit.dumps(document).rstrip("\n") + "\n")
    return SettingsChange(path, text, text)


def _text(path: Path) -> str:
    text = read_text(path)
    if isinstance(text, Unreadable):
        raise Failure(f"cannot read {path}: {text.why}")
    return text or ""
