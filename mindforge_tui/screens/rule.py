"""The dialog in which a rule is added, changed or promoted."""

from collections.abc import Callable
from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input, Select, TextArea

from mindforge_tui.actions.promote import Demotion, draft_of, needs_room, orders_in, promote, triggers_for
from mindforge_tui.actions.rules import keep_rule
from mindforge_tui.base.errors import BadInput
from mindforge_tui.config.config import Config
from mindforge_tui.drift.report import SlipGroup
from mindforge_tui.render.drift import group_advice
from mindforge_tui.render.lines import Line, line
from mindforge_tui.render.rules import trial_lines
from mindforge_tui.rules.rule_files import LISTS, new_rule, split_commas, starts_of
from mindforge_tui.rules.rules import PROJECT_FOLDER, Rule, global_folder
from mindforge_tui.screens.text_dialog import TextDialog, label
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.text.cells import fit
from mindforge_tui.text.text import one_line
from mindforge_tui.widgets.field import Field
from mindforge_tui.widgets.prose import Prose
from mindforge_tui.widgets.text_box import Lines

_FIELDS = {
    "triggers": ("When a prompt has a word starting", "migrat, foreign key"),
    "paths": ("When a tool touches", "**/*.sql"),
    "commands": ("When the shell runs", "alembic"),
    "deny_commands": ("Guard: refuse the command", "git push --force"),
    "deny_paths": ("Guard: refuse writing", "**/*.lock"),
    "deny_reply": ("Guard: send back a reply that matches", "^Great question"),
}
_MOST_QUOTED = 3


class RuleDialog(TextDialog):
    def __init__(
        self,
        config: Config,
        snapshot: Snapshot,
        rule: Rule | None,
        *,
        promoting: bool = False,
        group: SlipGroup | None = None,
        draft: Rule | None = None,
    ) -> None:
        title = f"Promote {rule.name if rule else ''}".strip() if promoting else rule.name if rule else "New rule"
        self._draft = rule or draft or (draft_of(config, group) if group else Rule("", "", "global", ""))
        super().__init__(title, "TextArea" if rule or group or draft else "#name", self._draft.text)
        self._config, self._snapshot, self._before = config, snapshot, rule
        self._promoting, self._group = promoting, group
        self.afterwards: Callable[[], object] = lambda: None  # once a promotion is saved
        self._orders = orders_in(snapshot.agreement)

    def body(self) -> ComposeResult:
        draft = self._draft
        if self._group:
            yield Prose(self._quoted(self._group), classes="about")
        if self._before is None:
            yield from (label("Name"), Field(draft.name, "e.g. migrations", id="name"))
        yield from (label("Rule"), Lines(draft.text, "what to do, and why"))
        tiers = [(Content(said), value) for value, said in self._tiers().items()]
        tier = Select(tiers, value=(draft.repo, draft.always), allow_blank=False, compact=True, id="tier")
        yield from (label("Tier"), tier)
        with Vertical(id="room"):
            orders = [(Content(fit(one_line(order.text), 80)), at) for at, order in enumerate(self._orders)]
            yield Prose([line(("L0 is full. What moves down?", "warn"))], classes="label")
            yield Select(orders, prompt="choose one", compact=True, id="down")
            yield from (label("Its triggers from now on"), Field(id="down-triggers", replace=False))
        for key, (asks, example) in _FIELDS.items():
            yield from (label(asks), Field(self._shown(key), f"e.g. {example}", id=key, replace=False))
        yield from (label("Try it on a prompt, a command or a path"), Field(id="trial"), Prose(id="verdict"))

    def _quoted(self, group: SlipGroup) -> list[Line]:
        said = [line((f"{clock.day(each.at)}  " * bool(each.at), "dim"), each.text) for each in group.slips]
        advice = group_advice(group, self._snapshot.agreement.rules)
        return [*said[-_MOST_QUOTED:], *([line((advice, "accent"))] if advice else [])]

    def _tiers(self) -> dict[tuple[str, bool], str]:
        """By the project's folder, and whether it is always sent. A rule's file does not change its place."""
        tiers = {("", False): "L1: when triggered", ("", True): "L0: always; it counts as an order"}
        names = {str(path): name for path, name in self._snapshot.project_index.names.items()}
        if self._before:
            repo = self._before.repo
            tiers, names = ({}, {repo: names.get(repo, one_line(Path(repo).name))}) if repo else (tiers, {})
        elif self._draft.repo:
            names.setdefault(self._draft.repo, one_line(Path(self._draft.repo).name))
        said_in = self._group.last.project if self._group else ""
        for path in sorted(names, key=lambda path: path != said_in):
            tiers[path, False] = f"L2: in {names[path]}, when triggered"
            tiers[path, True] = f"L2: in {names[path]}, always"
        return tiers

    def _shown(self, key: str) -> str:
        return ("|" if key == "deny_reply" else ", ").join(getattr(self._draft, key))

    def _typed(self) -> Rule:
        def listed(key: str) -> tuple[str, ...]:
            text = self.query_one(f"#{key}", Input).value
            if text == self._shown(key):  # kept if untouched, as an entry may hold a comma
                return tuple(getattr(self._draft, key))
            return tuple(filter(None, [text.strip()])) if key == "deny_reply" else split_commas(text)

        tier = self.query_one("#tier", Select).value
        assert isinstance(tier, tuple)
        triggers, paths, commands, *guards = map(listed, LISTS)
        name, file, scope = self._draft[:3]
        scope = scope if self._before else "project" if tier[0] else "global"
        text = self.query_one(TextArea).text
        return Rule(name, file, scope, text, tier[1], triggers, paths, commands, starts_of(triggers), tier[0], *guards)

    def _needs_room(self) -> bool:
        return needs_room(self._config, self._snapshot.agreement, self._before, self._typed())

    @on(Input.Changed)
    @on(Select.Changed, "#tier")
    def _redraw(self) -> None:
        self.query_one("#room").display = self._needs_room()
        trial = self.query_one("#trial", Input).value.strip()
        self.query_one("#verdict", Prose).show(trial_lines(self._config, self._typed(), trial) if trial else [])
        if self.focused and self.focused.id == "trial":
            self.call_after_refresh(self.action_scroll, "end")

    @on(Select.Changed, "#down")
    def _suggest(self, event: Select.Changed) -> None:
        if isinstance(event.value, int):
            self.query_one("#down-triggers", Input).value = ", ".join(triggers_for(self._orders[event.value]))

    def action_save(self) -> None:
        config, before, typed, full = self._config, self._before, self._typed(), self._needs_room()
        name = "" if before else self.query_one("#name", Input).value
        chosen, triggers = self.query_one("#down", Select).value, self.query_one("#down-triggers", Input).value
        down = Demotion(self._orders[chosen], split_commas(triggers)) if full and isinstance(chosen, int) else None

        def change() -> str:
            folder = Path(typed.repo, PROJECT_FOLDER) if typed.repo else global_folder(config)
            place = before or new_rule(folder, typed.scope, name)
            after = typed._replace(name=place.name, file=place.file)
            if full and down is None:
                raise BadInput("L0 is full: choose what moves down, or another tier")
            if down or self._promoting:
                moved = promote(config, before, after, down=down, said=self._group.slips if self._group else ())
                self.afterwards()
                return moved
            keep_rule(config, before, after)
            return f"Saved {after.name}: {after.when}"

        self.save(change)
