"""What the Now tab's Queue, Rot and In flight panes list."""

from collections import Counter

from mindforge_tui.base.problem import Problem
from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.repo import STILL_LOOKING
from mindforge_tui.render import repos
from mindforge_tui.render.findings import style_of
from mindforge_tui.render.lines import Line, Span, Style, TextStyle, line, plain
from mindforge_tui.render.sessions import note_origin
from mindforge_tui.rot.finding import Finding
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.text.cells import fit, width
from mindforge_tui.text.text import count
from mindforge_tui.widgets.pane import FOLD, Listing, PaneEntry
from mindforge_tui.widgets.text import AMPLE, LOOKING, ROOMY, column, hint, joined, spread, tally, wrapped

# The item of the Rot pane's last row, which stands for every snoozed finding.
SNOOZED = "snoozed"

_ROOM_FOR_DIRTY_SHAPE = 90
_MOST_NOTE_ROWS = 3


def queue(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    queued = _queued_by_urgency(snapshot)
    worked_in = [entry.project for entry in snapshot.next_up if not entry.project.row]
    projects = [*queued, *worked_in, *repos.idle(snapshot)]
    longest_name = max((width(project.name) for project in projects), default=0)
    name_width = min(longest_name, max(10, text_style.width // 4))

    entries = []
    seen = Counter[str]()  # a project may have several rows
    for project in projects:
        name_style: Style = "bold" if project.row else ""
        name = line((column(project.name, name_width, text_style) + "  ", name_style))
        task, task_style = _task(snapshot, project)
        row = spread(name, (task, task_style), _repo_state(snapshot, project, text_style.width), text_style)
        state_in_full = plain(_repo_state(snapshot, project, _ROOM_FOR_DIRTY_SHAPE))
        key = (project.name, seen[project.name])
        seen[project.name] += 1
        entries.append(PaneEntry(key, project, [row], f"{project.name} {task} {state_in_full}"))

    if snapshot.queue.why_unreadable:
        when_empty = line((f"queue.md cannot be read: {snapshot.queue.why_unreadable}", "warn"))
    else:
        when_empty = hint("No repos found.", "a", "to add a project by its path.")
    footnote = "a adds a next task" if projects and not queued else ""
    return Listing(entries, when_empty, footnote=footnote)


def _queued_by_urgency(snapshot: Snapshot) -> list[Project]:
    def urgency(project: Project) -> tuple[int, str]:
        assert project.row
        return snapshot.queue.sort_key(project.row)

    queued = [project for project in snapshot.project_index.projects if project.row]
    return sorted(queued, key=urgency, reverse=True)


def _task(snapshot: Snapshot, project: Project) -> Span:
    if project.row:
        return (project.row.next, "")
    words = repos.next_words(snapshot.next_in(project))
    if words:
        return (words, "dim")
    repo = repos.repo_of(snapshot, project)
    if repo and repo.refs.last:
        return (f"no row, {clock.days_ago(repo.refs.last.time, snapshot.now)}", "dim")
    return ("no row", "dim")


def _repo_state(snapshot: Snapshot, project: Project, pane_width: int) -> Line:
    parts: list[Span] = []
    dependency = repos.dependency_word(project)
    if dependency and pane_width >= AMPLE:
        parts.append((dependency, "dim"))

    tree = _tree_state(snapshot, project, pane_width)
    push = _push_state(snapshot, project, pane_width)
    if tree != repos.CLEAN:
        parts.append(tree)
    elif push is None:
        parts.append(tree if pane_width >= ROOMY else ("ok", "good"))
    if push:
        parts.append(push)

    gap = "  " if pane_width >= ROOMY else " "
    return joined(gap, map(line, parts))


def _tree_state(snapshot: Snapshot, project: Project, pane_width: int) -> Span:
    repo = repos.repo_of(snapshot, project)
    if repo is None or not repo.dirty or pane_width >= _ROOM_FOR_DIRTY_SHAPE:
        return repos.tree_state(snapshot, project)
    if pane_width >= ROOMY:
        return (f"{repo.dirty} dirty", "warn")
    return (f"*{repo.dirty}", "warn")


def _push_state(snapshot: Snapshot, project: Project, pane_width: int) -> Span | None:
    state = repos.push_state(snapshot, project)
    repo = repos.repo_of(snapshot, project)
    if pane_width < ROOMY and repo and repo.refs.unpushed and state != repos.LOCAL:
        return (f"↑{repo.refs.unpushed_count}", "warn")
    return state


def rot(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    findings = sorted(snapshot.findings, key=lambda finding: (finding.unknown, not finding.escalated))
    tidy = [finding for finding in findings if finding.weight == "tidy" and not finding.escalated]
    entries = [_finding_entry(finding, text_style) for finding in findings if finding not in tidy]
    entries += [_problem_entry(problem, text_style) for problem in snapshot.problems]
    rotting = len(entries) + len(tidy)
    entries += _folded(tidy, text_style)

    footnotes = []
    when_empty = line(("Nothing rotting. ", "good"), ("Press ", "dim"), ("r", "accent"), (" to look again.", "dim"))
    unread = [repo for repo in snapshot.repos.values() if repo is STILL_LOOKING]
    if unread:
        footnotes.append(f"looking at {len(unread)}")
        when_empty = LOOKING
    if snapshot.snoozed:
        footnotes.append(f"{len(snapshot.snoozed)} snoozed")
        text = "what you snoozed" if rotting or unread else "nothing but what you snoozed"
        row = spread(line(("z  ", "dim")), (text, "dim"), (), text_style)
        entries.append(PaneEntry(SNOOZED, SNOOZED, [row], SNOOZED))
    return Listing(entries, when_empty, tally(rotting), text_style.join(*footnotes))


def _folded(tidy: list[Finding], text_style: TextStyle) -> list[PaneEntry]:
    if not tidy:
        return []
    not_checked = sum(finding.unknown for finding in tidy)
    right = line((f"{not_checked} not checked", "dim")) if not_checked else ()
    row = spread(line("   "), (f"{count(len(tidy), 'thing')} to tidy", "dim"), right, text_style)
    inside = [_finding_entry(finding, text_style)._replace(folded=True) for finding in tidy]
    return [PaneEntry(FOLD, FOLD, [row], ""), *inside]


def _finding_entry(finding: Finding, text_style: TextStyle) -> PaneEntry:
    mark = _mark(finding).ljust(3)
    if text_style.width >= ROOMY:
        mark += finding.rule.ljust(4)
    age = _age(finding, text_style)
    text = finding.message
    if finding.headline and width(text) + width(age) + 9 > text_style.width:
        text = finding.headline

    style = style_of(finding)
    message_style: Style = "dim" if finding.unknown else ""
    row = spread(line((mark, style)), (text, message_style), line((age, style)), text_style)
    return PaneEntry(finding.key, finding, [row], f"{finding.rule} {finding.message} {finding.headline}")


def _mark(finding: Finding) -> str:
    if finding.unknown:
        return "?"
    if finding.escalated:
        return "!!"
    return "!"


def _age(finding: Finding, text_style: TextStyle) -> str:
    if finding.unknown or finding.day < 2:
        return ""
    if text_style.width >= ROOMY:
        return f"{finding.day} days"
    return f"{finding.day}d"


def _problem_entry(problem: Problem, text_style: TextStyle) -> PaneEntry:
    _, _, file_name = problem.where.replace("\\", "/").rpartition("/")
    text = str(problem._replace(where=file_name))
    row = spread(line(("?  ", "warn")), (text, ""), (), text_style)
    return PaneEntry(problem, problem, [row], str(problem))


def in_flight(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    entries = []
    for note in snapshot.notes:
        origin = note_origin(snapshot, note, text_style)
        heading = line((fit(origin, text_style.width, text_style.more), "accent"))
        rows = [heading, *_note_rows(note.text, text_style)]
        entries.append(PaneEntry(note.session, note, rows, f"{origin} {note.text}"))
    return Listing(entries, hint("Nothing in flight.", "i", "to leave a note."), tally(len(entries)))


def _note_rows(text: str, text_style: TextStyle) -> list[Line]:
    enough = fit(text, text_style.width * (_MOST_NOTE_ROWS + 1), "")
    rows = wrapped(line(enough), text_style.width, hang=False)
    if len(rows) <= _MOST_NOTE_ROWS:
        return rows
    last = _MOST_NOTE_ROWS - 1
    rest = " ".join(map(plain, rows[last:]))
    return [*rows[:last], line(fit(rest, text_style.width, text_style.more))]
