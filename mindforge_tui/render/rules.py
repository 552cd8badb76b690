"""Rules and tiers as lines."""

from pathlib import Path
from typing import NamedTuple

from mindforge_tui.assistants.event import Tool
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.render.drift import rule_slip_lines
from mindforge_tui.render.lines import UNICODE, Line, TextStyle, blocks, line
from mindforge_tui.rules.guards import catches_in_call
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.tiers import L0_BUDGET, L1_BUDGET, L2_BUDGET
from mindforge_tui.rules.tool_calls import ToolCall
from mindforge_tui.rules.triggers import fired_by_call, fired_by_prompt
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.system.paths import short
from mindforge_tui.text.cells import pad
from mindforge_tui.text.text import one_line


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
    rows.append(Gauge("L0", "standing orders", agreement.orders_file, agreement.order_count, most_orders))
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


def rule_line(rule: Rule, fired: dict[str, float], now: float, text_style: TextStyle, name_cells: int = 0) -> Line:
    about = text_style.join(owner(rule), f"last sent {last_fired(rule, fired, now)}")
    return line("  ", (pad(rule.name, name_cells), "accent"), f"  {rule.when}", (f"  ({about})", "dim"))


def rule_detail(snapshot: Snapshot, rule: Rule, text_style: TextStyle = UNICODE) -> list[Line]:
    facts = {
        "when": rule.when,
        "sent": last_fired(rule, snapshot.dashboard.fired, snapshot.now),
        "file": one_line(short(rule.file, snapshot.home)),
    }
    if rule.scope == "claude":
        facts["note"] = "Claude Code loads it by itself; we send it only where it would not"
    about = [line((f"{name}  ", "dim"), value) for name, value in facts.items() if value]
    text = [line(row) for row in rule.text.expandtabs(4).split("\n")]
    rule_slips = snapshot.dashboard.report.slips_of_rule(rule.name)
    if rule_slips is None:
        return blocks(about, text)
    return blocks(about, text, rule_slip_lines(rule_slips, rule, text_style))


def trial_lines(config: Config, rule: Rule, text: str) -> list[Line]:
    """What a rule that is still being written would do with this, taken as a prompt, a command and a path."""
    rule = rule._replace(repo="")
    paths = () if " " in text else (text,)
    call = ToolCall(config, Tool(text, writes=paths))
    refusals = catches_in_call(call, [rule])
    fired = [*fired_by_prompt([rule], text), *fired_by_call(call, [rule])]
    lines = [line(("refused  ", "bad"), refusal.what) for refusal in refusals if refusal.rule == rule]
    lines += [line(("arrives  ", "good"), trigger) for fired_rule, trigger in fired if fired_rule == rule]
    if lines:
        return lines
    if rule.always:
        return [line(("it always arrives; nothing is refused", "dim"))]
    return [line(("nothing happens", "dim"))]
