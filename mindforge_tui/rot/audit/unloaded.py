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
from mindforge_tui.rot.audit.file_finding import FileFinding, Reader
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.sizes import LARGEST_ITEM_BYTES
from mindforge_tui.rules.triggers import fired_by_prompt
from mindforge_tui.system.files import read_bytes
from mindforge_tui.system.paths import expand
from mindforge_tui.text.markdown import markdown_lines, without_code

_CODEX_BYTES = 32 * 1024
_IMPORT = re.compile(r"(?<!\S)@((?:\.{1,2}/|~/)\S+|(?!/)[\w./-]+\.(?:mdc?|txt|json|ya?ml|toml|rst)\b\S*)")
_OTHER_ASSISTANTS = re.compile(
    r"\b(?:for|to|by)\s+(?:\w+\s+)?(?:(?:Codex|Gemini|OpenCode|Copilot|Cursor|Aider|Windsurf|Jules)\b"
    r"|(?i:(?:other|non-claude) (?:AI |coding )*(?:assistants|agents)))"
    r"|^#.*\b(?:Codex|Gemini CLI|OpenCode|Copilot)\b"
)
_OPENING_LINES = 8
_SHORTEN = "Shorten it, or move what is seldom needed into rules."


def _line_at(data: bytes, offset: int) -> int:
    return data.count(b"\n", 0, offset) + 1


def _bytes(reader: Reader, file: Path) -> bytes:
    reader.depend_on(file)
    data = read_bytes(file)
    return data if isinstance(data, bytes) else b""


def _finding(kind: str, file: Path, line: int, what: str, advice: str, evidence: tuple[str, ...] = ()) -> FileFinding:
    return FileFinding("R15", kind, str(file), line=line, what=what, advice=advice, evidence=evidence)


def cut_by_codex(config: Config, reader: Reader, top: Path, folders: list[Path]) -> Iterator[FileFinding]:
    """It joins the files from the top down to where it was started, and stops at its limit."""
    limit = _codex_limit(config, reader, top)
    fallbacks = codex.fallback_names(config, top)
    for folder in folders:
        room = limit
        for file in codex.instructions(down_to(folder, top), fallbacks):
            data = _bytes(reader, file)
            if file.parent == folder and 0 <= room < len(data.rstrip()):
                what = f"is cut here by Codex, at {limit:,} bytes"
                if room < limit:
                    what += f", counting {limit - room:,} in the files above it"
                advice = f"{_SHORTEN} Or raise project_doc_max_bytes in Codex's config.toml."
                yield _finding("codex", file, _line_at(data, room), what, advice)
            room -= len(data)


def _codex_limit(config: Config, reader: Reader, top: Path) -> int:
    settings = [top / ".codex" / "config.toml", CODEX.folder(config) / "config.toml"]
    reader.depend_on(*settings)
    for file in settings:
        limit = read_toml(file, None, []).get("project_doc_max_bytes")
        if isinstance(limit, int):
            return limit
    return _CODEX_BYTES


def cut_forge(reader: Reader, file: Path) -> Iterator[FileFinding]:
    data = reader.text(file).rstrip().encode()
    if len(data) > FILE_BYTES:
        yield _finding("cut", file, _line_at(data, FILE_BYTES), f"is cut here, at {FILE_BYTES:,} bytes", _SHORTEN)


def switched_off(
    reader: Reader, top: Path, loaded: dict[str, list[Path]], name: Callable[[Path], str]
) -> Iterator[FileFinding]:
    """`loaded` has the files that each assistant in use reads."""
    who_loads = tuple(f"{title} loads {', '.join(map(name, files)) or 'nothing'}" for title, files in loaded.items())
    at_the_top = {file for files in loaded.values() for file in files if file.parent == top}
    for file in sorted(at_the_top):
        yield from _stub(reader, file, who_loads)
    claude_files = [file for file in loaded.get("Claude Code", []) if file.is_relative_to(top)]
    agents = top / "AGENTS.md"
    read_by_another = any(agents in files for title, files in loaded.items() if title != "Claude Code")
    if not _says_it_is_for_others(reader.text(agents)):
        yield from _hidden_from_claude(reader, agents, claude_files, who_loads, read_by_another=read_by_another)


def _says_it_is_for_others(text: str) -> bool:
    """Its opening names other assistants as its readers, and not Claude beside them."""
    for line in text.split("\n")[:_OPENING_LINES]:
        names_claude = re.search(r"(?<![Nn]on-)\bClaude\b", line) and "CLAUDE.md" not in line
        if _OTHER_ASSISTANTS.search(line) and not names_claude:
            return True
    return False


def _stub(reader: Reader, file: Path, who_loads: tuple[str, ...]) -> Iterator[FileFinding]:
    """What git leaves of a symlink where links are off."""
    text = reader.text(file).strip()
    if not re.fullmatch(r"[\w./-]+\.md", text) or not reader.exists(file.parent / text):
        return
    advice = f"Make it a symlink, or the line @{text}."
    if file.name == "AGENTS.md":
        advice = "Make it a symlink."
    yield _finding("stub", file, 1, f"holds only the name {text}, which loads nothing", advice, who_loads)


def _hidden_from_claude(
    reader: Reader, agents: Path, claude_files: list[Path], who_loads: tuple[str, ...], *, read_by_another: bool
) -> Iterator[FileFinding]:
    """Claude Code passes over AGENTS.md where it finds a file of its own."""
    claude_texts = [reader.text(file) for file in claude_files]
    agents_text = reader.text(agents)
    if not claude_files or agents in claude_files or any("AGENTS.md" in text for text in claude_texts):
        return
    lines = list(markdown_lines(agents_text))
    only_refers_to_it = "CLAUDE.md" in agents_text and len(lines) < 30
    if only_refers_to_it:
        return
    claude_has = {line.strip() for text in claude_texts for line in text.split("\n")}
    content = [line for line in lines if line.text.strip() and not line.text.startswith("#")]
    lost = [line.number for line in content if line.text.strip() not in claude_has]
    is_a_diverged_copy = 2 * len(lost) <= len(content)
    if read_by_another and not is_a_diverged_copy:
        return
    if lost:
        what = f"is not loaded by Claude Code, as {claude_files[0].name} is there and never mentions it"
        advice = f"Add the line @AGENTS.md to {claude_files[0].name}, and keep each fact in one of them."
        yield _finding("off", agents, lost[0], what, advice, (f"lines only here: {len(lost)}", *who_loads))


def missing_imports(config: Config, reader: Reader, file: Path, *, personal: bool) -> Iterator[FileFinding]:
    missing = []
    for number, name in _imports_in(reader.text(file)):
        # A shared file may import what each person has, or has not.
        optional = ".local." in name or (name.startswith("~") and not personal)
        if not optional and not _import_exists(config, reader, file, name):
            missing.append((number, name))
    if missing:
        first_line, first_name = missing[0]
        what = f"imports @{first_name}, which is not there"
        evidence = tuple(f"line {number}: @{name}" for number, name in missing)
        yield _finding("import", file, first_line, what, "An import's path starts at its own file.", evidence)


def _imports_in(text: str) -> Iterator[tuple[int, str]]:
    """Each one's line and path."""
    for line in markdown_lines(text):
        if line.fence is not None:
            continue
        for written in _IMPORT.findall(without_code(line.text)):
            yield line.number, written.partition("#")[0].rstrip(".,;:!?)*")


def _import_exists(config: Config, reader: Reader, file: Path, name: str) -> bool:
    if name.startswith("~"):
        return reader.exists(expand(name, config.home))
    link_target = Path(os.path.realpath(file))
    return reader.exists(file.parent / name) or reader.exists(link_target.parent / name)


def unsent(reader: Reader, rule: Rule) -> Iterator[FileFinding]:
    if rule.scope == "claude":
        return
    file = Path(rule.file)
    data = rule.text.encode()
    by_word = any(fired_by_prompt([rule], f"a {start}") for start in rule.starts)
    by_path = any(not pattern.startswith("!") for pattern in rule.paths)
    if not (rule.always or by_word or by_path or rule.commands or rule.guards):
        advice = "Give it triggers, paths, commands or a guard, or make it `always`."
        yield _finding("trigger", file, 1, "is a rule that nothing can trigger", advice)
    elif len(data) > LARGEST_ITEM_BYTES:
        front_matter = reader.text(file).partition(rule.text[:200])[0]
        line = front_matter.count("\n") + _line_at(data, LARGEST_ITEM_BYTES)
        yield _finding("cut", file, line, f"is cut here, at {LARGEST_ITEM_BYTES:,} bytes", "Split it into rules.")
