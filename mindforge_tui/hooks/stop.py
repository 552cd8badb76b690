"""The assistant has finished a reply."""

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.transaction import event_transaction
from mindforge_tui.drift.reminders import leave_reminder
from mindforge_tui.drift.sent_back import may_send_back
from mindforge_tui.drift.slips import note_slip
from mindforge_tui.drift.tone import tone_log, tone_of
from mindforge_tui.hooks.notice import chime
from mindforge_tui.rules.guards import Refusal, reason, refusals_of_reply
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.prompts import GUARDED, SENT_BACK
from mindforge_tui.rules.rules import rules_here
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import append_lines, locked
from mindforge_tui.system import clock


def on_stop(config: Config, event: Event) -> Reply:
    guards = [rule for rule in rules_here(config).rules if rule.deny_reply]
    text = assistant(event.assistant).last_reply(event) if guards else ""
    refusals, bad_patterns = refusals_of_reply(text, guards)
    with event_transaction(config, event) as transaction:
        if refusals and not event.after_block:
            receipts = transaction.receipts()
            for rule, what in refusals:
                arrival = receipts.arrival_of(rule.file)
                note_slip(config, transaction.journal, event.session, "guard", f"reply: {what}", rule.name, arrival)
    reply = _refuse(config, event, text, refusals) if refusals else Reply()
    if not reply.send_back and config.settings.tone not in ("", "off"):
        reply = check_tone(config, event)
    return reply._replace(problems=(*transaction.problems, *reply.problems, *map(str, bad_patterns)))


def check_tone(config: Config, event: Event) -> Reply:
    client = assistant(event.assistant)
    text = client.last_reply(event)
    if not text:
        return Reply()
    found, bad_patterns = tone_of(config, text)
    problems = tuple(map(str, bad_patterns))
    if not found:
        return Reply(problems=problems)

    kinds = ", ".join(found)
    only_reminds = config.settings.tone == "remind" or not client.can_send_back
    try:
        _log_tone(config, event, kinds)
        if only_reminds:
            leave_reminder(config, event.session, kinds)
    except Failure as failure:
        problems = (str(failure),)
    if not only_reminds and may_send_back(config, event, text):
        why = SENT_BACK + Phrases(config)("tone_rewrite", kinds=kinds)
        return Reply(notice=f"tie alert: {kinds}", send_back=why, problems=problems)
    chime(config, event)
    outcome = "noted" if only_reminds else "second pass"
    return Reply(notice=f"tie alert ({outcome}): {kinds}", problems=problems)


def _refuse(config: Config, event: Event, text: str, refusals: list[Refusal]) -> Reply:
    why = GUARDED + reason(refusals, "reply_refused", Phrases(config))
    if not assistant(event.assistant).can_send_back:
        leave_reminder(config, event.session, why)
    elif may_send_back(config, event, text):
        return Reply(notice=f"mindforge: sent back by the rule {refusals[0].rule.name}", send_back=why)
    return Reply()


def _log_tone(config: Config, event: Event, kinds: str) -> None:
    with locked(config.state, 1), Journal(config.state, wait=0.3) as journal:
        append_lines(config.state, tone_log(config), f"{clock.stamp(config.now())}\t{kinds}")
        note_slip(config, journal, event.session, "tone", kinds)
