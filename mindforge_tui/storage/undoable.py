"""A change to several files that happens whole or not at all, and that can be undone."""

import json
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import Failure
from mindforge_tui.storage.writes import edit_text, locked, remove, replace_bytes
from mindforge_tui.system.files import present_text, text_or_empty
from mindforge_tui.text.text import split_lines

_LAST = "last-move.json"
_PENDING = "pending-move.json"
_UNDID = "undid: "


class FileEdit(NamedTuple):
    path: str
    before: str  # empty for no file
    after: str
    by_line: bool = False  # a list: other lines may come and go without being in the way

    @property
    def back(self) -> "FileEdit":
        return self._replace(before=self.after, after=self.before)


def adding_lines(path: Path, lines: list[str]) -> FileEdit:
    before = present_text(path)
    after = "".join(f"{line}\n" for line in (*split_lines(before), *lines))
    return FileEdit(str(path), before, after, by_line=True)


def move(state: Path, what: str, steps: list[FileEdit]) -> None:
    """The plan is written first, so that `take_back_unfinished` knows of a move that was killed."""
    with locked(state):
        take_back_unfinished(state)
        plan = json.dumps({"what": what, "steps": steps}, indent=1).encode()
        replace_bytes(state / _PENDING, plan, mode=0o600)
        try:
            for step in steps:
                _apply(state, step)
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
        if not finished:
            _, steps = _read_plan(state / _PENDING)
            for step in reversed(steps):
                if _was_applied(step):
                    _apply(state, step.back)
        remove(state / _PENDING)


def last_move(state: Path) -> str:
    what, _ = _read_plan(state / _LAST)
    return what


def undo(state: Path) -> str:
    """It is itself a move, so what it takes away is kept, and undoing again brings that back."""
    with locked(state):
        take_back_unfinished(state)
        last, steps = _read_plan(state / _LAST)
        if not steps:
            raise Failure("there is no move to undo")
        what = _opposite(last)
        move(state, what, [_from_present_text(step.back) for step in reversed(steps)])
    return what


def _opposite(what: str) -> str:
    if what.startswith(_UNDID):
        return what.removeprefix(_UNDID)
    return _UNDID + what


def _from_present_text(step: FileEdit) -> FileEdit:
    """The same lines taken out and put in, for a list that has changed since."""
    present = present_text(Path(step.path))
    if present == step.before or not step.by_line:
        return step
    before = split_lines(step.before)
    after = split_lines(step.after)
    lines = [line for line in split_lines(present) if line in after or line not in before]
    lines += [line for line in after if line not in before and line not in lines]
    return step._replace(before=present, after="".join(f"{line}\n" for line in lines))


def _was_applied(step: FileEdit) -> bool:
    return step.before != step.after and text_or_empty(Path(step.path)) == step.after


def _apply(state: Path, step: FileEdit) -> None:
    removes_file = not step.after and not step.by_line

    def swap(text: str) -> str:
        if text != step.before:
            raise Failure(f"{step.path} has been edited since")
        return text if removes_file else step.after

    edit_text(state, Path(step.path), swap)
    if removes_file:
        remove(Path(step.path))


def _read_plan(path: Path) -> tuple[str, list[FileEdit]]:
    """What the move was, and its steps."""
    try:
        plan = json.loads(text_or_empty(path))
        return str(plan["what"]), [FileEdit(*step) for step in plan["steps"]]
    except (ValueError, LookupError, TypeError):
        return "", []
