"""The assistants that we know."""

from collections.abc import Iterator

from mindforge_tui.assistants.assistant import Assistant
from mindforge_tui.assistants.payloads import Payload
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.config.layers import bad_value

NAMES = ("claude", "codex", "gemini", "opencode", "copilot")


def assistant(name: str) -> Assistant:
    """Each is imported only when it is asked for, as a hook needs just one."""
    match name:
        case "claude":
            from mindforge_tui.assistants.clients.claude import CLAUDE

            return CLAUDE
        case "codex":
            from mindforge_tui.assistants.clients.codex import CODEX

            return CODEX
        case "gemini":
            from mindforge_tui.assistants.clients.gemini import GEMINI

            return GEMINI
        case "opencode":
            from mindforge_tui.assistants.clients.opencode import OPENCODE

            return OPENCODE
        case "copilot":
            from mindforge_tui.assistants.clients.copilot import COPILOT

            return COPILOT
    raise ValueError(f"there is no assistant {name}")


def all_assistants() -> Iterator[Assistant]:
    return map(assistant, NAMES)


def assistants_in_use(config: Config) -> list[str]:
    return assistants_named(config) or [each.name for each in all_assistants() if each.in_use(config)]


def assistants_named(config: Config) -> list[str]:
    """Those in the `assistants` setting. A mistake there leaves none out."""
    named = list(config.settings.assistants)
    return named if set(named) <= set(NAMES) else []


def setting_problems(config: Config) -> list[Problem]:
    """Every mistake in the settings. Only here are the assistants' names known."""
    named = list(config.settings.assistants)
    if named == assistants_named(config):
        return list(config.problems)
    expected = f"a list of {', '.join(NAMES)}"
    return [*config.problems, bad_value(config.origins["assistants"], "assistants", expected, named)]


def caller_of(config: Config, entry: str) -> Assistant:
    """Who runs `mindforge hook ENTRY`. Copilot CLI also runs Claude Code's entries."""
    # Only its hooks get this variable. Its shell does not, so another client that runs there is not mistaken.
    if entry == "claude" and "COPILOT_PROJECT_DIR" in config.env:
        return assistant("copilot")
    return assistant(entry)


def is_from_cursor(payload: Payload) -> bool:
    """Cursor runs Claude Code's entries. What it does with a reply is unknown, so it gets none, and no receipt."""
    return "cursor_version" in payload


def sign_of_assistant_shell(config: Config) -> str:
    """The variable that gives it away. Empty in a person's own shell."""
    for each in all_assistants():
        for sign in each.shell_signs:
            if config.env.get(sign):
                return sign
    return ""
