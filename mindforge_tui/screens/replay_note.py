"""The line that says what a rule would have done in past sessions, while it is being typed."""

from mindforge_tui.config.config import Config
from mindforge_tui.render.lines import line
from mindforge_tui.render.suggestions import NO_HISTORY
from mindforge_tui.rules.mistakes import without_mistakes
from mindforge_tui.rules.rule import Rule
from mindforge_tui.screens.background import in_background
from mindforge_tui.suggestions.suggestion import Replay
from mindforge_tui.suggestions.trying import replay_of_draft
from mindforge_tui.widgets.prose import Prose


class ReplayNote(Prose):
    """One replay runs at a time. What is typed meanwhile is tried when it has ended."""

    def __init__(self, config: Config) -> None:
        super().__init__(id="replay")
        self._config = config
        self._wanted: Rule | None = None
        self._trying: Rule | None = None

    def try_out(self, rule: Rule) -> None:
        rule = rule._replace(text="")
        if rule == self._wanted:
            return
        self._wanted = rule
        if self._trying is None:
            self._start()

    def _start(self) -> None:
        rule = self._wanted
        if rule is None or not (rule.always or rule.has_trigger or rule.guards):
            self.show([])
            return
        self._trying = rule
        self.show([line(("Trying it on your past sessions...", "dim"))])
        in_background(self, lambda: replay_of_draft(self._config, without_mistakes(rule)[0]), self._done, self._failed)

    def _done(self, replay: Replay | None) -> None:
        self._end(f"It {replay.in_words}." if replay else NO_HISTORY)

    def _failed(self, reason: str) -> None:
        self._end(f"It could not be tried on your past sessions: {reason}")

    def _end(self, words: str) -> None:
        is_outdated = self._trying != self._wanted
        self._trying = None
        if is_outdated:
            self._start()
        else:
            self.show([line((words, "dim"))])
