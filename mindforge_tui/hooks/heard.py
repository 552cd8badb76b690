"""What goes with a prompt besides rules: the turn note, a tone reminder, and the answer to a correction."""

from mindforge_tui.agreement.corrections import correction_in, typed_by_person
from mindforge_tui.agreement.reminders import drop_stale_reminders, take_reminder
from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.base.config import Config
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.files import content_lines, text_or_empty
from mindforge_tui.base.text import cut
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.sessions.drift import log_heard

_REMINDER = "mindforge tone: your last reply had {kinds}. Do not do that again, and do not rewrite it."
_CORRECTED = (
    "mindforge heard a correction. Before anything else, quote the part of the written agreement that covers it. "
    "Repair whatever misled you instead of adding a rule; if nothing covers it, ask. "
    'Then log the cause with `mindforge drift "<cause>"`.'
)


def on_heard(config: Config, event: Event) -> Reply:
    lines = []
    if note := " ".join(line.strip() for _, line in content_lines(text_or_empty(config.folder / "turn.local"))):
        lines.append(f"mindforge turn note: {cut(note, 2000)}")
    if kinds := take_reminder(config, event.session):
        lines.append(_REMINDER.format(kinds=kinds))
    drop_stale_reminders(config)
    words, problems = correction_in(config, event.text or "")
    trouble = list(map(str, problems))
    if words is not None:
        lines.append(_CORRECTED)
        try:
            log_heard(config, event.session, redact(typed_by_person(event.text or "")))
        except Failure as failure:
            trouble.append(str(failure))
    return Reply("\n".join(lines), trouble="; ".join(trouble))
