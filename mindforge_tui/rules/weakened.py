"""Guards that went, or became softer, during an assistant's tool call. The person is told at once, and for days."""

import json
import zlib
from collections.abc import Sequence
from pathlib import Path

from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.storage.cache import save_json
from mindforge_tui.system import clock
from mindforge_tui.system.files import children, modified, text_or_empty
from mindforge_tui.text.text import cut, one_line, some

_SHOWN_FOR = 3 * clock.DAY


def report_weakened(config: Config, weakened: Sequence[Problem], assistant_title: str, *, is_shown: bool) -> str:
    """Returns the line for the person. `is_shown` says whether their client will show it."""
    for guard in weakened:
        name = f"weakened-{zlib.crc32(guard.where.encode('utf-8', 'replace')):08x}.json"
        what = f"{guard.what} during a tool call of {assistant_title}, at {clock.stamp(config.now())}"
        saved = {"file": guard.where, "what": what, "at": config.now(), "modified": modified(Path(guard.where))}
        save_json(_folder(config) / name, {**saved, "shown": is_shown})
    return cut(one_line(f"mindforge: during this call, {some([guard.what for guard in weakened], 3)}"), 500)


def weakened_guards(config: Config, *, only_shown: bool = False) -> list[Problem]:
    """One is shown until its file changes again: then the person has seen to it."""
    problems = []
    for path in children(_folder(config), ".json"):
        if not path.name.startswith("weakened-"):
            continue
        try:
            saved = json.loads(text_or_empty(path))
            if only_shown and not saved["shown"]:
                continue
            if config.now() - saved["at"] < _SHOWN_FOR and modified(Path(saved["file"])) == saved["modified"]:
                problems.append(Problem(saved["file"], saved["what"], effect="guard off"))
        except (ValueError, LookupError, TypeError):
            continue
    return problems


def _folder(config: Config) -> Path:
    return config.state / "mindforge-guards"
