"""A brain page: its truth as Markdown, beside its timeline. 1 to 9 follow its links."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content
from textual.widget import AwaitMount
from textual.widgets import Markdown

from mindforge_tui.base.errors import Failure
from mindforge_tui.memory.brain.page import Page, links_in
from mindforge_tui.memory.brain.place import ROOTS, Brain
from mindforge_tui.memory.brain.read import find_page, read_page
from mindforge_tui.render.lines import Line, Style, TextStyle, blocks, line, title
from mindforge_tui.screens.background import in_background
from mindforge_tui.screens.detail import Choice, Detail
from mindforge_tui.screens.dialog import Dialog
from mindforge_tui.text.fences import fences_in
from mindforge_tui.text.text import one_line
from mindforge_tui.widgets.bars import Key, KeyBar
from mindforge_tui.widgets.prose import Prose

_SIDE_BY_SIDE = 84
_MOST_CHARS = 30_000
_MOST_ENTRIES = 200
_NUMBERED_LINKS = 9
# Code is matched too, so that a link inside it is passed over.
_CODE_OR_LINK = r"`[^`\n]*`|\[\[(?P<name>[^\[\]|\n]+)\]\]"


class PageView(Dialog[str]):
    """A link opens in its place, and Esc goes back along the way that was taken."""

    CLOSE: ClassVar[Key] = ("esc", "Back")
    BINDINGS: ClassVar[list[BindingType]] = [
        *Detail.BINDINGS,
        # With priority, so that the letters typed next go into the dialog that opens.
        *(Binding(key, f"choose('{key}')", priority=True) for key in ("n", "x", "e")),
    ]

    def __init__(
        self, brain: Brain, file: Path, text_style: TextStyle, choices_for: Callable[[Path], list[Choice]]
    ) -> None:
        super().__init__(one_line(file.stem), [])
        self._brain = brain
        self._text_style = text_style
        self._choices_for = choices_for
        self._trail = [file]  # the last is shown
        self._page: Page | None = None
        self._links: list[str] = []

    def body(self) -> ComposeResult:
        yield Prose(id="facts")
        with Container(id="halves"):
            yield Markdown(open_links=False)
            yield Prose(id="timeline")

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width >= _SIDE_BY_SIDE, "wide")

    def on_screen_resume(self) -> None:
        self.reload()

    def reload(self) -> None:
        file = self._trail[-1]
        in_background(self, lambda: read_page(self._brain, file), self._show, self.show_problem)

    def _show(self, page: Page) -> None:
        if page.file != self._trail[-1] or page == self._page:
            return
        self._page = page
        self._links = links_in("\n".join([page.truth, *(entry.summary for entry in page.timeline)]))
        self.query_one("#frame").border_title = Content(page.id)
        facts = self._text_style.join(page.category, page.status, ", ".join(page.tags))
        self.query_one("#facts", Prose).show([title(page.title), line((facts, "accent"))])
        self.query_one(Markdown).update(self._with_links(page.truth))
        self.query_one("#timeline", Prose).show(blocks(self._link_lines(), self._timeline_lines(page)))
        self.query_one(KeyBar).show(self._page_keys(page))
        self.show_problem(page.trouble)

    def _page_keys(self, page: Page) -> list[Key]:
        keys = []
        if len(self._links) == 1:
            keys.append(("1", "Follow"))
        elif self._links:
            keys.append((f"1-{min(_NUMBERED_LINKS, len(self._links))}", "Follow"))
        keys += [(choice.key, choice.label) for choice in self._choices_for(page.file)]
        return keys

    def _with_links(self, truth: str) -> str:
        """With each [[link]] as a Markdown link to its place in the list of links."""
        shown = truth[:_MOST_CHARS]
        fences = list(fences_in(shown))

        def linked(match: re.Match[str]) -> str:
            name = one_line(match["name"] or "")
            in_code = any(fence.start <= match.start() < fence.end for fence in fences)
            if in_code or name not in self._links:
                return match.group()
            return f"[{name}](#{self._links.index(name)})"

        shown = re.sub(_CODE_OR_LINK, linked, shown)
        if len(truth) > _MOST_CHARS:
            shown += "\n\n*The rest is in the file: press e.*"
        return shown

    def _link_lines(self) -> list[Line]:
        if not self._links:
            return []
        lines = [title("Links")]
        for number, name in enumerate(self._links, 1):
            key = str(number) if number <= _NUMBERED_LINKS else " "
            lines.append(line((f"  {key}  ", "accent"), name))
        return lines

    def _timeline_lines(self, page: Page) -> list[Line]:
        if not page.timeline:
            return []
        lines = [title("Timeline")]
        for entry in reversed(page.timeline[-_MOST_ENTRIES:]):
            minute = entry.time[:16].replace("T", " ")
            style: Style = "warn" if entry.kind == "reversal" else "dim"
            lines.append(line((self._text_style.join(minute, entry.kind), style)))
            lines.append(line(f"  {entry.summary}"))
        earlier = len(page.timeline) - _MOST_ENTRIES
        if earlier > 0:
            lines.append(line((f"and {earlier} earlier", "dim")))
        return lines

    @on(Markdown.LinkClicked)
    def _clicked(self, event: Markdown.LinkClicked) -> None:
        index = event.href.removeprefix("#")
        if event.href.startswith("#") and index.isdecimal():
            self._follow(int(index))

    def on_key(self, event: events.Key) -> None:
        if event.key.isdecimal() and event.key != "0":
            self._follow(int(event.key) - 1)

    async def action_choose(self, key: str) -> None:
        choices = {choice.key: choice for choice in self._choices_for(self._trail[-1])}
        if key in choices:
            result = choices[key].act()
            if isinstance(result, AwaitMount):
                await result
        self.reload()

    def _follow(self, index: int) -> None:
        if not 0 <= index < len(self._links):
            return
        try:
            file = self._file_of(self._links[index])
        except Failure as failure:
            self.show_problem(str(failure))
            return
        self._trail.append(file)
        self.action_scroll("home")
        self.reload()

    def _file_of(self, name: str) -> Path:
        file = find_page(self._brain, name)
        if name in ROOTS and not file.exists():
            file = self._brain.folder / file.name
        if not file.exists():
            raise Failure(f"there is no page {name}")
        return file

    def action_close(self) -> None:
        if len(self._trail) > 1:
            self._trail.pop()
            self.reload()
        else:
            super().action_close()
