"""The flaws in the agreement's files. An audit is kept until something that it looked at changes."""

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
from mindforge_tui.projects.pool import Repos
from mindforge_tui.rot.audit.brain import brain_flaws
from mindforge_tui.rot.audit.flaw import Flaw, stat_of
from mindforge_tui.rules.rules import Rule
from mindforge_tui.storage import cache
from mindforge_tui.system.time_limit import OutOfTime, time_limit

# For each project, and under None for the person's own files.
Audits = dict[Path | None, list[Flaw]]

_AT_THE_TOP = (*L2_NAMES, "AGENTS.override.md", "CLAUDE.local.md", ".claude/CLAUDE.md")


def read_audits(config: Config, names: list[str], rules: Sequence[Rule], repos: Repos, *, deadline: float) -> Audits:
    """`names` are the assistants in use. Past the deadline, what is not cached could not be looked at."""
    personal = [rule for rule in rules if not rule.repo]
    shared = f"{names} {config.state} {_checksum(personal)}"
    audits: Audits = {}
    for top in (None, *repos):
        its = [rule for rule in rules if rule.repo == str(top)]
        present = [name for name in _AT_THE_TOP if top and os.path.lexists(f"{top}/{name}")]
        if top and not (its or present):
            continue
        file, key = cache.file_for(config.state, "audit", str(top)), f"{shared} {present} {_checksum(its)}"
        known = saved if isinstance(saved := cache.load(file, str(top)), dict) else {}
        if _still_holds(known, key):
            audits[top] = [Flaw(*each)._replace(evidence=tuple(each[6])) for each in known["flaws"]]
            continue
        try:
            if (seconds := deadline - time.monotonic()) <= 0:
                raise OutOfTime
            from mindforge_tui.rot.audit.run import Audit

            fates, repo = known.get("fates", {}), repos[top] if top else None
            with time_limit(seconds) if seconds < math.inf else nullcontext():
                audit = Audit(config, names, [*personal, *its], top, min(config.settings.git_timeout, seconds * 0.9))
                flaws = audits[top] = list(audit.flaws(fates, repo.why if isinstance(repo, Unreadable) else ""))
        except OutOfTime:
            where, why = str(top or config.folder), "was not checked, for lack of time"
            audits[top] = [Flaw("R15", "time", where, 0, why, "`mindforge rot` takes the time.", unknown=True)]
            continue
        if not config.read_only and not any(flaw.unknown for flaw in flaws):
            looked_at = {"stats": audit.reader.stats, "present": audit.reader.present}
            cache.save(file, {"key": key, "flaws": flaws, "fates": fates, **looked_at}, str(top))
    for top in repos:
        audits[top] = [*audits.get(top, ()), *brain_flaws(config, top)]
    return audits


def _checksum(rules: list[Rule]) -> int:
    return zlib.crc32("".join(f"{rule.file}{rule.when}{rule.text}" for rule in rules).encode("utf-8", "replace"))


def _still_holds(known: dict[str, Any], key: str) -> bool:
    return (
        known.get("key") == key
        and all(stat_of(path) == stat for path, stat in known["stats"].items())
        and all(os.path.exists(path) == was for path, was in known["present"].items())
    )
