"""After an upgrade, one session start tells the person what is new, past the model."""

from mindforge_tui.actions.whats_new import NEWS, claim_news, news_was_shown
from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.config.config import Config
from mindforge_tui.rules.sizes import ROOM_BYTES, size


def with_news(config: Config, event: Event, reply: Reply) -> Reply:
    """It never takes a rule's room, and counts as shown only once the reply has been written."""
    can_notify = assistant(event.assistant).shows_notices and not event.drops_context
    fits = size(reply.context) + size(reply.notice) + size(NEWS) <= ROOM_BYTES
    if not (can_notify and fits and claim_news(config)):
        return reply

    def afterwards() -> tuple[str, ...]:
        news_was_shown(config)
        if reply.afterwards:
            return reply.afterwards()
        return ()

    return reply._replace(notice=f"{reply.notice}\n{NEWS}".strip(), afterwards=afterwards)
