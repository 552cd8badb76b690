"""The wrap dialog, with its keys."""

from functools import partial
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
from mindforge_tui.memory.left_off import LeftOff, left_off_by
from mindforge_tui.projects.commits import Commit
from mindforge_tui.projects.queue import QueueRow
from mindforge_tui.render.left_off import wrap_bullets
from mindforge_tui.render.lines import Line, Span, TextStyle, line
from mindforge_tui.render.sessions import check_line, session_place, times
from mindforge_tui.screens.background import in_background, on_screen
from mindforge_tui.screens.dialog import Dialog, label
from mindforge_tui.sessions.ended import EndedSession, measure_work
from mindforge_tui.sessions.log import parse_row
from mindforge_tui.sessions.session import Session
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.text.text import count
from mindforge_tui.widgets.field import Field
from mindforge_tui.widgets.prose import Prose
from mindforge_tui.widgets.text_box import TextBox

# An open session, an earlier one that was not wrapped, or none.
Target = Session | EndedSession | None


class Draft(NamedTuple):
    focus: str = ""
    bullets: str = ""


class StillTrue(Vertical):
    """A queue row that got commits. Editing it is one answer, and Enter on it is the other."""

    def __init__(self, row: QueueRow, typed: str, *, answered: bool) -> None:
        super().__init__()
        self.row = row
        self.confirmed = answered
        self._label = Prose(classes="label")
        self._field = Field(typed or row.next, replace=False)

    @property
    def edited(self) -> QueueRow | None:
        task = self._field.value.strip()
        if task == self.row.next:
            return None
        return self.row.with_next(task)

    def compose(self) -> ComposeResult:
        yield self._label
        yield self._field

    @on(Input.Submitted)
    def _confirm(self) -> None:
        self.confirmed = True
        self._show_answer()

    def on_mount(self) -> None:
        self._show_answer()

    @on(Input.Changed)
    def _show_answer(self) -> None:
        answer: Span
        if self.edited:
            answer = ("updated", "good")
        elif self.confirmed:
            answer = ("yes", "good")
        else:
            answer = ("edit/enter", "warn")
        self._label.show([line((f"{self.row.project}: still true? ", "dim"), answer)])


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
        keys = [("^s", "Record"), ("^g", "Commits"), ("^n", "Session"), ("tab", "Next")]
        super().__init__("Wrap", keys, first_field="#focus")
        self.draft = draft
        self._config = config
        self._snapshot = snapshot
        self._text_style = text_style
        self._targets: list[Target] = [*snapshot.live, *(ended for ended, _ in snapshot.unwrapped), None]
        if first not in self._targets:  # an unwrapped session too old to be asked about
            self._targets.insert(0, first)
        self._picked = self._targets.index(first)
        self._keep_notes = False
        self._prefilled = Draft()
        self._typed_tasks: dict[str, str] = {}  # by project; they outlast a change of session

        # What has been measured of the picked session.
        self._ticket = 0  # tells the results for this pick from late ones for an earlier pick
        self._checks: list[WrapCheck] = []
        self._commits: list[Commit] = []
        self._left_off: LeftOff | None = None
        self._measured = False
        self._fill_when_measured = False

    @property
    def _target(self) -> Target:
        return self._targets[self._picked]

    def body(self) -> ComposeResult:
        options = [(Content(self._name_of(target)), index) for index, target in enumerate(self._targets)]
        yield Prose([line(("Session", "dim"), (f"  ^n: next of {len(options)}", "dim"))], classes="label")
        yield Select(options, value=self._picked, allow_blank=False, compact=True)
        yield label("Focus")
        yield Field(self.draft.focus, "what the session was for", id="focus", replace=False)
        yield Prose(id="bullets-label", classes="label")
        yield TextBox(self.draft.bullets, "one a line")
        yield Vertical(id="rows")
        yield Field("", "next task for the queue, if any", id="next")
        yield Prose(id="checks")

    def _name_of(self, target: Target) -> str:
        snapshot = self._snapshot
        text_style = self._text_style
        if isinstance(target, Session):
            state = "wrapped" if target.wrapped else f"open {clock.span(snapshot.now - target.started)}"
            return text_style.join(
                session_place(snapshot, target), state, target.branch, target.title or target.short_id
            )
        if isinstance(target, EndedSession):
            month_and_day = target.row.date[5:]
            when = f"{month_and_day} {times(target.row, text_style)}"
            return text_style.join(when, session_place(snapshot, target.session), "not wrapped", target.title)
        return "no session: a row that starts now"

    @on(Select.Changed)
    async def _pick(self, event: Select.Changed) -> None:
        assert isinstance(event.value, int)
        self._picked = event.value
        self._ticket += 1
        self._checks = []
        self._commits = []
        self._measured = False
        for answer in self.query(StillTrue):
            if answer.edited:
                self._typed_tasks[answer.row.project] = answer.edited.next
        await self.query_one("#rows").remove_children()

        session = self._target.session if isinstance(self._target, EndedSession) else self._target
        self._left_off = left_off_by(self._config, session.id) if session else None
        self.query_one("#next").display = not isinstance(self._target, EndedSession)
        self._prefill()
        work = partial(self._measure, self._target, self._ticket)
        in_background(self, work, partial(self._finish_measuring, self._ticket), self.show_problem)
        self._draw()

    def _prefill(self) -> None:
        """Never over what the person has typed."""
        typed = self._typed()
        if typed != self._prefilled:
            return
        self._prefilled = self._first_draft()
        if typed.bullets != self._prefilled.bullets:
            self.query_one(TextArea).text = self._prefilled.bullets
        if typed.focus != self._prefilled.focus:
            focus = self.query_one("#focus", Input)
            focus.value = self._prefilled.focus
            focus.action_end()

    def _first_draft(self) -> Draft:
        """A second wrap corrects the first, so it starts from those words. A first one starts from the history."""
        earlier = _words_of_first_wrap(self._target)
        if earlier.focus or self._left_off is None:
            return earlier
        bullets = wrap_bullets(self._left_off, [commit.subject for commit in self._commits])
        return Draft(self._left_off.title, "\n".join(bullets))

    def _measure(self, target: Target, ticket: int) -> list[Commit]:
        """Runs in the background. Shows each check as it comes, and returns the session's commits."""
        if isinstance(target, EndedSession):
            snapshot = self._snapshot
            work = measure_work(self._config, target.session, target.window, snapshot.repos, list(snapshot.sessions))
            return [commit for _, commit in work.commits]
        commits: list[Commit] = []
        for check in measure(self._config, target):
            commits += check.commits
            on_screen(self, partial(self._add_check, ticket), check)
        return sorted(commits, key=lambda commit: commit.time)

    def _add_check(self, ticket: int, check: WrapCheck) -> None:
        if ticket != self._ticket:
            return
        self._checks.append(check)
        if check.row:
            typed = self._typed_tasks.get(check.row.project, "")
            self.query_one("#rows").mount(StillTrue(check.row, typed, answered=check.result != "open"))
        self._draw()

    def _finish_measuring(self, ticket: int, commits: list[Commit]) -> None:
        if ticket != self._ticket:
            return
        self._commits = commits
        self._measured = True
        self._prefill()
        if self._fill_when_measured:
            self.action_fill()
        self._draw()

    def _draw(self) -> None:
        fill_hint = f"  ^g: from {count(len(self._commits), 'commit')}" if self._commits else ""
        self.query_one("#bullets-label", Prose).show([line(("Bullets", "dim"), (fill_hint, "accent"))])
        if isinstance(self._target, EndedSession):
            lines = self._commit_lines()
        else:
            lines = self._check_lines(self._target)
        self.query_one("#checks", Prose).show(lines)

    def _commit_lines(self) -> list[Line]:
        if self._measured and not self._commits:
            return [line(("It made no commits", "dim"))]
        lines = [line(("Its commits", "dim"))]
        lines += [line((f"  {clock.minute(commit.time)}  ", "dim"), commit.subject) for commit in self._commits]
        return lines

    def _check_lines(self, session: Session | None) -> list[Line]:
        checks = [check for check in self._checks if not check.row]
        fate = "stays (^t clears it)" if self._keep_notes else "will be cleared (^t keeps it)"
        for note in notes_to_clear(self._config, session, list(self._snapshot.sessions), self._snapshot.notes):
            checks.append(WrapCheck("info", f"in-flight note {fate}: {note.text}"))
        heading = "Checks" if self._measured else "Checking..."
        return [line((heading, "dim")), *(check_line(check, self._text_style) for check in checks)]

    def _typed(self) -> Draft:
        return Draft(self.query_one("#focus", Input).value, self.query_one(TextArea).text)

    def on_input_submitted(self) -> None:
        self.focus_next()

    def action_next_session(self) -> None:
        self.query_one(Select).value = (self._picked + 1) % len(self._targets)

    def action_keep_notes(self) -> None:
        self._keep_notes = not self._keep_notes
        self._draw()

    def action_fill(self) -> None:
        self._fill_when_measured = not self._measured
        bullets = self.query_one(TextArea)
        typed = [text for text in bullets.text.split("\n") if text.strip()]
        subjects = [commit.subject for commit in self._commits]
        bullets.text = "\n".join(dict.fromkeys(typed + subjects))
        bullets.move_cursor(bullets.document.end)
        if self._measured and not self._commits:
            self.show_problem("this session made no commits")
        else:
            self.show_problem("")

    def action_close(self) -> None:
        typed = self._typed()
        self.draft = Draft() if typed == self._prefilled else typed
        super().action_close()

    def action_record(self) -> None:
        config = self._config
        target = self._target
        typed = self._typed()
        bullets = [text.strip().removeprefix("- ") for text in typed.bullets.split("\n")]
        if isinstance(target, EndedSession):
            self.save(partial(wrap_earlier, config, target, typed.focus, bullets))
            return
        answers = list(self.query(StillTrue))
        edits = [answer.edited for answer in answers if answer.edited]
        still_true = [answer.row.project for answer in answers if answer.confirmed or answer.edited]
        keep_wip = self._keep_notes
        next_task = self.query_one("#next", Input).value.strip() or None
        self.save(
            partial(
                wrap,
                config,
                target,
                typed.focus,
                bullets,
                edits=edits,
                still_true=still_true,
                keep_wip=keep_wip,
                next_task=next_task,
            )
        )


def _words_of_first_wrap(target: Target) -> Draft:
    if isinstance(target, Session) and target.wrapped:
        row = parse_row(target.row)
        if row:
            return Draft(row.focus, "\n".join(row.bullets))
    return Draft()
