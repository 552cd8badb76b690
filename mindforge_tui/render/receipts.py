"""A session's receipts: what it holds now, what it never got, and what that cost."""

from collections.abc import Iterable
from typing import NamedTuple

from mindforge_tui.base.problem import Problem
from mindforge_tui.delivery.items import rule_item
from mindforge_tui.delivery.receipt_log import ARRIVED
from mindforge_tui.delivery.receipts import Receipt
from mindforge_tui.render.findings import problem_line
from mindforge_tui.render.lines import Line, Style, TextStyle, blocks, line, section
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.rule_folder import Rules
from mindforge_tui.rules.rules import PROJECT_FOLDER
from mindforge_tui.system import clock
from mindforge_tui.text.text import clean, count, some

_LABELS: dict[str, tuple[str, Style]] = {
    "sent": ("sent", "good"),
    "cut": ("cut", "warn"),
    "held back": ("held", "warn"),
    "loaded": ("loaded", "good"),
    "expected": ("expected", "dim"),
    "refused": ("refused", "bad"),
    "asked": ("asked", "warn"),
    "watched": ("watched", "dim"),
    "sent back": ("sent back", "bad"),
    "paused": ("paused", "warn"),
    "met": ("met", "good"),
    "not checked": ("unchecked", "warn"),
}
_OUTDATED = "it has been edited since; the new text goes when it is next due"


class Holdings(NamedTuple):
    holds: list[Receipt]
    missed: list[Receipt]
    lost: list[Receipt]  # to a compaction, and not sent since
    untriggered: list[str]
    malformed: list[Problem]
    chars: int  # all that we have sent it, subagents included


def holdings_of(receipts: list[Receipt], compactions: int, rules: Rules, phrases: Phrases) -> Holdings:
    in_main_chat = [receipt for receipt in receipts if not receipt.agent and receipt.kind != "guard"]
    since_compaction = [receipt for receipt in in_main_chat if receipt.compactions == compactions]
    held_back = [receipt for receipt in since_compaction if receipt.outcome == "held back"]
    arrived = [receipt for receipt in in_main_chat if receipt.outcome in ARRIVED]

    holds = _latest(receipt for receipt in since_compaction if receipt.outcome != "held back")
    keys_held = {receipt.key for receipt in holds.values()}
    missed = _latest(receipt for receipt in held_back if receipt.key not in keys_held)
    ever_held = _latest(receipt for receipt in arrived if receipt.kind != "briefing")

    current_keys = {rule.file: rule_item(rule, "", phrases).key for rule in rules.rules}
    sources = {receipt.source for receipt in receipts}
    return Holdings(
        holds=[_marked_if_outdated(receipt, current_keys) for receipt in holds.values()],
        missed=list(missed.values()),
        lost=[receipt for item, receipt in ever_held.items() if item not in holds and item not in missed],
        untriggered=[rule.name for rule in rules.rules if rule.file not in sources],
        malformed=[problem for problem in rules.problems if problem.effect == "not sent"],
        chars=sum(receipt.chars for receipt in receipts if receipt.outcome in ARRIVED),
    )


def _latest(receipts: Iterable[Receipt]) -> dict[tuple[str, str], Receipt]:
    """The last receipt of each item."""
    return {(receipt.kind, receipt.source or receipt.name): receipt for receipt in receipts}


def _marked_if_outdated(receipt: Receipt, current_keys: dict[str, str]) -> Receipt:
    current_key = current_keys.get(receipt.source, receipt.key)
    if receipt.kind == "rule" and current_key != receipt.key:
        return receipt._replace(why=_OUTDATED)
    return receipt


def holdings_lines(receipts: list[Receipt], holdings: Holdings, text_style: TextStyle) -> list[Line]:
    if not receipts:
        return [line(("No receipts: no hook of ours has told this session anything.", "dim"))]

    def rows(chosen: Iterable[Receipt]) -> list[Line]:
        return [_receipt_line(receipt, text_style) for receipt in chosen]

    groups = [
        [line(("cost  ", "dim"), f"{holdings.chars:,} characters sent")],
        section("Holds now", rows(holdings.holds)),
        section("Did not get", [*rows(holdings.missed), *map(problem_line, holdings.malformed)]),
        section("Lost at compaction", rows(holdings.lost)),
        section("Guards", rows(receipt for receipt in receipts if receipt.kind == "guard" and not receipt.agent)),
    ]
    if holdings.untriggered:
        heading = f"Not triggered: {count(len(holdings.untriggered), 'rule')}"
        groups.append(section(heading, [line(f"  {some(holdings.untriggered, 12)}")]))
    for agent in dict.fromkeys(receipt.agent for receipt in receipts if receipt.agent):
        groups.append(section(f"Subagent {agent}", rows(receipt for receipt in receipts if receipt.agent == agent)))
    return blocks(*groups)


def _receipt_line(receipt: Receipt, text_style: TextStyle) -> Line:
    label, style = _LABELS[receipt.outcome]
    size = f"{receipt.chars:,} chars" if receipt.chars else ""
    about = text_style.join(_occasion(receipt), receipt.why, size)
    if about:
        about = f" {text_style.dot} {about}"
    return line((f"  {label:<10}", style), _name(receipt), (about, "dim"))


def _occasion(receipt: Receipt) -> str:
    if receipt.kind == "order":
        return ""
    if receipt.outcome in ("loaded", "expected"):
        return "the client reads it"
    return receipt.trigger


def _name(receipt: Receipt) -> str:
    name = receipt.name
    if receipt.kind not in (receipt.name, "file"):
        name = f"{receipt.kind} {name}"
    if PROJECT_FOLDER in receipt.source:
        name += " (the project's)"
    return name


def text_lines(receipts: list[Receipt], text_style: TextStyle) -> list[Line]:
    """Every delivery in order, with the exact text."""
    lines = []
    for receipt in receipts:
        if receipt.outcome not in ARRIVED:
            continue
        item = f"{receipt.kind} {receipt.name}"
        heading = text_style.join(clock.minute(receipt.at), receipt.event, _destination(receipt), item)
        lines.append(line((heading, "accent")))
        lines += [line(text) for text in clean(receipt.text).split("\n")]
    return section("The exact text", lines)


def _destination(receipt: Receipt) -> str:
    if receipt.agent:
        return f"subagent {receipt.agent}"
    if receipt.prompt:
        return f"prompt {receipt.prompt}"
    return ""
