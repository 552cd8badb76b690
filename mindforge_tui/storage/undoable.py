"""A change to several files that happens whole or not at all, and that can be undone."""

import json
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.storage.writes import edit_text, locked, remove, replace_bytes
from mindforge_tui.system.files import read_text, text_or_empty
from mindforge_tui.text.text import split_lines

_LAST, _PENDING = "last-move.json", "pending-move.json"


class FileEdit(NamedTuple):
    path: str
    before: str  # empty for no file
    after: str
    by_line: bool = False  # a list: other lines may come and go without being in the way

    @property
    def back(self) -> "FileEdit":
        return self._replace(before=self.after, after=self.before)


def present_text(path: Path) -> str:
    if isinstance(text := read_text(path), Unreadable):
        raise Failure(f"cannot read {path}: {text.why}")
    return text or ""


def move(state: Path, what: str, steps: list[FileEdit]) -> None:
    """The plan is written first, so that `take_back_unfinished` knows of a move that was killed."""
    with locked(state):
        take_back_unfinished(state)
        plan = json.dumps({"what": what, "steps": steps}, indent=1).encode()
        replace_bytes(state / _PENDING, plan, mode=0o600)
        try:
            for step in steps:
                _take(state, step)
            replace_bytes(state / _LAST, plan, mode=0o600)
        except Failure as failure:
            take_back_unfinished(state)
            raise Failure(f"{failure}; nothing was moved") from failure
        remove(state / _PENDING)


def take_back_unfinished(state: Path) -> None:
    if not (state / _PENDING).exists():
        return
    with locked(state):
        finished = text_or_empty(state / _PENDING) == text_or_empty(state / _LAST)
        for step in () if finished else reversed(_read(state / _PENDING)[1]):
            if step.before != step.after == text_or_empty(Path(step.path)):
                _take(state, step.back)
        remove(state / _PENDING)


def last_move(state: Path) -> str:
    return _read(state / _LAST)[0]


def undo(state: Path) -> str:
    """It is itself a move, so what it takes away is kept, and undoing again brings that back."""
    with locked(state):
        take_back_unfinished(state)
        what, steps = _read(state / _LAST)
        if not steps:
            raise Failure("there is no move to undo")
        what = what.removeprefix("undid: ") if what.startswith("undid: ") else f"undid: {what}"
        move(state, what, [_from_now(step.back) for step in reversed(steps)])
    return what


def _from_now(step: FileEdit) -> FileEdit:
    now = present_text(Path(step.path))
    if now == step.before or not step.by_line:
        return step
    was, wanted, lines = map(split_lines, (step.before, step.after, now))
    lines = [line for line in lines if line in wanted or line not in was]
    lines += [line for line in wanted if line not in was and line not in lines]
    return step._replace(before=now, after="".join(f"{line}\n" for line in lines))


def _take(state: Path, step: FileEdit) -> None:
    def swap(text: str) -> str:
        if text != step.before:
            raise Failure(f"{step.path} has been edited since")
        return step.after if step.after or step.by_line else text

    edit_text(state, Path(step.path), swap)
    if not step.after and not step.by_line:
        remove(Path(step.path))


def _read(path: Path) -> tuple[str, list[FileEdit]]:
    try:
        plan = json.loads(text_or_empty(path))
        return str(plan["what"]), [FileEdit(*step) for step in plan["steps"]]
    except (ValueError, LookupError, TypeError):
        return "", []
