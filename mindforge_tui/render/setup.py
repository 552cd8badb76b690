"""What set-up and hook installation will do, and did."""

from pathlib import Path

from mindforge_tui.actions.chores import BACKUP_MARK
from mindforge_tui.actions.install_hooks import Installed
from mindforge_tui.actions.setup import Starter
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.assistants.setup import SettingsChange
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.render.lines import Line, Style, line, title
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import clean, count

_DIFF_STYLES: dict[str, Style] = {"+": "good", "-": "bad", "@": "accent"}
_PURPOSES = {
    "hooks": "These hooks brief each session, send your rules, refuse what you guard, and record commands for lessons.",
    "status line": "A status line shows sessions that wait for you, what is urgent, and the inbox. Yours stays too.",
    "MCP server": "This lets the assistant search what you keep, and write notes, pages and wraps.",
}


def purpose_line(what: str) -> Line:
    return line(_PURPOSES[what])


def found_line(repos: str, names: list[str]) -> Line:
    assistants = ", ".join(assistant(name).title for name in names)
    return line(("Found ", "bold"), f"{repos}; {assistants or 'no assistant'}.")


def written_lines(starters: list[Starter], written: list[Starter], home: Path) -> list[Line]:
    """One line for each folder."""
    lines = []
    for folder in dict.fromkeys(starter.path.parent for starter in written):
        names = ", ".join(starter.path.name for starter in written if starter.path.parent == folder)
        if folder.name == "templates":
            names = "examples to copy from"
        lines.append(line(("  wrote ", "good"), f"{short(folder, home)}/: {names}"))
    kept = len(starters) - len(written)
    if kept:
        lines.append(line((f"  kept {count(kept, 'file')} that you already had", "dim")))
    return lines


def files_line(changes: list[SettingsChange], home: Path) -> Line:
    return line((f"  in {', '.join(short(change.path, home) for change in changes)}", "dim"))


def all_installed_lines(done: dict[str, Installed], what: str) -> list[Line]:
    """`done` is by assistant."""
    if not done:
        return []
    whose = ", ".join(assistant(name).title for name in done)
    lines = [line((f"{what} installed", "good"), f": {whose}")]
    if any(each.backups for each in done.values()):
        lines.append(line((f"  the old files are kept as *{BACKUP_MARK}*", "dim")))
    carried = [setting for each in done.values() for setting in each.carried_over]
    if carried:
        lines.append(line((f"  still on, as you had them: {', '.join(carried)}", "dim")))
    return lines


def planned_lines(starters: list[Starter], home: Path) -> list[Line]:
    """Under their folders, so that a narrow dialog does not fold the paths."""
    lines = []
    for folder in dict.fromkeys(starter.path.parent for starter in starters):
        lines.append(title(f"{short(folder, home)}/"))
        lines += [_planned_line(starter) for starter in starters if starter.path.parent == folder]
    return lines


def _planned_line(starter: Starter) -> Line:
    if starter.exists:
        return line((f"  {starter.path.name} (kept)", "dim"))
    return line((f"  {starter.path.name}", "good"), (f" ({starter.about})", "dim"))


def diff_lines(changes: list[SettingsChange]) -> list[Line]:
    lines = []
    for change in changes:
        for text in change.diff():
            style = _DIFF_STYLES.get(text[:1], "dim")
            lines.append(line((redact(clean(text)), style)))
    return lines


def installed_lines(done: Installed, home: Path, verb: str, what: str = "hooks") -> list[Line]:
    lines = [line((f"{what} {verb}", "good"), f": {short(path, home)}") for path in done.files]
    lines += [line((f"  backup: {short(path, home)}", "dim")) for path in done.backups]
    if done.carried_over:
        lines.append(line((f"  still on, as you had them: {', '.join(done.carried_over)}", "dim")))
    return lines
