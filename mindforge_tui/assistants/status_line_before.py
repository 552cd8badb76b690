"""The status line that a client had before ours. Apart from `status_line`, which the status line need not import."""

import json
from pathlib import Path

from mindforge_tui.system.files import text_or_empty

WITH_A_STATUS_LINE = ("claude", "copilot")


def before_file(folder: Path) -> Path:
    """Not an argument of our command: whoever may run `mindforge` could then run anything."""
    return folder / "statusline-before-mindforge.json"


def command_before(folder: Path) -> str:
    """Empty if there was none."""
    entry = json.loads(text_or_empty(before_file(folder)) or "{}")
    return str(entry.get("command", ""))
