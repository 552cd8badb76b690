"""What the guards would do with some edits, commands and a reply. Nothing is run, and no session is needed."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from mindforge_tui.assistants.event import Tool
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.rules.guards import Catch, catches_in_call, catches_in_reply
from mindforge_tui.rules.requirements.progress import Judgement, Progress, moments_in
from mindforge_tui.rules.rule import STOP, Rule
from mindforge_tui.rules.tool_calls import ToolCall

_BY_MODE = {"refuse": "refused", "ask": "asks", "watch": "watched"}


class Outcome(NamedTuple):
    name: str  # the rule's
    outcome: str  # of a catch: refused, asks, watched or paused; of a requirement also due, not due, requires or met
    what: str


class DryRun:
    """A session in which the edits come first, then each command in turn, and then the reply. Every command passes."""

    def __init__(self, config: Config, rules: Sequence[Rule], paused: Collection[str] = ()) -> None:
        self.outcomes: list[Outcome] = []
        self.problems: list[Problem] = []
        self._config = config
        self._rules = rules
        self._paused = paused
        self._progress = Progress(saw_start=True)
        self._has_edited = False

    def edit(self, paths: Sequence[str]) -> None:
        call = ToolCall(self._config, Tool(writes=tuple(paths), failed=False))
        if self._note_catches(catches_in_call(call, self._rules)):
            return
        self._has_edited = True
        requiring = self._requiring(call)
        self._progress.note_finished(call, requiring)
        for rule in requiring:
            edit = self._progress.edit_awaiting(rule)
            if edit:
                self._note(rule, "due", f"an edit of {edit} needs {_needs(rule)} before {_moments(rule)}")
            else:
                self._note(rule, "not due", f"only {_arming(rule)} makes it due")

    def run(self, command: str) -> None:
        call = ToolCall(self._config, Tool(command, failed=False))
        requiring = self._requiring(call)
        judgement = self._progress.judge_call(call, requiring)
        judged = [*judgement.met, *(catch.rule for catch in judgement.unmet)]
        for rule in requiring:
            if not self._has_edited and rule not in judged and moments_in(call, rule):
                self._note(rule, "requires", f"{_needs(rule)} first, after {_arming(rule)}")
        self._note_met(judgement)
        if not self._note_catches([*catches_in_call(call, self._rules), *judgement.unmet]):
            self._progress.note_finished(call, requiring)

    def stop(self, reply: str) -> None:
        catches, self.problems = catches_in_reply(reply, self._rules)
        judgement = self._progress.judge_stop(self._config, self._rules, turn=1, after_block=False)
        self._note_met(judgement)
        self._note_catches([*catches, *judgement.unmet], can_ask=False)

    def _requiring(self, call: ToolCall) -> list[Rule]:
        return [rule for rule in (*call.foreign_rules, *self._rules) if rule.requires]

    def _note_catches(self, catches: list[Catch], *, can_ask: bool = True) -> bool:
        """Returns whether it is refused. A question is taken to be answered with yes."""
        outcomes = ["paused" if catch.rule.file in self._paused else _BY_MODE[catch.rule.guard] for catch in catches]
        if "refused" in outcomes or not can_ask:
            outcomes = ["refused" if outcome == "asks" else outcome for outcome in outcomes]
        for catch, outcome in zip(catches, outcomes, strict=True):
            what = f"since {catch.edit} was edited, {catch.what}" if catch.edit else catch.what
            self.outcomes.append(Outcome(catch.rule.name, outcome, what))
        return "refused" in outcomes

    def _note_met(self, judgement: Judgement) -> None:
        for rule in judgement.met:
            self._note(rule, "met", _needs(rule))

    def _note(self, rule: Rule, outcome: str, what: str) -> None:
        if rule.file in self._paused:
            what += " (it is paused)"
        self.outcomes.append(Outcome(rule.name, outcome, what))


def _needs(rule: Rule) -> str:
    return ", and ".join(rule.requirements)


def _moments(rule: Rule) -> str:
    return " or ".join("the end of the turn" if moment == STOP else moment for moment in rule.due_before)


def _arming(rule: Rule) -> str:
    covered = [pattern for pattern in rule.after if not pattern.startswith("!")]
    excepted = [pattern[1:] for pattern in rule.after if pattern.startswith("!")]
    words = f"an edit of {' or '.join(covered) or 'code in the project'}"
    return f"{words} other than {' or '.join(excepted)}" if excepted else words
