"""notes.md: a line that is worth finding again."""

import re
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import BadInput
from mindforge_tui.config.config import Config
from mindforge_tui.memory.follow_renames import remember_project
from mindforge_tui.privacy.secrets import kept_line
from mindforge_tui.projects.locate import project_of
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import append_lines, locked
from mindforge_tui.system import clock
from mindforge_tui.system.paths import expand, short
from mindforge_tui.text.text import content_lines, one_line

LONGEST = 4000
# A bullet, a day, a time and a <project>, each of which may be missing; then the words.
_LINE = re.compile(r"(?:[-*+] +)?(?:\[?(\d{4}-\d\d-\d\d)(?:[ T](\d\d?:\d\d)[\d:.Z+-]*)?\]?:? +(?:<([^>]+)> +)?)?(.*)")
# A preprocessor's directive, a colour, or a CSS selector.
_CODE = (
    r"#(?:(?:include|import) *[<\"]|(?:define|undef|if|elif) +!?(?:defined\b|[A-Z_\d]+(?: *[(<>=&|]| +[\d\"(]|$))"
    r"|(?:ifn?def|endif|pragma|endregion)\b|region +[A-Z]"
    r"|(?:([a-fA-F])\1\1|(?=[a-fA-F]*\d|([a-fA-F])\2)[\da-fA-F]{6})\b"
    r"|[\w-]+ *\{)"
)


class KeptNote(NamedTuple):
    text: str
    written: float | None
    project: Path | None
    line: int = 0


def notes_file(config: Config) -> Path:
    return config.folder / "notes.md"


def note_in(prompt: str) -> str:
    """`#` directly followed by a word, on one line. A directive, a colour or a selector is an ordinary prompt."""
    text = prompt.strip()
    if not (text.startswith("#") and text[1:2].isalpha()):
        return ""
    if "\n" in text or len(text) > LONGEST or re.match(_CODE, text):
        return ""
    return text.removeprefix("#")


def keep_note(config: Config, text: str, wait: float = 10) -> KeptNote:
    if len(text) > LONGEST:
        raise BadInput(f"a note holds {LONGEST:,} characters at most; put more in a brain page")
    note = KeptNote(kept_line(text), config.now(), project_of(config.cwd))
    if not note.text:
        raise BadInput("the note is empty")
    words = note.text
    if note.project:
        words = f"<{one_line(short(note.project, config.home))}> {words}"
    with locked(config.state, wait), Journal(config.state, wait=0.3) as journal:
        append_lines(config.state, notes_file(config), f"- {clock.stamp(config.now())} {words}")
        if note.project:
            remember_project(config, journal, note.project)
    return note


def parse_notes(text: str, home: Path) -> list[KeptNote]:
    """A line typed by hand needs no time or project."""
    notes = []
    for number, line in content_lines(text):
        match = _LINE.match(one_line(line).replace("\xa0", " "))
        assert match
        day, minute, place, words = match.groups(default="")
        project = None
        if _is_folder(place):
            project = expand(place, home)
        elif place:
            words = f"<{place}> {words}"
        if words.strip("-* "):
            notes.append(KeptNote(words, clock.parse(f"{day} {minute}"), project, number))
    return notes


def _is_folder(text: str) -> bool:
    has_drive = text[1:2] == ":"
    return has_drive or text.startswith(("~", "/"))
