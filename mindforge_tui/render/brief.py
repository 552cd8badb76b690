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
from mindforge_tui.sessions.log import NOT_WRAPPED
from mindforge_tui.sessions.wip import WipNote
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.snapshot.next_up import recommended
from mindforge_tui.system import clock
from mindforge_tui.system.paths import short
from mindforge_tui.text.cells import fit, pad, width
from mindforge_tui.text.text import count, cut, one_line, some

_MOST_WITHOUT_ROWS = 10
_MOST_UNWRAPPED = 5
_LEAST_TASK_WIDTH = 24
_LONGEST_DEPENDENCY = 24
_DATE_AND_GAPS = 18  # cells of the table


def date_line(snapshot: Snapshot, text_style: TextStyle) -> Line:
    now = snapshot.now
    return title(text_style.join(f"{clock.weekday(now)} {clock.day(now)}", clock.minute(now)))


def hooks_lines(snapshot: Snapshot) -> list[Line]:
    lines = []
    for name, health in snapshot.hooks.items():
        verdict = health.verdict
        if verdict.answer is Answer.UNKNOWN:
            lines.append(line((f"hooks: could not check: {verdict.reason}", "warn")))
        elif verdict.answer is Answer.NO:
            effect = f" (so {assistant(name).title} gets no briefing or rules)"
            lines.append(line((f"hooks: {verdict.reason}", "bad"), effect))
    return lines


def last_session_lines(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    if not snapshot.ended:
        if snapshot.left_off and not snapshot.log.why_unreadable:  # history knows of one, and its block says so
            return []
        why = "the log cannot be read" if snapshot.log.why_unreadable else "none recorded"
        return [line(f"last session: {why}")]
    last = snapshot.ended[0]
    when = f"{clock.days_ago(last.row.started, snapshot.now)} ({sessions.times(last.row, text_style)})"
    about = last.row.focus
    if about == NOT_WRAPPED and last.title and not snapshot.recites:
        about = last.title
    lines = [line(f"last session: {when} {text_style.dash} {about}{sessions.true_length(last)}")]
    wrap = snapshot.log.last_wrap()
    if wrap and wrap.open_items:
        lines.append(line((f"  ! open at the last wrap ({wrap.date}): ", "warn"), wrap.open_items))
    return lines


def scope_lines(snapshot: Snapshot) -> list[Line]:
    if not snapshot.agreement.scope:
        return []
    return [line(("scope: ", "dim"), snapshot.agreement.scope)]


def order_lines(snapshot: Snapshot) -> list[Line]:
    orders = snapshot.agreement.orders
    most = snapshot.settings.always_max
    lines = [line(("always: ", "dim"), order) for order in orders[:most]]
    if len(orders) > most:
        lines.append(line((ENGLISH["more_orders"].format(count=len(orders) - most, most=most), "warn")))
    return lines


def state_of_work(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    """The headline's middle: everything between the date and the agreement."""
    lines = hooks_lines(snapshot)
    lines += last_session_lines(snapshot, text_style)
    if snapshot.unwrapped:
        lines += _unwrapped_lines(snapshot, text_style)
        if all(ended.title for ended, _ in snapshot.unwrapped):
            lines.append(sessions.how_to_wrap_later(text_style))
        else:
            advice = sessions.ask_about_unwrapped if snapshot.recites else sessions.how_to_wrap_later
            lines.append(advice(text_style))
    lines.append(repos.git_line(snapshot, text_style))
    lines += [sessions.note_line(snapshot, note, text_style) for note in snapshot.notes]
    return lines


def _unwrapped_lines(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    """Someone who never wraps has dozens in a week."""
    shown = snapshot.unwrapped if snapshot.recites else snapshot.unwrapped[:_MOST_UNWRAPPED]
    lines = [sessions.unwrapped_line(snapshot, ended, work, text_style) for ended, work in shown]
    earlier = len(snapshot.unwrapped) - len(shown)
    if earlier:
        lines.append(line((f"  and {earlier} earlier", "dim")))
    return lines


def headline(snapshot: Snapshot, text_style: TextStyle, *, with_problems: bool = True) -> list[Line]:
    lines = [
        date_line(snapshot, text_style),
        *state_of_work(snapshot, text_style),
        *scope_lines(snapshot),
        *order_lines(snapshot),
    ]
    if with_problems:
        lines += map(problem_line, snapshot.problems)
    return lines


def full_brief(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    return blocks(
        headline(snapshot, text_style, with_problems=False),
        _last_time(snapshot, text_style),
        _open_sessions(snapshot, text_style),
        *(_in_flight(snapshot, note, text_style) for note in snapshot.notes),
        sessions.left_off_block(snapshot, text_style),
        _projects(snapshot, text_style),
        _recommended(snapshot, text_style),
        _state(snapshot),
        [title("Rot check"), *rot_lines(snapshot)],
        _first_step(snapshot),
        _nudge(snapshot),
    )


def _first_step(snapshot: Snapshot) -> list[Line]:
    """For someone who tries `brief` before anything else."""
    has_hooks = any(health.verdict.answer is not Answer.NO for health in snapshot.hooks.values())
    if snapshot.recites or snapshot.queue.exists or has_hooks:
        return []
    return [line("Next: run ", ("mindforge init", "accent"), " to connect your assistants.")]


def _last_time(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    row = snapshot.log.last_wrap()
    if row is None:
        return []
    return [
        title(text_style.join("Last time", row.date)),
        line(f"  {row.focus}"),
        *sessions.bullet_lines(row, text_style),
    ]


def _open_sessions(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    if not snapshot.live:
        return []
    lines = [sessions.open_line(session, snapshot.now, text_style) for session in snapshot.live]
    return [title("Open sessions"), *lines]


def _in_flight(snapshot: Snapshot, note: WipNote, text_style: TextStyle) -> list[Line]:
    origin = sessions.note_origin(snapshot, note, text_style) if note.session else ""
    return [title(text_style.join("In flight", clock.stamp(note.written), origin)), line(f"  {note.text}")]


def _projects(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    return [title("Projects"), *_listed(snapshot, text_style)]


def queue_lines(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    return blocks(_projects(snapshot, text_style), _recommended(snapshot, text_style))


def _listed(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    listed = [entry.project for entry in snapshot.next_up]
    others = repos.idle(snapshot)
    shown = listed or others[:_MOST_WITHOUT_ROWS]
    lines = []
    if shown:
        lines += _table(snapshot, shown, text_style)
    not_shown = [project.name for project in others if project not in shown]
    if not_shown:
        label = "no queue row" if listed else "also"
        lines.append(line((f"  {label}: {some(not_shown, 8)}", "dim")))
    if not any(entry.text for entry in snapshot.next_up):
        lack = "no next task yet" if snapshot.queue.exists else "no queue.md yet"
        lines.append(line((f'  {lack}: `mindforge queue set PROJECT "TEXT"` says what is next', "dim")))
    return lines


def _table(snapshot: Snapshot, projects: list[Project], text_style: TextStyle) -> list[Line]:
    # A pipe has no cells, and counting them would import Rich at every session start.
    measure = width if text_style.width else len
    padded = pad if text_style.width else str.ljust
    tasks = [repos.next_words(snapshot.next_in(project)) or "-" for project in projects]
    states = [_state_cell(snapshot, project) for project in projects]

    least_name_width = 8 if 0 < text_style.width < 100 else 20
    name_width = max(least_name_width, *(measure(project.name) for project in projects))
    task_width = max(len("NEXT"), *map(measure, tasks))
    if text_style.width:
        state_width = max(sum(width(text) for text, _ in state) for state in states)
        room = text_style.width - name_width - state_width - _DATE_AND_GAPS
        task_width = min(task_width, max(_LEAST_TASK_WIDTH, room))
        tasks = [fit(task, task_width, text_style.more) for task in tasks]

    lines = [line((f"  {padded('REPO', name_width)}  {'LAST':<10}  {padded('NEXT', task_width)}  STATE", "dim"))]
    for project, task, state in zip(projects, tasks, states, strict=True):
        name_cell = padded(project.name, name_width)
        date_cell = f"  {repos.last_commit_day(snapshot, project):<10}  "
        task_cell = f"{padded(task, task_width)}  "
        lines.append(line("  ", (name_cell, "accent"), (date_cell, "dim"), task_cell, *state))
    return lines


def _state_cell(snapshot: Snapshot, project: Project) -> Line:
    spans = line(repos.tree_state(snapshot, project))
    dependency = repos.dependency_word(project)
    if dependency and snapshot.recites:
        spans += line(f" {dependency}")
    elif dependency:
        spans += line(f", {cut(repos.dependency_words(project), _LONGEST_DEPENDENCY)}")
    push_state = repos.push_state(snapshot, project)
    if push_state:
        spans += line(", ", push_state)
    return spans


def _recommended(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    entries = recommended(snapshot.queue, snapshot.next_up)
    if not entries:
        return []
    lines = [title("Recommended first")]
    for entry in entries:
        lines.append(line("  ", (entry.project.name, "accent"), f" {text_style.dash} {repos.next_words(entry)}"))
        row = entry.project.row
        if row and row.blocks:
            lines.append(line((f"    unblocks {row.blocks}, so do it first", "dim")))
        elif row and row.waits:
            lines.append(line((f"    waiting on {row.waits}", "dim")))
    return lines


def _state(snapshot: Snapshot) -> list[Line]:
    return [
        title("State"),
        *_memory_facts(snapshot),
        *_l0_facts(snapshot),
        _fact("L1", _l1_words(snapshot)),
        *_vault_facts(snapshot),
    ]


def _l1_words(snapshot: Snapshot) -> str:
    rules = [rule for rule in snapshot.agreement.rules if not rule.repo]
    if snapshot.recites:
        return f"{len(rules)} domains"
    always = sum(rule.always for rule in rules)
    words = f"{count(len(rules) - always, 'rule')} of your own, sent when needed"
    if always:
        words += f", and {always} sent always"
    return words


def _fact(name: str, text: str) -> Line:
    return line((f"  {name:<9}", "dim"), text)


def _memory_facts(snapshot: Snapshot) -> list[Line]:
    memory = snapshot.memory
    if memory is None:
        return [_fact("memory", "none yet")]
    if memory.why_unreadable:
        return [_fact("memory", f"{memory.why_unreadable} at {memory.folder}")]

    files = f"{len(memory.times)} files" if snapshot.recites else count(len(memory.times), "file")
    if memory.times:
        files += f", newest {clock.stamp(max(memory.times))}"
    facts = [_fact("memory", files)]
    for note in memory.handoffs:
        facts.append(_fact("handoff", f"{note.name}, written {clock.stamp(note.modified)}"))
    if not memory.handoffs and snapshot.recites:
        facts.append(_fact("handoff", "none declared, so R12 has nothing to check"))
    return facts


def _l0_facts(snapshot: Snapshot) -> list[Line]:
    files = snapshot.agreement.l0
    facts = []
    for path, length, _ in files:
        if length is None:
            text = "none yet"
        elif isinstance(length, Unreadable):
            text = f"cannot be read: {length.why}"
        else:
            text = f"{length}/{L0_BUDGET} lines"
        if len(files) > 1:
            text += f" in {short(path, snapshot.home)}"
        if not snapshot.recites:
            text += " (the file that is always loaded)"
        facts.append(_fact("L0", text))
    return facts


def _vault_facts(snapshot: Snapshot) -> list[Line]:
    vault = snapshot.vault
    if vault is None:
        return []
    if isinstance(vault, Unreadable):
        return [_fact("vault", f"could not look: {vault.why}")]
    notes = [file for file in vault if file.is_note]
    if not notes:
        return [_fact("vault", "no notes")]
    newest = max(notes, key=lambda file: file.modified)
    return [_fact("vault", one_line(f"newest {clock.day(newest.modified)} {newest.path.name}"))]


def _nudge(snapshot: Snapshot) -> list[Line]:
    if not snapshot.agreement.nudge:
        return []
    label = "" if snapshot.recites else "Today's reminder: "
    return [line((label + snapshot.agreement.nudge, "dim"))]
