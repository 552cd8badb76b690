"""The line that says what the tool has saved this week, and the evidence that each of its numbers opens."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from mindforge_tui.render.lines import UNICODE, Line, TextStyle, blocks, line, section
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.snapshot.saved import WEEKS_CHARTED, Occasion, Saved
from mindforge_tui.system import clock
from mindforge_tui.text.text import count, some
from mindforge_tui.widgets.bars import Piece
from mindforge_tui.widgets.text import cells

_MOST_LISTED = 40
_BARS = "▁▂▃▄▅▆▇█"
_ASCII_BARS = "_.:-=+*#"


def saved_pieces(ui: UiContext, room: int) -> list[Piece]:
    """The fullest wording that fits."""
    saved = ui.snapshot.dashboard.saved
    arrived, stopped, repeated = (len(saved.in_week(each)) for each in (saved.arrived, saved.stopped, saved.repeated))
    before = len(saved.in_week(saved.repeated, 1))
    rules = f"{count(arrived, 'rule')} arrived"
    calls = f"{count(stopped, 'call')} stopped"
    how_often = "once" if repeated == 1 else count(repeated, "time")
    in_full = f"you repeated yourself {how_often} (last week {before})"
    compared = f"{count(repeated, 'repeat')} (was {before})"
    alone = count(repeated, "repeat")
    is_counted = ui.snapshot.settings.history or bool(saved.repeated)
    if not is_counted:
        in_full = "repeats are counted once history is on"
        compared = "no history"
        alone = "no history"
    wordings = (
        ("This week: ", rules, calls, in_full),
        ("This week: ", rules, calls, compared),
        ("Week: ", f"{arrived} arrived", f"{stopped} stopped", compared),
        ("", f"{arrived} arrived", f"{stopped} stopped", alone),
    )
    pieces: list[Piece] = []
    for opening, *numbers in wordings:
        pieces = [Piece(line((opening, "dim")), partial(show_week, ui))]
        for part, text in enumerate(numbers):
            pieces += [Piece(line((f" {ui.text_style.dot} ", "dim")))] if part else []
            pieces.append(Piece(line(text), partial(show_week, ui, part)))
        if opening and is_counted:
            pieces.append(Piece(line((f"  {_chart(saved, ui.text_style)}", "accent")), partial(show_week, ui, 2)))
        if sum(cells(piece.spans) for piece in pieces) <= room:
            break
    return pieces


def show_week(ui: UiContext, only: int | None = None) -> None:
    """`only` is the place of one of the line's three numbers."""

    def lines() -> list[Line]:
        saved = ui.snapshot.dashboard.saved
        parts = [
            _part(saved, "Rules that arrived", saved.arrived),
            _part(saved, "Calls and replies that were stopped", saved.stopped),
            _part(saved, "You repeated yourself", saved.repeated) + _chart_lines(saved, ui.snapshot.settings.history),
        ]
        return blocks(*reversed(parts)) if only is None else parts[only]

    ui.show("The last seven days", lines)


def _part(saved: Saved, heading: str, occasions: Sequence[Occasion]) -> list[Line]:
    this_week = saved.in_week(occasions)
    most_often = Counter(each.what for each in this_week if each.what).most_common()
    lines = [line((f"  {some([f'{name} {times}' for name, times in most_often], 8)}", "dim"))] if most_often else []
    for each in this_week[:_MOST_LISTED]:
        when = f"  {clock.weekday(each.at)} {clock.minute(each.at)}  "
        lines.append(line((when, "dim"), (f"{each.what}  " if each.what else "", "accent"), each.text))
    if len(this_week) > _MOST_LISTED:
        lines.append(line((f"  and {len(this_week) - _MOST_LISTED} earlier", "dim")))
    counted = f"{heading}: {len(this_week)} (the week before: {len(saved.in_week(occasions, 1))})"
    return section(counted, lines or [line(("  none", "dim"))])


def _by_week(saved: Saved) -> list[int]:
    return [len(saved.in_week(saved.repeated, weeks_ago)) for weeks_ago in reversed(range(WEEKS_CHARTED))]


def _chart(saved: Saved, text_style: TextStyle) -> str:
    bars = _BARS if text_style.more == UNICODE.more else _ASCII_BARS
    counts = _by_week(saved)
    most = max(*counts, 3)
    return "".join(bars[-(-number * (len(bars) - 1) // most)] for number in counts)


def _chart_lines(saved: Saved, has_history: bool) -> list[Line]:
    lines = [line((f"  The chart has the last {WEEKS_CHARTED} weeks: {', '.join(map(str, _by_week(saved)))}.", "dim"))]
    if not has_history:
        lines.append(line(("  Without history, only corrections that a rule covers are counted.", "dim")))
    return lines
