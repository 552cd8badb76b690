"""Rules and tiers as lines."""

from pathlib import Path
from typing import NamedTuple

from mindforge_tui.assistants.event import Tool
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.render.drift import rule_slip_lines
from mindforge_tui.render.lines import UNICODE, Line, TextStyle, blocks, line
from mindforge_tui.rules.guards import refusals_of_call
from mindforge_tui.rules.rules import Rule
from mindforge_tui.rules.tiers import L0_BUDGET, L1_BUDGET, L2_BUDGET
from mindforge_tui.rules.tool_calls import ToolCall
from mindforge_tui.rules.triggers import fired_by_call, fired_by_prompt
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import one_line, pad


class Gauge(NamedTuple):
    tier: str
    name: str
    path: Path | None
    used: int | None  # None when it could not be read
    budget: int  # 0 for the memory folder, which has none


def gauges(snapshot: Snapshot) -> list[Gauge]:
    agreement, home = snapshot.agreement, snapshot.home

    def used(lines: int | Unreadable | None) -> int | None:
        return None if isinstance(lines, Unreadable) else lines or 0

    found = [Gauge("L0", short(path, home), path, used(lines), L0_BUDGET) for path, lines in agreement.l0]
    orders = agreement.order_count, snapshot.settings.always_max
    found.append(Gauge("L0", "standing orders", agreement.orders_file, *orders))
    if longest := max(agreement.rules, key=lambda rule: rule.text.count("\n"), default=None):
        name = f"{longest.name}, the longest rule"
        found.append(Gauge("L1", name, Path(longest.file), longest.text.count("\n") + 1, L1_BUDGET))
    for path, lines in agreement.l2:
        found.append(
            Gauge("L2", f"{snapshot.project_index.name_of(path.parent)}/{path.name}", path, used(lines), L2_BUDGET)
        )
    if memory := snapshot.memory:
        notes = None if memory.why_unreadable else len(memory.notes)
        found.append(Gauge("L3", "memory folder", memory.folder / "MEMORY.md", notes, 0))
    return found


def owner(rule: Rule) -> str:
    """Its project's name, or whose it is."""
    return one_line(Path(rule.repo).name) if rule.repo else rule.scope


def last_fired(rule: Rule, fired: dict[str, float], now: float) -> str:
    return clock.ago(fired[rule.file], now) if rule.file in fired else "never"


def rule_line(rule: Rule, fired: dict[str, float], now: float, text_style: TextStyle, name_cells: int = 0) -> Line:
    about = text_style.join(owner(rule), f"last sent {last_fired(rule, fired, now)}")
    return line("  ", (pad(rule.name, name_cells), "accent"), f"  {rule.when}", (f"  ({about})", "dim"))


def rule_detail(snapshot: Snapshot, rule: Rule, text_style: TextStyle = UNICODE) -> list[Line]:
    facts = (
        ("when", rule.when),
        ("sent", last_fired(rule, snapshot.extras.fired, snapshot.now)),
        ("file", one_line(short(rule.file, snapshot.home))),
        ("note", "Claude Code loads it by itself; we send it only where it would not" * (rule.scope == "claude")),
    )
    about = [line((f"{name}  ", "dim"), value) for name, value in facts if value]
    record = snapshot.extras.report.slips_of_rule(rule.name)
    slips = rule_slip_lines(record, rule, text_style) if record else []
    return blocks(about, list(map(line, rule.text.expandtabs(4).split("\n"))), slips)


def trial_lines(config: Config, rule: Rule, text: str) -> list[Line]:
    """What a rule that is still being written would do with this, taken as a prompt, a command and a path."""
    rule = rule._replace(repo="")
    call = ToolCall(config, Tool(text, writes=() if " " in text else (text,)))
    fired = [*fired_by_prompt([rule], text), *fired_by_call(call, [rule])]
    lines = [line(("refused  ", "bad"), what) for each, what in refusals_of_call(call, [rule]) if each == rule]
    lines += [line(("arrives  ", "good"), why) for each, why in fired if each == rule]
    return lines or [line(("it always arrives; nothing is refused" if rule.always else "nothing happens", "dim"))]
