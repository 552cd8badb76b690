"""The mistakes for which Claude Code ignores a whole settings file. A key that is not here, it passes over or mends."""

from mindforge_tui.assistants.shapes import (
    ABOVE_ZERO,
    LIST,
    NUMBER,
    OBJECT,
    SWITCH,
    TEXT,
    Shape,
    by_type,
    list_of,
    one_of,
    or_null,
    such_that,
    table,
)

# A malformed entry under another event is only skipped.
_GUARDING_EVENTS = ("PreToolUse", "PermissionRequest")

_TEXTS = """apiKeyHelper customHeadersHelper proxyAuthHelper awsCredentialExport awsAuthRefresh gcpAuthRefresh
    otelHeadersHelper model advisorModel outputStyle language agent autoMemoryDirectory plansDirectory minimumVersion"""
_SWITCHES = """respectGitignore includeCoAuthoredBy includeGitInstructions alwaysThinkingEnabled showThinkingSummaries
    disableAllHooks disableBundledSkills disableClaudeAiConnectors disableAgentView disableRemoteControl verbose
    autoCompactEnabled autoMemoryEnabled spinnerTipsEnabled enableAllProjectMcpServers remoteControlAtStartup fastMode
    skipDangerousModePermissionPrompt skipWebFetchPreflight promptSuggestionEnabled prefersReducedMotion
    syntaxHighlightingDisabled enforceAvailableModels channelsEnabled"""
_OBJECTS = "env fileSuggestion worktree remote voice autoMode modelOverrides skillOverrides pluginConfigs spinnerVerbs"
_LISTS = """fallbackModel availableModels enabledMcpjsonServers disabledMcpjsonServers companyAnnouncements
    claudeMdExcludes"""

PLAIN_KEYS: dict[str, Shape] = {
    **dict.fromkeys(_TEXTS.split(), TEXT),
    **dict.fromkeys(_SWITCHES.split(), SWITCH),
    **dict.fromkeys(_OBJECTS.split(), OBJECT),
    **dict.fromkeys(_LISTS.split(), LIST),
}

_OF_ANY_HOOK = {"timeout": ABOVE_ZERO, "if": TEXT, "statusMessage": TEXT, "once": SWITCH}
_OF_A_COMMAND = {"command": TEXT, "args": list_of(TEXT), "async": SWITCH, "shell": one_of("bash", "powershell")}
_ADDRESS = such_that("a URL", lambda value: isinstance(value, str) and ":" in value)
_ASKS_A_MODEL = table({**_OF_ANY_HOOK, "prompt": TEXT}, required=("prompt",))

HOOK = by_type(
    {
        "command": table({**_OF_ANY_HOOK, **_OF_A_COMMAND}, required=("command",)),
        "http": table({**_OF_ANY_HOOK, "url": _ADDRESS}, required=("url",)),
        "mcp_tool": table(_OF_ANY_HOOK, required=("server", "tool")),
        "prompt": _ASKS_A_MODEL,
        "agent": _ASKS_A_MODEL,
    }
)
_GROUP = table({"matcher": TEXT, "hooks": list_of(HOOK)}, required=("hooks",))

_PERMISSIONS = {
    **dict.fromkeys(("allow", "deny", "ask", "additionalDirectories"), LIST),
    "defaultMode": one_of("acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"),
    "disableBypassPermissionsMode": one_of("disable"),
}
_STATUS_LINE = {"type": one_of("command"), "command": TEXT, "padding": NUMBER}
_ATTRIBUTION = table({"commit": TEXT, "pr": TEXT})

SETTINGS = table(
    {
        **PLAIN_KEYS,
        **dict.fromkeys(_GUARDING_EVENTS, such_that('inside "hooks"', lambda value: not value)),
        "hooks": table(dict.fromkeys(_GUARDING_EVENTS, or_null(list_of(_GROUP)))),
        "permissions": table(_PERMISSIONS),
        "statusLine": table(_STATUS_LINE, required=("type", "command")),
        "enabledPlugins": table({}, others=such_that("true or false", lambda value: isinstance(value, bool | list))),
        "sandbox": table({"enabled": SWITCH}),
        "attribution": lambda value, place: iter(()) if isinstance(value, bool) else _ATTRIBUTION(value, place),
        "cleanupPeriodDays": ABOVE_ZERO,
    }
)
