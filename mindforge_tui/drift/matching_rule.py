"""What a correction is about, and which rule already says so."""

from collections import Counter
from collections.abc import Iterable

from mindforge_tui.rules.rule import Rule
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


def subject_words(correction: str) -> list[str]:
    return [word for word in telling_words(correction) if stem(word) not in _CORRECTING]


def subject_of(correction: str) -> frozenset[str]:
    return frozenset(map(stem, subject_words(correction)))


def matching_rule(rules: Iterable[Rule], correction: str) -> Rule | None:
    """Its trigger fires, or its text has most of what the correction is about. Everyday words alone prove little."""
    rules = list(rules)
    subject = subject_of(correction)
    why_fired = {rule.file: why for rule, why in fired_by_prompt(rules, correction)}
    best = None
    best_score = 0.0
    for rule in rules:
        rule_stems = _stems_of(rule, subject)
        score = len(subject & rule_stems) + 1 / (len(rule_stems) + 3)  # among equals, the shorter rule
        if rule.file in why_fired:
            matches = _trigger_is_telling(why_fired[rule.file], rule_stems, subject)
            score += 0.5
        else:
            matches = _says_the_same(rule_stems, subject)
        if matches and score > best_score:
            best = rule
            best_score = score
    return best


def _stems_of(rule: Rule, subject: frozenset[str]) -> frozenset[str]:
    """Empty for a rule that has no word of the subject, which saves stemming it."""
    text = " ".join((rule.name, rule.text[:4000], *rule.commands, *rule.deny_commands))
    lower = text.lower()
    if any(word in lower for word in subject):
        return stems(text)
    return frozenset()


def _trigger_is_telling(why_fired: str, rule_stems: frozenset[str], subject: frozenset[str]) -> bool:
    if len(subject & rule_stems) > 1 or len(subject) == 1:
        return True
    trigger = why_fired.split('"')[1]
    return stem(trigger) not in _EVERYDAY


def _says_the_same(rule_stems: frozenset[str], subject: frozenset[str]) -> bool:
    shared = subject & rule_stems
    if not shared:
        return False
    if len(shared) == 1:  # chance, unless there is little else on either side
        return shared == subject and len(rule_stems) <= _SHORT_RULE
    if len(shared) * 2 < len(subject):
        return False
    return not shared <= _EVERYDAY or len(shared) * 2 >= len(rule_stems)


def suggested_triggers(*corrections: str) -> tuple[str, ...]:
    """The words that most of these share; among equals, the longer."""
    word_for_stem = {}
    for correction in corrections:
        for word in subject_words(correction):
            if len(word) > 2 and not word.isdigit():
                word_for_stem[stem(word)] = word
    times = Counter(root for correction in corrections for root in subject_of(correction))
    ranked = sorted(word_for_stem, key=lambda root: (-times[root], -len(root)))
    # A short stem would start too many other words.
    return tuple(root if len(root) > 3 else word_for_stem[root] for root in ranked[:_MOST_SUGGESTED])


def suggested_name(correction: str) -> str:
    return "-".join(subject_words(correction)[:3])[:60] or "correction"
