"""The Inbox tab: each suggestion with its evidence and its replay, and one key to decide."""

from dataclasses import dataclass

from textual.widget import AwaitMount

from mindforge_tui.actions.lessons import promote_to_page, rule_for
from mindforge_tui.actions.suggestions import accept, lesson_of, reject
from mindforge_tui.base.errors import BadInput
from mindforge_tui.memory.lessons import store
from mindforge_tui.render.lines import BLANK, Line, TextStyle, line, plain
from mindforge_tui.render.suggestions import whole_lines, why_offered
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.form_dialog import FormDialog, Question
from mindforge_tui.screens.rows import Row
from mindforge_tui.screens.rule_actions import promote_correction
from mindforge_tui.screens.tabs.tab import Tab
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.suggestions.inbox import MOST_SHOWN
from mindforge_tui.suggestions.suggestion import Suggestion
from mindforge_tui.text.cells import fit
from mindforge_tui.text.text import one_line
from mindforge_tui.widgets.pane import Listing, Need, PaneEntry, PaneKind
from mindforge_tui.widgets.text import hint, tally, wrapped

_MOST_TEXT_ROWS = 3
_TITLES = {
    "repeat": "You keep saying this",
    "broken": "Written down, and still broken",
    "lesson": "Lesson",
    "proposed": "Proposed by your assistant",
    "split": "A long instruction file",
    "correction": "Your correction",
}


@dataclass(frozen=True)
class SuggestionRow(Row):
    suggestion: Suggestion

    def title(self, ui: UiContext) -> str:
        return _TITLES[self.suggestion.kind]

    def preview(self, ui: UiContext) -> list[Line]:
        return whole_lines(self.suggestion, ui.snapshot.home)

    def choices(self, ui: UiContext) -> list[Choice]:
        suggestion = self.suggestion
        choices = [
            Choice("y", "Accept", lambda: self._accept_once_warned(ui)),
            Choice("x", "Reject", lambda: ui.change(lambda: self._reject(ui))),
        ]
        if not suggestion.edits:
            choices.append(Choice("n", "Edit", lambda: self._reword(ui)))
        if suggestion.rule and suggestion.rule.guards:
            choices.append(Choice("v", "Only watch", lambda: ui.change(lambda: self._accept(ui, watch=True))))
        if suggestion.kind == "correction":
            group = ui.snapshot.dashboard.report.group
            choices.append(Choice("p", "To a guard", lambda: promote_correction(ui, None, group(suggestion.id))))
        if suggestion.kind == "lesson":
            choices.append(Choice("p", "To a rule", lambda: self._to_rule(ui)))
        if suggestion.kind == "lesson" and suggestion.projects:
            choices.append(Choice("b", "To a page", lambda: self._to_page(ui)))
        return choices

    def _accept(self, ui: UiContext, text: str = "", *, watch: bool = False) -> str:
        accept(ui.config, self.suggestion, text=text, watch=watch)
        return "Accepted, only to count. u takes it back." if watch else "Accepted. u takes it back."

    def _accept_once_warned(self, ui: UiContext) -> None:
        confirm = Choice("enter", "Accept", lambda: ui.change(lambda: self._accept(ui)))
        if self.suggestion.warning:
            ui.show("Accept it?", lambda: self.preview(ui), confirm)
        else:
            confirm.act()

    def _reject(self, ui: UiContext) -> str:
        reject(ui.config, self.suggestion)
        return "Rejected. It will not return."

    def _reword(self, ui: UiContext) -> AwaitMount:
        offered = one_line(self.suggestion.text)

        def change(answers: list[str]) -> str:
            (text,) = answers
            if not text.strip():
                raise BadInput("it needs its text")
            return self._accept(ui, "" if text == offered else text)

        question = Question("In your own words; saving accepts it", offered, replace=False)
        return ui.ask(FormDialog(self.title(ui), [question], change))

    def _to_rule(self, ui: UiContext) -> None:
        from mindforge_tui.screens.rule import RuleDialog

        def ask(lesson: store.Lesson) -> None:
            dialog = RuleDialog(ui.config, ui.snapshot, None, promoting=True, draft=rule_for(ui.config, lesson))
            dialog.after_promotion = lambda: store.put_away(ui.config, lesson, "promoted")
            ui.ask(dialog)

        ui.in_background(lambda: lesson_of(ui.config, self.suggestion), ask)

    def _to_page(self, ui: UiContext) -> None:
        confirm = Choice(
            "enter",
            "Write it",
            lambda: ui.change(lambda: promote_to_page(ui.config, lesson_of(ui.config, self.suggestion))),
        )
        ui.show("Make this a page of the project's brain?", lambda: [line(one_line(self.suggestion.text))], confirm)


def _listing(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    inbox = snapshot.dashboard.inbox
    entries = []
    for number, suggestion in enumerate(inbox):
        words = f"{suggestion.kind} {suggestion.text} {why_offered(suggestion)}"
        need: Need = "usual" if number < MOST_SHOWN else "folded"
        entries.append(PaneEntry(suggestion.id, SuggestionRow(suggestion), _rows(suggestion, text_style), words, need))
    if snapshot.settings.history:
        when_empty = line(("Nothing to suggest. What you type in three sessions is offered here as a rule.", "dim"))
    else:
        when_empty = hint("Suggestions come from your past sessions.", "I", "to read them.")
    return Listing(entries, when_empty, tally(len(inbox)), fold=f"{len(inbox) - MOST_SHOWN} more")


def _rows(suggestion: Suggestion, text_style: TextStyle) -> list[Line]:
    room = text_style.width
    text = wrapped(line((one_line(suggestion.text)[: 5 * room], "bold")), room, hang=False)
    if len(text) > _MOST_TEXT_ROWS:
        rest = " ".join(map(plain, text[_MOST_TEXT_ROWS - 1 :]))
        text = [*text[: _MOST_TEXT_ROWS - 1], line((fit(rest, room, text_style.more), "bold"))]
    why = wrapped(line((why_offered(suggestion), "dim")), room, hang=False)
    replay = suggestion.replay
    if replay and replay.stops and replay.total:
        why += wrapped(line((f"It {replay.in_words}.", "warn")), room, hang=False)
    return [*text, *why, BLANK]


INBOX = Tab((PaneKind("inbox", "Suggestions", _listing),), main="inbox")
