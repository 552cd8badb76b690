"""The prompts that the person typed, each with an id by which their assistant can point at it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.history.database import History
from mindforge_tui.history.past_sessions import PastSession
from mindforge_tui.history.said import said_in
from mindforge_tui.suggestions.instructing import Force, clauses_in, force_of
from mindforge_tui.suggestions.suggestion import id_for

# In each of our skills. OpenCode keeps an expanded skill as if it had been typed.
SKILL_MARK = "<!-- Written by mindforge"


class Prompt(NamedTuple):
    id: str
    session: PastSession
    at: float
    text: str
    pushback: bool


def require_history(config: Config, history: History) -> None:
    if not config.settings.history:
        raise Failure("history is off, so there are no prompts. The person can run `mindforge history import`")
    if history.failure:
        raise Failure(f"the history cannot be used: {history.failure}")


def prompts_in(history: History, sessions: Sequence[PastSession]) -> Iterator[Prompt]:
    """In the order of the sessions, and the last of each first. A script is no person."""
    for session in sessions:
        if session.unattended:
            continue
        for said in reversed(said_in(history, session.number)):
            if said.kind != "reply" and SKILL_MARK not in said.text:
                yield Prompt(id_for(session.id, said.text), session, said.at, said.text, bool(said.pushback))


def force_of_sentence(sentence: str) -> Force:
    return max(map(force_of, clauses_in(sentence)), default=Force.NONE)
