"""What S does: the starter files, the hooks, the MCP server. Each shows what will happen, and waits for Enter."""

from collections.abc import Callable

from mindforge_tui.actions import install_hooks
from mindforge_tui.actions.setup import Starter, plan_setup, write_starters
from mindforge_tui.assistants.setup import SettingsChange
from mindforge_tui.render.lines import BLANK, line, plain
from mindforge_tui.render.setup import diff_lines, installed_lines, planned_lines, purpose_line
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.text.text import count


def offer_setup(ui: UiContext) -> None:
    config = ui.config

    def show_plan(starters: list[Starter]) -> None:
        def write() -> None:
            ui.in_background(lambda: write_starters(config, starters), go_on_to_hooks)

        lines = [
            line("Nothing is overwritten, and every example is commented out."),
            BLANK,
            *planned_lines(starters, config.home),
            BLANK,
            line(("`mindforge init --l0` also starts your always loaded file.", "dim")),
        ]
        ui.show("Set up", lambda: lines, Choice("enter", "Write them", write))

    def go_on_to_hooks(written: list[Starter]) -> None:
        ui.tell(f"Wrote {count(len(written), 'file')}.")
        assistants = install_hooks.assistants_found(config)
        if assistants:
            offer_hooks(ui, assistants, then=lambda: offer_mcp(ui, assistants))
        else:
            ui.tell("No assistant was found. Once you have one, press S again for its hooks.")

    ui.in_background(lambda: plan_setup(config), show_plan)


def offer_hooks(ui: UiContext, assistants: list[str], then: Callable[[], object] = lambda: None) -> None:
    def plan() -> list[SettingsChange]:
        return [change for name in assistants for change in install_hooks.plan(ui.config, name)]

    _offer_install(ui, "hooks", plan, then)


def offer_mcp(ui: UiContext, assistants: list[str]) -> None:
    def plan() -> list[SettingsChange]:
        return [change for name in assistants for change in install_hooks.plan_mcp(ui.config, name)]

    _offer_install(ui, "MCP server", plan)


def _offer_install(
    ui: UiContext, what: str, plan: Callable[[], list[SettingsChange]], then: Callable[[], object] = lambda: None
) -> None:
    def show_plan(changes: list[SettingsChange]) -> None:
        if not changes:
            finish(f"The {what}: already installed.")
            return
        confirm = Choice("enter", "Install", lambda: ui.in_background(lambda: install(changes), finish))
        ui.show(f"Install the {what}?", lambda: [purpose_line(what), BLANK, *diff_lines(changes)], confirm)

    def install(changes: list[SettingsChange]) -> str:
        done = install_hooks.apply(ui.config, changes)
        return "\n".join(map(plain, installed_lines(done, ui.config.home, "installed", what)))

    def finish(message: str) -> None:
        ui.tell(message)
        then()

    ui.in_background(plan, show_plan)
