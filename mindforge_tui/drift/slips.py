"""What the machine saw of each slip: where, against which rule, and whether that rule had arrived."""

from bisect import bisect_left
from typing import Literal, NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.projects.locate import project_of
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.clock import DAY, MINUTE, is_same_stamp
from mindforge_tui.text.text import one_line

Kind = Literal["note", "correction", "guard", "tone"]
KINDS: tuple[Kind, ...] = ("note", "correction", "guard", "tone")
KEPT_CHARS = 200

# Had the rule arrived when it slipped? These sentences are stored.
IN_CONTEXT = "was in context and broken"
NEVER_ARRIVED = "never arrived"
LOST = "was lost at a compaction"


class Slip(NamedTuple):
    at: float
    kind: Kind
    text: str
    session: str = ""
    project: str = ""  # its folder
    rule: str = ""
    arrival: str = ""
    quiet: bool = False  # a correction for which nobody was asked to log a cause
    decision: str = ""  # not stored here: `dismissed` or `promoted`


def as_kept(text: str) -> str:
    """Redacted before it is cut, so that no half of a secret stays."""
    return " ".join(one_line(redact(text[:20_000])).split())[:KEPT_CHARS].strip()


def note_slip(
    config: Config,
    journal: Journal,
    session: str,
    kind: Kind,
    text: str,
    rule: str = "",
    arrival: str = "",
    *,
    quiet: bool = False,
) -> None:
    where = map(one_line, (session, str(project_of(config.cwd) or ""), rule))
    row = (config.now(), kind, as_kept(text), *where, arrival, quiet)
    journal.write("INSERT INTO lapses VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *row)


def observed_slips(journal: Journal, since: float = 0) -> list[Slip]:
    return [Slip(*row) for row in journal.rows("SELECT * FROM lapses WHERE at >= ? ORDER BY at, rowid", since)]


class ObservedSlips:
    """Finds what the journal knows of a line in one of the person's files."""

    def __init__(self, slips: list[Slip]) -> None:
        self._by_words: dict[tuple[str, str], list[Slip]] = {}
        for slip in slips:
            self._by_words.setdefault((slip.kind, slip.text), []).append(slip)

    def take(self, at: float, kind: Kind, text: str) -> Slip | None:
        """Its time is as the file has it, which stays the same when the zone changes."""
        same = self._by_words.get((kind, as_kept(text)), [])
        first = bisect_left(same, at - 2 * DAY, key=lambda slip: slip.at)
        near = same[first : bisect_left(same, at + 2 * DAY, key=lambda slip: slip.at)]
        if found := min(
            (each for each in near if is_same_stamp(each.at, at)), key=lambda e: abs(e.at - at), default=None
        ):
            same.remove(found)
        return found and found._replace(at=at + found.at % MINUTE)
