"""One thing that happened in an assistant, in words that are the same for every client."""

from pathlib import Path
from typing import NamedTuple


class Event(NamedTuple):
    assistant: str
    session: str  # empty when the client gave none
    folder: Path
    source: str = ""  # why a session starts: startup, resume, clear, compact, fork
    transcript: str = ""
    pid: int = 0
