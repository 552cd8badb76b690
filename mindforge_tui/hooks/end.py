"""A session ends."""

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.base.config import Config
from mindforge_tui.base.errors import Failure
from mindforge_tui.sessions.lifecycle import end_session
from mindforge_tui.sessions.marks import safe_id


def on_end(config: Config, event: Event) -> Reply:
    try:
        end_session(config, safe_id(event.session))
    except Failure as failure:
        raise Failure(f"row NOT logged: {failure}") from None
    return Reply()
