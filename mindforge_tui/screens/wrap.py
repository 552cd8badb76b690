"""The wrap dialog."""

from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input, Select, TextArea

from mindforge_tui.actions.wrap import Wrapped, notes_to_clear, wrap, wrap_earlier
from mindforge_tui.actions.wrap_checks import WrapCheck, measure
from mindforge_tui.config.config import Config
from mindforge_tui.projects.commits import Commit
from mindforge_tui.projects.queue import QueueRow
from mindforge_tui.render.lines import Line, TextStyle, line
from mindforge_tui.render.sessions import check_line, session_place, times
from mindforge_tui.screens.background import in_background, on_screen
from mindforge_tui.screens.dialog import Dialog
from mindforge_tui.sessions.ended import EndedSession, measure_work
from mindforge_tui.sessions.log import parse_row
from mindforge_tui.sessions.session import Session
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.text.text import count
from mindforge_tui.widgets.field import Field
from mindforge_tui.widgets.prose import Prose
from mindforge_tui.widgets.text_box import Lines

# An open session, an earlier one that was not wrapped, or none.
Target = Session | EndedSession | None


class Draft(NamedTuple):
    focus: str = ""
    bullets: str = ""


class StillTrue(Vertical):
    """A queue row that got commits. Editing it is one answer, and Enter on it is the other."""

    def __init__(self, row: QueueRow, typed: str, *, answered: bool) -> None:
        super().__init__()
        self.row, self.confirmed = row, answered
        self._label, self._field = Prose(classes="label"), Field(typed or row.next, replace=False)

    @property
    def edited(self) -> QueueRow | None:
        task = self._field.value.strip()
        return self.row.with_next(task) if task != self.row.next else None

    def compose(self) -> ComposeResult:
        yield from (self._label, self._field)

    @on(Input.Submitted)
    def _confirm(self) -> None:
        self.confirmed = True
        self._say()

    def on_mount(self) -> None:
        self._say()

    @on(Input.Changed)
    def _say(self) -> None:
        answer = "updated" if self.edited else "yes" if self.confirmed else ""
        said = line((answer, "good")) if answer else line(("edit/enter", "warn"))
        self._label.show([line((f"{self.row.project}: still true? ", "dim"), *said)])


class WrapDialog(Dialog[Wrapped]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "record", "Record the wrap", priority=True),
        Binding("ctrl+g", "fill", "Fill the bullets from the session's commits", priority=True),
        Binding("ctrl+n", "next_session", "Pick the next session", priority=True),
        Binding("ctrl+t", "keep_notes", "Keep the in-flight notes, or clear them", priority=True),
        Binding("pagedown", "scroll('page_down')", "See the rest of the checks", priority=True),
        Binding("pageup", "scroll('page_up')", "Back to the top", priority=True),
    ]

    def __init__(self, config: Config, snapshot: Snapshot, text_style: TextStyle, first: Target, draft: Draft) -> None:
        super().__init__("Wrap", [("^s", "Record"), ("^g", "Commits"), ("^n", "Session"), ("tab", "Next")], "#focus")
        self._config, self._snapshot, self._text_style = config, snapshot, text_style
        self._targets: list[Target] = [*snapshot.live, *(past for past, _ in snapshot.unwrapped), None]
        if first not in self._targets:  # an unwrapped session too old to be asked about
            self._targets.insert(0, first)
        self._at = self._targets.index(first)
        self._measuring = 0
        self._checks: list[WrapCheck] = []
        self._typed_tasks: dict[str, str] = {}
        self._commits: list[Commit] = []
        self._measured = self._keep_notes = self._fill_when_measured = False
        self._prefilled, self.draft = Draft(), draft

    def body(self) -> ComposeResult:
        options = [(Content(self._name_of(target)), at) for at, target in enumerate(self._targets)]
        yield Prose([line(("Session", "dim"), (f"  ^n: next of {len(options)}", "dim"))], classes="label")
        yield Select(options, value=self._at, allow_blank=False, compact=True)
        yield Prose([line(("Focus", "dim"))], classes="label")
        yield Field(self.draft.focus, "what the session was for", id="focus", replace=False)
        yield Prose(id="bullets-label", classes="label")
        yield Lines(self.draft.bullets, "one a line")
        yield Vertical(id="rows")
        yield Prose(id="checks")

    def _name_of(self, target: Target) -> str:
        snapshot, text_style = self._snapshot, self._text_style
        if isinstance(target, Session):
            state = "wrapped" if target.wrapped else f"open {clock.span(snapshot.now - target.started)}"
            return text_style.join(session_place(snapshot, target), state, target.branch, target.short_id)
        if isinstance(target, EndedSession):
            when = f"{target.row.date[5:]} {times(target.row, text_style)}"
            return text_style.join(when, session_place(snapshot, target.session), "not wrapped")
        return "no session: a row that starts now"

    @on(Select.Changed)
    async def _pick(self, event: Select.Changed) -> None:
        assert isinstance(event.value, int)
        self._at, self._measuring = event.value, self._measuring + 1
        self._checks, self._commits, self._measured = [], [], False
        self._typed_tasks |= {each.row.project: each.edited.next for each in self.query(StillTrue) if each.edited}
        await self.query_one("#rows").remove_children()
        target, ticket = self._targets[self._at], self._measuring
        self._prefill(target)
        if isinstance(target, EndedSession):
            in_background(
                self, lambda: self._earlier_commits(target), lambda found: self._done(ticket, found), self.say
            )
        else:
            in_background(
                self, lambda: self._measure(target, ticket), lambda found: self._done(ticket, found), self.say
            )
        self._draw()

    def _prefill(self, target: Target) -> None:
        """A second wrap corrects the first, so it starts from those words, unless the person has typed their own."""
        row = parse_row(target.row) if isinstance(target, Session) and target.wrapped else None
        if self._typed() == self._prefilled:
            self._prefilled = Draft(row.focus, "\n".join(row.bullets)) if row else Draft()
            if self._typed() != self._prefilled:
                self.query_one("#focus", Input).value, self.query_one(TextArea).text = self._prefilled
                self.query_one("#focus", Input).action_end()

    def _earlier_commits(self, past: EndedSession) -> list[Commit]:
        snapshot = self._snapshot
        work = measure_work(self._config, past.session, past.window, snapshot.repos, list(snapshot.sessions))
        return [commit for _, commit in work.commits]

    def _measure(self, session: Session | None, ticket: int) -> list[Commit]:
        commits: list[Commit] = []
        for check in measure(self._config, session):
            commits += check.commits
            on_screen(self, self._arrived, (ticket, check))
        return sorted(commits, key=lambda commit: commit.time)

    def _arrived(self, numbered: tuple[int, WrapCheck]) -> None:
        ticket, check = numbered
        if ticket == self._measuring:
            self._checks.append(check)
            if check.row:
                self.query_one("#rows").mount(
                    StillTrue(check.row, self._typed_tasks.get(check.row.project, ""), answered=check.result != "open")
                )
            self._draw()

    def _done(self, ticket: int, commits: list[Commit]) -> None:
        if ticket == self._measuring:
            self._commits, self._measured = commits, True
            if self._fill_when_measured:
                self.action_fill()
            self._draw()

    def _draw(self) -> None:
        fill = f"  ^g: from {count(len(self._commits), 'commit')}" if self._commits else ""
        self.query_one("#bullets-label", Prose).show([line(("Bullets", "dim"), (fill, "accent"))])
        self.query_one("#checks", Prose).show(self._check_lines())

    def _check_lines(self) -> list[Line]:
        target, text_style = self._targets[self._at], self._text_style
        if isinstance(target, EndedSession):
            made = [line((f"  {clock.minute(commit.time)}  ", "dim"), commit.subject) for commit in self._commits]
            return [line(("Its commits" if made or not self._measured else "It made no commits", "dim")), *made]
        lines = [line(("Checks" if self._measured else "Checking...", "dim"))]
        lines += [check_line(check, text_style) for check in self._checks if not check.row]
        for note in notes_to_clear(self._config, target, list(self._snapshot.sessions), self._snapshot.notes):
            fate = "stays (^t clears it)" if self._keep_notes else "will be cleared (^t keeps it)"
            lines.append(check_line(WrapCheck("info", f"in-flight note {fate}: {note.text}"), text_style))
        return lines

    def _typed(self) -> Draft:
        return Draft(self.query_one("#focus", Input).value, self.query_one(TextArea).text)

    def on_input_submitted(self) -> None:
        self.focus_next()

    def action_next_session(self) -> None:
        self.query_one(Select).value = (self._at + 1) % len(self._targets)

    def action_keep_notes(self) -> None:
        self._keep_notes = not self._keep_notes
        self._draw()

    def action_fill(self) -> None:
        self._fill_when_measured = not self._measured
        bullets = self.query_one(TextArea)
        lines = [text for text in bullets.text.split("\n") if text.strip()]
        bullets.text = "\n".join(dict.fromkeys([*lines, *(commit.subject for commit in self._commits)]))
        bullets.move_cursor(bullets.document.end)
        self.say("this session made no commits" if self._measured and not self._commits else "")

    def action_close(self) -> None:
        self.draft = Draft() if self._typed() == self._prefilled else self._typed()
        super().action_close()

    def action_record(self) -> None:
        config, target, keep = self._config, self._targets[self._at], self._keep_notes
        focus, bullets = self._typed()
        lines = [text.strip().removeprefix("- ") for text in bullets.split("\n")]
        answers = list(self.query(StillTrue))
        edits = [answer.edited for answer in answers if answer.edited]
        confirmed = [answer.row.project for answer in answers if answer.confirmed or answer.edited]
        if isinstance(target, EndedSession):
            self.save(lambda: wrap_earlier(config, target, focus, lines))
        else:
            self.save(lambda: wrap(config, target, focus, lines, edits=edits, still_true=confirmed, keep_wip=keep))
