"""What the Memory tab lists."""

import re
from pathlib import Path

from mindforge_tui.memory.recall.chat import Passage
from mindforge_tui.memory.recall.index import Doc
from mindforge_tui.render.hits import about, speaker
from mindforge_tui.render.lines import Line, Style, TextStyle, line
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.text.cells import fit
from mindforge_tui.text.text import one_line
from mindforge_tui.widgets.pane import Listing, PaneEntry
from mindforge_tui.widgets.text import AMPLE, LOOKING, hint, spread, tally, wrapped

_ROOM_FOR_AGE = 76
_KIND_CELLS = 8


def inbox(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    entries = []
    for lesson in snapshot.dashboard.inbox:
        when = clock.days_ago(lesson.at, snapshot.now)
        facts = text_style.join(Path(lesson.project).name, f"seen {lesson.times}x", when)
        advice = fit(_advice(lesson.text), 4 * text_style.width - 30, text_style.more)
        rows = [line((facts, "accent")), *wrapped(line(advice), text_style.width, hang=False)]
        entries.append(PaneEntry(lesson.id, lesson, rows, f"{facts} {lesson.text}"))
    return Listing(entries, line(("No lessons wait.", "dim")), tally(len(entries)))


def _advice(text: str) -> str:
    """Without the error, which is in the detail."""
    return re.sub(r"(?<=here|ling) \(.*\)(?=\. (?:Use|It ended))", "", one_line(text))


def memory(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    results = snapshot.dashboard.found
    if results is None:
        return Listing([], LOOKING)

    entries = []
    for problem in results.problems:
        row = spread(line(("?  ", "warn")), (str(problem), "warn"), (), text_style)
        entries.append(PaneEntry(problem, problem, [row], words=""))
    for doc, snippet, passage in results.hits:
        if passage:
            rows = _chat_rows(doc, snippet, passage, text_style)
            entries.append(PaneEntry((doc.file, doc.id), passage, rows, words=""))
            continue
        rows = _hit_rows(doc, snippet, snapshot.now, text_style)
        entries.append(PaneEntry((doc.file, doc.id), doc, rows, words=""))

    when_empty = hint("Nothing kept yet.", "a", "to write a page.")
    if results.query:
        when_empty = line(("nothing matches", "dim"))
    if results.total > len(results.hits):
        return Listing(entries, when_empty, f"{len(results.hits)} of {results.total}")
    return Listing(entries, when_empty, tally(results.total))


def _chat_rows(doc: Doc, snippet: str, passage: Passage, text_style: TextStyle) -> list[Line]:
    kind = line((speaker(passage).ljust(_KIND_CELLS), "accent"))
    where = text_style.join(clock.day(doc.at), Path(doc.project).name, one_line(doc.title))
    indent = _KIND_CELLS if text_style.width >= AMPLE else 2
    return [spread(kind, (snippet, ""), (), text_style), spread(line(" " * indent), (where, "dim"), (), text_style)]


def _hit_rows(doc: Doc, snippet: str, now: float, text_style: TextStyle) -> list[Line]:
    ample = text_style.width >= AMPLE
    if text_style.width < _ROOM_FOR_AGE:
        doc = doc._replace(at=0)
    kind = line((doc.kind.ljust(_KIND_CELLS), "accent"))
    facts = line((about(doc, now, text_style, with_project=ample), "dim"))

    title_repeats_text = doc.text.startswith(doc.title.removesuffix("..."))
    if title_repeats_text:
        snippet_style: Style = "dim" if doc.outdated else ""
        return [spread(kind, (snippet, snippet_style), facts, text_style)]

    title_style: Style = "dim" if doc.outdated else "bold"
    rows = [spread(kind, (one_line(doc.title), title_style), facts, text_style)]
    if snippet:
        indent = _KIND_CELLS if ample else 2
        rows.append(spread(line(" " * indent), (snippet, "dim"), (), text_style))
    return rows
