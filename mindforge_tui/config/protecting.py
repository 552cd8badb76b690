"""The settings that protect the person. A mistake in a file never switches one of them off."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from mindforge_tui.config.settings import Settings, read_value

_A_CENTURY = 36500

# For each, what holds while it is in doubt. Nothing expires meanwhile: that could not be taken back.
IN_DOUBT: dict[str, dict[str, Any]] = {
    "offline": {"offline": True},
    "github_api": {"offline": True},
    "base_url": {"offline": True},
    "provider": {"provider": ""},
    "capture": {"capture": False},
    "capture_off": {"capture": False},
    "capture_days": {"capture_days": _A_CENTURY},
    "history": {"history": False},
    "history_days": {"history_days": _A_CENTURY},
    "auto_accept": {"auto_accept": False},
    "meaning_model": {"meaning_model": "off"},
}
# Loosely, as the line may be the broken one.
_STATEMENT = r"""(?im)^[ \t"']*(?:export +)?(?:mindforge_)?([a-z_-]+)["']?[ \t]*[=:]?[ \t]*(\[[^\]]*\]|.*)"""
# What stands before a key of an inner table: `privacy.capture`, `privacy = {capture = false}`.
_BEFORE_AN_INNER_KEY = r"(?m)^[ \t]*(?:[\w-]+\.)+|[{,](?= *[\w-]+ *=)"
_NEGATION = r"(?i)^(?:no|dont|disable)[_-]"


def protective_values(names: Collection[str]) -> dict[str, Any]:
    return {key: value for name in names for key, value in IN_DOUBT.get(name, {}).items()}


def protections_in(table: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a file's settings that hold something back."""
    names = [name for name in table if name in IN_DOUBT and name not in ("provider", "base_url")]
    return {name: table[name] for name in names if not _plainly_opens(name, str(table[name]).lower())}


def doubted_in(text: str, understood: Collection[str], last_good_text: str = "") -> list[str]:
    """The protecting settings that a file with a mistake may have meant to change.

    `understood` are the names of its lines that did take effect.
    """
    unchanged = set(_statements_in(last_good_text))
    doubted = []
    for spelled, value in _statements_in(text):
        if spelled in understood or (spelled, value) in unchanged:
            continue
        plain = re.sub(_NEGATION, "", spelled)
        name = _meant(plain)
        if name in IN_DOUBT and (plain != spelled or not _plainly_opens(name, value)):
            doubted.append(name)
    return doubted


def in_words(values: Mapping[str, Any]) -> str:
    """What the person is told of these values."""
    words = {
        "offline": "offline is on",
        "provider": "no provider is asked",
        "capture": "capture is off",
        "history": "history is off",
        "capture_days": "no event expires",
        "history_days": "no history expires",
        "auto_accept": "auto_accept is off",
        "meaning_model": "meaning_model is off",
    }
    return ", ".join(words[name] for name in words if name in values)


def _statements_in(text: str) -> list[tuple[str, str]]:
    return re.findall(_STATEMENT, re.sub(_BEFORE_AN_INNER_KEY, "\n", text))


def _meant(spelled: str) -> str:
    from difflib import get_close_matches

    close = get_close_matches(spelled.lower().replace("-", "_"), Settings._fields, n=1, cutoff=0.75)
    return close[0] if close else ""


def _plainly_opens(name: str, written: str) -> bool:
    """As `offline = false` does: whoever wrote that did not mean to be protected."""
    protective = IN_DOUBT[name].get(name)
    if not isinstance(protective, bool):
        return False
    try:
        return bool(read_value(name, written.partition("#")[0].strip(" \t\"'"), Path()) != protective)
    except ValueError:
        return False
