"""The headline and the full brief."""

from mindforge_tui.assistants.registry import assistant
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.base.verdict import Answer
from mindforge_tui.projects.discover import Project
from mindforge_tui.render import repos, sessions
from mindforge_tui.render.findings import problem_line, rot_lines
from mindforge_tui.render.lines import Line, TextStyle, blocks, line, title
from mindforge_tui.rules.phrases import ENGLISH
from mindforge_tui.rules.tiers import L0_BUDGET
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.system.paths import short
from mindforge_tui.text.cells import fit, pad, width
from mindforge_tui.text.text import one_line, some

_MOST_WITHOUT_ROWS = 10


def date_line(snapshot: Snapshot, text_style: TextStyle) -> Line:
    now = snapshot.now
    return title(text_style.join(f"{clock.weekday(now)} {clock.day(now)}", clock.minute(now)))


def hooks_lines(snapshot: Snapshot) -> list[Line]:
    lines = []
    for name, health in snapshot.hooks.items():
        answer, reason = health.verdict
        if answer is Answer.UNKNOWN:
            lines.append(line((f"hooks: could not check: {reason}", "warn")))
        elif answer is Answer.NO:
            lines.append(line((f"hooks: {reason}", "bad"), f" (so {assistant(name).title} gets no briefing or rules)"))
    return lines


def last_session_lines(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    if not snapshot.ended:
        return [line("last session: " + ("the log cannot be read" if snapshot.log.why_unreadable else "none recorded"))]
    last = snapshot.ended[0]
    when = f"{clock.days_ago(last.row.started, snapshot.now)} ({sessions.times(last.row, text_style)})"
    lines = [line(f"last session: {when} {text_style.dash} {last.row.focus}{sessions.true_length(last)}")]
    if (wrap := snapshot.log.last_wrap()) and wrap.open_items:
        lines.append(line((f"  ! open at the last wrap ({wrap.date}): ", "warn"), wrap.open_items))
    return lines


def scope_lines(snapshot: Snapshot) -> list[Line]:
    return [line(("scope: ", "dim"), snapshot.agreement.scope)] if snapshot.agreement.scope else []


def order_lines(snapshot: Snapshot) -> list[Line]:
    orders, most = snapshot.agreement.orders, snapshot.settings.always_max
    lines = [line(("always: ", "dim"), order) for order in orders[:most]]
    if len(orders) > most:
        lines.append(line((ENGLISH["more_orders"].format(count=len(orders) - most, most=most), "warn")))
    return lines


def state_of_work(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    """The headline's middle: everything between the date and the agreement."""
    waiting = [sessions.unwrapped_line(snapshot, past, work, text_style) for past, work in snapshot.unwrapped]
    return [
        *hooks_lines(snapshot),
        *last_session_lines(snapshot, text_style),
        *waiting,
        *([sessions.ask_about_unwrapped(text_style)] if waiting else []),
        repos.git_line(snapshot, text_style),
        *(sessions.note_line(snapshot, note, text_style) for note in snapshot.notes),
    ]


def headline(snapshot: Snapshot, text_style: TextStyle, *, with_problems: bool = True) -> list[Line]:
    problems = map(problem_line, snapshot.problems if with_problems else ())
    agreement = [*scope_lines(snapshot), *order_lines(snapshot)]
    return [date_line(snapshot, text_style), *state_of_work(snapshot, text_style), *agreement, *problems]


def full_brief(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    nudge = snapshot.agreement.nudge
    return blocks(
        headline(snapshot, text_style, with_problems=False),
        _last_time(snapshot, text_style),
        _open_sessions(snapshot, text_style),
        *(
            [title(text_style.join("In flight", clock.stamp(note.written), origin)), line(f"  {note.text}")]
            for note in snapshot.notes
            for origin in [sessions.note_origin(snapshot, note, text_style) if note.session else ""]
        ),
        _projects(snapshot, text_style),
        _recommended(snapshot, text_style),
        _state(snapshot),
        [title("Rot check"), *rot_lines(snapshot)],
        [line((nudge, "dim"))] if nudge else [],
    )


def _last_time(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    if (row := snapshot.log.last_wrap()) is None:
        return []
    return [
        title(text_style.join("Last time", row.date)),
        line(f"  {row.focus}"),
        *sessions.bullet_lines(row, text_style),
    ]


def _open_sessions(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    lines = [sessions.open_line(session, snapshot.now, text_style) for session in snapshot.live]
    return [title("Open sessions"), *lines] if lines else []


def _projects(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    queued = [project for project in snapshot.project_index.projects if project.row]
    others = repos.without_rows(snapshot)
    shown = queued or others[:_MOST_WITHOUT_ROWS]
    lines = [title("Projects")]
    if not snapshot.queue.exists:
        lines.append(line(("  no queue.md yet: press a in the dashboard to give a project its next task", "dim")))
    if shown:
        lines += _table(snapshot, shown, text_style)
    if rest := [project.name for project in others if project not in shown]:
        lines.append(line((f"  {'no queue row' if queued else 'also'}: {some(rest, 8)}", "dim")))
    return lines


def _table(snapshot: Snapshot, projects: list[Project], text_style: TextStyle) -> list[Line]:
    # A pipe has no cells, and counting them would import Rich at every session start.
    measure = width if text_style.width else len
    padded = pad if text_style.width else str.ljust
    tasks = [project.row.next if project.row else "-" for project in projects]
    states = [_state_cell(snapshot, project) for project in projects]
    name_width = max(8 if 0 < text_style.width < 100 else 20, *(measure(project.name) for project in projects))
    task_width = max(4, *map(measure, tasks))
    if text_style.width:
        state_width = max(sum(width(text) for text, _ in state) for state in states)
        task_width = min(task_width, max(24, text_style.width - name_width - state_width - 18))
    lines = [line((f"  {padded('REPO', name_width)}  {'LAST':<10}  {padded('NEXT', task_width)}  STATE", "dim"))]
    for project, task, state in zip(projects, tasks, states, strict=True):
        last = f"  {repos.last_commit_day(snapshot, project):<10}  "
        shown = fit(task, task_width, text_style.more) if text_style.width else task
        task_cell = padded(shown, task_width)
        lines.append(line("  ", (padded(project.name, name_width), "accent"), (last, "dim"), f"{task_cell}  ", *state))
    return lines


def _state_cell(snapshot: Snapshot, project: Project) -> Line:
    word, pushed = repos.dependency_word(project), repos.push_state(snapshot, project)
    return line(repos.tree_state(snapshot, project), word and f" {word}", *((", ", pushed) if pushed else ()))


def _recommended(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    lines = []
    for row in snapshot.queue.recommended():
        lines.append(line("  ", (row.project, "accent"), f" {text_style.dash} {row.next}"))
        if row.blocks or row.waits:
            why = f"unblocks {row.blocks}, so do it first" if row.blocks else f"waiting on {row.waits}"
            lines.append(line((f"    {why}", "dim")))
    return [title("Recommended first"), *lines] if lines else []


def _state(snapshot: Snapshot) -> list[Line]:
    memory, agreement = snapshot.memory, snapshot.agreement
    facts = []
    if memory is None or memory.why_unreadable:
        facts.append(("memory", f"{memory.why_unreadable} at {memory.folder}" if memory else "none yet"))
    else:
        newest = f", newest {clock.stamp(max(memory.times))}" if memory.times else ""
        facts.append(("memory", f"{len(memory.times)} files{newest}"))
        handoffs = [f"{note.name}, written {clock.stamp(note.modified)}" for note in memory.handoffs]
        facts += [("handoff", text) for text in handoffs or ["none declared, so R12 has nothing to check"]]
    for path, lines in agreement.l0:
        which = f" in {short(path, snapshot.home)}" if len(agreement.l0) > 1 else ""
        said = "none yet" if lines is None else f"{lines}/{L0_BUDGET} lines"
        facts.append(("L0", (f"cannot be read: {lines.why}" if isinstance(lines, Unreadable) else said) + which))
    facts.append(("L1", f"{sum(not rule.repo for rule in agreement.rules)} domains"))
    if isinstance(snapshot.vault, Unreadable):
        facts.append(("vault", f"could not look: {snapshot.vault.why}"))
    elif snapshot.vault is not None:
        last = max((file for file in snapshot.vault if file.is_note), key=lambda file: file.modified, default=None)
        facts.append(("vault", one_line(f"newest {clock.day(last.modified)} {last.path.name}") if last else "no notes"))
    return [title("State"), *(line((f"  {name:<9}", "dim"), text) for name, text in facts)]
