"""`recall --index`, and the detached job that keeps its work up to date."""

import sys
from contextlib import suppress

from mindforge_tui.actions.person import require_a_person
from mindforge_tui.base.errors import Failure
from mindforge_tui.commands.invocation import Caller
from mindforge_tui.commands.progress import progress_bar
from mindforge_tui.config.config import Config
from mindforge_tui.memory.recall.meaning.model import is_local, is_switched_on, model_folder, need_the_extra
from mindforge_tui.projects.everywhere import every_project
from mindforge_tui.render.lines import line
from mindforge_tui.text.text import count


def index_by_meaning(caller: Caller) -> None:
    config = caller.config
    for problem in config.problems:
        if "meaning_model" in problem.what.lower():
            raise Failure(f"nothing was indexed: {problem}")
    model = config.settings.meaning_model
    if model == "off":
        raise Failure("nothing was indexed, since `meaning_model` is off")
    need_the_extra()
    if not is_local(config) and not model_folder(config).is_dir():
        require_a_person(config, "has a model downloaded", "recall --index")
    from mindforge_tui.memory.recall.meaning.indexing import index_meaning, indexing_locked, switch_on

    with indexing_locked(config, lambda: _say("Waiting for the indexing that is under way...")):
        switch_on(config, _say)
        with progress_bar("Indexing (Ctrl+C keeps what is done)") as progress:
            indexed = index_meaning(config, [config.cwd, *every_project(config)], progress)
    done = f"{count(indexed.paragraphs, 'paragraph')} indexed, {indexed.new} of them new."
    data = {"model": model, "paragraphs": indexed.paragraphs, "new": indexed.new}
    caller.console.report([line(f"{done} Recall now searches by meaning too.")], data)
    for problem in indexed.problems:
        caller.warn(str(problem))


def index_what_is_new(config: Config) -> None:
    """It fetches nothing. What goes wrong here, the next search reports."""
    if not is_switched_on(config):
        return

    def give_way() -> None:
        raise Failure("another one is already at it")

    with suppress(Failure, ImportError):
        from mindforge_tui.memory.recall.meaning.indexing import index_meaning, indexing_locked

        with indexing_locked(config, give_way):
            index_meaning(config, every_project(config), lambda _done, _total: None)


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
