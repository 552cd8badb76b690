"""Taking values out of a hook's payload. Clients change weekly, so nothing about its shape is assumed."""

import json
import re
from collections.abc import Mapping
from typing import Any

Payload = Mapping[str, Any]


def text_in(table: Any, *keys: str) -> str:
    """The first of these keys that holds text."""
    if not isinstance(table, dict):
        return ""
    for key in keys:
        value = table.get(key)
        if value and isinstance(value, str):
            return value
    return ""


def table_in(payload: Payload, key: str) -> Payload:
    value = payload.get(key)
    return value if isinstance(value, dict) else {}


def json_from(text: Any) -> Any:
    """None if it is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, TypeError, RecursionError):
        return None


def table_from(text: Any) -> Payload:
    """Empty unless it is a JSON object."""
    table = json_from(text)
    return table if isinstance(table, dict) else {}


def patched_files(patch: str) -> tuple[str, ...]:
    """The files that an `apply_patch` call names."""
    return tuple(re.findall(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)", patch, re.MULTILINE))
