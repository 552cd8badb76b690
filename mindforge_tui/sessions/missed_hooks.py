"""Has an assistant been at work since our hooks last heard from it?"""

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
    active: float | Unreadable
    since: float


def read_missed_hooks(
    config: Config, hooks: Mapping[str, HookHealth], sessions: list[Session]
) -> tuple[MissedHooks, ...]:
    with Journal(config.state, create=False, wait=0.5) as journal:
        ran = last_hook_runs(journal)
    # A journal that was deleted has forgotten the hooks' runs; the files have not.
    by_files = 0 if ran else max(modified(path) or 0 for path in (log_file(config), marks_folder(config)))
    found = []
    for name, health in hooks.items():
        # Missing hooks are R10's, and a project's own are rightly silent elsewhere.
        files = assistant(name).setup(config).settings_files()
        if journal.failure or health.verdict.answer is not Answer.YES or health.file.parent != files[0].parent:
            continue
        heard, installed = ran.get(name, by_files), modified(health.file) or 0
        try:
            active = assistant(name).last_active(config, max(heard + _GRACE, installed, config.now() - _STILL_NEWS_FOR))
        except OSError as error:
            found.append(MissedHooks(name, Unreadable(f"its transcripts cannot be listed: {cause(error)}"), 0))
            continue
        # The bash tool's entries hear only a session's start, and a live client writes while it is idle.
        state_of = [s.id for s in sessions if s.assistant == name and ("rules" in health.absent or s.live)]
        if unheard := [at for file, at in active.items() if not any(each in file for each in state_of)]:
            found.append(MissedHooks(name, max(unheard), max(heard, installed)))
    return tuple(found)
