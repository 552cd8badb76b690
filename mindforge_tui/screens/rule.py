"""The dialog in which a rule is added, changed or promoted."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, cast

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input, Select

from mindforge_tui.actions.promote import Demotion, draft_of, needs_room, orders_in, promote, triggers_for
from mindforge_tui.actions.rules import keep_rule
from mindforge_tui.base.errors import BadInput
from mindforge_tui.config.config import Config
from mindforge_tui.drift.report import SlipGroup
from mindforge_tui.render.drift import group_advice
from mindforge_tui.render.lines import Line, line
from mindforge_tui.render.rules import trial_lines
from mindforge_tui.rules.rule import Mode, Rule
from mindforge_tui.rules.rule_edits import new_rule
from mindforge_tui.rules.rule_files import as_requirement, split_commas, starts_of
from mindforge_tui.rules.rules import PROJECT_FOLDER, global_folder
from mindforge_tui.screens.dialog import label
from mindforge_tui.screens.replay_note import ReplayNote
from mindforge_tui.screens.text_dialog import TextDialog
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.text.cells import fit
from mindforge_tui.text.text import one_line
from mindforge_tui.widgets.field import Field
from mindforge_tui.widgets.prose import Prose
from mindforge_tui.widgets.text_box import TextBox

_MOST_QUOTED = 3


class Tier(NamedTuple):
    repo: str  # empty for a rule that holds everywhere
    always: bool


_GLOBAL_TIERS = {
    Tier("", always=False): "L1: when triggered",
    Tier("", always=True): "L0: always; it counts as an order",
}
_GUARD_MODES = (("Refuse it", "refuse"), ("Ask me", "ask"), ("Only watch and count", "watch"))


class ListField(Field):
    """One of a rule's lists, typed on one line with commas between."""

    SEPARATOR = ", "

    def __init__(self, entries: Sequence[str], example: str, *, id: str) -> None:
        super().__init__(self.SEPARATOR.join(entries), f"e.g. {example}", id=id, replace=False)
        self._first_entries = entries

    @property
    def entries(self) -> Sequence[str]:
        if self.value == self.SEPARATOR.join(self._first_entries):
            return self._first_entries  # an entry may hold a comma, so what is untouched is not split
        return self._split()

    def _split(self) -> tuple[str, ...]:
        return split_commas(self.value)


class PatternsField(ListField):
    """Regular expressions. Once edited, they are one."""

    SEPARATOR = "|"

    def _split(self) -> tuple[str, ...]:
        pattern = self.value.strip()
        return (pattern,) if pattern else ()


class RequireField(ListField):
    """`pytest or tox` is one entry, with its alternatives."""

    def __init__(self, require: Sequence[str | Sequence[str]], example: str, *, id: str) -> None:
        self._as_given = {entry if isinstance(entry, str) else " or ".join(entry): entry for entry in require}
        super().__init__(tuple(self._as_given), example, id=id)

    @property
    def require(self) -> Sequence[str | Sequence[str]]:
        return tuple(self._as_given.get(entry) or as_requirement(entry) for entry in self.entries)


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
        """Without a `rule` to change, a new one starts from `draft`, or from the corrections in `group`."""
        draft = rule or draft
        if draft is None and group:
            draft = draft_of(config, group)
        first_field = "TextArea" if draft else "#name"
        self._draft = draft or Rule(name="", file="", scope="global", text="")
        super().__init__(_title(rule, promoting), first_field, self._draft.text)
        self.after_promotion: Callable[[], object] = lambda: None
        self._config = config
        self._snapshot = snapshot
        self._before = rule
        self._promoting = promoting
        self._group = group
        self._orders = orders_in(snapshot.agreement)
        self._replay = ReplayNote(config)

    def on_mount(self) -> None:
        self.query_one("#foot").mount(self._replay, before="#status")

    def body(self) -> ComposeResult:
        draft = self._draft
        if self._group:
            yield Prose(self._quoted(self._group), classes="about")
        if self._before is None:
            yield label("Name")
            yield Field(draft.name, "e.g. migrations", id="name")
        yield label("Rule")
        yield TextBox(draft.text, "what to do, and why")

        tiers = [(Content(text), tier) for tier, text in self._tiers().items()]
        yield label("Tier")
        yield Select(tiers, value=Tier(draft.repo, draft.always), allow_blank=False, compact=True, id="tier")
        with Vertical(id="room"):
            orders = [(Content(fit(one_line(order.text), 80)), index) for index, order in enumerate(self._orders)]
            yield Prose([line(("L0 is full (always loaded). What moves down?", "warn"))], classes="label")
            yield Select(orders, prompt="choose one", compact=True, id="down")
            yield label("Its triggers from now on")
            yield Field(id="down-triggers", replace=False)
        with Vertical(id="where"):
            yield label("Only in these projects (empty: everywhere)")
            yield ListField(draft.projects, "shop, ~/code/api", id="projects")

        yield from self._list_fields()
        yield label("Try it on a prompt, a command or a path")
        yield Field(id="trial")
        yield Prose(id="verdict")

    def _list_fields(self) -> ComposeResult:
        draft = self._draft
        yield label("When a prompt has a word starting")
        yield ListField(draft.triggers, "migrat, foreign key", id="triggers")
        yield label("When a tool touches")
        yield ListField(draft.paths, "**/*.sql", id="paths")
        yield label("When the shell runs")
        yield ListField(draft.commands, "alembic", id="commands")
        yield label("Guard: refuse the command")
        yield ListField(draft.deny_commands, "git push --force", id="deny_commands")
        yield label("Guard: refuse writing")
        yield ListField(draft.deny_paths, "**/*.lock", id="deny_paths")
        yield label("Guard: send back a reply that matches")
        yield PatternsField(draft.deny_reply, "^Great question", id="deny_reply")
        yield label("Guard: require that these have passed")
        yield RequireField(draft.require, "pytest or tox, ruff check", id="require")
        yield label("Guard: require an edit of")
        yield ListField(draft.require_edit, "CHANGELOG.md", id="require_edit")
        with Vertical(id="due"):
            yield label("Required after an edit of (empty: any code)")
            yield ListField(draft.after, "src/**", id="after")
            yield label("Required before (empty: git commit)")
            yield ListField(draft.before, "git push, stop", id="before")
        yield label("When the guard catches something")
        yield Select(_GUARD_MODES, value=draft.guard, allow_blank=False, compact=True, id="guard")

    def _quoted(self, group: SlipGroup) -> list[Line]:
        lines = []
        for slip in group.slips[-_MOST_QUOTED:]:
            day = f"{clock.day(slip.at)}  " if slip.at else ""
            lines.append(line((day, "dim"), slip.text))
        advice = group_advice(group, self._snapshot.agreement.rules)
        if advice:
            lines.append(line((advice, "accent")))
        return lines

    def _tiers(self) -> dict[Tier, str]:
        """The tiers to choose from, with their labels. The file of an existing rule does not change its place."""
        if self._before and not self._before.repo:
            return _GLOBAL_TIERS
        names = {str(path): name for path, name in self._snapshot.project_index.names.items()}
        drafts_repo = self._draft.repo
        if drafts_repo:
            names.setdefault(drafts_repo, one_line(Path(drafts_repo).name))
        if self._before:
            return _project_tiers(drafts_repo, names[drafts_repo])

        tiers = dict(_GLOBAL_TIERS)
        corrected_in = self._group.last.project if self._group else ""
        for repo in sorted(names, key=lambda repo: repo != corrected_in):
            tiers |= _project_tiers(repo, names[repo])
        return tiers

    def _typed_rule(self) -> Rule:
        def entries(selector: str) -> Sequence[str]:
            return self.query_one(selector, ListField).entries

        tier = self.query_one("#tier", Select).value
        assert isinstance(tier, Tier)
        scope = self._draft.scope
        if self._before is None:
            scope = "project" if tier.repo else "global"
        triggers = entries("#triggers")
        return Rule(
            name=self._draft.name,
            file=self._draft.file,
            scope=scope,
            text=self.text,
            always=tier.always,
            repo=tier.repo,
            triggers=triggers,
            starts=starts_of(triggers),
            paths=entries("#paths"),
            commands=entries("#commands"),
            deny_commands=entries("#deny_commands"),
            deny_paths=entries("#deny_paths"),
            deny_reply=entries("#deny_reply"),
            projects=entries("#projects") if scope == "global" else (),
            guard=cast(Mode, self.query_one("#guard", Select).value),
            require=self.query_one("#require", RequireField).require,
            require_edit=entries("#require_edit"),
            after=entries("#after"),
            before=entries("#before"),
        )

    def _needs_room(self) -> bool:
        return needs_room(self._config, self._snapshot.agreement, self._before, self._typed_rule())

    def _chosen_demotion(self) -> Demotion | None:
        index = self.query_one("#down", Select).value
        if not isinstance(index, int):
            return None
        triggers = self.query_one("#down-triggers", Input).value
        return Demotion(self._orders[index], split_commas(triggers))

    @on(Input.Changed)
    @on(Select.Changed, "#tier")
    @on(Select.Changed, "#guard")
    def _redraw(self) -> None:
        typed = self._typed_rule()
        self.query_one("#where").display = typed.scope == "global"
        self.query_one("#due").display = bool(typed.requires or typed.after or typed.before)
        self.query_one("#room").display = self._needs_room()
        self._replay.try_out(typed)
        trial = self.query_one("#trial", Input).value.strip()
        verdict = trial_lines(self._config, typed, trial) if trial else []
        self.query_one("#verdict", Prose).show(verdict)
        if self.focused and self.focused.id == "trial":
            self.call_after_refresh(self.action_scroll, "end")

    @on(Select.Changed, "#down")
    def _suggest_triggers(self, event: Select.Changed) -> None:
        if isinstance(event.value, int):
            self.query_one("#down-triggers", Input).value = ", ".join(triggers_for(self._orders[event.value]))

    def action_save(self) -> None:
        # The fields are read here, as `change` runs on another thread.
        typed = self._typed_rule()
        name = "" if self._before else self.query_one("#name", Input).value
        l0_is_full = self._needs_room()
        demotion = self._chosen_demotion() if l0_is_full else None

        def change() -> str:
            rule = typed if self._before else self._with_new_file(typed, name)
            if l0_is_full and demotion is None:
                raise BadInput("L0 is full (always loaded): choose what moves down, or another tier")
            return self._write(rule, demotion)

        self.save(change)

    def _with_new_file(self, rule: Rule, name: str) -> Rule:
        folder = Path(rule.repo, PROJECT_FOLDER) if rule.repo else global_folder(self._config)
        new = new_rule(folder, rule.scope, name)
        return rule._replace(name=new.name, file=new.file)

    def _write(self, rule: Rule, demotion: Demotion | None) -> str:
        if demotion is None and not self._promoting:
            keep_rule(self._config, self._before, rule)
            return f"Saved {rule.name}: {rule.when}"
        slips = self._group.slips if self._group else ()
        message = promote(self._config, self._before, rule, down=demotion, said=slips)
        self.after_promotion()
        return message


def _title(rule: Rule | None, promoting: bool) -> str:
    if rule and promoting:
        return f"Promote {rule.name}"
    if rule:
        return rule.name
    if promoting:
        return "Promote"
    return "New rule"


def _project_tiers(repo: str, name: str) -> dict[Tier, str]:
    return {
        Tier(repo, always=False): f"L2: in {name}, when triggered",
        Tier(repo, always=True): f"L2: in {name}, always",
    }
