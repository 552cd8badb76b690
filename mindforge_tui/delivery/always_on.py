"""What an assistant should hold all the time: standing orders, and the instruction files that it would miss."""

import os
from pathlib import Path

from mindforge_tui.assistants.instruction_files import L2_NAMES, down_to, existing, with_imports
from mindforge_tui.assistants.registry import all_assistants
from mindforge_tui.config.config import Config
from mindforge_tui.config.trust import lies_inside
from mindforge_tui.delivery.items import Item, quoted_if_like_ours
from mindforge_tui.privacy.secrets import redact, secrets_in
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.sizes import LARGEST_ITEM_BYTES, cut_to
from mindforge_tui.system.files import read_text, repo_top, text_or_empty
from mindforge_tui.system.paths import expand, short
from mindforge_tui.text.text import clean, content_lines, one_line

FILE_BYTES = 4096

_FORGE = "FORGE.md"
_NOT_LOADED = "not loaded by the client"
_DEEPEST_SEE = 3
_MOST_INCLUDED = 20


def order_items(config: Config, phrases: Phrases) -> tuple[list[Item], list[Item]]:
    """The orders with, if some are past the cap, the line that says so; and those past the cap."""
    path = config.state / "always.txt"
    orders = []
    for _, line in content_lines(text_or_empty(path)):
        order = one_line(line)
        text, cut = cut_to(order, FILE_BYTES, str(path), phrases)
        orders.append(Item("order", order[:60], phrases("order", text=text), cut=cut))
    most = config.settings.always_max
    if len(orders) <= most:
        return orders, []
    notice = Item("order", "the count of those left out", phrases("more_orders", count=len(orders) - most, most=most))
    return [*orders[:most], notice], orders[most:]


def file_items(config: Config, loaded: list[Path], own_global_file: Path, phrases: Phrases) -> list[Item]:
    """The nearest first. Nothing that the client has `loaded` is among them, under whatever name."""
    files = _FileItems(config, phrases, {text_or_empty(path).strip() for path in loaded})
    global_file = _missed_global_file(config, loaded, own_global_file)
    if global_file:
        files.add_with_imports(global_file, LARGEST_ITEM_BYTES, is_anothers=global_file != own_global_file)
    for path in reversed(forge_files(config)):
        files.add_forge(path)
    project_file = _missed_project_file(config, loaded)
    if project_file:
        files.add_with_imports(project_file, FILE_BYTES)
    return files.items


def forge_files(config: Config) -> list[Path]:
    """From the weakest to the strongest."""
    top = config.home if config.cwd.is_relative_to(config.home) else Path(config.cwd.anchor)
    personal = existing([config.folder, config.home / ".isonforge"], _FORGE)[:1]
    return list(dict.fromkeys([*personal, *existing(down_to(config.cwd, top), _FORGE)]))


def _missed_global_file(config: Config, loaded: list[Path], own: Path) -> Path | None:
    """A client with none of its own is sent another's."""
    if text_or_empty(own).strip():
        return None if own in loaded else own
    for client in all_assistants():
        path = client.global_file(config)
        if text_or_empty(path).strip():
            return path
    return None


def _missed_project_file(config: Config, loaded: list[Path]) -> Path | None:
    top = repo_top(config.cwd)
    if top is None or top == config.home:
        return None
    if any(path.name in L2_NAMES and path.is_relative_to(top) for path in loaded):
        return None
    present = existing([top], *(name for name in L2_NAMES if name != _FORGE))
    return present[0] if present else None


class _FileItems:
    def __init__(self, config: Config, phrases: Phrases, known_texts: set[str]) -> None:
        self.items: list[Item] = []
        self._config = config
        self._phrases = phrases
        self._known_texts = known_texts

    def add_with_imports(self, path: Path, most_bytes: int, *, is_anothers: bool = False) -> None:
        """Standing in for the client, we follow `@path` as it would have. Another's secrets were not meant for it."""
        for file in with_imports([path], self._config.home)[:_MOST_INCLUDED]:
            text = self._new_text(file, named_by=path)
            if not text:
                continue
            if file != path or (is_anothers and secrets_in(text)):
                text = redact(text)
            name = short(file, self._config.home)
            text, cut = cut_to(self._as_sent(clean(text), path), most_bytes, name, self._phrases)
            self.items.append(Item("file", name, self._phrases("file", path=name, text=text), _NOT_LOADED, cut=cut))

    def add_forge(self, path: Path) -> None:
        text = self._new_text(path, named_by=path)
        if not text:
            return
        name = short(path, self._config.home)
        text, cut_alone = cut_to(clean(text), FILE_BYTES, name, self._phrases)
        text = self._as_sent(self._with_seen(text, [path]), path)
        text, cut_with_others = cut_to(text, LARGEST_ITEM_BYTES, name, self._phrases)
        cut = cut_alone or cut_with_others
        self.items.append(Item("file", name, self._phrases("forge", path=name, text=text), _NOT_LOADED, cut=cut))

    def _new_text(self, path: Path, named_by: Path) -> str:
        """Empty if the assistant has it already."""
        text = self._read(path, named_by)
        if text in self._known_texts:
            return ""
        self._known_texts.add(text)
        return text

    def _read(self, path: Path, named_by: Path) -> str:
        name = short(path, self._config.home)
        if not self._may_reach(path, named_by):
            return self._phrases("not_included", name=name, why="it is outside this repository")
        text = read_text(path)
        if isinstance(text, str):
            return text.strip()
        return self._phrases("not_included", name=name, why=text.why if text else "there is no such file")

    def _may_reach(self, path: Path, named_by: Path) -> bool:
        """A repository's file reaches only that repository: a clone must not be able to send the model your keys."""
        repo = self._repo_of(named_by)
        return repo is None or lies_inside(path, repo)

    def _repo_of(self, file: Path) -> Path | None:
        """None for a file of the person's own."""
        repo = repo_top(file.parent)
        if repo is None or self._config.home.is_relative_to(repo) or file.is_relative_to(self._config.folder):
            return None
        return repo

    def _as_sent(self, text: str, file: Path) -> str:
        return quoted_if_like_ours(text) if self._repo_of(file) else text

    def _with_seen(self, text: str, chain: list[Path]) -> str:
        """Each `{see FILE}` becomes that file. `chain` leads from the FORGE.md to the file that `text` is from."""
        result, *pieces = text.split("{see ", _MOST_INCLUDED)
        for piece in pieces:
            name, closed, rest = piece.partition("}")
            if not closed or "\n" in name or result.endswith("`"):
                result += "{see " + piece
            else:
                result += self._seen(name.strip(), chain, len(result)) + rest
        return result

    def _seen(self, name: str, chain: list[Path], length_so_far: int) -> str:
        if name.startswith("~"):
            path = expand(name, self._config.home)
        else:
            path = Path(os.path.normpath(chain[-1].parent / name))
        if path in chain or len(chain) > _DEEPEST_SEE or length_so_far > LARGEST_ITEM_BYTES:
            why = "it is already here, nested too deeply, or past the limit"
            return self._phrases("not_included", name=name, why=why)
        text = redact(clean(self._read(path, named_by=chain[0])))
        text, _ = cut_to(text, FILE_BYTES, name, self._phrases)
        return self._with_seen(text, [*chain, path])
