"""The banner of the first run: it offers set-up and the import, and shows the import's progress."""

from collections.abc import Callable

from mindforge_tui.actions.whats_new import NEWS, claim_news, news_was_shown
from mindforge_tui.config.config import Config
from mindforge_tui.render.lines import Line, line
from mindforge_tui.screens.background import in_background, on_screen
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.text.text import count
from mindforge_tui.widgets.banner import Banner
from mindforge_tui.widgets.bars import Key

_BAR_CELLS = 20
_NEWS_SHOWN_S = 60
_KEPT = "It keeps what you typed, the closing replies, commands and edited paths, on this machine and without secrets."


class Welcome:
    def __init__(self, banner: Banner, ui: UiContext) -> None:
        self._banner = banner
        self._ui = ui
        self._sessions_on_disk = 0
        self._progress: Line | None = None
        if _is_undecided(ui.config):
            in_background(banner, lambda: _count_sessions(ui.config), self._counted, lambda _: None)
        in_background(banner, lambda: claim_news(ui.config), self._show_news, lambda _: None)

    def show(self) -> None:
        if self._progress:
            self._banner.show([self._progress], [])
            return
        lines = []
        keys: list[Key] = []
        if self._ui.snapshot.first_run:
            lines.append(line(("First run: set up the hooks, so that your assistants hear from mindforge.", "warn")))
            keys.append(("S", "Set up"))
        if self._offers_import:
            found = f"Your assistants have {count(self._sessions_on_disk, 'past session')} here to learn from. "
            lines.append(line((found, "warn"), (_KEPT, "dim")))
            keys += [("I", "Import them"), ("N", "No thanks")]
        self._banner.show(lines, keys)

    def start_import(self) -> None:
        """The key is the person's yes where the banner has said what is kept. Elsewhere, that is said first."""
        from mindforge_tui.screens.detail import Choice

        if self._offers_import or self._ui.config.settings.history:
            self._import()
        else:
            self._ui.show("Read your past sessions?", lambda: [line(_KEPT)], Choice("enter", "Import", self._import))

    def decline(self) -> None:
        from mindforge_tui.actions.history import switch_history_off

        def switch_off() -> str:
            switch_history_off(self._ui.config)
            return "History stays off. I imports it whenever you like."

        if self._offers_import:
            self._ui.change(switch_off)

    @property
    def _offers_import(self) -> bool:
        return bool(self._sessions_on_disk) and _is_undecided(self._ui.config)

    def _show_news(self, is_due: bool) -> None:
        if is_due:
            self._banner.notify(NEWS, markup=False, timeout=_NEWS_SHOWN_S)
            in_background(self._banner, lambda: news_was_shown(self._ui.config), lambda _: None, lambda _: None)

    def _counted(self, sessions: int) -> None:
        self._sessions_on_disk = sessions
        self.show()

    def _import(self) -> None:
        if self._progress:
            return
        self._show_progress(line(("Reading your past sessions...", "accent")))
        config = self._ui.config
        in_background(self._banner, lambda: _import(config, self._from_the_import), self._imported, self._failed)

    def _from_the_import(self, progress: Line) -> None:
        on_screen(self._banner, self._show_progress, progress)

    def _show_progress(self, progress: Line | None) -> None:
        self._progress = progress
        self.show()

    def _imported(self, message: str) -> None:
        self._sessions_on_disk = 0
        self._show_progress(None)
        self._ui.tell(message)

    def _failed(self, reason: str) -> None:
        self._show_progress(None)
        self._ui.warn(reason)


def _is_undecided(config: Config) -> bool:
    return config.settings.capture and "history" not in config.origins


def _count_sessions(config: Config) -> int:
    from mindforge_tui.history.database import kept_since
    from mindforge_tui.history.importing import find_transcripts

    found, _ = find_transcripts(config)
    since = kept_since(config)
    return sum(each.source.is_session and each.source.modified >= since for each in found)


def _import(config: Config, show: Callable[[Line], None]) -> str:
    from mindforge_tui.actions.history import switch_history_on
    from mindforge_tui.history.importing import import_history
    from mindforge_tui.suggestions.inbox import caught_up, waiting

    shown = -1

    def progress(done: int, total: int) -> None:
        nonlocal shown
        percent = 100 * done // max(1, total)
        if percent != shown:
            shown = percent
            filled = percent * _BAR_CELLS // 100
            bar = line(("■" * filled, "accent"), ("·" * (_BAR_CELLS - filled), "dim"))
            show((*bar, *line(f" {percent}% of your past sessions read")))

    config = switch_history_on(config)
    imported = import_history(config, progress)
    show(line(("Looking for what you keep saying...", "accent")))
    suggestions = waiting(config, caught_up(config))
    parts = [f"Read {count(imported.read, 'transcript')}."]
    if suggestions:
        parts.append(f"The Inbox has {count(len(suggestions), 'suggestion')}.")
    return " ".join([*parts, *(f"Could not look: {why}." for why in imported.could_not_look)])
