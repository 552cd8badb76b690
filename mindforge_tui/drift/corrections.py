"""Is the person correcting the assistant? A miss is better than a false alarm."""

import os
import re

from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.rules.prompts import own_lines, typed_by_person
from mindforge_tui.text.fences import outside_code

_LONGEST = 4000
# Each pattern sits behind a word that it cannot match without: compiling them all would slow every prompt.
_START = r"(?:^|(?<=[.!?] ))"
_NO_CONDITION = "".join(
    f"(?<!{word} )" for word in ["if", "case", "have", "what", "anything", "whether", "sure", "can", "that", "think"]
)
_PATTERNS: tuple[tuple[tuple[str, ...], str], ...] = (
    (("i never",), r"\bi never (?:asked|said|told you|wanted)\b"),
    (("t ask",), r"(?:\b(?:i|we) |^|(?<=[.!?,] ))(?:didn'?t|did not) ask\b"),
    (("not what",), r"\bnot what i (?:said|asked|meant|wanted)\b"),
    (
        ("discussed", "talked about", "been over", "agreed on"),
        r"\bwe(?:'ve| have)? (?:already )?(?:discussed|talked about|been over|agreed on) (?:this|that)\b"
        r"(?! (?:at|with|in|on|during|and decided)\b)",
    ),
    (
        ("told you",),
        # "I told you about the outage" only points back at something, unless it comes with "already" or "before".
        r"(?<!sorry, )(?<!sorry )\bi(?:'ve| have)? (?:already told you|(?:just )?told you(?! (?:the )?wrong)"
        r"(?! (?:about|of)\b(?![^.!?\n]*\b(?:already|before|twice|times)\b)))\b",
    ),
    (("following",), rf"(?:{_START}|\byou(?:'re| are) (?:still )?|\byou )(?:not|aren'?t) following (?:our|my)\b"),
    (("work like",), r"\bwe (?:don'?t|do not) work like\b"),
    (
        ("many times",),
        r"\bhow many times\b(?= (?:do|have|must|did|will) (?:i|we) (?:have to|need to|told|tell|sa[iy]|ask|been)"
        r"| *(?:[?!.]|$))",
    ),
    (
        ("you keep",),
        rf"{_NO_CONDITION}\byou keep (?:forgetting|ignoring|doing|using|adding|making)\b|\bwhy do you keep",
    ),
    (("once again",), r"\bonce again(?=,? (?:you|i have to)\b)|\Aonce again\b(?!,? (?:great|good|nice|thank|well))"),
    (
        ("stop ",),
        rf"(?:{_START}|(?<=please )|(?<=just )|(?<=you )|(?<=no, ))stop "
        r"(?:doing|using|with (?:the|all|th[eo]se)|adding|asking|apologi[sz]ing|creating|guessing|repeating)\b",
    ),
    (("you forgot", "you missed", "you ignored"), rf"{_NO_CONDITION}\byou (?:forgot|missed|ignored)\b"),
    (("the mark",), r"\bmissing the mark\b"),
    (
        ("no,", "no.", "no!", "no -", "no —", "nope", "wrong", "no use", "no do"),
        r"\A(?:no|nope|wrong)(?:,? no)*(?: ?[,.!—-]+ *| (?=use|don))(?:please )?(?:always|stop|i (?:said|meant|asked)"
        r"|use(?! (?:your|what|which|any|either|for|of|in|case|option|\w+ing|the (?:\w+ (?:one|option)|former|latter)))"
        r"|(?:don'?t|do not|never)(?! (?:worry|bother|mind|think|know|need|care|seen|heard|had|done|\w\w+ed\b))"
        r"|that(?:'s| is) (?:wrong|not (?:how|what|right))|we (?:use|don'?t|do not|never|always)|not like that)\b",
    ),
    (("t use",), r"\A(?:please )?(?:don'?t|do not) use \S+(?: here)?[,;.] use\b"),
    (("said",), rf"{_START}i (?:already |just )?said\b(?= (?:to|not|no|don'?t|do not|never|always|use)\b|[:,])"),
    (("asked you",), r"\bi(?:'ve| have)? (?:already asked you|asked you not to)\b"),
    (("supposed to",), r"\byou(?:'re| are| were)(?: not|n'?t) supposed to\b"),
    (
        (" again",),
        r"\byou(?:'ve| have)? (?:did|done) (?:it|that) again\b|\Ayou(?:'re| are) \w+ing \S+ again\b"
        r"|\b(?:don'?t|do not|never) (?:ever )?do th\w+ again\b",
    ),
)
_ANGER_SIGNS = ("wtf", "ffs", "dam", "fuck", "sake")
_ANGER = r"\b(?:wtf|ffs|damn ?it|dammit|goddamn\w*|fuck\w*|for god'?s sake)\b"
# What is quoted is someone else's words, or words about words.
_QUOTED = r'`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|^>.*' r"|(?<!\w)'[^'\n]+'(?!\w)"
# So is the rest of a clause after "the error says" or "the linter complains that".
_REPORTED = (
    r"(?:\b(?:says|reads|claims|complains|warns|prints|tells me|telling me|complaining)"
    r"|(?<!\bi )(?<!\bwe )(?<!\byou )(?<!i'm )(?<!just )(?<!already )(?<!'ve )(?<!have )"
    r"\b(?:said|saying|told me|complained|warned))\b[:,]?(?:(?! but )[^.,;!?\n])*"
)
_MARKUP = r"<(?!private>)(\w+)[^<>]*>[^<>]*</\1>"  # what they mark as private is still theirs
_NOT_THEIR_OWN = f"{_QUOTED}|{_REPORTED}|{_MARKUP}"


def correction_in(config: Config, prompt: str, *, anger: bool = True) -> tuple[str | None, list[Problem]]:
    """The words that make it one. Without `anger`, swearing alone is none: it may be at a bug."""
    text = text_to_judge(typed_by_person(prompt, pastes=False))
    if not text:
        return None, []
    words = correcting_words(text, anger=anger)
    if words:
        return words, []
    local_patterns = config.folder / "heard.local"
    if not os.path.exists(local_patterns):
        return None, []
    from mindforge_tui.system.patterns import search_patterns

    return search_patterns(local_patterns, text, re.IGNORECASE)


def text_to_judge(typed: str) -> str:
    """Its opening, without fenced code. Empty for a slash command."""
    text = outside_code(typed)[:_LONGEST].replace("’", "'")
    if text and _is_slash_command(text):
        return ""
    return text


def correcting_words(text: str, *, anger: bool) -> str | None:
    lower = text.lower()
    patterns = [pattern for signs, pattern in _PATTERNS if any(sign in lower for sign in signs)]
    if anger and any(sign in lower for sign in _ANGER_SIGNS):
        patterns.append(_ANGER)
    if not patterns:
        return None
    own_words = re.sub(_NOT_THEIR_OWN, "...", "\n".join(own_lines(text)), flags=re.IGNORECASE | re.MULTILINE)
    for pattern in patterns:
        match = re.search(pattern, own_words, re.IGNORECASE | re.MULTILINE)
        if match:
            return match[0]
    return None


def _is_slash_command(text: str) -> bool:
    """A path has a second slash."""
    return text[0] == "/" and "/" not in text.split()[0][1:]
