"""One project's brief: where you left it, and what to do first."""

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.project_files import ProjectFiles
from mindforge_tui.projects.repo import Repo
from mindforge_tui.render import repos, sessions
from mindforge_tui.render.findings import concerns, finding_line, snoozed_lines
from mindforge_tui.render.lines import Line, Span, TextStyle, blocks, line, title
from mindforge_tui.render.project_files import hazards_block, status_block
from mindforge_tui.rot.finding import Finding
from mindforge_tui.sessions.ended import last_on, ran_in
from mindforge_tui.sessions.wip import WipNote
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import cut, one_line


def project_brief(
    snapshot: Snapshot, project: Project, project_files: ProjectFiles, text_style: TextStyle
) -> list[Line]:
    now = f"{clock.weekday(snapshot.now)} {clock.stamp(snapshot.now)}"
    heading = title(text_style.join(project.name, now, one_line(str(project.folder or "no folder"))))
    return [heading, *project_body(snapshot, project, project_files, text_style)]


def project_body(
    snapshot: Snapshot, project: Project, project_files: ProjectFiles, text_style: TextStyle
) -> list[Line]:
    notes = [sessions.note_line(snapshot, note, text_style) for note in notes_of(snapshot, project)]
    return blocks(
        [*where_you_left_it(snapshot, project, text_style), *notes],
        sessions.left_off_block(snapshot, text_style),
        status_block(project_files, text_style),
        hazards_block(project_files.hazards, text_style),
        [title("Rot check (this project)"), *_rot_lines(snapshot, project)],
        [title("Recommended first"), line(f"  {first_thing(snapshot, project)}")],
    )


def _rot_lines(snapshot: Snapshot, project: Project) -> list[Line]:
    lines = [finding_line(finding) for finding in findings_of(snapshot, project)]
    lines += snoozed_lines((finding, snooze) for finding, snooze in snapshot.snoozed if concerns(finding, project))
    return lines or [line(("  nothing rotting here", "good"))]


def findings_of(snapshot: Snapshot, project: Project) -> list[Finding]:
    return [finding for finding in snapshot.findings if concerns(finding, project)]


def notes_of(snapshot: Snapshot, project: Project) -> list[WipNote]:
    return [note for note in snapshot.notes if note.project and note.project == project.repo]


def where_you_left_it(
    snapshot: Snapshot, project: Project, text_style: TextStyle, *, with_titles: bool = True
) -> list[Line]:
    lines = [_git_line(snapshot, project, text_style)]
    repo = repos.repo_of(snapshot, project)
    if repo:
        repo = repo.seen_from(snapshot.tree_here)
        lines.append(_branch_line(snapshot, repo, text_style))
        lines += _worktree_lines(snapshot, repo, text_style)
    lines += _session_lines(snapshot, project, text_style, with_titles)
    lines.append(line(("queue: ", "dim"), _queued(snapshot, project, text_style)))
    return lines


def _queued(snapshot: Snapshot, project: Project, text_style: TextStyle) -> str:
    row = project.row
    if row is None:
        return text_style.join("no line", repos.next_words(snapshot.next_in(project)))
    if snapshot.recites:
        return text_style.join(row.next, row.dependency, row.ref)
    issue = "" if row.ref == "-" else row.ref
    return text_style.join(row.next, repos.dependency_words(project), issue)


def _git_line(snapshot: Snapshot, project: Project, text_style: TextStyle) -> Line:
    state = snapshot.repos.get(project.repo) if project.repo else None
    if state is None:
        return line(("git: ", "dim"), "not a repo")
    if isinstance(state, Unreadable):
        return line(("git: ", "dim"), (f"status unknown: {state.why}", "warn"))

    parts: list[str | Span] = [repos.tree_state(snapshot, project)]
    push_state = repos.push_state(snapshot, project)
    if push_state:
        parts += [f" {text_style.dot} ", push_state]
    commit = state.seen_from(snapshot.tree_here).last_commit
    if commit:
        when = f"last commit {clock.day(commit.time)}"
    else:
        when = "last commit -" if snapshot.recites else "no commit yet"
    last_commit = f" {text_style.dot} {when}"
    if project.within:
        last_commit += f" (in {snapshot.project_index.name_of(project.repo)})"
    return line(("git: ", "dim"), *parts, last_commit)


def _branch_line(snapshot: Snapshot, repo: Repo, text_style: TextStyle) -> Line:
    parts = [repo.branch or "none"]
    commit = repo.last_commit
    if commit:
        parts.append(f"{cut(commit.subject, 160, text_style.more)} ({clock.ago(commit.time, snapshot.now)})")
    return line(("branch: ", "dim"), text_style.join(*parts))


def _worktree_lines(snapshot: Snapshot, repo: Repo, text_style: TextStyle) -> list[Line]:
    lines = []
    for tree in repo.trees:
        is_the_one_described = tree is repo.trees[0] and tree.path in (repo.path, snapshot.tree_here)
        if is_the_one_described:
            continue
        folder = one_line(short(tree.path, snapshot.home))
        state = repos.uncommitted(snapshot, [tree]) if tree.dirty else "clean"
        lines.append(line(("worktree: ", "dim"), text_style.join(folder, tree.branch or "detached", state)))
    return lines


def _session_lines(snapshot: Snapshot, project: Project, text_style: TextStyle, with_titles: bool) -> list[Line]:
    row = last_on(project, snapshot.log, snapshot.sessions)
    lines = []
    if row:
        last_session = f"{row.date} ({sessions.times(row, text_style)}) {text_style.dash} {row.focus}"
        lines.append(line(("last session on it: ", "dim"), last_session))
    elif not snapshot.left_off:  # which names a session that only the history has
        lines.append(line(("last session on it: ", "dim"), "none in the log"))

    live = [session for session in snapshot.live if ran_in(project, session)]
    if live:
        ages = []
        for session in live:
            name = f'"{session.title}"' if with_titles and session.title else session.short_id
            ages.append(f"{name} for {clock.span(snapshot.now - session.started)}")
        lines.append(line(("open sessions: ", "dim"), ", ".join(ages)))
    return lines


def first_thing(snapshot: Snapshot, project: Project) -> str:
    for finding in findings_of(snapshot, project):
        if not finding.unknown:
            return f"fix {finding.rule}: {finding.message}"
    repo = repos.repo_of(snapshot, project)
    if repo and repo.dirty:
        return "commit the dirty tree" if snapshot.recites else "commit your changes"
    if repo and repo.refs.unpushed and not repos.is_kept_local(snapshot, repo):
        return "push"
    row = project.row
    if row and row.waits:
        return f"look at what it waits on: {row.waits}"
    entry = snapshot.next_in(project)
    if entry and entry.to_do:
        return repos.next_words(entry.to_do)
    if snapshot.recites:
        return "add a queue line for it"
    return "no next task yet; add a queue line with `mindforge queue set`"
