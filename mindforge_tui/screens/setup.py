"""Set-up and hook installation from the dashboard: what will happen, then Enter."""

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

    def written(starters: list[Starter]) -> None:
        ui.tell(f"Wrote {count(len(starters), 'file')}.")
        if found := install_hooks.assistants_found(config):
            offer_hooks(ui, found, then=lambda: offer_mcp(ui, found))
        else:
            ui.tell("No assistant was found. Once you have one, press S again for its hooks.")

    def show(starters: list[Starter]) -> None:
        lines = [line("Nothing is overwritten, and every example is commented out."), BLANK]
        lines += planned_lines(starters, config.home)
        lines += [BLANK, line(("`mindforge init --l0` also writes a starter L0.", "dim"))]
        write = Choice("enter", "Write them", lambda: ui.then(lambda: write_starters(config, starters), written))
        ui.show("Set up", lambda: lines, write)

    ui.then(lambda: plan_setup(config), show)


def offer_hooks(ui: UiContext, names: list[str], then: Callable[[], object] = lambda: None) -> None:
    _offer(ui, "hooks", lambda: [each for name in names for each in install_hooks.plan(ui.config, name)], then)


def offer_mcp(ui: UiContext, names: list[str]) -> None:
    _offer(ui, "MCP server", lambda: [each for name in names for each in install_hooks.plan_mcp(ui.config, name)])


def _offer(
    ui: UiContext, what: str, plan: Callable[[], list[SettingsChange]], then: Callable[[], object] = lambda: None
) -> None:
    def told(message: str) -> None:
        ui.tell(message)
        then()

    def show(changes: list[SettingsChange]) -> None:
        def install() -> str:
            done = install_hooks.apply(ui.config, changes)
            return "\n".join(map(plain, installed_lines(done, ui.config.home, "installed", what)))

        if changes:
            choice = Choice("enter", "Install", lambda: ui.then(install, told))
            ui.show(f"Install the {what}?", lambda: [purpose_line(what), BLANK, *diff_lines(changes)], choice)
        else:
            told(f"The {what}: already installed.")

    ui.then(plan, show)
