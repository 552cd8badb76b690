"""Memory as items for an assistant, within its budgets."""

from mindforge_tui.config.config import Config
from mindforge_tui.delivery.receipt_log import ReceiptLog
from mindforge_tui.memory.recall.automatic import active_pages, learned_from
from mindforge_tui.memory.recall.index import Doc
from mindforge_tui.rules.items import Item, size
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.text.text import cut

MEMORY_CHARS = 800
_ITEM_CHARS = 390
_PAGES_BYTES = 8192
_TITLE_CELLS = 120
_MOST_HELD_BACK = 5
_OVER_BUDGET = "over the memory budget for one prompt; it goes with its next match"


def memory_items(ledger: ReceiptLog, found: list[tuple[Doc, str]], phrases: Phrases) -> list[Item]:
    """Those that are due and fit. One that comes alone may have the whole budget."""
    due = [(doc, why) for doc, why in found if ledger.is_due(memory_item(doc, why, phrases))]
    going, waiting, room = list[Item](), [], MEMORY_CHARS
    for doc, why in due[: _MOST_HELD_BACK * 2]:
        item = memory_item(doc, why, phrases, MEMORY_CHARS - 1 if len(due) == 1 else _ITEM_CHARS)
        if len(item.text) < room:
            going.append(item)
            room -= len(item.text) + 1
        else:
            waiting.append(item)
    ledger.record(waiting[:_MOST_HELD_BACK], "held back", _OVER_BUDGET)
    return going


def memory_item(doc: Doc, why: str, phrases: Phrases, most: int = MEMORY_CHARS - 1) -> Item:
    """It is known by its whole text, however much of that is shown."""
    text = " ".join(doc.text.split())
    titled = text if text.startswith(doc.title.removesuffix("...")) else f"{cut(doc.title, _TITLE_CELLS)}. {text}"
    name = doc.id if doc.kind in ("page", "memory", "lesson") else ""
    whole = phrases("remembered", what=f"{doc.kind} {name}".strip(), text=titled)
    more = " " + (phrases("page_cut", id=doc.id) if doc.kind == "page" else phrases("memory_cut"))
    shown = whole if len(whole) <= most else cut(whole[:most], max(40, most - len(more))) + more
    source = doc.file if name else f"{doc.file}#{doc.id}"
    return Item("memory", name or doc.title, shown, why, source, shown != whole, whole)


def lessons_for_error(config: Config, ledger: ReceiptLog, signature: str) -> str:
    """Also if the session was told before, as that has not helped; but once for each prompt."""
    phrases, items = Phrases(config), []
    for doc in learned_from(config, signature)[:2]:
        text = phrases("learned", text=cut(" ".join(doc.text.split()), _ITEM_CHARS - 70))
        items.append(
            Item("lesson", doc.id, text, "the same error", doc.file, whole=f"{ledger.activity.prompts} {doc.text}")
        )
    ledger.record(due := list(filter(ledger.is_due, items)), "sent")
    return "\n".join(item.text for item in due)


def page_rows(config: Config) -> list[str]:
    return [
        f"{page.id}: {cut(page.title, _TITLE_CELLS)}" + " (reversed)" * page.outdated for page in active_pages(config)
    ]


def pages_item(rows: list[str], room: int, phrases: Phrases) -> list[Item]:
    """Whole rows, and a count of the rest."""
    left, kept = min(room, _PAGES_BYTES) - size(phrases("pages") + phrases("more_pages", count=len(rows))), []
    for row in rows:
        if (left := left - size(row)) < 0:
            break
        kept.append(row)
    rest = [phrases("more_pages", count=len(rows) - len(kept))] * (len(kept) < len(rows))
    text = "\n".join([phrases("pages"), *kept, *rest] if kept else rest)
    return [Item("pages", "pages", text, "the project's brain", cut=bool(rest))] if rows else []
