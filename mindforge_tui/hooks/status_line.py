"""One line for the assistant's status bar. It only reads what others have worked out, and never fails."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mindforge_tui.assistants.registry import assistant
from mindforge_tui.assistants.status_line_before import command_before
from mindforge_tui.base.errors import cause
from mindforge_tui.config.config import Config
from mindforge_tui.hooks.run import as_payload, read_stdin
from mindforge_tui.projects.locate import project_of
from mindforge_tui.sessions.activity import last_hook_runs, waiting_sessions
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.storage.hook_problems import note_outcome
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.status_items import StatusItem, read_items
from mindforge_tui.suggestions.inbox_count import count_in
from mindforge_tui.system.time_limit import OutOfTime, time_limit
from mindforge_tui.text.cells import fit, width
from mindforge_tui.text.text import count, one_line, some

STDIN_WAIT_S = 0.3
_OUR_SECONDS = 1.0
_EARLIER_SECONDS = 3.0
_JOURNAL_WAIT_S = 0.1
_WIDEST = 120
_MARGIN = 4  # the client indents the line
# Set for the earlier command, which may call us itself.
_INSIDE = "MINDFORGE_IN_STATUSLINE"


def print_status_line(config: Config, client: str = "") -> None:
    """With a `client`, the status line that it had before comes first."""
    if config.env.get(_INSIDE):
        return
    data = read_stdin(STDIN_WAIT_S) or b""
    if client:
        with _noting_failure(config, "earlier statusline"):
            _print(_earlier_output(config, client, data))
    with _noting_failure(config, "statusline"), time_limit(_OUR_SECONDS):
        _print(status_line(config, data, client).encode("utf-8", "replace"))


@contextmanager
def _noting_failure(config: Config, name: str) -> Iterator[None]:
    """What goes wrong is kept for the dashboard, as a hook's problem is."""
    problem = ""
    try:
        yield
    except (OutOfTime, BrokenPipeError):
        pass  # the machine is busy, or the client has asked again; the next run will do
    except Exception as error:
        problem = cause(error)
    note_outcome(config.state, name, problem)


def _print(output: bytes) -> None:
    if output.strip():
        sys.stdout.buffer.write(output.rstrip(b"\r\n") + b"\n")
        sys.stdout.buffer.flush()


def _earlier_output(config: Config, client: str, data: bytes) -> bytes:
    """What it printed in its time, however it ended."""
    command = command_before(assistant(client).folder(config))
    if not command:
        return b""
    from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired

    from mindforge_tui.system.other_programs import find_shell
    from mindforge_tui.system.processes import kill_with_children

    env = {**config.env, _INSIDE: "1"}
    words = [find_shell("sh", env), "-c", command]
    process = Popen(words, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=env, start_new_session=True)
    try:
        output, _ = process.communicate(data, timeout=_EARLIER_SECONDS)
    except TimeoutExpired as late:
        kill_with_children(process)
        process.wait()
        return late.output or b""
    return output


def status_line(config: Config, data: bytes, client: str = "") -> str:
    """`data` is what the client wrote to stdin. Empty when nothing needs the person."""
    payload = as_payload(data)
    project = _project(config, payload.get("cwd"))
    session = payload.get("session_id") or config.env.get("CLAUDE_CODE_SESSION_ID", "")
    with Journal(config.state, create=False, wait=_JOURNAL_WAIT_S) as journal:
        parts = [_others_waiting(config, journal, safe_id(str(session))), _urgent(config, journal, project, client)]
    suggestions = count_in(config, project)
    if suggestions:
        parts.append(count(suggestions, "suggestion"))
    return _fitted(config, [one_line(part) for part in parts if part])


def _project(config: Config, folder: object) -> Path | None:
    if isinstance(folder, str) and folder:
        return project_of(Path(folder))
    return project_of(config.cwd)


def _others_waiting(config: Config, journal: Journal, this_session: str) -> str:
    others = [session for session in waiting_sessions(journal) if session != this_session]
    if not others:
        return ""
    from mindforge_tui.sessions.session import read_session

    places = []
    for other in others:
        session = read_session(config, journal, other)
        if session and session.live:
            places.append(Path(session.project or session.folder).name or session.short_id)
    if not places:
        return ""
    return f"{len(places)} waiting on you: {some(list(dict.fromkeys(places)), 2)}"


def _urgent(config: Config, journal: Journal, project: Path | None, client: str) -> str:
    here = [each for each in read_items(config.state) if each.repo in ("", str(project))]
    ours = [each for each in here if each.assistant in ("", client or "claude")]
    standing = [each for each in ours if _still_stands(each, journal)]
    if not standing:
        return ""
    if len(standing) == 1:
        return standing[0].text
    return f"{standing[0].text} (and {len(standing) - 1} more)"


def _still_stands(urgent: StatusItem, journal: Journal) -> bool:
    """In doubt it is left out, until the next look says so again."""
    if urgent.silent_since:
        return last_hook_runs(journal).get(urgent.assistant, 0.0) < urgent.silent_since
    return urgent.is_untouched


def _fitted(config: Config, parts: list[str]) -> str:
    """Our name goes first when room is short. ASCII marks, since measuring any other would import Rich."""
    if not parts:
        return ""
    room = _WIDEST
    with suppress(ValueError):
        columns = int(config.env.get("COLUMNS", ""))
        if columns > 0:
            room = min(room, max(1, columns - _MARGIN))
    text = " | ".join(parts)
    named = f"mindforge: {text}"
    surely_fits = 2 * len(named) <= room  # no character is wider than two cells
    if surely_fits or width(named) <= room:
        return named
    return fit(text, room)
