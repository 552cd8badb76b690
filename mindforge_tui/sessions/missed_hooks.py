"""Has an assistant been at work since it last ran one of our hooks?"""

from collections.abc import Mapping
from typing import NamedTuple

from mindforge_tui.assistants.health import HookHealth
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.base.errors import cause
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.base.verdict import Answer
from mindforge_tui.config.config import Config
from mindforge_tui.sessions.activity import last_hook_runs
from mindforge_tui.sessions.log import log_file
from mindforge_tui.sessions.marks import marks_folder
from mindforge_tui.sessions.session import Session
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system import clock
from mindforge_tui.system.files import modified

# A client also writes to its transcript between events.
_GRACE = 15 * clock.MINUTE
_STILL_NEWS_FOR = 7 * clock.DAY


class MissedHooks(NamedTuple):
    assistant: str
    active: float | Unreadable  # when it last wrote to a transcript
    since: float  # when a hook last ran, or was installed


def read_missed_hooks(
    config: Config, hooks: Mapping[str, HookHealth], sessions: list[Session]
) -> tuple[MissedHooks, ...]:
    with Journal(config.state, create=False, wait=0.5) as journal:
        last_runs = last_hook_runs(journal)
    expected = {name: health for name, health in hooks.items() if _should_run_everywhere(config, name, health)}
    if journal.failure:
        why = Unreadable(f"the journal, which has their runs, cannot be used: {journal.failure}")
        return tuple(MissedHooks(name, why, since=0) for name in expected)
    # A journal that was deleted has forgotten the hooks' runs; the files have not.
    fallback = 0.0
    if not last_runs:
        fallback = max(modified(path) or 0 for path in (log_file(config), marks_folder(config)))
    missed = [
        _missed_by(config, name, health, sessions, last_runs.get(name, fallback)) for name, health in expected.items()
    ]
    return tuple(filter(None, missed))


def _should_run_everywhere(config: Config, name: str, health: HookHealth) -> bool:
    """Missing hooks are R10's, and a project's own are rightly silent elsewhere."""
    if health.verdict.answer is not Answer.YES:
        return False
    user_settings = assistant(name).setup(config).settings_files()[0]
    return health.file.parent == user_settings.parent


def _missed_by(
    config: Config, name: str, health: HookHealth, sessions: list[Session], last_run: float
) -> MissedHooks | None:
    installed = modified(health.file) or 0
    after = max(last_run + _GRACE, installed, config.now() - _STILL_NEWS_FOR)
    try:
        transcripts = assistant(name).last_active(config, after)
    except OSError as error:
        return MissedHooks(name, Unreadable(f"its transcripts cannot be listed: {cause(error)}"), since=0)
    # The bash tool's entries run only at a session's start, and a client writes while it is idle and as it exits.
    only_at_start = "rules" in health.absent
    its_sessions = [session for session in sessions if session.assistant == name]
    times = []
    for file, at in transcripts.items():
        owners = [session for session in its_sessions if assistant(name).is_transcript_of(session.id, file)]
        if not any(only_at_start or session.live or at <= session.seen + _GRACE for session in owners):
            times.append(at)
    if not times:
        return None
    return MissedHooks(name, active=max(times), since=max(last_run, installed))
