"""Running rules over past sessions, with the very matchers that the hooks use."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from mindforge_tui.assistants.event import Tool
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.choose import AGAIN_AFTER_PROMPTS
from mindforge_tui.history.database import History
from mindforge_tui.history.done import Done, done_in
from mindforge_tui.history.past_sessions import PastSession
from mindforge_tui.history.said import Said, said_in
from mindforge_tui.projects.locate import project_of
from mindforge_tui.rules import triggers
from mindforge_tui.rules.guards import catches_in_call, catches_in_reply
from mindforge_tui.rules.requirements.progress import Progress, moments_in
from mindforge_tui.rules.rule import STOP, Rule
from mindforge_tui.rules.rules import holds_in
from mindforge_tui.rules.tool_calls import ToolCall
from mindforge_tui.suggestions.suggestion import Evidence, Replay
from mindforge_tui.text.text import cut

MOST_EXAMPLES = 5

_EXAMPLE_CHARS = 300
_MOST_CALLS_KEPT = 2000
# History keeps what a check's summary said, and not its output.
_AS_OUTPUT = {"passed": "1 passed", "failed": "1 failed", "": ""}

# A rule, what it would have stopped or "time" for an arrival, and where.
_Hit = tuple[Rule, str, Evidence]


def replay(config: Config, history: History, rules: Sequence[Rule], sessions: Sequence[PastSession]) -> list[Replay]:
    """One for each rule, in their order. A rule is tried only in the sessions of the projects where it holds."""
    tallies = {rule.file: _Tally(rule) for rule in rules}
    by_project: dict[str, list[PastSession]] = {}
    for session in sessions:
        by_project.setdefault(session.project, []).append(session)
    for project, its_sessions in by_project.items():
        holding = [rule for rule in rules if _holds_in(config, rule, project)]
        replayer = _Replayer(config, history, holding, project)
        for session in its_sessions if holding else ():
            for rule in holding:
                tallies[rule.file].looked_at += 1
            for rule, what, example in replayer.hits_in(session):
                tallies[rule.file].add(what, example)
    return [tallies[rule.file].as_replay() for rule in rules]


class _Tally:
    def __init__(self, rule: Rule) -> None:
        self.looked_at = 0
        self._rule = rule
        self._counts: Counter[str] = Counter()
        self._sessions: set[str] = set()
        self._examples: list[Evidence] = []

    def add(self, what: str, example: Evidence) -> None:
        self._counts[what] += 1
        self._sessions.add(example.session)
        self._examples = sorted([*self._examples, example], key=lambda each: -each.at)[:MOST_EXAMPLES]

    def as_replay(self) -> Replay:
        counts = dict(self._counts.most_common())
        stops = bool(self._rule.guards)
        return Replay(self._rule.name, stops, counts, len(self._sessions), self.looked_at, self._examples)


class _Replayer:
    """Of one project. Each session is taken as if it had run in the main working tree."""

    def __init__(self, config: Config, history: History, rules: list[Rule], project: str) -> None:
        self._config = config._replace(cwd=Path(project or config.home), read_only=True)
        self._history = history
        self._project = project
        self._always = [rule for rule in rules if rule.always and not rule.guards]
        self._triggered = [rule for rule in rules if not rule.always and not rule.guards]
        self._denying = [rule for rule in rules if rule.denies_calls]
        self._requiring = [rule for rule in rules if rule.requires]
        self._for_replies = [rule for rule in rules if rule.deny_reply]
        self._files = {rule.file for rule in rules}
        self._calls: dict[tuple[str, str, str], ToolCall] = {}

    def hits_in(self, session: PastSession) -> Iterator[_Hit]:
        for rule in self._always:
            yield rule, "time", Evidence(session.id, session.title, session.started)
        if len(self._always) == len(self._files):
            return
        progress = Progress(saw_start=True)
        arrived_at: dict[str, int] = {}
        prompts = 0
        events: list[Said | Done] = [*said_in(self._history, session.number), *done_in(self._history, session.number)]
        for event in sorted(events, key=lambda event: event.at):
            if isinstance(event, Done):
                call = self._call_of(event, session)
                stopped = self._stopped_call(call, progress)
                fired = triggers.fired_by_call(call, self._triggered) if self._triggered else []
            elif event.kind == "reply":
                stopped = self._stopped_turn(event.text, progress, prompts)
                fired = []
            else:
                prompts += 1
                stopped = []
                fired = triggers.fired_by_prompt(self._triggered, event.text) if self._triggered else []
            example = Evidence(session.id, cut(event.text, _EXAMPLE_CHARS), event.at)
            yield from ((rule, what, example) for rule, what in stopped if rule.file in self._files)
            for rule, _ in fired:
                is_due = prompts - arrived_at.get(rule.file, -AGAIN_AFTER_PROMPTS) >= AGAIN_AFTER_PROMPTS
                if is_due and rule in self._triggered:
                    arrived_at[rule.file] = prompts
                    yield rule, "time", example

    def _stopped_call(self, call: ToolCall, progress: Progress) -> list[tuple[Rule, str]]:
        stopped = {catch.rule.file: (catch.rule, "call") for catch in catches_in_call(call, self._denying)}
        if self._requiring:
            for catch in progress.judge_call(call, self._requiring).unmet:
                stopped.setdefault(catch.rule.file, (catch.rule, _noun_for(call, catch.rule)))
            progress.note_finished(call, self._requiring)
        return list(stopped.values())

    def _stopped_turn(self, reply: str, progress: Progress, turn: int) -> list[tuple[Rule, str]]:
        catches, _ = catches_in_reply(reply if self._for_replies else "", self._for_replies)
        due = [rule for rule in self._requiring if STOP in rule.before]
        catches += progress.judge_stop(self._config, due, turn, after_block=False).unmet
        return list({catch.rule.file: (catch.rule, "turn") for catch in catches}.values())

    def _call_of(self, done: Done, session: PastSession) -> ToolCall:
        """People run the same few commands again and again, so each is read once."""
        tool = Tool(writes=(done.text,), failed=False)
        if done.kind == "command":
            tool = Tool(self._in_the_main_tree(done.text, session), folder=done.folder, output=_AS_OUTPUT[done.summary])
            failed = None if done.exit_failed is None else bool(done.exit_failed)
            tool = tool._replace(failed=failed, interrupted=done.outcome == "unknown")
        key = (done.kind, tool.command or done.text, done.folder)
        if key not in self._calls:
            if len(self._calls) > _MOST_CALLS_KEPT:
                self._calls.clear()
            self._calls[key] = ToolCall(self._config, tool)
        call = self._calls[key]
        call.tool = tool
        return call

    def _in_the_main_tree(self, command: str, session: PastSession) -> str:
        is_a_subfolder = session.folder.startswith(self._project + os.sep) and "worktrees" not in session.folder
        if not session.folder or is_a_subfolder:
            return command
        return command.replace(session.folder, self._project)


def _holds_in(config: Config, rule: Rule, project: str) -> bool:
    if rule.repo:
        return str(project_of(Path(rule.repo))) == project
    return holds_in(rule, Path(project), config.home)


def _noun_for(call: ToolCall, rule: Rule) -> str:
    moments = [call.commands[place].words for place in moments_in(call, rule)]
    return "commit" if all("commit" in words for words in moments) else "call"
