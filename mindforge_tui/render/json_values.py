"""What all `--json` forms share. It stands apart from `data.py`, which loads most of the program."""

from datetime import datetime
from typing import Any

Data = dict[str, Any]


def moment(when: float | None) -> str | None:
    if when is None:
        return None
    return datetime.fromtimestamp(when).astimezone().isoformat(timespec="seconds")
