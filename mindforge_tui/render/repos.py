"""The state of repositories, in a few words."""

from collections.abc import Sequence
from typing import NamedTuple

from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.repo import STILL_LOOKING, Repo
from mindforge_tui.projects.scratch import is_scratch
from mindforge_tui.projects.worktree import Worktree, changes_in
from mindforge_tui.render.lines import Line, Span, TextStyle, line
from mindforge_tui.sessions.session import last_ran
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.snapshot.next_up import NextUp
from mindforge_tui.system import clock
from mindforge_tui.text.text import count

CLEAN: Span = ("clean", "good")
LOCAL: Span = ("local", "dim")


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
    to_push = [repo for repo in watched if not is_kept_local(snapshot, repo)]
    worked_in = watched
    if not snapshot.recites:  # as R3 judges them
        ran = last_ran(snapshot.sessions, snapshot.now)
        since = snapshot.now - snapshot.settings.active_days * clock.DAY
        worked_in = [repo for repo in readable if project_index.is_watched(repo) or ran.get(repo.path, 0) >= since]
        to_push = [repo for repo in to_push if not is_scratch(repo, project_index, ran, since)]
    unreadable = len(snapshot.repos) - len(readable)
    partly_readable = {repo.path for repo in watched if repo.unreadable_trees}
    partly_readable.update(repo.path for repo in to_push if repo.refs.unrecorded)
    return Totals(
        repos=len(snapshot.repos),
        dirty=sum(1 for repo in worked_in if repo.dirty),
        unpushed=sum(1 for repo in to_push if repo.refs.unpushed),
        nowhere_to_push=sum(1 for repo in to_push if repo.has_nowhere_to_push),
        not_checked=unreadable + len(partly_readable),
    )


def is_kept_local(snapshot: Snapshot, repo: Repo) -> bool:
    return snapshot.project_index.is_listed(repo.path, snapshot.queue.local)


def git_line(snapshot: Snapshot, text_style: TextStyle) -> Line:
    asked_at = [issue.at for issue in snapshot.issue_states.values() if issue.state]
    age = ""
    if asked_at:
        age = f" {text_style.dot} remote data {clock.span(snapshot.now - min(asked_at))} old"
    return line("git: ", _summary(snapshot, text_style), (age, "dim"))


def _summary(snapshot: Snapshot, text_style: TextStyle) -> Span:
    total = totals(snapshot)
    if not total.repos:
        roots = ", ".join(map(str, snapshot.project_index.roots)) or "the usual code folders"
        return (f"no repos found under {roots}", "warn")
    if not (total.dirty or total.unpushed or total.nowhere_to_push or total.not_checked):
        repos = f"{total.repos} repos" if snapshot.recites else count(total.repos, "repo")
        return (text_style.join(f"{repos} clean", "nothing unpushed"), "good")
    parts = [f"{total.dirty} dirty", f"{total.unpushed} unpushed"]
    if total.nowhere_to_push:
        parts.append(f"{total.nowhere_to_push} with nowhere to push")
    if total.not_checked:
        parts.append(f"{total.not_checked} could not be checked")
    return (text_style.join(*parts), "warn")


def repo_of(snapshot: Snapshot, project: Project) -> Repo | None:
    """None also when it could not be read."""
    if project.repo is None:
        return None
    repo = snapshot.repos.get(project.repo)
    return repo if isinstance(repo, Repo) else None


def tree_state(snapshot: Snapshot, project: Project) -> Span:
    if project.repo is None:
        return ("absent", "warn")
    repo = snapshot.repos.get(project.repo)
    if repo is STILL_LOOKING:
        return ("looking", "dim")
    if not isinstance(repo, Repo):
        return ("unknown", "warn")

    parts = []
    if repo.dirty:
        parts.append(uncommitted(snapshot, repo.trees))
    operations = [tree.operation for tree in repo.trees if tree.operation]
    if operations:
        parts.append(f"in a {operations[0]}")
    if parts:
        separator = " " if snapshot.recites else ", "
        return (separator.join(parts), "warn")
    return CLEAN


def uncommitted(snapshot: Snapshot, trees: Sequence[Worktree]) -> str:
    changes = changes_in(trees, old_words=snapshot.recites)
    if snapshot.recites:
        return f"dirty {changes}"
    return changes


def push_state(snapshot: Snapshot, project: Project) -> Span | None:
    """None when everything is pushed."""
    repo = repo_of(snapshot, project)
    if repo is None or not (repo.has_nowhere_to_push or repo.refs.unpushed or repo.refs.unrecorded):
        return None
    if is_kept_local(snapshot, repo):
        return LOCAL
    if repo.has_nowhere_to_push:
        return ("no remote", "warn")
    if not repo.refs.unpushed:
        return ("pushed?", "dim")
    return (f"{repo.refs.unpushed_count} unpushed", "warn")


def dependency_word(project: Project) -> str:
    if project.row and project.row.waits:
        return "waits"
    if project.row and project.row.blocks:
        return "clears"
    return ""


def dependency_words(project: Project) -> str:
    """Such as "waits on tidepool#12"."""
    if project.row and project.row.waits:
        return f"waits on {project.row.waits}"
    if project.row and project.row.blocks:
        return f"unblocks {project.row.blocks}"
    return ""


def last_commit_day(snapshot: Snapshot, project: Project) -> str:
    if not project.repo:
        return "no repo"
    repo = repo_of(snapshot, project)
    if repo and repo.refs.last:
        return clock.day(repo.refs.last.time)
    return "-"


def next_words(entry: NextUp | None) -> str:
    """A task that the person did not write in the queue says where it is from."""
    if entry is None:
        return ""
    if entry.source == "session":
        return f"last session: {entry.text}"
    if entry.source == "todo":
        return f"TODO.md: {entry.text}"
    return entry.text


def idle(snapshot: Snapshot) -> list[Project]:
    """The repositories that the queue does not list, the most recently worked on first."""

    def last_worked(project: Project) -> float:
        repo = repo_of(snapshot, project)
        if repo and repo.refs.own:
            return repo.refs.own[0].time
        return 0.0

    listed = {entry.project for entry in snapshot.next_up}
    projects = [project for project in snapshot.project_index.projects if project not in listed]
    return sorted(projects, key=last_worked, reverse=True)
