"""Each guard as its file last gave it without a mistake. A file that breaks keeps that guard."""

import json
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.rules.rule import Rule
from mindforge_tui.storage.cache import save_json
from mindforge_tui.system.files import text_or_empty

_STRICTNESS = ("watch", "ask", "refuse")


class LastGoodGuards:
    """Those of one folder, by the names of their files."""

    def __init__(self, config: Config, file: Path) -> None:
        self.weakened: list[Problem] = []
        self._config = config
        self._file = file
        self._saved = _load(file)
        self._guards = dict(self._saved)
        # Only a hook lets a guard go, as only a hook can tell whether an assistant did it.
        self._may_weaken = config.in_hook
        self.has_unreported_loss = False

    def has(self, name: str) -> bool:
        return name in self._guards

    def guards(self) -> list[Rule]:
        return [rule.as_guard_alone() for rule, _ in self._guards.values()]

    def settle(self, name: str, rule: Rule | None, problems: list[Problem]) -> tuple[Rule | None, list[Problem]]:
        """What holds of a file that has just been read."""
        mistakes = [problem.what for problem in problems]
        last, known_mistakes = self._guards.get(name, (None, []))
        loss = loss_of_guard(last, rule) if last else ""
        is_malformed = any(problem.effect == "not sent" for problem in problems)
        if last and (is_malformed or (loss and not set(mistakes) <= set(known_mistakes))):
            kept = last.as_guard_alone() if is_malformed or not rule else rule.with_guard_of(last)
            return kept, [_with_guard_kept(problem) for problem in problems]
        if last and loss:
            self._weaken(name, last, loss)
        if rule and rule.guards and not rule.broken and (self._may_weaken or not loss):
            self._guards[name] = (rule, mistakes)
        return rule, problems

    def drop_all_but(self, names: Collection[str]) -> None:
        for name, (last, _) in list(self._guards.items()):
            if name in names:
                continue
            others = [rule for other, (rule, _) in self._guards.items() if other in names]
            was_renamed = any(not loss_of_guard(last, other) for other in others)
            self._weaken(name, last, "" if was_renamed else "was deleted")

    def save(self) -> None:
        if self._guards == self._saved or self._config.read_only:
            return
        if not self._guards:
            with suppress(OSError):
                self._file.unlink()
            return
        table = {name: {"rule": rule._asdict(), "mistakes": known} for name, (rule, known) in self._guards.items()}
        save_json(self._file, table)

    def _weaken(self, name: str, last: Rule, loss: str) -> None:
        if not self._may_weaken:
            self.has_unreported_loss = True
            return
        del self._guards[name]
        if loss:
            self.weakened.append(Problem(last.file, f"the guard {last.name} {loss}", effect="guard off"))


def _load(file: Path) -> dict[str, tuple[Rule, list[str]]]:
    try:
        table = json.loads(text_or_empty(file))
        return {name: (Rule(**_as_tuples(saved["rule"])), saved["mistakes"]) for name, saved in table.items()}
    except (ValueError, LookupError, TypeError, AttributeError):
        return {}


def _as_tuples(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_tuples(each) for key, each in value.items()}
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value


def loss_of_guard(last: Rule, rule: Rule | None) -> str:
    """How the new guard is weaker, in words that go on from its name. Empty if it is not."""
    if rule is None or not rule.guards:
        return "was removed"
    if _STRICTNESS.index(rule.guard) < _STRICTNESS.index(last.guard):
        return f"was changed from {last.guard} to {rule.guard}"
    gone = [each for each in last.guards if each not in rule.guards and not each.startswith("!")]
    if gone:
        return f"no longer covers {', '.join(gone)}"
    exceptions = [each for each in (*rule.denies, *rule.after) if each.startswith("!")]
    new_exceptions = [each for each in exceptions if each not in (*last.denies, *last.after)]
    if new_exceptions:
        return f"has the new exception {', '.join(new_exceptions)}"
    if rule.projects and not (last.projects and set(last.projects) <= set(rule.projects)):
        return f"now holds only in {', '.join(rule.projects)}"
    if last.requirements and not set(last.due_before) <= set(rule.due_before):
        return f"now holds only before {', '.join(rule.due_before)}"
    if last.requirements and rule.after and not (last.after and set(last.after) <= set(rule.after)):
        return f"now holds only after an edit of {', '.join(rule.after)}"
    return ""


def _with_guard_kept(problem: Problem) -> Problem:
    what = problem.what.removesuffix("; it is skipped")
    kept = problem._replace(what=f"{what}; its last good guard stays on")
    return kept._replace(effect="") if problem.effect == "guard off" else kept
