"""Does a sentence tell the assistant how to work, as against what to do, or what went wrong?"""

import re
from enum import IntEnum

from mindforge_tui.suggestions.languages import is_a_remark, is_not_english, states_a_rule, task_and_rider


class Force(IntEnum):
    NONE = 0  # a task, a question, a report, a paste
    MAYBE = 1  # a request, or a language that we do not know. It counts only if it rides on different tasks
    CLEAR = 2  # its words say that it is about how or when


_LEAD = (
    r"(?:(?:ok(?:ay)?|yes|yeah|yep|no(?=,)|great|good|nice|alright|also|and|but|so|then|now|oh|just|again|note"
    r"|important|btw|ps|remember(?=[:,]))\b[\s,:.!-]*)*"
)
_ASKING = (
    r"(?:please,? |pl[sz] |(?:can|could|would) (?:you|u) (?:please |pl[sz] )?|let'?s "
    r"|i(?: want| need| would like|'?d like)(?: you)? to |you (?:should|must|need to|have to) "
    r"|we (?:should|must|need to) |we (?=use|always|never|only)|feel free to |try to |be sure to )*"
)
# Verbs that ask for a manner of working. Those that ask for a piece of work, such as fix and add, are not here.
_MANNER = (
    r"(?:use|ask|explain|keep|be|follow|think|wait|reply|respond|answer|speak|talk|walk|tell|show|search|check|verify"
    r"|validate|confirm|run|test|write|update|commit|include|stick|stay|leave|prefer|focus|work|plan|read|sign|put"
    r"|reference|mention|summari[sz]e|document|bump|format|lint|give|provide|do|start|name|squash|rebase|ultrathink)\b"
)
# These ask for a piece of work, unless what they ask for is part of any work: "add type hints", "make a new branch".
_WORK = r"(?:add|make|create|open|activate|install|push|pull|look|remove|clean|save|go|take|set|switch|start)\b"
_PRACTICE = (
    r"\b(?:type (?:hints|annotations)|docstrings?|jsdoc|changesets?|(?:unit|regression|failing) tests?|worktree|v?env"
    r"|(?:new|feature|separate) branch|draft|minimal|step by step|at a time|backup|todo list)\b"
)
_FORBIDS = (
    r"(?:(?:don'?t|do not|never|not) (?!know|see|think|understand|have|get|like|remember|care|mind|worry|sure|work)\w"
    r"|(?:no|you (?:don'?t|do not)) need to (?!worry)|avoid\b|without \w+ing\b|(?:leave out|omit) |stop \w+ing\b"
    r"|no (?:more )?[\w-]+(?: [\w-]+)?(?: yet| please|,| in | for now|[.!]?$))"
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
_OPENS_AS_A_RULE = rf"{_STANDING}|before |after (?:each|every|you)|when(?:ever)? you |prefer "
_ONLY = rf"only (?:{_MANNER}|change|touch|edit|modify|fix)|(?:change|touch|edit|modify) only "
_UPKEEP = r"(?:update|bump) (?:the |our )?@?(?:change ?log|release ?notes|readme|docs|documentation|version)"
_WISH = r"i (?:want|prefer|like|expect) |(?:[\w-]+,? ){2,4}(?:please|pl[sz])\W*$"
_NOT_PROSE = r"://|[{};=<>|\\]|::|\w\(|\d{3}|\w\.\w{1,4}:\d|\t|  |\[REDACTED|\[redacted"
_REPORTS = r"\b(?:errors?|fail(?:s|ed|ing|ure)|broken|crash\w*|still|seeing|luck|problem|idea|difference)\b|^no change"
# These open like an order and are none.
_TURNS_OF_SPEECH = (
    r"not \w|no (?:worries|rush|dice|good|joy|way|output|response|results?|effect|preference|clue|thanks|need)\W*$"
    r"|no .*\bfound\b|don'?t bother\W*$"
)
_TELLS_WHAT_HAPPENED = (
    r"always (?:the|an?) |(?:before|after) (?:it|that|this|you \w{3,}ed)\b|(?:every|each) time (?:i|it) [^,]*$"
    r"|instead of .*\bi (?:get|got|see)\b|.*\bnothing happens"
)
_STEERS_THIS_TURN = (
    r"\w+ (?:it|that|this|going|less|why|option \w+)(?: in mind| to me| again| out| as is| another \w+)?\W*$"
    r"|do (?:the same|what you)|wait a |(?:check|read) the (?:attached|screenshot|image)"
)
_HINT_OF_A_TOOL = (
    r"show \d+ more|use it to (?:show|see|update) |(?:re-?)?run .* for more (?:details|info\w*)\W*$"
    r"|(?:use|(?:re-?)?run) (?:\w+ ){0,2}--\w.* (?:to|for) \w|(?:re-?)?run .* to (?:see|get|fix|address) "
)
_NEXT_ORDER = (
    rf"(?:,\s*|\s+(?=and |then |but |so ))(?:and |then |but |so )*"
    rf"(?={_ASKING}(?:{_MANNER}|{_FORBIDS}|{_WORK}|{_STANDING}))(?!not )"
)
# With nothing between the task and the order: "fix the footer pls use tabs".
_RUN_ON = r"(?<!you)(?<!\bu)(?<!\band)(?<=\w) (?=(?:please|pl[sz]) \w+ \w|make sure |remember to |don'?t forget )"
_NEXT_CLAUSE = rf"\s+-+\s+|\s*;\s+|, (?=i\b)|{_NEXT_ORDER}|{_RUN_ON}"
# What follows one of these belongs to it.
_CONDITIONS = r"(?i)(?:before|after|when|whenever|if|once|always|never|from now|next time|use)\b"
_REASON = r"(?i),? (?:because|since|so that|otherwise) .*"
_TOOL_AND_PURPOSE = rf"(?i)^({_ASKING}use (?:[\w@-]+ ){{1,3}}?)(?:to|for) (?!.*\b(?:not|never|instead)\b).*"
_MOST_WORDS = 32

# Every clause of the history goes through these.
_LEADING = re.compile(rf"(?i)^{_LEAD}")
_POLITENESS = re.compile(rf"^{_ASKING}(?:also |just )?")
_ASKS_FOR_A_MANNER = re.compile(rf"{_MANNER}|{_WORK}.*{_PRACTICE}|(?:with |one \w+ )?{_PRACTICE}")


def clauses_in(sentence: str) -> list[str]:
    """As in "fix it, and don't write tests yet". Each is without the words that only lead up to it."""
    sentence = _without_lead(sentence.replace("’", "'"))
    if re.match(_CONDITIONS, sentence) and " - " not in sentence:
        return [sentence]
    if sentence and is_not_english(sentence.lower()):
        return task_and_rider(sentence)
    clauses = (_without_lead(clause) for clause in re.split(_NEXT_CLAUSE, sentence, flags=re.IGNORECASE))
    return [clause for clause in clauses if clause]


def force_of(clause: str) -> Force:
    text = re.sub(r"`[^`]*`", "it", clause.lower()).strip("* ")
    if text.count(" ") > _MOST_WORDS or text.endswith(":") or re.search(_NOT_PROSE, text):
        return Force.NONE
    request = _POLITENESS.sub("", text)
    is_a_question = text.endswith("?") and request == text
    if is_a_question or _only_sounds_like_one(text, request):
        return Force.NONE
    if re.match(_FORBIDS, request):
        is_a_report = request.startswith(("no ", "not ")) and re.search(_REPORTS, request)
        return Force.NONE if is_a_report else Force.CLEAR
    asks_for_a_manner = _ASKS_FOR_A_MANNER.match(request) is not None
    opens_as_a_rule = re.match(f"{_OPENS_AS_A_RULE}|{_ONLY}", request) is not None
    is_a_request = asks_for_a_manner or request != text
    if opens_as_a_rule or re.match(_UPKEEP, request) or (is_a_request and re.search(_STANDING, request)):
        return Force.CLEAR
    if (asks_for_a_manner and re.search(_ORDERING, request)) or states_a_rule(text):
        return Force.CLEAR
    if asks_for_a_manner or re.match(_WISH, text) or is_not_english(text):
        return Force.MAYBE
    return Force.NONE


def as_an_order(clause: str) -> str:
    """A rule does not ask "can you show me the plan first?"."""
    order = re.sub(r"(?i)^(?:can|could|would) (?:you|u) (?:please |pl[sz] )?", "", clause)
    return clause if order == clause else order.rstrip("? ")


def core_of(clause: str) -> str:
    """Without the part that changes with each task: why it is asked, or what a tool is to be used for."""
    return re.sub(_TOOL_AND_PURPOSE, r"\1", re.sub(_REASON, "", clause))


def _only_sounds_like_one(text: str, request: str) -> bool:
    """`request` is the text without a "please" or a "can you"."""
    if re.match(f"{_TURNS_OF_SPEECH}|{_TELLS_WHAT_HAPPENED}", text) or is_a_remark(text):
        return True
    if text == request and re.match(_HINT_OF_A_TOOL, text):
        return True
    return re.match(rf"(?:don'?t |do not )?(?:{_STEERS_THIS_TURN})", request) is not None


def _without_lead(text: str) -> str:
    return _LEADING.sub("", text.strip())
