"""What an assistant should hold all the time: orders, `always` rules, and the instruction files that it would miss."""

import os
from collections.abc import Iterator
from pathlib import Path

from mindforge_tui.assistants.instruction_files import L2_NAMES, down_to, existing, with_imports
from mindforge_tui.assistants.registry import NAMES, assistant
from mindforge_tui.config.config import Config
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.rules.items import LARGEST_ITEM_BYTES, Item, cut_to, rule_item
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.rules import Rule
from mindforge_tui.system.files import read_text, repo_top, text_or_empty
from mindforge_tui.system.paths import expand, short
from mindforge_tui.text.text import clean, content_lines, one_line

FILE_BYTES = 4096

_DEEPEST_SEE = 3
_MOST_SEEN = 20


def order_items(config: Config, phrases: Phrases) -> tuple[list[Item], list[Item]]:
    """The orders with, if some are past the cap, the line that says so; and those past the cap."""
    path, most = config.state / "always.txt", config.settings.always_max
    lines = [one_line(line) for _, line in content_lines(text_or_empty(path))]
    items = []
    for line in lines:
        text, cut = cut_to(line, FILE_BYTES, str(path), phrases)
        items.append(Item("order", line[:60], phrases("order", text=text), cut=cut))
    notice = Item("order", "the count of those left out", phrases("more_orders", count=len(items) - most, most=most))
    return [*items[:most], *([notice] if items[most:] else [])], items[most:]


def always_items(rules: list[Rule], phrases: Phrases) -> list[Item]:
    return [rule_item(rule, "always", phrases) for rule in rules if rule.always]


def file_items(config: Config, loaded: list[Path], own_l0: Path, phrases: Phrases) -> list[Item]:
    """The nearest first. Nothing that the client has `loaded` is among them, under whatever name."""
    has = {text_or_empty(path).strip() for path in loaded}
    top = repo_top(config.cwd)
    wanted = [(path, "forge", FILE_BYTES) for path in reversed(forge_files(config))]
    if top and top != config.home and not any(path.is_relative_to(top) and path.name in L2_NAMES for path in loaded):
        wanted += [(path, "file", FILE_BYTES) for path in existing([top], *L2_NAMES[:3])[:1]]
    if own_l0 not in loaded or not text_or_empty(own_l0).strip():
        candidates = (assistant(name).global_file(config) for name in NAMES)
        if l0 := next((path for path in (own_l0, *candidates) if text_or_empty(path).strip()), None):
            wanted.insert(0, (l0, "file", LARGEST_ITEM_BYTES))
    items = []
    for path, named_by, phrase, most in _with_imports(config, wanted):
        name, text = short(path, config.home), _read(config, path, named_by, phrases)
        if text and text not in has:
            has.add(text)
            text, cut = cut_to(clean(text if path == named_by else redact(text)), most, name, phrases)
            if phrase == "forge":
                text, also_cut = cut_to(_with_seen(config, text, [path], phrases), LARGEST_ITEM_BYTES, name, phrases)
                cut = cut or also_cut
            items.append(Item("file", name, phrases(phrase, path=name, text=text), "not loaded by the client", cut=cut))
    return items


def _with_imports(config: Config, wanted: list[tuple[Path, str, int]]) -> Iterator[tuple[Path, Path, str, int]]:
    """Standing in for the client, we follow `@path` as it would have."""
    for path, phrase, most in wanted:
        files = [path] if phrase == "forge" else with_imports([path], config.home)[:_MOST_SEEN]
        yield from ((file, path, phrase, most) for file in files)


def forge_files(config: Config) -> list[Path]:
    """From the weakest to the strongest."""
    start = config.home if config.cwd.is_relative_to(config.home) else Path(config.cwd.anchor)
    own = existing([config.folder, config.home / ".isonforge"], "FORGE.md")[:1]
    return list(dict.fromkeys([*own, *existing(down_to(config.cwd, start), "FORGE.md")]))


def _read(config: Config, path: Path, named_by: Path, phrases: Phrases) -> str:
    """A repository's file reaches only that repository: a clone must not be able to send the model your keys."""
    repo, real = repo_top(named_by.parent), Path(os.path.realpath(path))
    is_persons = repo is None or config.home.is_relative_to(repo) or named_by.is_relative_to(config.folder)
    if repo and not is_persons and (not real.is_relative_to(os.path.realpath(repo)) or ".git" in real.parts):
        return phrases("not_included", name=short(path, config.home), why="it is outside this repository")
    if not isinstance(text := read_text(path), str):
        return phrases("not_included", name=short(path, config.home), why=text.why if text else "there is no such file")
    return text.strip()


def _with_seen(config: Config, text: str, chain: list[Path], phrases: Phrases) -> str:
    """Each `{see FILE}` becomes that file."""
    first, *pieces = text.split("{see ", _MOST_SEEN)
    for piece in pieces:
        name, closed, rest = piece.partition("}")
        if not closed or "\n" in name or first.endswith("`"):
            first += "{see " + piece
            continue
        name = name.strip()
        path = expand(name, config.home) if name.startswith("~") else Path(os.path.normpath(chain[-1].parent / name))
        if path in chain or len(chain) > _DEEPEST_SEE or len(first) > LARGEST_ITEM_BYTES:
            seen = phrases("not_included", name=name, why="it is already here, nested too deeply, or past the limit")
        else:
            inner = cut_to(redact(clean(_read(config, path, chain[0], phrases))), FILE_BYTES, name, phrases)[0]
            seen = _with_seen(config, inner, [*chain, path], phrases)
        first += seen + rest
    return first
