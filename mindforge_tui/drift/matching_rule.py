"""What a correction is about, and which rule already says so."""

from collections.abc import Iterable

from mindforge_tui.rules.rules import Rule
from mindforge_tui.rules.triggers import fired_by_prompt
from mindforge_tui.text.stems import EVERYDAY, stem, stems, telling_words

# The words of correcting, which say nothing of the subject.
_CORRECTING = stems(
    "told tell ask forgot forget missed ignored keep stop wrong nope meant discussed agreed supposed instead following "
    "talked wtf ffs damn dammit fuck fucking redacted earlier yesterday"
)
_EVERYDAY = frozenset(map(stem, EVERYDAY))
_SHORT_RULE = 15
_MOST_SUGGESTED = 3


def subject_words(said: str) -> list[str]:
    return [word for word in telling_words(said) if stem(word) not in _CORRECTING]


def subject_of(said: str) -> frozenset[str]:
    return frozenset(map(stem, subject_words(said)))


def matching_rule(rules: Iterable[Rule], said: str) -> Rule | None:
    """Its trigger fires, or its text has most of what the correction is about. Everyday words alone prove little."""
    rules, subject = list(rules), subject_of(said)
    fired = {rule.file: why for rule, why in fired_by_prompt(rules, said)}
    best, best_score = None, 0.0
    for rule in rules:
        whole = " ".join((rule.name, rule.text[:4000], *rule.commands, *rule.deny_commands))
        own = stems(whole) if any(word in whole.lower() for word in subject) else frozenset()
        shared = subject & own
        if rule.file in fired:
            covers = len(shared) > 1 or len(subject) == 1 or stem(fired[rule.file].split('"')[1]) not in _EVERYDAY
        elif len(shared) > 1:
            covers = len(shared) * 2 >= len(subject) and bool(shared - _EVERYDAY or len(shared) * 2 >= len(own))
        else:  # one shared word is chance, unless there is little else on either side
            covers = bool(shared) and shared == subject and len(own) <= _SHORT_RULE
        score = len(shared) + 0.5 * (rule.file in fired) + 1 / (len(own) + 3)
        if covers and score > best_score:
            best, best_score = rule, score
    return best


def suggested_triggers(*said: str) -> tuple[str, ...]:
    """The words that most of these share; among equals, the longer."""
    words = {stem(word): word for text in said for word in subject_words(text) if len(word) > 2 and not word.isdigit()}
    subjects = list(map(subject_of, said))
    ranked = sorted(words, key=lambda root: (-sum(root in subject for subject in subjects), -len(root)))
    return tuple(root if len(root) > 3 else words[root] for root in ranked[:_MOST_SUGGESTED])


def suggested_name(said: str) -> str:
    return "-".join(subject_words(said)[:3])[:60] or "correction"
