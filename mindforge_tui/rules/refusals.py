"""The words in which a guard stops something. They always fit a reply: one that is too long would be dropped."""

from collections.abc import Sequence

from mindforge_tui.rules.guards import TOO_LARGE, Catch
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.sizes import cut_to, size
from mindforge_tui.text.text import cut
from mindforge_tui.text.words import has_word

_TEXT_BYTES = 2500
_ALL_BYTES = 9000
_WHAT_CHARS = 400
_MOST_REASONS = 3
_OTHER_WAYS = ("use", "prefer", "instead", "rather", "through", "via", "run")
_NEGATIONS = ("never", "not", "don't", "don’t", "no", "avoid")


def call_refused(catches: Sequence[Catch], phrases: Phrases) -> str:
    if catches[0].what == TOO_LARGE:
        catches = catches[:1]
    return _fitted([_filled(_phrase_for_call(catch, phrases), catch, phrases) for catch in catches[:_MOST_REASONS]])


def question(catches: Sequence[Catch], phrases: Phrases) -> str:
    """For the person, in the client's own prompt."""
    return _fitted([_filled("question", catch, phrases) for catch in catches[:_MOST_REASONS]])


def turn_sent_back(catches: Sequence[Catch], phrases: Phrases) -> str:
    keys = ["required_at_stop" if catch.edit else "reply_refused" for catch in catches[:_MOST_REASONS]]
    return _fitted([_filled(key, catch, phrases) for key, catch in zip(keys, catches, strict=False)])


def _phrase_for_call(catch: Catch, phrases: Phrases) -> str:
    if catch.edit:
        return "required_or_ask" if catch.rule.guard == "ask" else "required"
    if catch.what == TOO_LARGE:
        return "unread"
    if catch.rule.guard == "ask":
        return "refused_until_asked"
    keeps_their_language = phrases.is_own("refused") and not phrases.is_own("refused_for_another")
    if _names_another_way(catch.rule) and not keeps_their_language:
        return "refused_for_another"
    return "refused"


def _names_another_way(rule: Rule) -> bool:
    """As "Use pnpm" does, and "Never use npm" does not."""
    if any(pattern.startswith("!") for pattern in rule.deny_commands):
        return True
    text = rule.text[:_TEXT_BYTES].lower()
    for mark in ",;:!\n":
        text = text.replace(mark, ". ")
    for clause in text.split(". "):
        words = clause.split()
        ways = [at for at, word in enumerate(words) if any(has_word(word, way) for way in _OTHER_WAYS)]
        if "instead" in clause or (ways and not any(word in _NEGATIONS for word in words[: ways[0]])):
            return True
    return False


def _filled(key: str, catch: Catch, phrases: Phrases) -> str:
    rule = catch.rule
    text, _ = cut_to(rule.text, _TEXT_BYTES, rule.file, phrases)
    if rule.repo:
        text = phrases("repos_words", text=text)
    what = cut(catch.what, _WHAT_CHARS)
    return phrases(key, name=rule.name, what=what, edit=cut(catch.edit, _WHAT_CHARS), text=text)


def _fitted(reasons: list[str]) -> str:
    while len(reasons) > 1 and size("\n".join(reasons)) > _ALL_BYTES:
        reasons = reasons[:-1]
    text = "\n".join(reasons)
    while size(text) > _ALL_BYTES:
        text = cut(text, len(text) * 9 // 10)
    return text
