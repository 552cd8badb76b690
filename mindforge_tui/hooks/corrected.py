"""The person has corrected the assistant: keep their words, and find the rule that slipped."""

from mindforge_tui.base.errors import Failure
from mindforge_tui.delivery.always_on import order_items
from mindforge_tui.delivery.delivery import Delivery
from mindforge_tui.delivery.receipt_log import ReceiptLog
from mindforge_tui.drift.log import log_correction
from mindforge_tui.drift.matching_rule import matching_rule
from mindforge_tui.drift.slips import as_kept, note_slip, observed_slips
from mindforge_tui.rules.items import Item, rule_item
from mindforge_tui.rules.prompts import typed_by_person
from mindforge_tui.rules.rules import Rule
from mindforge_tui.sessions.activity import read_activity
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import locked
from mindforge_tui.text.fences import outside_code

CORRECTED = "a correction"
# `heard` and the prompt hook may both be wired, and hear one prompt.
_SAME_PROMPT_S = 5
_CONTEXT_CHARS = 120


def on_correction(delivery: Delivery, words: str, *, quiet: bool) -> tuple[list[Item], str]:
    """What to send again, and any trouble. `words` are those that made it a correction."""
    config, event = delivery.config.frozen(), delivery.event
    said = _around(words, event.text or "")
    again, name = _covering(delivery, said)
    session, trouble = safe_id(event.session), ""
    try:
        with locked(config.state, 1), Journal(config.state, wait=0.3) as journal:
            recent = observed_slips(journal, config.now() - _SAME_PROMPT_S)
            if not any((each.session, each.text, each.quiet) == (event.session, said, not quiet) for each in recent):
                log_correction(config, event.session, said)
                ledger = ReceiptLog(journal, session, "", read_activity(journal, session), event.name, config.now())
                arrival = ledger.arrival_of(again.source or again.key) if again else ""
                note_slip(config, journal, event.session, "correction", said, name, arrival, quiet=quiet)
    except Failure as failure:
        trouble = f"a correction was NOT kept: {failure}"
    opening = Item("order", CORRECTED, delivery.phrases("lapsed"), CORRECTED)
    return [opening, again] if again else [], trouble


def _around(words: str, prompt: str) -> str:
    """In a long prompt, from the sentence that corrects."""
    text = outside_code(typed_by_person(prompt))
    at = text.replace("’", "'").find(words)
    start = max(text.rfind(mark, 0, at) + len(mark) if mark in text[:at] else 0 for mark in (". ", "? ", "\n"))
    private = "<private>" in text.lower() or "PRIVATE KEY" in text  # its opening must stay, to be redacted
    return as_kept(text[start:] if at > _CONTEXT_CHARS and not private else text)


def _covering(delivery: Delivery, said: str) -> tuple[Item | None, str]:
    orders = {item.key: item for item in order_items(delivery.config, delivery.phrases)[0]}
    as_rules = [Rule(item.name, key, "global", item.text, always=True) for key, item in orders.items()]
    if (rule := matching_rule([*delivery.everything, *as_rules], said)) is None:
        return None, ""
    item = orders.get(rule.file) or rule_item(rule, CORRECTED, delivery.phrases)
    return item._replace(trigger=CORRECTED), rule.name
