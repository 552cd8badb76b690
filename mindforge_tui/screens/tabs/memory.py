"""The Memory tab: all that is kept, history included, searched as the person types."""

from dataclasses import dataclass
from pathlib import Path

from textual.widget import AwaitMount

from mindforge_tui.memory.brain.place import Brain
from mindforge_tui.memory.brain.read import read_page
from mindforge_tui.memory.brain.write import Writer
from mindforge_tui.memory.recall.chat import Passage
from mindforge_tui.memory.recall.index import Doc
from mindforge_tui.render.hits import about, speaker
from mindforge_tui.render.lines import Line, Style, TextStyle, blocks, line
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.form_dialog import FormDialog, Question
from mindforge_tui.screens.rows import Row, problem_entry
from mindforge_tui.screens.tabs.now_panes.sessions import PastRow
from mindforge_tui.screens.tabs.tab import Tab
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.screens.whole_sessions import open_past
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import one_line
from mindforge_tui.widgets.pane import Listing, PaneEntry, PaneKind
from mindforge_tui.widgets.text import AMPLE, LOOKING, hint, spread, tally

_PAGE_KINDS = ("page", "root")
_ROOM_FOR_AGE = 76
_KIND_CELLS = 8


@dataclass(frozen=True)
class DocRow(Row):
    doc: Doc

    def title(self, ui: UiContext) -> str:
        return self.doc.title if self.doc.kind in _PAGE_KINDS else self.doc.kind.capitalize()

    def preview(self, ui: UiContext) -> list[Line]:
        origin = about(self.doc, ui.snapshot.now, ui.text_style, with_project=True)
        facts = ui.text_style.join(origin, short(self.doc.file, ui.config.home))
        return blocks([line((facts, "dim"))], [line(text) for text in self.doc.text.expandtabs(4).split("\n")])

    def choices(self, ui: UiContext) -> list[Choice]:
        doc = self.doc
        if doc.kind in _PAGE_KINDS:
            return _page_choices(ui, _brain_of(doc), Path(doc.file))
        return [ui.editor_choice(Path(doc.file), doc.line)] if doc.file else []

    def open(self, ui: UiContext) -> None:
        if self.doc.kind not in _PAGE_KINDS:
            super().open(ui)
            return
        from mindforge_tui.screens.page import PageView  # Markdown is slow to load

        brain = _brain_of(self.doc)
        ui.ask(PageView(brain, Path(self.doc.file), ui.text_style, lambda shown: _page_choices(ui, brain, shown)))


@dataclass(frozen=True)
class PassageRow(Row):
    """Something that was said in a past session."""

    passage: Passage

    def title(self, ui: UiContext) -> str:
        return PastRow(self.passage.session).title(ui)

    def preview(self, ui: UiContext) -> list[Line]:
        return blocks(PastRow(self.passage.session).preview(ui), self._what_was_found())

    def choices(self, ui: UiContext) -> list[Choice]:
        return PastRow(self.passage.session).choices(ui)

    def open(self, ui: UiContext) -> None:
        open_past(ui, self.passage.session, self._what_was_found(), self.choices(ui))

    def _what_was_found(self) -> list[Line]:
        said = self.passage.said
        if said is None:
            return []
        heading = line((f"{clock.stamp(said.at)} {speaker(self.passage)}", "accent"))
        return [heading, *map(line, said.text.expandtabs(4).split("\n"))]


def _listing(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    results = snapshot.dashboard.found
    if results is None:
        return Listing([], LOOKING)

    entries = [problem_entry(problem, text_style) for problem in results.problems]
    for doc, snippet, passage in results.hits:
        if passage:
            rows = _chat_rows(doc, snippet, passage, text_style)
            entries.append(PaneEntry((doc.file, doc.id), PassageRow(passage), rows, words=""))
            continue
        rows = _hit_rows(doc, snippet, snapshot.now, text_style)
        entries.append(PaneEntry((doc.file, doc.id), DocRow(doc), rows, words=""))

    when_empty = hint("Notes, pages and past sessions show here.", "a", "to write a page.")
    if results.query:
        when_empty = line(("nothing matches", "dim"))
    if results.total > len(results.hits):
        return Listing(entries, when_empty, f"{len(results.hits)} of {results.total}")
    return Listing(entries, when_empty, tally(results.total))


def _chat_rows(doc: Doc, snippet: str, passage: Passage, text_style: TextStyle) -> list[Line]:
    kind = line((speaker(passage).ljust(_KIND_CELLS), "accent"))
    where = text_style.join(clock.day(doc.at), Path(doc.project).name, one_line(doc.title))
    indent = _KIND_CELLS if text_style.width >= AMPLE else 2
    return [spread(kind, (snippet, ""), (), text_style), spread(line(" " * indent), (where, "dim"), (), text_style)]


def _hit_rows(doc: Doc, snippet: str, now: float, text_style: TextStyle) -> list[Line]:
    ample = text_style.width >= AMPLE
    if text_style.width < _ROOM_FOR_AGE:
        doc = doc._replace(at=0)
    kind = line((doc.kind.ljust(_KIND_CELLS), "accent"))
    facts = line((about(doc, now, text_style, with_project=ample), "dim"))

    title_repeats_text = doc.text.startswith(doc.title.removesuffix("..."))
    if title_repeats_text:
        snippet_style: Style = "dim" if doc.outdated else ""
        return [spread(kind, (snippet, snippet_style), facts, text_style)]

    title_style: Style = "dim" if doc.outdated else "bold"
    rows = [spread(kind, (one_line(doc.title), title_style), facts, text_style)]
    if snippet:
        indent = _KIND_CELLS if ample else 2
        rows.append(spread(line(" " * indent), (snippet, "dim"), (), text_style))
    return rows


def _brain_of(doc: Doc) -> Brain:
    folder = Path(doc.file).parent
    if doc.kind == "page":
        folder = folder.parent
    return Brain(Path(doc.project), folder)


def _page_choices(ui: UiContext, brain: Brain, file: Path) -> list[Choice]:
    choices = [Choice("n", "Update", lambda: _update_page(ui, brain, file))]
    if file.parent == brain.pages:
        choices.append(Choice("x", "Archive", lambda: _archive_page(ui, brain, file)))
    choices.append(ui.editor_choice(file))
    return choices


def _update_page(ui: UiContext, brain: Brain, file: Path) -> AwaitMount:
    from mindforge_tui.screens.page_edit import UpdatePage

    return ui.ask(UpdatePage(ui.config, brain, read_page(brain, file)))


def _archive_page(ui: UiContext, brain: Brain, file: Path) -> AwaitMount:
    def change(answers: list[str]) -> str:
        (reason,) = answers
        Writer(ui.config, brain).archive(file.stem, reason)
        return f"Archived {file.stem}."

    question = Question("Why does it no longer hold?", example="replaced by [[another-page]]")
    return ui.ask(FormDialog(f"Archive {one_line(file.stem)}", [question], change))


def _new_page(ui: UiContext, under_cursor: object) -> AwaitMount:
    from mindforge_tui.screens.page_edit import NewPage

    likeliest_repo = None
    if ui.snapshot.here:
        likeliest_repo = ui.snapshot.here.repo
    elif isinstance(under_cursor, DocRow) and under_cursor.doc.project:
        likeliest_repo = Path(under_cursor.doc.project)
    return ui.ask(NewPage(ui.config, ui.snapshot.project_index.names, likeliest_repo))


MEMORY = Tab((PaneKind("memory", "Memory", _listing, searched=True),), "memory", add=_new_page, adds_in=("memory",))
