"""A client's JSON settings: read as the client reads them."""

import json
import re
from collections.abc import Callable
from typing import Any

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.text.text import one_line

Table = dict[str, Any]

# Strings are matched first, so that a `//` inside one stays.
_COMMENTS = r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/'
_LAST_COMMAS = r'("(?:\\.|[^"\\])*")|,(?=\s*[]}])'


def parse_json(data: bytes, prepare: Callable[[str], str] = str) -> Table | Unreadable:
    try:
        written = data.decode("utf-8-sig")
        text = prepare(written)
        if written.strip() and not text.strip():
            return Unreadable("it holds only comments; write {} below them")
        settings = json.loads(text, parse_constant=_refuse) if text.strip() else {}
    except UnicodeError:
        return Unreadable("it is not saved as UTF-8")
    except json.JSONDecodeError as error:
        is_comment = text.startswith(("//", "/*"), error.pos)
        what = "a comment is not JSON" if is_comment else error.msg
        return Unreadable(f"line {error.lineno}, column {error.colno}: {what}")
    except (RecursionError, ValueError):
        return Unreadable("it is not JSON that can be read")
    if not isinstance(settings, dict):
        return Unreadable(f"line 1: it holds {one_line(text)[:20]}, not an object")
    if not isinstance(settings.get("hooks", {}), dict):
        return Unreadable('"hooks" should be an object')
    return settings


def _refuse(word: str) -> None:
    raise ValueError(f"{word} is not JSON")


def without_comments(text: str) -> str:
    """Every character keeps its place."""
    if "/" not in text:
        return text
    return re.sub(_COMMENTS, lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), text, flags=re.DOTALL)


def without_comments_or_last_commas(text: str) -> str:
    return re.sub(_LAST_COMMAS, lambda match: match[1] or " ", without_comments(text))


def table_at(settings: Table, *keys: str) -> Table:
    """Empty where there is none."""
    for key in keys:
        inner = settings.get(key)
        settings = inner if isinstance(inner, dict) else {}
    return settings
