"""Is the assistant told to recite its briefing? Those who came from the bash tool are used to that."""

from mindforge_tui.assistants.clients.claude import CLAUDE
from mindforge_tui.assistants.clients.claude_setup import ClaudeSetup
from mindforge_tui.assistants.hook_table import REPLACED
from mindforge_tui.config.config import CARRIED_OVER, Config
from mindforge_tui.system.files import modified

_BASH_TOOLS_COMMANDS = REPLACED - {"hook"}


def recites(config: Config) -> bool:
    if config.settings.briefing:
        return config.settings.briefing == "recite"
    # The first release wrote this file without `briefing`.
    had_its_entries = modified(config.folder / CARRIED_OVER) is not None
    return had_its_entries or _has_the_bash_tools_entries(config)


def _has_the_bash_tools_entries(config: Config) -> bool:
    setup = ClaudeSetup(CLAUDE, config)
    files = setup.read_files(setup.settings_files())
    return any(entry.call.subcommand in _BASH_TOOLS_COMMANDS for _, entry in files.entries)
