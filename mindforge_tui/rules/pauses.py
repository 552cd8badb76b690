"""Guards that the person has told to rest for a while. Each is a line of `paused.txt`: until when, and its file."""

from pathlib import Path

from mindforge_tui.config.config import Config
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.text import content_lines


def pauses_file(config: Config) -> Path:
    return config.state / "paused.txt"


def paused_until(config: Config) -> dict[str, float]:
    """By the rule's file. A line that cannot be read pauses nothing."""
    pauses = {}
    for _, line in content_lines(text_or_empty(pauses_file(config))):
        until, _, file = line.partition("\t")
        if until.isascii() and until.isdigit() and len(until) < 12 and int(until) > config.now():
            pauses[file.strip()] = float(until)
    return pauses
