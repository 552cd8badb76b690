"""The person has corrected the assistant: keep their words, and find the rule that slipped."""

from collections.abc import Callable

from mindforge_tui.base.errors import Failure
from mindforge_tui.delivery.always_on import order_items
from mindforge_tui.delivery.gather import Gatherer
from mindforge_tui.delivery.items import Item, rule_item
from mindforge_tui.delivery.receipt_log import ReceiptLog
from mindforge_tui.drift.corrections import text_to_judge
from mindforge_tui.drift.log import log_correction
from mindforge_tui.drift.matching_rule import matching_rule, rule_for_pushback
from mindforge_tui.drift.pushback import pushes_back
from mindforge_tui.drift.slips import as_kept, note_slip, observed_slips
from mindforge_tui.history.forgotten import forgotten_among
from mindforge_tui.rules.prompts import own_lines, typed_by_person
from mindforge_tui.rules.rule import Rule
from mindforge_tui.sessions.activity import read_activity
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import locked
from mindforge_tui.text.fences import outside_code

CORRECTED = "a correction"
PUSHED_BACK = "pushback"
# `heard` and the prompt hook may both be wired, and hear one prompt.
_SAME_PROMPT_S = 5
_CONTEXT_CHARS = 120


def on_correction(gatherer: Gatherer, words: str, problems: list[str], *, quiet: bool) -> Item | None:
    """`words` are those that made it a correction. Returns the rule or order to send again, if one covers it."""
    said = _from_its_sentence(words, gatherer.event.text or "")
    rule = _matching_item(gatherer, said, matching_rule, CORRECTED)
    try:
        _keep(gatherer, said, rule, quiet)
    except Failure as failure:
        problems.append(f"a correction was NOT kept: {failure}")
    return rule


def on_pushback(gatherer: Gatherer, problems: list[str]) -> Item | None:
    """Returns the rule or order to send again, and counts a slip against it. None of the prompt's words are kept."""
    config = gatherer.config.frozen()
    event = gatherer.event
    prompt = event.text or ""
    said = "\n".join(own_lines(text_to_judge(typed_by_person(prompt, pastes=False))))
    rule = _matching_item(gatherer, said, rule_for_pushback, PUSHED_BACK)
    if rule is None:
        return None
    try:
        with Journal(config.state, wait=0.3) as journal:
            activity = read_activity(journal, safe_id(event.session))
            if activity.prompts == 0 and not pushes_back(prompt, is_first=True):
                return None
            arrival = ReceiptLog(journal, event, activity, config.now()).arrival_of(rule.source or rule.key)
            note_slip(config, journal, event.session, "pushback", "", rule.name, arrival, quiet=True)
    except Failure as failure:
        problems.append(f"pushback was NOT counted: {failure}")
    return rule


def _keep(gatherer: Gatherer, said: str, rule: Item | None, quiet: bool) -> None:
    config = gatherer.config.frozen()
    event = gatherer.event
    with locked(config.state, 1), Journal(config.state, wait=0.3) as journal:
        if forgotten_among(config, [event.session]):
            return
        for slip in observed_slips(journal, config.now() - _SAME_PROMPT_S):
            by_the_other_entry = slip.quiet != quiet
            if by_the_other_entry and slip.session == event.session and slip.text == said:
                return
        log_correction(config, event.session, said)
        if rule is None:
            note_slip(config, journal, event.session, "correction", said, quiet=quiet)
            return
        activity = read_activity(journal, safe_id(event.session))
        arrival = ReceiptLog(journal, event, activity, config.now()).arrival_of(rule.source or rule.key)
        note_slip(config, journal, event.session, "correction", said, rule.name, arrival, quiet=quiet)


def _from_its_sentence(words: str, prompt: str) -> str:
    """A long prompt is kept from the sentence that corrects."""
    text = outside_code(typed_by_person(prompt, pastes=False))
    position = text.replace("’", "'").find(words)
    # The opening of something private must stay, for the rest of it to be redacted.
    if position <= _CONTEXT_CHARS or "<private>" in text.lower() or "PRIVATE KEY" in text:
        return as_kept(text)
    before = text[:position]
    starts = [before.rindex(mark) + len(mark) for mark in (". ", "? ", "\n") if mark in before]
    return as_kept(text[max(starts, default=0) :])


def _matching_item(
    gatherer: Gatherer, said: str, match: Callable[[list[Rule], str], Rule | None], trigger: str
) -> Item | None:
    orders, _ = order_items(gatherer.config, gatherer.phrases)
    orders_by_key = {order.key: order for order in orders}
    orders_as_rules = [Rule(order.name, order.key, "global", order.text, always=True) for order in orders]
    rule = match([*gatherer.all_rules, *orders_as_rules], said)
    if rule is None:
        return None
    if rule.file in orders_by_key:
        return orders_by_key[rule.file]._replace(trigger=trigger)
    return rule_item(rule, trigger, gatherer.phrases)
