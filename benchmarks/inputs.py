"""Does the cost grow no faster than the input?"""

import json
import uuid
from datetime import UTC, datetime
from functools import partial

from lab import Lab
from timing import report, side_by_side

LINE = "No, the token: is not what I said; see src/a.py and `code` <private> é 冬\n"
STEP = "make a && "
SAID = "Ask me before you add a dependency."


def inputs(lab: Lab) -> None:
    """Ten times the input, beside the smaller; linear is 10 at most"""
    for small, large, size, run in (
        ("a prompt of 0.5 MB", "5 MB", 500_000, _prompt),
        ("an error's output of 0.5 MB", "5 MB", 500_000, _error_output),
        ("a command of 50 KB", "500 KB", 50_000, _command),
    ):
        work = {small: partial(run, lab, size), large: partial(run, lab, size * 10)}
        report(side_by_side(work, 5), 10)
    lab.check_hooks()


def past_inputs(lab: Lab) -> None:
    """The same for a transcript's line, and for a proposed rule"""
    home = lab.sibling("past-inputs")
    home.fill(repos=5, files=12)
    for small, large, size, run in (
        ("a past prompt of 1 MB", "10 MB", 1_000_000, _past_prompt),
        ("a past reply of 1 MB", "10 MB", 1_000_000, _past_reply),
        ("a proposed rule of 60 characters", "600", 60, _proposal),
    ):
        work = {small: partial(run, home, size), large: partial(run, home, size * 10)}
        report(side_by_side(work, 5), 10)


def _prompt(lab: Lab, size: int) -> None:
    lab.hook("UserPromptSubmit", prompt=LINE * (size // len(LINE)))


def _error_output(lab: Lab, size: int) -> None:
    lab.hook("PostToolUseFailure", tool_name="Bash", tool_input={"command": "make"}, error=LINE * (size // len(LINE)))


def _command(lab: Lab, size: int) -> None:
    lab.hook("PreToolUse", tool_name="Bash", tool_input={"command": STEP * (size // len(STEP)) + "true"})


def _past_prompt(lab: Lab, size: int) -> None:
    _import(lab, LINE * (size // len(LINE)), "Done.")


def _past_reply(lab: Lab, size: int) -> None:
    _import(lab, SAID, LINE * (size // len(LINE)))


def _import(lab: Lab, prompt: str, reply: str) -> None:
    session = str(uuid.uuid4())
    where = {"sessionId": session, "cwd": str(lab.repos[0]), "timestamp": datetime.now(UTC).isoformat()}
    rows = [
        {**where, "type": role, "uuid": str(uuid.uuid4()), "message": {"role": role, "content": content}}
        for role, content in (("user", prompt), ("assistant", [{"type": "text", "text": reply}]))
    ]
    lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    lab.write(lab.home / f".claude/projects/past/{session}.jsonl", lines)
    imported = json.loads(lab.run("mindforge", "history", "import", "--json"))
    assert imported["read"] == 1, imported


def _proposal(lab: Lab, size: int) -> None:
    words = " ".join(uuid.uuid4().hex[:7] for _ in range(size // 8))  # or it would be one that already waits
    lab.run("mindforge", "suggestions", "propose", words, "--prompt", SAID)
