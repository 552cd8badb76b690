"""Beside a suggestion, the past prompts that may say the same in other words.

It only points: "use npm, not pnpm" is as near to its opposite as to itself. It loads the model, so no hook may call it.
"""

from collections.abc import Sequence

from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.history.database import History, open_history
from mindforge_tui.history.past_sessions import past_sessions
from mindforge_tui.history.said import said_with_numbers
from mindforge_tui.memory.recall.meaning.asking import meaning_of
from mindforge_tui.memory.recall.meaning.blend import Nearness
from mindforge_tui.memory.recall.meaning.paragraphs import said_paragraphs
from mindforge_tui.suggestions.suggestion import Evidence, Suggestion

_MOST = 3
_LEAST_COSINE = 0.55
_NOT_WORDS_TO_SAY = ("lesson", "split")


def with_said_before(config: Config, suggestions: Sequence[Suggestion], problems: list[Problem]) -> list[Suggestion]:
    """Without search by meaning, they stay as they are."""
    pointed = []
    with open_history(config) as history:
        for suggestion in suggestions:
            meaning = None if suggestion.kind in _NOT_WORDS_TO_SAY else meaning_of(config, suggestion.text, problems)
            nearness = meaning.of_said(history) if meaning else None
            prompts = _other_wordings(config, history, suggestion, nearness) if nearness else []
            pointed.append(suggestion._replace(said_before=prompts))
    return pointed


def _other_wordings(config: Config, history: History, suggestion: Suggestion, nearness: Nearness) -> list[Evidence]:
    """The nearest first, each from a session that the evidence does not have."""
    sessions = {each.number: each.id for each in past_sessions(config, history) if not each.unattended}
    near = {number: each for number, each in nearness.near.items() if each.cosine >= _LEAST_COSINE}
    prompts = [said for said in said_with_numbers(history, near) if said.kind != "reply" and said.session in sessions]
    known = [Evidence("", suggestion.text), *suggestion.evidence]
    found: list[Evidence] = []
    for said in sorted(prompts, key=lambda said: -near[said.number].cosine):
        paragraph = said_paragraphs(said.text)[near[said.number].paragraph]
        candidate = Evidence(sessions[said.session], paragraph, said.at)
        if not any(_repeats(candidate, each) for each in (*known, *found)):
            found.append(candidate)
        if len(found) == _MOST:
            break
    return found


def _repeats(candidate: Evidence, known: Evidence) -> bool:
    return candidate.session == known.session or known.text.casefold() in candidate.text.casefold()
