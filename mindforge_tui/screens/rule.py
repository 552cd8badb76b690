"""The dialog in which a rule is added or changed."""

from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input, Select, TextArea

from mindforge_tui.agreement.rules import PROJECT_FOLDER, Rule, global_folder
from mindforge_tui.base.config import Config
from mindforge_tui.render.lines import line
from mindforge_tui.screens.dialog import Dialog
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.widgets.field import Field, Lines
from mindforge_tui.widgets.prose import Prose

_LISTS = {
    "triggers": ("When a prompt has a word starting", "migrat, foreign key"),
    "paths": ("When a tool touches", "**/*.sql"),
    "commands": ("When the shell runs", "alembic"),
}


def _label(text: str) -> Prose:
    return Prose([line((text, "dim"))], classes="label")


class RuleDialog(Dialog[str]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "save", "Save", priority=True)]

    def __init__(self, config: Config, snapshot: Snapshot, rule: Rule | None) -> None:
        super().__init__(
            rule.name if rule else "New rule", [("^s", "Save"), ("tab", "Next")], "#text" if rule else "#name"
        )
        self._config, self._rule = config, rule
        self._repos = snapshot.places.names
        self._may_discard = rule.text if rule else ""

    def body(self) -> ComposeResult:
        rule = self._rule
        if rule is None:
            yield from (_label("Name"), Field(example="migrations", id="name"))
        text = Lines(rule.text if rule else "", "what to do, and why")
        text.id = "text"
        yield from (_label("Rule"), text)
        for key, (label, example) in _LISTS.items():
            yield from (
                _label(label),
                Field(", ".join(getattr(rule, key)) if rule else "", example, id=key, replace=False),
            )
        whens = [(Content("only then"), False), (Content("always: it counts as an order"), True)]
        yield from (
            _label("Send it"),
            Select(whens, value=bool(rule and rule.always), allow_blank=False, compact=True, id="always"),
        )
        if rule is None:
            places = [
                (Content("every project"), ""),
                *((Content(name), str(path)) for path, name in self._repos.items()),
            ]
            yield from (_label("In"), Select(places, value="", allow_blank=False, compact=True, id="place"))

    def on_input_submitted(self) -> None:
        self.focus_next()

    def action_close(self) -> None:
        if (text := self.query_one(TextArea).text) == self._may_discard:
            super().action_close()
        else:
            self._may_discard = text
            self.say("Not saved. Esc again discards it.")

    def action_save(self) -> None:
        config, before = self._config, self._rule
        typed = {field.id: field.value for field in self.query(Input)}
        chosen = {choice.id: choice.value for choice in self.query(Select)}
        text = self.query_one(TextArea).text

        def change() -> str:
            # Imported here, as YAML would slow the first frame.
            from mindforge_tui.actions.rules import keep_rule
            from mindforge_tui.agreement.rule_files import new_rule, split_commas

            if before:
                rule = before
            elif chosen["place"]:
                rule = new_rule(Path(str(chosen["place"]), PROJECT_FOLDER), "project", typed["name"])
            else:
                rule = new_rule(global_folder(config), "global", typed["name"])

            def listed(key: str) -> tuple[str, ...]:
                present: tuple[str, ...] = getattr(rule, key)  # kept if untouched, as an entry may hold a comma
                return present if typed[key] == ", ".join(present) else split_commas(typed[key])

            triggers, paths, commands = map(listed, _LISTS)
            after = rule._replace(
                text=text, always=chosen["always"] is True, triggers=triggers, paths=paths, commands=commands
            )
            keep_rule(config, before, after)
            return f"Saved {after.name}: {after.when}"

        self.save(change)
