"""Does the cost grow no faster than the input?"""

from functools import partial

from lab import Lab
from timing import report, side_by_side

LINE = "No, the token: is not what I said; see src/a.py and `code` <private> é 冬\n"
STEP = "make a && "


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


def _prompt(lab: Lab, size: int) -> None:
    lab.hook("UserPromptSubmit", prompt=LINE * (size // len(LINE)))


def _error_output(lab: Lab, size: int) -> None:
    lab.hook("PostToolUseFailure", tool_name="Bash", tool_input={"command": "make"}, error=LINE * (size // len(LINE)))


def _command(lab: Lab, size: int) -> None:
    lab.hook("PreToolUse", tool_name="Bash", tool_input={"command": STEP * (size // len(STEP)) + "true"})
