"""In-flight notes: one file for each session under wip/, and wip.md for the note of no session."""

import re
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import BadInput
from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.privacy.secrets import kept_line
from mindforge_tui.projects.locate import Checkout, locate
from mindforge_tui.sessions.current import current_session_id
from mindforge_tui.sessions.marks import NO_SESSION, touch
from mindforge_tui.sessions.session import read_session
from mindforge_tui.sessions.timestamped_line import split_stamp
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import locked, remove, write_text
from mindforge_tui.system import clock
from mindforge_tui.system.files import children, modified, read_text
from mindforge_tui.text.text import content_lines, one_line

_WHERE = re.compile(r"^# (project|branch): (.+)$", re.MULTILINE)


class WipNote(NamedTuple):
    session: str  # empty for wip.md
    written: float
    text: str
    project: Path | None = None
    branch: str = ""


def notes_folder(config: Config) -> Path:
    return config.state / "wip"


def note_file(config: Config, session: str) -> Path:
    if session in ("", NO_SESSION):
        return config.state / "wip.md"
    return notes_folder(config) / f"{session}.md"


def read_notes(config: Config) -> tuple[list[WipNote], list[Problem]]:
    """Newest first."""
    notes = []
    problems = []
    sessions = [path.stem for path in children(notes_folder(config), ".md")]
    for session in ("", *sessions):
        note = _read_note(config, session)
        if isinstance(note, Unreadable):
            problems.append(Problem(str(note_file(config, session)), f"cannot be read: {note.why}"))
        elif note and note.text:
            notes.append(note)
    return sorted(notes, key=lambda note: note.written, reverse=True), problems


def _read_note(config: Config, session: str) -> WipNote | Unreadable | None:
    path = note_file(config, session)
    text = read_text(path)
    if not isinstance(text, str):
        return text
    return _parse(session, text, modified(path) or 0.0)


def _parse(session: str, text: str, file_time: float) -> WipNote:
    where = {}
    if session:  # wip.md has no such lines
        where = {key: one_line(value) for key, value in _WHERE.findall(text)}
    if where:
        text = " ".join(line for _, line in content_lines(text))
    written, words = split_stamp(text)
    project = Path(where["project"]) if "project" in where else None
    return WipNote(session, written or file_time, words, project=project, branch=where.get("branch", ""))


def leave_note(config: Config, session: str, text: str) -> WipNote:
    """Replaces that session's note, and no other."""
    if session == NO_SESSION:
        session = ""
    note = WipNote(session, config.now(), kept_line(text))
    if not note.text:
        raise BadInput("the note is empty")
    lines = [f"{clock.stamp(note.written)}\t{note.text}"]
    checkout = _where_it_works(config, session)
    if checkout:
        note = note._replace(project=checkout.project, branch=checkout.branch())
        lines.append(f"# project: {one_line(str(note.project))}")
        lines.append(f"# branch: {note.branch or 'detached'}")
    write_text(config.state, note_file(config, session), "\n".join(lines) + "\n")
    touch(config, current_session_id(config) or NO_SESSION)
    return note


def _where_it_works(config: Config, session: str) -> Checkout | None:
    """The current folder's working tree if this is the session's own shell, or else the one that it started in."""
    if not session:
        return None
    with Journal(config.state, create=False) as journal:
        known = read_session(config, journal, session)
    if session == current_session_id(config):
        checkout = locate(config.cwd)
        if checkout:
            return checkout
    return known.checkout() if known else None


def clear_note(config: Config, note: WipNote) -> bool:
    """False, and nothing is cleared, if it has been rewritten since it was read."""
    with locked(config.state):
        saved = _read_note(config, note.session)
        unchanged = isinstance(saved, WipNote) and saved.text == note.text
        if unchanged:
            remove(note_file(config, note.session))
    return unchanged
