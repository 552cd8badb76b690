"""Regular expressions that a person wrote, which may be invalid or never end."""

import re
from pathlib import Path

from mindforge_tui.base.problem import Problem
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.system.time_limit import HAS_ALARM, OutOfTime, time_limit
from mindforge_tui.text.text import composed, content_lines

_SECONDS_EACH = 0.3


class BadPattern(Exception):
    """The message goes on from "it"."""


def why_not_a_regex(pattern: str) -> str:
    try:
        re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        return f"is not a regular expression: {error}"
    return ""


def search(pattern: str, text: str, flags: int) -> str | None:
    """What matched."""
    why = why_not_a_regex(pattern)
    if why:
        raise BadPattern(why)
    if not HAS_ALARM:
        return _search_without_alarm(pattern, text, flags)
    try:
        with time_limit(_SECONDS_EACH):
            match = re.search(pattern, text, flags)
    except OutOfTime:
        raise BadPattern("took too long") from None
    return match[0] if match else None


def _search_without_alarm(pattern: str, text: str, flags: int) -> str | None:
    """While `re` searches, no other thread runs that could stop it. The `regex` package keeps its own time."""
    import regex

    try:
        match = regex.search(pattern, text, flags, timeout=_SECONDS_EACH)
    except TimeoutError:
        raise BadPattern("took too long") from None
    except regex.error as error:
        raise BadPattern(f"is not a regular expression: {error}") from None
    return match[0] if match else None


def search_patterns(path: Path, text: str, flags: int) -> tuple[str | None, list[Problem]]:
    """A file has one a line. What the first matching one matched; one that is invalid or too slow is reported."""
    problems: list[Problem] = []
    patterns = composed(text_or_empty(path)).replace("\xa0", " ")  # as pasted from a web page
    text = composed(text)
    for number, pattern in content_lines(patterns):
        try:
            matched = search(pattern.strip(), text, flags)
        except BadPattern as why:
            problems.append(Problem(str(path), f"skipped, as it {why}", number))
            continue
        if matched is not None:
            return matched, problems
    return None, problems
