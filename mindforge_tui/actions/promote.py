"""Moving between tiers: a correction becomes a rule, a rule goes up into L0, and an order comes down."""

from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.config.config import Config
from mindforge_tui.drift.matching_rule import suggested_name, suggested_triggers
from mindforge_tui.drift.report import SlipGroup, decision_lines, decisions_file
from mindforge_tui.drift.slips import Slip
from mindforge_tui.rules.rule_files import new_rule, rule_text
from mindforge_tui.rules.rules import Rule, global_folder
from mindforge_tui.rules.tiers import Agreement, read_agreement
from mindforge_tui.storage.undoable import FileEdit, move, present_text, take_back_unfinished
from mindforge_tui.storage.writes import locked
from mindforge_tui.system import clock
from mindforge_tui.text.text import one_line, split_lines


class L0IsFull(Failure):
    def __init__(self, most: int) -> None:
        super().__init__(f"L0 is full at {most} orders: move one down, or give this rule a trigger")


class Demotion(NamedTuple):
    order: Rule  # one of `orders_in`
    triggers: tuple[str, ...]


def orders_in(agreement: Agreement) -> list[Rule]:
    """All that can move down. A line of always.txt is a rule that is named by its words."""
    lines = [Rule(text, str(agreement.orders_file), "global", text, always=True) for text in agreement.orders]
    return [*lines, *(rule for rule in agreement.rules if rule.always and rule.scope == "global")]


def find_order(agreement: Agreement, named: str) -> Rule:
    """By its name, its number, or words that only it has."""
    orders = orders_in(agreement)
    found = [each for number, each in enumerate(orders, 1) if named in (each.name, str(number))]
    found = found[:1] or [each for each in orders if named.strip() and named.casefold() in each.text.casefold()]
    if len(found) != 1:
        raise BadInput(f"{len(found) or 'no'} orders of L0 match {named}; `mindforge rules demote` lists them")
    return found[0]


def triggers_for(order: Rule) -> tuple[str, ...]:
    return tuple(order.triggers) if order.has_trigger else suggested_triggers(order.text)


def needs_room(config: Config, agreement: Agreement, before: Rule | None, after: Rule) -> bool:
    becomes_an_order = after.always and after.scope == "global" and not (before and before.always)
    return (
        becomes_an_order
        and after.text.strip() not in agreement.orders
        and agreement.order_count >= config.settings.always_max
    )


def draft_of(config: Config, group: SlipGroup) -> Rule:
    """The person's own words, with their date; or the standing order that they were about, which can have no guard."""
    if order := next((each for each in read_agreement(config).orders if group.rule and each[:60] == group.rule), None):
        return _unused(config, suggested_name(order))._replace(text=order, always=True)
    rule = _unused(config, suggested_name(group.last.text))
    text = f'"{group.last.text}" ({clock.day(group.last.at or config.now())})'
    return rule._replace(text=text, triggers=suggested_triggers(*(slip.text for slip in group.slips)))


def promote(
    config: Config, before: Rule | None, after: Rule, *, down: Demotion | None = None, said: tuple[Slip, ...] = ()
) -> str:
    """Both moves or neither. Returns what was done."""
    with locked(config.state):
        take_back_unfinished(config.state)
        if down is None and needs_room(config, read_agreement(config), before, after):
            raise L0IsFull(config.settings.always_max)
        steps, lowered = _lowering(config, down, after.name) if down else ([], "")
        text, decided = present_text(Path(after.file)), present_text(decisions_file(config))
        lines = [*split_lines(decided), *decision_lines(config, "promoted", said, after.name)]
        steps.append(FileEdit(after.file, text, rule_text(text, before, after)))
        steps += _leaving(read_agreement(config).orders_file, after.text.strip(), steps)
        steps.append(FileEdit(str(decisions_file(config)), decided, "\n".join(lines) + "\n", by_line=True))
        tier = "L2" if after.scope == "project" else "L0" if after.always else "L1"
        what = "; ".join(filter(None, (f"promoted {after.name} to {tier}: {after.when}", lowered)))
        move(config.state, what, steps)
    return what


def demote(config: Config, down: Demotion) -> str:
    with locked(config.state):
        take_back_unfinished(config.state)
        steps, what = _lowering(config, down)
        move(config.state, what, steps)
    return what


def _lowering(config: Config, down: Demotion, taken: str = "") -> tuple[list[FileEdit], str]:
    """The copy is written before the line leaves."""
    order, text = down.order, present_text(Path(down.order.file))
    if not (down.triggers or order.has_trigger):
        raise BadInput(f"what moves down needs a trigger, or it would never arrive: {order.name}")
    if order.file.endswith(".md"):
        rule = order._replace(always=False, triggers=down.triggers)
        steps = [FileEdit(order.file, text, rule_text(text, order, rule))]
    else:
        rule = _unused(config, suggested_name(order.text), taken)._replace(text=order.text, triggers=down.triggers)
        if not (leaving := _leaving(Path(order.file), order.text, [])):
            raise Failure(f"always.txt no longer has the line: {order.text}")
        steps = [FileEdit(rule.file, "", rule_text("", None, rule)), *leaving]
    return steps, f"moved {rule.name} down to L1: {rule.when}"


def _leaving(file: Path, order: str, earlier: list[FileEdit]) -> list[FileEdit]:
    """A line that has become a rule leaves always.txt, or it would be on two levels."""
    text = next((step.after for step in earlier if step.path == str(file)), None) or present_text(file)
    kept = [line for line in split_lines(text) if one_line(line) != order]
    return [FileEdit(str(file), text, "".join(f"{line}\n" for line in kept), by_line=True)] * (
        kept != split_lines(text)
    )


def _unused(config: Config, name: str, taken: str = "") -> Rule:
    names = (f"{name}-{number}" if number > 1 else name for number in range(1, 10_000))
    rules = (new_rule(global_folder(config), "global", each) for each in names if each != taken)
    return next(rule for rule in rules if not Path(rule.file).exists())
