"""`brief`, for everything or for one project."""

from mindforge_tui.commands.invocation import Invocation
from mindforge_tui.projects.discover import Project, ProjectIndex
from mindforge_tui.projects.locate import project_of
from mindforge_tui.projects.pool import read_repos
from mindforge_tui.render import data
from mindforge_tui.render.brief import full_brief, headline
from mindforge_tui.render.lines import line
from mindforge_tui.render.project import project_brief
from mindforge_tui.snapshot.read import project_files_of, read_headline, read_inventory, read_snapshot, with_vault
from mindforge_tui.snapshot.settle import collect, settle_inventory


def brief(invocation: Invocation) -> int:
    invocation.parser.add_argument(
        "project", nargs="?", help="a queue name, a repository's folder name, or . for this one"
    )
    invocation.parser.add_argument("--headline", action="store_true", help="the opening lines only; writes nothing")
    options = invocation.parse()
    console = invocation.console
    if options.project:
        return _one_project(invocation, options.project)
    snapshot = read_headline(invocation.config) if options.headline else with_vault(collect(invocation.config))
    if console.as_json:
        console.json((data.headline if options.headline else data.brief)(snapshot))
    else:
        console.lines((headline if options.headline else full_brief)(snapshot, console.text_style))
    return 0


def _one_project(invocation: Invocation, name: str) -> int:
    config = invocation.config
    here = project_of(config.cwd)
    found = settle_inventory(config, read_inventory(config, also=(here,) if here else ()))
    if (project := named_project(invocation, found.project_index, name)) is None:
        return 2
    repos = read_repos(config, [project.repo] if project.repo else [])
    snapshot = read_snapshot(config._replace(read_only=True), found, repos)
    project_files = project_files_of(config, snapshot, project)
    lines = project_brief(snapshot, project, project_files, invocation.console.text_style)
    invocation.console.report(lines, data.project_brief(snapshot, project, project_files))
    return 0


def named_project(invocation: Invocation, project_index: ProjectIndex, name: str) -> Project | None:
    """Says what there is when the name is unknown."""
    if project := project_index.at(invocation.config.cwd) if name == "." else project_index.find(name):
        return project
    known = sorted({project.name for project in project_index.projects}, key=str.casefold)
    invocation.warn(f"{name} is not a command or a project", [line(f"Known projects: {', '.join(known) or 'none'}")])
    return None
