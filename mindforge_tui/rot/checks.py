"""The table of rot checks, in the order in which their findings are shown."""

import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from mindforge_tui.base.errors import cause
from mindforge_tui.rot import agreement, memory, queue, releases, work
from mindforge_tui.rot.finding import Facts, Finding, Mend
from mindforge_tui.text.text import one_line


class RotCheck(NamedTuple):
    rule: str
    title: str
    judge: Callable[[Facts], Iterable[Finding]]


CHECKS = (
    RotCheck("R6", "Queue folders", queue.roots_exist),
    RotCheck("R10", "Hooks", agreement.hooks_run),
    RotCheck("R1", "Version behind the tag", releases.version_behind_tag),
    RotCheck("R2", "PKGBUILD and AUR", releases.diverges_from_aur),
    RotCheck("R3", "Work that could be lost", work.work_at_risk),
    RotCheck("R4", "Notes not indexed", memory.notes_are_indexed),
    RotCheck("R5", "Too much is always loaded", agreement.l0_fits),
    RotCheck("R6", "Queue folders", queue.rows_lead_somewhere),
    RotCheck("R8", "Stale queue row", queue.rows_are_current),
    RotCheck("R11", "Active repo without a row", queue.active_repos_are_queued),
    RotCheck("R7", "Stale memory index", memory.index_is_current),
    RotCheck("R9", "Memory index size", memory.index_fits),
    RotCheck("R12", "Stale handoff", memory.handoffs_are_fresh),
    RotCheck("R17", "Secret in a file", agreement.audited("R17")),
    RotCheck("R17", "Secret in a file", agreement.memory_has_no_secrets),
    RotCheck("R16", "Hooks silent", agreement.hooks_are_heard),
    RotCheck("R15", "Text that never loads", agreement.audited("R15")),
    RotCheck("R13", "Stale path or script", agreement.audited("R13")),
    RotCheck("R14", "One fact in two files", agreement.audited("R14")),
    RotCheck("R18", "Broken brain page", agreement.audited("R18")),
)
TITLES = {check.rule: check.title for check in CHECKS}
RULES = f"R1-R{len(TITLES)}"


def run_checks(facts: Facts, timings: dict[str, float]) -> list[Finding]:
    """Adds each rule's seconds to `timings`."""
    findings: dict[tuple[str, str], Finding] = {}
    for check in CHECKS:
        began = time.perf_counter()
        for finding in _run(check, facts):
            tidy = finding._replace(message=one_line(finding.message), evidence=tuple(map(one_line, finding.evidence)))
            findings.setdefault(finding.key, tidy)
        timings[check.rule] = timings.get(check.rule, 0.0) + time.perf_counter() - began
    return list(findings.values())


def _run(check: RotCheck, facts: Facts) -> list[Finding]:
    try:
        return list(check.judge(facts))
    except Exception as error:  # a check that breaks has not passed, and the others still run
        message = f"the check itself failed: {cause(error)}"
        return [Finding(check.rule, "check", message, Mend("Please report this as a bug."), unknown=True)]
