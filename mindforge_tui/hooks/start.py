"""A session starts, or goes on after a compaction."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mindforge_tui.actions.chores import start_chores
from mindforge_tui.actions.start_session import start_session
from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.choose import NO_ROOM, Offer
from mindforge_tui.delivery.gather import Gatherer
from mindforge_tui.delivery.items import Item, decided
from mindforge_tui.delivery.memory_items import if_in_time, page_rows
from mindforge_tui.delivery.receipt_log import DROPPED
from mindforge_tui.delivery.transaction import Transaction, event_transaction
from mindforge_tui.delivery.traps import traps_item
from mindforge_tui.history.keeping_current import catch_up_later
from mindforge_tui.hooks.prompt import after_compaction
from mindforge_tui.projects.hazards import read_hazards
from mindforge_tui.render.lines import UNICODE, TextStyle
from mindforge_tui.rules.requirements.store import note_start_seen
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.sessions.session import Session

if TYPE_CHECKING:
    from mindforge_tui.render.briefing import Briefing
    from mindforge_tui.snapshot import Snapshot

# Of the five seconds that a session start may take, git and the status script get this many.
_LOOK_BY_S = 3.0
_HAZARDS_S = 0.5
# These starts bring their conversation with them.
_GOING_ON = ("compact", "resume", "fork")
_PAGES_S = 1.5


class _Draft(NamedTuple):
    """A briefing that lacks only the orders and rules that are due."""

    snapshot: "Snapshot"
    with_items: Callable[[list[Item]], "Briefing"]
    for_the_person: Reply = Reply()


def on_start(
    config: Config, event: Event, text_style: TextStyle = UNICODE, *, for_the_bash_tool: bool = False
) -> Reply:
    """The bash tool's entry always recites, and has neither the banner nor history."""
    deadline = time.monotonic() + _LOOK_BY_S
    problems = []
    try:
        start_session(config, event)
    except Failure as failure:
        problems.append(f"this session was NOT recorded: {failure}")
    gatherer = Gatherer(config, event)
    if event.source == "compact" or event.unattended:  # they have heard the briefing, or nobody is there to
        reply = _without_briefing(gatherer, problems)
    else:
        reply = _with_briefing(gatherer, deadline, problems, text_style, for_the_bash_tool=for_the_bash_tool)
    catch_up_later(config, "start")
    return reply._replace(problems=(*reply.problems, *problems))


def _without_briefing(gatherer: Gatherer, problems: list[str]) -> Reply:
    event = gatherer.event
    always_on, not_sent = gatherer.always_on()
    files = [item for item in always_on if item.kind == "file"]
    items = [item for item in always_on if item.kind != "file"]
    traps = _traps(gatherer)
    pages = _pages(gatherer, problems)
    with event_transaction(gatherer.config, event) as transaction:
        _note_a_fresh_start(transaction)
        receipts = transaction.receipts()
        if transaction.activity.compactions:
            items += after_compaction(gatherer, receipts)
        items += [*files, *traps]
        if event.keeps_context:
            items = receipts.held.due(items)
        offer = Offer(urgent=items, pages=pages, not_sent=not_sent)
        if event.drops_context:
            text = ""
            receipts.hold_back(offer, gatherer.phrases)
        else:
            text = receipts.send(offer, gatherer.phrases)
    start_chores(gatherer.config)
    return Reply(text, problems=transaction.problems)


def _with_briefing(
    gatherer: Gatherer, deadline: float, problems: list[str], text_style: TextStyle, *, for_the_bash_tool: bool
) -> Reply:
    from mindforge_tui.assistants.reciting import recites
    from mindforge_tui.hooks.briefing import after_briefing
    from mindforge_tui.hooks.whats_new import with_news

    config = gatherer.config
    event = gatherer.event
    items, not_sent = gatherer.always_on()
    items += _traps(gatherer)
    pages = _pages(gatherer, problems)
    if for_the_bash_tool or recites(config):
        draft = _recital(gatherer, deadline, problems, text_style, pages, for_the_bash_tool=for_the_bash_tool)
    else:
        draft = _quiet(gatherer, deadline, problems, text_style, pages)

    with event_transaction(config, event) as transaction:
        _note_a_fresh_start(transaction)
        receipts = transaction.receipts()
        if event.keeps_context:
            items = receipts.held.due(items)
        result = draft.with_items(items)
        if event.drops_context:
            going = decided(result.sent, "held back", DROPPED)
        else:
            going = decided(result.sent, "sent")
        receipts.record([*not_sent, *going, *decided(result.left_out, "held back", NO_ROOM)])
    with suppress(Failure, OSError):  # the briefing matters more than any of this
        after_briefing(config, draft.snapshot, result.findings)
    context = "" if event.drops_context else result.text
    reply = draft.for_the_person._replace(context=context, problems=transaction.problems)
    if for_the_bash_tool:  # all that its entry prints goes to the model
        return reply
    return with_news(config, event, reply)


def _recital(
    gatherer: Gatherer,
    deadline: float,
    problems: list[str],
    text_style: TextStyle,
    pages: list[str],
    *,
    for_the_bash_tool: bool,
) -> _Draft:
    from mindforge_tui.hooks.briefing import look_around
    from mindforge_tui.render.briefing import briefing

    config = gatherer.config
    shown_problems = [Problem(str(config.state), problem) for problem in problems]
    if for_the_bash_tool:
        config = config._replace(settings=config.settings._replace(history=False))
    snapshot, banner = look_around(config, deadline, shown_problems, with_banner=not for_the_bash_tool)
    snapshot = _as_seen_by(config, gatherer.event, snapshot)
    return _Draft(snapshot, lambda items: briefing(snapshot, items, banner, text_style, gatherer.phrases, pages))


def _quiet(gatherer: Gatherer, deadline: float, problems: list[str], text_style: TextStyle, pages: list[str]) -> _Draft:
    from mindforge_tui.hooks.briefing import look_quietly, note_a_whole_look
    from mindforge_tui.hooks.urgent import urgent_notice
    from mindforge_tui.render.quiet_briefing import quiet_briefing

    config = gatherer.config
    event = gatherer.event
    can_notify = assistant(event.assistant).shows_notices and not event.drops_context
    whole, around = look_quietly(config, deadline, problems, can_notify=can_notify)
    going_on = _going_on(event, whole.live)
    snapshot = _as_seen_by(config, event, whole)
    not_replaced = [session for session in snapshot.sessions if session.id in going_on or not session.live]
    snapshot = snapshot._replace(sessions=tuple(not_replaced))
    told = Reply()
    if can_notify:
        told = urgent_notice(config, whole)
        note_a_whole_look(config, snapshot)

    def with_items(items: list[Item]) -> "Briefing":
        return quiet_briefing(snapshot, items, around, text_style, gatherer.phrases, pages, told.notice)

    return _Draft(snapshot, with_items, told)


def _as_seen_by(config: Config, event: Event, snapshot: "Snapshot") -> "Snapshot":
    """With where the person left off, and without this very session."""
    from mindforge_tui.snapshot.read import with_left_off

    others = tuple(session for session in snapshot.sessions if session.id != safe_id(event.session))
    if event.source not in _GOING_ON:
        snapshot = with_left_off(config, snapshot, config.cwd, without=_going_on(event, snapshot.live))
    return snapshot._replace(sessions=others)


def _going_on(event: Event, live: list[Session]) -> set[str]:
    """This session and the other live ones. One that `/clear` has just replaced is over, with or without its end."""
    if event.source == "clear":
        processes = {session.process for session in live if session.id == safe_id(event.session)} - {""}
        live = [session for session in live if session.process not in processes]
    return {event.session, *(session.id for session in live)}


def _note_a_fresh_start(transaction: Transaction) -> None:
    """From here on we see every edit, which a requirement needs to know."""
    if transaction.event.source not in _GOING_ON:
        note_start_seen(transaction.journal, transaction.session)


def _traps(gatherer: Gatherer) -> list[Item]:
    if gatherer.event.source in ("compact", "resume"):
        return []
    return traps_item(gatherer.config, gatherer.phrases, _hazards_in)


def _pages(gatherer: Gatherer, problems: list[str]) -> list[str]:
    if gatherer.event.source == "resume":
        return []
    return if_in_time(gatherer.config, lambda: page_rows(gatherer.config), _PAGES_S, problems)


def _hazards_in(top: Path) -> list[str]:
    return [hazard.headline for hazard in read_hazards(top, _HAZARDS_S, seconds=_HAZARDS_S).found]
