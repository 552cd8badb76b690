"""The active project, and which projects the person has said yes to."""

import os
from pathlib import Path

from mindforge_tui.config.config import Config
from mindforge_tui.config.trust import same_places
from mindforge_tui.projects.discover import ProjectIndex
from mindforge_tui.projects.locate import real
from mindforge_tui.projects.queue import Queue
from mindforge_tui.storage.writes import edit_lines, locked, remove, write_text
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.system.paths import expand
from mindforge_tui.text.text import content_lines
from mindforge_tui.text.words import has_word

STATUS_SCRIPT = "scripts/status.sh"


def has_script(folder: Path) -> bool:
    return os.path.isfile(folder / STATUS_SCRIPT) and os.access(folder / STATUS_SCRIPT, os.X_OK)


def board_of(folder: Path) -> str:
    """The address in `.board`."""
    if os.path.islink(folder / ".board"):
        return ""
    line = _first_line(text_or_empty(folder / ".board"))
    return line.split()[0] if line else ""


def _first_line(text: str) -> str:
    """Comments and blank lines aside."""
    for _, line in content_lines(text):
        return line
    return ""


def has_banner(folder: Path) -> bool:
    if has_script(folder):
        return True
    return os.path.isfile(folder / "TODO.md") and bool(board_of(folder))


def named_by(focus: str, project_index: ProjectIndex) -> Path | None:
    """The project with a banner whose name is a word of the focus; the longest name wins."""
    folders = set(project_index.names)
    folders.update(project.folder for project in project_index.projects if project.folder)
    named = sorted(folder for folder in folders if has_word(focus, folder.name) and has_banner(folder))
    return max(named, key=lambda folder: len(folder.name), default=None)


def _active_file(config: Config) -> Path:
    return config.state / "active-project"


def _old_active_file(config: Config) -> Path:
    return config.claude_folder / "active-project"


def read_active(config: Config) -> Path | None:
    text = text_or_empty(_active_file(config)) or text_or_empty(_old_active_file(config))
    line = _first_line(text)
    if not line:
        return None
    return expand(line, config.home)


def adopt_old_active_file(config: Config) -> None:
    old = _old_active_file(config)
    new = _active_file(config)
    if old != new and os.path.isfile(old) and not os.path.lexists(new):
        write_text(config.state, new, text_or_empty(old))
        remove(old)


def set_active(config: Config, folder: Path | None, *, by_person: bool) -> None:
    """A project that the bash tool made active has no answer on file, and counts as a yes.

    So that yes is written down before the project stops being active,
    and "unasked" is written before a wrap makes a project active that has no answer.
    """
    with locked(config.state):
        adopt_old_active_file(config)
        previous = read_active(config)
        answered = config.trust.answered()
        if previous and real(previous) not in answered:
            _save_answer(config, real(previous), "yes")
            answered.add(real(previous))
        if folder is None:
            remove(_active_file(config))
            return
        if by_person:
            _save_answer(config, folder, "yes")
        elif folder not in answered:
            _save_answer(config, folder, "unasked")
        write_text(config.state, _active_file(config), f"{folder}\n")


def is_trusted(config: Config, folder: Path, queue: Queue, project_index: ProjectIndex) -> bool:
    """May its status script run? A yes to a project holds in its worktrees."""
    said = config.trust.said_of(folder)
    if said != "unasked":
        return said == "yes"
    places = same_places(folder)
    active = read_active(config)
    if active and real(active) in places - config.trust.answered():
        return True
    # A queue row is a yes too, if the person wrote it.
    added_by_others = queue.from_init | queue.from_assistant
    return any(
        project.row and project.folder in places and project.name not in added_by_others
        for project in project_index.projects
    )


def _save_answer(config: Config, folder: Path, word: str) -> None:
    def is_about_folder(line: str) -> bool:
        named, _ = config.trust.answer_in(line)
        return named == folder

    def change(lines: list[str]) -> list[str]:
        if not lines:
            lines = [f"# May {STATUS_SCRIPT} run here, and may the brain, the rules and TODO.md lead outside?"]
        others = [line for line in lines if not is_about_folder(line)]
        return [*others, f"{word}\t{folder}"]

    edit_lines(config.state, config.trust.file, change)
