"""The assistant's memory folder: notes, their index, and handoff files."""

import os
import re
from pathlib import Path
from typing import Any, NamedTuple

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

_HANDOFF = r"^[ \t]*rewritten_by[ \t]*:[ \t]*session[ \t]*$"
_DESCRIPTION = re.compile(r"^description:(.*)$", re.MULTILINE)


class MemoryNote(NamedTuple):
    name: str
    modified: float
    description: str = ""
    handoff: bool = False
    why_unreadable: str = ""
    secrets: tuple[tuple[int, str], ...] = ()  # each one's line and kind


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
    if project is None:
        return claude.memory_folder(config)
    return claude.project_memory_folder(config, project)


def read_memory(config: Config, project: Path | None = None) -> Memory | None:
    """None when there is no such folder and the person never named one."""
    folder = memory_folder_of(config, project)
    is_named = project is None and bool(config.settings.memory)
    try:
        names = sorted(name for name in os.listdir(folder) if name.endswith(".md") and not name.startswith("."))
    except FileNotFoundError:
        return Memory(folder, "not found") if is_named else None
    except OSError as error:
        return Memory(folder, f"cannot be read ({cause(error)})", project=project)
    if not is_named and _is_left_behind(config):
        return None
    files = _read_files(config, folder, names)
    times = {note.name: note.modified for note in files}
    index = read_text(folder / INDEX)
    return Memory(
        folder=folder,
        notes=tuple(note for note in files if note.name != INDEX and not _is_archive(note.name)),
        times=tuple(note.modified for note in files),
        index_text=index,
        index_modified=times.get(INDEX, 0.0),
        index_bytes=len(index.encode("utf-8", "replace")) if isinstance(index, str) else 0,
        summaries=_read_summaries(config, project),
        project=project,
        secrets=tuple(note for note in files if note.secrets),
    )


def _is_left_behind(config: Config) -> bool:
    """The folder is Claude Code's. Are only other assistants in use?"""
    in_use = assistants_in_use(config)
    return bool(in_use) and CLAUDE.name not in in_use


def _is_archive(name: str) -> bool:
    return name.startswith("archive_index_")


def _read_files(config: Config, folder: Path, names: list[str]) -> list[MemoryNote]:
    """Only those that changed are opened. The cache holds each one's stat and note, by its name."""
    cache_file = cache.file_for(config.state, "memory", str(folder))
    cached = cache.load(cache_file, str(folder))
    if not isinstance(cached, dict):
        cached = {}
    notes = []
    to_cache = {}
    for name in names:
        stat = repr(fingerprint(f"{folder}/{name}"))
        cached_stat, cached_note = cached.get(name, ("", []))
        note = _from_json(cached_note) if stat == cached_stat else _read_note(folder / name)
        notes.append(note)
        if not note.why_unreadable:
            to_cache[name] = [stat, _as_json(note)]
    if to_cache != cached and config.cache_under:
        cache.save(cache_file, to_cache, str(folder))
    return notes


def _as_json(note: MemoryNote) -> list[Any]:
    """With lists for tuples, so that it equals what the cache gives back."""
    secrets = [[line, kind] for line, kind in note.secrets]
    return [note.name, note.modified, note.description, note.handoff, note.why_unreadable, secrets]


def _from_json(fields: list[Any]) -> MemoryNote:
    note = MemoryNote(*fields)
    return note._replace(secrets=tuple((line, kind) for line, kind in note.secrets))


def _read_note(path: Path) -> MemoryNote:
    note = MemoryNote(one_line(path.name), modified(path) or 0.0)
    text = read_text(path) or ""
    if isinstance(text, Unreadable):
        return note._replace(why_unreadable=text.why)
    return note._replace(
        description=_description_in(text),
        handoff="rewritten_by" in text and re.search(_HANDOFF, text, re.MULTILINE) is not None,
        secrets=tuple(secrets_in(text)),
    )


def _description_in(text: str) -> str:
    if not text.startswith("---"):
        return ""
    front_matter = text.removeprefix("---").partition("\n---")[0]
    match = _DESCRIPTION.search(front_matter)
    return one_line(match[1]) if match else ""


def _summaries_file(config: Config, project: Path | None) -> Path:
    if project is None:
        return config.state / "memory-summaries.snap"
    return config.state / "memory-summaries" / f"{claude.slug(str(project))[-200:]}.snap"


def _read_summaries(config: Config, project: Path | None) -> Summaries | None:
    first, *rows = split_lines(text_or_empty(_summaries_file(config, project))) or [""]
    match = re.fullmatch(r"# index-mtime ([0-9]{1,12})\s*", first)
    if not match:
        return None
    descriptions = {}
    for row in rows:
        name, _, description = row.partition("\t")
        descriptions[name] = one_line(description)
    return Summaries(int(match[1]), descriptions)


def save_summaries(config: Config, memory: Memory) -> None:
    lines = [f"# index-mtime {int(memory.index_modified)}"]
    lines += [f"{note.name}\t{note.description}" for note in memory.notes]
    write_text(config.state, _summaries_file(config, memory.project), "\n".join(lines) + "\n")
