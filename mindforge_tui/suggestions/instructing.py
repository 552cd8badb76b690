"""Does a sentence tell the assistant how to work, as against what to do, or what went wrong?"""

import re
from enum import IntEnum

from mindforge_tui.text.stems import STOP_WORDS, words_in


class Force(IntEnum):
    NONE = 0  # a task, a question, a report, a paste
    MAYBE = 1  # a request, or a language that we do not know. It counts only if it rides on different tasks
    CLEAR = 2  # its words say that it is about how or when


_LEAD = (
    r"(?:(?:ok(?:ay)?|yes|yeah|yep|no(?=,)|great|good|nice|alright|also|and|but|so|then|now|oh|just|again|note|important"
    r"|btw|ps|remember(?=[:,]))\b[\s,:.!-]*)*"
)
_ASKING = (
    r"(?:please,? |pls |(?:can|could|would) you (?:please )?|let'?s |i(?: want| need| would like|'d like)(?: you)? to "
    r"|you (?:should|must|need to|have to) |we (?:should|must|need to) |feel free to |try to |be sure to )*"
)
# Verbs that ask for a manner of working. Those that ask for a piece of work, such as fix and add, are not here.
_MANNER = (
    r"(?:use|ask|explain|keep|be|follow|think|wait|reply|respond|answer|speak|talk|walk|tell|show|search|check|verify"
    r"|validate|confirm|run|test|write|update|commit|include|stick|stay|leave|prefer|focus|work|plan|read|sign|put"
    r"|reference|mention|summari[sz]e|document|bump|format|lint|give|provide|do|start|name|squash|rebase|ultrathink)\b"
)
_FORBIDS = (
    r"(?:(?:don'?t|do not|never|not) (?!know|see|think|understand|have|get|like|remember|care|mind|worry|sure|work)\w"
    r"|avoid\b|stop \w+ing\b|no (?:more )?[\w-]+(?: [\w-]+)?(?: yet| please|,| in | for now|[.!]?$))"
)
_STANDING = (
    r"\b(?:always|from now on|going forward|in (?:the )?future|next time|every time|each time|as usual|remember to"
    r"|don'?t forget|make sure (?:to|you)|instead of|rather than|as much as (?:possible|you can)"
    r"|when(?:ever)? (?:you(?:'re| are)? )?(?:done|finished))\b"
)
_ORDERING = (
    r"\b(?:before (?:you |we )?\w+|after (?:each|every|you|\w+ing)|first(?= ?[.,!(]|$| and| then| before))"
    r"|,? (?:not|never) [\w`]"
)
_OPENS_AS_A_RULE = rf"{_STANDING}|before |after (?:each|every|you)|when(?:ever)? you |only {_MANNER}|prefer "
_UPKEEP = r"(?:update|bump) (?:the |our )?@?(?:change ?log|release ?notes|readme|docs|documentation|version)"
_IN_OTHER_LANGUAGES = (
    r"\b(?:sempre|nunca|antes de|siempre|immer|niemals|bevor|keinen?|toujours|jamais|avant de|всегда|никогда)\b"
    r"|必ず|しないで|禁止|不要|务必|始终|항상|하지 마"
)
_NOT_PROSE = r"://|[{};=<>|\\]|::|\w\(|\d{3}|\w\.\w{1,4}:\d|\t|  |\[REDACTED|\[redacted"
_REPORTS = r"\b(?:errors?|fail(?:s|ed|ing|ure)|broken|crash\w*|still|seeing|luck|problem|idea|difference)\b|^no change"
# These open like an order and are none.
_TURNS_OF_SPEECH = (
    r"not \w|no (?:worries|rush|dice|good|joy|way|output|response|results?|effect)\W*$|no .*\bfound\b"
    r"|don'?t bother\W*$"
)
_TELLS_WHAT_HAPPENED = (
    r"always (?:the|an?) |(?:before|after) (?:it|that|this|you \w{3,}ed)\b|(?:every|each) time (?:i|it) [^,]*$"
    r"|instead of .*\bi (?:get|got|see)\b|.*\bnothing happens"
)
_STEERS_THIS_TURN = (
    r"\w+ (?:it|that|this|going|less|why|option \w+)(?: in mind| to me| again| out| as is| another \w+)?\W*$"
    r"|do (?:the same|what you)|wait a |(?:check|read) the (?:attached|screenshot|image)"
)
_HINT_OF_A_TOOL = r"show \d+ more|use it to (?:show|see|update) |(?:re-?)?run .* for more (?:details|info\w*)\W*$"
_NEXT_ORDER = rf"(?:,\s*|\s+(?=and |then |but ))(?:and |then |but )*(?={_ASKING}(?:{_MANNER}|{_FORBIDS}))(?!not )"
_NEXT_CLAUSE = rf"\s+-+\s+|\s*;\s+|, (?=i\b)|{_NEXT_ORDER}"
# What follows one of these belongs to it.
_CONDITIONS = r"(?i)(?:before|after|when|whenever|if|once|always|never|from now|next time|use)\b"
_MOST_WORDS = 32


def clauses_in(sentence: str) -> list[str]:
    """As in "fix it, and don't write tests yet". Each is without the words that only lead up to it."""
    sentence = _without_lead(sentence.replace("’", "'"))
    if re.match(_CONDITIONS, sentence) and " - " not in sentence:
        return [sentence]
    clauses = (_without_lead(clause) for clause in re.split(_NEXT_CLAUSE, sentence, flags=re.IGNORECASE))
    return [clause for clause in clauses if clause]


def force_of(clause: str) -> Force:
    text = re.sub(r"`[^`]*`", "it", clause.lower()).strip("* ")
    if text.count(" ") > _MOST_WORDS or text.endswith(":") or re.search(_NOT_PROSE, text):
        return Force.NONE
    request = re.sub(rf"^{_ASKING}(?:also |just )?", "", text)
    is_a_question = text.endswith("?") and request == text
    if is_a_question or _only_sounds_like_one(text, request):
        return Force.NONE
    if re.match(_FORBIDS, request):
        is_a_report = request.startswith(("no ", "not ")) and re.search(_REPORTS, request)
        return Force.NONE if is_a_report else Force.CLEAR
    asks_for_a_manner = re.match(_MANNER, request) is not None
    opens_as_a_rule = re.match(_OPENS_AS_A_RULE, request) is not None
    is_a_request = asks_for_a_manner or request != text
    if opens_as_a_rule or re.match(_UPKEEP, request) or (is_a_request and re.search(_STANDING, request)):
        return Force.CLEAR
    if (asks_for_a_manner and re.search(_ORDERING, request)) or re.search(_IN_OTHER_LANGUAGES, text):
        return Force.CLEAR
    if asks_for_a_manner or re.match(r"i (?:want|prefer|like|expect) ", text) or _is_not_english(text):
        return Force.MAYBE
    return Force.NONE


def _only_sounds_like_one(text: str, request: str) -> bool:
    """`request` is the text without a "please" or a "can you"."""
    if re.match(f"{_TURNS_OF_SPEECH}|{_TELLS_WHAT_HAPPENED}", text):
        return True
    if text == request and re.match(_HINT_OF_A_TOOL, text):
        return True
    return re.match(rf"(?:don'?t |do not )?(?:{_STEERS_THIS_TURN})", request) is not None


def _without_lead(text: str) -> str:
    return re.sub(rf"(?i)^{_LEAD}", "", text.strip())


def _is_not_english(text: str) -> bool:
    words = words_in(text)
    letters = [character for character in text if character.isalpha()]
    if sum(not letter.isascii() for letter in letters) * 2 > len(letters):
        return True
    return len(words) >= 4 and STOP_WORDS.isdisjoint(word for word in words if len(word) > 2) and text[0].isalpha()
