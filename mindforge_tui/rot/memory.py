"""R4, R7, R9 and R12: the assistant's memory folder."""

import re
from collections.abc import Callable, Iterator

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.memory.folder import INDEX, Memory
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.rot.finding import Facts, Finding, Mend
from mindforge_tui.system import clock
from mindforge_tui.text.text import cut, some, split_lines

_LOADED_LINES, _LOADED_CHARS = 200, 25_000


def _in_each_folder(check: Callable[[Facts, Memory], Iterator[Finding]]) -> Callable[[Facts], Iterator[Finding]]:
    def everywhere(facts: Facts) -> Iterator[Finding]:
        yield from check(facts, facts.memory) if facts.memory else ()
        for memory in facts.project_memories:
            name = facts.project_index.name_of(memory.project)
            for found in check(facts, memory):
                yield found._replace(
                    subject=f"{name} {found.subject}",
                    message=f"{name}: {found.message}",
                    token=f"{name}: {found.message[:20]}",
                    repo=memory.project,
                    project=name,
                )

    return everywhere


def _edit_index(memory: Memory, advice: str) -> Mend:
    return Mend(advice, "edit", str(memory.folder / INDEX))


@_in_each_folder
def notes_are_indexed(facts: Facts, memory: Memory) -> Iterator[Finding]:
    """Its could-not-look also stands for R7, R9 and R12, which read the same folder."""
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


@_in_each_folder
def index_is_current(facts: Facts, memory: Memory) -> Iterator[Finding]:
    if not isinstance(memory.index_text, str):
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
            evidence = tuple(redact(f"{n.name}: was {before[n.name]}; now {n.description}") for n in reworded)
            yield Finding("R7", "summary", message, mend, evidence, token="the summary changed")
        # A handoff is rewritten every session by design; only a new summary of it needs the index.
        if names := [note.name for note in newer if note not in reworded and not note.handoff]:
            message = f"{INDEX} older than notes whose details changed: {some(names)}"
            yield Finding("R7", "details", message, mend, tuple(names), token="details changed")


@_in_each_folder
def index_fits(facts: Facts, memory: Memory) -> Iterator[Finding]:
    if not isinstance(memory.index_text, str):
        return
    lines = split_lines(memory.index_text)
    loaded = min(_LOADED_LINES, f"{memory.index_text.rstrip()}\n"[: _LOADED_CHARS + 1].count("\n"))
    lost = {number: _entry(line) for number, line in enumerate(lines[loaded:], loaded + 1) if line.strip()}
    mend = _edit_index(memory, "Move old entries into an archive_index_ file.")._replace(line=min(lost, default=0))
    why = [f"The assistant loads only the first {_LOADED_LINES} lines or {_LOADED_CHARS:,} characters of it."]
    why += [f"not loaded, line {number}: {entry}" for number, entry in lost.items()]
    named = f"; NOT loaded: {some(list(lost.values()))}" if lost else ""
    most_bytes = min(facts.settings.memory_max, _LOADED_CHARS) if lost else facts.settings.memory_max
    most_lines = min(facts.settings.memory_max_lines, _LOADED_LINES) if lost else facts.settings.memory_max_lines
    for size, unit, limit in ((memory.index_bytes, "bytes", most_bytes), (len(lines), "lines", most_lines)):
        if size > limit:
            message = f"{INDEX} is {size} {unit}, over the limit of {limit}{named}"
            yield Finding("R9", unit, message, mend, tuple(why), token=f"{INDEX} is 0 {unit}")


def _entry(line: str) -> str:
    link = re.search(r"\[([^\]]{0,200})\]\(([^)]{1,200})\)", line)
    return cut(redact(f"{link[1]} ({link[2]})" if link else line.strip(" -*")), 80)


def handoffs_are_fresh(facts: Facts) -> Iterator[Finding]:
    if (memory := facts.memory) is None:
        return
    for note in memory.notes:
        if note.why_unreadable:
            message = f"{note.name} cannot be read, so it may be a stale handoff: {note.why_unreadable}"
            yield Finding("R12", note.name, message, Mend("Make it readable, or delete it."), unknown=True)
    least = facts.settings.handoff_min * clock.MINUTE
    last = next((entry.row for entry in facts.ended if entry.row.kind == "wrapped" or entry.seconds >= least), None)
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
