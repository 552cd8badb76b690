"""The assistants that we know."""

from mindforge_tui.assistants.assistant import Assistant
from mindforge_tui.assistants.clients import claude, codex, copilot, gemini, opencode
from mindforge_tui.assistants.payloads import Payload
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.config.layers import bad_value

ASSISTANTS: tuple[Assistant, ...] = (
    claude.CLAUDE,
    codex.CODEX,
    gemini.GEMINI,
    opencode.OPENCODE,
    copilot.COPILOT,
)
NAMES = tuple(each.name for each in ASSISTANTS)


def assistant(name: str) -> Assistant:
    return ASSISTANTS[NAMES.index(name)]


def assistants_in_use(config: Config) -> list[str]:
    return assistants_named(config) or [each.name for each in ASSISTANTS if each.in_use(config)]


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
    """Who runs `mindforge hook ENTRY`. Some clients also run the entries of another."""
    for each in ASSISTANTS:
        if entry in each.runs_entries_of and each.is_calling(config):
            return each
    return assistant(entry)


def is_from_cursor(payload: Payload) -> bool:
    """Cursor runs Claude Code's entries. What it does with a reply is unknown, so it gets none, and no receipt."""
    return "cursor_version" in payload


def sign_of_assistant_shell(config: Config) -> str:
    """The variable that gives it away. Empty in a person's own shell."""
    for each in ASSISTANTS:
        for sign in each.shell_signs:
            if config.env.get(sign):
                return sign
    return ""
