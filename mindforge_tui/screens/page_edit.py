"""The dialogs in which a brain page is created or updated."""

from pathlib import Path

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, Select, TextArea

from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.config.config import Config
from mindforge_tui.memory.brain.header import split_list
from mindforge_tui.memory.brain.page import CATEGORIES, PLACEHOLDER, Page
from mindforge_tui.memory.brain.place import Brain, find_brain
from mindforge_tui.memory.brain.read import ROOT, read_page
from mindforge_tui.memory.brain.wiring import start_brain
from mindforge_tui.memory.brain.write import Writer, id_for
from mindforge_tui.screens.text_dialog import TextDialog, label
from mindforge_tui.widgets.field import Field
from mindforge_tui.widgets.text_box import Lines

_TAGS = "Tags: words that bring it up in a prompt"


class NewPage(TextDialog):
    def __init__(self, config: Config, repos: dict[Path, str], likeliest: Path | None) -> None:
        super().__init__("New page", "#title", "")
        self._config, self._repos = config, sorted(repos.items(), key=lambda each: each[0] != likeliest)

    def body(self) -> ComposeResult:
        yield from (label("Title"), Field(example="e.g. Jobs wait in Postgres", id="title"))
        yield from (label("Truth, in Markdown"), Lines("", "the conclusion first, then why"))
        yield from (label(_TAGS), Field(example="e.g. queue, worker", id="tags"))
        categories = [(Content(each), each) for each in CATEGORIES]
        yield from (label("Category"), Select(categories, value="decision", allow_blank=False, compact=True, id="kind"))
        project_index = [(Content(name), str(path)) for path, name in self._repos] or [
            (Content("no repo was found"), "")
        ]
        yield label("In the brain of; one is started if there is none")
        yield Select(project_index, allow_blank=False, compact=True, id="place")

    def action_save(self) -> None:
        title, tags = (field.value for field in self.query(Input))
        category, place = (str(choice.value) for choice in self.query(Select))
        page = Page(Path(), id_for(title), title, category, "active", split_list(tags), truth=self.text)

        def change() -> str:
            if not (place and title.strip()):
                raise BadInput("a page needs a title" if place else "a page needs a repo")
            if not (brain := find_brain(Path(place))).populated:
                start_brain(self._config, brain)
            Writer(self._config, brain).create(page, "mindforge dashboard")
            return f"Created {page.id}."

        self.save(change)


class UpdatePage(TextDialog):
    def __init__(self, config: Config, brain: Brain, page: Page) -> None:
        super().__init__(f"Update {page.id}", "TextArea", page.truth.replace(PLACEHOLDER, ""))
        self._config, self._brain, self._page = config, brain, page

    def body(self) -> ComposeResult:
        yield from (label("Truth, in Markdown"), Lines(self.first_text, "the conclusion first, then why"))
        if self._page.category != ROOT:
            yield from (label("Why it changed"), Field(example="one line for the timeline", id="reason"))
            yield from (label(_TAGS), Field(", ".join(self._page.tags), id="tags", replace=False))

    def action_save(self) -> None:
        page, truth = self._page, self.query_one(TextArea).text
        typed = {field.id: field.value for field in self.query(Input)}

        def change() -> str:
            writer, id = Writer(self._config, self._brain), page.file.stem
            if page.category == ROOT:
                if read_page(self._brain, page.file).truth != page.truth:
                    raise Failure("the page was also changed on disk; nothing was written, and your text is still here")
                writer.update_root(id, truth)
            elif truth.strip() != self.first_text:
                if not typed["reason"].strip():
                    raise BadInput("say why it changed")
                writer.update_truth(id, truth, typed["reason"], "mindforge dashboard", was=page.truth)
            elif typed["reason"].strip():
                writer.append(id, "note", typed["reason"], "mindforge dashboard")
            if (tags := split_list(typed.get("tags", ""))) != page.tags:
                writer.set_tags(id, tags)
            return f"Updated {page.id}."

        self.save(change)
