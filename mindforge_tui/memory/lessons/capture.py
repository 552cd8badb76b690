"""Turning a finished tool call into events, without secrets and without the contents of files."""

import os
from pathlib import Path

from mindforge_tui.assistants.event import Tool
from mindforge_tui.config.config import Config
from mindforge_tui.memory.lessons.events import ToolEvent
from mindforge_tui.privacy.contents import without_contents
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.projects.locate import locate
from mindforge_tui.sessions.capturing import is_captured
from mindforge_tui.text.text import clean, cut, one_line

_COMMAND_CHARS = 400
_SCANNED_CHARS = 20_000
_MOST_PATHS = 50


def events_of(config: Config, session: str, tool: Tool) -> list[ToolEvent]:
    if not is_captured(config, config.cwd):
        return []
    checkout = locate(config.cwd)
    project = clean(str(checkout.project)) if checkout else ""
    blank = ToolEvent(id=0, at=config.now(), session=session, project=project, kind="", text="", outcome="ok")
    if tool.command:
        return [_command_event(blank, tool)]
    if tool.failed:
        return []
    top = checkout.top if checkout else config.cwd
    return [blank._replace(kind="edit", text=path) for path in _edited_paths(config, tool, top)]


def _edited_paths(config: Config, tool: Tool, top: Path) -> list[str]:
    """Relative to `top`. One outside it is whole, and is left out if capture is off there."""
    paths = []
    for written in tool.writes[:_MOST_PATHS]:
        path = Path(os.path.realpath(config.cwd / clean(written)))
        if path.is_relative_to(top):
            paths.append(path.relative_to(top))
        elif is_captured(config.at(path.parent), path.parent):
            paths.append(path)
    return [one_line(redact(path.as_posix())) for path in paths]


def _command_event(blank: ToolEvent, tool: Tool) -> ToolEvent:
    command = redact(without_contents(tool.command[:_SCANNED_CHARS]))
    text = cut(command.strip().replace("\n", "; "), _COMMAND_CHARS)
    event = blank._replace(kind="command", text=one_line(text))
    if tool.interrupted:
        return event._replace(outcome="unknown")
    # A pipe, an `||` or a `;` hides the exit code of what came before it.
    if tool.failed is False and not any(mark in event.text for mark in "|;"):
        return event
    from mindforge_tui.history.ending import ending_of

    ending = ending_of(event.text, tool, wants_summary=False)
    if not ending.failed:
        return event
    return event._replace(outcome="failed", error=ending.error, signature=ending.signature)
