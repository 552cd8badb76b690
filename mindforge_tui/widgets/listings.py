"""What each pane lists. A new pane is one function and one line in `PANES`."""

import time

from mindforge_tui.base import clock
from mindforge_tui.base.text import cut, pad, width
from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.repo import STILL_LOOKING
from mindforge_tui.render import repos
from mindforge_tui.render.findings import style_of
from mindforge_tui.render.lines import Line, Look, Span, line, plain
from mindforge_tui.render.sessions import note_origin, session_place, times
from mindforge_tui.rot.finding import Finding
from mindforge_tui.sessions.log import DISMISSED
from mindforge_tui.sessions.past import Past, Work
from mindforge_tui.sessions.session import Session
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.widgets.pane import Entry, Listing, PaneKind
from mindforge_tui.widgets.text import cells, spread, wrapped

SNOOZED = "snoozed"

# Below this many cells, words give way to marks; below the second, the lesser columns go.
_ROOMY = 44
_AMPLE = 52
_MOST_NOTE_ROWS = 3


def _hint(before: str, key: str, after: str) -> Line:
    return line((f"{before} Press ", "dim"), (key, "accent"), (f" {after}", "dim"))


def _queue(snapshot: Snapshot, look: Look) -> Listing:
    queued = [project for project in snapshot.places.projects if project.row]
    queued.sort(key=lambda project: snapshot.queue.score(project.row) if project.row else 0, reverse=True)
    projects = [*queued, *repos.without_rows(snapshot)]
    name_width = min(max((width(project.name) for project in projects), default=0), max(10, look.width // 4))
    entries, seen = [], list[str]()
    for project in projects:
        name = pad(cut(project.name, name_width, look.more), name_width)
        task: Span = (project.row.next, "") if project.row else (_instead_of_task(snapshot, project), "dim")
        state = _state(snapshot, project, look)
        row = spread(line((f"{name}  ", "bold" if project.row else "")), task, state, look)
        words = f"{project.name} {task[0]} {plain(_state(snapshot, project, look._replace(width=200)))}"
        entries.append(Entry((project.name, seen.count(project.name)), project, [row], words))
        seen.append(project.name)
    unreadable = line((f"queue.md cannot be read: {snapshot.queue.why_unreadable}", "warn"))
    empty = (
        unreadable if snapshot.queue.why_unreadable else _hint("No repos found.", "a", "to add a project by its path.")
    )
    return Listing(entries, empty, footnote="a adds a next task" if projects and not queued else "")


def _instead_of_task(snapshot: Snapshot, project: Project) -> str:
    repo = repos.repo_of(snapshot, project)
    last = repo.history.last if repo else None
    return f"no row, {clock.days_ago(last.time, snapshot.now)}" if last else "no row"


def _state(snapshot: Snapshot, project: Project, look: Look) -> Line:
    repo, tree = repos.repo_of(snapshot, project), repos.tree_state(snapshot, project)
    pushed, word = repos.push_state(snapshot, project), repos.dependency_word(project)
    roomy = look.width >= _ROOMY
    if repo and repo.dirty and look.width < 90:
        tree = (f"{repo.dirty} dirty" if roomy else f"*{repo.dirty}", "warn")
    if repo and pushed and repo.history.unpushed and pushed[1] == "warn" and not roomy:
        pushed = (f"↑{repo.history.unpushed_count}", "warn")
    parts: list[Span] = [(word, "dim")] if word and look.width >= _AMPLE else []
    parts += [] if pushed and tree[0] == "clean" else [("ok", "good") if tree[0] == "clean" and not roomy else tree]
    parts += [pushed] if pushed else []
    return line(*(span for part in parts for span in line("  " if roomy else " ", part)))[1:]


def _rot(snapshot: Snapshot, look: Look) -> Listing:
    findings = sorted(snapshot.findings, key=lambda finding: (finding.unknown, not finding.escalated))
    entries = [_finding(finding, look) for finding in findings]
    for problem in snapshot.problems:
        name = problem.where.replace("\\", "/").rpartition("/")[2]
        row = spread(line(("?  ", "warn")), (str(problem._replace(where=name)), ""), (), look)
        entries.append(Entry(problem, problem, [row], str(problem)))
    looking = sum(repo is STILL_LOOKING for repo in snapshot.repos.values())
    count = str(len(entries) or "")
    if snapshot.snoozed:
        said = "what you snoozed" if entries or looking else "nothing but what you snoozed"
        entries.append(Entry(SNOOZED, SNOOZED, [spread(line(("z  ", "dim")), (said, "dim"), (), look)], SNOOZED))
    fine = line(("Nothing rotting. ", "good"), ("Press ", "dim"), ("r", "accent"), (" to look again.", "dim"))
    footnote = look.join(
        f"looking at {looking}" if looking else "", f"{len(snapshot.snoozed)} snoozed" if snapshot.snoozed else ""
    )
    return Listing(entries, line(("looking...", "dim")) if looking else fine, count, footnote)


def _finding(finding: Finding, look: Look) -> Entry:
    style = style_of(finding)
    mark = "?" if finding.unknown else "!!" if finding.escalated else "!"
    roomy = look.width >= _ROOMY
    age = "" if finding.unknown or finding.day < 2 else f"{finding.day} days" if roomy else f"{finding.day}d"
    whole_fits = width(finding.message) + width(age) + 9 <= look.width
    text = finding.message if whole_fits else finding.headline or finding.message
    left = line((f"{mark:<3}{finding.rule:<4}" if roomy else f"{mark:<3}", style))
    row = spread(left, (text, "dim" if finding.unknown else ""), line((age, style)), look)
    return Entry(finding.key, finding, [row], f"{finding.rule} {finding.message} {finding.headline}")


def _in_flight(snapshot: Snapshot, look: Look) -> Listing:
    entries = []
    for note in snapshot.notes:
        origin = note_origin(snapshot, note, look)
        rows = wrapped(line(cut(note.text, look.width * (_MOST_NOTE_ROWS + 1), "")), look.width, hang=False)
        if len(rows) > _MOST_NOTE_ROWS:
            rest = " ".join(map(plain, rows[_MOST_NOTE_ROWS - 1 :]))
            rows[_MOST_NOTE_ROWS - 1 :] = [line(cut(rest, look.width, look.more))]
        heading = line((cut(origin, look.width, look.more), "accent"))
        entries.append(Entry(note.session, note, [heading, *rows], f"{origin} {note.text}"))
    return Listing(entries, _hint("Nothing in flight.", "i", "to leave a note."), str(len(entries) or ""))


def _sessions(snapshot: Snapshot, look: Look) -> Listing:
    entries = [_open(snapshot, session, look) for session in snapshot.live]
    measured = {id(past): work for past, work in snapshot.unwrapped}
    seen: dict[object, int] = {}
    for past in snapshot.past:
        if not (past.session and past.session.live):
            when = past.row[:2]
            seen[when] = seen.get(when, 0) + 1
            entries.append(_past(snapshot, past, measured.get(id(past)), look)._replace(key=(when, seen[when])))
    count = f"{len(snapshot.live)} open" if snapshot.live else ""
    unreadable = line((f"sessions.log cannot be read: {snapshot.log.why_unreadable}", "warn"))
    empty = unreadable if snapshot.log.why_unreadable else _hint("No sessions yet.", "w", "to wrap one.")
    return Listing(entries, empty, count)


def _open(snapshot: Snapshot, session: Session, look: Look) -> Entry:
    state = "wrapped" if session.wrapped else "open"
    about = look.join(session_place(snapshot, session) or session.short_id, session.branch)
    length = line((clock.span(snapshot.now - session.started), "dim"))
    right = line((f"{session.assistant}  ", "dim"), *length) if look.width >= _ROOMY else length
    row = spread(line((f"{state:<8}", "good")), (about, "bold"), right, look)
    return Entry(session.id, session, [row], f"{state} {about} {session.assistant} {session.id}")


def _past(snapshot: Snapshot, past: Past, work: Work | None, look: Look) -> Entry:
    row, started, roomy = past.row, past.row.started, look.width >= _ROOMY
    this_week = started is not None and clock.days_between(started, snapshot.now) < 7
    day = row.date if started is None else time.strftime("%a" if this_week else "%b %d", time.localtime(started))
    when = f"{day:<7}{times(row, look)}  " if look.width >= _AMPLE else f"{day:<8}"
    place = session_place(snapshot, past.session)
    text: Span = (row.focus, "dim" if row.focus == DISMISSED else "")
    result: Span = ("", "")
    if row.unwrapped:
        made = f"{len(work.commits)} commit{'s' * (len(work.commits) != 1)}" if work and work.commits else ""
        text = (look.join(place, made) or clock.span(past.seconds), "dim")
        result = ("not wrapped" if roomy else "no wrap", "warn" if work else "dim")
    elif row.kind == "wrapped" and not (past.session and past.session.wrapped_late):
        result = ("NOT clean" if roomy else "!", "warn") if row.open_items else ("clean" if roomy else "", "good")
    words = " ".join((row.date, day, place, row.focus, *row.bullets, result[0]))
    return Entry(None, past, [spread(line((when, "dim")), text, line(result) if cells([result]) else (), look)], words)


PANES = (
    PaneKind("queue", "Queue", _queue),
    PaneKind("rot", "Rot", _rot),
    PaneKind("notes", "In flight", _in_flight),
    PaneKind("sessions", "Sessions", _sessions),
)
