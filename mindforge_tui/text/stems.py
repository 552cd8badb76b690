"""The words that carry a sentence's meaning, for telling whether two sentences say the same."""

from mindforge_tui.text.words import fold

_STOP = """
a about after again all already also always am an and any anything are as at be because been before being both but by
can could did do does doing done each else even ever every for from get got had has have he her here him his how i if
in into is it its just let lets like made make many may me might more most much must my need never no nor not now of
off ok okay on once one only onto or other our out over own please really said same say shall she should so some
something still such than thanks that the their them then there these they thing things this those through time times
to too under until up us use used uses using very want wanted was way we well were what when where whether which while
who whom why will with without would yes yet you your cannot cant dont doesnt didnt isnt arent wont im ive id ill
youre youve weve thats
и в во на не что с со а как по но к у из за от о об для это то же бы ли или мы вы я он она они
"""
STOP_WORDS = frozenset(_STOP.split())
_EVERYDAY = """
editing ended failing fails keeps
add added adding bug change changes check class clean code commit commits create delete file files find first fix
function go good help large last line lines logic look method move new next project read refactor remove rename run
running see show simplify small split start take tell test tests think try two unused update variable work works write
"""
# Nearly every prompt has some of these, whatever it is about.
EVERYDAY = frozenset(_EVERYDAY.split())
_ENDINGS = ("ations", "ation", "ating", "ated", "ates", "ate", "ings", "ing", "ies", "ied", "es", "ed", "s", "e", "y")


def words_in(text: str) -> list[str]:
    folded = fold(text).replace("'s ", " ").replace("'", "")
    separators = {ord(character): " " for character in set(folded) if not character.isalnum()}
    return folded.translate(separators).split()


def telling_words(text: str) -> list[str]:
    """In order, once each."""
    return [word for word in dict.fromkeys(words_in(text)) if word not in STOP_WORDS and len(word.encode()) > 1]


def stem(word: str) -> str:
    """Rough, and always a start of the word, so that it also serves as a trigger."""
    if not word.isascii():
        return _without_last_letters(word)
    if word.endswith("ss") or not word.endswith(_ENDINGS):
        return word
    for ending in _ENDINGS:
        if not word.endswith(ending):
            continue
        root = word.removesuffix(ending)
        shortest = 4 if ending.startswith("at") else 3
        if len(root) < shortest:
            continue
        if ending in ("ing", "ed") and _ends_doubled(root):
            return root[:-1]
        return root
    return word


def _without_last_letters(word: str) -> str:
    """For a language whose endings we do not know."""
    if len(word) <= 5:
        return word[: max(3, len(word) - 1)]
    return word[: max(5, len(word) - 2)]


def _ends_doubled(root: str) -> bool:
    """As in "stopp" of "stopped", and not in "call" of "called"."""
    return len(root) > 3 and root[-1] == root[-2] and root[-1] not in "ls"


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, telling_words(text)))


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    """From 0 to 1."""
    return len(one & other) / (len(one | other) or 1)
