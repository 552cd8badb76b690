"""What goes with a prompt besides rules: the turn note, a tone reminder, and the answer to a correction."""

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.delivery import Delivery
from mindforge_tui.drift.corrections import correction_in
from mindforge_tui.drift.reminders import drop_stale_reminders, reminders
from mindforge_tui.hooks.corrected import on_correction
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.text import content_lines, cut


def on_heard(config: Config, event: Event) -> Reply:
    lines, phrases = [], Phrases(config)
    if note := " ".join(line.strip() for _, line in content_lines(text_or_empty(config.folder / "turn.local"))):
        lines.append(f"mindforge turn note: {cut(note, 2000)}")
    lines += [item.text for item in reminders(config, event.session, phrases)]
    drop_stale_reminders(config)
    words, problems = correction_in(config, event.text or "")
    trouble = list(map(str, problems))
    if words is not None:
        again, failure = on_correction(Delivery(config, event), words, quiet=False)
        lines += [phrases("corrected"), *(item.text for item in again[1:])]
        trouble += filter(None, [failure])
    return Reply("\n".join(lines), trouble="; ".join(trouble))
