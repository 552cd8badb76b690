"""What is wrong in the agreement's files. An audit is kept until something that it looked at changes."""

import math
import os
import time
import zlib
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from mindforge_tui.assistants.instruction_files import L2_NAMES
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import main_tree
from mindforge_tui.projects.pool import Repos
from mindforge_tui.rot.audit.brain import brain_findings
from mindforge_tui.rot.audit.file_finding import FileFinding, from_cache, not_checked, stat_of
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.rules import holds_in
from mindforge_tui.storage import cache
from mindforge_tui.system.time_limit import OutOfTime, time_limit

# For each project, and under None for the person's own files.
Audits = dict[Path | None, list[FileFinding]]

_AT_THE_TOP = (*L2_NAMES, "AGENTS.override.md", "CLAUDE.local.md", ".claude/CLAUDE.md")


def read_audits(
    config: Config, assistants: list[str], rules: Sequence[Rule], repos: Repos, *, deadline: float
) -> Audits:
    """Past the deadline, what is not cached could not be looked at."""
    personal_rules = [rule for rule in rules if not rule.repo]
    shared_key = f"{assistants} {config.state} {_checksum(personal_rules)}"
    projects = {top: project for project in repos for top in (project, main_tree(project))}
    audits: Audits = {project: [] for project in (None, *repos)}
    for top, project in ((None, None), *projects.items()):
        project_rules = [rule for rule in rules if rule.repo == str(top)]
        present = [name for name in _AT_THE_TOP if top and os.path.lexists(f"{top}/{name}")]
        if top and not (project_rules or present):
            continue
        key = f"{shared_key} {present} {_checksum(project_rules)}"
        repo = repos[project] if project else None
        why_no_git = repo.why if isinstance(repo, Unreadable) else ""
        holding = [rule for rule in personal_rules if not top or holds_in(rule, top, config.home)]
        try:
            audits[project] += _audit(config, assistants, [*holding, *project_rules], top, key, why_no_git, deadline)
        except OutOfTime:
            what = "was not checked, for lack of time"
            advice = "`mindforge rot` takes the time."
            audits[project].append(not_checked("R15", "time", top or config.folder, what, advice))
    for top, project in projects.items():
        audits[project] += brain_findings(config, top)
    return audits


def _audit(
    config: Config,
    assistants: list[str],
    rules: list[Rule],
    top: Path | None,
    key: str,
    why_no_git: str,
    deadline: float,
) -> list[FileFinding]:
    """From the cache if that still holds. Raises `OutOfTime`."""
    file = cache.file_for(config.state, "audit", str(top))
    saved = cache.load(file, str(top))
    if not isinstance(saved, dict):
        saved = {}
    if _still_holds(saved, key):
        return from_cache(saved["flaws"])

    seconds = deadline - time.monotonic()
    if seconds <= 0:
        raise OutOfTime
    from mindforge_tui.rot.audit.run import Audit

    fates = saved.get("fates", {})
    git_seconds = min(config.settings.git_timeout, seconds * 0.9)
    with time_limit(seconds) if seconds < math.inf else nullcontext():
        audit = Audit(config, assistants, rules, top, git_seconds)
        findings = list(audit.findings(fates, why_no_git))
    if not config.read_only and not any(finding.unknown for finding in findings):
        looked_at = {"stats": audit.reader.stats, "present": audit.reader.present}
        cache.save(file, {"key": key, "flaws": findings, "fates": fates, **looked_at}, str(top))
    return findings


def _checksum(rules: list[Rule]) -> int:
    text = "".join(f"{rule.file}{rule.when}{rule.text}" for rule in rules)
    return zlib.crc32(text.encode("utf-8", "replace"))


def _still_holds(saved: dict[str, Any], key: str) -> bool:
    return (
        saved.get("key") == key
        and all(stat_of(path) == stat for path, stat in saved["stats"].items())
        and all(os.path.exists(path) == existed for path, existed in saved["present"].items())
    )
