"""Files of regular expressions that a person wrote, one a line."""

import re
from pathlib import Path

from mindforge_tui.base.files import content_lines, text_or_empty
from mindforge_tui.base.limits import OutOfTime, time_limit
from mindforge_tui.base.verdict import Problem

_SECONDS_EACH = 0.3


def search_patterns(path: Path, text: str, flags: int) -> tuple[str | None, list[Problem]]:
    """What the first matching pattern matched. One that is invalid or too slow is skipped and reported."""
    problems = []
    for number, pattern in content_lines(text_or_empty(path)):
        try:
            with time_limit(_SECONDS_EACH):
                match = re.search(pattern.strip(), text, flags)
        except (re.error, RecursionError, OverflowError) as error:
            problems.append(Problem(str(path), f"skipped, as it is not a regular expression: {error}", number))
        except OutOfTime:
            problems.append(Problem(str(path), "skipped, as it took too long", number))
        else:
            if match:
                return match[0], problems
    return None, problems
