"""The keys of a hit in the Memory tab (Enter, n, x, e, a), and what they do."""

from pathlib import Path

from textual.widget import AwaitMount

from mindforge_tui.history.database import open_history
from mindforge_tui.history.done import done_in
from mindforge_tui.history.said import said_in
from mindforge_tui.memory.brain.place import Brain
from mindforge_tui.memory.brain.read import read_page
from mindforge_tui.memory.brain.write import Writer
from mindforge_tui.memory.recall.chat import Passage
from mindforge_tui.memory.recall.index import Doc
from mindforge_tui.render.history import session_lines
from mindforge_tui.render.hits import about, speaker
from mindforge_tui.render.lines import BLANK, Line, line
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.form_dialog import FormDialog, Question
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.system import clock
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import one_line

_PAGE_KINDS = ("page", "root")


def _brain_of(doc: Doc) -> Brain:
    folder = Path(doc.file).parent
    if doc.kind == "page":
        folder = folder.parent
    return Brain(Path(doc.project), folder)


def doc_choices(ui: UiContext, doc: Doc) -> list[Choice]:
    if doc.kind in _PAGE_KINDS:
        return _page_choices(ui, _brain_of(doc), Path(doc.file))
    if doc.file:
        return [ui.editor_choice(Path(doc.file), doc.line)]
    return []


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


def open_doc(ui: UiContext, doc: Doc) -> None:
    if doc.kind in _PAGE_KINDS:
        _open_page(ui, _brain_of(doc), Path(doc.file))
        return
    origin = about(doc, ui.snapshot.now, ui.text_style, with_project=True)
    facts = ui.text_style.join(origin, short(doc.file, ui.config.home))
    lines = [line((facts, "dim")), BLANK]
    lines += [line(text) for text in doc.text.expandtabs(4).split("\n")]
    ui.show(doc.kind.capitalize(), lambda: lines, *doc_choices(ui, doc))


def open_passage(ui: UiContext, passage: Passage) -> None:
    """What was found, whole, and then its session."""
    session, found = passage

    def read() -> list[Line]:
        with open_history(ui.config) as history:
            said = said_in(history, session.number)
            done = done_in(history, session.number)
        whole = session_lines(session, said, done, ui.text_style)
        if found is None:
            return whole
        heading = line((f"{clock.stamp(found.at)} {speaker(passage)}", "accent"))
        return [heading, *map(line, found.text.expandtabs(4).split("\n")), BLANK, *whole]

    ui.in_background(read, lambda lines: ui.show("Past session", lambda: lines))


def _open_page(ui: UiContext, brain: Brain, file: Path) -> None:
    from mindforge_tui.screens.page import PageView  # Markdown is slow to load

    ui.ask(PageView(brain, file, ui.text_style, lambda shown: _page_choices(ui, brain, shown)))


def new_page(ui: UiContext, under_cursor: object) -> AwaitMount:
    from mindforge_tui.screens.page_edit import NewPage

    likeliest_repo = None
    if ui.snapshot.here:
        likeliest_repo = ui.snapshot.here.repo
    elif isinstance(under_cursor, Doc) and under_cursor.project:
        likeliest_repo = Path(under_cursor.project)
    return ui.ask(NewPage(ui.config, ui.snapshot.project_index.names, likeliest_repo))
