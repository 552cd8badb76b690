"""Set-up and hook installation from the dashboard: what will happen, then Enter."""

from collections.abc import Callable

from mindforge_tui.actions import install_hooks
from mindforge_tui.actions.setup import Starter, plan_setup, write_starters
from mindforge_tui.assistants.installing import Change
from mindforge_tui.render.lines import BLANK, line, plain
from mindforge_tui.render.setup import diff_lines, installed_lines, planned_lines, purpose_line
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.ui_context import Desk
from mindforge_tui.text.text import count


def offer_setup(desk: Desk) -> None:
    config = desk.config

    def written(starters: list[Starter]) -> None:
        desk.tell(f"Wrote {count(len(starters), 'file')}.")
        if found := install_hooks.assistants_found(config):
            offer_hooks(desk, found, then=lambda: offer_mcp(desk, found))
        else:
            desk.tell("No assistant was found. Once you have one, press S again for its hooks.")

    def show(starters: list[Starter]) -> None:
        lines = [line("Nothing is overwritten, and every example is commented out."), BLANK]
        lines += planned_lines(starters, config.home)
        lines += [BLANK, line(("`mindforge init --l0` also writes a starter L0.", "dim"))]
        write = Choice("enter", "Write them", lambda: desk.then(lambda: write_starters(config, starters), written))
        desk.show("Set up", lambda: lines, write)

    desk.then(lambda: plan_setup(config), show)


def offer_hooks(desk: Desk, names: list[str], then: Callable[[], object] = lambda: None) -> None:
    _offer(desk, "hooks", lambda: [each for name in names for each in install_hooks.plan(desk.config, name)], then)


def offer_mcp(desk: Desk, names: list[str]) -> None:
    _offer(desk, "MCP server", lambda: [each for name in names for each in install_hooks.plan_mcp(desk.config, name)])


def _offer(desk: Desk, what: str, plan: Callable[[], list[Change]], then: Callable[[], object] = lambda: None) -> None:
    def told(message: str) -> None:
        desk.tell(message)
        then()

    def show(changes: list[Change]) -> None:
        def install() -> str:
            done = install_hooks.apply(desk.config, changes)
            return "\n".join(map(plain, installed_lines(done, desk.config.home, "installed", what)))

        if changes:
            choice = Choice("enter", "Install", lambda: desk.then(install, told))
            desk.show(f"Install the {what}?", lambda: [purpose_line(what), BLANK, *diff_lines(changes)], choice)
        else:
            told(f"The {what}: already installed.")

    desk.then(plan, show)
