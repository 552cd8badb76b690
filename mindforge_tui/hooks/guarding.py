"""What is done about the guards' catches, for a call and for the end of a turn, and how that is recorded."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.transaction import Transaction, event_transaction
from mindforge_tui.rules.guards import Catch, Handling
from mindforge_tui.rules.pauses import paused_until
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.rule import Rule

if TYPE_CHECKING:
    from mindforge_tui.delivery.items import Decision

_KEPT_CHARS = 20_000


class Ruling:
    def __init__(
        self,
        handled: Sequence[tuple[Catch, Handling]] = (),
        met: Sequence[Rule] = (),
        unseen: Sequence[tuple[Rule, str]] = (),
    ) -> None:
        self.handled = handled
        self.met = met  # requirements
        self.unseen = unseen  # requirements that could not be checked, and why

    def catches(self, handling: Handling) -> list[Catch]:
        return [catch for catch, how in self.handled if how == handling]

    @property
    def stops(self) -> bool:
        return any(how not in ("watched", "paused") for _, how in self.handled)


def handled(config: Config, event: Event, catches: Sequence[Catch]) -> list[tuple[Catch, Handling]]:
    if not catches:
        return []
    paused = paused_until(config)
    holding = [catch.rule for catch in catches if catch.rule.file not in paused and catch.rule.guard != "watch"]
    stopping: Handling = "refused"
    if event.kind == "stop":
        stopping = "sent back"
    elif holding and all(rule.guard == "ask" for rule in holding) and assistant(event.assistant).can_ask(event):
        stopping = "asked"

    def handling(rule: Rule) -> Handling:
        if rule.file in paused:
            return "paused"
        return "watched" if rule.guard == "watch" else stopping

    return [(catch, handling(catch.rule)) for catch in catches]


def stopped_call(config: Config, event: Event, ruling: Ruling) -> Reply:
    """It is recorded only once the client has its answer, so that no failure there lets the call through."""
    from mindforge_tui.rules import refusals

    def record() -> tuple[str, ...]:
        with event_transaction(config, event) as transaction:
            record_ruling(config, transaction, ruling)
        return transaction.problems

    phrases = Phrases(config)
    if ruling.catches("asked"):
        return Reply(ask=refusals.question(ruling.catches("asked"), phrases), afterwards=record)
    firmest_first = sorted(ruling.catches("refused"), key=lambda catch: catch.rule.guard == "ask")
    return Reply(refuse=refusals.call_refused(firmest_first, phrases), afterwards=record)


def record_ruling(config: Config, transaction: Transaction, ruling: Ruling) -> None:
    from mindforge_tui.delivery.items import Item

    event = transaction.event
    receipts = transaction.receipts()
    decisions: list[Decision] = []
    for catch, how in ruling.handled:
        rule = catch.rule
        why = _why_due(catch)
        decisions.append((Item("guard", rule.name, "", _caught(catch), rule.file), how, why))
        if how != "paused":
            from mindforge_tui.drift.slips import note_slip  # a requirement that is met does without

            arrival = receipts.arrival_of(rule.file)
            text = _slip_text(config, event, catch)
            note_slip(config, transaction.journal, event.session, "guard", text, rule.name, arrival, outcome=how)
    for rule in ruling.met:
        decisions.append((Item("guard", rule.name, "", ", ".join(rule.requirements), rule.file), "met", ""))
    for rule, why in ruling.unseen:
        decisions.append((Item("guard", rule.name, "", ", ".join(rule.requirements), rule.file), "not checked", why))
    receipts.record(decisions)


def _why_due(catch: Catch) -> str:
    from mindforge_tui.privacy.secrets import redact

    return f"{redact(catch.edit)} was edited" if catch.edit else ""


def _slip_text(config: Config, event: Event, catch: Catch) -> str:
    from mindforge_tui.privacy.contents import without_contents
    from mindforge_tui.sessions.capturing import is_captured

    if catch.edit:
        return catch.what
    if event.kind == "stop":
        return f"reply: {catch.what}"
    if event.tool.command and is_captured(config, config.cwd):
        return without_contents(event.tool.command[:_KEPT_CHARS])
    return _caught(catch)


def _caught(catch: Catch) -> str:
    """Without what the command would have written. Redacted before it is cut, so that no half of a secret stays."""
    from mindforge_tui.privacy.contents import without_contents
    from mindforge_tui.privacy.secrets import redact

    return redact(without_contents(catch.what[:_KEPT_CHARS]))[:400]
