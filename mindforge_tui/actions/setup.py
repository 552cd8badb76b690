"""First-time set-up. It overwrites nothing, and gives the assistant no order that the person did not choose."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import BadInput
from mindforge_tui.config.config import Config
from mindforge_tui.privacy.scope import scope_file
from mindforge_tui.projects.discover import discover, find_roots, repos_in
from mindforge_tui.projects.locate import project_of, real
from mindforge_tui.projects.queue import Queue, queue_file
from mindforge_tui.rules.phrases import ENGLISH
from mindforge_tui.rules.tiers import l0_files
from mindforge_tui.storage.writes import locked, write_text
from mindforge_tui.system.files import children, text_or_empty
from mindforge_tui.system.paths import TEMPLATES, short
from mindforge_tui.text.text import count, some

EXAMPLES = ("L0.md", "L1-guide.md", "L1-destructive-scripts.md", "L2.md", "handoff.md")

_NOT_CODE = frozenset({"Library", "AppData", "Applications", "Downloads", "Music", "Pictures", "Videos", "Movies"})
_NOT_OURS = frozenset({"node_modules", "vendor", "venv", "snap", "go", "miniconda3", "anaconda3"})
_DEEPEST = 3
_MOST_ENTRIES = 500


class Starter(NamedTuple):
    path: Path
    text: str
    about: str
    replaces: str = ""  # the whole text of a file that does not count as being there

    @property
    def exists(self) -> bool:
        if self.replaces and text_or_empty(self.path) == self.replaces:
            return False
        return os.path.lexists(self.path)


def is_first_run(config: Config) -> bool:
    signs_of_use = (config.folder / "config", queue_file(config))
    return not _has_settings(config) and not any(os.path.lexists(path) for path in signs_of_use)


def _has_settings(config: Config) -> bool:
    return os.path.lexists(config.folder / "config.toml") and not _lone_history_setting(config)


def _lone_history_setting(config: Config) -> str:
    """The text of a config.toml that `history import` or `history off` made before any set-up."""
    text = text_or_empty(config.folder / "config.toml")
    return text if text.strip() in ("history = true", "history = false") else ""


def template(name: str) -> str:
    if name == "phrases":
        import tomli_w

        header = "# For ~/.config/mindforge/phrases.toml. Keep those that you change, with their {fields}.\n"
        return header + tomli_w.dumps(ENGLISH)
    files = [path for path in children(TEMPLATES) if path.is_file()]
    by_name = {key: path for path in files for key in (path.name.lower(), path.stem.lower())}
    if name.lower() not in by_name:
        raise BadInput(f"there is no template {name}; there are {', '.join(path.stem for path in files)}")
    return by_name[name.lower()].read_text(encoding="utf-8")


def plan_setup(config: Config) -> list[Starter]:
    roots = config.settings.projects
    # A config.toml without roots means the usual folders; the queue must lead there and nowhere else.
    if not roots and not _has_settings(config):
        roots = _search_roots(config)
    with_roots = config._replace(settings=config.settings._replace(projects=roots))
    repos = discover(with_roots, Queue()).names
    searched, _ = find_roots(with_roots)
    where = some([short(root, config.home) for root in searched], 4) or "the usual folders"
    lists = (
        (config.state / "always.txt", "standing orders"),
        (config.state / "rules.txt", "reminders, of which the brief shows one a day"),
        (config.state / "persona.txt", "one line of scope"),
        (config.folder / "scrub.local", "words that no commit may hold"),
    )
    return [
        _config_starter(config, roots, f"{count(len(repos), 'repo')} in {where}"),
        Starter(queue_file(config), template("queue"), "next tasks that you write yourself"),
        *(Starter(path, template(path.name), about) for path, about in lists),
        Starter(scope_file(config), template("scope"), "names that belong in some notes only"),
        *(Starter(config.folder / "templates" / name, template(name), "to copy from") for name in EXAMPLES),
    ]


def l0_starter(config: Config) -> Starter:
    return Starter(l0_files(config)[0].path, template("L0"), "always loaded (L0): fill in its {{PLACEHOLDERS}}")


def write_starters(config: Config, starters: list[Starter]) -> list[Starter]:
    """Returns those that were written."""
    with locked(config.state):
        missing = [starter for starter in starters if not starter.exists]
        for starter in missing:
            write_text(config.state, starter.path, starter.text)
    return missing


def _config_starter(config: Config, roots: tuple[Path, ...], about: str) -> Starter:
    text = _config_text(config, roots)
    history = _lone_history_setting(config)
    if history:
        text += f"\n# Whether your past sessions are kept.\n{history}"
    return Starter(config.folder / "config.toml", text, about, replaces=history)


def _config_text(config: Config, roots: tuple[Path, ...]) -> str:
    import tomli_w

    # Roots that the bash tool's config sets stay there alone, so that editing it still has an effect.
    already_set = config.settings.projects and not config.env.get("MINDFORGE_PROJECTS")
    if already_set or not roots:
        setting = '# projects = ["~/code"]\n'
    else:
        setting = tomli_w.dumps({"projects": [short(root, config.home) for root in roots]})
    return template("config").replace("{{PROJECTS}}\n", setting)


def _search_roots(config: Config) -> tuple[Path, ...]:
    """The folders near home that hold repositories, and the repository that we were started in."""

    def roots_in(folder: Path, depth: int) -> Iterator[Path]:
        for child in children(folder)[:_MOST_ENTRIES]:
            if child.name in _NOT_CODE | _NOT_OURS or not os.path.isdir(child):
                continue
            if repos_in(child):
                yield child if folder == config.home else folder  # home itself is never a root
            elif depth < _DEEPEST and (depth == 1 or not os.path.islink(child)):
                yield from roots_in(child, depth + 1)

    by_target = {os.path.realpath(root): root for root in roots_in(config.home, 1)}
    roots = list(by_target.values())
    here = project_of(config.cwd)
    folders = [folder for root in roots for folder in (root, *children(root))]
    found = {real(repo) for folder in folders for repo in repos_in(folder)}
    if here and here not in found:
        roots.append(here)
    return tuple(roots)
