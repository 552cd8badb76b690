"""A finished command, as the history keeps it."""

from mindforge_tui.assistants.event import Tool
from mindforge_tui.history.done import Done
from mindforge_tui.history.ending import ending_of
from mindforge_tui.privacy.contents import without_contents
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.text.text import clean, cut

COMMAND_CHARS = 2000

_SCANNED_CHARS = 20_000


def command_done(at: float, tool: Tool, folder: str) -> Done:
    script = without_contents(tool.command[:_SCANNED_CHARS], readable=True)
    text = cut(clean(redact(clean(script))).strip(), COMMAND_CHARS)
    done = Done(at, "command", text, folder, exit_failed=tool.failed)
    if tool.interrupted:
        return done._replace(outcome="unknown", exit_failed=None)
    ending = ending_of(text, tool, wants_summary=True)
    outcome = "failed" if ending.failed else "ok"
    return done._replace(outcome=outcome, summary=ending.summary, error=ending.error, signature=ending.signature)
