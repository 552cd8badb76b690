"""Gathering the items that could go to an assistant at one event. It only reads; `choose` decides."""

from pathlib import Path

from mindforge_tui.assistants.event import Event
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.items import CARRIED, Decision, Item, decided, rule_item
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.rules import rules_here
from mindforge_tui.rules.triggers import Fired
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.system.paths import short

_NOTE_CHARS = 2000


class Gatherer:
    def __init__(self, config: Config, event: Event, rules: list[Rule] | None = None) -> None:
        self.config = config
        self.event = event
        self.client = assistant(event.assistant)
        self.phrases = Phrases(config)
        self.all_rules = rules_here(config).rules if rules is None else rules
        self.rules: list[Rule] = []  # those that we have to send
        self._loaded_by_client: list[Rule] = []
        for rule in self.all_rules:
            if self._client_loads(rule):
                self._loaded_by_client.append(rule)
            else:
                self.rules.append(rule)

    def always_on(self) -> tuple[list[Item], list[Decision]]:
        """All that the assistant should hold at any time: what we send, and what we do not."""
        from mindforge_tui.delivery.always_on import file_items, order_items

        orders, past_the_cap = order_items(self.config, self.phrases)
        rules = [rule_item(rule, "always", self.phrases) for rule in self.rules if rule.always]
        loaded = self.client.loads(self.config, self.event.agent_type)
        files = file_items(self.config, loaded, self.client.global_file(self.config), self.phrases)

        its_own = [*map(str, loaded), *(rule.file for rule in self._loaded_by_client if not rule.paths)]
        expected = [loaded_item(self.config, path) for path in its_own]
        not_sent = [*decided(past_the_cap, "held back", "past always_max"), *decided(expected, "expected")]
        return [*orders, *rules, *files], not_sent

    def triggered(self, fired: Fired) -> list[Item]:
        return [rule_item(rule, trigger, self.phrases) for rule, trigger in fired if not self._client_loads(rule)]

    def still_in_force(self, files: set[str], trigger: str = CARRIED) -> list[Item]:
        rules = [rule for rule in self.rules if rule.file in files and not rule.always]
        return [rule_item(rule, trigger, self.phrases) for rule in rules]

    def in_flight_note(self) -> list[Item]:
        from mindforge_tui.sessions.wip import read_notes

        notes, _ = read_notes(self.config)
        session = safe_id(self.event.session)
        texts = [note.text[:_NOTE_CHARS] for note in notes if note.session == session]
        return [Item("note", "in flight", self.phrases("note", text=text), "compaction") for text in texts]

    def _client_loads(self, rule: Rule) -> bool:
        if rule.scope != "claude":
            return False
        if rule.has_package_paths and not self.client.follows_package_paths:
            return False
        return self.client.loads_claude_rules(self.event.agent_type, of_project=bool(rule.repo))


def loaded_item(config: Config, path: str) -> Item:
    return Item("file", short(path, config.home), text_or_empty(Path(path)), "the client reads it", path)
