"""R18: a brain's broken links and unreadable pages."""

import os
from collections import defaultdict
from pathlib import Path

from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.memory.brain.place import PREFERENCES, Brain, find_brain
from mindforge_tui.memory.recall.sources import page_source, root_source
from mindforge_tui.rot.audit.flaw import Flaw
from mindforge_tui.storage import cache
from mindforge_tui.text.text import some

_MOST_FLAWS = 5


def brain_flaws(config: Config, top: Path) -> list[Flaw]:
    if not (os.path.isdir(f"{top}/brain") or os.path.lexists(f"{top}/{PREFERENCES}")):
        return []
    problems: list[Problem] = []
    try:
        brain = find_brain(top)
        stats = {**page_source(brain, "", problems).stats(), **root_source(brain, "").stats()}
        if problems or not os.path.isdir(brain.folder):
            raise Failure(problems[0].what if problems else f"there is no folder {brain.folder}")
        file, key = cache.file_for(config.state, "brain", str(top)), f"{brain} {len(stats)} {sum(stats.values())}"
        if (known := cache.load(file, key)) is not None:
            return [Flaw(*each)._replace(evidence=tuple(each[6])) for each in known]
        # A folder of source code may be called brain too.
        flaws = _flaws(brain) if brain.redirected or os.path.lexists(brain.folder / "index.md") else []
    except Failure as failure:
        where = top / (PREFERENCES if os.path.lexists(top / PREFERENCES) else "brain")
        return [Flaw("R18", "brain", str(where), 0, f"-- {failure}", "Make it readable.", unknown=True)]
    if not config.read_only:
        cache.save(file, flaws, key)
    return flaws


def _flaws(brain: Brain) -> list[Flaw]:
    from mindforge_tui.memory.brain.read import lint, read_pages, read_roots

    by_file = defaultdict(list)
    for each in lint(read_pages(brain), read_roots(brain)):
        if each.is_error:
            by_file[each.file].append(each)
    flaws = []
    for file, found in list(by_file.items())[:_MOST_FLAWS]:
        links = some([f"[[{each.link}]]" for each in found if each.link])
        what = f"links to {links}, with no such page" if found[0].link else found[0].what
        advice = "Correct the link, or create the page." if found[0].link else "Mend the file."
        flaws.append(Flaw("R18", "page", str(file), 0, what, advice, tuple(each.what for each in found)))
    if (more := len(by_file) - _MOST_FLAWS) > 0:
        what, advice = f"has {more} more such pages", "`mindforge brain lint-links` lists them."
        flaws.append(Flaw("R18", "more", str(brain.pages), 0, what, advice))
    return flaws
