"""The commands that the bash tool's hook entries call."""

import sys

from mindforge_tui.assistants import claude
from mindforge_tui.assistants.event import Event
from mindforge_tui.base.errors import Failure
from mindforge_tui.commands.call import Call
from mindforge_tui.hooks.payload import read_payload
from mindforge_tui.sessions.lifecycle import end_session
from mindforge_tui.sessions.marks import safe_id

# These two never needed stdin, so a caller may have left it open.
_PAYLOAD_WAIT_S = 0.15


def _event(call: Call) -> Event:
    event = claude.event(call.config, read_payload(_PAYLOAD_WAIT_S))
    return event._replace(session=claude.session_id(call.config.env) or event.session)


def session_start(call: Call) -> None:
    from mindforge_tui.hooks import start

    options = call.parse(lenient=True)
    text = start.session_start(call.config, _event(call), call.console.look._replace(width=0))
    if options.json:
        call.console.json({"briefing": text})
    else:
        sys.stdout.buffer.write(f"{text}\n".encode("utf-8", "replace"))  # UTF-8 whatever the locale


def session_end(call: Call) -> None:
    call.parse(reports=False, lenient=True)
    try:
        end_session(call.config, safe_id(_event(call).session))
    except Failure as failure:
        raise Failure(f"row NOT logged: {failure}") from None
