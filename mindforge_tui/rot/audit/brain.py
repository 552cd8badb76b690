"""R18: a brain's broken links and unreadable pages."""

import os
from collections import defaultdict
from pathlib import Path

from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.memory.brain.place import PREFERENCES, Brain, find_brain
from mindforge_tui.rot.audit.file_finding import FileFinding, from_cache, not_checked
from mindforge_tui.storage import cache
from mindforge_tui.text.text import some

_MOST_PAGES = 5


def brain_findings(config: Config, top: Path) -> list[FileFinding]:
    if not (os.path.isdir(f"{top}/brain") or os.path.lexists(f"{top}/{PREFERENCES}")):
        return []
    try:
        return _cached_findings(config, top)
    except Failure as failure:
        name = PREFERENCES if os.path.lexists(top / PREFERENCES) else "brain"
        return [not_checked("R18", "brain", top / name, f"-- {failure}", "Make it readable.")]


def _cached_findings(config: Config, top: Path) -> list[FileFinding]:
    from mindforge_tui.memory.recall.sources import page_source, root_source  # most projects have no brain

    brain = find_brain(top, config.trust)
    problems: list[Problem] = []
    stats = {**page_source(brain, "", problems).stats(), **root_source(brain, "").stats()}
    if problems:
        raise Failure(problems[0].what)
    if not os.path.isdir(brain.folder):
        raise Failure(f"there is no folder {brain.folder}")
    file = cache.file_for(config.state, "brain", str(top))
    key = f"{brain} {len(stats)} {sum(stats.values())}"
    saved = cache.load(file, key)
    if saved is not None:
        return from_cache(saved)
    findings = _check_pages(brain)
    if not config.read_only:
        cache.save(file, findings, key)
    return findings


def _check_pages(brain: Brain) -> list[FileFinding]:
    if not brain.redirected and not os.path.lexists(brain.folder / "index.md"):
        return []  # a folder of source code may be called brain too
    from mindforge_tui.memory.brain.read import lint, read_pages, read_roots

    by_file = defaultdict(list)
    for complaint in lint(read_pages(brain), read_roots(brain)):
        if complaint.is_error:
            by_file[complaint.file].append(complaint)
    findings = []
    for file, errors in list(by_file.items())[:_MOST_PAGES]:
        if errors[0].link:
            links = some([f"[[{error.link}]]" for error in errors if error.link])
            what = f"links to {links}, with no such page"
            advice = "Correct the link, or create the page."
        else:
            what = errors[0].what
            advice = "Mend the file."
        evidence = tuple(error.what for error in errors)
        findings.append(FileFinding("R18", "page", str(file), line=0, what=what, advice=advice, evidence=evidence))
    if len(by_file) > _MOST_PAGES:
        what = f"has {len(by_file) - _MOST_PAGES} more such pages"
        advice = "`mindforge brain lint-links` lists them."
        findings.append(FileFinding("R18", "more", str(brain.pages), line=0, what=what, advice=advice))
    return findings
