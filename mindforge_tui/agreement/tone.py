"""Does a reply read like a form instead of like a colleague talking?"""

import re

from mindforge_tui.base.config import Config
from mindforge_tui.base.patterns import search_patterns
from mindforge_tui.base.verdict import Problem

_KINDS = (
    ("a section header", r"^#{1,4} \S"),
    ("a bold line used as a heading", r"^\*\*[^*\n]{3,70}\*\*:?[ \t]*$"),
    ("'Expected result'", r"\bExpected result\b|^[ \t]*Expected:"),
    ("a form label", r"^[ \t]*(?:Status|Summary|Recap|Next steps|Findings|Outcome):"),
    ("a status-report opener", r"\bwhere (?:it all|things|we) stands?\b"),
    ("a wrap-up phrase", r"\b(?:In summary|To summarize|In conclusion)\b"),
)


def outside_code(text: str) -> str:
    pieces = text.replace("\r\n", "\n").replace("\n~~~", "\n```").split("```")
    # After a fence that never closes, the text still counts.
    return "".join(pieces[::2]) + (pieces[-1] if len(pieces) % 2 == 0 else "")


def tone_of(config: Config, reply: str) -> tuple[list[str], list[Problem]]:
    """The kinds found, and the lines of tone.local that could not be used."""
    text = outside_code(reply)
    local, problems = search_patterns(config.folder / "tone.local", text, re.MULTILINE)
    kinds = [kind for kind, pattern in _KINDS if re.search(pattern, text, re.MULTILINE)]
    return [*kinds, *(["a local pattern"] if local is not None else [])], problems
