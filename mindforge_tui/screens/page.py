"""A brain page: its truth as Markdown, beside its timeline."""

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
from mindforge_tui.render.lines import Line, TextStyle, blocks, line, title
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


class PageView(Dialog[str]):
    """A link opens in its place, and Esc goes back along the way that was taken."""

    CLOSE: ClassVar[Key] = ("esc", "Back")
    BINDINGS: ClassVar[list[BindingType]] = [
        *Detail.BINDINGS,
        # With priority, so that the letters typed next go into the dialog that opens.
        *(Binding(key, f"choose('{key}')", priority=True) for key in "nxe"),
    ]

    def __init__(
        self, brain: Brain, file: Path, text_style: TextStyle, choices: Callable[[Path], list[Choice]]
    ) -> None:
        super().__init__(one_line(file.stem), [])
        self._brain, self._trail, self._text_style, self._choices = brain, [file], text_style, choices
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
        in_background(self, lambda: read_page(self._brain, file), self._show, self.say)

    def _show(self, page: Page) -> None:
        if page.file != self._trail[-1] or page == self._page:
            return
        self._page = page
        self._links = links_in("\n".join([page.truth, *(entry.summary for entry in page.timeline)]))
        self.query_one("#frame").border_title = Content(page.id)
        facts = self._text_style.join(page.category, page.status, ", ".join(page.tags))
        self.query_one("#facts", Prose).show([title(page.title), line((facts, "accent"))])
        self.query_one(Markdown).update(self._with_links(page.truth))
        self.query_one("#timeline", Prose).show(self._beside(page))
        follow = [(f"1-{min(9, len(self._links))}".removesuffix("-1"), "Follow")] if self._links else []
        self.query_one(KeyBar).show([*follow, *((choice.key, choice.label) for choice in self._choices(page.file))])
        self.say(page.trouble)

    def _with_links(self, truth: str) -> str:
        def linked(match: re.Match[str]) -> str:
            name = one_line(match[1] or "")
            in_code = any(fence.start <= match.start() < fence.end for fence in fences)
            if in_code or name not in self._links:
                return match[0]
            return f"[{name}](#{self._links.index(name)})"

        shown = truth[:_MOST_CHARS]
        fences = list(fences_in(shown))
        shown = re.sub(r"`[^`\n]*`|\[\[([^\[\]|\n]+)\]\]", linked, shown)
        if len(truth) > _MOST_CHARS:
            shown += "\n\n*The rest is in the file: press e.*"
        return shown

    def _beside(self, page: Page) -> list[Line]:
        links = [line((f"  {at if at < 10 else ' '}  ", "accent"), name) for at, name in enumerate(self._links, 1)]
        entries = []
        for entry in reversed(page.timeline[-_MOST_ENTRIES:]):
            when = self._text_style.join(entry.time[:16].replace("T", " "), entry.kind)
            entries += [line((when, "warn" if entry.kind == "reversal" else "dim")), line(f"  {entry.summary}")]
        if (more := len(page.timeline) - _MOST_ENTRIES) > 0:
            entries.append(line((f"and {more} earlier", "dim")))
        return blocks([title("Links"), *links] if links else [], [title("Timeline"), *entries] if entries else [])

    @on(Markdown.LinkClicked)
    def _clicked(self, event: Markdown.LinkClicked) -> None:
        if event.href[:1] == "#" and event.href[1:].isdecimal():
            self._follow(int(event.href[1:]))

    def on_key(self, event: events.Key) -> None:
        if event.key.isdecimal() and event.key != "0":
            self._follow(int(event.key) - 1)

    async def action_choose(self, key: str) -> None:
        opened = next((choice.act() for choice in self._choices(self._trail[-1]) if choice.key == key), None)
        if isinstance(opened, AwaitMount):
            await opened
        self.reload()

    def _follow(self, at: int) -> None:
        for name in self._links[at : at + 1]:
            try:
                file = find_page(self._brain, name)
                file = self._brain.folder / file.name if name in ROOTS and not file.exists() else file
                if not file.exists():
                    raise Failure(f"there is no page {name}")
            except Failure as failure:
                self.say(str(failure))
            else:
                self._trail.append(file)
                self.action_scroll("home")
                self.reload()

    def action_close(self) -> None:
        if self._trail[1:]:
            self._trail.pop()
            self.reload()
        else:
            super().action_close()
