"""drift.log: each time the assistant strayed from the agreement, in the person's words."""

from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base import clock
from mindforge_tui.base.config import Config
from mindforge_tui.base.errors import BadInput
from mindforge_tui.base.files import content_lines, text_or_empty
from mindforge_tui.base.text import one_line
from mindforge_tui.base.writes import append_lines, locked
from mindforge_tui.sessions.stamped import split_stamp

NO_SESSION = "no session"

_HEARD = "heard ("
_HEARD_CHARS = 200


class Drift(NamedTuple):
    written: float | None
    text: str

    @property
    def heard_in(self) -> str | None:
        """For a correction that a hook noticed, its session's id."""
        return self.text[len(_HEARD) :].partition(")")[0] if self.text.startswith(_HEARD) else None


def drift_file(config: Config) -> Path:
    return config.state / "drift.log"


def read_drift(config: Config) -> list[Drift]:
    """Oldest first."""
    return [Drift(*split_stamp(line)) for _, line in content_lines(text_or_empty(drift_file(config)))]


def log_drift(config: Config, text: str) -> int:
    """Returns how many notes there are now."""
    if not (words := one_line(text)):
        raise BadInput("say what drifted, for example: mindforge drift added a dependency without asking")
    with locked(config.state):
        append_lines(config.state, drift_file(config), f"{clock.stamp(config.now())}\t{words}")
        return len(read_drift(config))


def log_heard(config: Config, session: str, redacted: str) -> None:
    words = " ".join(one_line(redacted).split())[:_HEARD_CHARS]
    with locked(config.state, 1):
        log_drift(config, f"{_HEARD}{session or NO_SESSION}): {words}")
