"""Taking sessions out of the history for good: those that the person had us forget, and those that have expired."""

from collections.abc import Sequence

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.history.database import History, open_history
from mindforge_tui.history.derived import erase_derived
from mindforge_tui.history.done import erasing_done
from mindforge_tui.history.past_sessions import PastSession, erasing_session, expired_sessions
from mindforge_tui.history.said import erasing_said


def erase_sessions(config: Config, history: History, sessions: Sequence[PastSession]) -> None:
    erasers = (erasing_said, erasing_done, erasing_session)
    history.erase([erasing(session.number) for session in sessions for erasing in erasers])
    erase_derived(config)
    if history.failure:
        raise Failure(f"the history is NOT surely erased: {history.failure}; run this again")


def has_expired_sessions(config: Config) -> bool:
    with open_history(config, wait=0.2) as history:
        return bool(expired_sessions(config, history))


def prune_history(config: Config) -> bool:
    """Returns whether anything had expired."""
    with open_history(config, wait=10) as history:
        expired = expired_sessions(config, history)
        if expired:
            erase_sessions(config, history, expired)
    return bool(expired)
