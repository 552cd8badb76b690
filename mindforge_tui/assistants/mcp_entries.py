"""Our MCP server's entry in a client's settings."""

import json
import re
from pathlib import Path

from mindforge_tui.assistants.health import Broken, Table, parse_json
from mindforge_tui.assistants.installing import SettingsChange, json_like
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.system.files import read_text
from mindforge_tui.system.program import program_words

NAME = "mindforge"


def command_entry() -> Table:
    program, *arguments = program_words()
    return {"command": program, "args": [*arguments, "mcp"]}


def _text(path: Path) -> str:
    if isinstance(text := read_text(path) or "", Unreadable):
        raise Failure(f"cannot read {path}: {text.why}")
    return text


def in_json(path: Path, key: str, entry: Table | None) -> SettingsChange:
    """Without an entry, ours is removed. What the person added to it stays."""
    text = _text(path)
    settings = parse_json(text.encode("utf-8", "surrogateescape"))
    if isinstance(settings, Broken) or not isinstance(servers := settings.get(key, {}), dict):
        why = settings.why if isinstance(settings, Broken) else f'"{key}" should be an object'
        raise Failure(f"{path}: {why}; nothing was written. By hand, the entry is {json.dumps({key: {NAME: entry}})}")
    present = servers[NAME] if isinstance(servers.get(NAME), dict) else {}
    wanted = {**servers, NAME: {**present, **entry}} if entry else {k: v for k, v in servers.items() if k != NAME}
    after = {**settings, key: wanted} if wanted else {k: v for k, v in settings.items() if k != key}
    return SettingsChange(path, text, text if wanted == servers else json_like(text, after))


def in_toml(path: Path, entry: Table | None) -> SettingsChange:
    """As text, so that comments and approvals stay as they are."""
    import tomllib

    import tomli_w

    def servers(toml: str) -> Table:
        try:
            return dict(tomllib.loads(toml).get("mcp_servers", {}))
        except (ValueError, TypeError) as error:
            raise Failure(f"{path}: {error}; nothing was written") from None

    text = _text(path)
    present = servers(text).get(NAME)
    if (wanted := entry and {**(present or {}), **entry}) == present:
        return SettingsChange(path, text, text)
    ours = rf"\n?^\[mcp_servers\.{NAME}(?:\.[^\]\n]+)?\].*(?:\n(?![\[#]).+|\n\])*\n?"
    after = re.sub(ours, "", text, flags=re.MULTILINE)
    if wanted:
        after += "\n" * (bool(after) + (after[-1:] not in "\n")) + tomli_w.dumps({"mcp_servers": {NAME: wanted}})
    if servers(after) != {
        **{k: v for k, v in servers(text).items() if k != NAME},
        **({NAME: wanted} if wanted else {}),
    }:
        raise Failure(f"{path}: the {NAME} entry is not a table of its own; change it by hand")
    return SettingsChange(path, text, after or "\n")
