"""Alerts about a reply that wait for a session's next prompt."""

import os
from contextlib import suppress
from pathlib import Path

from mindforge_tui.config.config import Config
from mindforge_tui.rules.items import Item
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.prompts import GUARDED
from mindforge_tui.system import clock
from mindforge_tui.system.files import children, modified, text_or_empty
from mindforge_tui.text.text import one_line

_NAME = "tone.pending"
_KEPT_FOR = 2 * clock.DAY


def reminder_file(config: Config, session: str) -> Path:
    name = "".join(c for c in session[:1000] if (c.isascii() and c.isalnum()) or c in "_-")[:128]
    return config.state / (f"{_NAME}.{name}" if name else _NAME)


def take_reminder(config: Config, session: str) -> str:
    """The kinds, once. One that belongs to no session, or is stale, is dropped unread."""
    path = reminder_file(config, session)
    if (written := modified(path)) is None:
        return ""
    kinds = one_line(text_or_empty(path))
    with suppress(OSError):
        os.unlink(path)
    return kinds if path.name != _NAME and config.now() - written < _KEPT_FOR else ""


def reminders(config: Config, session: str, phrases: Phrases) -> list[Item]:
    """A guard's reminder is kept whole; tone's is its kinds alone, as the bash tool wrote it."""
    if not (text := take_reminder(config, session)):
        return []
    if text.startswith(GUARDED):
        return [Item("reminder", "guard", text, "its last reply")]
    return [Item("reminder", "tone", phrases("tone_reminder", kinds=text), text)]


def drop_stale_reminders(config: Config) -> None:
    for path in children(config.state):
        if path.name == _NAME or (path.name.startswith(_NAME) and config.now() - (modified(path) or 0) >= _KEPT_FOR):
            with suppress(OSError):
                os.unlink(path)
