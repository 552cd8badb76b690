"""`forgotten.txt`: what the person had us forget. It is a plain file, so deleting a database brings none of it back."""

from collections.abc import Iterable
from pathlib import Path

from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.system.files import read_text, text_or_empty
from mindforge_tui.text.text import content_lines

_HEADER = "# `mindforge history import` never reads these. To have one read again, delete its line."
_KEYS_IN_A_LINE = 200


class Forgotten:
    def __init__(self, sessions: set[str], projects: set[str], prompts: set[str], until: float) -> None:
        self.sessions = sessions
        self.projects = projects
        self.prompts = prompts  # their keys, by which a fork's copy of them is known
        self.until = until  # everything before this time

    def has_project(self, project: str) -> bool:
        """A session in no known folder could be a forgotten project's."""
        return project in self.projects or (not project and bool(self.projects))


def forgotten_file(config: Config) -> Path:
    return config.state / "forgotten.txt"


def read_forgotten(config: Config) -> Forgotten:
    text = read_text(forgotten_file(config))
    if isinstance(text, Unreadable):
        raise Failure(f"no history is kept while {forgotten_file(config)} cannot be read: {text.why}")
    if text and "\0" * 8 in text:  # a crash has zeroed a stretch of it; a stray one hides no line
        raise Failure(f"no history is kept while {forgotten_file(config)} is damaged: it holds NUL bytes")
    values: dict[str, list[str]] = {"session": [], "project": [], "prompts": [], "until": []}
    for _, line in content_lines(text or ""):
        kind, *value = line.split(maxsplit=1)
        values.setdefault(kind, []).extend(each.strip() for each in value)
    times = [float(each) for each in values["until"] if each.isascii() and each.isdecimal()]
    prompts = " ".join(values["prompts"]).split()
    return Forgotten(set(values["session"]), set(values["project"]), set(prompts), max(times, default=0))


def forgotten_among(config: Config, sessions: Iterable[str]) -> list[str]:
    """For a hook, which has no time to take the file apart."""
    text = text_or_empty(forgotten_file(config)) + "\n"
    return [session for session in sessions if f"session\t{session}\n" in text]


def note_forgotten(
    config: Config, sessions: Iterable[str], projects: Iterable[str], prompt_keys: list[int], until: float = 0
) -> None:
    from mindforge_tui.storage.writes import edit_lines  # a hook only reads

    lines = [f"session\t{session}" for session in sessions] + [f"project\t{project}" for project in projects]
    for start in range(0, len(prompt_keys), _KEYS_IN_A_LINE):
        lines.append("prompts\t" + " ".join(map(str, prompt_keys[start : start + _KEYS_IN_A_LINE])))
    if until:
        lines.append(f"until\t{int(until)}")

    def with_ours(present: list[str]) -> list[str]:
        known = set(present)
        return [*(present or [_HEADER]), *(line for line in lines if line not in known)]

    edit_lines(config.state, forgotten_file(config), with_ours)
