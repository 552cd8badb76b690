"""Settings files, each with whether our hooks run beside it. tests/clients gives the same files to the real clients."""

import json
import os
from typing import NamedTuple

HOOK_FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "copilot": ".copilot/hooks/mindforge.json",
    "opencode": ".config/opencode/plugins/mindforge.js",
}
THEIRS = {"type": "command", "command": "true"}


class Case(NamedTuple):
    client: str
    name: str
    change: object  # given the world and the file with our hooks
    said: str = ""  # in the answer, if they do not run

    def apply(self, world):
        self.change(world, world.home / HOOK_FILES[self.client])


def edited(edit):
    def change(world, path):
        settings = json.loads(path.read_text())
        edit(settings)
        world.write(path, settings)

    return change


def listed(event, member):
    return edited(lambda settings: settings["hooks"].setdefault(event, []).append(member))


def hook(event="PreToolUse", **keys):
    return listed(event, {"hooks": [{**THEIRS, **keys}]})


def keys(**values):
    return edited(lambda settings: settings.update(values))


def our_start(**values):
    def edit(settings):
        (member,) = settings["hooks"]["SessionStart"]
        member.get("hooks", [member])[0].update(values)

    return edited(edit)


def our_matcher(matcher):
    return edited(lambda settings: settings["hooks"]["SessionStart"][0].update(matcher=matcher))


def file(name, content):
    return lambda world, _: world.write(name, content)


def variable(name):
    return lambda *_: os.environ.update({name: "1"})


def prefixed(text):
    return lambda world, path: world.write(path, text + path.read_text())


LIST_MATCHER = {"matcher": ["Edit"], "hooks": [THEIRS]}
IN_PROJECT = "Programs/project"

CASES = [
    Case("claude", "as-installed", keys()),
    Case("claude", "list-matcher", listed("PreToolUse", LIST_MATCHER), "hooks.PreToolUse[1].matcher"),
    Case("claude", "text-timeout", hook(timeout="5"), "hooks.PreToolUse[1].hooks[0].timeout"),
    Case("claude", "no-group", listed("PermissionRequest", THEIRS), 'PermissionRequest[1]" has no "hooks"'),
    Case("claude", "unknown-type", hook(type="script"), "hooks[0].type"),
    Case("claude", "prompt-hook", listed("PreToolUse", {"hooks": [{"type": "prompt", "prompt": "Safe?"}]})),
    Case("claude", "list-matcher-at-stop", listed("Stop", LIST_MATCHER)),
    Case("claude", "our-text-timeout", our_start(timeout="5"), "NOT INSTALLED: session-start"),
    Case("claude", "event-at-the-top", keys(PreToolUse=[{"hooks": [THEIRS]}]), 'inside "hooks"'),
    Case("claude", "unknown-mode", keys(permissions={"defaultMode": "yolo"}), "permissions.defaultMode"),
    Case("claude", "manual-mode", keys(permissions={"defaultMode": "manual"})),
    Case("claude", "status-line", keys(statusLine={"command": "true"}), 'has no "type"'),
    Case("claude", "no-days", keys(cleanupPeriodDays=0), "cleanupPeriodDays"),
    Case("claude", "tolerated", keys(theme=3, env={"A": 1}, attribution=False, allowManagedHooksOnly=True)),
    Case("claude", "bare", keys(env={"CLAUDE_CODE_SIMPLE": "1"}), "CLAUDE_CODE_SIMPLE"),
    Case("claude", "safe-mode", keys(env={"CLAUDE_CODE_SAFE_MODE": "1"}), "CLAUDE_CODE_SAFE_MODE"),
    Case("claude", "bare-variable", variable("CLAUDE_CODE_SIMPLE"), "CLAUDE_CODE_SIMPLE"),
    Case("claude", "safe-mode-variable", variable("CLAUDE_CODE_SAFE_MODE"), "CLAUDE_CODE_SAFE_MODE"),
    Case("claude", "broken-project", file(f"{IN_PROJECT}/.claude/settings.json", "{oops")),
    Case("codex", "as-installed", keys()),
    Case("codex", "list-matcher", listed("Stop", LIST_MATCHER), "hooks.Stop[1].matcher"),
    Case("codex", "text-timeout", hook(timeout="5"), "hooks.PreToolUse[1].hooks[0].timeout"),
    Case("codex", "http-hook", hook(type="http"), "hooks[0].type"),
    Case("codex", "unknown-event", listed("Someday", LIST_MATCHER)),
    Case("codex", "bom", prefixed("\ufeff"), "byte order mark"),
    Case("codex", "broken-config", file(".codex/config.toml", "oops"), "does not start"),
    Case("codex", "off-in-project", file(f"{IN_PROJECT}/.codex/config.toml", "features.hooks = false"), "disabled"),
    Case("gemini", "comment", prefixed("// mine\n")),
    Case("gemini", "disabled", keys(hooksConfig={"disabled": ["mindforge"]}), "hooksConfig.disabled"),
    Case("gemini", "list-matcher", listed("BeforeTool", LIST_MATCHER)),
    Case("gemini", "two-sources", our_matcher("startup|resume"), "NOT INSTALLED: session-start"),
    Case("gemini", "bom", prefixed("\ufeff"), "byte order mark"),
    Case("gemini", "empty-project-file", file(f"{IN_PROJECT}/.gemini/settings.json", ""), "does not start"),
    Case("gemini", "only-comments", file(f"{IN_PROJECT}/.gemini/settings.json", "// later\n"), "only comments"),
    Case(
        "gemini",
        "distrusted",
        lambda world, _: world.write(".gemini/trustedFolders.json", {str(world.home / IN_PROJECT): "DO_NOT_TRUST"}),
        "DO_NOT_TRUST",
    ),
    Case("copilot", "text-timeout", listed("Stop", {**THEIRS, "timeoutSec": "5"})),
    Case("copilot", "our-text-timeout", our_start(timeoutSec="5"), "NOT INSTALLED: session-start"),
    Case(
        "copilot",
        "off-locally",
        file(f"{IN_PROJECT}/.github/copilot/settings.local.json", {"disableAllHooks": True}),
        "disabled",
    ),
    Case("opencode", "comments", file(".config/opencode/opencode.jsonc", '// mine\n{"username": "me",}')),
    Case("opencode", "pure-variable", variable("OPENCODE_PURE"), "OPENCODE_PURE"),
    Case("opencode", "only-comments", file(".config/opencode/opencode.jsonc", "// later\n"), "only comments"),
    Case("opencode", "broken-config", file(".config/opencode/opencode.jsonc", "{oops"), "does not start"),
]


def managed(client, name, content, said=""):
    """The file goes under `machine`, which stands for the root."""
    return Case(client, f"{name}-{said or 'harmless'}", file(f"../machine/etc/{name}", content), said)


CLAUDES = "claude-code/managed-settings.json"
MANAGED = [
    managed("claude", CLAUDES, {"allowManagedHooksOnly": True}, "allowManagedHooksOnly"),
    managed("claude", CLAUDES, {"strictPluginOnlyCustomization": ["hooks"]}, "strictPluginOnlyCustomization"),
    managed("claude", CLAUDES, {"strictPluginOnlyCustomization": ["skills"]}),
    managed("claude", CLAUDES, "{oops", "does not start"),
    managed("claude", "claude-code/managed-settings.d/10.json", {"disableAllHooks": True}, "disableAllHooks"),
    managed("codex", "codex/requirements.toml", "allow_managed_hooks_only = true", "allow_managed_hooks_only"),
    managed("codex", "codex/managed_config.toml", "features.hooks = false", "features.hooks"),
    managed("codex", "codex/config.toml", "features.codex_hooks = false", "features.codex_hooks"),
    managed("gemini", "gemini-cli/settings.json", {"hooksConfig": {"enabled": False}}, "hooksConfig.enabled"),
]


def name_of(case):
    return f"{case.client}-{case.name}"
