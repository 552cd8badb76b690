"""The help text that ? shows, built from the real bindings."""

from collections.abc import Iterable, Sequence

from textual.binding import Binding, BindingType

from mindforge_tui.render.lines import Line, blocks, line, title
from mindforge_tui.screens.wrap import WrapDialog
from mindforge_tui.widgets.bars import Key, key_name
from mindforge_tui.widgets.pane import Pane

_MARKS = (
    ("!", "urgent: it can lose work, leak a secret or leave a guard off"),
    ("!!", "urgent, and on its third day"),
    ("?", "could not look"),
    ("+", "more rows; Enter unfolds them"),
)


def _described(bindings: Iterable[BindingType]) -> list[Key]:
    keys = []
    for binding in bindings:
        if isinstance(binding, Binding) and binding.description:
            keys.append((key_name(binding), binding.tooltip or binding.description))
    return keys


def _section(name: str, keys: Sequence[Key]) -> list[Line]:
    if not keys:
        return []
    return [title(name), *(line((f"  {key:<7}", "accent"), text) for key, text in keys)]


def help_lines(pane_title: str, row_keys: Sequence[Key], bindings: Iterable[BindingType]) -> list[Line]:
    taken = {key for key, _ in row_keys}
    everywhere = [(key, text) for key, text in _described(bindings) if key not in taken]
    return blocks(
        _section(f"In {pane_title}", [(key, text) for key, text in row_keys if text]),
        _section("Everywhere", everywhere),
        _section("Moving (or the arrows)", _described(Pane.BINDINGS)),
        _section("In the wrap dialog", _described(WrapDialog.BINDINGS)),
        _section("Marks", _MARKS),
    )
