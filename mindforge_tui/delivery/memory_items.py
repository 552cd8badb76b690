"""Notes, pages and lessons as items for an assistant."""

from mindforge_tui.config.config import Config
from mindforge_tui.delivery.choose import MEMORY_CHARS
from mindforge_tui.delivery.items import Item
from mindforge_tui.memory.recall.automatic import active_pages, learned_from, matches_for_prompt
from mindforge_tui.memory.recall.index import Doc
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.text.text import cut

_EXCERPT_CHARS = 390
_LESSON_CHARS = 320
_TITLE_CHARS = 120
_MOST_LESSONS = 2


def memory_for_prompt(config: Config, said: str, phrases: Phrases) -> list[tuple[Item, Item]]:
    """Each as a short excerpt, and with the whole budget for when it comes alone."""
    return [
        (_memory_item(doc, why, phrases, _EXCERPT_CHARS), _memory_item(doc, why, phrases, MEMORY_CHARS - 1))
        for doc, why in matches_for_prompt(config, said)
    ]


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


def _memory_item(doc: Doc, why: str, phrases: Phrases, most_chars: int) -> Item:
    """It is known by its whole text, however much of that is shown."""
    text = " ".join(doc.text.split())
    if not text.startswith(doc.title.removesuffix("...")):
        text = f"{cut(doc.title, _TITLE_CHARS)}. {text}"
    if doc.kind in ("page", "memory", "lesson") and doc.id:
        whole = phrases("remembered", what=f"{doc.kind} {doc.id}", text=text)
        item = Item("memory", doc.id, whole, why, doc.file, whole=whole)
    else:
        whole = phrases("remembered", what=doc.kind, text=text)
        item = Item("memory", doc.title, whole, why, f"{doc.file}#{doc.id}", whole=whole)
    if len(whole) <= most_chars:
        return item
    where_to_read_on = phrases("page_cut", id=doc.id) if doc.kind == "page" else phrases("memory_cut")
    excerpt = cut(whole[:most_chars], max(40, most_chars - len(where_to_read_on) - 1))
    return item._replace(text=f"{excerpt} {where_to_read_on}", cut=True)
