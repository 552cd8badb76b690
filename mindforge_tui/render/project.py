"""One project's brief: where you left it, and what to do first."""

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.project_files import ProjectFiles
from mindforge_tui.render import repos, sessions
from mindforge_tui.render.findings import concerns, finding_line, snoozed_lines
from mindforge_tui.render.lines import Line, TextStyle, blocks, line, title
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
    findings = findings_of(snapshot, project)
    snoozed = snoozed_lines(pair for pair in snapshot.snoozed if concerns(pair[0], project))
    rot = [*map(finding_line, findings), *snoozed] or [line(("  nothing rotting here", "good"))]
    notes = [sessions.note_line(snapshot, note, text_style) for note in notes_of(snapshot, project)]
    return blocks(
        [*where_you_left_it(snapshot, project, text_style), *notes],
        status_block(project_files, text_style),
        hazards_block(project_files.hazards, text_style),
        [title("Rot check (this project)"), *rot],
        [title("Recommended first"), line(f"  {first_thing(snapshot, project)}")],
    )


def findings_of(snapshot: Snapshot, project: Project) -> list[Finding]:
    return [finding for finding in snapshot.findings if concerns(finding, project)]


def notes_of(snapshot: Snapshot, project: Project) -> list[WipNote]:
    return [note for note in snapshot.notes if note.project and note.project == project.repo]


def where_you_left_it(snapshot: Snapshot, project: Project, text_style: TextStyle) -> list[Line]:
    lines = [_git(snapshot, project, text_style)]
    if repo := repos.repo_of(snapshot, project):
        last = repo.refs.last
        about = f"{cut(last.subject, 160, text_style.more)} ({clock.ago(last.time, snapshot.now)})" if last else ""
        lines.append(line(("branch: ", "dim"), text_style.join(repo.branch or "none", about)))
        for tree in (tree for tree in repo.trees if tree.path != repo.path):
            state = f"dirty {tree.shape}" if tree.dirty else "clean"
            where = one_line(short(tree.path, snapshot.home))
            lines.append(line(("worktree: ", "dim"), text_style.join(where, tree.branch or "detached", state)))
    last_row = last_on(project, snapshot.log, snapshot.sessions)
    said = last_row and f"{last_row.date} ({sessions.times(last_row, text_style)}) {text_style.dash} {last_row.focus}"
    lines.append(line(("last session on it: ", "dim"), said or "none in the log"))
    if here := [session for session in snapshot.live if ran_in(project, session)]:
        since = (f"{session.short_id} for {clock.span(snapshot.now - session.started)}" for session in here)
        lines.append(line(("open sessions: ", "dim"), ", ".join(since)))
    row = project.row
    return [*lines, line(("queue: ", "dim"), text_style.join(row.next, row.dependency, row.ref) if row else "no line")]


def _git(snapshot: Snapshot, project: Project, text_style: TextStyle) -> Line:
    state = snapshot.repos.get(project.repo) if project.repo else None
    if state is None:
        return line(("git: ", "dim"), "not a repo")
    if isinstance(state, Unreadable):
        return line(("git: ", "dim"), (f"status unknown: {state.why}", "warn"))
    pushed = repos.push_state(snapshot, project)
    inside = f" (in {snapshot.project_index.name_of(project.repo)})" if project.within else ""
    return line(
        ("git: ", "dim"),
        repos.tree_state(snapshot, project),
        *((f" {text_style.dot} ", pushed) if pushed else ()),
        f" {text_style.dot} last commit {repos.last_commit_day(snapshot, project)}{inside}",
    )


def first_thing(snapshot: Snapshot, project: Project) -> str:
    repo, row = repos.repo_of(snapshot, project), project.row
    if finding := next((f for f in findings_of(snapshot, project) if not f.unknown), None):
        return f"fix {finding.rule}: {finding.message}"
    if repo and repo.dirty:
        return "commit the dirty tree"
    if repo and repo.refs.unpushed and not snapshot.project_index.is_listed(repo.path, snapshot.queue.local):
        return "push"
    if row and row.waits:
        return f"look at what it waits on: {row.waits}"
    return row.next if row and row.next else "add a queue line for it"
