"""The one line that a session start shows the person, past the model."""

from functools import partial

from mindforge_tui.assistants.event import Reply
from mindforge_tui.config.config import Config
from mindforge_tui.rot.told import Urgent, claim_untold, forget_mended_problems, mark_sent
from mindforge_tui.rules.weakened import weakened_guards
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.snapshot.urgent import urgent_things
from mindforge_tui.storage.journal import LOOKING_WAIT_S, Journal
from mindforge_tui.system.files import modified
from mindforge_tui.text.text import cut, one_line

_MOST_NAMED = 3
_LONGEST_THING = 160
_LONGEST_LIST = 220


def urgent_notice(config: Config, snapshot: Snapshot) -> Reply:
    """A thing counts as told only once the reply has been written."""
    told_at_once = {problem.what for problem in weakened_guards(config, only_shown=True)}
    standing = urgent_things(snapshot, told_at_once)
    with Journal(config.state, create=False, wait=LOOKING_WAIT_S) as journal:
        forget_mended_problems(journal, standing, partial(_has_changed, config))
        news = claim_untold(journal, standing, config.now())
    if not news:
        return Reply()
    return Reply(notice=_line(news), afterwards=partial(_record, config, news))


def count_as_told(config: Config, things: list[Urgent]) -> None:
    """A command has just shown them, so no notice repeats them."""
    if not things:
        return
    with Journal(config.state) as journal:
        mark_sent(journal, claim_untold(journal, things, config.now()))


def _line(things: list[Urgent]) -> str:
    texts = [cut(one_line(thing.text), _LONGEST_THING) for thing in things[:_MOST_NAMED]]
    while len("; ".join(texts)) > _LONGEST_LIST:
        texts.pop()
    if len(things) > len(texts):
        texts.append(f"and {len(things) - len(texts)} more")
    return f"mindforge: {'; '.join(texts)}. See `mindforge rot`."


def _has_changed(config: Config, file: str, since: float) -> bool:
    changed = modified(config.home / file.removeprefix("~/"))
    return changed is None or changed > since


def _record(config: Config, things: list[Urgent]) -> tuple[str, ...]:
    with Journal(config.state, create=False) as journal:
        mark_sent(journal, things)
        return tuple(map(str, journal.problems(config.now())))
