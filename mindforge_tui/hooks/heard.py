"""What goes with a prompt besides rules: the turn note, a tone reminder, and the answer to a correction."""

from mindforge_tui.agreement.corrections import correction_in
from mindforge_tui.agreement.phrases import Phrases
from mindforge_tui.agreement.prompts import typed_by_person
from mindforge_tui.agreement.reminders import drop_stale_reminders, take_reminder
from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.base.config import Config
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.files import content_lines, text_or_empty
from mindforge_tui.base.text import cut
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.sessions.drift import log_heard


def on_heard(config: Config, event: Event) -> Reply:
    lines, say = [], Phrases(config)
    if note := " ".join(line.strip() for _, line in content_lines(text_or_empty(config.folder / "turn.local"))):
        lines.append(f"mindforge turn note: {cut(note, 2000)}")
    if kinds := take_reminder(config, event.session):
        lines.append(say("tone_reminder", kinds=kinds))
    drop_stale_reminders(config)
    words, problems = correction_in(config, event.text or "")
    trouble = list(map(str, problems))
    if words is not None:
        lines.append(say("corrected"))
        try:
            log_heard(config, event.session, redact(typed_by_person(event.text or "")[:4000]))
        except Failure as failure:
            trouble.append(str(failure))
    return Reply("\n".join(lines), trouble="; ".join(trouble))
