"""R15: text that an assistant will cut, or never load."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from mindforge_tui.assistants.clients import codex
from mindforge_tui.assistants.clients.codex import CODEX
from mindforge_tui.assistants.instruction_files import down_to
from mindforge_tui.config.config import Config
from mindforge_tui.config.toml_files import read_toml
from mindforge_tui.delivery.always_on import FILE_BYTES
from mindforge_tui.rot.audit.flaw import Flaw, Reader
from mindforge_tui.rules.rules import Rule
from mindforge_tui.rules.sizes import LARGEST_ITEM_BYTES
from mindforge_tui.rules.triggers import fired_by_prompt
from mindforge_tui.system.files import read_bytes
from mindforge_tui.system.paths import expand
from mindforge_tui.text.markdown import markdown_lines, without_code

_CODEX_BYTES = 32 * 1024
_IMPORT = re.compile(r"(?<!\S)@((?:\.{1,2}/|~/)\S+|(?!/)[\w./-]+\.(?:mdc?|txt|json|ya?ml|toml|rst)\b\S*)")
_SHORTEN = "Shorten it, or move what is seldom needed into rules."


def _line_at(data: bytes, offset: int) -> int:
    return data.count(b"\n", 0, offset) + 1


def _bytes(reader: Reader, file: Path) -> bytes:
    reader.depend_on(file)
    return data if isinstance(data := read_bytes(file), bytes) else b""


def cut_by_codex(config: Config, reader: Reader, top: Path, folders: list[Path]) -> Iterator[Flaw]:
    """It joins the files from the top down to where it was started, and stops at its limit."""
    settings = [top / ".codex" / "config.toml", CODEX.folder(config) / "config.toml"]
    reader.depend_on(*settings)
    limits = (read_toml(file, None, []).get("project_doc_max_bytes") for file in settings)
    limit = next((each for each in limits if isinstance(each, int)), _CODEX_BYTES)
    for folder in folders:
        room = limit
        for file in codex.instructions(down_to(folder, top)):
            data = _bytes(reader, file).rstrip()
            if len(data) > room and file.parent == folder and room >= 0:
                above = f", counting {limit - room:,} in the files above it" if room < limit else ""
                what = f"is cut here by Codex, at {limit:,} bytes{above}"
                advice = f"{_SHORTEN} Or raise project_doc_max_bytes in Codex's config.toml."
                yield Flaw("R15", "codex", str(file), _line_at(data, room), what, advice)
            room -= len(_bytes(reader, file))


def cut_forge(reader: Reader, file: Path) -> Iterator[Flaw]:
    if len(data := reader.text(file).rstrip().encode()) > FILE_BYTES:
        yield Flaw(
            "R15", "cut", str(file), _line_at(data, FILE_BYTES), f"is cut here, at {FILE_BYTES:,} bytes", _SHORTEN
        )


def switched_off(
    reader: Reader, top: Path, loaded: dict[str, list[Path]], name: Callable[[Path], str]
) -> Iterator[Flaw]:
    """`loaded` has the files that each assistant in use reads."""
    who = tuple(f"{title} loads {', '.join(map(name, files)) or 'nothing'}" for title, files in loaded.items())
    everything = {file for files in loaded.values() for file in files}
    for file in sorted(file for file in everything if file.parent == top):
        text = reader.text(file).strip()
        # What git leaves of a symlink where links are off.
        if re.fullmatch(r"[\w./-]+\.md", text) and reader.exists(top / text):
            advice = "Make it a symlink" + (f", or the line @{text}." if file.name != "AGENTS.md" else ".")
            yield Flaw("R15", "stub", str(file), 1, f"holds only the name {text}, which loads nothing", advice, who)
    agents, claudes = top / "AGENTS.md", [file for file in loaded.get("Claude Code", []) if file.is_relative_to(top)]
    texts, lines = [reader.text(file) for file in claudes], list(markdown_lines(reader.text(agents)))
    if not claudes or any("AGENTS.md" in text for text in texts) or agents in claudes:
        return
    has = {line.strip() for text in texts for line in ("", *text.split("\n"))}
    lost = [number for number, text, *_ in lines if text.strip() not in has and not text.startswith("#")]
    only_points = "CLAUDE.md" in reader.text(agents) and len(lines) < 30
    if lost and not only_points:
        what = f"is not loaded by Claude Code, as {claudes[0].name} is there and never mentions it"
        advice = f"Add the line @AGENTS.md to {claudes[0].name}, and keep each fact in one of them."
        yield Flaw("R15", "off", str(agents), lost[0], what, advice, (f"lines only here: {len(lost)}", *who))


def broken_imports(config: Config, reader: Reader, file: Path, *, personal: bool) -> Iterator[Flaw]:
    broken = []
    for number, line, fence, _ in markdown_lines(reader.text(file)):
        for written in _IMPORT.findall(without_code(line)) if fence is None else ():
            name = written.partition("#")[0].rstrip(".,;:!?)*")
            # A shared file may import what each person has, or has not.
            optional = ".local." in name or (name.startswith("~") and not personal)
            folders = (file.parent, Path(os.path.realpath(file)).parent)
            project_index = (
                [expand(name, config.home)] if name.startswith("~") else [folder / name for folder in folders]
            )
            if not optional and not any(map(reader.exists, project_index)):
                broken.append((number, name))
    if broken:
        evidence = tuple(f"line {number}: @{name}" for number, name in broken)
        what = f"imports @{broken[0][1]}, which is not there"
        yield Flaw("R15", "import", str(file), broken[0][0], what, "An import's path starts at its own file.", evidence)


def unsent(reader: Reader, rule: Rule) -> Iterator[Flaw]:
    if rule.scope == "claude":
        return
    by_word = any(fired_by_prompt([rule], f"a {start}") for start in rule.starts)
    by_path = any(not pattern.startswith("!") for pattern in rule.paths)
    if not (rule.always or by_word or by_path or rule.commands or rule.guards):
        advice = "Give it triggers, paths, commands or a guard, or make it `always`."
        yield Flaw("R15", "trigger", rule.file, 1, "is a rule that nothing can trigger", advice)
    elif len(data := rule.text.encode()) > LARGEST_ITEM_BYTES:
        above = reader.text(Path(rule.file)).partition(rule.text[:200])[0].count("\n")
        what = f"is cut here, at {LARGEST_ITEM_BYTES:,} bytes"
        yield Flaw("R15", "cut", rule.file, above + _line_at(data, LARGEST_ITEM_BYTES), what, "Split it into rules.")
