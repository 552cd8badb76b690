"""`rules split`: offer to move sections out of a long instruction file."""

import argparse
import os
from pathlib import Path

from mindforge_tui.assistants.registry import all_assistants, sign_of_assistant_shell
from mindforge_tui.base.errors import BadInput
from mindforge_tui.commands.invocation import Caller, agrees, is_interactive
from mindforge_tui.config.trust import lies_inside
from mindforge_tui.render import suggestions as render
from mindforge_tui.render.lines import BLANK, line
from mindforge_tui.storage.journal import Journal
from mindforge_tui.suggestions.offered import save_offer
from mindforge_tui.suggestions.suggestion import Suggestion
from mindforge_tui.system.paths import expand


def split(caller: Caller, _options: argparse.Namespace, words: list[str]) -> int:
    from mindforge_tui.suggestions.splitting import NothingToSplit, asked_for, split_of

    config = caller.config
    top = caller.repo_top()
    try:
        suggestion = asked_for(config, split_of(config, top, _file_meant(caller, top, words)))
    except NothingToSplit as why:
        caller.console.report([line(str(why))], {"id": None, "reason": str(why)})
        return 0
    with Journal(config.state) as journal:
        save_offer(journal, suggestion, config.now())
    caller.console.report(render.whole_lines(suggestion, config.home), render.suggestion_data(suggestion))
    if not caller.console.as_json:
        _offer(caller, suggestion)
    return 0


def _file_meant(caller: Caller, top: Path, words: list[str]) -> Path:
    from mindforge_tui.suggestions.splitting import instruction_files_of

    config = caller.config
    if len(words) > 1:
        raise BadInput("give one file, or none for the project's longest instruction file")
    if not words:
        files = instruction_files_of(top)
        if not files:
            raise BadInput("this project has no instruction file, such as CLAUDE.md or AGENTS.md")
        return files[0]
    given = expand(words[0], config.home) if words[0].startswith("~") else config.cwd / words[0]
    file = Path(os.path.realpath(given))
    global_files = [os.path.realpath(each.global_file(config)) for each in all_assistants()]
    if not lies_inside(file, top) and str(file) not in global_files:
        raise BadInput(f"{file} is neither in this repository nor an assistant's global instruction file")
    return file


def _offer(caller: Caller, suggestion: Suggestion) -> None:
    from mindforge_tui.actions.suggestions import accept

    # The diff has pushed the first warning off the screen.
    warning = [line((suggestion.warning, "warn"))] if suggestion.warning else []
    caller.console.lines([BLANK, *warning])
    may_ask = is_interactive() and not sign_of_assistant_shell(caller.config)
    if may_ask and agrees("Move them now?"):
        accept(caller.config, suggestion)
        caller.console.lines([line("Moved. `mindforge rules undo` takes it back.")])
        return
    caller.console.lines([line(f"Nothing has changed yet. `mindforge suggestions accept {suggestion.id}` does it.")])
