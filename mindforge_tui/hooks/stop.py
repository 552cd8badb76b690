"""The assistant has finished a reply."""

import zlib

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.drift.reminders import reminder_file
from mindforge_tui.drift.slips import note_slip
from mindforge_tui.drift.tone import tone_log, tone_of
from mindforge_tui.hooks.notice import chime
from mindforge_tui.hooks.transaction import event_transaction, trouble_with
from mindforge_tui.rules.guards import Refusal, reason, refusals_of_reply
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.prompts import GUARDED, SENT_BACK
from mindforge_tui.rules.rules import rules_here
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import append_lines, locked, write_text
from mindforge_tui.system import clock


def on_stop(config: Config, event: Event) -> Reply:
    guards = [rule for rule in rules_here(config).rules if rule.deny_reply]
    text = (assistant(event.assistant).last_reply(event)) if guards else ""
    refusals, problems = refusals_of_reply(text, guards) if text else ([], [])
    with event_transaction(config, event) as ledger:
        for rule, what in () if event.after_block else refusals:
            arrival = ledger.arrival_of(rule.file)
            note_slip(config, ledger.journal, event.session, "guard", f"reply: {what}", rule.name, arrival)
    reply = _refuse(config, event, text, refusals) if refusals else Reply()
    if not reply.send_back and config.settings.tone not in ("", "off"):
        reply = check_tone(config, event)
    return reply._replace(trouble=trouble_with(ledger, reply.trouble, *problems))


def _refuse(config: Config, event: Event, text: str, refusals: list[Refusal]) -> Reply:
    why = GUARDED + reason(refusals, "reply_refused", Phrases(config))
    if not assistant(event.assistant).can_send_back:
        with locked(config.state, 1):
            write_text(config.state, reminder_file(config, event.session), f"{why}\n")
    elif may_send_back(config, event, text):
        return Reply(notice=f"mindforge: sent back by the rule {refusals[0].rule.name}", send_back=why)
    return Reply()


def check_tone(config: Config, event: Event) -> Reply:
    text = assistant(event.assistant).last_reply(event)
    kinds, problems = tone_of(config, text) if text else ([], [])
    trouble = "; ".join(map(str, problems))
    if not kinds:
        return Reply(trouble=trouble)
    said, remind = ", ".join(kinds), config.settings.tone == "remind" or not assistant(event.assistant).can_send_back
    try:
        with locked(config.state, 1), Journal(config.state, wait=0.3) as journal:
            append_lines(config.state, tone_log(config), f"{clock.stamp(config.now())}\t{said}")
            note_slip(config, journal, event.session, "tone", said)
            if remind:
                write_text(config.state, reminder_file(config, event.session), f"{said}\n")
    except Failure as failure:
        trouble = str(failure)
    if not remind and may_send_back(config, event, text):
        return Reply(
            notice=f"tie alert: {said}",
            send_back=SENT_BACK + Phrases(config)("tone_rewrite", kinds=said),
            trouble=trouble,
        )
    chime(config, event)
    return Reply(notice=f"tie alert ({'noted' if remind else 'second pass'}): {said}", trouble=trouble)


def may_send_back(config: Config, event: Event, text: str) -> bool:
    """Once a turn, even if the client forgets to say that it has already happened."""
    if event.after_block:
        return False
    turn = event.turn or str(zlib.crc32(text.encode("utf-8", "replace")))
    with Journal(config.state, wait=0.5) as journal:
        if journal.rows("SELECT 1 FROM sent_back WHERE session = ? AND turn = ?", event.session, turn):
            return False
        journal.write("INSERT OR REPLACE INTO sent_back VALUES (?, ?, ?)", event.session, turn, config.now())
    return True
