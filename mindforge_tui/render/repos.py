"""The state of repositories, in a few words."""

from typing import NamedTuple

from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.repo import STILL_LOOKING, Repo
from mindforge_tui.render.lines import Line, Span, TextStyle, line
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock


class Totals(NamedTuple):
    """How many repositories, of each kind."""

    repos: int
    dirty: int
    unpushed: int
    nowhere_to_push: int
    not_checked: int


def totals(snapshot: Snapshot) -> Totals:
    project_index = snapshot.project_index
    readable = [repo for repo in snapshot.repos.values() if isinstance(repo, Repo)]
    watched = [repo for repo in readable if project_index.is_watched(repo)]
    pushed = [repo for repo in watched if not project_index.is_listed(repo.path, snapshot.queue.local)]
    return Totals(
        repos=len(snapshot.repos),
        dirty=sum(bool(repo.dirty) for repo in watched),
        unpushed=sum(bool(repo.refs.unpushed) for repo in pushed),
        nowhere_to_push=sum(repo.has_nowhere_to_push for repo in pushed),
        not_checked=len(snapshot.repos) - len(readable) + sum(bool(repo.unreadable_trees) for repo in watched),
    )


def git_line(snapshot: Snapshot, text_style: TextStyle) -> Line:
    repos, dirty, unpushed, nowhere, not_checked = totals(snapshot)
    said: Span
    if not repos:
        roots = ", ".join(map(str, snapshot.project_index.roots)) or "the usual code folders"
        said = (f"no repos found under {roots}", "warn")
    elif dirty or unpushed or nowhere or not_checked:
        extras = ((nowhere, "with nowhere to push"), (not_checked, "could not be checked"))
        said = (
            text_style.join(f"{dirty} dirty", f"{unpushed} unpushed", *(f"{n} {x}" for n, x in extras if n)),
            "warn",
        )
    else:
        said = (text_style.join(f"{repos} repos clean", "nothing unpushed"), "good")
    answers = [heard.at for heard in snapshot.issue_states.values() if heard.state]
    age = f" {text_style.dot} remote data {clock.span(snapshot.now - min(answers))} old" if answers else ""
    return line("git: ", said, (age, "dim"))


def repo_of(snapshot: Snapshot, project: Project) -> Repo | None:
    repo = snapshot.repos.get(project.repo) if project.repo else None
    return repo if isinstance(repo, Repo) else None


def tree_state(snapshot: Snapshot, project: Project) -> Span:
    if project.repo is None:
        return ("absent", "warn")
    if (repo := repo_of(snapshot, project)) is None:
        return ("looking", "dim") if snapshot.repos.get(project.repo) is STILL_LOOKING else ("unknown", "warn")
    if operation := next((tree.operation for tree in repo.trees if tree.operation), ""):
        return (f"dirty {repo.shape} in a {operation}" if repo.dirty else f"in a {operation}", "warn")
    return (f"dirty {repo.shape}", "warn") if repo.dirty else ("clean", "good")


def push_state(snapshot: Snapshot, project: Project) -> Span | None:
    """None when everything is pushed."""
    repo = repo_of(snapshot, project)
    if repo is None or not (repo.has_nowhere_to_push or repo.refs.unpushed):
        return None
    if snapshot.project_index.is_listed(repo.path, snapshot.queue.local):
        return ("local", "dim")
    return ("no remote" if repo.has_nowhere_to_push else f"{repo.refs.unpushed_count} unpushed", "warn")


def dependency_word(project: Project) -> str:
    return "waits" if project.row and project.row.waits else "clears" if project.row and project.row.blocks else ""


def last_commit_day(snapshot: Snapshot, project: Project) -> str:
    repo = repo_of(snapshot, project)
    return "no repo" if not project.repo else clock.day(repo.refs.last.time) if repo and repo.refs.last else "-"


def without_rows(snapshot: Snapshot) -> list[Project]:
    """The person's repositories that the queue does not name, the most recently worked on first."""

    def last_worked(project: Project) -> float:
        repo = repo_of(snapshot, project)
        return repo.refs.own[0].time if repo and repo.refs.own else 0.0

    return sorted(
        (project for project in snapshot.project_index.projects if not project.row), key=last_worked, reverse=True
    )
