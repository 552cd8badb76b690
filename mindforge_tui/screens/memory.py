"""What can be done with something that was recalled. The page dialogs load Markdown, so they wait until needed."""

from pathlib import Path

from textual.widget import AwaitMount

from mindforge_tui.memory.brain.place import Brain
from mindforge_tui.memory.brain.read import read_page
from mindforge_tui.memory.brain.write import Writer
from mindforge_tui.memory.recall.index import Doc
from mindforge_tui.render.hits import about
from mindforge_tui.render.lines import BLANK, line
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.form_dialog import FormDialog, Question
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import one_line

_PAGES = ("page", "root")


def _brain_of(doc: Doc) -> Brain:
    file = Path(doc.file)
    return Brain(Path(doc.project), file.parent.parent if doc.kind == "page" else file.parent)


def memory_choices(ui: UiContext, doc: Doc) -> list[Choice]:
    if doc.kind in _PAGES:
        return _page_choices(ui, _brain_of(doc), Path(doc.file))
    return [Choice("e", "Editor", lambda: ui.edit(Path(doc.file), doc.line))] if doc.file else []


def _page_choices(ui: UiContext, brain: Brain, file: Path) -> list[Choice]:
    def update() -> AwaitMount:
        from mindforge_tui.screens.page_edit import UpdatePage

        return ui.ask(UpdatePage(ui.config, brain, read_page(brain, file)))

    def archive(answers: list[str]) -> str:
        Writer(ui.config, brain).archive(file.stem, answers[0])
        return f"Archived {file.stem}."

    why = [Question("Why does it no longer hold?", "", "replaced by [[another-page]]")]
    put_away = Choice("x", "Archive", lambda: ui.ask(FormDialog(f"Archive {one_line(file.stem)}", why, archive)))
    editor = Choice("e", "Editor", lambda: ui.edit(file))
    return [Choice("n", "Update", update), *([put_away] if file.parent == brain.pages else []), editor]


def open_doc(ui: UiContext, doc: Doc) -> None:
    if doc.kind in _PAGES:
        from mindforge_tui.screens.page import PageView

        brain = _brain_of(doc)
        ui.ask(PageView(brain, Path(doc.file), ui.text_style, lambda file: _page_choices(ui, brain, file)))
        return
    facts = ui.text_style.join(
        about(doc, ui.snapshot.now, ui.text_style, with_project=True), short(doc.file, ui.config.home)
    )
    lines = [line((facts, "dim")), BLANK, *map(line, doc.text.expandtabs(4).split("\n"))]
    ui.show(doc.kind.capitalize(), lambda: lines, *memory_choices(ui, doc))


def new_page(ui: UiContext, near: object) -> AwaitMount:
    from mindforge_tui.screens.page_edit import NewPage

    here = ui.snapshot.here
    likeliest = here.repo if here else Path(near.project) if isinstance(near, Doc) and near.project else None
    return ui.ask(NewPage(ui.config, ui.snapshot.project_index.names, likeliest))
