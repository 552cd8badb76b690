"""From events to lessons: the built-in miner, then the model if there is one."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from mindforge_tui.base.errors import CannotWrite, Failure, cause
from mindforge_tui.config.config import Config
from mindforge_tui.drift.report import read_report, slip_id
from mindforge_tui.memory.lessons.asking import batches, lessons_in, prompt_for
from mindforge_tui.memory.lessons.capture import is_captured
from mindforge_tui.memory.lessons.events import FOR_THE_MODEL, MINED, UNMINED, ToolEvent, of_session, read_events
from mindforge_tui.memory.lessons.miner import RELATED, Mined, has_enough, mine
from mindforge_tui.memory.lessons.providers.usage import end_call
from mindforge_tui.memory.lessons.store import BUILT_IN, TOUCHED, Lesson, accept, propose
from mindforge_tui.sessions.session import read_sessions
from mindforge_tui.storage.journal import Journal, Statement
from mindforge_tui.text.text import count

_MOST_EARLIER = 5


@dataclass
class Outcome:
    events: int = 0
    too_few: int = 0  # in sessions that are still open
    new: list[Lesson] = field(default_factory=list)
    strengthened: list[Lesson] = field(default_factory=list)
    dropped: int = 0
    waiting: int = 0  # for the model
    trouble: str = ""
    prompts: list[str] = field(default_factory=list)  # in a dry run


def distil(config: Config, progress: Callable[[str], object], *, dry: bool = False, wait: float = 120) -> Outcome:
    """One at a time, or an event could be mined twice. A dry run changes nothing."""
    try:
        config.state.mkdir(parents=True, exist_ok=True)
        with (
            FileLock(config.state / ".mindforge-lessons.lock", timeout=wait),
            Journal(config.state, wait=10) as journal,
        ):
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


def _marks(events: list[ToolEvent], state: int) -> list[Statement]:
    return [("UPDATE events SET mined = ? WHERE id = ?", (state, event.id)) for event in events]


class _Run:
    def __init__(self, config: Config, journal: Journal, progress: Callable[[str], object], dry: bool) -> None:
        self.config, self.journal, self.progress, self.dry = config, journal, progress, dry
        self.outcome = Outcome()

    def everything(self) -> None:
        config, journal = self.config, self.journal
        live = {session.id for session in read_sessions(config, journal) if session.live}
        unmined = read_events(config, journal, f"mined < {MINED}")
        for_model = [event for event in unmined if event.mined == FOR_THE_MODEL]
        sessions = list(dict.fromkeys(event.session for event in unmined if event.mined == UNMINED))
        for number, session in enumerate(sessions, 1):
            events = of_session(config, journal, session)
            new = [event for event in events if event.mined == UNMINED]
            if session in live and not has_enough(events):
                self.outcome.too_few += len(new)
                continue
            self.progress(f"session {number} of {len(sessions)}: {count(len(new), 'event')}")
            self.outcome.events += len(new)
            found = [each for its in _by_place(events) for each in mine(its, self._elsewhere)]
            self._keep(found, BUILT_IN, _marks(new, FOR_THE_MODEL if config.settings.provider else MINED))
            for_model += new
        self._keep(list(self._corrections()), BUILT_IN, [])
        if config.settings.provider:
            self._ask_model(for_model)

    def _elsewhere(self, failure: ToolEvent) -> list[list[ToolEvent]]:
        where = "signature != '' AND project = ? AND signature = ? AND session != ? AND id < ?"
        same = read_events(
            self.config, self.journal, where, failure.project, failure.signature, failure.session, failure.id
        )
        sessions = list(dict.fromkeys(event.session for event in reversed(same)))[:_MOST_EARLIER]
        return [of_session(self.config, self.journal, session) for session in sessions]

    def _corrections(self) -> Iterator[Mined]:
        for group in read_report(self.config).groups:
            said = [slip for slip in group.slips if slip.kind == "correction"]
            if len(said) > 1 and not group.rule:
                project_index = {slip.project for slip in said}
                text = f'The person has had to repeat this: "{said[-1].text}"'
                cites = tuple(dict.fromkeys(f"said-{slip_id(slip)}" for slip in said))
                yield Mined(
                    f"said {group.id}",
                    project_index.pop() if len(project_index) == 1 else "",
                    text,
                    "",
                    cites,
                    len(said),
                )

    def _keep(self, found: list[Mined], miner: str, marks: list[Statement]) -> None:
        """The lessons and the marks on their events are one transaction."""
        if self.dry:
            self.outcome.new += [
                Lesson("", each.project, each.text, cites=each.cites) for each in found if each.key[:5] != "said "
            ]
            return
        with self.journal.together():
            results = [propose(self.config, self.journal, each, miner) for each in found]
            self.journal.write_all(marks)
        for lesson, change in results:
            if change == "new" and self.config.settings.auto_accept and not self.journal.failure:
                accept(self.config, lesson)
                lesson = lesson._replace(status="accepted")
            if change and lesson.status != "rejected" and lesson.id not in [each.id for each in self.outcome.new]:
                (self.outcome.new if change == "new" else self.outcome.strengthened).append(lesson)

    def _ask_model(self, events: list[ToolEvent]) -> None:
        from mindforge_tui.memory.lessons.providers.ask import Unanswered, ask

        config, outcome = self.config, self.outcome
        # The newest first, so that a batch that a model cannot answer holds up no later one.
        parts = [its for its in reversed(_by_place(sorted(events))) if self._may_send(its[0].project)]
        work = [
            batch for its in parts for batch in batches(its) if len(batch) >= RELATED or any(e.failed for e in batch)
        ]
        sent = {event.id for batch in work for event in batch}
        self._keep([], "", _marks([event for event in events if event.id not in sent], MINED))
        outcome.waiting = len(sent)
        for number, batch in enumerate(work, 1):
            if self.dry:
                outcome.prompts.append(prompt_for(batch))
                continue
            self.progress(f"asking {config.settings.provider}, {number} of {len(work)}")
            try:
                read = lessons_in(ask(config, self.journal, prompt_for(batch)), batch)
            except Unanswered as failure:
                outcome.trouble = str(failure)
                return
            if read is None:
                outcome.trouble = "its answer was not the JSON that was asked for"
                end_call(self.journal, outcome.trouble)
            elif self.journal.rows("SELECT 1 FROM events WHERE id = ?", batch[0].id):  # or forgotten meanwhile
                self._keep(read[0], config.settings.provider, _marks(batch, MINED))
                outcome.dropped, outcome.waiting = outcome.dropped + read[1], outcome.waiting - len(batch)

    def _may_send(self, project: str) -> bool:
        """Capture may have been switched off there since."""
        folder = Path(project) if project else self.config.home
        return is_captured(self.config.at(folder), folder)


def _by_place(events: list[ToolEvent]) -> list[list[ToolEvent]]:
    project_index = defaultdict(list)
    for event in events:
        project_index[event.session, event.project].append(event)
    return list(project_index.values())
