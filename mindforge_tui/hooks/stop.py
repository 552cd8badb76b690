"""The assistant has finished a reply."""

from pathlib import Path

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.transaction import Transaction, event_transaction
from mindforge_tui.drift.reminders import leave_reminder
from mindforge_tui.drift.sent_back import may_send_back
from mindforge_tui.drift.slips import note_slip
from mindforge_tui.drift.tone import tone_log, tone_of
from mindforge_tui.hooks.guarding import Ruling, handled, record_ruling
from mindforge_tui.hooks.notice import chime
from mindforge_tui.rules.guards import Catch, catches_in_reply
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.prompts import GUARDED, SENT_BACK
from mindforge_tui.rules.refusals import turn_sent_back
from mindforge_tui.rules.requirements.store import followed_rules
from mindforge_tui.rules.rule import STOP, Rule
from mindforge_tui.rules.rules import rules_here
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import append_lines, locked
from mindforge_tui.system import clock


def on_stop(config: Config, event: Event) -> Reply:
    rules = rules_here(config).rules
    guards = [rule for rule in rules if rule.deny_reply]
    text = assistant(event.assistant).last_reply(event) if guards else ""
    in_reply, bad_patterns = catches_in_reply(text, guards)
    ruling = Ruling(handled(config, event, [] if event.after_block else in_reply))
    with event_transaction(config, event) as transaction:
        ruling = _with_requirements(config, transaction, rules, ruling)
        if ruling.handled or ruling.met:
            record_ruling(config, transaction, ruling)
    reply = _send_back(config, event, text, ruling.catches("sent back"))
    if not reply.send_back and config.settings.tone not in ("", "off"):
        reply = check_tone(config, event)
    if config.settings.history:
        reply = reply._replace(afterwards=lambda: _keep_for_history(config, event, text))
    return reply._replace(problems=(*transaction.problems, *reply.problems, *map(str, bad_patterns)))


def _keep_for_history(config: Config, event: Event, text: str) -> tuple[str, ...]:
    from mindforge_tui.history.keeping_current import catch_up_later
    from mindforge_tui.history.live import keep_reply

    keep_reply(config, event, text or assistant(event.assistant).last_reply(event))
    catch_up_later(config, "turn")
    return ()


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


def _with_requirements(config: Config, transaction: Transaction, rules: list[Rule], ruling: Ruling) -> Ruling:
    if transaction.event.agent:
        return ruling
    due = [rule for rule in (*rules, *_followed_elsewhere(config, transaction, rules)) if STOP in rule.before]
    if not due:
        return ruling
    from mindforge_tui.hooks.requiring import judge_stop

    judgement = judge_stop(config, transaction, due)
    return Ruling([*handled(config, transaction.event, judgement.unmet), *ruling.handled], judgement.met)


def _followed_elsewhere(config: Config, transaction: Transaction, rules: list[Rule]) -> list[Rule]:
    """The requirements of other projects in which this session has edited."""
    known = {rule.file for rule in rules}
    found = []
    for file, tree in followed_rules(transaction.journal, transaction.session):
        if file not in known:
            found += [rule for rule in rules_here(config.at(Path(tree))).rules if rule.file == file]
            known |= {rule.file for rule in found}
    return found


def _send_back(config: Config, event: Event, text: str, catches: list[Catch]) -> Reply:
    if not catches:
        return Reply()
    why = GUARDED + turn_sent_back(catches, Phrases(config))
    is_for_a_requirement = any(catch.edit for catch in catches)  # those have been counted already
    if not assistant(event.assistant).can_send_back:
        leave_reminder(config, event.session, why)
    elif may_send_back(config, event, text) or is_for_a_requirement:
        return Reply(notice=f"mindforge: sent back by the rule {catches[0].rule.name}", send_back=why)
    return Reply()


def _log_tone(config: Config, event: Event, kinds: str) -> None:
    with locked(config.state, 1), Journal(config.state, wait=0.3) as journal:
        append_lines(config.state, tone_log(config), f"{clock.stamp(config.now())}\t{kinds}")
        note_slip(config, journal, event.session, "tone", kinds)
