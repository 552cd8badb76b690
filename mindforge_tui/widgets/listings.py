"""What the Queue, Rot and In flight panes list."""

from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.repo import STILL_LOOKING
from mindforge_tui.render import repos
from mindforge_tui.render.findings import style_of
from mindforge_tui.render.lines import Line, Span, TextStyle, line, plain
from mindforge_tui.render.sessions import note_origin
from mindforge_tui.rot.finding import Finding
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.text.cells import fit, pad, width
from mindforge_tui.widgets.pane import Listing, PaneEntry
from mindforge_tui.widgets.text import AMPLE, ROOMY, hint, spread, wrapped

SNOOZED = "snoozed"

_MOST_NOTE_ROWS = 3


def queue(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    queued = [project for project in snapshot.project_index.projects if project.row]
    queued.sort(key=lambda project: snapshot.queue.sort_key(project.row) if project.row else (), reverse=True)
    projects = [*queued, *repos.without_rows(snapshot)]
    name_width = min(max((width(project.name) for project in projects), default=0), max(10, text_style.width // 4))
    entries, seen = [], list[str]()
    for project in projects:
        name = pad(fit(project.name, name_width, text_style.more), name_width)
        task: Span = (project.row.next, "") if project.row else (_instead_of_task(snapshot, project), "dim")
        state = _state(snapshot, project, text_style)
        row = spread(line((f"{name}  ", "bold" if project.row else "")), task, state, text_style)
        words = f"{project.name} {task[0]} {plain(_state(snapshot, project, text_style._replace(width=200)))}"
        entries.append(PaneEntry((project.name, seen.count(project.name)), project, [row], words))
        seen.append(project.name)
    unreadable = line((f"queue.md cannot be read: {snapshot.queue.why_unreadable}", "warn"))
    empty = (
        unreadable if snapshot.queue.why_unreadable else hint("No repos found.", "a", "to add a project by its path.")
    )
    return Listing(entries, empty, footnote="a adds a next task" if projects and not queued else "")


def _instead_of_task(snapshot: Snapshot, project: Project) -> str:
    repo = repos.repo_of(snapshot, project)
    last = repo.refs.last if repo else None
    return f"no row, {clock.days_ago(last.time, snapshot.now)}" if last else "no row"


def _state(snapshot: Snapshot, project: Project, text_style: TextStyle) -> Line:
    repo, tree = repos.repo_of(snapshot, project), repos.tree_state(snapshot, project)
    pushed, word = repos.push_state(snapshot, project), repos.dependency_word(project)
    roomy = text_style.width >= ROOMY
    if repo and repo.dirty and text_style.width < 90:
        tree = (f"{repo.dirty} dirty" if roomy else f"*{repo.dirty}", "warn")
    if repo and pushed and repo.refs.unpushed and pushed[1] == "warn" and not roomy:
        pushed = (f"↑{repo.refs.unpushed_count}", "warn")
    parts: list[Span] = [(word, "dim")] if word and text_style.width >= AMPLE else []
    parts += [] if pushed and tree[0] == "clean" else [("ok", "good") if tree[0] == "clean" and not roomy else tree]
    parts += [pushed] if pushed else []
    return line(*(span for part in parts for span in line("  " if roomy else " ", part)))[1:]


def rot(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    findings = sorted(snapshot.findings, key=lambda finding: (finding.unknown, not finding.escalated))
    entries = [_finding(finding, text_style) for finding in findings]
    for problem in snapshot.problems:
        name = problem.where.replace("\\", "/").rpartition("/")[2]
        row = spread(line(("?  ", "warn")), (str(problem._replace(where=name)), ""), (), text_style)
        entries.append(PaneEntry(problem, problem, [row], str(problem)))
    looking = sum(repo is STILL_LOOKING for repo in snapshot.repos.values())
    count = str(len(entries) or "")
    if snapshot.snoozed:
        said = "what you snoozed" if entries or looking else "nothing but what you snoozed"
        entries.append(
            PaneEntry(SNOOZED, SNOOZED, [spread(line(("z  ", "dim")), (said, "dim"), (), text_style)], SNOOZED)
        )
    fine = line(("Nothing rotting. ", "good"), ("Press ", "dim"), ("r", "accent"), (" to look again.", "dim"))
    footnote = text_style.join(
        f"looking at {looking}" if looking else "", f"{len(snapshot.snoozed)} snoozed" if snapshot.snoozed else ""
    )
    return Listing(entries, line(("looking...", "dim")) if looking else fine, count, footnote)


def _finding(finding: Finding, text_style: TextStyle) -> PaneEntry:
    style = style_of(finding)
    mark = "?" if finding.unknown else "!!" if finding.escalated else "!"
    roomy = text_style.width >= ROOMY
    age = "" if finding.unknown or finding.day < 2 else f"{finding.day} days" if roomy else f"{finding.day}d"
    whole_fits = width(finding.message) + width(age) + 9 <= text_style.width
    text = finding.message if whole_fits else finding.headline or finding.message
    left = line((f"{mark:<3}{finding.rule:<4}" if roomy else f"{mark:<3}", style))
    row = spread(left, (text, "dim" if finding.unknown else ""), line((age, style)), text_style)
    return PaneEntry(finding.key, finding, [row], f"{finding.rule} {finding.message} {finding.headline}")


def in_flight(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    entries = []
    for note in snapshot.notes:
        origin = note_origin(snapshot, note, text_style)
        rows = wrapped(line(fit(note.text, text_style.width * (_MOST_NOTE_ROWS + 1), "")), text_style.width, hang=False)
        if len(rows) > _MOST_NOTE_ROWS:
            rest = " ".join(map(plain, rows[_MOST_NOTE_ROWS - 1 :]))
            rows[_MOST_NOTE_ROWS - 1 :] = [line(fit(rest, text_style.width, text_style.more))]
        heading = line((fit(origin, text_style.width, text_style.more), "accent"))
        entries.append(PaneEntry(note.session, note, [heading, *rows], f"{origin} {note.text}"))
    return Listing(entries, hint("Nothing in flight.", "i", "to leave a note."), str(len(entries) or ""))
