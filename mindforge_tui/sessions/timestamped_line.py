"""The line that wip.md and drift.log share: `YYYY-MM-DD HH:MM`, a tab, the words."""

import re

from mindforge_tui.system import clock
from mindforge_tui.text.text import one_line

_STAMP = re.compile(r"(\d{4}-\d\d-\d\d) +(\d\d?:\d\d)(?::\d\d)?(?: |$)")


def split_stamp(line: str) -> tuple[float | None, str]:
    """A line typed by hand may have no stamp; then it is all words."""
    text = one_line(line)
    match = _STAMP.match(text)
    if not match:
        return None, text
    date, time = match.groups()
    when = clock.parse(f"{date} {time}")
    if not when:
        return None, text
    return when, text[match.end() :].strip()
