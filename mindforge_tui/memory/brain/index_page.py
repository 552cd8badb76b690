"""A brain's `index.md`: one row for each page."""

from datetime import UTC, datetime

from mindforge_tui.base.errors import Failure
from mindforge_tui.memory.brain.header import listed
from mindforge_tui.memory.brain.page import Page
from mindforge_tui.memory.brain.place import Brain
from mindforge_tui.memory.brain.read import read_pages
from mindforge_tui.storage.writes import swap_text
from mindforge_tui.text.text import one_line

_HEADING = "# Brain Index"
_BEFORE_TIME = f"{_HEADING}\n\n_Auto-generated. Last updated "


def write_index(brain: Brain, now: float) -> tuple[int, bool]:
    """How many pages, and whether the index changed. The caller holds the brain's lock."""
    pages = read_pages(brain)
    path = brain.folder / "index.md"
    if not brain.holds(path):
        raise Failure(f"{path} is a link that leaves the brain, so it was not rebuilt")
    time = datetime.fromtimestamp(now, UTC).isoformat(timespec="milliseconds").removesuffix("+00:00")
    rows = "\n".join(_row(page) for page in pages) or "_(no Pages yet)_"
    changed = False

    def change(text: str) -> str:
        nonlocal changed
        if _is_someones_own(text):
            swap_text(path.with_name("index.before-brain.md"), lambda kept: kept + text)
        # The time alone is no reason to rewrite it.
        old_time = text.removeprefix(_BEFORE_TIME)[: len(time)]
        changed = text != _index_text(old_time, rows)
        return _index_text(time, rows) if changed else text

    swap_text(path, change, as_unix=True)
    return len(pages), changed


def _index_text(time: str, rows: str) -> str:
    return f"{_BEFORE_TIME}{time}Z._\n\n{rows}\n"


def _is_someones_own(text: str) -> bool:
    return bool(text.strip()) and _HEADING not in text and "<<<<<<<" not in text


def _row(page: Page) -> str:
    facts = [f"category: {page.category}"]
    if page.status != "active":
        facts.append(f"status: {page.status}")
    if page.tags:
        facts.append(f"tags: {listed(page.tags)}")
    facts.append(page.summary)
    return f"- [{page.id}](pages/{one_line(page.file.name)}) — {' | '.join(facts)}"
