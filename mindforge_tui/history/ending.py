"""How a command ended, from its exit code and, where a pipe hides that, from its output. Hooks come here too."""

import re

from mindforge_tui.assistants.event import Tool
from mindforge_tui.history.error_lines import PRINTERS, error_in, opens_with_a_cause

_LOOKERS = PRINTERS | {"cd", "ls", "find", "fd", "pwd", "which", "type", "wc", "tree", "file", "stat", "test", "["}
# What these print is other people's text, or a record of something else.
_REPORTERS = _LOOKERS | {"git", "gh", "sleep", "tr", "uniq", "xargs", "true", "printf", "done", "fi", "for", "curl"}
# Every summary of a failure has one of these, or a position in a file.
_SIGNS_OF_FAILURE = (
    *("fail", "err", "issue", "panic", "no tests ran", "reformat", "***", "elifecycle", "%]", "traceback"),
    *("not found", "no such", "denied", "no module", "exit", "status", "rc=", "rc:", "rc "),
)


class Ending:
    def __init__(self, failed: bool = False, summary: str = "", error: str = "", signature: str = "") -> None:
        self.failed = failed
        self.summary = summary  # what a check's own summary said: passed or failed
        self.error = error  # the telling lines
        self.signature = signature  # the error, as it would read another time


def ending_of(command: str, tool: Tool, *, wants_summary: bool) -> Ending:
    """Reading a summary compiles many patterns, so unless it is wanted that is done only where it could decide."""
    may_hide_it = tool.failed is not False or any(mark in command for mark in "|;\n")
    if not may_hide_it:
        return Ending()
    summary = ""
    is_needed = wants_summary or (not tool.failed and _has_a_sign_of_failure(tool.output))
    if is_needed and not _only_reports(command):
        from mindforge_tui.rules.requirements.summaries import summary_of

        summary = summary_of(tool.output)
    failed = tool.failed or summary == "failed" or (not summary and opens_with_a_cause(command, tool.output))
    if not failed:
        return Ending(summary=summary)
    lines, signature = error_in(command, tool.output, failed=True) or ("", "")
    return Ending(True, summary, lines, signature)


def _has_a_sign_of_failure(output: str) -> bool:
    lower = output.lower()
    if any(sign in lower for sign in _SIGNS_OF_FAILURE):
        return True
    return any(f"{digit}: " in output for digit in "0123456789")


def _only_reports(script: str) -> bool:
    unquoted = re.sub(r"""'[^']*'|"(?:[^"\\]|\\.)*\"""", "", script)
    steps = (step.split() for step in re.split(r"&&|[;|\n]", unquoted))
    programs = {step[1] if step[0] in ("do", "then", "rtk") and step[1:] else step[0] for step in steps if step}
    return programs <= _REPORTERS
