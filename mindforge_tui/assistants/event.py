"""One thing that happened in an assistant, and our answer, in words that are the same for every client."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple

Kind = Literal[
    "", "start", "end", "prompt", "subagent", "before_tool", "after_tool", "stop", "notice", "loaded", "compacted"
]
State = Literal["", "working", "waiting", "idle"]


class Tool(NamedTuple):
    command: str = ""
    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    arguments: Any = None
    folder: str = ""  # where the command runs, if the call says
    output: str = ""  # of a command that has run
    failed: bool | None = None  # None when the client does not say
    interrupted: bool = False
    is_powershell: bool = False


class Event(NamedTuple):
    assistant: str
    session: str  # empty when the client gave none
    folder: Path
    kind: Kind = ""  # empty for an event that we do not answer
    name: str = ""  # the client's own name for it
    source: str = ""  # why a session starts: startup, resume, clear, compact, fork; or why it ends
    transcript: str = ""
    pid: int = 0
    unattended: bool = False
    shows_prompts: bool = False  # this event says that the client can put a question to the person
    turn: str = ""
    text: str | None = None  # the prompt, the last reply, a loaded file's path; None when the client did not say
    after_block: bool = False  # this reply is the answer to one that was sent back
    agent: str = ""  # inside a subagent, its id
    agent_type: str = ""
    tool: Tool = Tool()
    state: State = ""  # what the session is doing from now on, if this event tells
    waiting_for: str = ""
    alerts: bool = False  # the person should be called
    drops_context: bool = False  # the client drops whatever we add to this event
    keeps_context: bool = False  # at a start: the model still has what this session was sent before
    compacted_at: float = 0.0  # the last compaction, of a client that shows one only in its transcript


class Reply(NamedTuple):
    context: str = ""  # for the model
    notice: str = ""  # for the person
    send_back: str = ""  # why the reply must be written again
    refuse: str = ""  # why the tool must not run
    problems: tuple[str, ...] = ()  # for the dashboard: what was skipped or not recorded
    ask: str = ""  # the question that the person must answer before the tool runs
    # Records what the reply decided, once it has been sent. Returns problems.
    afterwards: Callable[[], tuple[str, ...]] | None = None
