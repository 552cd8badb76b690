"""A session ends."""

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.sessions.lifecycle import end_session
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.clock import DAY
from mindforge_tui.system.processes import start_job


def on_end(config: Config, event: Event) -> Reply:
    try:
        end_session(config, safe_id(event.session))
    except Failure as failure:
        raise Failure(f"row NOT logged: {failure}") from failure
    with Journal(config.state, create=False, wait=0.3) as journal:
        to_mine = journal.rows("SELECT 1 FROM events WHERE mined < 2 LIMIT 1")
        corrected = journal.rows("SELECT 1 FROM lapses WHERE at > ? AND session = ?", config.now() - DAY, event.session)
    if to_mine or corrected:
        start_job("distil", config.env, config.home)
    return Reply()
