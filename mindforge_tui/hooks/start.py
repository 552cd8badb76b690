"""A session starts: note it, and brief the assistant."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from mindforge_tui.actions.banner import banner_for
from mindforge_tui.actions.github import issues_due
from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.base import clock
from mindforge_tui.base.config import Config
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.journal import Journal
from mindforge_tui.base.processes import start_job
from mindforge_tui.base.verdict import Problem
from mindforge_tui.projects.locate import project_of
from mindforge_tui.projects.pool import read_repos
from mindforge_tui.render.brief import scope_lines, state_of_work
from mindforge_tui.render.briefing import briefing
from mindforge_tui.render.lines import UNICODE, Look, plain
from mindforge_tui.render.papers import banner_lines
from mindforge_tui.rot.ages import mark_told
from mindforge_tui.sessions.lifecycle import start_session
from mindforge_tui.snapshot import Snapshot, assemble, survey

# Of the five seconds that a session start may take, git and the status script get this many.
_LOOK_BY_S = 3.0


def on_start(config: Config, event: Event, look: Look = UNICODE, *, with_banner: bool = True) -> Reply:
    began = time.monotonic()
    problems = []
    try:
        start_session(config, event)
    except Failure as failure:
        problems.append(Problem(str(config.state), f"this session was NOT recorded: {failure}"))
    here = project_of(event.folder)
    found = survey(config, also=[here] if here else [])
    found.problems.extend(problems)
    seconds = max(0.2, _LOOK_BY_S - (time.monotonic() - began))
    with ThreadPoolExecutor(1) as beside:
        reading = beside.submit(read_repos, config, list(found.places.names), seconds=seconds)
        where = (found.queue, found.places, found.log)
        banner = banner_for(config, *where, in_session=True, seconds=seconds) if with_banner else None
        snapshot = assemble(config, found, reading.result())
    result = briefing(snapshot, look, banner_lines(banner, look) if banner else [])
    with Journal(config.state, create=False, wait=0.2) as journal:
        mark_told(journal, [item.finding for item in result.sent if item.finding], snapshot.now)
    with suppress(Failure, OSError):  # the briefing matters more than either
        if issues_due(config, snapshot.places, snapshot.repos):
            start_job("github", config.env, config.cwd)
        if config.settings.notify:
            _pop_up(config, snapshot)
    return Reply(result.text, trouble="; ".join(problem.what for problem in problems))


def _pop_up(config: Config, snapshot: Snapshot) -> None:
    from mindforge_tui.base.desktop import popup

    title = UNICODE.join("mindForge", f"{clock.weekday(snapshot.now)} {clock.minute(snapshot.now)}")
    popup(config, title, "\n".join(map(plain, [*state_of_work(snapshot, UNICODE), *scope_lines(snapshot)])))
