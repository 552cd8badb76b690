"""A session's receipts: what it holds now, what it never got, and what that cost."""

from typing import NamedTuple

from mindforge_tui.base.problem import Problem
from mindforge_tui.delivery.receipt_log import ARRIVED
from mindforge_tui.delivery.receipts import Receipt
from mindforge_tui.render.findings import problem_line
from mindforge_tui.render.lines import Line, Style, TextStyle, blocks, line, title
from mindforge_tui.rules.items import rule_item
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.rules import PROJECT_FOLDER, Rules
from mindforge_tui.system import clock
from mindforge_tui.text.text import clean, count, some

_SAID: dict[str, tuple[str, Style]] = {
    "sent": ("sent", "good"),
    "cut": ("cut", "warn"),
    "held back": ("held", "warn"),
    "loaded": ("loaded", "good"),
    "expected": ("expected", "dim"),
}


_OUTDATED = "it has been edited since; the new text goes when it is next due"


class Holdings(NamedTuple):
    holds: list[Receipt]
    missed: list[Receipt]
    lost: list[Receipt]  # to a compaction, and not sent since
    untriggered: list[str]
    malformed: list[Problem]
    chars: int  # all that we have sent it, subagents included


def holdings_of(receipts: list[Receipt], compactions: int, found: Rules, say: Phrases) -> Holdings:
    def latest(rows: list[Receipt]) -> dict[tuple[str, str], Receipt]:
        return {(row.kind, row.source or row.name): row for row in rows}

    own = [row for row in receipts if not row.agent]
    now = [row for row in own if row.compactions == compactions]
    holds = latest([row for row in now if row.outcome != "held back"])
    held_keys = {row.key for row in holds.values()}
    missed = latest([row for row in now if row.outcome == "held back" and row.key not in held_keys])
    earlier = latest([row for row in own if row.outcome in ARRIVED and row.kind != "briefing"])
    current = {rule.file: rule_item(rule, "", say).key for rule in found.rules}
    known = {row.source for row in receipts}
    return Holdings(
        holds=[
            row._replace(why=_OUTDATED) if current.get(row.source, row.key) != row.key and row.kind == "rule" else row
            for row in holds.values()
        ],
        malformed=[problem for problem in found.problems if "NOT sent" in problem.what],
        missed=list(missed.values()),
        lost=[row for key, row in earlier.items() if key not in holds and key not in missed],
        untriggered=[rule.name for rule in found.rules if rule.file not in known],
        chars=sum(row.chars for row in receipts if row.outcome in ARRIVED),
    )


def _row(receipt: Receipt, text_style: TextStyle) -> Line:
    said, style = _SAID[receipt.outcome]
    why = "the client reads it" if receipt.outcome in ("loaded", "expected") else receipt.trigger
    about = text_style.join(
        why * (receipt.kind != "order"), receipt.why, f"{receipt.chars:,} chars" if receipt.chars else ""
    )
    name = receipt.name if receipt.kind in (receipt.name, "file") else f"{receipt.kind} {receipt.name}"
    name += " (the project's)" * (PROJECT_FOLDER in receipt.source)
    return line((f"  {said:<10}", style), name, (f" {text_style.dot} {about}" if about else "", "dim"))


def holdings_lines(receipts: list[Receipt], state: Holdings, text_style: TextStyle) -> list[Line]:
    if not receipts:
        return [line(("No receipts: no hook of ours has told this session anything.", "dim"))]

    def section(name: str, rows: list[Receipt]) -> list[Line]:
        return [title(name), *(_row(row, text_style) for row in rows)] if rows else []

    missed = [*(_row(row, text_style) for row in state.missed), *map(problem_line, state.malformed)]
    agents = dict.fromkeys(row.agent for row in receipts if row.agent)
    never = [title(f"Not triggered: {count(len(state.untriggered), 'rule')}"), line(f"  {some(state.untriggered, 12)}")]
    return blocks(
        [line(("cost  ", "dim"), f"{state.chars:,} characters sent")],
        section("Holds now", state.holds),
        [title("Did not get"), *missed] if missed else [],
        section("Lost at compaction", state.lost),
        never if state.untriggered else [],
        *(section(f"Subagent {agent}", [row for row in receipts if row.agent == agent]) for agent in agents),
    )


def text_lines(receipts: list[Receipt], text_style: TextStyle) -> list[Line]:
    """Every delivery in order, with the exact text."""
    lines = []
    for row in (row for row in receipts if row.outcome in ARRIVED):
        to = f"subagent {row.agent}" if row.agent else f"prompt {row.prompt}" if row.prompt else ""
        lines.append(line((text_style.join(clock.minute(row.at), row.event, to, f"{row.kind} {row.name}"), "accent")))
        lines += [line(text) for text in clean(row.text).split("\n")]
    return [title("The exact text"), *lines] if lines else []
