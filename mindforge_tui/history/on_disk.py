"""Finding a session in the assistants' transcripts, to forget one that may not have been imported."""

from contextlib import suppress

from mindforge_tui.assistants.past import CannotRead, Opened, Typed
from mindforge_tui.config.config import Config
from mindforge_tui.history.importing import Found, find_transcripts
from mindforge_tui.history.keys import key_of
from mindforge_tui.text.text import one_line


def sessions_on_disk(config: Config, start_of_id: str) -> dict[str, list[int]]:
    """Those whose id starts so, each with the keys of its prompts."""
    found, _ = find_transcripts(config)
    named_for_it = [each for each in found if start_of_id in each.source.name]
    return _sessions_in(named_for_it, start_of_id) or _sessions_in(found, start_of_id)


def _sessions_in(transcripts: list[Found], start_of_id: str) -> dict[str, list[int]]:
    keys: dict[str, list[int]] = {}
    for transcript in transcripts:
        with suppress(OSError, CannotRead):
            _gather(transcript, start_of_id, keys)
    return keys


def _gather(transcript: Found, start_of_id: str, keys: dict[str, list[int]]) -> None:
    session = ""
    for entry in transcript.reader.read(transcript.source, ""):
        if isinstance(entry, Opened):
            session = one_line(entry.session)
            if session.startswith(start_of_id):
                keys.setdefault(session, [])
            elif not transcript.source.is_log:
                return
        elif isinstance(entry, Typed) and entry.text and session in keys:
            keys[session].append(key_of(transcript.assistant, entry.id))
