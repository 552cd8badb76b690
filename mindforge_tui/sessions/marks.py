"""marks/: one small file for each open session. Its modification time is the session's last sign of life."""

import os
import re
import zlib
from contextlib import suppress
from pathlib import Path

from mindforge_tui.config.config import Config
from mindforge_tui.system import clock

NO_SESSION = "_nosession"


def safe_id(session: str) -> str:
    """A session's id as a file name that stays in its folder."""
    if not session:
        return NO_SESSION
    letters = session.replace("_", "a").replace(".", "a").replace("-", "a")  # no regex: every hook comes here
    if letters.isascii() and letters.isalnum() and session[0] not in ".-" and len(session) <= 128:
        return session
    checksum = zlib.crc32(session.encode("utf-8", "surrogatepass"))
    return f"{re.sub(r'[^A-Za-z0-9]', '_', session)[:64]}-{checksum:08x}"


def marks_folder(config: Config) -> Path:
    return config.state / "marks"


def write_mark(config: Config, session: str, started: float, wrapped_at: str = "") -> None:
    from mindforge_tui.storage.writes import write_text  # most hooks only touch

    fields = [clock.day(started), clock.minute(started)]
    if wrapped_at:
        fields.append(wrapped_at)
    write_text(config.state, marks_folder(config) / session, "\t".join(fields) + "\n")
    touch(config, session)


def touch(config: Config, session: str) -> None:
    now = config.now()
    with suppress(OSError):
        os.utime(marks_folder(config) / session, (now, now))
