"""What the Memory tab lists."""

import re
from pathlib import Path

from mindforge_tui.render.hits import about
from mindforge_tui.render.lines import Look, line
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.text.text import cut, one_line
from mindforge_tui.widgets.pane import Entry, Listing
from mindforge_tui.widgets.text import AMPLE, hint, spread, wrapped

_ROOM_FOR_AGE = 76


def inbox(snapshot: Snapshot, look: Look) -> Listing:
    entries = []
    for lesson in snapshot.extras.inbox:
        rows = wrapped(line(cut(_advice(lesson.text), 4 * look.width - 30, look.more)), look.width, hang=False)
        facts = look.join(Path(lesson.project).name, f"seen {lesson.times}x", clock.days_ago(lesson.at, snapshot.now))
        entries.append(Entry(lesson.id, lesson, [line((facts, "accent")), *rows], f"{facts} {lesson.text}"))
    return Listing(entries, line(("No lessons wait.", "dim")), str(len(entries) or ""))


def _advice(text: str) -> str:
    """Without the error, which is in the detail."""
    return re.sub(r"(?<=here|ling) \(.*\)(?=\. (?:Use|It ended))", "", one_line(text))


def memory(snapshot: Snapshot, look: Look) -> Listing:
    if (found := snapshot.extras.found) is None:
        return Listing([], line(("looking...", "dim")))
    entries = [
        Entry(problem, problem, [spread(line(("?  ", "warn")), (str(problem), "warn"), (), look)], "")
        for problem in found.problems
    ]
    for doc, snippet in found.hits:
        roomy = look.width >= AMPLE
        dated = doc if look.width >= _ROOM_FOR_AGE else doc._replace(at=0)
        facts = about(dated, snapshot.now, look, with_project=roomy)
        kind, is_its_text = line((f"{doc.kind:<8}", "accent")), doc.text.startswith(doc.title.removesuffix("..."))
        title = snippet if is_its_text else one_line(doc.title)
        rows = [
            spread(kind, (title, "dim" if doc.outdated else "" if is_its_text else "bold"), line((facts, "dim")), look)
        ]
        rows += [spread(line(" " * (8 if roomy else 2)), (snippet, "dim"), (), look)] * bool(
            snippet and not is_its_text
        )
        entries.append(Entry((doc.file, doc.id), doc, rows, ""))
    tally = f"{len(found.hits)} of {found.total}" if found.total > len(found.hits) else str(found.total or "")
    empty = line(("nothing matches", "dim")) if found.query else hint("Nothing kept yet.", "a", "to write a page.")
    return Listing(entries, empty, tally)
