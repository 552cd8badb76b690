"""R4, R7, R9 and R12: the assistant's memory folder."""

from collections.abc import Iterator

from mindforge_tui.base import clock
from mindforge_tui.base.files import split_lines
from mindforge_tui.base.text import some
from mindforge_tui.base.verdict import Unreadable
from mindforge_tui.memory.folder import INDEX, Memory
from mindforge_tui.rot.finding import Facts, Finding, Mend


def _edit_index(memory: Memory, advice: str) -> Mend:
    return Mend(advice, "edit", str(memory.folder / INDEX))


def notes_are_indexed(facts: Facts) -> Iterator[Finding]:
    """Its could-not-look also stands for R7, R9 and R12, which read the same folder."""
    if (memory := facts.memory) is None:
        return
    if memory.why_unreadable:
        mend = Mend("Make the folder, or change the `memory` setting.")
        yield Finding("R4", "index", f"memory folder {memory.why_unreadable}: {memory.folder}", mend, unknown=True)
    elif isinstance(index := memory.index_text, str):
        links = index.replace("(./", "(").replace("%20", " ").replace("(<", "(").replace(">)", ")")
        if missing := [note.name for note in memory.notes if not _is_linked(note.name, links)]:
            mend = _edit_index(memory, "Add a line for each note, or delete the notes.")
            message = f"missing from {INDEX}: {some(missing, 10)}"
            yield Finding("R4", "index", message, mend, tuple(missing), token=f"missing from {INDEX}")
    elif memory.notes or isinstance(index, Unreadable):
        why = f" ({index.why})" if isinstance(index, Unreadable) else ""
        mend = _edit_index(memory, "Write the index: the assistant loads no note without it.")
        yield Finding("R4", "index", f"no readable {INDEX} in {memory.folder}{why}", mend, unknown=True)


def _is_linked(name: str, index: str) -> bool:
    return f"({name})" in index or f"({name}#" in index


def index_is_current(facts: Facts) -> Iterator[Finding]:
    if (memory := facts.memory) is None or not isinstance(memory.index_text, str):
        return
    newer = [note for note in memory.notes if note.modified > memory.index_modified]
    mend = _edit_index(memory, "Check these notes' lines in the index, and save it.")
    if memory.summaries is None:
        if names := [note.name for note in newer]:
            yield Finding("R7", "details", f"{INDEX} older than {some(names)}", mend, tuple(names), token=INDEX)
    elif not memory.summaries_outdated:
        before = memory.summaries.descriptions
        reworded = [note for note in memory.notes if before.get(note.name, note.description) != note.description]
        if reworded:
            message = f"{INDEX} older than notes where the summary changed: {some([note.name for note in reworded])}"
            evidence = tuple(f"{note.name}: was {before[note.name]}; now {note.description}" for note in reworded)
            yield Finding("R7", "summary", message, mend, evidence, token="the summary changed")
        # A handoff is rewritten every session by design; only a new summary of it needs the index.
        if names := [note.name for note in newer if note not in reworded and not note.handoff]:
            message = f"{INDEX} older than notes whose details changed: {some(names)}"
            yield Finding("R7", "details", message, mend, tuple(names), token="details changed")


def index_fits(facts: Facts) -> Iterator[Finding]:
    if (memory := facts.memory) is None or not isinstance(memory.index_text, str):
        return
    mend = _edit_index(memory, "Move old entries into an archive_index_ file.")
    why = ("The assistant loads only the first 200 lines or 25,000 characters of it.",)
    for size, unit, limit in (
        (memory.index_bytes, "bytes", facts.settings.memory_max),
        (len(split_lines(memory.index_text)), "lines", facts.settings.memory_max_lines),
    ):
        if size > limit:
            message = f"{INDEX} is {size} {unit}, over the limit of {limit}"
            yield Finding("R9", unit, message, mend, why, token=f"{INDEX} is 0 {unit}")


def handoffs_are_fresh(facts: Facts) -> Iterator[Finding]:
    if (memory := facts.memory) is None:
        return
    for note in memory.notes:
        if note.why_unreadable:
            message = f"{note.name} cannot be read, so it may be a stale handoff: {note.why_unreadable}"
            yield Finding("R12", note.name, message, Mend("Make it readable, or delete it."), unknown=True)
    least = facts.settings.handoff_min * clock.MINUTE
    last = next((entry.row for entry in facts.past if entry.row.kind == "wrapped" or entry.seconds >= least), None)
    for note in memory.handoffs:
        if last and last.started and note.modified < last.started:
            opening = f"{note.name} is rewritten every session"
            yield Finding(
                "R12",
                note.name,
                f"{opening}, but was last written {clock.stamp(note.modified)} -- before the last session began "
                f"({last.date} {last.start}); treat it as stale",
                Mend("Rewrite it with where things stand.", "edit", str(memory.folder / note.name)),
                token=opening,
                headline=f"handoff {note.name} is stale",
            )
