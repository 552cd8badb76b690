"""Does a reply read like a form instead of like a colleague talking?"""

import re
from pathlib import Path

from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.system.patterns import search_patterns
from mindforge_tui.text.fences import outside_code

_KINDS = (
    ("a section header", r"^#{1,4} \S"),
    ("a bold line used as a heading", r"^\*\*[^*\n]{3,70}\*\*:?[ \t]*$"),
    ("'Expected result'", r"\bExpected result\b|^[ \t]*Expected:"),
    ("a form label", r"^[ \t]*(?:Status|Summary|Recap|Next steps|Findings|Outcome):"),
    ("a status-report opener", r"\bwhere (?:it all|things|we) stands?\b"),
    ("a wrap-up phrase", r"\b(?:In summary|To summarize|In conclusion)\b"),
)


def tone_log(config: Config) -> Path:
    return config.state / "tone.log"


def tone_of(config: Config, reply: str) -> tuple[list[str], list[Problem]]:
    """The kinds found, and the lines of tone.local that could not be used."""
    text = outside_code(reply)
    local_match, problems = search_patterns(config.folder / "tone.local", text, re.MULTILINE)
    kinds = [kind for kind, pattern in _KINDS if re.search(pattern, text, re.MULTILINE)]
    if local_match is not None:
        kinds.append("a local pattern")
    return kinds, problems
