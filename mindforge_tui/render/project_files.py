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


def banner_lines(banner: Banner, text_style: TextStyle, say: Phrases) -> list[Line]:
    folder, project_files = banner.folder, banner.project_files
    name, path = one_line(folder.name), one_line(str(folder))
    if project_files is None:
        why = "is gone" if banner.gone else f"has no executable {STATUS_SCRIPT}, and no .board with a TODO.md"
        return [line(f"active project {path} {why}; `mindforge active --clear` forgets it")]
    lines = []
    if other := banner.last_wrap_named:
        disagreement = f" the pointer says {name}, but the last wrap was about {one_line(other.name)}."
        lines.append(line(("ACTIVE PROJECT DISAGREES:", "warn"), disagreement, " Ask the person which one is meant."))
    return [
        *lines,
        title(say("banner", name=name, path=path)),
        line(say("banner_standing")),
        *board_lines(project_files),
        *script_lines(project_files),
        *(todo_summary(project_files.todo, text_style) if project_files.status is None else ()),
    ]


def board_lines(project_files: ProjectFiles) -> list[Line]:
    if not project_files.board:
        return []
    advice = "open it beside the chat first" if project_files.trusted else "named by the repo; ask before opening it"
    return [line(("BOARD", "bold"), f" {project_files.board[:500]} ({advice})")]


def script_lines(project_files: ProjectFiles) -> list[Line]:
    if status := project_files.status:
        return [*map(line, status.lines), *([line((f"[{status.trouble}]", "warn"))] if status.trouble else [])]
    allow = f"`mindforge active {shlex.quote(one_line(str(project_files.folder)))}`"
    return [
        line((f"{STATUS_SCRIPT} was not run. The person can allow it with {allow}.", "dim"))
    ] * project_files.has_script


def todo_summary(todo: Todo, text_style: TextStyle) -> list[Line]:
    if not todo.steps:
        return []
    everything, part, nothing = ("✅", "🔄", "⬜") if text_style.dash == UNICODE.dash else ("[x]", "[~]", "[ ]")
    lines = [title(todo.title)] if todo.title else []
    lines.append(line(f"{len(todo.steps) - len(todo.open_steps)} of {len(todo.steps)} steps done"))
    for stage, steps in todo.stages.items():
        done = sum(step.done for step in steps)
        mark = everything if done == len(steps) else part if done else nothing
        lines.append(line(f"  {mark} {stage}  ", (f"{done}/{len(steps)}", "dim")))
    if coming := [step for step in todo.open_steps if step.stage == todo.open_steps[0].stage]:
        lines += [title("NEXT"), *(line(f"  - {cut(step.text, 160, text_style.more)}") for step in coming[:_MOST_NEXT])]
        lines += _more(len(coming) - _MOST_NEXT)
    return lines


def status_block(project_files: ProjectFiles, text_style: TextStyle) -> list[Line]:
    """For the project brief: the script's output, or else what TODO.md has open."""
    lines = [*board_lines(project_files), *script_lines(project_files)]
    if project_files.status:
        return lines
    if project_files.board:
        return [*lines, *todo_summary(project_files.todo, text_style)]
    steps = project_files.todo.open_steps
    rows = [line((f"  {step.line:>3}  ", "dim"), cut(step.text, 160, text_style.more)) for step in steps[:_MOST_STEPS]]
    return [*lines, title("TODO.md, open items"), *rows, *_more(len(steps) - _MOST_STEPS)] if rows else lines


def hazards_block(hazards: Hazards, text_style: TextStyle) -> list[Line]:
    lines = [line(f"  {cut(str(hazard), 200, text_style.more)}") for hazard in hazards.found[:_MOST_HAZARDS]]
    lines += _more(len(hazards.found) - _MOST_HAZARDS)
    lines += [line((f"  could not look: {why}", "warn")) for why in hazards.not_read]
    return [title("Hazards"), *lines] if lines else []


def _more(number: int) -> list[Line]:
    return [line((f"  and {number} more", "dim"))] if number > 0 else []
