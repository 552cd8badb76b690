"""`brief`, for everything or for one project."""

from mindforge_tui.assistants.reciting import recites
from mindforge_tui.assistants.registry import sign_of_assistant_shell
from mindforge_tui.commands.invocation import Caller, Invocation, is_interactive
from mindforge_tui.projects.discover import Project, ProjectIndex
from mindforge_tui.projects.locate import project_of
from mindforge_tui.projects.pool import read_repos, start_on_the_roots
from mindforge_tui.render.lines import BLANK, line


def brief(invocation: Invocation) -> int:
    add = invocation.parser.add_argument
    add("project", nargs="?", help="a queue name, a repository's folder name, or . for this one")
    add("--headline", action="store_true", help="the opening lines only; writes nothing")
    options = invocation.parse()
    if options.project:
        return show_project(invocation, options.project)
    if options.headline:
        _show_headline(invocation)
    else:
        show_everything(invocation)
    return 0


def _show_headline(caller: Caller) -> None:
    from mindforge_tui.render import data
    from mindforge_tui.render.brief import headline
    from mindforge_tui.snapshot.read import read_headline

    snapshot = read_headline(caller.config)
    if caller.console.as_json:
        caller.console.json(data.headline(snapshot))
    else:
        caller.console.lines(headline(snapshot, caller.console.text_style))


def show_everything(caller: Caller) -> None:
    config = caller.config
    pool = start_on_the_roots(config, count_lines=caller.console.as_json or recites(config))
    # These imports take as long as git does, so they come after it has started.
    from mindforge_tui.render.brief import full_brief
    from mindforge_tui.snapshot.read import with_left_off, with_vault
    from mindforge_tui.snapshot.settle import collect

    snapshot = with_vault(collect(config, pool=pool))
    snapshot = with_left_off(config, snapshot, config.cwd if project_of(config.cwd) else None)
    if caller.console.as_json:
        from mindforge_tui.render import data

        caller.console.json(data.brief(snapshot))
    else:
        caller.console.lines(full_brief(snapshot, caller.console.text_style))
        _tell_what_is_new(caller)


def _tell_what_is_new(caller: Caller) -> None:
    """For those whose assistant shows no notice."""
    from mindforge_tui.actions.whats_new import NEWS, claim_news, news_was_shown

    a_person_reads = is_interactive() and not sign_of_assistant_shell(caller.config)
    if a_person_reads and claim_news(caller.config):
        caller.console.lines([BLANK, line((NEWS, "warn"))])
        news_was_shown(caller.config)


def show_project(caller: Caller, name: str) -> int:
    from mindforge_tui.render import data
    from mindforge_tui.render.project import project_brief
    from mindforge_tui.snapshot.read import project_files_of, read_inventory, read_snapshot, with_left_off
    from mindforge_tui.snapshot.settle import settle_inventory

    config = caller.config
    here = project_of(config.cwd)
    inventory = settle_inventory(config, read_inventory(config, also=(here,) if here else ()))
    project = named_project(caller, inventory.project_index, name)
    if project is None:
        return 2
    repos = read_repos(config, [project.repo] if project.repo else [])
    snapshot = read_snapshot(config._replace(read_only=True), inventory, repos)
    if project.folder:
        is_here = here is not None and here == project.repo  # then this worktree's branch counts
        snapshot = with_left_off(config, snapshot, config.cwd if is_here else project.folder)
    project_files = project_files_of(config, snapshot, project)
    lines = project_brief(snapshot, project, project_files, caller.console.text_style)
    caller.console.report(lines, data.project_brief(snapshot, project, project_files))
    return 0


def named_project(caller: Caller, project_index: ProjectIndex, name: str) -> Project | None:
    """Says what there is when the name is unknown."""
    project = project_index.at(caller.config.cwd) if name == "." else project_index.find(name)
    if project is None:
        names = sorted({known.name for known in project_index.projects}, key=str.casefold)
        caller.warn(f"{name} is not a command or a project", [line(f"Known projects: {', '.join(names) or 'none'}")])
    return project
