"""drift.log: each time the assistant strayed from the agreement, in the person's words."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import BadInput
from mindforge_tui.config.config import Config
from mindforge_tui.drift.slips import as_kept, note_slip
from mindforge_tui.privacy.secrets import kept_line
from mindforge_tui.sessions.timestamped_line import split_stamp
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import append_lines, edit_lines, locked
from mindforge_tui.system import clock
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.text import content_lines, one_line

NO_SESSION = "no session"

# A line is `WORDS`, `WORDS [rule: NAME]`, or for a correction `heard (SESSION): WORDS`.
_CORRECTION = "heard ("
_RULE = " [rule: "


class DriftLine(NamedTuple):
    written: float | None
    text: str

    @property
    def corrected_in(self) -> str | None:
        """For a correction that a hook noticed, its session's id."""
        if not self.text.startswith(_CORRECTION):
            return None
        session, _, _ = self.text.removeprefix(_CORRECTION).partition(")")
        return session

    @property
    def rule(self) -> str:
        _, has_rule, name = self.text.rpartition(_RULE)
        if has_rule and name.endswith("]"):
            return name.removesuffix("]")
        return ""

    @property
    def words(self) -> str:
        text = self.text.removesuffix(f"{_RULE}{self.rule}]")
        if self.corrected_in is None:
            return text
        _, _, words = text.partition("):")
        return words.strip()


def drift_file(config: Config) -> Path:
    return config.state / "drift.log"


def read_drift(config: Config) -> list[DriftLine]:
    """Oldest first."""
    return [DriftLine(*split_stamp(line)) for _, line in content_lines(text_or_empty(drift_file(config)))]


def log_drift(config: Config, text: str, rule: str = "", session: str = "") -> int:
    """`rule` is the one that slipped. Returns how many notes there are now."""
    words = kept_line(text)
    if not words:
        raise BadInput("say what drifted, for example: mindforge drift added a dependency without asking")
    line = f"{words}{_RULE}{one_line(rule)}]" if rule else words
    config = config.frozen()
    with locked(config.state):
        _append(config, line)
        with Journal(config.state, wait=0.5) as journal:
            note_slip(config, journal, session, "note", words)
        return len(read_drift(config))


def log_correction(config: Config, session: str, redacted: str) -> None:
    with locked(config.state, 1):
        _append(config, f"{_CORRECTION}{one_line(session) or NO_SESSION}): {as_kept(redacted)}")


def erase_corrections(config: Config, is_forgotten: Callable[[DriftLine], bool]) -> int:
    """Only lines that a hook wrote, which quote a prompt. Returns how many."""
    erased = []

    def without_them(lines: list[str]) -> list[str]:
        kept = []
        for line in lines:
            parsed = DriftLine(*split_stamp(line))
            if parsed.corrected_in is not None and is_forgotten(parsed):
                erased.append(line)
            else:
                kept.append(line)
        return kept

    if drift_file(config).exists():
        edit_lines(config.state, drift_file(config), without_them)
    return len(erased)


def _append(config: Config, text: str) -> None:
    append_lines(config.state, drift_file(config), f"{clock.stamp(config.now())}\t{text}")
