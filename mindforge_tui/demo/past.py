"""The demo's past sessions, written as Claude Code writes them, so that the real import and finders do the rest."""

import json
import os
import re
import uuid
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.system.clock import DAY, MINUTE


class _Session(NamedTuple):
    days_ago: float
    project: str
    # Each is typed, or starts with a mark: `$` ran, `!` ran and failed, `>` edited, `<` replied.
    steps: tuple[str, ...]
    id: str = ""


CHECKLIST = "Always run `pytest` before you commit."
LEFT_YESTERDAY = "5b1e77c0-0d1c-4c57-9b0e-6a3f0c2d8e11"
WAITING = "a41c9d02-7be3-4f19-8c55-2e90b7d4f6a3"

_PLAN_FIRST = "Show me a plan before you change any code."
_PNPM = "Use pnpm, not npm."
_SESSIONS = (
    _Session(37, "lantern", ("add a print stylesheet", "$ npm install", _PNPM, _PLAN_FIRST, "> print.css")),
    _Session(33, "ferry", (f"let a ticket be refunded. {_PLAN_FIRST}", "> refunds.py", "< Refunds work.")),
    _Session(31, "lantern", ("make the menu work by keyboard", "$ npm run build", _PNPM, "> menu.ts")),
    _Session(30, "atlas", (f"draw contour lines. {_PLAN_FIRST}", "> maps/contours.py", "< They are drawn.")),
    _Session(26, "lantern", ("shrink the font files", "$ npm install subset-font", _PNPM, "$ pnpm install")),
    _Session(25, "ferry", (f"print tickets with a QR code. {_PLAN_FIRST}", "> tickets.py", "< Tickets have one.")),
    _Session(22, "tidepool", ("skip blank rows in an import", "> rows.py", "$ git commit -am 'Skip blank rows'")),
    _Session(18, "tidepool", ("accept semicolons as separators", "> rows.py", "$ git commit -am 'Accept semicolons'")),
    _Session(16, "lantern", ("fix the flicker on load", "$ npm run dev", _PNPM, "> theme.ts", "< It is gone.")),
    _Session(13, "tidepool", (f"show progress for long files. {_PLAN_FIRST}", "> bar.py", "$ git commit -am Progress")),
    _Session(11, "ferry", (f"sell family tickets. {_PLAN_FIRST}", "> fares.py", "< A family pays for three.")),
    _Session(8, "tidepool", ("trim spaces in headers", "> rows.py", "$ pytest", "$ git commit -am 'Trim headers'")),
    _Session(5, "tidepool", ("warn of duplicate rows", "> rows.py", "$ git commit -am 'Warn of duplicates'")),
    _Session(3, "atlas", (f"label the rivers. {_PLAN_FIRST}", "> maps/labels.py", "< Names follow the river's bend.")),
    _Session(
        1,
        "lantern",
        (
            "get the theme ready to release",
            "> theme.css",
            "> links.ts",
            "! pnpm test contrast",
            "the buttons still fail the contrast check",
            "< Links pass now. The buttons need a darker blue; I have not changed them yet.",
        ),
        LEFT_YESTERDAY,
    ),
    _Session(
        65 * MINUTE / DAY,
        "tidepool",
        (
            "retry failed imports",
            "> retry.py",
            "> tests/test_retry.py",
            "! pytest tests/test_retry.py",
            "wait twice as long after each try",
        ),
        WAITING,
    ),
)


def write_transcripts(config: Config, root: Path) -> None:
    for session in _SESSIONS:
        folder = root / session.project
        name = session.id or str(uuid.uuid5(uuid.NAMESPACE_OID, session.steps[0]))
        at = config.now() - session.days_ago * DAY
        rows: list[dict[str, Any]] = []
        for step in session.steps:
            for role, content in _messages(step, folder):
                at += MINUTE
                stamp = datetime.fromtimestamp(at, UTC).isoformat()
                where = {"sessionId": name, "uuid": f"{name}-{len(rows)}", "cwd": str(folder), "gitBranch": "main"}
                rows.append({"type": role, **where, "timestamp": stamp, "message": {"role": role, "content": content}})
        file = config.claude_folder / "projects" / re.sub(r"\W", "-", str(folder)) / f"{name}.jsonl"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows), encoding="utf-8")
        os.utime(file, (at, at))


def _messages(step: str, folder: Path) -> list[tuple[str, Any]]:
    mark, _, rest = step.partition(" ")
    match mark:
        case "$":
            return _call("Bash", {"command": rest})
        case "!":
            return _call("Bash", {"command": rest}, error="Exit code 1\n1 failed, 11 passed")
        case ">":
            return _call("Edit", {"file_path": str(folder / rest)})
        case "<":
            return [("assistant", [{"type": "text", "text": rest}])]
    return [("user", step)]


def _call(tool: str, arguments: dict[str, str], error: str = "") -> list[tuple[str, Any]]:
    call = uuid.uuid4().hex
    use = {"type": "tool_use", "id": call, "name": tool, "input": arguments}
    result = {"type": "tool_result", "tool_use_id": call, "content": error, "is_error": bool(error)}
    return [("assistant", [use]), ("user", [result])]
