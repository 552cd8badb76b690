"""The bash tool's `heard` entry: the turn note, a tone reminder, and the answer to a correction."""

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.gather import Gatherer
from mindforge_tui.drift.corrections import correction_in
from mindforge_tui.drift.reminders import drop_stale_reminders, reminder_text, take_reminder
from mindforge_tui.hooks.corrected import on_correction
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.text import content_lines, cut

_NOTE_CHARS = 2000


def on_heard(config: Config, event: Event) -> Reply:
    phrases = Phrases(config)
    lines = []
    note = " ".join(line.strip() for _, line in content_lines(text_or_empty(config.folder / "turn.local")))
    if note:
        lines.append(f"mindforge turn note: {cut(note, _NOTE_CHARS)}")

    reminder = take_reminder(config, event.session)
    if reminder:
        lines.append(reminder_text(reminder, phrases))
    drop_stale_reminders(config)

    words, bad_patterns = correction_in(config, event.text or "")
    problems = list(map(str, bad_patterns))
    if words is not None:
        lines.append(phrases("corrected"))
        rule = on_correction(Gatherer(config, event), words, problems, quiet=False)
        if rule:
            lines.append(rule.text)
    return Reply("\n".join(lines), problems=tuple(problems))
