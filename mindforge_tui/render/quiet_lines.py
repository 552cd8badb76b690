"""What the quiet briefing says of the work, in words that need no manual."""

from mindforge_tui.actions.banner import Banner
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.projects.behind import Behind
from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.repo import Repo
from mindforge_tui.projects.worktree import Worktree
from mindforge_tui.render import repos
from mindforge_tui.render.lines import Line, TextStyle, line
from mindforge_tui.render.project_files import script_lines, todo_summary
from mindforge_tui.sessions.ended import last_on, ran_in
from mindforge_tui.sessions.log import DISMISSED, NOT_WRAPPED, LogRow
from mindforge_tui.sessions.session import Session
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.snapshot.next_up import NextUp
from mindforge_tui.system import clock
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import count, cut, some

_SUBJECT_CHARS = 100
_TITLE_CHARS = 80
_TASK_CHARS = 200
_WRAP_CHARS = 400
_MOST_NAMED = 3


def git_lines(snapshot: Snapshot, project: Project, text_style: TextStyle) -> list[Line]:
    state = snapshot.repos.get(project.repo) if project.repo else None
    if state is None:
        return []
    if isinstance(state, Unreadable):
        return [line(f"git: could not look: {state.why}")]
    for folder, why in state.unreadable_trees:
        if folder == snapshot.tree_here:
            return [line(f"git: could not look: {why}")]
    repo = state.seen_from(snapshot.tree_here)
    lines = [_branch_line(snapshot, repo, text_style)]
    unsaved = _uncommitted(repo.trees[0]) if repo.trees else ""
    if unsaved:
        lines.append(line(f"uncommitted: {unsaved}"))
    unpushed = _unpushed(snapshot, repo)
    if unpushed:
        lines.append(line(unpushed))
    if repo.refs.stashes:
        newest = max(repo.refs.stashes, key=lambda stash: stash.time)
        stashes = count(len(repo.refs.stashes), "stash", "stashes")
        lines.append(line(f"{stashes}, last added to {clock.days_ago(newest.time, snapshot.now)}"))
    others = [_other_tree(snapshot, tree) for tree in repo.trees[1:] if tree.dirty or tree.operation]
    if others:
        lines.append(line(f"uncommitted in other worktrees: {some(others, _MOST_NAMED)}"))
    return lines


def _branch_line(snapshot: Snapshot, repo: Repo, text_style: TextStyle) -> Line:
    commit = repo.last_commit
    last = "no commit yet"
    if commit:
        last = f'last commit "{cut(commit.subject, _SUBJECT_CHARS)}" ({_ago(commit.time, snapshot.now)})'
    return line(f"branch: {text_style.join(repo.branch or 'none', last)}")


def _ago(when: float, now: float) -> str:
    """Past a day, in calendar days, as the last session is."""
    if now - when < clock.DAY:
        return clock.ago(when, now)
    return clock.days_ago(when, now)


def _uncommitted(tree: Worktree) -> str:
    parts = []
    if tree.operation:
        parts.append(f"a {tree.operation} is under way")
    for names, state in ((tree.changed, "changed"), (tree.untracked, "untracked")):
        if names:
            shown = some([cut(name, _TITLE_CHARS) for name in names], _MOST_NAMED)
            parts.append(f"{count(len(names), 'file')} {state} ({shown})")
    return "; ".join(parts)


def _other_tree(snapshot: Snapshot, tree: Worktree) -> str:
    return f"{short(tree.path, snapshot.home)} on {tree.branch or 'no branch'}"


def _unpushed(snapshot: Snapshot, repo: Repo) -> str:
    if repos.is_kept_local(snapshot, repo):
        return ""
    if repo.has_nowhere_to_push:
        return "no remote"
    if not repo.refs.unpushed:
        return ""
    own_first = sorted(repo.refs.unpushed, key=lambda unpushed: unpushed.branch != repo.branch)
    branches = [f"{count(unpushed.commits, 'commit')} on {unpushed.branch}" for unpushed in own_first]
    return f"unpushed: {some(branches, _MOST_NAMED)}"


def behind_lines(behind: Behind | Unreadable | None) -> list[Line]:
    if behind is None:
        return []
    if isinstance(behind, Unreadable):
        return [line(f"behind its upstream? could not look: {behind.why}")]
    text = f"this branch is {count(behind.commits, 'commit')} behind {behind.upstream}, as last fetched"
    if behind.instruction_files:
        text += f"; {some(behind.instruction_files, _MOST_NAMED)} changed there, so the instructions here are older"
    return [line(text)]


def last_session_lines(snapshot: Snapshot, project: Project | None) -> list[Line]:
    """What the log knows and history does not: the last wrap, and when the last session was."""
    rows = _rows_of(snapshot, project)
    left_off = snapshot.left_off
    lines = []
    if rows and not _is_wrap(rows[0]) and left_off is None:
        lines.append(line(f"last session: {clock.days_ago(rows[0].started, snapshot.now)}"))
    wrap = next(filter(_is_wrap, rows), None)
    if wrap is None:
        return lines
    if left_off and (left_off.wrap == wrap or left_off.ended > _end_of(wrap) + clock.MINUTE):
        return lines
    label = "last session" if wrap is rows[0] else "last wrap"
    words = cut("; ".join([wrap.focus, *wrap.bullets]), _WRAP_CHARS)
    return [*lines, line(f"{label}: {clock.days_ago(wrap.started, snapshot.now)}, wrapped as: {words}")]


def _rows_of(snapshot: Snapshot, project: Project | None) -> list[LogRow]:
    """The newest first."""
    if project is None:
        return [ended.row for ended in snapshot.ended]
    # A row that ran elsewhere stays out, even if its focus names this project.
    named = last_on(project, snapshot.log, ())
    rows = []
    for ended in snapshot.ended:
        session = ended.session
        ran_here = session is not None and ran_in(project, session)
        ran_in_no_project = session is None or session.project is None
        if ran_here or (ran_in_no_project and ended.row == named):
            rows.append(ended.row)
    return rows


def _is_wrap(row: LogRow) -> bool:
    return row.focus not in (NOT_WRAPPED, DISMISSED)


def _end_of(row: LogRow) -> float:
    return (row.started or 0) + row.minutes * clock.MINUTE


def next_lines(project: Project, first_step: str) -> list[Line]:
    if project.row and project.row.next:
        return [line(f"next: {cut(project.row.next, _TASK_CHARS)}")]
    if first_step:
        return [line(f"first open step of TODO.md: {cut(first_step, _TASK_CHARS)}")]
    return []


def live_line(snapshot: Snapshot, session: Session, text_style: TextStyle) -> Line:
    name = f'"{cut(session.title, _TITLE_CHARS)}"' if session.title else f"session {session.short_id}"
    label = "also open here"
    project = ""
    if snapshot.here is None:
        label = "also open"
        project = snapshot.project_index.name_of(session.project)
    branch = f"on {session.branch}" if session.branch else ""
    started = f"started {clock.ago(session.started, snapshot.now)}"
    return line(f"{label}: {text_style.join(name, assistant(session.assistant).title, project, branch, started)}")


def overview_line(snapshot: Snapshot, project: Project, entry: NextUp | None, text_style: TextStyle) -> Line:
    state = []
    repo = repos.repo_of(snapshot, project)
    if repo:
        state.append(_unpushed(snapshot, repo))
        if repo.dirty:
            state.append(f"{count(repo.dirty, 'file')} uncommitted")
    elif project.repo:
        state.append("git could not look")
    return line(f"  {text_style.join(project.name, cut(repos.next_words(entry), _TASK_CHARS), *state)}")


def status_lines(snapshot: Snapshot, banner: Banner, text_style: TextStyle) -> list[Line]:
    """A banner's facts, without its orders."""
    files = banner.project_files
    if files is None:
        return []
    lines = []
    if snapshot.here is None:
        lines.append(line(f"active project: {banner.folder.name} ({short(banner.folder, snapshot.home)})"))
    if files.board:
        whose = "" if files.trusted else " (named by the repo, not by the person)"
        lines.append(line(f"board: {cut(files.board, _WRAP_CHARS)}{whose}"))
    lines += script_lines(files)
    if files.status is None:
        lines += todo_summary(files.todo, text_style)
    return lines
