"""Is the person correcting the assistant? A miss is better than a false alarm."""

import re

from mindforge_tui.agreement.prompts import typed_by_person
from mindforge_tui.agreement.tone import outside_code
from mindforge_tui.base.config import Config
from mindforge_tui.base.patterns import search_patterns
from mindforge_tui.base.verdict import Problem

_LONGEST = 4000
# Each pattern sits behind a word that it cannot match without: compiling them all would slow every prompt.
_PATTERNS = (
    ("never", r"\bi never (?:asked|said|told you|wanted)\b"),
    ("ask", r"(?:\b(?:i|we) |^|(?<=[.!?,] ))(?:didn'?t|did not) ask\b"),
    ("not what", r"\bnot what i (?:said|asked|meant|wanted)\b"),
    ("we", r"\bwe(?:'ve| have)? (?:already )?(?:discussed|talked about|been over|agreed on) (?:this|that)\b"),
    ("told you", r"\bi(?:'ve| have)? (?:already |just )?told you\b"),
    ("following", r"\b(?:not|aren'?t) following (?:our|my)\b"),
    ("work like", r"\bwe (?:don'?t|do not) work like\b"),
    ("many times", r"\bhow many times\b(?= (?:do|have|must|did|will) (?:i|we)\b| *(?:[?!.]|$))"),
    ("keep", r"\byou keep (?:forgetting|ignoring|doing|using|adding|making)\b|\bwhy do you keep\b"),
    ("once again", r"\bonce again(?=,? (?:you|i have to)\b)|(?:^|(?<=[.!?] ))once again\b"),
    ("stop", r"(?:^|(?<=[.!?,] )|(?<=please )|(?<=just )|(?<=you ))stop (?:doing|using|with)\b"),
    ("you", r"(?<!if )(?<!case )(?<!have )(?<!what )(?<!anything )\byou (?:forgot|missed|ignored)\b"),
    ("the mark", r"\bmissing the mark\b"),
    ("", r"\b(?:wtf|ffs|damn ?it|dammit|goddamn\w*|fuck\w*|for god'?s sake)\b"),
)


def correction_in(config: Config, prompt: str) -> tuple[str | None, list[Problem]]:
    """The words that make it one."""
    text = outside_code(typed_by_person(prompt))[:_LONGEST].replace("’", "'")
    if not text or re.match(r"<|/[\w:-]+(\s|$)", text):
        return None, []
    lower = text.lower()
    for sign, pattern in _PATTERNS:
        if sign in lower and (match := re.search(pattern, text, re.IGNORECASE | re.MULTILINE)):
            return match[0], []
    return search_patterns(config.folder / "heard.local", text, re.IGNORECASE)
