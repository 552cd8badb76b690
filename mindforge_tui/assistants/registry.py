"""The assistants that we know. Each has a module for its events and files, and one for its hook settings."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, cast

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.config.config import Config
from mindforge_tui.config.settings import ASSISTANTS

if TYPE_CHECKING:
    from mindforge_tui.assistants.health import HookHealth
    from mindforge_tui.assistants.installing import SettingsChange


class Assistant(Protocol):
    NAME: str
    TITLE: str
    SESSION_VARIABLE: str  # names the session in its shell tool; empty if nothing does
    RESUME: str  # the command, before the session's id
    CAN_SEND_BACK: bool
    LIMITS: tuple[str, ...]

    def in_use(self, config: Config) -> bool: ...

    def event(self, config: Config, payload: Mapping[str, Any]) -> Event: ...

    def reply(self, event: Event, answer: Reply) -> str: ...

    def global_file(self, config: Config) -> Path:
        """Its L0."""

    def last_active(self, config: Config, since: float) -> dict[str, float]:
        """Its transcripts that were written since then, and when. Raises OSError."""

    def loads(self, config: Config, agent_type: str) -> list[Path]:
        """The instruction files that it reads by itself in the current folder."""


class HookSettings(Protocol):
    def settings_files(self, config: Config) -> list[Path]: ...

    def hook_health(self, config: Config) -> "HookHealth": ...

    def changes(self, config: Config, project: bool, install: bool) -> "list[SettingsChange]": ...

    def mcp_change(self, config: Config, install: bool) -> "SettingsChange": ...

    def printed(self, config: Config, windows: bool) -> str: ...


def assistant(name: str) -> Assistant:
    return cast(Assistant, import_module(f"mindforge_tui.assistants.{name}"))


def hook_settings(name: str) -> HookSettings:
    return cast(HookSettings, import_module(f"mindforge_tui.assistants.{name}_settings"))


def assistants_in_use(config: Config) -> list[str]:
    return list(config.settings.assistants or (name for name in ASSISTANTS if assistant(name).in_use(config)))
