"""How much a reply to a client may hold, and cutting a text to fit."""

import json
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mindforge_tui.rules.phrases import Phrases

# One byte over, and Claude Code shows the model only the first 2,000 characters.
CAP_BYTES = 10_000
# What is left of that beside the reply's JSON wrapper.
ROOM_BYTES = 9_850
# So that the largest item still fits beside our opening line and the standing orders.
LARGEST_ITEM_BYTES = 8_000


def size(text: str) -> int:
    """As it will stand in a JSON reply. Its two quotes pay for the line break."""
    return len(json.dumps(text, ensure_ascii=False).encode("utf-8", "replace"))


def cut_to(text: str, most_bytes: int, path: str, phrases: "Phrases") -> tuple[str, bool]:
    """The text, and whether it was cut. A cut is announced, and also fits a reply once it is escaped for JSON."""
    data = text.encode("utf-8", "replace")
    if len(data) <= most_bytes and size(text) <= LARGEST_ITEM_BYTES:
        return text, False
    kept = data[:most_bytes].decode("utf-8", "ignore")
    while size(kept) > LARGEST_ITEM_BYTES:
        kept = kept[: len(kept) * 19 // 20]
    notice = phrases("cut", kept=len(kept.encode()), total=len(data), path=path)
    return f"{kept}\n{notice}", True
