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
from mindforge_tui.screens.form_dialog import Form, Question
from mindforge_tui.screens.ui_context import Desk
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import one_line

_PAGES = ("page", "root")


def _brain_of(doc: Doc) -> Brain:
    file = Path(doc.file)
    return Brain(Path(doc.project), file.parent.parent if doc.kind == "page" else file.parent)


def memory_choices(desk: Desk, doc: Doc) -> list[Choice]:
    if doc.kind in _PAGES:
        return _page_choices(desk, _brain_of(doc), Path(doc.file))
    return [Choice("e", "Editor", lambda: desk.edit(Path(doc.file), doc.line))] if doc.file else []


def _page_choices(desk: Desk, brain: Brain, file: Path) -> list[Choice]:
    def update() -> AwaitMount:
        from mindforge_tui.screens.page_edit import UpdatePage

        return desk.ask(UpdatePage(desk.config, brain, read_page(brain, file)))

    def archive(answers: list[str]) -> str:
        Writer(desk.config, brain).archive(file.stem, answers[0])
        return f"Archived {file.stem}."

    why = [Question("Why does it no longer hold?", "", "replaced by [[another-page]]")]
    put_away = Choice("x", "Archive", lambda: desk.ask(Form(f"Archive {one_line(file.stem)}", why, archive)))
    editor = Choice("e", "Editor", lambda: desk.edit(file))
    return [Choice("n", "Update", update), *([put_away] if file.parent == brain.pages else []), editor]


def open_doc(desk: Desk, doc: Doc) -> None:
    if doc.kind in _PAGES:
        from mindforge_tui.screens.page import PageView

        brain = _brain_of(doc)
        desk.ask(PageView(brain, Path(doc.file), desk.look, lambda file: _page_choices(desk, brain, file)))
        return
    facts = desk.look.join(
        about(doc, desk.snapshot.now, desk.look, with_project=True), short(doc.file, desk.config.home)
    )
    lines = [line((facts, "dim")), BLANK, *map(line, doc.text.expandtabs(4).split("\n"))]
    desk.show(doc.kind.capitalize(), lambda: lines, *memory_choices(desk, doc))


def new_page(desk: Desk, near: object) -> AwaitMount:
    from mindforge_tui.screens.page_edit import NewPage

    here = desk.snapshot.here
    likeliest = here.repo if here else Path(near.project) if isinstance(near, Doc) and near.project else None
    return desk.ask(NewPage(desk.config, desk.snapshot.places.names, likeliest))
