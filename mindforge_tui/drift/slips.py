"""What the machine saw of each slip: where, against which rule, and whether that rule had arrived.

This module owns the journal's table `lapses`.
"""

from bisect import bisect_left
from typing import Literal, NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.privacy.secrets import kept_line
from mindforge_tui.projects.locate import project_of
from mindforge_tui.storage.database import IN_LIST, Statement, as_list, set_moved_folder
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.clock import DAY, MINUTE, is_same_stamp
from mindforge_tui.text.text import one_line

Kind = Literal["note", "correction", "guard", "tone", "pushback"]
KINDS: tuple[Kind, ...] = ("note", "correction", "pushback", "guard", "tone")
KEPT_CHARS = 200
_KEPT_FOR = 400 * DAY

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
    outcome: str = ""  # what a guard did: refused, asked, watched or sent back
    decision: str = ""  # not stored here: `dismissed` or `promoted`


def as_kept(text: str) -> str:
    """Redacted before it is cut, so that no half of a secret stays."""
    words = kept_line(text[:20_000]).split()
    return " ".join(words)[:KEPT_CHARS].strip()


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
    outcome: str = "",
) -> None:
    project = one_line(str(project_of(config.cwd) or ""))
    row = (config.now(), kind, as_kept(text), one_line(session), project, one_line(rule), arrival, quiet, outcome)
    journal.write("INSERT INTO lapses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", *row)


def observed_slips(journal: Journal, since: float = 0) -> list[Slip]:
    return [Slip(*row) for row in journal.rows("SELECT * FROM lapses WHERE at >= ? ORDER BY at, rowid", since)]


def has_old_slips(journal: Journal, now: float) -> bool:
    """Whether `prune_slips` has anything to do."""
    return bool(journal.rows("SELECT 1 FROM lapses WHERE at < ? LIMIT 1", now - _KEPT_FOR))


def prune_slips(journal: Journal, now: float) -> None:
    journal.write("DELETE FROM lapses WHERE at < ?", now - _KEPT_FOR)


def forgetting_guarded_text(column: str, values: list[str]) -> Statement:
    """For `Journal.erase`: blanks what guards caught in one `project` or `session`. The slips still count."""
    return f"UPDATE lapses SET text = '(forgotten)' WHERE kind = 'guard' AND {column} {IN_LIST}", (as_list(values),)


def erasing_corrections(column: str, values: list[str]) -> Statement:
    """For `Journal.erase`. They quote prompts."""
    return f"DELETE FROM lapses WHERE kind = 'correction' AND {column} {IN_LIST}", (as_list(values),)


def has_slips_since(journal: Journal, session: str, since: float) -> bool:
    return bool(journal.rows("SELECT 1 FROM lapses WHERE at > ? AND session = ? LIMIT 1", since, session))


class ObservedSlips:
    """Finds what the journal knows of a line in one of the person's files."""

    def __init__(self, slips: list[Slip]) -> None:
        self._by_words: dict[tuple[str, str], list[Slip]] = {}
        for slip in slips:
            self._by_words.setdefault((slip.kind, slip.text), []).append(slip)

    def take(self, at: float, kind: Kind, text: str) -> Slip | None:
        """Its time is as the file has it, which stays the same when the zone changes."""
        same_words = self._by_words.get((kind, as_kept(text)), [])
        first = bisect_left(same_words, at - 2 * DAY, key=lambda slip: slip.at)
        last = bisect_left(same_words, at + 2 * DAY, key=lambda slip: slip.at)
        candidates = [slip for slip in same_words[first:last] if is_same_stamp(slip.at, at)]
        if not candidates:
            return None
        nearest = min(candidates, key=lambda slip: abs(slip.at - at))
        same_words.remove(nearest)
        seconds = nearest.at % MINUTE  # which the file does not have
        return nearest._replace(at=at + seconds)


def moving_slips(old: str, new: str) -> Statement:
    """For a project whose folder was renamed."""
    return f"UPDATE OR IGNORE lapses {set_moved_folder('project')}", (old, new)
