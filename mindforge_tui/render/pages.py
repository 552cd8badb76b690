"""A brain's pages as a table and as JSON."""

from collections.abc import Iterable
from typing import Any

from mindforge_tui.memory.brain.page import Page


def page_table(pages: Iterable[Page]) -> str:
    rows = [f"{page.id}\t{page.title}\t{page.category}\t{page.status}" for page in pages]
    return "\n".join(rows) or "(no pages yet)"


def listed_page_data(page: Page) -> dict[str, Any]:
    return {
        "id": page.id,
        "title": page.title,
        "category": page.category,
        "status": page.status,
        "tags": page.tags,
        "updated": page.updated,
    }


def page_data(page: Page) -> dict[str, Any]:
    return {
        "file": page.file,
        **listed_page_data(page),
        "truth": page.truth,
        "timeline": [entry._asdict() for entry in page.timeline],
        "trouble": page.trouble or None,
    }
