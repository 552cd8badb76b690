"""Starting a brain, and telling the assistants about it in the files that they read."""

import os
from functools import partial
from pathlib import Path

from mindforge_tui.assistants.instruction_files import existing, with_imports
from mindforge_tui.assistants.registry import ASSISTANTS
from mindforge_tui.base.errors import Failure, cause
from mindforge_tui.config.config import Config
from mindforge_tui.memory.brain.place import ROOTS, UNWRITTEN, Brain
from mindforge_tui.memory.brain.read import root_file
from mindforge_tui.memory.brain.write import Writer
from mindforge_tui.storage.writes import folder_locked, swap_text
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.system.paths import TEMPLATES

# By the brain.md CLI's names for them, which also knows two clients that we do not.
AGENTS = {
    "claude-code": "CLAUDE.md",
    **{client.name: client.project_file for client in ASSISTANTS if client.name != "claude"},
    "cursor": "AGENTS.md",
    "pi": "AGENTS.md",
}
_FALLBACKS = (("claude-code", "AGENTS.md"), ("opencode", "CLAUDE.md"))
_BEGIN, _END = "<!-- BEGIN mindforge brain -->", "<!-- END mindforge brain -->"
_THEIRS = "<!-- BEGIN brain.md -->"
_ASKS = {
    "background": "Who is this for, what problem does it solve, and what is out of scope?",
    "architecture": "What are the parts, and why are the lines between them where they are?",
    "flow": "Which few paths through the system matter most, step by step?",
    "mindmap": "What can it do? A nested list of features.",
    "stack": "What is it built with, and what was each chosen over?",
    "roadmap": "What comes next, and what has been put off on purpose?",
}


def start_brain(config: Config, brain: Brain) -> list[str]:
    """Returns what was done. Nothing is overwritten."""
    done, was_populated, guide = [], brain.populated, brain.project / "BRAIN.md"
    try:
        brain.pages.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Failure(f"cannot make {brain.pages}: {cause(error)}") from None
    writer = Writer(config, brain)
    with folder_locked(brain.folder, config.state):
        if not os.path.lexists(guide):
            swap_text(guide, lambda text: text or (TEMPLATES / "BRAIN.md").read_text(encoding="utf-8"))
            done.append("created BRAIN.md")
        for slug in () if was_populated else ROOTS:
            blank = writer.root_text(slug, f"{UNWRITTEN} {_ASKS[slug]}_")
            swap_text(root_file(brain, slug), partial(_unless_written, blank))
    if not was_populated:
        writer.reindex()
    return [*done, f"{'kept the brain at' if was_populated else 'created a brain at'} {brain.folder}"]


def _unless_written(blank: str, text: str) -> str:
    return text or blank


def wire(config: Config, project: Path, agents: tuple[str, ...]) -> list[str]:
    """All files are checked before any is written."""
    if unknown := [name for name in agents if name not in (*AGENTS, "all", "claude")]:
        raise Failure(f"unknown agent {unknown[0]}; use {', '.join(AGENTS)} or all")
    if not agents or "all" in agents:
        agents = ("claude-code", "codex", *(["gemini"] if existing([project], "GEMINI.md") else []))
    targets: dict[Path, list[str]] = {}
    for agent in ("claude-code" if name == "claude" else name for name in agents):
        path = _target(project, AGENTS[agent])
        # A client that finds no file of its own is sent the project's by our hooks.
        reads = path.name.startswith(AGENTS[agent][:-3]) or (agent, path.name) in _FALLBACKS
        targets.setdefault(Path(os.path.realpath(path)), []).append(agent if reads else f"{agent} by mindforge's hooks")
    for path in targets:
        if not path.is_relative_to(os.path.realpath(project)):
            raise Failure(f"an instruction file is a link to {path}, outside the project; nothing was written")
        _with_block(path, text_or_empty(path))
    done = []
    with folder_locked(project, config.state):
        for path, names in targets.items():
            before, imported = text_or_empty(path), with_imports([path], config.home)[1:]
            name = f"{path.relative_to(os.path.realpath(project)).as_posix()} (agent: {', '.join(names)})"
            if _THEIRS in before:
                done.append(f"kept brain.md's own block in {name}")
            elif _BEGIN not in before and any(each in targets for each in imported) and path.name != "AGENTS.md":
                done.append(f"the block arrives by an import in {name}")
            else:
                swap_text(path, partial(_with_block, path))
                verb = "updated the brain block in" if _BEGIN in before else "appended a brain block to"
                done.append(f"{verb if before else 'created'} {name}")
    return done


def _target(project: Path, name: str) -> Path:
    """A new CLAUDE.md would switch AGENTS.md off for Claude Code, and the other way round for OpenCode."""
    own = existing(
        [project],
        *{"CLAUDE.md": (name, ".claude/CLAUDE.md"), "AGENTS.md": ("AGENTS.override.md", name)}.get(name, (name,)),
    )
    if present := own or existing([project], "AGENTS.md", "CLAUDE.md", "GEMINI.md"):
        return present[0]
    above = {path.name for path in existing(project.parents, "AGENTS.md", "CLAUDE.md")}
    return project / (above.pop() if len(above) == 1 and name != "GEMINI.md" else name)


def _with_block(path: Path, text: str) -> str:
    block = f"{_BEGIN}\n{(TEMPLATES / 'brain-block.md').read_text(encoding='utf-8')}{_END}"
    if _BEGIN not in text and _END not in text:
        gap = "" if not text or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
        return f"{text}{gap}{block}\n"
    if text.count(_BEGIN) != 1 or text.count(_END) != 1 or text.index(_END) < text.index(_BEGIN):
        raise Failure(f"the brain block's markers in {path.name} are not one pair; nothing was written")
    return text.partition(_BEGIN)[0] + block + text.partition(_END)[2]
