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
    lines = [] if os.path.islink(folder / ".board") else content_lines(text_or_empty(folder / ".board"))
    return lines[0][1].split()[0] if lines else ""


def has_banner(folder: Path) -> bool:
    return has_script(folder) or (os.path.isfile(folder / "TODO.md") and bool(board_of(folder)))


def named_by(focus: str, project_index: ProjectIndex) -> Path | None:
    """The project with a banner whose name is a word of the focus; the longest name wins."""
    folders = {*project_index.names, *(project.folder for project in project_index.projects if project.folder)}
    named = sorted(folder for folder in folders if has_word(focus, folder.name) and has_banner(folder))
    return max(named, key=lambda folder: len(folder.name), default=None)


def _active_file(config: Config) -> Path:
    return config.state / "active-project"


def _old_active_file(config: Config) -> Path:
    return config.claude_folder / "active-project"


def read_active(config: Config) -> Path | None:
    lines = content_lines(text_or_empty(_active_file(config)) or text_or_empty(_old_active_file(config)))
    return expand(lines[0][1], config.home) if lines else None


def adopt_old_active_file(config: Config) -> None:
    old = _old_active_file(config)
    if old != _active_file(config) and os.path.isfile(old) and not os.path.lexists(_active_file(config)):
        write_text(config.state, _active_file(config), text_or_empty(old))
        remove(old)


def set_active(config: Config, folder: Path | None, *, by_person: bool) -> None:
    """The bash tool's pointer counts as a yes. So a yes is written down before the pointer leaves,
    and "unasked" before a wrap points it at a project that has none."""
    with locked(config.state):
        adopt_old_active_file(config)
        before, answers = read_active(config), _answers(config)
        if before and real(before) not in answers:
            _answer(config, answers, real(before), "yes")
        if folder and (by_person or folder not in answers):
            _answer(config, answers, folder, "yes" if by_person else "unasked")
        if folder:
            write_text(config.state, _active_file(config), f"{folder}\n")
        else:
            remove(_active_file(config))


def is_trusted(config: Config, folder: Path, queue: Queue, project_index: ProjectIndex) -> bool:
    """May its status script run? A yes to a project holds in its worktrees."""
    checkout = locate(folder)
    same = {real(folder), *([checkout.project / real(folder).relative_to(checkout.top)] if checkout else [])}
    answers, pointer = _answers(config), read_active(config)
    said = {answers.get(place, "yes" if pointer and real(pointer) == place else "unasked") for place in same}
    queued = any(p.row and p.folder in same and p.name not in queue.from_init for p in project_index.projects)
    return said <= {"yes", "unasked"} and (queued or "yes" in said)  # any other word is a no


def _trust_file(config: Config) -> Path:
    return config.state / "trusted.txt"


def _parse(line: str, config: Config) -> tuple[Path, str] | None:
    word, *path = line.split(None, 1) or [""]
    return (expand(path[0], config.home), word.lower()) if path and not word.startswith("#") else None


def _answers(config: Config) -> dict[Path, str]:
    return dict(filter(None, (_parse(line, config) for _, line in content_lines(text_or_empty(_trust_file(config))))))


def _answer(config: Config, answers: dict[Path, str], folder: Path, word: str) -> None:
    answers[folder] = word

    def change(lines: list[str]) -> list[str]:
        others = [line for line in lines if (_parse(line, config) or [None])[0] != folder]
        return [*(others if lines else [f"# May {STATUS_SCRIPT} run here?"]), f"{word}\t{folder}"]

    edit_lines(config.state, _trust_file(config), change)
