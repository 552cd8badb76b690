"""One thing that happened in an assistant, and our answer, in words that are the same for every client."""

from pathlib import Path
from typing import Literal, NamedTuple

Kind = Literal["", "start", "end", "prompt", "stop", "notice"]


class Event(NamedTuple):
    assistant: str
    session: str  # empty when the client gave none
    folder: Path
    kind: Kind = ""
    name: str = ""  # the client's own name for it
    source: str = ""  # why a session starts: startup, resume, clear, compact, fork
    transcript: str = ""
    pid: int = 0
    turn: str = ""
    text: str | None = None  # the prompt, the last reply or the notice; None when the client did not say
    retried: bool = False  # this reply is already the answer to a block


class Reply(NamedTuple):
    context: str = ""  # for the model
    notice: str = ""  # for the person
    send_back: str = ""  # why the reply must be written again
    trouble: str = ""  # for the dashboard: something was skipped
