"""First-time set-up. It overwrites nothing, and gives the assistant no order that the person did not choose."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import BadInput
from mindforge_tui.config.config import Config
from mindforge_tui.privacy.scope import scope_file
from mindforge_tui.projects.discover import discover, find_roots, queue_name
from mindforge_tui.projects.locate import is_repo, project_of
from mindforge_tui.projects.pool import read_repos
from mindforge_tui.projects.queue import FROM_INIT, Queue, queue_file
from mindforge_tui.projects.repo import Repo
from mindforge_tui.projects.todo import read_todo
from mindforge_tui.rules.phrases import ENGLISH
from mindforge_tui.rules.tiers import l0_files
from mindforge_tui.storage.writes import locked, write_text
from mindforge_tui.system import clock
from mindforge_tui.system.files import children
from mindforge_tui.system.paths import TEMPLATES, short
from mindforge_tui.text.text import count, cut

EXAMPLES = ("L0.md", "L1-guide.md", "L1-destructive-scripts.md", "L2.md", "handoff.md")

_NOT_CODE = frozenset({"Library", "AppData", "Applications", "Downloads", "Music", "Pictures", "Videos", "Movies"})
_NOT_OURS = frozenset({"node_modules", "vendor", "venv", "snap", "go", "miniconda3", "anaconda3"})
_DEEPEST = 3
_MOST_ENTRIES = 500


class Starter(NamedTuple):
    path: Path
    text: str
    about: str

    @property
    def exists(self) -> bool:
        return os.path.lexists(self.path)


def is_first_run(config: Config) -> bool:
    return not any(map(os.path.lexists, (config.folder / "config.toml", config.folder / "config", queue_file(config))))


def template(name: str) -> str:
    if name == "phrases":
        import tomli_w

        return (
            "# For ~/.config/mindforge/phrases.toml. Keep those that you change, with their {fields}.\n"
            + tomli_w.dumps(ENGLISH)
        )
    known = {key: path for path in children(TEMPLATES) for key in (path.name.lower(), path.stem.lower())}
    if name.lower() not in known:
        raise BadInput(f"there is no template {name}; there are {', '.join(path.stem for path in children(TEMPLATES))}")
    return known[name.lower()].read_text(encoding="utf-8")


def plan_setup(config: Config) -> list[Starter]:
    configured = config.settings.projects
    # A config.toml without roots means the usual folders; the queue must lead there and nowhere else.
    roots = configured or (() if os.path.lexists(config.folder / "config.toml") else _search_roots(config))
    found = config._replace(settings=config.settings._replace(projects=roots))
    rows, repos = _queue_rows(found)
    where = ", ".join(short(root, config.home) for root in find_roots(found)[0]) or "the usual folders"
    lists = (
        (config.state / "always.txt", "standing orders"),
        (config.state / "rules.txt", "nudges, one a day"),
        (config.state / "persona.txt", "one line of scope"),
        (config.folder / "scrub.local", "words that no commit may hold"),
    )
    queued = "".join(f"{row}\n" for row in rows)
    return [
        Starter(config.folder / "config.toml", _config_text(config, roots), f"{count(repos, 'repo')} in {where}"),
        Starter(queue_file(config), template("queue") + queued, count(len(rows) // 2, "recently active repo")),
        *(Starter(path, template(path.name), about) for path, about in lists),
        Starter(scope_file(config), template("scope"), "names that belong in some notes only"),
        *(Starter(config.folder / "templates" / name, template(name), "to copy from") for name in EXAMPLES),
    ]


def l0_starter(config: Config) -> Starter:
    return Starter(l0_files(config)[0].path, template("L0"), "L0: fill in its {{PLACEHOLDERS}}")


def write_starters(config: Config, starters: list[Starter]) -> list[Starter]:
    """Returns those that were written."""
    with locked(config.state):
        missing = [starter for starter in starters if not starter.exists]
        for starter in missing:
            write_text(config.state, starter.path, starter.text)
    return missing


def _config_text(config: Config, roots: tuple[Path, ...]) -> str:
    import tomli_w

    # Roots that the bash tool's config sets stay there alone, so that editing it still has an effect.
    already_set = config.settings.projects and not config.env.get("MINDFORGE_PROJECTS")
    setting = tomli_w.dumps({"projects": [short(root, config.home) for root in roots]})
    return template("config").replace(
        "{{PROJECTS}}\n", '# projects = ["~/code"]\n' if already_set or not roots else setting
    )


def _search_roots(config: Config) -> tuple[Path, ...]:
    """The folders near home that hold repositories, and the repository that we were started in."""

    def holders(folder: Path, depth: int) -> Iterator[Path]:
        for child in children(folder)[:_MOST_ENTRIES]:
            if child.name in _NOT_CODE | _NOT_OURS or not os.path.isdir(child):
                continue
            if is_repo(child):
                yield child if folder == config.home else folder
            elif depth < _DEEPEST and (depth == 1 or not os.path.islink(child)):
                yield from holders(child, depth + 1)

    roots = list({os.path.realpath(root): root for root in holders(config.home, 1)}.values())
    here = project_of(config.cwd)
    if here and not any(os.path.samefile(root, place) for root in roots for place in (here, here.parent)):
        roots.append(here)
    return tuple(roots)


def _queue_rows(config: Config) -> tuple[list[str], int]:
    """The rows, then a directive for each that says who wrote it; and how many repositories there are."""
    repos = read_repos(config, list(discover(config, Queue()).names), remember=False)
    since = config.now() - config.settings.active_days * clock.DAY
    worked_in = [repo for repo in repos.values() if isinstance(repo, Repo) and repo.refs.own]
    rows, marks = [], []
    for repo in sorted(worked_in, key=lambda repo: repo.refs.own[0].time, reverse=True):
        last, steps, name = repo.refs.own[0], read_todo(repo.path).open_steps, queue_name(config, repo.path)
        if last.time >= since and name.isprintable():
            task = (steps[0].text if steps else "") or f"go on from: {last.subject}"
            impact = 3 if steps else 2  # a step that someone wrote down beats our guess
            rows.append(f"{name}\t{cut(task, 100)}\t{impact}\tno\t-")
            marks.append(f"{FROM_INIT} {name}")
    return [*rows, *marks], len(repos)
