"""Running rules over past sessions, with the very matchers that the hooks use."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from mindforge_tui.assistants.event import Tool
from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.choose import AGAIN_AFTER_PROMPTS
from mindforge_tui.history.database import History
from mindforge_tui.history.done import Done, done_in
from mindforge_tui.history.past_sessions import PastSession
from mindforge_tui.history.said import Said, said_in
from mindforge_tui.projects.locate import project_of
from mindforge_tui.rules import triggers
from mindforge_tui.rules.guards import catches_in_call, catches_in_reply
from mindforge_tui.rules.only_looks import only_looks
from mindforge_tui.rules.requirements.progress import Progress, moments_in
from mindforge_tui.rules.rule import STOP, Rule
from mindforge_tui.rules.rules import holds_in
from mindforge_tui.rules.shell.patterns import as_pattern
from mindforge_tui.rules.tool_calls import ToolCall
from mindforge_tui.suggestions.suggestion import Evidence, Replay
from mindforge_tui.text.text import cut

MOST_EXAMPLES = 5

_EXAMPLE_CHARS = 300
_LET_THROUGH = "let through"
_MOST_CALLS_KEPT = 2000
# History keeps what a check's summary said, and not its output.
_AS_OUTPUT = {"passed": "1 passed", "failed": "1 failed", "": ""}

# A rule, what it would have stopped or "time" for an arrival, and where.
_Hit = tuple[Rule, str, Evidence]


def replay(config: Config, history: History, rules: Sequence[Rule], sessions: Sequence[PastSession]) -> list[Replay]:
    """One for each rule, in their order. A rule is tried only in the sessions of the projects where it holds."""
    tallies = tallies_of(config, history, rules, sessions, {})
    return [tallies[rule.file].as_replay() for rule in rules]


def tallies_of(
    config: Config, history: History, rules: Sequence[Rule], sessions: Sequence[PastSession], since: Mapping[str, float]
) -> dict[str, "Tally"]:
    """By each rule's file. One that is in `since` is tried only in the sessions that began after that time."""
    tallies = {rule.file: Tally(rule) for rule in rules}
    groups: dict[tuple[str, tuple[str, ...]], list[PastSession]] = {}
    for session in sessions:
        files = tuple(file for file in tallies if session.started >= since.get(file, 0))
        groups.setdefault((session.project, files), []).append(session)
    for (project, files), its_sessions in groups.items():
        holding = [tallies[file].rule for file in files if _holds_in(config, tallies[file].rule, project)]
        replayer = _Replayer(config, history, holding, project)
        for session in its_sessions if holding else ():
            for rule in holding:
                tallies[rule.file].looked_at += 1
            for rule, what, example in replayer.hits_in(session):
                tallies[rule.file].add(what, example)
    return tallies


class Tally:
    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.looked_at = 0
        self.turns_let_through = 0  # that made its requirement due, and met it
        self.counts: Counter[str] = Counter()
        self.sessions: set[str] = set()
        self._examples: list[Evidence] = []

    def add(self, what: str, example: Evidence) -> None:
        if what == _LET_THROUGH:
            self.turns_let_through += 1
            return
        self.counts[what] += 1
        self.sessions.add(example.session)
        self._keep_newest([example])

    def take_in(self, other: "Tally") -> None:
        self.looked_at += other.looked_at
        self.turns_let_through += other.turns_let_through
        self.counts += other.counts
        self.sessions |= other.sessions
        self._keep_newest(other._examples)

    def as_replay(self) -> Replay:
        counts = dict(self.counts.most_common())
        stops = bool(self.rule.guards)
        return Replay(self.rule.name, stops, counts, len(self.sessions), self.looked_at, self._examples)

    def _keep_newest(self, examples: list[Evidence]) -> None:
        self._examples = sorted([*self._examples, *examples], key=lambda each: -each.at)[:MOST_EXAMPLES]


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
        self._at_stop = [rule for rule in self._requiring if STOP in rule.before]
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
        for event in self._events_of(session):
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
            if not stopped and not fired:
                continue
            example = Evidence(session.id, cut(event.text, _EXAMPLE_CHARS), event.at)
            for rule, what in stopped:
                if what == "turn" and not rule.deny_reply:  # the reply would not show what was skipped
                    edit = progress.edit_awaiting(rule)
                    yield rule, what, example._replace(text=f"a turn ended after an edit of {edit}")
                elif rule.file in self._files:
                    yield rule, what, example
            for rule, _ in fired:
                is_due = prompts - arrived_at.get(rule.file, -AGAIN_AFTER_PROMPTS) >= AGAIN_AFTER_PROMPTS
                if is_due and rule in self._triggered:
                    arrived_at[rule.file] = prompts
                    yield rule, "time", example

    def _events_of(self, session: PastSession) -> Sequence[Said | Done]:
        """In their order, without what no rule could match. Reading a command as shell is what a replay costs."""
        done = done_in(self._history, session.number)
        if not self._triggered:
            last_judged = len(done) if self._at_stop else self._last_moment_in(done)
            done = [each for place, each in enumerate(done) if self._might_matter(each, place <= last_judged)]
        if not (self._triggered or self._for_replies or self._at_stop):
            return done
        events: list[Said | Done] = [*said_in(self._history, session.number), *done]
        return sorted(events, key=lambda event: event.at)

    def _last_moment_in(self, done: list[Done]) -> int:
        """What is done after the last commit, or whatever `before` names, holds nothing back."""
        moments = [moment for rule in self._requiring for moment in rule.due_before]
        return max((place for place, each in enumerate(done) if _might_run(each, moments)), default=-1)

    def _might_matter(self, done: Done, is_judged_later: bool) -> bool:
        if any(rule.deny_paths or _might_run(done, rule.deny_commands) for rule in self._denying):
            return True
        if not self._requiring or not is_judged_later:
            return False
        return done.kind == "edit" or not only_looks(done.text, self._requiring)

    def _stopped_call(self, call: ToolCall, progress: Progress) -> list[tuple[Rule, str]]:
        denied = catches_in_call(call, self._denying) if self._denying else []
        stopped = {catch.rule.file: (catch.rule, "call") for catch in denied}
        if self._requiring:
            for catch in progress.judge_call(call, self._requiring).unmet:
                stopped.setdefault(catch.rule.file, (catch.rule, _noun_for(call, catch.rule)))
            progress.note_finished(call, self._requiring)
        return list(stopped.values())

    def _stopped_turn(self, reply: str, progress: Progress, turn: int) -> list[tuple[Rule, str]]:
        catches, too_slow = catches_in_reply(reply if self._for_replies else "", self._for_replies)
        if too_slow:  # it would be as slow on each of thousands
            raise Failure(f"{Path(too_slow[0].where).stem} cannot be replayed: on a past reply, {too_slow[0].what}")
        judgement = progress.judge_stop(self._config, self._at_stop, turn, after_block=False)
        outcomes = {rule.file: (rule, _LET_THROUGH) for rule in judgement.met}
        outcomes |= {catch.rule.file: (catch.rule, "turn") for catch in (*catches, *judgement.unmet)}
        return list(outcomes.values())

    def _call_of(self, done: Done, session: PastSession) -> ToolCall:
        """People run the same few commands again and again, so each is read once."""
        tool = Tool(writes=(done.text,), failed=False)
        if done.kind == "command":
            tool = Tool(self._in_the_main_tree(done.text, session), folder=done.folder, output=_AS_OUTPUT[done.summary])
            failed = None if done.exit_failed is None else bool(done.exit_failed)
            tool = tool._replace(failed=failed, interrupted=done.outcome == "unknown")
        key = (done.kind, tool.command or done.text, done.folder)
        if key not in self._calls:
            earlier = next(iter(self._calls.values()), None)
            if len(self._calls) > _MOST_CALLS_KEPT:
                self._calls.clear()
            self._calls[key] = ToolCall(self._config, tool, earlier)
        call = self._calls[key]
        call.tool = tool
        return call

    def _in_the_main_tree(self, command: str, session: PastSession) -> str:
        is_a_subfolder = session.folder.startswith(self._project + os.sep) and "worktrees" not in session.folder
        if not session.folder or is_a_subfolder:
            return command
        return command.replace(session.folder, self._project)


def _might_run(done: Done, patterns: Sequence[str]) -> bool:
    if done.kind != "command":
        return False
    text = re.sub(r"['\"\\]", "", done.text.lower())
    return any(all(word in text for word in _sure_words(pattern)) for pattern in patterns if pattern[:1] != "!")


@cache
def _sure_words(pattern: str) -> list[str]:
    """Those that any command which matches it must hold: its program and, for git, the subcommand."""
    wanted = as_pattern(pattern)
    words = wanted.words[:2] if wanted.program == "git" else [wanted.program]
    return [word.lower() for word in words if word.isalpha()]


def _holds_in(config: Config, rule: Rule, project: str) -> bool:
    if rule.repo:
        return str(project_of(Path(rule.repo))) == project
    return holds_in(rule, Path(project), config.home)


def _noun_for(call: ToolCall, rule: Rule) -> str:
    moments = [call.commands[place].words for place in moments_in(call, rule)]
    return "commit" if all("commit" in words for words in moments) else "call"
