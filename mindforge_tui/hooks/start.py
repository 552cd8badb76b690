"""A session starts, or goes on after a compaction."""

import time
from contextlib import suppress
from pathlib import Path

from mindforge_tui.actions.chores import start_chores
from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.delivery import NO_ROOM, Delivery
from mindforge_tui.delivery.memory_items import page_rows
from mindforge_tui.delivery.traps import traps_item
from mindforge_tui.hooks.prompt import after_compaction
from mindforge_tui.hooks.transaction import event_transaction, trouble_with
from mindforge_tui.projects.hazards import read_hazards
from mindforge_tui.render.lines import UNICODE, TextStyle
from mindforge_tui.sessions.lifecycle import start_session
from mindforge_tui.sessions.marks import safe_id

# Of the five seconds that a session start may take, git and the status script get this many.
_LOOK_BY_S = 3.0
_HAZARDS_S = 0.5
_UNHEARD = "the client drops text at this event; it goes with the first prompt"


def on_start(config: Config, event: Event, text_style: TextStyle = UNICODE, *, with_banner: bool = True) -> Reply:
    deadline = time.monotonic() + _LOOK_BY_S
    trouble = ""
    try:
        start_session(config, event)
    except Failure as failure:
        trouble = f"this session was NOT recorded: {failure}"
    delivery, compacted = Delivery(config, event), event.source == "compact"
    traps = [] if compacted or event.source == "resume" else traps_item(config, delivery.phrases, _hazards_in)

    pages = [] if event.source == "resume" else page_rows(config)
    if compacted or event.unattended:  # nobody is there to hear a briefing, or they have heard it
        with event_transaction(config, event) as ledger:
            standing = delivery.standing(ledger)
            first = [item for item in standing if item.kind != "file"]
            text = delivery.send(ledger, [*first, *after_compaction(delivery, ledger), *standing, *traps], pages=pages)
        start_chores(config)
        return Reply(text, trouble=trouble_with(ledger, trouble))

    from mindforge_tui.hooks.briefing import afterwards, gather
    from mindforge_tui.render.briefing import briefing

    problems = [Problem(str(config.state), trouble)] if trouble else []
    snapshot, banner = gather(config, deadline, problems, with_banner=with_banner)
    snapshot = snapshot._replace(sessions=tuple(s for s in snapshot.sessions if s.id != safe_id(event.session)))
    with event_transaction(config, event) as ledger:
        # A resumed session still has its earlier context.
        standing = [item for item in delivery.standing(ledger) if event.source != "resume" or ledger.is_due(item)]
        result = briefing(snapshot, [*standing, *traps], banner, text_style, delivery.phrases, pages)
        if event.drops_context:
            ledger.record(result.sent, "held back", _UNHEARD, keep_text=True)
        else:
            ledger.record(result.sent, "sent")
        ledger.record(result.left_out, "held back", NO_ROOM)
    with suppress(Failure, OSError):  # the briefing matters more than any of this
        afterwards(config, snapshot, result.findings)
    return Reply("" if event.drops_context else result.text, trouble=trouble_with(ledger, trouble))


def _hazards_in(top: Path) -> list[str]:
    return [hazard.headline for hazard in read_hazards(top, _HAZARDS_S, seconds=_HAZARDS_S).found]
