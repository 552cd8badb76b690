"""The way in for a search. Until meaning is switched on, it costs one look at a file and imports nothing."""

from typing import TYPE_CHECKING

from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.memory.recall.meaning.model import BadModel, find_model, is_local, is_switched_on, need_the_extra
from mindforge_tui.memory.recall.meaning.names import has_plain_words
from mindforge_tui.text.text import clean

if TYPE_CHECKING:
    from mindforge_tui.memory.recall.meaning.nearness import Meaning


def meaning_of(config: Config, query: str, problems: list[Problem]) -> "Meaning | None":
    """None where keywords have to do. If that is a fault, it is added to `problems`."""
    if not (is_switched_on(config) and has_plain_words(query)):
        return None
    try:
        need_the_extra()
        from mindforge_tui.memory.recall.meaning.embedder import load
        from mindforge_tui.memory.recall.meaning.nearness import Meaning

        embedder = load(find_model(config))
        if not embedder.can_read(query):
            return None
        return Meaning(config, embedder, clean(query), problems)
    except (Failure, ImportError) as failure:
        is_fetched_again = isinstance(failure, BadModel) and not is_local(config)
        remedy = "; `mindforge recall --index` fetches it again" if is_fetched_again else ""
        problems.append(Problem("searched by keywords only", f"{failure}{remedy}"))
        return None
