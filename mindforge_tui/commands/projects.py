"""`active` and `hazards`: what a project says about itself."""

import os
from contextlib import suppress
from pathlib import Path

from mindforge_tui.actions.banner import Banner, banner_for, banner_of
from mindforge_tui.assistants.registry import sign_of_assistant_shell
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.commands.brief import named_project
from mindforge_tui.commands.invocation import Caller, Invocation, is_interactive
from mindforge_tui.projects.active import adopt_old_active_file, read_active, set_active
from mindforge_tui.projects.discover import discover
from mindforge_tui.projects.hazards import read_hazards
from mindforge_tui.projects.locate import main_tree, project_of, real
from mindforge_tui.projects.queue import read_queue
from mindforge_tui.render import data
from mindforge_tui.render.lines import Line, line
from mindforge_tui.render.project_files import banner_lines
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.sessions.current import current_session_id
from mindforge_tui.sessions.log import read_log
from mindforge_tui.system.paths import expand, native


def active(invocation: Invocation) -> int:
    one_of = invocation.parser.add_mutually_exclusive_group()
    one_of.add_argument("path", nargs="?", help="make this folder the active project, and trust it")
    one_of.add_argument("--show", action="store_true", help="print the active project's path")
    one_of.add_argument("--clear", action="store_true", help="have no active project")
    options = invocation.parse()
    config = invocation.config
    with suppress(Failure):  # it is read where it is, too
        adopt_old_active_file(config)
    if options.clear:
        set_active(config, None, by_person=True)
        invocation.console.report([line("active project cleared")], {"active": None})
        return 0
    if options.show:
        folder = read_active(config)
        invocation.console.report([line(str(folder or "active project: none"))], {"active": folder})
        return 0
    if options.path is None:
        return _show_current(invocation)
    return _choose(invocation, options.path)


def _show_current(caller: Caller) -> int:
    config = caller.config
    queue = read_queue(config)
    in_session = bool(current_session_id(config))
    banner = banner_for(config, queue, discover(config, queue), read_log(config), in_session=in_session)
    hint = []
    if banner is None and is_interactive():  # as a hook it has to stay silent
        hint.append(line("no banner to show; `mindforge active PATH` chooses a project"))
    return _show_banner(caller, hint, banner)


def _choose(caller: Caller, path: str) -> int:
    config = caller.config
    queue = read_queue(config)
    project_index = discover(config, queue)
    folder = real(expand(path, config.home) if path.startswith("~") else Path(native(path)))
    if not path or not os.path.isdir(folder) or not str(folder).isprintable():
        raise BadInput(f"{path} is not a folder; `active` takes a path, not a project's name")
    by_person = not sign_of_assistant_shell(config)
    set_active(config, folder, by_person=by_person)
    if not by_person and config.trust.said_of(folder) != "yes":
        caller.warn("this is an assistant's shell, so the project is active but no more trusted than before")
    return _show_banner(caller, [line(f"active project: {folder}")], banner_of(config, folder, queue, project_index))


def _show_banner(caller: Caller, first: list[Line], banner: Banner | None) -> int:
    """Returns the exit code of the project's status script."""
    if banner is None:
        caller.console.report(first, {"active": None})
        return 0
    files = banner.project_files
    about: data.Data = {"active": banner.folder}
    if files:
        about |= data.project_files(files)
    lines = banner_lines(banner, caller.console.text_style, Phrases(caller.config))
    caller.console.report([*first, *lines], about)
    if files and files.status:
        return files.status.code
    return 0


def hazards(invocation: Invocation) -> int:
    invocation.parser.usage = "%(prog)s [options] PROJECT [WORD ...]"
    invocation.parser.epilog = "Every WORD must be in the line or in its file's path."
    _, given = invocation.parse_with_words(options_are_words=True)
    if not given:
        raise BadInput("name a project: hazards PROJECT [WORD ...]")
    name, *words = given
    config = invocation.config
    project_index = discover(config, read_queue(config), filter(None, [project_of(config.cwd)]))
    project = named_project(invocation, project_index, name)
    if project is None:
        return 2
    if project.folder is None:
        raise BadInput(f"{project.name} is in the queue but has no folder")
    _show_hazards(invocation, main_tree(project.folder), words)
    return 0


def _show_hazards(caller: Caller, folder: Path, words: list[str]) -> None:
    every_hazard, not_read = read_hazards(folder, caller.config.settings.git_timeout)
    matching = [hazard for hazard in every_hazard if all(word.casefold() in str(hazard).casefold() for word in words)]
    lines = [line(str(hazard)) for hazard in matching]
    lines += [line((f"hazards: could not look: {why}", "warn")) for why in not_read]
    if not lines:
        wanted = f" for: {' '.join(words)}" if words else ""
        lines.append(line(f"hazards: none written in {folder}{wanted}"))
    caller.console.report(lines, {"hazards": [hazard._asdict() for hazard in matching], "could_not_look": not_read})
