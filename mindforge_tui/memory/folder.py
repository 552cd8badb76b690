"""The assistant's memory folder: notes, their index, and handoff files."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.assistants import claude
from mindforge_tui.assistants.table import assistants_in_use
from mindforge_tui.base.config import Config
from mindforge_tui.base.errors import cause
from mindforge_tui.base.files import modified, read_text, split_lines, text_or_empty
from mindforge_tui.base.text import one_line
from mindforge_tui.base.verdict import Unreadable
from mindforge_tui.base.writes import write_text

INDEX = "MEMORY.md"

_HANDOFF = re.compile(r"^[ \t]*rewritten_by[ \t]*:[ \t]*session[ \t]*$", re.MULTILINE)
_DESCRIPTION = re.compile(r"^description:(.*)$", re.MULTILINE)


class MemoryNote(NamedTuple):
    name: str
    modified: float
    description: str = ""
    handoff: bool = False
    why_unreadable: str = ""


class Summaries(NamedTuple):
    """Each note's description as it was when the index was last written."""

    index_modified: int
    descriptions: dict[str, str]


class Memory(NamedTuple):
    folder: Path
    why_unreadable: str = ""
    notes: tuple[MemoryNote, ...] = ()  # without the index and its archives
    times: tuple[float, ...] = ()  # of every Markdown file
    index_text: str | Unreadable | None = None
    index_modified: float = 0.0
    index_bytes: int = 0
    summaries: Summaries | None = None

    @property
    def handoffs(self) -> list[MemoryNote]:
        return [note for note in self.notes if note.handoff]

    @property
    def summaries_outdated(self) -> bool:
        return self.summaries is None or int(self.index_modified) > self.summaries.index_modified


def read_memory(config: Config) -> Memory | None:
    """None when there is no such folder and the person never named one."""
    folder = claude.memory_folder(config)
    if not config.settings.memory and claude.NAME not in (assistants_in_use(config) or [claude.NAME]):
        return None  # left behind by an assistant that is not in use
    try:
        names = sorted(name for name in os.listdir(folder) if name.endswith(".md") and not name.startswith("."))
    except FileNotFoundError:
        return Memory(folder, "not found") if config.settings.memory else None
    except OSError as error:
        return Memory(folder, f"cannot be read ({cause(error)})")
    times = {name: modified(folder / name) or 0.0 for name in names}
    notes = [_note(folder / name, times[name]) for name in names if name != INDEX and not _is_archive(name)]
    index = read_text(folder / INDEX)
    return Memory(
        folder=folder,
        notes=tuple(notes),
        times=tuple(times.values()),
        index_text=index,
        index_modified=times.get(INDEX, 0.0),
        index_bytes=len(index.encode("utf-8", "replace")) if isinstance(index, str) else 0,
        summaries=_read_summaries(config),
    )


def _is_archive(name: str) -> bool:
    return name.startswith("archive_index_")


def _note(path: Path, time: float) -> MemoryNote:
    name, text = one_line(path.name), read_text(path) or ""
    if isinstance(text, Unreadable):
        return MemoryNote(name, time, why_unreadable=text.why)
    front_matter = text[3:].partition("\n---")[0] if text.startswith("---") else ""
    description = _DESCRIPTION.search(front_matter)
    handoff = "rewritten_by" in text and _HANDOFF.search(text) is not None
    return MemoryNote(name, time, one_line(description[1]) if description else "", handoff)


def _summaries_file(config: Config) -> Path:
    return config.state / "memory-summaries.snap"


def _read_summaries(config: Config) -> Summaries | None:
    first, *rest = split_lines(text_or_empty(_summaries_file(config))) or [""]
    if not (match := re.fullmatch(r"# index-mtime ([0-9]{1,12})\s*", first)):
        return None
    return Summaries(int(match[1]), {line.partition("\t")[0]: one_line(line.partition("\t")[2]) for line in rest})


def save_summaries(config: Config, memory: Memory) -> None:
    lines = [f"# index-mtime {int(memory.index_modified)}", *(f"{n.name}\t{n.description}" for n in memory.notes)]
    write_text(config.state, _summaries_file(config), "\n".join(lines) + "\n")
