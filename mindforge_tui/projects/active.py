"""The active project, and which projects the person has said yes to."""

import os
from pathlib import Path

from mindforge_tui.config.config import Config
from mindforge_tui.projects.discover import ProjectIndex
from mindforge_tui.projects.locate import locate, real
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
        answered = set(_read_answers(config))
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
    places = {real(folder)}
    checkout = locate(folder)
    if checkout:
        places.add(checkout.project / real(folder).relative_to(checkout.top))

    answers = _read_answers(config)
    active = read_active(config)
    if active:
        answers.setdefault(real(active), "yes")
    words = {answers.get(place, "unasked") for place in places}
    if words - {"yes", "unasked"}:
        return False  # any other word is a no
    if "yes" in words:
        return True
    # A queue row is a yes too, if the person wrote it.
    added_by_others = queue.from_init | queue.from_assistant
    return any(
        project.row and project.folder in places and project.name not in added_by_others
        for project in project_index.projects
    )


def _trust_file(config: Config) -> Path:
    return config.state / "trusted.txt"


def _parse_answer(config: Config, line: str) -> tuple[Path | None, str]:
    """The folder and the word. A comment, or a line without both, has no folder."""
    fields = line.split(None, 1)
    if len(fields) < 2 or fields[0].startswith("#"):
        return None, ""
    word, path = fields
    return expand(path, config.home), word.lower()


def _read_answers(config: Config) -> dict[Path, str]:
    answers = {}
    for _, line in content_lines(text_or_empty(_trust_file(config))):
        folder, word = _parse_answer(config, line)
        if folder:
            answers[folder] = word
    return answers


def _save_answer(config: Config, folder: Path, word: str) -> None:
    def is_about_folder(line: str) -> bool:
        named, _ = _parse_answer(config, line)
        return named == folder

    def change(lines: list[str]) -> list[str]:
        if not lines:
            lines = [f"# May {STATUS_SCRIPT} run here?"]
        others = [line for line in lines if not is_about_folder(line)]
        return [*others, f"{word}\t{folder}"]

    edit_lines(config.state, _trust_file(config), change)
