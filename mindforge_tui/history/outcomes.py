"""How a command ended, from its exit code and, where a pipe hides that, from its output."""

import re

from mindforge_tui.assistants.event import Tool
from mindforge_tui.history.done import Done
from mindforge_tui.history.error_lines import PRINTERS, error_in
from mindforge_tui.privacy.contents import without_contents
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.rules.requirements.summaries import summary_of
from mindforge_tui.text.text import clean, cut

COMMAND_CHARS = 2000

_SCANNED_CHARS = 20_000
_LOOKERS = PRINTERS | {"cd", "ls", "find", "fd", "pwd", "which", "type", "wc", "tree", "file", "stat", "test", "["}
# What these print is other people's text, or a record of something else.
_REPORTERS = _LOOKERS | {"git", "gh", "sleep", "tr", "uniq", "xargs", "true", "printf", "done", "fi", "for", "curl"}


def command_done(at: float, tool: Tool, folder: str) -> Done:
    script = without_contents(tool.command[:_SCANNED_CHARS], readable=True)
    text = cut(clean(redact(clean(script))).strip(), COMMAND_CHARS)
    done = Done(at, "command", text, folder, exit_failed=tool.failed)
    if tool.interrupted:
        return done._replace(outcome="unknown", exit_failed=None)
    may_hide_it = tool.failed is not False or any(mark in text for mark in "|;\n")
    if may_hide_it and not _only_reports(text):
        done = done._replace(summary=summary_of(tool.output))
    if not tool.failed and done.summary != "failed":
        return done
    lines, signature = error_in(text, tool.output, failed=True) or ("", "")
    return done._replace(outcome="failed", error=lines, signature=signature)


def _only_reports(script: str) -> bool:
    unquoted = re.sub(r"""'[^']*'|"(?:[^"\\]|\\.)*\"""", "", script)
    steps = (step.split() for step in re.split(r"&&|[;|\n]", unquoted))
    programs = {step[1] if step[0] in ("do", "then", "rtk") and step[1:] else step[0] for step in steps if step}
    return programs <= _REPORTERS
