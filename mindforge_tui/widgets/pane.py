"""A pane: a list of entries whose cursor stays on its entry through every refresh. Binds j, k, g and G."""

from collections.abc import Callable, Hashable
from itertools import accumulate
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.strip import Strip
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from mindforge_tui.render.lines import Line, TextStyle, line
from mindforge_tui.widgets.text import LOOKING, content, wrapped

if TYPE_CHECKING:
    from mindforge_tui.snapshot import Snapshot

_CURSOR = "►"
_MARGIN = "  "  # the cursor stands in it

# How much an entry needs to be seen. A spare one goes when room is short; a folded one waits until it is asked for.
Need = Literal["in view", "usual", "spare", "folded"]


class PaneEntry(NamedTuple):
    key: Hashable  # finds the entry again after a refresh
    item: object  # its preview, its keys, and what Enter opens
    lines: list[Line]
    words: str  # what the filter searches, uncut
    need: Need = "usual"


class Fold(NamedTuple):
    """The item of the row that stands for the entries that are folded away."""

    label: str
    entries: list[PaneEntry]
    is_open: bool


class Needs(NamedTuple):
    """In rows."""

    in_view: int = 0
    usual: int = 1
    whole: int = 1


class Listing(NamedTuple):
    entries: list[PaneEntry]
    when_empty: Line  # says what would fill it
    tally: str = ""  # beside the pane's title
    footnote: str = ""  # in its bottom border
    fold: str = ""  # what the folded or spare entries are. Without it, spare ones scroll


class PaneKind(NamedTuple):
    id: str
    title: str
    listing: "Callable[[Snapshot, TextStyle], Listing]"
    searched: bool = False  # its entries are what recall found, so the filter leaves them alone


class Pane(OptionList):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"pane--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "cursor_down", "Down"),
        Binding("k", "cursor_up", "Up"),
        Binding("g", "first", "First"),
        Binding("G", "last", "Last"),
    ]

    class Changed(Message):
        """It may need another number of rows."""

    def __init__(self, kind: PaneKind, number: int, text_style: TextStyle, on_move: Callable[[], None]) -> None:
        super().__init__(id=kind.id)
        self._on_move = on_move
        self.kind = kind
        self.entries: list[PaneEntry] = []
        self.needs = Needs()
        self.when_empty = LOOKING
        self.previews = False  # then a click only selects, and a double click opens
        self._number = number
        self._text_style = text_style
        self._snapshot: Snapshot | None = None
        self._filter = ""
        self._unfolded = False
        self._drawn: list[list[Line]] = []  # the lines of each option
        self._first_rows = [0]  # and the row at which each begins
        self._titles = ("", "")

    @property
    def item(self) -> object:
        """What the cursor is on, or None."""
        if self.highlighted is None or self.highlighted >= len(self.entries):
            return None
        return self.entries[self.highlighted].item

    @property
    def key(self) -> Hashable:
        return self.entries[self.highlighted].key if self.item is not None and self.highlighted is not None else None

    def show(self, snapshot: "Snapshot | None", filter: str) -> None:
        self._snapshot = snapshot
        self._filter = filter
        self._draw()

    def toggle_fold(self) -> None:
        self._unfolded = not self._unfolded
        self._draw()

    def watch_highlighted(self, highlighted: int | None) -> None:
        """A message would come a frame too late for the preview to move with the cursor."""
        super().watch_highlighted(highlighted)
        self._on_move()

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        # Room for the scrollbar is always kept, so that its coming and going moves nothing.
        room = max(8, self.size.width - len(_MARGIN) - 1)
        listing = self._listing(room)

        entries = listing.entries
        tally = listing.tally
        terms = self._filter.casefold().split()
        if terms and not self.kind.searched:
            entries = [entry for entry in entries if all(term in entry.words.casefold() for term in terms)]
            tally = f"{len(entries)} of {len(listing.entries)}"
            listing = listing._replace(fold="")
        needs = self._needs_of(entries, listing.fold)
        if listing.fold:
            entries = self._with_fold(entries, listing.fold, needs)
        self.when_empty = listing.when_empty
        self._set_titles(self._text_style.join(f"{self._number} {self.kind.title}", tally), listing.footnote)

        if entries:
            drawn = [entry.lines for entry in entries]
        elif listing.entries:
            drawn = [wrapped(line((f"nothing matches {self._filter}", "dim")), room, hang=False)]
        else:
            drawn = [wrapped(listing.when_empty, room, hang=False)]
        self._replace_entries(entries, drawn)
        if not entries:
            needs = Needs(0, len(drawn[0]), len(drawn[0]))
        if needs != self.needs:
            self.needs = needs
            self.post_message(self.Changed())

    def _needs_of(self, entries: list[PaneEntry], fold: str) -> Needs:
        def rows(*needs: Need) -> int:
            return sum(len(entry.lines) for entry in entries if entry.need in needs)

        listed = rows("in view", "usual")
        if self._unfolded and fold:
            everything = listed + rows("spare", "folded") + bool(rows("spare", "folded"))
            return Needs(rows("in view"), everything, everything)
        usual = listed + bool(fold and rows("spare", "folded"))
        if not fold:
            return Needs(rows("in view"), usual + rows("folded"), listed + rows("spare", "folded"))
        return Needs(rows("in view"), usual, listed + rows("spare") + bool(rows("folded")))

    def _with_fold(self, entries: list[PaneEntry], label: str, needs: Needs) -> list[PaneEntry]:
        folds_spare_ones = self._unfolded or self.size.height < needs.whole
        inside = [entry for entry in entries if entry.need == "folded" or (entry.need == "spare" and folds_spare_ones)]
        if not inside:
            return entries
        first = entries.index(inside[0])
        mark = "-  " if self._unfolded else "+  "
        fold = PaneEntry("fold", Fold(label, inside, self._unfolded), [line((mark + label, "dim"))], "")
        rest = [entry for entry in entries[first:] if self._unfolded or entry not in inside]
        return [*entries[:first], fold, *rest]

    def _listing(self, room: int) -> Listing:
        if self._snapshot is None:
            return Listing([], LOOKING)
        return self.kind.listing(self._snapshot, self._text_style._replace(width=room))

    def _replace_entries(self, entries: list[PaneEntry], drawn: list[list[Line]]) -> None:
        old_keys = [entry.key for entry in self.entries]
        new_keys = [entry.key for entry in entries]
        self.entries = entries
        if drawn == self._drawn and new_keys == old_keys:
            return

        cursor = self._cursor_after(old_keys, new_keys)
        scrolled = self.scroll_y
        self._drawn = drawn
        self._first_rows = list(accumulate(map(len, drawn), initial=0))
        self.set_options(Option(_with_margin(lines), disabled=not entries) for lines in drawn)
        self.scroll_y = scrolled
        if entries:
            self.highlighted = cursor

    def _cursor_after(self, old_keys: list[Hashable], new_keys: list[Hashable]) -> int:
        """On the same entry if that is still listed, or else at the same place."""
        index = self.highlighted or 0
        # Nobody chose the top row of an idle pane, and following it would scroll more urgent ones out of view.
        chosen = index > 0 or self.screen.focused is self
        if chosen and index < len(old_keys) and old_keys[index] in new_keys:
            return new_keys.index(old_keys[index])
        return min(index, len(new_keys) - 1)

    def _set_titles(self, title: str, footnote: str) -> None:
        if (title, footnote) == self._titles:
            return
        self._titles = (title, footnote)
        self.border_title = Content(title)
        self.border_subtitle = Content(footnote) if footnote else None

    def render_line(self, y: int) -> Strip:
        """The cursor is a mark as well as a colour, for terminals that have none.

        It is put on the finished row, since changing an option would have the whole list drawn anew.
        """
        strip = super().render_line(y)
        if not self.has_focus or self.highlighted is None or not self.entries:
            return strip
        if self._first_rows[self.highlighted] != self.scroll_offset.y + y:
            return strip
        colour = Style(color=self.get_component_rich_style("pane--cursor").color)
        (blank,) = strip.crop(0, 1)
        mark = Segment(_CURSOR, Style.combine([blank.style or colour, colour]))
        return Strip([mark, *strip.crop(1)], strip.cell_length)

    def on_click(self, event: events.Click) -> None:
        clicked = event.style.meta.get("option")
        if clicked is None or clicked >= len(self.entries) or isinstance(self.entries[clicked].item, Fold):
            return
        if self.previews and event.chain == 1:
            event.prevent_default()
            self.highlighted = clicked


def _with_margin(lines: list[Line]) -> Content:
    return content(line(_MARGIN, *spans) for spans in lines)
