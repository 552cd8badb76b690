"""The edits that move sections of a long instruction file, word for word, into rules for their paths."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from mindforge_tui.assistants.instruction_files import L2_NAMES, existing
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.config.trust import lies_inside
from mindforge_tui.projects.git import Git, GitFailed
from mindforge_tui.projects.locate import project_of
from mindforge_tui.rules.places import entries_for
from mindforge_tui.rules.rules import global_folder
from mindforge_tui.rules.tiers import L0_BUDGET, L2_BUDGET
from mindforge_tui.storage.undoable import FileEdit
from mindforge_tui.suggestions.decisions import read_decisions
from mindforge_tui.suggestions.instructions import given_to
from mindforge_tui.suggestions.past import Past
from mindforge_tui.suggestions.sections import Outline, RepoFiles, Section
from mindforge_tui.suggestions.suggestion import Suggestion, id_for
from mindforge_tui.system.file_format import format_of
from mindforge_tui.system.files import present_text, read_bytes, text_or_empty
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import count, one_line, some, split_lines

_SHARED_FOLDER = ".claude/rules"
_FAR_OVER_BUDGET = 200
_LEAST_SAVED_UNASKED = 0.2
_FEWEST_SESSIONS_UNASKED = 3
_LARGEST_FILE = 200_000
# A hook's reply has room for 10,000.
_MOST_RULE_BYTES = 7000
_GIT_SECONDS = 10
_WORTH = 0.5


class NothingToSplit(Failure):
    pass


def find_splits(past: Past) -> Iterator[Suggestion]:
    for project, sessions in past.by_project().items():
        if len(sessions) < _FEWEST_SESSIONS_UNASKED:
            continue
        for file in given_to(sessions, instruction_files_of(Path(project))):
            length = text_or_empty(file).count("\n")
            if length < _FAR_OVER_BUDGET:
                continue
            with suppress(Failure):
                suggestion = split_of(past.config, Path(project), file)
                if _lines_saved(suggestion.edits[-1]) >= _LEAST_SAVED_UNASKED * length:
                    yield suggestion


def instruction_files_of(top: Path) -> list[Path]:
    """The longest first, and none that a link takes out of the repository."""
    files = {Path(os.path.realpath(file)) for file in existing([top], *L2_NAMES, ".claude/CLAUDE.md")}
    inside = sorted(file for file in files if lies_inside(file, top))
    return sorted(inside, key=lambda file: -text_or_empty(file).count("\n"))


def asked_for(config: Config, suggestion: Suggestion) -> Suggestion:
    """Someone who asks again has changed their mind, so no earlier decision may hide it."""
    decided = [each for each in read_decisions(config) if each.kind == "split"]
    if not any(each.gist == suggestion.gist for each in decided):
        return suggestion
    return suggestion._replace(id=id_for(suggestion.id, len(decided)), gist="")


def split_of(config: Config, top: Path, file: Path) -> Suggestion:
    """`file` is in the repository `top`, or is a global one of the person's own."""
    file = Path(os.path.realpath(file))
    is_inside = file.is_relative_to(top)
    name = file.relative_to(top).as_posix() if is_inside else short(file, config.home)
    text = _long_text(file, name, L2_BUDGET if is_inside else L0_BUDGET)
    git = Git(top, _GIT_SECONDS)
    tracked = _listed(git, "ls-files", "-z")
    files = tracked + _listed(git, "ls-files", "-z", "--others", "--exclude-standard")
    outline = Outline(text)
    movable = outline.movable(RepoFiles(files, os.path.dirname(name) if is_inside else ""))
    sections = [section for section in movable if _in_parts(outline, section)]
    if not sections:
        raise NothingToSplit(f"Nothing to move: no section of {name} concerns only certain paths of this repository.")

    is_shared = name in tracked
    folder = top / _SHARED_FOLDER if is_shared else global_folder(config)
    if is_shared and not lies_inside(folder, top):
        raise Failure(f"{_SHARED_FOLDER} is a link that leaves the repository, so no rule there would be sent")
    projects = [project_of(top) or top] if is_inside else []
    only_in = () if is_shared else entries_for(config, projects)
    edits: list[FileEdit] = []
    for section in _joined(sections):
        for part in _in_parts(outline, section):
            path = _unused_file(folder, section.title, edits)
            edits.append(FileEdit(str(path), "", _rule_file(section.paths, only_in, part)))
    rule_files = [edit.path for edit in edits]
    edits.append(FileEdit(str(file), text, _without(outline, sections)))  # last, so that no text is ever nowhere

    titles = some([f'"{one_line(section.title)}"' for section in sections], 4)
    saved = f"{_lines_saved(edits[-1])} of the {len(split_lines(text))} lines of {name}"
    where = _SHARED_FOLDER if is_shared else short(folder, config.home)
    return Suggestion(
        id=id_for("split", edits),
        kind="split",
        text=f"Move {count(len(sections), 'section')} of {name} into rules for their paths: {titles}.",
        does=f"Moves {saved}, word for word, into {where}. Each rule arrives when one of its paths is touched.",
        projects=list(map(str, projects)),
        evidence=[],
        sessions=0,
        worth=_WORTH,
        edits=edits,
        gist=id_for(str(file)),
        source=name,
        warning=_warning(git, name, rule_files) if is_shared else _warning_for_own(is_inside),
    )


def _long_text(file: Path, name: str, budget: int) -> str:
    data = read_bytes(file)
    if data is None:
        raise BadInput(f"there is no file {name}")
    if isinstance(data, Unreadable):
        raise Failure(f"cannot read {name}: {data.why}")
    if len(data) > _LARGEST_FILE:
        raise Failure(f"{name} is over {_LARGEST_FILE:,} bytes, which is the limit for a split")
    text = present_text(file)
    lines = len(split_lines(text))
    if lines <= budget:
        raise NothingToSplit(f"Nothing to move: {name} has {count(lines, 'line')}, within its budget of {budget}.")
    if format_of(data).encode(text) != data:
        raise Failure(f"{name} has mixed line ends, which an undo could not restore; save it with one kind first")
    return text


def _listed(git: Git, *arguments: str, stdin: str = "") -> list[str]:
    try:
        return list(filter(None, git.run(*arguments, stdin=stdin, ok=(0, 1)).split("\0")))
    except GitFailed as why:
        raise Failure(f"could not list the files of {git.top}: {why}") from None


def _joined(sections: Sequence[Section]) -> list[Section]:
    """Neighbours for the same paths become one rule."""
    joined: list[Section] = []
    for section in sections:
        if joined and joined[-1].end == section.start and joined[-1].paths == section.paths:
            joined[-1] = joined[-1]._replace(end=section.end)
        else:
            joined.append(section)
    return joined


def _in_parts(outline: Outline, section: Section) -> list[str]:
    """Cut at subheadings, so that a hook can send each. Nothing, if that cannot be done."""
    starts = [each.start for each in outline.sections if section.start <= each.start < section.end]
    parts = [""]
    for start, end in zip(starts, [*starts[1:], section.end], strict=True):
        piece = "".join(f"{line}\n" for line in outline.lines[start:end])
        if _is_too_long(piece):
            return []
        if _is_too_long(parts[-1] + piece):
            parts.append("")
        parts[-1] += piece
    return [part.rstrip("\n") for part in parts]


def _is_too_long(text: str) -> bool:
    return len(text.encode("utf-8", "replace")) > _MOST_RULE_BYTES


def _unused_file(folder: Path, title: str, edits: Sequence[FileEdit]) -> Path:
    words = re.findall(r"[^\W_]+", title.partition("(")[0].lower())
    name = "-".join(words[:5])[:60] or "section"
    taken = {edit.path for edit in edits}
    path = folder / f"{name}.md"
    number = 1
    while os.path.lexists(path) or str(path) in taken:
        number += 1
        path = folder / f"{name}-{number}.md"
    return path


def _rule_file(paths: Sequence[str], projects: Sequence[str], text: str) -> str:
    front = f"paths: {json.dumps(paths, ensure_ascii=False)}\n"
    if projects:
        front += f"projects: {json.dumps(projects, ensure_ascii=False)}\n"
    return f"---\n{front}---\n{text}\n"


def _without(outline: Outline, sections: Sequence[Section]) -> str:
    """A heading that is left with nothing under it goes too."""
    gone = {index for section in sections for index in range(section.start, section.end)}
    for section in reversed(outline.sections[1:]):
        body = range(section.start + 1, section.end)
        if gone.intersection(body) and all(index in gone or not outline.lines[index].strip() for index in body):
            gone.update(range(section.start, section.end))
    return "\n".join(line for index, line in enumerate(outline.lines) if index not in gone) or "\n"


def _lines_saved(edit: FileEdit) -> int:
    return len(split_lines(edit.before)) - len(split_lines(edit.after))


def _warning(git: Git, name: str, rule_files: Sequence[str]) -> str:
    asked = "".join(f"{_SHARED_FOLDER}/{Path(file).name}\0" for file in rule_files)
    if _listed(git, "check-ignore", "-z", "--stdin", stdin=asked):
        return (
            f"{name} is tracked, and git ignores {_SHARED_FOLDER}: once you commit, every teammate loses these "
            "sections, unless you add the new files with `git add -f`. Even then, those who lack mindforge get them "
            "only in Claude Code and Copilot CLI."
        )
    return (
        f"{name} is tracked, so commit the new files with it. Claude Code and Copilot CLI load them by themselves. "
        "A teammate who uses another assistant without mindforge loses these sections."
    )


def _warning_for_own(is_inside: bool) -> str:
    if is_inside:
        return ""
    return "Wherever this file is used without mindforge, such as on another machine, these sections will be missing."
