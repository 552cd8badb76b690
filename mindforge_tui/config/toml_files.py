"""A person's TOML files. Importing the parser costs a hook a third of its time, so hooks keep the result."""

from pathlib import Path
from typing import Any

from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.storage import cache
from mindforge_tui.system.files import read_text
from mindforge_tui.text.text import clean, one_line


def read_or_report(path: Path, problems: list[Problem]) -> str:
    text = read_text(path)
    if isinstance(text, Unreadable):
        problems.append(Problem(str(path), f"cannot be read: {text.why}"))
        return ""
    return text or ""


def read_toml(path: Path, state: Path | None, problems: list[Problem]) -> dict[str, Any]:
    """Cached under `state`, if that is given."""
    text = read_or_report(path, problems)
    if not text:
        return {}
    cache_file = None
    if state:
        cache_file = cache.file_for(state, "toml", str(path))
        cached = cache.load(cache_file, text)
        if isinstance(cached, dict):
            return cached
    import tomllib

    try:
        table = tomllib.loads(clean(text).replace("\xa0", " "))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        problems.append(Problem(str(path), one_line(f"ignored, as it is not valid TOML: {error}")))
        return {}
    if cache_file and "state" not in table:  # or the cache would be left outside the state folder
        cache.save(cache_file, table, text)
    return table
