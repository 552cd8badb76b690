"""The Textual app: its theme, its palette and its way out. The keys start in screens/main.py."""

import tomllib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from textual.app import App, SystemCommand
from textual.screen import Screen
from textual.scrollbar import ScrollBarRender
from textual.theme import Theme

from mindforge_tui.base.errors import Failure, cause
from mindforge_tui.config.config import Config
from mindforge_tui.desktop.crashes import keep_traceback
from mindforge_tui.screens.background import in_background
from mindforge_tui.screens.main import MainScreen
from mindforge_tui.storage.writes import write_text
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.widgets.text import text_style_for

# Whole cells only: the Linux console's font has no eighth-blocks.
ScrollBarRender.VERTICAL_BARS = [" "] * len(ScrollBarRender.VERTICAL_BARS)

OUR_THEME = Theme(
    name="mindforge",
    primary="#7aa6d6",
    secondary="#5c7a99",
    accent="#6cb6eb",
    success="#86b971",
    warning="#e2ae57",
    error="#ec6a6a",
    foreground="#d5d9e0",
    # With any more blue, a terminal of 256 colours rounds these to black and navy.
    background="#15171b",
    surface="#1e2126",
    panel="#2b2f36",
)
# With few colours or none, the terminal's own look better than an imitation of ours.
_TERMINALS_THEME = "ansi-dark"


class Dashboard(App[None]):
    TITLE = "mindforge"
    CSS_PATH: ClassVar = ["styles/main.tcss", "styles/dialogs.tcss"]

    def __init__(self, config: Config) -> None:
        no_colour = "NO_COLOR" in config.env
        # Said up front, or Textual turns every colour to black. None leaves it to the theme.
        super().__init__(ansi_color=True if no_colour else None)
        self._config = config
        self._main = MainScreen(config, text_style_for(config.env.get("TERM", "")))
        self.animation_level = "none"
        self.crash: Exception | None = None
        self.register_theme(OUR_THEME)
        self._remembered_theme = self._first_theme()
        self.theme = self._remembered_theme

    def _first_theme(self) -> str:
        env = self._config.env
        if "NO_COLOR" in env:
            return _TERMINALS_THEME
        saved = self._preferences().get("theme")
        if isinstance(saved, str) and saved in self.available_themes:
            return saved
        if env.get("TERM") == "linux":
            return _TERMINALS_THEME
        return OUR_THEME.name

    def get_default_screen(self) -> Screen[None]:
        return self._main

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, self._remember_theme)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if screen is self._main:
            yield from self._main.commands()
        yield SystemCommand("Theme", "Choose the colours; the choice is remembered", self.action_change_theme)

    def _preferences_file(self) -> Path:
        return self._config.state / "mindforge-dashboard.toml"

    def _preferences(self) -> dict[str, Any]:
        with suppress(tomllib.TOMLDecodeError):
            return tomllib.loads(text_or_empty(self._preferences_file()))
        return {}

    def _remember_theme(self, theme: Theme) -> None:
        if theme.name == self._remembered_theme:
            return
        self._remembered_theme = theme.name

        def save() -> None:
            import tomli_w

            text = tomli_w.dumps({**self._preferences(), "theme": self._remembered_theme})
            write_text(self._config.state, self._preferences_file(), text)

        def failed(reason: str) -> None:
            self.notify(f"The theme was not saved: {reason}", markup=False, severity="warning")

        in_background(self._main, save, lambda _: None, failed)

    def _fatal_error(self) -> None:
        # Textual would print the traceback with every local variable, the environment included.
        self.crash = self._exception
        self._close_messages_no_wait()


def run_dashboard(config: Config) -> int:
    app = Dashboard(config)
    app.run()
    if app.crash:
        details = keep_traceback(config, app.crash)
        raise Failure(f"the dashboard stopped: {cause(app.crash)}. {details}")
    return app.return_code or 0
