"""The assistant has finished a reply."""

import zlib

from mindforge_tui.agreement.reminders import reminder_file
from mindforge_tui.agreement.tone import tone_of
from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.assistants.transcripts import last_reply
from mindforge_tui.base import clock
from mindforge_tui.base.config import Config
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.journal import Journal
from mindforge_tui.base.writes import append_lines, locked, write_text
from mindforge_tui.hooks.notice import chime

_REWRITE = (
    "mindforge tone: your reply has {kinds}. Say the same facts again in plain sentences, as you would to a "
    "colleague, with no headings or labels. Add nothing, and do not mention this message."
)


def on_stop(config: Config, event: Event) -> Reply:
    if config.settings.tone in ("", "off"):
        return Reply()
    text = last_reply(event.transcript) if event.text is None else event.text
    kinds, problems = tone_of(config, text) if text else ([], [])
    trouble = "; ".join(map(str, problems))
    if not kinds:
        return Reply(trouble=trouble)
    said, remind = ", ".join(kinds), config.settings.tone == "remind"
    try:
        with locked(config.state, 1):
            append_lines(config.state, config.state / "tone.log", f"{clock.stamp(config.now())}\t{said}")
            if remind:
                write_text(config.state, reminder_file(config, event.session), f"{said}\n")
    except Failure as failure:
        trouble = str(failure)
    if not remind and may_send_back(config, event, text):
        return Reply(notice=f"tie alert: {said}", send_back=_REWRITE.format(kinds=said), trouble=trouble)
    chime(config, event)
    return Reply(notice=f"tie alert ({'noted' if remind else 'second pass'}): {said}", trouble=trouble)


def may_send_back(config: Config, event: Event, text: str) -> bool:
    """Once a turn, even if the client forgets to say that it has already happened."""
    if event.retried:
        return False
    turn = event.turn or str(zlib.crc32(text.encode("utf-8", "replace")))
    with Journal(config.state, wait=0.5) as journal:
        if journal.rows("SELECT 1 FROM sent_back WHERE session = ? AND turn = ?", event.session, turn):
            return False
        journal.write("INSERT OR REPLACE INTO sent_back VALUES (?, ?, ?)", event.session, turn, config.now())
    return True
