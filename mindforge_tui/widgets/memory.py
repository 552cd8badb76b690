"""What the Memory tab lists."""

import re
from pathlib import Path

from mindforge_tui.render.hits import about
from mindforge_tui.render.lines import TextStyle, line
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.text.cells import fit
from mindforge_tui.text.text import one_line
from mindforge_tui.widgets.pane import Listing, PaneEntry
from mindforge_tui.widgets.text import AMPLE, hint, spread, wrapped

_ROOM_FOR_AGE = 76


def inbox(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    entries = []
    for lesson in snapshot.dashboard.inbox:
        rows = wrapped(
            line(fit(_advice(lesson.text), 4 * text_style.width - 30, text_style.more)), text_style.width, hang=False
        )
        facts = text_style.join(
            Path(lesson.project).name, f"seen {lesson.times}x", clock.days_ago(lesson.at, snapshot.now)
        )
        entries.append(PaneEntry(lesson.id, lesson, [line((facts, "accent")), *rows], f"{facts} {lesson.text}"))
    return Listing(entries, line(("No lessons wait.", "dim")), str(len(entries) or ""))


def _advice(text: str) -> str:
    """Without the error, which is in the detail."""
    return re.sub(r"(?<=here|ling) \(.*\)(?=\. (?:Use|It ended))", "", one_line(text))


def memory(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    if (found := snapshot.dashboard.found) is None:
        return Listing([], line(("looking...", "dim")))
    entries = [
        PaneEntry(problem, problem, [spread(line(("?  ", "warn")), (str(problem), "warn"), (), text_style)], "")
        for problem in found.problems
    ]
    for doc, snippet in found.hits:
        roomy = text_style.width >= AMPLE
        dated = doc if text_style.width >= _ROOM_FOR_AGE else doc._replace(at=0)
        facts = about(dated, snapshot.now, text_style, with_project=roomy)
        kind, is_its_text = line((f"{doc.kind:<8}", "accent")), doc.text.startswith(doc.title.removesuffix("..."))
        title = snippet if is_its_text else one_line(doc.title)
        rows = [
            spread(
                kind,
                (title, "dim" if doc.outdated else "" if is_its_text else "bold"),
                line((facts, "dim")),
                text_style,
            )
        ]
        rows += [spread(line(" " * (8 if roomy else 2)), (snippet, "dim"), (), text_style)] * bool(
            snippet and not is_its_text
        )
        entries.append(PaneEntry((doc.file, doc.id), doc, rows, ""))
    tally = f"{len(found.hits)} of {found.total}" if found.total > len(found.hits) else str(found.total or "")
    empty = line(("nothing matches", "dim")) if found.query else hint("Nothing kept yet.", "a", "to write a page.")
    return Listing(entries, empty, tally)
