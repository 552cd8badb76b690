"""The assistant's memory folder: notes, their index, and handoff files."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.assistants.clients import claude
from mindforge_tui.assistants.clients.claude import CLAUDE
from mindforge_tui.assistants.registry import assistants_in_use
from mindforge_tui.base.errors import cause
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.privacy.secrets import secrets_in
from mindforge_tui.storage import cache
from mindforge_tui.storage.writes import write_text
from mindforge_tui.system.files import fingerprint, modified, read_text, text_or_empty
from mindforge_tui.text.text import one_line, split_lines

INDEX = "MEMORY.md"

_HANDOFF = re.compile(r"^[ \t]*rewritten_by[ \t]*:[ \t]*session[ \t]*$", re.MULTILINE)
_DESCRIPTION = re.compile(r"^description:(.*)$", re.MULTILINE)


class MemoryNote(NamedTuple):
    name: str
    modified: float
    description: str = ""
    handoff: bool = False
    why_unreadable: str = ""
    secrets: tuple[tuple[int, str], ...] = ()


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
    project: Path | None = None  # None for the home folder's
    secrets: tuple[MemoryNote, ...] = ()  # the files that hold one

    @property
    def handoffs(self) -> list[MemoryNote]:
        return [note for note in self.notes if note.handoff]

    @property
    def summaries_outdated(self) -> bool:
        return self.summaries is None or int(self.index_modified) > self.summaries.index_modified


def memory_folder_of(config: Config, project: Path | None) -> Path:
    return (
        claude.own_file(config, "projects", claude.slug(str(project)), "memory")
        if project
        else claude.memory_folder(config)
    )


def read_memory(config: Config, project: Path | None = None) -> Memory | None:
    """None when there is no such folder and the person never named one."""
    folder, named = memory_folder_of(config, project), config.settings.memory and not project
    try:
        names = sorted(name for name in os.listdir(folder) if name.endswith(".md") and not name.startswith("."))
    except FileNotFoundError:
        return Memory(folder, "not found") if named else None
    except OSError as error:
        return Memory(folder, f"cannot be read ({cause(error)})", project=project)
    if not named and CLAUDE.name not in (assistants_in_use(config) or [CLAUDE.name]):
        return None  # left behind by an assistant that is not in use
    files = _read_files(config, folder, names)
    index = read_text(folder / INDEX)
    return Memory(
        folder=folder,
        notes=tuple(note for note in files if note.name != INDEX and not _is_archive(note.name)),
        times=tuple(note.modified for note in files),
        index_text=index,
        index_modified=next((note.modified for note in files if note.name == INDEX), 0.0),
        index_bytes=len(index.encode("utf-8", "replace")) if isinstance(index, str) else 0,
        summaries=_read_summaries(config, project),
        project=project,
        secrets=tuple(note for note in files if note.secrets),
    )


def _read_files(config: Config, folder: Path, names: list[str]) -> list[MemoryNote]:
    file = cache.file_for(config.state, "memory", str(folder))
    known = saved if isinstance(saved := cache.load(file, str(folder)), dict) else {}
    notes, fresh = [], {}
    for name in names:
        stat = repr(fingerprint(f"{folder}/{name}"))
        if name in known and known[name][0] == stat:
            note = MemoryNote(*known[name][1])
        else:
            note = _note(folder / name, modified(folder / name) or 0.0)
        notes.append(note._replace(secrets=tuple((line, kind) for line, kind in note.secrets)))
        if not note.why_unreadable:
            fresh[name] = [stat, [*note[:-1], list(map(list, note.secrets))]]
    if fresh != known and config.cache_under:
        cache.save(file, fresh, str(folder))
    return notes


def _is_archive(name: str) -> bool:
    return name.startswith("archive_index_")


def _note(path: Path, time: float) -> MemoryNote:
    name, text = one_line(path.name), read_text(path) or ""
    if isinstance(text, Unreadable):
        return MemoryNote(name, time, why_unreadable=text.why)
    front_matter = text[3:].partition("\n---")[0] if text.startswith("---") else ""
    description = _DESCRIPTION.search(front_matter)
    handoff = "rewritten_by" in text and _HANDOFF.search(text) is not None
    return MemoryNote(name, time, one_line(description[1]) if description else "", handoff, "", tuple(secrets_in(text)))


def _summaries_file(config: Config, project: Path | None) -> Path:
    if project is None:
        return config.state / "memory-summaries.snap"
    return config.state / "memory-summaries" / f"{claude.slug(str(project))[-200:]}.snap"


def _read_summaries(config: Config, project: Path | None) -> Summaries | None:
    first, *rest = split_lines(text_or_empty(_summaries_file(config, project))) or [""]
    if not (match := re.fullmatch(r"# index-mtime ([0-9]{1,12})\s*", first)):
        return None
    return Summaries(int(match[1]), {line.partition("\t")[0]: one_line(line.partition("\t")[2]) for line in rest})


def save_summaries(config: Config, memory: Memory) -> None:
    lines = [f"# index-mtime {int(memory.index_modified)}", *(f"{n.name}\t{n.description}" for n in memory.notes)]
    write_text(config.state, _summaries_file(config, memory.project), "\n".join(lines) + "\n")
