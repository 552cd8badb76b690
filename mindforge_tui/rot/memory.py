"""R4, R7, R9 and R12: the assistant's memory folder."""

import re
from collections.abc import Callable, Iterator

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.memory.folder import INDEX, Memory
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.rot.finding import Facts, Finding, Mend
from mindforge_tui.sessions.log import LogRow
from mindforge_tui.system import clock
from mindforge_tui.text.text import cut, some, split_lines

_LOADED_LINES = 200
_LOADED_CHARS = 25_000


def _in_each_folder(check: Callable[[Facts, Memory], Iterator[Finding]]) -> Callable[[Facts], Iterator[Finding]]:
    """Runs a check on the main memory folder, and on each project's under that project's name."""

    def everywhere(facts: Facts) -> Iterator[Finding]:
        if facts.memory:
            yield from check(facts, facts.memory)
        for memory in facts.project_memories:
            name = facts.project_index.name_of(memory.project)
            for finding in check(facts, memory):
                yield finding._replace(
                    subject=f"{name} {finding.subject}",
                    message=f"{name}: {finding.message}",
                    token=f"{name}: {finding.message[:20]}",
                    repo=memory.project,
                    project=name,
                )

    return everywhere


def _edit_index(memory: Memory, advice: str, line: int = 0) -> Mend:
    return Mend(advice, "edit", str(memory.folder / INDEX), line)


@_in_each_folder
def notes_are_indexed(facts: Facts, memory: Memory) -> Iterator[Finding]:
    """Its could-not-look also stands for R7, R9 and R12, which read the same folder."""
    index = memory.index_text
    if memory.why_unreadable:
        mend = Mend("Make the folder, or change the `memory` setting.")
        yield Finding("R4", "index", f"memory folder {memory.why_unreadable}: {memory.folder}", mend, unknown=True)
    elif isinstance(index, str):
        missing = _not_linked(memory, index)
        if missing:
            mend = _edit_index(memory, "Add a line for each note, or delete the notes.")
            message = f"missing from {INDEX}: {some(missing, 10)}"
            yield Finding("R4", "index", message, mend, tuple(missing), token=f"missing from {INDEX}")
    elif memory.notes or isinstance(index, Unreadable):
        message = f"no readable {INDEX} in {memory.folder}"
        if isinstance(index, Unreadable):
            message += f" ({index.why})"
        mend = _edit_index(memory, "Write the index: the assistant loads no note without it.")
        yield Finding("R4", "index", message, mend, unknown=True)


def _not_linked(memory: Memory, index: str) -> list[str]:
    links = index.replace("(./", "(").replace("%20", " ").replace("(<", "(").replace(">)", ")")
    names = (note.name for note in memory.notes)
    return [name for name in names if f"({name})" not in links and f"({name}#" not in links]


@_in_each_folder
def index_is_current(facts: Facts, memory: Memory) -> Iterator[Finding]:
    if not isinstance(memory.index_text, str):
        return
    newer = [note for note in memory.notes if note.modified > memory.index_modified]
    mend = _edit_index(memory, "Check these notes' lines in the index, and save it.")
    if memory.summaries is None:
        names = [note.name for note in newer]
        if names:
            yield Finding("R7", "details", f"{INDEX} older than {some(names)}", mend, tuple(names), token=INDEX)
        return
    if memory.summaries_outdated:
        return
    before = memory.summaries.descriptions
    reworded = [note for note in memory.notes if note.name in before and before[note.name] != note.description]
    if reworded:
        message = f"{INDEX} older than notes where the summary changed: {some([note.name for note in reworded])}"
        evidence = tuple(redact(f"{note.name}: was {before[note.name]}; now {note.description}") for note in reworded)
        yield Finding("R7", "summary", message, mend, evidence, token="the summary changed")
    # A handoff is rewritten every session by design; only a new summary of it needs the index.
    names = [note.name for note in newer if note not in reworded and not note.handoff]
    if names:
        message = f"{INDEX} older than notes whose details changed: {some(names)}"
        yield Finding("R7", "details", message, mend, tuple(names), token="details changed")


@_in_each_folder
def index_fits(facts: Facts, memory: Memory) -> Iterator[Finding]:
    if not isinstance(memory.index_text, str):
        return
    lines = split_lines(memory.index_text)
    lost = _never_loaded(memory.index_text, lines)
    mend = _edit_index(memory, "Move old entries into an archive_index_ file.", line=min(lost, default=0))
    evidence = [f"The assistant loads only the first {_LOADED_LINES} lines or {_LOADED_CHARS:,} characters of it."]
    evidence += [f"not loaded, line {number}: {entry}" for number, entry in lost.items()]
    most_bytes = facts.settings.memory_max
    most_lines = facts.settings.memory_max_lines
    not_loaded = ""
    if lost:  # a generous setting does not hide that
        most_bytes = min(most_bytes, _LOADED_CHARS)
        most_lines = min(most_lines, _LOADED_LINES)
        not_loaded = f"; NOT loaded: {some(list(lost.values()))}"
    for size, unit, limit in ((memory.index_bytes, "bytes", most_bytes), (len(lines), "lines", most_lines)):
        if size > limit:
            message = f"{INDEX} is {size} {unit}, over the limit of {limit}{not_loaded}"
            yield Finding("R9", unit, message, mend, tuple(evidence), token=f"{INDEX} is 0 {unit}")


def _never_loaded(index: str, lines: list[str]) -> dict[int, str]:
    """The entries past what the assistant loads, by line number."""
    loaded_text = f"{index.rstrip()}\n"[: _LOADED_CHARS + 1]
    loaded = min(_LOADED_LINES, loaded_text.count("\n"))
    return {number: _entry(line) for number, line in enumerate(lines[loaded:], loaded + 1) if line.strip()}


def _entry(line: str) -> str:
    link = re.search(r"\[([^\]]{0,200})\]\(([^)]{1,200})\)", line)
    shown = f"{link[1]} ({link[2]})" if link else line.strip(" -*")
    return cut(redact(shown), 80)


def handoffs_are_fresh(facts: Facts) -> Iterator[Finding]:
    memory = facts.memory
    if memory is None:
        return
    for note in memory.notes:
        if note.why_unreadable:
            message = f"{note.name} cannot be read, so it may be a stale handoff: {note.why_unreadable}"
            yield Finding("R12", note.name, message, Mend("Make it readable, or delete it."), unknown=True)
    last = _last_real_session(facts)
    if last is None or not last.started:
        return
    for note in memory.handoffs:
        if note.modified >= last.started:
            continue
        opening = f"{note.name} is rewritten every session"
        message = (
            f"{opening}, but was last written {clock.stamp(note.modified)} -- before the last session began "
            f"({last.date} {last.start}); treat it as stale"
        )
        mend = Mend("Rewrite it with where things stand.", "edit", str(memory.folder / note.name))
        yield Finding("R12", note.name, message, mend, token=opening, headline=f"handoff {note.name} is stale")


def _last_real_session(facts: Facts) -> LogRow | None:
    """One that was wrapped, or long enough to call for a new handoff."""
    least = facts.settings.handoff_min * clock.MINUTE
    for entry in facts.ended:
        if entry.row.kind == "wrapped" or entry.seconds >= least:
            return entry.row
    return None
