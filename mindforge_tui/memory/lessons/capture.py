"""Turning a finished tool call into events, without secrets and without the contents of files."""

import os
from pathlib import Path

from mindforge_tui.assistants.event import Tool
from mindforge_tui.config.config import Config
from mindforge_tui.memory.lessons.events import ToolEvent
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.projects.locate import locate
from mindforge_tui.storage.journal import Journal
from mindforge_tui.text.text import clean, cut, one_line

_COMMAND_CELLS = 400
_SCANNED_CHARS = 20_000
_MOST_PATHS = 50


def is_captured(config: Config, folder: Path) -> bool:
    if not config.settings.capture_off:
        return config.settings.capture
    checkout = locate(folder)
    project_index = [os.path.realpath(folder), *([str(checkout.project)] if checkout else [])]
    off = (
        Path(place).is_relative_to(os.path.realpath(each))
        for each in config.settings.capture_off
        for place in project_index
    )
    return config.settings.capture and not any(off)


def events_of(config: Config, session: str, tool: Tool) -> list[ToolEvent]:
    if not is_captured(config, config.cwd):
        return []
    checkout = locate(config.cwd)
    blank = ToolEvent(0, config.now(), session, clean(str(checkout.project)) if checkout else "", "edit", "", "ok")
    if not tool.command:
        top = checkout.top if checkout else config.cwd
        paths = (Path(os.path.realpath(config.cwd / clean(path))) for path in tool.writes[:_MOST_PATHS])
        inside = (path.relative_to(top) if path.is_relative_to(top) else path for path in paths)
        allowed = (
            path for path in inside if not path.is_absolute() or is_captured(config.at(path.parent), path.parent)
        )
        return [] if tool.failed else [blank._replace(text=one_line(redact(path.as_posix()))) for path in allowed]
    text = cut(redact(_without_contents(tool.command[:_SCANNED_CHARS])).strip().replace("\n", "; "), _COMMAND_CELLS)
    event = blank._replace(kind="command", text=one_line(text), outcome="unknown" if tool.interrupted else "ok")
    # A pipe, an `||` or a `;` hides the exit code of what came before it.
    if tool.interrupted or (tool.failed is False and "|" not in tool.command and "; echo" not in tool.command):
        return [event]
    from mindforge_tui.memory.lessons.errors import error_in

    if (found := error_in(event.text, tool.output, failed=bool(tool.failed))) is None:
        return [event]
    return [event._replace(outcome="failed", error=found[0], signature=found[1])]


def _without_contents(command: str) -> str:
    """What a command writes into a file is that file's contents."""
    echoes = ("echo " in command or "printf " in command) and (">" in command or "|" in command)
    if not (echoes or "<<" in command or "write" in command):
        return command.replace("\\\n", " ")
    import re

    command = re.sub(r"(?s)(<<-? *['\"\\]?(\w+)['\"]?[^\n]*)\n.*?(?:\n\s*\2\b|\Z)", r"\1 [...]", command)
    quoted = r"""(?:'[^']*(?:'|\Z)|"(?:[^"\\]|\\.)*(?:"|\Z)|[^'">|;&\n])+"""
    command = re.sub(rf"(?s)\b(echo|printf) (?>{quoted})(?=>|\|(?!\|)|\Z)", r"\1 [...] ", command)
    command = re.sub(r"(?s)( -[ce] +['\"]).*write\w*\(.*", r"\1[...]", command)
    return re.sub(rf"(?s)<<< *(?>{quoted})", "<<< [...] ", command).replace("\\\n", " ")


def save_events(journal: Journal, events: list[ToolEvent]) -> None:
    columns = ToolEvent._fields[1:]
    sql = f"INSERT INTO events ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    journal.write_all([(sql, event[1:]) for event in events])
