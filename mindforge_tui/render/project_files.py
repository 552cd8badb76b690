"""A project's banner, status, board, TODO.md and hazards."""

import shlex

from mindforge_tui.actions.banner import Banner
from mindforge_tui.projects.active import STATUS_SCRIPT
from mindforge_tui.projects.hazards import Hazards
from mindforge_tui.projects.project_files import ProjectFiles
from mindforge_tui.projects.todo import Todo
from mindforge_tui.render.lines import UNICODE, Line, TextStyle, line, title
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.text.text import cut, one_line

_MOST_STEPS = 12
_MOST_NEXT = 5
_MOST_HAZARDS = 20


def banner_lines(banner: Banner, text_style: TextStyle, phrases: Phrases) -> list[Line]:
    name = one_line(banner.folder.name)
    path = one_line(str(banner.folder))
    project_files = banner.project_files
    if project_files is None:
        why = "is gone" if banner.gone else f"has no executable {STATUS_SCRIPT}, and no .board with a TODO.md"
        return [line(f"active project {path} {why}; `mindforge active --clear` forgets it")]

    lines = []
    if banner.last_wrap_named:
        other = one_line(banner.last_wrap_named.name)
        disagreement = f" the pointer says {name}, but the last wrap was about {other}."
        lines.append(line(("ACTIVE PROJECT DISAGREES:", "warn"), disagreement, " Ask the person which one is meant."))
    lines.append(title(phrases("banner", name=name, path=path)))
    lines.append(line(phrases("banner_standing")))
    lines += board_lines(project_files)
    lines += script_lines(project_files)
    if project_files.status is None:
        lines += todo_summary(project_files.todo, text_style)
    return lines


def board_lines(project_files: ProjectFiles) -> list[Line]:
    if not project_files.board:
        return []
    advice = "open it beside the chat first" if project_files.trusted else "named by the repo; ask before opening it"
    return [line(("BOARD", "bold"), f" {project_files.board[:500]} ({advice})")]


def script_lines(project_files: ProjectFiles) -> list[Line]:
    status = project_files.status
    if status:
        lines = [line(text) for text in status.lines]
        if status.trouble:
            lines.append(line((f"[{status.trouble}]", "warn")))
        return lines
    if project_files.has_script:
        folder = shlex.quote(one_line(str(project_files.folder)))
        advice = f"{STATUS_SCRIPT} was not run. The person can allow it with `mindforge active {folder}`."
        return [line((advice, "dim"))]
    return []


def _not_read(todo: Todo) -> list[Line]:
    return [line((todo.not_read, "warn"))] if todo.not_read else []


def todo_summary(todo: Todo, text_style: TextStyle) -> list[Line]:
    if not todo.steps:
        return _not_read(todo)
    lines = []
    if todo.title:
        lines.append(title(todo.title))
    lines.append(line(f"{len(todo.steps) - len(todo.open_steps)} of {len(todo.steps)} steps done"))
    for stage, steps in todo.stages.items():
        done = sum(1 for step in steps if step.done)
        mark = _stage_mark(done, len(steps), text_style)
        lines.append(line(f"  {mark} {stage}  ", (f"{done}/{len(steps)}", "dim")))
    return lines + _next_steps(todo, text_style)


def _stage_mark(done: int, total: int, text_style: TextStyle) -> str:
    unicode = text_style.dash == UNICODE.dash
    if done == total:
        return "✅" if unicode else "[x]"
    if done:
        return "🔄" if unicode else "[~]"
    return "⬜" if unicode else "[ ]"


def _next_steps(todo: Todo, text_style: TextStyle) -> list[Line]:
    """What is open in the first stage that has anything open."""
    open_steps = todo.open_steps
    if not open_steps:
        return []
    steps = [step for step in open_steps if step.stage == open_steps[0].stage]
    rows = [line(f"  - {cut(step.text, 160, text_style.more)}") for step in steps[:_MOST_NEXT]]
    return [title("NEXT"), *rows, *_more(len(steps) - _MOST_NEXT)]


def status_block(project_files: ProjectFiles, text_style: TextStyle) -> list[Line]:
    """For the project brief: the script's output, or else what TODO.md has open."""
    lines = [*board_lines(project_files), *script_lines(project_files)]
    if project_files.status:
        return lines
    if project_files.board:
        return lines + todo_summary(project_files.todo, text_style)
    return lines + _open_steps(project_files.todo, text_style)


def _open_steps(todo: Todo, text_style: TextStyle) -> list[Line]:
    steps = todo.open_steps
    if not steps:
        return _not_read(todo)
    rows = [line((f"  {step.line:>3}  ", "dim"), cut(step.text, 160, text_style.more)) for step in steps[:_MOST_STEPS]]
    return [title("TODO.md, open items"), *rows, *_more(len(steps) - _MOST_STEPS)]


def hazards_block(hazards: Hazards, text_style: TextStyle) -> list[Line]:
    if not hazards.found and not hazards.not_read:
        return []
    lines = [title("Hazards")]
    lines += [line(f"  {cut(str(hazard), 200, text_style.more)}") for hazard in hazards.found[:_MOST_HAZARDS]]
    lines += _more(len(hazards.found) - _MOST_HAZARDS)
    lines += [line((f"  could not look: {why}", "warn")) for why in hazards.not_read]
    return lines


def _more(number: int) -> list[Line]:
    if number <= 0:
        return []
    return [line((f"  and {number} more", "dim"))]
