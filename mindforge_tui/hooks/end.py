"""A session ends."""

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.drift.slips import has_slips_since
from mindforge_tui.history.keeping_current import catch_up_later
from mindforge_tui.memory.lessons.events import has_unmined_events
from mindforge_tui.rules.requirements.store import forgetting_progress
from mindforge_tui.sessions.capturing import is_captured
from mindforge_tui.sessions.lifecycle import end_session
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.clock import DAY
from mindforge_tui.system.processes import start_job


def on_end(config: Config, event: Event) -> Reply:
    try:
        end_session(config, safe_id(event.session), with_row=_leaves_a_row(config, event))
    except Failure as failure:
        raise Failure(f"row NOT logged: {failure}") from failure
    with Journal(config.state, create=False, wait=0.3) as journal:
        if not is_captured(config, config.cwd):  # otherwise it stays, for when the session is resumed
            journal.overwrite_deleted()
            journal.write_all([forgetting_progress(safe_id(event.session))])
        has_news = has_unmined_events(journal) or has_slips_since(journal, event.session, config.now() - DAY)
    if has_news:
        start_job("distil", config.env, config.home)
    catch_up_later(config, "end")
    return Reply()


def _leaves_a_row(config: Config, event: Event) -> bool:
    """After `/clear` the person works on, and the session that follows gets the row."""
    if event.source != "clear":
        return True
    from mindforge_tui.assistants.reciting import recites

    return recites(config)
