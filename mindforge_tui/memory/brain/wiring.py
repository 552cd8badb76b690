"""Starting a brain, and telling the assistants about it in the files that they read."""

import os
from functools import partial
from pathlib import Path

from mindforge_tui.assistants.clients.claude import CLAUDE
from mindforge_tui.assistants.instruction_files import existing, with_imports
from mindforge_tui.assistants.registry import all_assistants
from mindforge_tui.base.errors import Failure, cause
from mindforge_tui.config.config import Config
from mindforge_tui.config.trust import lies_inside
from mindforge_tui.memory.brain.place import ROOTS, UNWRITTEN, Brain
from mindforge_tui.memory.brain.read import root_file
from mindforge_tui.memory.brain.write import Writer
from mindforge_tui.storage.writes import folder_locked, swap_text
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.system.paths import TEMPLATES

# By the brain.md CLI's names for them, which also knows two clients that we do not.
AGENTS = {
    "claude-code": "CLAUDE.md",
    **{client.name: client.project_file for client in all_assistants() if client.name != "claude"},
    "cursor": "AGENTS.md",
    "pi": "AGENTS.md",
}
# What a client reads when there is no file of its own.
_FALLBACKS = (("claude-code", "AGENTS.md"), ("opencode", "CLAUDE.md"))
# Every name that a file may have, the one that wins first.
_NAMES = {"CLAUDE.md": ("CLAUDE.md", ".claude/CLAUDE.md"), "AGENTS.md": ("AGENTS.override.md", "AGENTS.md")}
_BEGIN = "<!-- BEGIN mindforge brain -->"
_END = "<!-- END mindforge brain -->"
_BRAIN_MD_BEGIN = "<!-- BEGIN brain.md -->"
_ROOT_QUESTIONS = {
    "background": "Who is this for, what problem does it solve, and what is out of scope?",
    "architecture": "What are the parts, and why are the lines between them where they are?",
    "flow": "Which few paths through the system matter most, step by step?",
    "mindmap": "What can it do? A nested list of features.",
    "stack": "What is it built with, and what was each chosen over?",
    "roadmap": "What comes next, and what has been put off on purpose?",
}


def start_brain(config: Config, brain: Brain) -> list[str]:
    """Returns what was done. Nothing is overwritten."""
    was_populated = brain.populated
    try:
        brain.pages.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Failure(f"cannot make {brain.pages}: {cause(error)}") from None
    writer = Writer(config, brain)
    guide = brain.project / "BRAIN.md"
    done = []
    with folder_locked(brain.folder, config.state):
        if not os.path.lexists(guide):
            _write_if_empty(guide, (TEMPLATES / "BRAIN.md").read_text(encoding="utf-8"))
            done.append("created BRAIN.md")
        if was_populated:
            return [*done, f"kept the brain at {brain.folder}"]
        for slug in ROOTS:
            blank = writer.root_text(slug, f"{UNWRITTEN} {_ROOT_QUESTIONS[slug]}_")
            _write_if_empty(root_file(brain, slug), blank)
    writer.reindex()
    return [*done, f"created a brain at {brain.folder}"]


def _write_if_empty(path: Path, text: str) -> None:
    swap_text(path, lambda present: present or text)


def wire(config: Config, project: Path, agents: tuple[str, ...]) -> list[str]:
    """Returns what was done. All files are checked before any is written."""
    readers = _readers_by_file(project, _chosen_agents(project, agents))
    top = os.path.realpath(project)
    for path in readers:
        if path == Path(os.path.realpath(CLAUDE.global_file(config))):
            raise Failure(f"{path} is loaded in every project; run this in one project's folder")
        if not lies_inside(path, top):
            raise Failure(f"an instruction file is a link to {path}, outside the project; nothing was written")
        _check_markers(path, text_or_empty(path))
    done = []
    with folder_locked(project, config.state):
        for path, names in readers.items():
            did = _wire_file(config, path, list(readers))
            done.append(f"{did} {path.relative_to(top).as_posix()} (agent: {', '.join(names)})")
    return done


def _chosen_agents(project: Path, names: tuple[str, ...]) -> list[str]:
    for name in names:
        if name not in (*AGENTS, "all", "claude"):
            raise Failure(f"unknown agent {name}; use {', '.join(AGENTS)} or all")
    if names and "all" not in names:
        return ["claude-code" if name == "claude" else name for name in names]
    agents = ["claude-code", "codex"]
    if existing([project], "GEMINI.md"):
        agents.append("gemini")
    return agents


def _readers_by_file(project: Path, agents: list[str]) -> dict[Path, list[str]]:
    readers: dict[Path, list[str]] = {}
    for agent in agents:
        path = _file_for(project, AGENTS[agent])
        is_its_own = path.name.startswith(AGENTS[agent].removesuffix(".md"))
        reader = agent
        if not is_its_own and (agent, path.name) not in _FALLBACKS:
            # A client that finds no file of its own is sent the project's by our hooks.
            reader = f"{agent} by mindforge's hooks"
        readers.setdefault(Path(os.path.realpath(path)), []).append(reader)
    return readers


def _file_for(project: Path, name: str) -> Path:
    """A new CLAUDE.md would switch AGENTS.md off for Claude Code, and the other way round for OpenCode."""
    present = existing([project], *_NAMES.get(name, (name,)))
    if not present:
        present = existing([project], "AGENTS.md", "CLAUDE.md", "GEMINI.md")
    if present:
        return present[0]
    above = {path.name for path in existing(project.parents, "AGENTS.md", "CLAUDE.md")}
    if len(above) == 1 and name != "GEMINI.md":
        return project / above.pop()
    return project / name


def _wire_file(config: Config, path: Path, wired: list[Path]) -> str:
    """Returns what was done, up to the file's name."""
    before = text_or_empty(path)
    if _BRAIN_MD_BEGIN in before:
        return "kept brain.md's own block in"
    imported = with_imports([path], config.home)[1:]
    imports_a_block = path.name != "AGENTS.md" and any(file in wired for file in imported)
    if imports_a_block and _BEGIN not in before:
        return "the block arrives by an import in"
    swap_text(path, partial(_with_block, path))
    if not before:
        return "created"
    if _BEGIN in before:
        return "updated the brain block in"
    return "appended a brain block to"


def _check_markers(path: Path, text: str) -> None:
    if _BEGIN not in text and _END not in text:
        return
    if text.count(_BEGIN) != 1 or text.count(_END) != 1 or text.index(_END) < text.index(_BEGIN):
        raise Failure(f"the brain block's markers in {path.name} are not one pair; nothing was written")


def _with_block(path: Path, text: str) -> str:
    _check_markers(path, text)
    block = f"{_BEGIN}\n{(TEMPLATES / 'brain-block.md').read_text(encoding='utf-8')}{_END}"
    if _BEGIN in text:
        return text.partition(_BEGIN)[0] + block + text.partition(_END)[2]
    if not text or text.endswith("\n\n"):
        return f"{text}{block}\n"
    return text.removesuffix("\n") + f"\n\n{block}\n"
