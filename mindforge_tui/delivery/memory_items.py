"""Notes, pages and lessons as items for an assistant."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from mindforge_tui.config.config import Config
from mindforge_tui.delivery.choose import MEMORY_CHARS
from mindforge_tui.delivery.items import Item
from mindforge_tui.memory.recall.automatic import active_pages, learned_from, matches_for_prompt
from mindforge_tui.memory.recall.index import Doc
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.system.time_limit import OutOfTime, time_limit
from mindforge_tui.text.text import cut

T = TypeVar("T")

_EXCERPT_CHARS = 390
_LESSON_CHARS = 700  # the remedy comes last, and has to arrive whole
_TITLE_CHARS = 120
_MOST_LESSONS = 2


def if_in_time(config: Config, look_up: Callable[[], list[T]], seconds: float, problems: list[str]) -> list[T]:
    """Nothing, if the index is slow or broken: orders and rules must not wait for it. A job catches it up."""
    try:
        with time_limit(seconds):
            return look_up()
    except sqlite3.Error as error:
        problems.append(f"notes and pages were not searched: {error}")
    except OutOfTime:
        from mindforge_tui.system.processes import start_job

        problems.append("notes and pages were not searched: they are still being indexed")
        with suppress(OSError):
            start_job("index", config.env, config.cwd)
    return []


def memory_for_prompt(config: Config, said: str, phrases: Phrases) -> list[tuple[Item, Item]]:
    """Each as a short excerpt, and with the whole budget for when it comes alone."""
    items = []
    for doc, why in matches_for_prompt(config, said):
        whole = _whole_item(doc, why, phrases)
        excerpt = _shortened(whole, doc, phrases, _EXCERPT_CHARS)
        alone = _shortened(whole, doc, phrases, MEMORY_CHARS - 1)
        items.append((excerpt, alone))
    return items


def lessons_for_error(config: Config, signature: str, prompt_number: int, phrases: Phrases) -> list[Item]:
    """They are due again with each prompt: if the error is back, having been told has not helped."""
    items = []
    for doc in learned_from(config, signature)[:_MOST_LESSONS]:
        text = phrases("learned", text=cut(" ".join(doc.text.split()), _LESSON_CHARS))
        items.append(Item("lesson", doc.id, text, "the same error", doc.file, whole=f"{prompt_number} {doc.text}"))
    return items


def page_rows(config: Config) -> list[str]:
    rows = []
    for page in active_pages(config):
        row = f"{page.id}: {cut(page.title, _TITLE_CHARS)}"
        rows.append(f"{row} (reversed)" if page.outdated else row)
    return rows


def _whole_item(doc: Doc, why: str, phrases: Phrases) -> Item:
    text = " ".join(doc.text.split())
    if not text.startswith(doc.title.removesuffix("...")):
        text = f"{cut(doc.title, _TITLE_CHARS)}. {text}"
    if doc.kind in ("page", "memory", "lesson") and doc.id:
        whole = phrases("remembered", what=f"{doc.kind} {doc.id}", text=text)
        return Item("memory", doc.id, whole, why, doc.file, whole=whole)
    whole = phrases("remembered", what=doc.kind, text=text)
    return Item("memory", doc.title, whole, why, f"{doc.file}#{doc.id}", whole=whole)


def _shortened(item: Item, doc: Doc, phrases: Phrases, most_chars: int) -> Item:
    """It is known by its whole text, however much of that is shown."""
    if len(item.whole) <= most_chars:
        return item
    where_to_read_on = phrases("page_cut", id=doc.id) if doc.kind == "page" else phrases("memory_cut")
    excerpt = cut(item.whole[:most_chars], max(40, most_chars - len(where_to_read_on) - 1))
    return item._replace(text=f"{excerpt} {where_to_read_on}", cut=True)
