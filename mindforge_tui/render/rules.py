"""Rules and tiers as lines."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mindforge_tui.assistants.event import Tool
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.render.lines import Line, Style, TextStyle, line
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.tiers import L0_BUDGET, L1_BUDGET, L2_BUDGET
from mindforge_tui.rules.tool_calls import ToolCall
from mindforge_tui.rules.triggers import fired_by_call, fired_by_prompt
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.system.paths import short
from mindforge_tui.text.cells import pad
from mindforge_tui.text.text import one_line

if TYPE_CHECKING:
    from mindforge_tui.rules.dry_run import Outcome

_OUTCOME_STYLES: dict[str, Style] = {"refused": "bad", "met": "good", "watched": "dim", "not due": "dim"}


class Gauge(NamedTuple):
    tier: str
    name: str
    path: Path | None
    used: int | None  # None when it could not be read
    budget: int  # 0 for the memory folder, which has none


def gauges(snapshot: Snapshot) -> list[Gauge]:
    agreement = snapshot.agreement
    rows = []
    for file in agreement.l0:
        rows.append(Gauge("L0", short(file.path, snapshot.home), file.path, _used(file.lines), L0_BUDGET))
    most_orders = snapshot.settings.always_max
    project = agreement.fullest_place.name
    name = f"standing orders in {project}" if project else "standing orders"
    rows.append(Gauge("L0", name, agreement.orders_file, agreement.order_count, most_orders))
    if agreement.rules:
        longest = max(agreement.rules, key=_line_count)
        name = f"{longest.name}, the longest rule"
        rows.append(Gauge("L1", name, Path(longest.file), _line_count(longest), L1_BUDGET))
    for file in agreement.l2:
        project = snapshot.project_index.name_of(file.path.parent)
        rows.append(Gauge("L2", f"{project}/{file.path.name}", file.path, _used(file.lines), L2_BUDGET))
    memory = snapshot.memory
    if memory:
        notes = None if memory.why_unreadable else len(memory.notes)
        rows.append(Gauge("L3", "memory folder", memory.folder / "MEMORY.md", notes, budget=0))
    return rows


def _used(lines: int | Unreadable | None) -> int | None:
    if isinstance(lines, Unreadable):
        return None
    return lines or 0


def _line_count(rule: Rule) -> int:
    return rule.text.count("\n") + 1


def owner(rule: Rule) -> str:
    """Its project's name, or whose it is."""
    return one_line(Path(rule.repo).name) if rule.repo else rule.scope


def last_fired(rule: Rule, fired: dict[str, float], now: float) -> str:
    return clock.ago(fired[rule.file], now) if rule.file in fired else "never"


def pause_words(until: float, now: float) -> str:
    end = clock.stamp(until) if clock.days_between(now, until) else clock.minute(until)
    return f"paused until {end}"


def rule_notes(rule: Rule, paused: dict[str, float], now: float) -> list[str]:
    """Why its guard is not as its file says."""
    notes = []
    if paused.get(rule.file, 0) > now:
        notes.append(pause_words(paused[rule.file], now))
    if rule.broken:
        notes.append("file broken, guard kept")
    return notes


def rule_line(
    rule: Rule,
    fired: dict[str, float],
    now: float,
    text_style: TextStyle,
    name_cells: int = 0,
    notes: Sequence[str] = (),
) -> Line:
    whose = "your own" if rule.scope == "global" and rule.projects else owner(rule)
    is_only_a_guard = bool(rule.guards) and not (rule.always or rule.has_trigger)
    sent = "" if is_only_a_guard else f"last sent {last_fired(rule, fired, now)}"
    about = text_style.join(whose, sent)
    noted = "".join(f"  [{note}]" for note in notes)
    name = pad(rule.name, name_cells)
    return line("  ", (name, "accent"), (noted, "warn"), f"  {rule.when}", (f"  ({about})", "dim"))


def outcome_line(outcome: "Outcome", opening: str = "") -> Line:
    style = _OUTCOME_STYLES.get(outcome.outcome, "warn")
    return line((f"{outcome.outcome:<9}", style), f"{opening}{one_line(outcome.what)}")


def trial_lines(config: Config, rule: Rule, text: str) -> list[Line]:
    """What a rule that is still being written would do with this, taken as a prompt, a command and a path."""
    from mindforge_tui.rules.dry_run import DryRun  # the first frame does without

    rule = rule._replace(repo="", projects=())
    paths = () if " " in text else (text,)
    call = ToolCall(config, Tool(text, writes=paths))
    dry_run = DryRun(config, [rule])
    dry_run.run(text)
    if paths and not dry_run.outcomes:
        dry_run.edit(paths)
    fired = [*fired_by_prompt([rule], text), *fired_by_call(call, [rule])]
    lines = [outcome_line(outcome) for outcome in dry_run.outcomes if outcome.name == rule.name]
    lines += [line(("arrives  ", "good"), trigger) for fired_rule, trigger in fired if fired_rule == rule]
    if lines:
        return lines
    if rule.always:
        return [line(("it always arrives; nothing is refused", "dim"))]
    return [line(("nothing happens", "dim"))]
