"""Going through the history for suggestions. It takes seconds, so the detached job does it, and keeps a cache."""

from collections.abc import Callable, Iterable
from pathlib import Path

from mindforge_tui.config.config import Config
from mindforge_tui.history.database import MOST_SESSIONS, open_history
from mindforge_tui.history.importing import history_locked
from mindforge_tui.history.past_sessions import past_sessions
from mindforge_tui.suggestions.finders.broken import find_broken
from mindforge_tui.suggestions.finders.lessons import find_lessons
from mindforge_tui.suggestions.finders.repeats import find_repeats, said_again
from mindforge_tui.suggestions.found import Found, read_found, save_found, state_of_inputs
from mindforge_tui.suggestions.past import Past
from mindforge_tui.suggestions.replay import replay
from mindforge_tui.suggestions.splitting import find_splits
from mindforge_tui.suggestions.suggestion import Suggestion
from mindforge_tui.system.clock import HOUR

FINDERS: tuple[Callable[[Past], Iterable[Suggestion]], ...] = (find_repeats, find_broken, find_lessons, find_splits)

_MOST_EARLIER = 100
_NOT_AGAIN_WITHIN = HOUR / 4


def find_suggestions(config: Config) -> Found:
    """Under the history's lock, so that nothing which is being forgotten gets into the cache."""
    with history_locked(config), open_history(config) as history:
        inputs = state_of_inputs(config, history)
        past = Past(config, history, past_sessions(config, history, newest=MOST_SESSIONS))
        suggestions = [with_replay(past, each) for finder in FINDERS for each in finder(past)]
        ids = {each.id for each in suggestions}
        before = read_found(config)
        earlier = [each for each in (*before.suggestions, *before.earlier) if each.id not in ids][:_MOST_EARLIER]
        found = Found(inputs, config.now(), suggestions, earlier, said_again(past, suggestions))
        if not history.failure:
            save_found(config, found)
    return found


def find_now_and_then(config: Config) -> None:
    """Every turn changes the history, and few change what it suggests."""
    found = read_found(config)
    with open_history(config) as history:
        has_changed = found.inputs != state_of_inputs(config, history)
    if has_changed and not 0 <= config.now() - found.at < _NOT_AGAIN_WITHIN:
        find_suggestions(config)


def with_replay(past: Past, suggestion: Suggestion) -> Suggestion:
    if suggestion.replay or not suggestion.rule:
        return suggestion
    rule = suggestion.rule._replace(file=str(Path(past.config.folder, suggestion.id)))
    (replayed,) = replay(past.config, past.history, [rule], past.in_projects(suggestion.projects))
    return suggestion._replace(replay=replayed)
