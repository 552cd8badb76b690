"""The In flight pane: the notes on what is half done."""

from dataclasses import dataclass

from mindforge_tui.base.errors import Failure
from mindforge_tui.render.lines import BLANK, Line, TextStyle, line, plain
from mindforge_tui.render.sessions import note_origin
from mindforge_tui.screens import quick_forms
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.rows import Row
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.sessions.wip import WipNote, clear_note, note_file
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.text.cells import fit, width
from mindforge_tui.widgets.pane import Listing, PaneEntry
from mindforge_tui.widgets.text import AMPLE, column, hint, spread, tally, wrapped


@dataclass(frozen=True)
class NoteRow(Row):
    note: WipNote

    def title(self, ui: UiContext) -> str:
        return "In flight"

    def preview(self, ui: UiContext) -> list[Line]:
        return [line((note_origin(ui.snapshot, self.note, ui.text_style), "accent")), BLANK, line(self.note.text)]

    def choices(self, ui: UiContext) -> list[Choice]:
        return [
            Choice("n", "Change", lambda: ui.ask(quick_forms.note_form(ui.config, ui.snapshot, self.note.session))),
            Choice("x", "Clear", lambda: self._confirm_clear(ui)),
            ui.editor_choice(note_file(ui.config, self.note.session)),
        ]

    def open(self, ui: UiContext) -> None:
        change, *others = self.choices(ui)
        lines = self.preview(ui)
        ui.show(self.title(ui), lambda: lines, change._replace(key="i"), *others)

    def _confirm_clear(self, ui: UiContext) -> None:
        def clear() -> str:
            if not clear_note(ui.config, self.note):
                raise Failure("the note has changed since; it was kept")
            return "Note cleared."

        ui.show("Clear this note?", lambda: [line(self.note.text)], Choice("enter", "Clear", lambda: ui.change(clear)))


def listing(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    names = [snapshot.project_index.name_of(note.project) for note in snapshot.notes]
    name_width = min(max(map(width, names), default=0), text_style.width // 4)
    entries = []
    for note, name in zip(snapshot.notes, names, strict=True):
        left = column(name, name_width, text_style) + "  " if name_width else ""
        words = f"{note_origin(snapshot, note, text_style)} {note.text}"
        entries.append(PaneEntry(note.session, NoteRow(note), _rows(snapshot, note, left, text_style), words))
    return Listing(entries, hint("Nothing in flight.", "i", "to leave a note."), tally(len(entries)))


def _rows(snapshot: Snapshot, note: WipNote, left: str, text_style: TextStyle) -> list[Line]:
    """One, or two for a long note."""
    age = clock.span(snapshot.now - note.written) if text_style.width >= AMPLE else ""
    room = text_style.width - width(left) - width(age) - 2
    first, *rest = map(plain, wrapped(line(fit(note.text, 3 * text_style.width, "")), room, hang=False))
    rows = [spread(line((left, "bold")), (first, ""), line((age, "dim")), text_style)]
    if rest:
        rows.append(spread(line(" " * width(left)), (" ".join(rest), ""), (), text_style))
    return rows
