"""What a row of any pane can do: show a preview, offer keys, and open."""

from dataclasses import dataclass

from mindforge_tui.base.problem import Problem
from mindforge_tui.render.lines import Line, Span, TextStyle, blocks, line
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.screens.wrap import Target
from mindforge_tui.system.paths import expand
from mindforge_tui.text.text import cut, one_line
from mindforge_tui.widgets.pane import PaneEntry
from mindforge_tui.widgets.text import spread

_LABEL_CELLS = 14
_FACT_CHARS = 400


class Row:
    def title(self, ui: UiContext) -> str:
        raise NotImplementedError

    def preview(self, ui: UiContext) -> list[Line]:
        """From the snapshot alone: the cursor waits for it."""
        return []

    def looked_up(self, ui: UiContext) -> list[Line]:
        """What follows in the preview. It may read our files, off the UI's thread. It starts no git and no script."""
        return []

    def choices(self, ui: UiContext) -> list[Choice]:
        """Its keys. They work in its pane, as the preview's buttons, and once it is opened."""
        return []

    def open(self, ui: UiContext) -> None:
        """What Enter does."""
        ui.show(self.title(ui), lambda: blocks(self.preview(ui), self.looked_up(ui)), *self.choices(ui))

    def to_wrap(self, ui: UiContext) -> Target:
        """The session that `w` means while the cursor is here, if the row tells."""
        return None


@dataclass(frozen=True)
class ProblemRow(Row):
    problem: Problem

    def title(self, ui: UiContext) -> str:
        return "Could not be read"

    def preview(self, ui: UiContext) -> list[Line]:
        return [line(str(self.problem))]

    def choices(self, ui: UiContext) -> list[Choice]:
        file = expand(self.problem.where, ui.config.home)
        return [ui.editor_choice(file, self.problem.line)] if file.is_file() else []


def problem_entry(problem: Problem, text_style: TextStyle) -> PaneEntry:
    _, _, file_name = problem.where.replace("\\", "/").rpartition("/")
    mark = "!  " if problem.effect == "guard off" else "?  "
    row = spread(line((mark, "warn")), (str(problem._replace(where=file_name)), ""), (), text_style)
    return PaneEntry(problem, ProblemRow(problem), [row], str(problem))


def fact(label: str, value: str | Span) -> list[Line]:
    """A labelled line of a preview. None if there is nothing to say."""
    span: Span = (value, "") if isinstance(value, str) else value
    text, style = span
    text = cut(" ".join(one_line(text[: 2 * _FACT_CHARS]).split()), _FACT_CHARS)
    return [line((f"{label:<{_LABEL_CELLS}}\t", "dim"), (text, style))] if text else []
