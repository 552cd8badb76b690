"""Someone whose home release 0.3.0 set up is told once what has changed. A new home is never told."""

from mindforge_tui.config.config import Config
from mindforge_tui.rot.told import Urgent, claim_untold, mark_sent, was_sent
from mindforge_tui.storage.journal import LOOKING_WAIT_S, Journal
from mindforge_tui.storage.schema import WHATS_NEW
from mindforge_tui.system.files import text_or_empty

NEWS = (
    "New in mindforge 0.4: `mindforge history import` reads your past sessions, "
    "and `mindforge suggestions` offers rules from them. Your hooks, rules and notes work as before. "
    'The briefing is now quiet by default; `briefing = "recite"` in config.toml has it recited. '
    "Run `mindforge init` again to be offered the new hooks, skills and status line."
)
_NOTICE = Urgent(WHATS_NEW, NEWS)
# That release's `init` made no journal, but it wrote this comment into queue.md.
_OLD_COMMENT = "A row named after @from-init does not."


def claim_news(config: Config) -> bool:
    """Is it for this caller to show? Unless `news_was_shown` follows, it is soon due again."""
    with Journal(config.state, create=False, wait=LOOKING_WAIT_S) as journal:
        sent = was_sent(journal, _NOTICE)
    if sent:
        return False
    if sent is None and _OLD_COMMENT not in text_or_empty(config.state / "queue.md"):
        return False
    with Journal(config.state, wait=LOOKING_WAIT_S) as journal:
        claimed = claim_untold(journal, [_NOTICE], config.now())
        return bool(claimed) and not journal.failure  # what cannot be recorded would be said every time


def news_was_shown(config: Config) -> None:
    with Journal(config.state) as journal:
        mark_sent(journal, [_NOTICE])
