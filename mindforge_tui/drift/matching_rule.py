"""What a correction is about, and which rule already says so."""

import re
from collections import Counter
from collections.abc import Iterable

from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.triggers import fired_by_prompt
from mindforge_tui.text.stems import EVERYDAY, stem, stems, telling_words, words_in

# The words of correcting, which say nothing of the subject.
_CORRECTING = stems(
    "told tell ask forgot forget missed ignored keep stop wrong nope meant discussed agreed supposed instead following "
    "talked wtf ffs damn dammit fuck fucking redacted earlier yesterday"
)
_EVERYDAY = frozenset(map(stem, EVERYDAY))
_FAILING = stems("fails failure broken broke crash working see seeing missing issue problem happening")
_OBJECTING = stems("revert undo back right correct sure remember next future going forward thought hmm")
_INSTRUCTING = frozenset(
    words_in(
        "always never not dont didnt stop avoid use used using instead should shouldnt must remember why next revert"
    )
)
_SHORT_RULE = 15
_SHORT_SENTENCE = 3
_MOST_READ = 600
_MOST_SENTENCES = 4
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


def rule_for_pushback(rules: Iterable[Rule], said: str) -> Rule | None:
    """Stricter than for a correction: most pushback is about the task, and only brushes a rule's subject."""
    rules = list(rules)
    for sentence in re.split(r"(?<=[.!?])\s+|\n", said[:_MOST_READ])[:_MOST_SENTENCES]:
        subject = subject_of(sentence) - _OBJECTING
        covering = [rule for rule in rules if _covers(rule, sentence, subject)]
        if covering:
            return max(covering, key=lambda rule: _closeness(_stems_of(rule, subject), subject))
    return None


def _covers(rule: Rule, sentence: str, subject: frozenset[str]) -> bool:
    rule_stems = _stems_of(rule, subject)
    shared = subject & rule_stems
    says_it_again = len(shared) > 1 and len(shared) >= len(rule_stems) * 0.75
    if says_it_again and len(subject) <= len(shared) * 2:
        return True
    if stems(sentence) & _FAILING:  # "the deploy still fails" breaks no rule about deploys
        return False
    if _INSTRUCTING.isdisjoint(words_in(sentence)):
        return False
    if len(subject) <= _SHORT_SENTENCE and _has_a_telling_trigger(rule, sentence):
        return True
    if len(shared) * 2 < len(subject) or len(rule_stems) > _SHORT_RULE * len(shared):
        return False
    if shared <= _EVERYDAY:
        return len(shared) > 1 and shared == subject
    return len(shared) > 1 or shared == subject


def _has_a_telling_trigger(rule: Rule, sentence: str) -> bool:
    telling = [start for start in rule.starts if stem(start) not in _EVERYDAY]
    return bool(telling and fired_by_prompt([rule._replace(starts=telling)], sentence))


def _closeness(rule_stems: frozenset[str], subject: frozenset[str]) -> tuple[int, int]:
    """Among equals, the shorter rule."""
    return len(subject & rule_stems), -len(rule_stems)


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
