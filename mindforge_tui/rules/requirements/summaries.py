"""What a check's own summary says, for when a pipe has hidden its exit code. A line of its log is no summary."""

import re
from typing import Literal

from mindforge_tui.text.text import clean

Result = Literal["passed", "failed", ""]

_EDGE_CHARS = 30_000
_LINE_CHARS = 300
_SOME = r"[1-9]\d*"
# A line that only counts: `=== 2 failed, 10 passed in 1.2s ===`, `Tests: 1 failed | 3 passed (4)`, `2 failing`.
_COUNTS = (
    r"(?:[=×-]+ *|(?:tests?|test suites|test files|errors|summary):? +)?"
    r"(?:\d+ (?:tests? )?[a-z]+(?:[,;|] *| +\| +| *))+(?:in \S+.*|\(.*|=*|\.|:)"
)
_COUNTS_A_FAILURE = rf"\b{_SOME} (?:tests? )?(?:failed|failing|fail|failures?|errors?|issues?)\b"
_COUNTS_A_PASS = rf"\b{_SOME} (?:tests? )?(?:passed|passing|pass|examples?)\b|^0 issues"

# Compiling them all would take longer than the rest of a hook. Each stands behind texts that it cannot match without.
_Patterns = tuple[tuple[tuple[str, ...], str], ...]
_TESTS_FAILED: _Patterns = (
    (("FAIL",), r"FAIL(?:$|\s+\S)"),  # go, jest, vitest
    (("FAIL", "panic"), r"--- FAIL: |panic: test timed out"),
    (("FAILED", "ERROR"), r"(?:FAILED|ERROR) \S+\.py(?:::|$| - )"),  # pytest
    (("%]", "no tests"), r"\S+\.py [.sx]*[FE][.sxFE]* *\[ *\d+%\]|[.sx]*[FE][.sxFE]* +\[ *\d+%\]|=* *no tests ran"),
    (("FAILED",), r"FAILED \((?:failures|errors)="),  # unittest
    (("FAILED", "error"), r"test result: FAILED|error: could not compile|error: test failed|error\[E\d+\]"),  # cargo
    (("fail",), rf"(?:#|ℹ) fail {_SOME}$|\(fail\) "),  # node, bun
    (("Fail", "FAIL"), rf"Tests run: \d+, Failures: {_SOME}|FAILURES!|Failed! +- |(?:\[\w+\] )?BUILD FAIL"),
    (("error",), r'error: script "test\S*" exited with code'),
)
_FAILED: _Patterns = (
    *_TESTS_FAILED,
    (("error",), rf"Found {_SOME} errors?\b(?! \(\d+ fixed, 0 remaining)"),  # ruff, mypy, tsc, biome
    (("error TS",), r"\S+ ?[:-] error TS\d+:"),
    (("reformat", "[warn]"), r"Would reformat: |\d+ files? would be reformatted|\[warn\] Code style issues"),
    (("Failed",), r".*\.{5}Failed$"),  # pre-commit
    (("***",), r"g?make(?:\[\d+\])?: \*\*\* "),
    (("ERR", "error", "ELIFECYCLE"), r"npm (?:ERR!|error) |ELIFECYCLE |error Command failed with exit code"),
    (("ERR", "error"), r'error: script "\S+" exited with code|error: Recipe `|ERROR task failed|ERR_PNPM_'),
)
_TESTS_PASSED: _Patterns = ((("ok", "PASS", "OK"), r"ok\s+\S+\s|PASS(?:$|\s)|OK(?:$| \()|test result: ok"),)
_PASSED: _Patterns = (
    *_TESTS_PASSED,
    (("passed", "Success"), r"All checks passed|Success: no issues"),
    (("SUCCESS", "Passed!", "fail 0"), r"(?:\[\w+\] )?BUILD SUCCESS|Passed! +- |(?:#|ℹ) fail 0$"),
)
# With no summary at all, these say that the check never got as far as one.
_NEVER_RAN: _Patterns = (
    (("sh: ",), r"\S*sh: .*(?:not found|No such file|Permission denied)"),
    (("No module", "error", "ERROR"), r"\S+: No module named |\S+: error: |ERROR: "),
    (("Traceback", "ImportError"), r"Traceback \(most recent|ImportError while loading"),
    (("error",), r"error: (?:Failed to spawn|unexpected argument|no such command)"),
    (("ERROR", "Error"), r"mise ERROR |Error: (?:unknown (?:flag|command)|can't load config)"),
    ((":",), r"(?:vet: )?\S+\.\w+:\d+(?::\d+: |: error)(?!warning)"),
    ((" ", ":", "="), rf"(?i:exit(?:[ _]?(?:code|status))?|rc|status)[ :=]+{_SOME}$"),
)
# mise, turbo and compose put a name before each line.
_TASK_NAME = r"^(?:\[[\w:/@.-]+\] +|[\w@/-]+:(?:test|lint|build|check)[\w:-]*: +)(?=.)"


def summary_of(output: str) -> Result:
    """Empty when the output has none."""
    lines = _lines_of(output)
    counts = [line for line in lines if _only_counts(line)]
    if any(map(_counts_a_failure, counts)) or _any_opens(lines, _FAILED):
        return "failed"
    if any(re.search(_COUNTS_A_PASS, line) for line in counts) or _any_opens(lines, _PASSED):
        return "passed"
    return "failed" if _any_opens(lines, _NEVER_RAN) else ""


def tests_passed(output: str) -> bool:
    """By the test runner's own lines, whatever a linter in the same call has said."""
    lines = _lines_of(output)
    counts = [line for line in lines if _only_counts(line) and "issue" not in line]
    if any(map(_counts_a_failure, counts)) or _any_opens(lines, _TESTS_FAILED):
        return False
    return any(re.search(_COUNTS_A_PASS, line) for line in counts) or _any_opens(lines, _TESTS_PASSED)


def _lines_of(output: str) -> list[str]:
    if len(output) > 2 * _EDGE_CHARS:
        output = f"{output[:_EDGE_CHARS]}\n{output[-_EDGE_CHARS:]}"
    lines = [line.strip()[:_LINE_CHARS] for line in clean(output.replace("\r", "\n")).split("\n")]
    return [re.sub(_TASK_NAME, "", line) if "]" in line or ":" in line else line for line in lines if line]


def _only_counts(line: str) -> bool:
    # The pattern is far quicker to compile with one case, and with one kind of cross.
    plain = line.lower().replace("✖", "×").replace("✗", "×")
    return re.fullmatch(_COUNTS, plain) is not None


def _counts_a_failure(line: str) -> bool:
    has_a_sign = any(sign in line for sign in ("fail", "error", "issue"))
    return has_a_sign and re.search(_COUNTS_A_FAILURE, line) is not None


def _any_opens(lines: list[str], patterns: _Patterns) -> bool:
    text = "\n".join(lines)
    possible = (pattern for signs, pattern in patterns if any(sign in text for sign in signs))
    return any(any(map(re.compile(pattern).match, lines)) for pattern in possible)
