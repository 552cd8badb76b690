"""Alerts about a reply that wait for a session's next prompt."""

import os
from contextlib import suppress
from pathlib import Path

from mindforge_tui.config.config import Config
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.prompts import GUARDED
from mindforge_tui.system import clock
from mindforge_tui.system.files import children, modified, text_or_empty
from mindforge_tui.text.text import one_line

_NAME = "tone.pending"
_KEPT_FOR = 2 * clock.DAY


def leave_reminder(config: Config, session: str, text: str) -> None:
    """A guard's reminder is kept whole; tone's is its kinds alone, as the bash tool wrote it."""
    from mindforge_tui.storage.writes import locked, write_text  # prompts only read

    with locked(config.state, 1):
        write_text(config.state, _reminder_file(config, session), f"{text}\n")


def take_reminder(config: Config, session: str) -> str:
    """It is given once. One that belongs to no session, or is stale, is dropped unread."""
    path = _reminder_file(config, session)
    if not os.path.exists(path):
        return ""
    text = "" if _is_stale(config, path) else one_line(text_or_empty(path))
    with suppress(OSError):
        os.unlink(path)
    return text


def is_from_a_guard(reminder: str) -> bool:
    return reminder.startswith(GUARDED)


def reminder_text(reminder: str, phrases: Phrases) -> str:
    """As the assistant is told it."""
    return reminder if is_from_a_guard(reminder) else phrases("tone_reminder", kinds=reminder)


def drop_stale_reminders(config: Config) -> None:
    for path in children(config.state):
        if path.name.startswith(_NAME) and _is_stale(config, path):
            with suppress(OSError):
                os.unlink(path)


def _reminder_file(config: Config, session: str) -> Path:
    allowed = (character for character in session[:1000] if character.isalnum() or character in "_-")
    name = "".join(filter(str.isascii, allowed))[:128]
    return config.state / (f"{_NAME}.{name}" if name else _NAME)


def _is_stale(config: Config, path: Path) -> bool:
    return path.name == _NAME or config.now() - (modified(path) or 0) >= _KEPT_FOR
