"""Switching history on and off. The commands, `init` and the dashboard all come here."""

from collections.abc import Collection, Sequence

from mindforge_tui.actions.person import require_a_person
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.config.changes import set_setting
from mindforge_tui.config.config import Config
from mindforge_tui.history.past_sessions import PastSession


def switch_history_on(config: Config) -> Config:
    if not config.settings.capture:
        raise Failure("nothing is kept while `capture` is off; set it to true first")
    # An assistant can put a variable before its own command.
    is_agreed = config.settings.history and config.origins["history"].endswith(("config.toml", "config"))
    if is_agreed:
        return config
    require_a_person(config, "switches history on", "history import")
    return set_setting(config, "history", True)


def switch_history_off(config: Config) -> Config:
    """What is kept stays, until it expires or is forgotten."""
    return set_setting(config, "history", False)


def session_named(sessions: Sequence[PastSession], start_of_id: str) -> PastSession:
    by_id = {session.id: session for session in sessions}
    return by_id[id_named(by_id, start_of_id)]


def id_named(ids: Collection[str], start_of_id: str) -> str:
    if start_of_id in ids:
        return start_of_id
    matches = [each for each in ids if start_of_id and each.startswith(start_of_id)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise BadInput(f"{len(matches)} sessions start with {start_of_id}; give more of the id")
    raise BadInput(f"no past session has the id {start_of_id}; `mindforge history list --all` lists them")
