"""`active` and `hazards`: what a project says about itself."""

import os
from contextlib import suppress
from pathlib import Path

from mindforge_tui.actions.banner import Banner, banner_for, banner_of
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.commands.brief import named_project
from mindforge_tui.commands.invocation import Invocation, is_interactive
from mindforge_tui.projects.active import adopt_old_active_file, read_active, set_active
from mindforge_tui.projects.discover import discover
from mindforge_tui.projects.hazards import read_hazards
from mindforge_tui.projects.locate import project_of, real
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
    one_of.add_argument("path", nargs="?", help="make this folder the active project, and allow its status script")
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
        pointer = read_active(config)
        invocation.console.report([line(str(pointer or "active project: none"))], {"active": pointer})
        return 0
    queue = read_queue(config)
    project_index = discover(config, queue)
    if options.path is None:
        banner = banner_for(config, queue, project_index, read_log(config), in_session=bool(current_session_id(config)))
        # As a hook it has to stay silent.
        hint = [line("no banner to show; `mindforge active PATH` chooses a project")] * (
            not banner and is_interactive()
        )
        return _show(invocation, hint, banner)
    folder = real(expand(options.path, config.home) if options.path.startswith("~") else Path(native(options.path)))
    if not options.path or not os.path.isdir(folder) or not str(folder).isprintable():
        raise BadInput(f"{options.path} is not a folder; `active` takes a path, not a project's name")
    set_active(config, folder, by_person=True)
    return _show(invocation, [line(f"active project: {folder}")], banner_of(config, folder, queue, project_index))


def _show(invocation: Invocation, first: list[Line], banner: Banner | None) -> int:
    project_files = banner.project_files if banner else None
    about = {"active": banner and banner.folder, **(data.project_files(project_files) if project_files else {})}
    invocation.console.report(
        [*first, *(banner_lines(banner, invocation.console.text_style, Phrases(invocation.config)) if banner else ())],
        about,
    )
    return project_files.status.code if project_files and project_files.status else 0


def hazards(invocation: Invocation) -> int:
    invocation.parser.usage = "%(prog)s [options] PROJECT [WORD ...]"
    invocation.parser.epilog = "Every WORD must be in the line or in its file's path."
    _, given = invocation.parse_with_words(options_are_words=True)
    if not given:
        raise BadInput("name a project: hazards PROJECT [WORD ...]")
    config, (name, *words) = invocation.config, given
    project_index = discover(config, read_queue(config), filter(None, [project_of(config.cwd)]))
    if (project := named_project(invocation, project_index, name)) is None:
        return 2
    if project.folder is None:
        raise BadInput(f"{project.name} is in the queue but has no folder")
    found, not_read = read_hazards(project.folder, config.settings.git_timeout)
    matching = [hazard for hazard in found if all(word.casefold() in str(hazard).casefold() for word in words)]
    none = f"hazards: none written in {project.folder}" + (f" for: {' '.join(words)}" if words else "")
    lines = [line(str(hazard)) for hazard in matching] or ([] if not_read else [line(none)])
    lines += [line((f"hazards: could not look: {why}", "warn")) for why in not_read]
    invocation.console.report(lines, {"hazards": [hazard._asdict() for hazard in matching], "could_not_look": not_read})
    return 0
