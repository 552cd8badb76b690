"""Putting our hooks and our MCP server into one client, taking them out, and checking them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from mindforge_tui.assistants.event import Kind
from mindforge_tui.assistants.health import HookHealth
from mindforge_tui.base.errors import BadInput
from mindforge_tui.config.config import Config
from mindforge_tui.system.files import repo_top


class SettingsChange(NamedTuple):
    path: Path
    before: str
    after: str  # empty to remove the file
    replaced_commands: frozenset[str] = frozenset()  # the subcommands that our earlier entries ran
    keeps_the_file: bool = False  # even if it is left empty

    def diff(self) -> list[str]:
        import difflib

        name = str(self.path)
        return list(
            difflib.unified_diff(self.before.splitlines(), self.after.splitlines(), name, name, lineterm="", n=2)
        )


class Client(Protocol):
    """The part of an `Assistant` that setting it up needs."""

    name: str

    @property
    def shell_tools(self) -> tuple[str, ...]: ...

    @property
    def write_tools(self) -> tuple[str, ...]: ...

    @property
    def events(self) -> Mapping[str, Kind]: ...

    def folder(self, config: Config) -> Path: ...


class Setup(ABC):
    def __init__(self, client: Client, config: Config) -> None:
        self.client = client
        self.config = config
        self.folder = client.folder(config)

    @abstractmethod
    def settings_files(self) -> list[Path]:
        """Those that apply in the current folder. The first is where our hooks go by default."""

    @abstractmethod
    def health(self) -> HookHealth: ...

    @abstractmethod
    def hook_changes(self, *, project: bool, install: bool) -> list[SettingsChange]: ...

    @abstractmethod
    def mcp_change(self, *, install: bool) -> SettingsChange: ...

    @abstractmethod
    def printed(self, *, windows: bool) -> str:
        """What to add by hand."""

    def skills_folder(self) -> Path:
        """Most clients read this one."""
        return self.config.home / ".agents" / "skills"

    def commands_named(self, name: str) -> list[Path]:
        """Where the person may have a command that a skill of this name would hide."""
        return []

    @property
    def top_or_cwd(self) -> Path:
        return repo_top(self.config.cwd) or self.config.cwd

    def project_top(self) -> Path:
        top = repo_top(self.config.existing_cwd())
        if top is None:
            raise BadInput("--project needs to be run inside a git repository")
        return top
