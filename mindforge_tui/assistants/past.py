"""What a client's own records say of its past sessions, in words that are the same for every client."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from mindforge_tui.assistants.event import Tool
from mindforge_tui.assistants.title_rank import TitleRank


class Source(NamedTuple):
    """One transcript, or one log of prompts."""

    name: str  # its path, or whatever else tells it from the others
    stamp: str  # changes whenever it does
    modified: float
    size: int
    is_session: bool = True  # and not a subagent's part of one
    is_log: bool = False  # prompts only, of many sessions; it counts for those whose transcript is gone


class Opened(NamedTuple):
    """The entries after it are this session's. It comes again when the folder or the branch changes."""

    session: str  # the client's id; for a subagent, its parent's
    folder: str = ""
    branch: str = ""
    unattended: bool | None = False  # None if the transcript does not tell; a hook may have
    remote: str = ""  # the repository's address, if the client says
    folder_sha256: str = ""  # of the folder's path, where that is all that the client has kept


class Titled(NamedTuple):
    text: str
    rank: TitleRank = TitleRank.CLIENTS


class Typed(NamedTuple):
    """It opens a turn, unless it came `during` one. With no text, something else than the person opened it."""

    id: str  # the same wherever a resumed or forked session repeats it
    at: float
    text: str
    during: bool = False


class Replied(NamedTuple):
    """The last one of a turn is its closing reply."""

    at: float
    text: str


class Called(NamedTuple):
    """A command or an edit, with its result."""

    id: str  # as for a prompt
    at: float
    tool: Tool


class Bookmark(NamedTuple):
    """Where to go on next time. Reading some entries twice does no harm."""

    place: str


Entry = Opened | Titled | Typed | Replied | Called | Bookmark


class CannotRead(Exception):
    """The message says why, with the client's version if that is known. What was read before it is kept."""


class Transcripts(Protocol):
    def sources(self) -> list[Source]:
        """Reads none of them. Raises OSError or CannotRead."""

    def read(self, source: Source, bookmark: str) -> Iterator[Entry]:
        """From a bookmark that it gave, or with none from the start. Raises OSError or CannotRead."""
