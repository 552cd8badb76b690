"""How far one session has got with each requirement. It only looks on: it never runs a check."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.rules.call_files import File
from mindforge_tui.rules.guards import Catch
from mindforge_tui.rules.requirements.code import is_code
from mindforge_tui.rules.rule import STOP, Rule
from mindforge_tui.rules.tool_calls import ToolCall

if TYPE_CHECKING:
    from mindforge_tui.rules.requirements.runs import Runs

_MOST_SENT_BACK_IN_A_TURN = 2
_MOST_MOMENTS = 20
_MOST_LOOKED_BACK = 100
NOT_FROM_THE_START = "the hooks did not see this session's start, so its earlier edits are unknown"


class Standing(NamedTuple):
    """Of one rule in one working tree. Its lists hold patterns, and nothing that was run or written."""

    edit: str = ""  # the last one that the rule covers
    passed: Sequence[str] = ()  # since that edit
    failed: Sequence[str] = ()
    running: Sequence[str] = ()
    overtaken: Sequence[str] = ()  # the edit came while they ran
    written: Sequence[str] = ()  # of `require_edit`, for the change in hand
    written_earlier: Sequence[str] = ()
    is_out: bool = False  # the edit has been committed, or whatever `before` names
    was_told: bool = False  # a turn has ended since the edit


class Judgement:
    def __init__(self, unmet: list[Catch], met: list[Rule], unseen: list[Rule]) -> None:
        self.unmet = unmet
        self.met = met
        self.unseen = unseen  # let through, since we could not see


class Progress:
    def __init__(self, saved: dict[str, Any] | None = None, *, saw_start: bool = False) -> None:
        saved = saved or {}
        self.saw_start: bool = saved.get("saw_start", saw_start)
        self._sent_back: list[int] = saved.get("sent_back", [0, 0])  # in which turn, and how often
        self._standings = {(file, tree): Standing(**fields) for file, tree, fields in saved.get("standings", [])}

    def as_saved(self) -> dict[str, Any]:
        standings = [[*key, standing._asdict()] for key, standing in self._standings.items()]
        return {"saw_start": self.saw_start, "sent_back": self._sent_back, "standings": standings}

    def edit_awaiting(self, rule: Rule) -> str:
        """The edit that last made it due, in any tree. Empty if none has."""
        edits = [standing.edit for (file, _), standing in self._standings.items() if file == rule.file]
        return next(filter(None, edits), "")

    def judge_call(self, call: ToolCall, rules: Sequence[Rule]) -> Judgement:
        """Before it runs. In `pytest && git commit`, the commit is only reached if the tests pass."""
        judgement = Judgement([], [], [])
        for rule in rules:
            places = moments_in(call, rule)
            for place in places:
                runs = _runs(call, rule)
                tree = runs.tree_at(place)
                standing = self._followed(call, rule, runs, runs.assured_at(place), place).get(tree, Standing())
                lacks = self._lacks(rule, standing, runs.missing_at(place, standing.passed), runs.amends(place))
                if lacks:
                    judgement.unmet.append(Catch(rule, lacks, standing.edit))
                    break
                if place == places[-1] and not self._could_see(rule, standing):
                    judgement.unseen.append(rule)
                elif place == places[-1] and standing.edit:
                    judgement.met.append(rule)
        return judgement

    def judge_stop(self, config: Config, rules: Sequence[Rule], turn: int, *, after_block: bool) -> Judgement:
        """Each set of edits is judged once, so a turn is never sent back in a loop."""
        judgement = Judgement([], [], [])
        for rule in rules:
            for (file, tree), standing in self._standings.items():
                if file != rule.file or STOP not in rule.due_before or not standing.edit or standing.was_told:
                    continue
                from mindforge_tui.rules.requirements.checks import Checks
                from mindforge_tui.rules.requirements.scripts import Scripts

                self._standings[file, tree] = standing._replace(was_told=True)
                missing = Checks(rule, Path(tree), Scripts(config)).missing(standing.passed)
                lacks = self._lacks(rule, standing, missing, amends=False)
                if lacks:
                    judgement.unmet.append(Catch(rule, lacks, standing.edit))
                else:
                    judgement.met.append(rule)
        times = self._sent_back[1] if self._sent_back[0] == turn else 0
        if after_block or times >= _MOST_SENT_BACK_IN_A_TURN:  # the count is for a client that forgets to say so
            return Judgement([], judgement.met, judgement.unseen)
        self._sent_back = [turn, times + bool(judgement.unmet)]
        return judgement

    def note_started(self, call: ToolCall, rules: Sequence[Rule]) -> None:
        """So that an edit which comes while a check runs is not taken for checked."""
        for rule in rules:
            patterns = [pattern for alternatives in rule.checks for pattern in alternatives]
            for place, pattern in call.places_running(rule, patterns):
                key = (rule.file, tree_at(call, place))
                standing = self._standings.get(key, Standing())
                running = _with(standing.running, [pattern])
                overtaken = _without(standing.overtaken, [pattern])
                self._standings[key] = standing._replace(running=running, overtaken=overtaken)

    def note_finished(self, call: ToolCall, rules: Sequence[Rule]) -> None:
        from mindforge_tui.privacy.secrets import redact  # capture has loaded it; the hook before a call does without

        if call.tool.failed and not call.commands:
            return
        for rule in rules:
            is_followed = any(file == rule.file for file, _ in self._standings)
            if not is_followed and not any(_edits(call, rule)):
                continue
            runs = _runs(call, rule) if call.commands else None
            after = self._followed(call, rule, runs, runs.result_at if runs else None)
            for tree, standing in after.items():
                self._standings[rule.file, tree] = standing._replace(edit=redact(standing.edit))

    def _followed(
        self,
        call: ToolCall,
        rule: Rule,
        runs: "Runs | None",
        result_at: Callable[[int], str] | None,
        until: int | None = None,
    ) -> dict[str, Standing]:
        """The rule's standing in each tree once the call's edits and runs have happened, in their order."""
        standings = {tree: standing for (file, tree), standing in self._standings.items() if file == rule.file}
        overtaken = {tree: standing.overtaken for tree, standing in standings.items()}
        edits: dict[int, list[tuple[str, File]]] = {}
        for tree, file in _edits(call, rule):
            edits.setdefault(file.place, []).append((tree, file))
        for place in range(max(1, len(call.commands)))[:until]:
            for tree, file in edits.get(place, []):
                standings[tree] = _after_edit(standings.get(tree, Standing()), call, rule, file)
            if runs and result_at and runs.matters(place) and runs.tree_at(place) in standings:
                tree = runs.tree_at(place)
                too_early = overtaken.get(tree, ()) if until is None else ()
                standings[tree] = _after_run(standings[tree], runs, place, result_at(place), too_early)
        return standings

    def _could_see(self, rule: Rule, standing: Standing) -> bool:
        """An edit that was seen has all that came after it seen too. What was written before it may not be."""
        return self.saw_start or (bool(standing.edit) and set(rule.require_edit) <= set(standing.written))

    def _lacks(self, rule: Rule, standing: Standing, missing: list[list[str]], amends: bool) -> str:
        if not standing.edit:
            return ""
        lacks = []
        for alternatives in missing:
            named = " or ".join(f"`{pattern}`" for pattern in alternatives)
            has_failed = any(pattern in standing.failed for pattern in alternatives)
            lacks.append(f"{named} failed" if has_failed else f"{named} has not passed")
        if self.saw_start and not standing.is_out:
            written = [*standing.written, *standing.written_earlier] if amends else standing.written
            lacks += [f"{pattern} has not been edited" for pattern in rule.require_edit if pattern not in written]
        return "; ".join(lacks)


def moments_in(call: ToolCall, rule: Rule) -> list[int]:
    """The places of the commands that `before` names."""
    patterns = [moment for moment in rule.due_before if moment != STOP]
    places = [place for place, _ in call.places_running(rule, patterns)][-_MOST_MOMENTS:]
    return [place for place in places if not {"--dry-run", "--help"} & set(call.commands[place].words)]


def tree_at(call: ToolCall, place: int) -> str:
    """A command that runs in no repository counts for the session's, unless the call makes one there."""
    checkout = call.checkout_at(place)
    folder = call.folders[place]
    if (not checkout or "$" in folder) and folder != str(call.config.cwd) and _makes_a_repository(call, place):
        return folder
    checkout = checkout or call.here
    return str(checkout.top if checkout else call.config.cwd)


def _makes_a_repository(call: ToolCall, before: int) -> bool:
    earlier = call.commands[max(0, before - _MOST_LOOKED_BACK) : before]
    return any(command.words[:2] in (["git", "init"], ["git", "clone"]) for command in earlier)


def _runs(call: ToolCall, rule: Rule) -> "Runs":
    from mindforge_tui.rules.requirements.runs import Runs  # an edit does without

    return Runs(call, rule, moments_in(call, rule), lambda place: tree_at(call, place))


def _edits(call: ToolCall, rule: Rule) -> Iterator[tuple[str, File]]:
    """Those that the rule cares about, each with its tree. A file outside every project is not among them."""
    for named in call.files:
        if not named.written or not call.holds_for_file(rule, named):
            continue
        file = call.from_its_top(rule, named)
        is_outside = not file.checkout and (call.here is not None or file.inside == file.whole)
        if not is_outside and (_makes_due(call, rule, file) or call.covers(rule.require_edit, file)):
            yield str(file.checkout.top if file.checkout else call.config.cwd), file


def _makes_due(call: ToolCall, rule: Rule, file: File) -> bool:
    if any(not pattern.startswith("!") for pattern in rule.after):
        return call.covers(rule.after, file)
    by_shell = bool(call.commands) and call.commands[file.place].program != "apply_patch"
    if by_shell and "$" in file.inside:
        return False
    return is_code(file.inside, by_shell=by_shell) and call.covers(["**", *rule.after], file)


def _after_edit(standing: Standing, call: ToolCall, rule: Rule, file: File) -> Standing:
    written = [pattern for pattern in rule.require_edit if not file.removed and call.covers([pattern], file)]
    standing = standing._replace(written=_with(standing.written, written))
    if not _makes_due(call, rule, file):
        return standing
    overtaken = _with(standing.overtaken, standing.running)
    return Standing(
        file.inside, overtaken=overtaken, written=standing.written, written_earlier=standing.written_earlier
    )


def _after_run(standing: Standing, runs: "Runs", place: int, result: str, too_early: Sequence[str]) -> Standing:
    named = runs.named_at(place)
    standing = standing._replace(
        running=_without(standing.running, named), overtaken=_without(standing.overtaken, named)
    )
    if result == "failed":
        passed = _without(standing.passed, runs.undone_at(place))
        return standing._replace(passed=passed, failed=_with(standing.failed, named))
    if result != "passed" or any(pattern in too_early for pattern in named):
        return standing
    passed = runs.passed_with(place)
    standing = standing._replace(passed=_with(standing.passed, passed), failed=_without(standing.failed, passed))
    if runs.is_moment(place):
        return standing._replace(is_out=True, written=(), written_earlier=standing.written or standing.written_earlier)
    return standing


def _with(patterns: Sequence[str], more: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*patterns, *more]))


def _without(patterns: Sequence[str], gone: Sequence[str]) -> list[str]:
    return [pattern for pattern in patterns if pattern not in gone]
