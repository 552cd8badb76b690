"""A person's TOML files. Importing the parser costs a hook a third of its time, so hooks keep the result."""

from pathlib import Path
from typing import Any

from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.storage import cache
from mindforge_tui.system.files import read_text
from mindforge_tui.text.text import clean, one_line


class TomlFile:
    def __init__(self, text: str, table: dict[str, Any], trouble: str = "", *, is_empty: bool = False) -> None:
        self.text = text
        self.table = table
        self.trouble = trouble
        self.is_empty = is_empty  # it is there, with no byte in it


def load_toml(path: Path, state: Path | None) -> TomlFile:
    """Kept under `state`, if that is given."""
    text = read_text(path)
    if isinstance(text, Unreadable):
        return TomlFile("", {}, f"cannot be read: {text.why}")
    if not text:
        return TomlFile("", {}, is_empty=text is not None)
    if "\0" in text:  # what a crash leaves of a file that was being saved
        return TomlFile(text, {}, "ignored, as it is damaged: it holds NUL bytes")
    kept = last_good(path, state)
    if kept and kept.text == text:
        return kept
    import tomllib

    try:
        table = tomllib.loads(clean(text).replace("\xa0", " "))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        return TomlFile(text, {}, one_line(f"ignored, as it is not valid TOML: {error}"))
    if state and "state" not in table:  # or it would be left outside the state folder
        cache.save(_kept_file(path, state), {"text": text, "table": table}, str(path))
    return TomlFile(text, table)


def last_good(path: Path, state: Path | None) -> TomlFile | None:
    """The file as it was when it was last loaded whole."""
    kept = cache.load(_kept_file(path, state), str(path)) if state else None
    match kept:
        case {"text": str(text), "table": dict(table)}:
            return TomlFile(text, table)
    return None


def read_toml(path: Path, state: Path | None, problems: list[Problem]) -> dict[str, Any]:
    file = load_toml(path, state)
    if file.trouble:
        problems.append(Problem(str(path), file.trouble))
    return file.table


def _kept_file(path: Path, state: Path) -> Path:
    return cache.file_for(state, "toml", str(path))
