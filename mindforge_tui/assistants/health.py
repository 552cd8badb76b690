"""Will our hooks run? The part of the answer that is the same for every client with a `hooks` table."""

import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from mindforge_tui.assistants.hook_entries import HookEntry, our_entries, program_exists
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.base.verdict import Answer, Verdict
from mindforge_tui.config.config import Config
from mindforge_tui.system.files import read_bytes
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import one_line

# By the bash tool's names for them.
REQUIRED = ("session-start", "session-end")

Table = dict[str, Any]


class Broken(NamedTuple):
    """A file that can be read and that the client will ignore whole."""

    why: str


class HookHealth(NamedTuple):
    verdict: Verdict
    file: Path  # the one to open
    absent: tuple[str, ...] = ()  # jobs that are not required
    broken: bool = False
    notes: tuple[str, ...] = ()
    awaits_approval: bool = False
    switched_off: bool = False


def parse_json(data: bytes, prepare: Callable[[str], str] = str) -> Table | Broken:
    try:
        text = prepare(data.decode("utf-8-sig"))
        settings = json.loads(text) if text.strip() else {}
    except UnicodeError:
        return Broken("it is not saved as UTF-8")
    except json.JSONDecodeError as error:
        comment = text[error.pos : error.pos + 2] in ("//", "/*")
        return Broken(f"line {error.lineno}, column {error.colno}: {'a comment is not JSON' if comment else error.msg}")
    except (RecursionError, ValueError):
        return Broken("it is not JSON that can be read")
    if not isinstance(settings, dict):
        return Broken(f"line 1: it holds {one_line(text)[:20]}, not an object")
    return settings if isinstance(settings.get("hooks", {}), dict) else Broken('"hooks" should be an object')


class Files(NamedTuple):
    loaded: dict[Path, Table]
    broken: dict[Path, str]
    unreadable: dict[Path, str]

    def entries(self) -> list[tuple[Path, HookEntry]]:
        return [(file, entry) for file, settings in self.loaded.items() for entry in our_entries(settings)]


def read_files(paths: Iterable[Path], parse: Callable[[Path, bytes], Table | Broken]) -> Files:
    files = Files({}, {}, {})
    for path in paths:
        if isinstance(data := read_bytes(path), Unreadable):
            files.unreadable[path] = data.why
        elif isinstance(settings := parse(path, data or b""), Broken):
            files.broken[path] = one_line(settings.why)
        else:
            files.loaded[path] = settings
    return files


def judge(
    config: Config, files: Files, jobs: Mapping[str, str], main: Path, off: tuple[Path, str] | None
) -> HookHealth:
    """`jobs` gives the event that each needs, and `off` the file and key that switch all hooks off."""
    for file, why in files.unreadable.items():
        return HookHealth(Verdict(Answer.UNKNOWN, f"{short(file, config.home)} cannot be read: {why}"), file)
    entries = files.entries()
    gone = {entry.program: file for file, entry in entries if not program_exists(entry.program, config.env, config.cwd)}
    working = [e for _, e in entries if e.program not in gone and (e.event != "SessionStart" or e.runs_for("startup"))]
    absent = [
        job for job, event in jobs.items() if not any(e.event == event and e.door in (job, "hook") for e in working)
    ]
    missing, optional = (
        ", ".join(job for job in absent if job in REQUIRED),
        tuple(j for j in absent if j not in REQUIRED),
    )
    broken = {
        file: f"{short(file, config.home)} is broken, so all of it is ignored ({why})"
        for file, why in files.broken.items()
    }

    if off:
        reason = f"all hooks disabled ({off[1]}) in {short(off[0], config.home)}"
        return HookHealth(Verdict(Answer.NO, reason), off[0], optional, switched_off=True)
    if missing and broken:
        file, why = next(iter(broken.items()))
        return HookHealth(Verdict(Answer.NO, f"NOT INSTALLED: {why}"), file, broken=True)
    if missing:
        program, file = next(iter(gone.items()), ("", main))
        return HookHealth(Verdict(Answer.NO, f"NOT INSTALLED: {missing}{program_gone(program)}"), file, optional)
    return HookHealth(Verdict(Answer.YES), entries[0][0], optional, notes=tuple(broken.values()))


def program_gone(program: str) -> str:
    return f" -- the command {one_line(program)} no longer exists or is not on PATH" if program else ""
