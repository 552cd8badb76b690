"""Moving between tiers: a correction becomes a rule, a rule goes up into L0, and an order comes down."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.actions.person import require_a_person
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.config.config import Config
from mindforge_tui.drift.matching_rule import suggested_name, suggested_triggers
from mindforge_tui.drift.report import SlipGroup, decision_lines, decisions_file
from mindforge_tui.drift.slips import Slip
from mindforge_tui.rules.last_good import loss_of_guard
from mindforge_tui.rules.places import entries_for, places_of
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.rule_edits import must_be_in_reach, rule_text, unused_rule
from mindforge_tui.rules.rules import holds_in
from mindforge_tui.rules.tiers import Agreement, read_agreement
from mindforge_tui.storage import undoable
from mindforge_tui.storage.undoable import FileEdit, adding_lines, move, take_back_unfinished
from mindforge_tui.storage.writes import locked
from mindforge_tui.system import clock
from mindforge_tui.system.files import present_text
from mindforge_tui.text.text import one_line, split_lines

# How the move that accepts a suggestion is described.
ACCEPTED = "accepted the suggestion"


class L0IsFull(Failure):
    def __init__(self, most: int) -> None:
        super().__init__(
            f"L0 is full at {most} orders, which are always loaded: move one down, or give this rule a trigger"
        )


class Demotion(NamedTuple):
    order: Rule  # one of `orders_in`
    triggers: Sequence[str]


def orders_in(agreement: Agreement) -> list[Rule]:
    """All that can move down. A line of always.txt is a rule that is named by its words."""
    file = str(agreement.orders_file)
    lines = [Rule(name=text, file=file, scope="global", text=text, always=True) for text in agreement.orders]
    return [*lines, *agreement.always_rules]


def find_order(agreement: Agreement, named: str) -> Rule:
    """By its name, its number, or words that only it has."""
    orders = orders_in(agreement)
    for number, order in enumerate(orders, 1):
        if named in (order.name, str(number)):
            return order
    matches = [order for order in orders if named.strip() and named.casefold() in order.text.casefold()]
    if len(matches) != 1:
        raise BadInput(f"{len(matches) or 'no'} standing orders match {named}; `mindforge rules demote` lists them")
    return matches[0]


def triggers_for(order: Rule) -> tuple[str, ...]:
    if order.has_trigger:
        return tuple(order.triggers)
    return suggested_triggers(order.text)


def needs_room(config: Config, agreement: Agreement, before: Rule | None, after: Rule) -> bool:
    """Whether the change would add an order to an L0 that is full."""
    return bool(_full_places(config, agreement, before, after))


def _full_places(config: Config, agreement: Agreement, before: Rule | None, after: Rule) -> list[Path]:
    """The projects that have no room, of those where the rule would be a new order."""
    if not after.always or after.scope != "global":
        return []
    if after.text.strip() in agreement.orders:
        return []  # it takes that line's place
    home = config.home
    places = [place for place in places_of([*agreement.always_rules, after], home) if holds_in(after, place, home)]
    if before and before.always:
        places = [place for place in places if not holds_in(before, place, home)]
    return [place for place in places if agreement.order_count_in(place) >= config.settings.always_max]


def draft_of(config: Config, group: SlipGroup) -> Rule:
    """The person's own words, with their date; or the standing order that they were about, which can have no guard."""
    for order in read_agreement(config).orders:
        if group.rule and order[:60] == group.rule:  # an order's name is its opening
            return unused_rule(config, suggested_name(order))._replace(text=order, always=True)
    rule = unused_rule(config, suggested_name(group.last.text))
    text = f'"{group.last.text}" ({clock.day(group.last.at or config.now())})'
    triggers = suggested_triggers(*(slip.text for slip in group.slips))
    projects = entries_for(config, (Path(slip.project) for slip in group.slips if slip.project))
    return rule._replace(text=text, triggers=triggers, projects=projects)


def promote(
    config: Config, before: Rule | None, after: Rule, *, down: Demotion | None = None, said: tuple[Slip, ...] = ()
) -> str:
    """Both moves or neither. `said` are the slips that the rule answers. Returns what was done."""
    must_be_in_reach(config, after)
    only_a_person_softens(config, before, after)
    with locked(config.state):
        take_back_unfinished(config.state)
        agreement = read_agreement(config)
        edits: list[FileEdit] = []
        what = f"promoted {after.name} to {_tier_of(after)}: {after.when}"
        if down:
            _must_make_room(config, down.order, _full_places(config, agreement, before, after))
            edits, demoted = _demotion_edits(config, down, taken=after.name)
            what += f"; {demoted}"
        elif needs_room(config, agreement, before, after):
            raise L0IsFull(config.settings.always_max)
        text = present_text(Path(after.file))
        decision = _decision_edit(config, said, after)
        edits.append(FileEdit(after.file, text, rule_text(text, before, after)))
        removal = _order_removal(agreement.orders_file, after.text.strip(), edits)
        if removal:
            edits.append(removal)
        edits.append(decision)
        move(config.state, what, edits)
    return what


def demote(config: Config, down: Demotion) -> str:
    with locked(config.state):
        take_back_unfinished(config.state)
        edits, what = _demotion_edits(config, down)
        move(config.state, what, edits)
    return what


def undo(config: Config) -> str:
    """Undoing an acceptance, or undoing that again, decides on a suggestion."""
    if ACCEPTED in undoable.last_move(config.state):
        require_a_person(config, "decides on a suggestion", "rules undo")
    return undoable.undo(config.state)


def only_a_person_softens(config: Config, before: Rule | None, after: Rule) -> None:
    """Released scripts may change what a guard denies, from any shell. The person is told of that afterwards."""
    if before is None or not before.guards:
        return
    denying_the_same = after._replace(
        deny_commands=before.deny_commands, deny_paths=before.deny_paths, deny_reply=before.deny_reply
    )
    loss = loss_of_guard(before, denying_the_same)
    if loss:
        require_a_person(config, f"weakens a guard ({after.name} {loss})")


def _must_make_room(config: Config, order: Rule, full_places: list[Path]) -> None:
    if not all(holds_in(order, place, config.home) for place in full_places):
        raise BadInput(f"{order.name} holds only in {' and '.join(order.projects)}, so moving it down is not enough")


def _tier_of(rule: Rule) -> str:
    if rule.scope == "project":
        return "L2 (this project)"
    return "L0 (always loaded)" if rule.always else "L1 (sent when triggered)"


def _decision_edit(config: Config, slips: tuple[Slip, ...], rule: Rule) -> FileEdit:
    return adding_lines(decisions_file(config), decision_lines(config, "promoted", slips, rule.name))


def _demotion_edits(config: Config, down: Demotion, taken: str = "") -> tuple[list[FileEdit], str]:
    """Also returns what they do. `taken` is a name that another new rule is about to get."""
    order = down.order
    text = present_text(Path(order.file))
    if not (down.triggers or order.has_trigger):
        raise BadInput(f"what moves down needs a trigger, or it would never arrive: {order.name}")
    if order.file.endswith(".md"):
        rule = order._replace(always=False, triggers=down.triggers)
        edits = [FileEdit(order.file, text, rule_text(text, order, rule))]
    else:
        rule = unused_rule(config, suggested_name(order.text), taken)._replace(text=order.text, triggers=down.triggers)
        removal = _order_removal(Path(order.file), order.text, [])
        if removal is None:
            raise Failure(f"always.txt no longer has the line: {order.text}")
        # The copy is written before the line leaves.
        edits = [FileEdit(rule.file, "", rule_text("", None, rule)), removal]
    return edits, f"moved {rule.name} down to L1 (sent when triggered): {rule.when}"


def _order_removal(file: Path, order: str, earlier: list[FileEdit]) -> FileEdit | None:
    """A line that has become a rule leaves always.txt, or it would be on two levels. None if it is not there."""
    text = _text_after(earlier, file) or present_text(file)
    lines = split_lines(text)
    kept = [line for line in lines if one_line(line) != order]
    if kept == lines:
        return None
    return FileEdit(str(file), text, "".join(f"{line}\n" for line in kept), by_line=True)


def _text_after(edits: list[FileEdit], file: Path) -> str | None:
    for edit in edits:
        if edit.path == str(file):
            return edit.after
    return None
