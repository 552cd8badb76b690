"""The dialogs in which a brain page is created or updated."""

from pathlib import Path

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, Select

from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.config.config import Config
from mindforge_tui.memory.brain.header import split_list
from mindforge_tui.memory.brain.page import CATEGORIES, PLACEHOLDER, Page
from mindforge_tui.memory.brain.place import Brain, find_brain
from mindforge_tui.memory.brain.read import ROOT, read_page
from mindforge_tui.memory.brain.wiring import start_brain
from mindforge_tui.memory.brain.write import Writer, id_for
from mindforge_tui.screens.dialog import label
from mindforge_tui.screens.text_dialog import TextDialog
from mindforge_tui.widgets.field import Field
from mindforge_tui.widgets.text_box import TextBox

_TAGS_LABEL = "Tags: words that bring it up in a prompt"
_SOURCE = "mindforge dashboard"  # of an entry in the page's timeline


class NewPage(TextDialog):
    def __init__(self, config: Config, repo_names: dict[Path, str], likeliest_repo: Path | None) -> None:
        super().__init__("New page", first_field="#title", first_text="")
        self._config = config
        self._repo_names = repo_names
        self._likeliest_repo = likeliest_repo

    def body(self) -> ComposeResult:
        yield label("Title")
        yield Field(example="e.g. Jobs wait in Postgres", id="title")
        yield label("Truth, in Markdown")
        yield TextBox("", "the conclusion first, then why")
        yield label(_TAGS_LABEL)
        yield Field(example="e.g. queue, worker", id="tags")
        categories = [(Content(category), category) for category in CATEGORIES]
        yield label("Category")
        yield Select(categories, value="decision", allow_blank=False, compact=True, id="category")
        yield label("In the brain of; one is started if there is none")
        yield Select(self._repo_options(), allow_blank=False, compact=True, id="repo")

    def _repo_options(self) -> list[tuple[Content, str]]:
        if not self._repo_names:
            return [(Content("no repo was found"), "")]
        repos = sorted(self._repo_names, key=lambda repo: repo != self._likeliest_repo)
        return [(Content(self._repo_names[repo]), str(repo)) for repo in repos]

    def action_save(self) -> None:
        title = self.query_one("#title", Input).value
        repo = str(self.query_one("#repo", Select).value)
        page = Page(
            file=Path(),
            id=id_for(title),
            title=title,
            category=str(self.query_one("#category", Select).value),
            status="active",
            tags=split_list(self.query_one("#tags", Input).value),
            truth=self.text,
        )
        self.save(lambda: self._create(page, repo))

    def _create(self, page: Page, repo: str) -> str:
        if not repo:
            raise BadInput("a page needs a repo")
        if not page.title.strip():
            raise BadInput("a page needs a title")
        brain = find_brain(Path(repo), self._config.trust)
        if not brain.populated:
            start_brain(self._config, brain)
        Writer(self._config, brain).create(page, _SOURCE)
        return f"Created {page.id}."


class UpdatePage(TextDialog):
    def __init__(self, config: Config, brain: Brain, page: Page) -> None:
        super().__init__(f"Update {page.id}", first_field="TextArea", first_text=page.truth.replace(PLACEHOLDER, ""))
        self._config = config
        self._brain = brain
        self._page = page

    def body(self) -> ComposeResult:
        yield label("Truth, in Markdown")
        yield TextBox(self.first_text, "the conclusion first, then why")
        if self._page.category != ROOT:
            yield label("Why it changed")
            yield Field(example="one line for the timeline", id="reason")
            yield label(_TAGS_LABEL)
            yield Field(", ".join(self._page.tags), id="tags", replace=False)

    def action_save(self) -> None:
        truth = self.text
        typed = {field.id: field.value for field in self.query(Input)}
        reason = typed.get("reason", "")
        tags = split_list(typed.get("tags", ""))
        self.save(lambda: self._update(truth, reason, tags))

    def _update(self, truth: str, reason: str, tags: tuple[str, ...]) -> str:
        page = self._page
        name = page.file.stem
        writer = Writer(self._config, self._brain)
        if page.category == ROOT:
            if read_page(self._brain, page.file).truth != page.truth:
                raise Failure("the page was also changed on disk; nothing was written, and your text is still here")
            writer.update_root(name, truth)
        elif truth.strip() != self.first_text:
            if not reason.strip():
                raise BadInput("say why it changed")
            writer.update_truth(name, truth, reason, _SOURCE, was=page.truth)
        elif reason.strip():
            writer.append(name, "note", reason, _SOURCE)
        if tags != page.tags:
            writer.set_tags(name, tags)
        return f"Updated {page.id}."
