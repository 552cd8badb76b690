"""From events to lessons: the built-in miner, then the model if there is one."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from mindforge_tui.base.errors import CannotWrite, Failure, cause
from mindforge_tui.config.config import Config
from mindforge_tui.drift.report import read_report, slip_id
from mindforge_tui.memory.lessons.asking import batches, lessons_in, prompt_for
from mindforge_tui.memory.lessons.events import (
    FOR_THE_MODEL,
    MINED,
    UNMINED,
    ToolEvent,
    is_kept,
    mark_events,
    of_session,
    unmined_events,
    with_same_error,
)
from mindforge_tui.memory.lessons.miner import RELATED, Mined, has_enough, mine
from mindforge_tui.memory.lessons.providers.usage import fail_call
from mindforge_tui.memory.lessons.store import BUILT_IN, TOUCHED, Lesson, accept, propose
from mindforge_tui.sessions.capturing import is_captured
from mindforge_tui.sessions.session import read_sessions
from mindforge_tui.storage.journal import Journal
from mindforge_tui.text.text import count

_MOST_OTHER_SESSIONS = 5


@dataclass
class Outcome:
    events: int = 0
    too_few: int = 0  # in sessions that are still open
    new: list[Lesson] = field(default_factory=list)
    strengthened: list[Lesson] = field(default_factory=list)
    dropped: int = 0  # of a model's lessons, for citing no event
    waiting: int = 0  # for the model
    failure: str = ""  # why the model gave no answer
    prompts: list[str] = field(default_factory=list)  # in a dry run


def distil(config: Config, progress: Callable[[str], object], *, dry: bool = False, wait: float = 120) -> Outcome:
    """One at a time, or an event could be mined twice. A dry run changes nothing."""
    try:
        config.state.mkdir(parents=True, exist_ok=True)
        lock = FileLock(config.state / ".mindforge-lessons.lock", timeout=wait)
        with lock, Journal(config.state, wait=10) as journal:
            run = _Run(config, journal, progress, dry)
            if not journal.failure:
                run.everything()
            if not dry:
                (config.state / TOUCHED).touch()
    except Timeout:
        raise Failure("another distillation is still running") from None
    except OSError as error:
        raise CannotWrite(f"cannot write in {config.state}: {cause(error)}") from None
    if journal.failure:
        raise Failure(f"the journal cannot be used: {journal.failure}")
    return run.outcome


class _Run:
    def __init__(self, config: Config, journal: Journal, progress: Callable[[str], object], dry: bool) -> None:
        self.config = config
        self.journal = journal
        self.progress = progress
        self.dry = dry
        self.outcome = Outcome()

    def everything(self) -> None:
        unmined = unmined_events(self.config, self.journal)
        sessions = list(dict.fromkeys(event.session for event in unmined if event.mined == UNMINED))
        just_mined = self._mine_sessions(sessions)
        if not self.dry:
            self._keep(_repeated_corrections(self.config), BUILT_IN)
        if self.config.settings.provider:
            left_over = [event for event in unmined if event.mined == FOR_THE_MODEL]
            self._ask_model(left_over + just_mined)

    def _mine_sessions(self, sessions: list[str]) -> list[ToolEvent]:
        """Returns the events that the built-in miner went through."""
        live = {session.id for session in read_sessions(self.config, self.journal) if session.live}
        next_state = FOR_THE_MODEL if self.config.settings.provider else MINED
        mined = []
        for number, session in enumerate(sessions, 1):
            events = of_session(self.config, self.journal, session)
            new = [event for event in events if event.mined == UNMINED]
            if session in live and not has_enough(events):
                self.outcome.too_few += len(new)
                continue
            self.progress(f"session {number} of {len(sessions)}: {count(len(new), 'event')}")
            self.outcome.events += len(new)
            lessons: list[Mined] = []
            for group in _by_session_and_project(events):
                lessons += mine(group, self._elsewhere)
            self._keep(lessons, BUILT_IN, new, next_state)
            mined += new
        return mined

    def _elsewhere(self, failure: ToolEvent) -> list[list[ToolEvent]]:
        earlier = with_same_error(self.config, self.journal, failure)
        sessions = list(dict.fromkeys(event.session for event in reversed(earlier)))
        return [of_session(self.config, self.journal, session) for session in sessions[:_MOST_OTHER_SESSIONS]]

    def _keep(self, lessons: list[Mined], miner: str, events: Sequence[ToolEvent] = (), state: int = MINED) -> None:
        """The lessons, and the new `state` of the events that they came from, are one transaction."""
        if self.dry:
            self.outcome.new += [Lesson("", mined.project, mined.text, cites=mined.cites) for mined in lessons]
            return
        with self.journal.together():
            proposed = [propose(self.config, self.journal, mined, miner) for mined in lessons]
            mark_events(self.journal, events, state)
        for lesson, change in proposed:
            if change == "new":
                self._report(self._accepted_if_wanted(lesson), self.outcome.new)
            elif change == "strengthened":
                self._report(lesson, self.outcome.strengthened)

    def _accepted_if_wanted(self, lesson: Lesson) -> Lesson:
        if not self.config.settings.auto_accept or self.journal.failure:
            return lesson
        accept(self.config, lesson)
        return lesson._replace(status="accepted")

    def _report(self, lesson: Lesson, into: list[Lesson]) -> None:
        is_reported = any(new.id == lesson.id for new in self.outcome.new)
        if lesson.status != "rejected" and not is_reported:
            into.append(lesson)

    def _ask_model(self, events: list[ToolEvent]) -> None:
        from mindforge_tui.memory.lessons.providers.ask import Unanswered, ask

        to_send = self._batches_to_send(events)
        waiting = {event.id for batch in to_send for event in batch}
        self.outcome.waiting = len(waiting)
        if self.dry:
            self.outcome.prompts = [prompt_for(batch) for batch in to_send]
            return
        mark_events(self.journal, [event for event in events if event.id not in waiting], MINED)
        for number, batch in enumerate(to_send, 1):
            self.progress(f"asking {self.config.settings.provider}, {number} of {len(to_send)}")
            try:
                answer = ask(self.config, self.journal, prompt_for(batch))
            except Unanswered as failure:
                self.outcome.failure = str(failure)
                return
            self._take_answer(answer, batch)

    def _batches_to_send(self, events: list[ToolEvent]) -> list[list[ToolEvent]]:
        """The newest first, so that a batch that a model cannot answer holds up no later one."""
        oldest_first = sorted(events, key=lambda event: event.id)
        to_send: list[list[ToolEvent]] = []
        for group in reversed(_by_session_and_project(oldest_first)):
            if self._may_send(group[0].project):
                to_send += filter(_is_worth_asking, batches(group))
        return to_send

    def _may_send(self, project: str) -> bool:
        """Capture may have been switched off there since."""
        folder = Path(project) if project else self.config.home
        return is_captured(self.config.at(folder), folder)

    def _take_answer(self, answer: str, batch: list[ToolEvent]) -> None:
        understood = lessons_in(answer, batch)
        if understood is None:
            self.outcome.failure = "its answer was not the JSON that was asked for"
            fail_call(self.journal, self.outcome.failure)
            return
        if not is_kept(self.journal, batch[0]):
            return  # it was forgotten while the model was thinking
        lessons, dropped = understood
        self._keep(lessons, self.config.settings.provider, batch)
        self.outcome.dropped += dropped
        self.outcome.waiting -= len(batch)


def _repeated_corrections(config: Config) -> list[Mined]:
    """What the person has said more than once, and no rule says."""
    lessons = []
    for group in read_report(config).groups:
        corrections = [slip for slip in group.slips if slip.kind == "correction"]
        if len(corrections) < 2 or group.rule:
            continue
        projects = {slip.project for slip in corrections}
        lesson = Mined(
            key=f"said {group.id}",
            project=projects.pop() if len(projects) == 1 else "",
            text=f'The person has had to repeat this: "{corrections[-1].text}"',
            signature="",
            cites=tuple(dict.fromkeys(f"said-{slip_id(slip)}" for slip in corrections)),
            times=len(corrections),
        )
        lessons.append(lesson)
    return lessons


def _is_worth_asking(batch: list[ToolEvent]) -> bool:
    return len(batch) >= RELATED or any(event.failed for event in batch)


def _by_session_and_project(events: list[ToolEvent]) -> list[list[ToolEvent]]:
    groups = defaultdict(list)
    for event in events:
        groups[event.session, event.project].append(event)
    return list(groups.values())
