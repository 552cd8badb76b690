"""A session starts: note it, and brief the assistant."""

import time

from mindforge_tui.actions.github import issues_due
from mindforge_tui.assistants.event import Event
from mindforge_tui.base.config import Config
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.journal import Journal
from mindforge_tui.base.processes import start_job
from mindforge_tui.base.verdict import Problem
from mindforge_tui.projects.locate import project_of
from mindforge_tui.render.briefing import briefing
from mindforge_tui.render.lines import UNICODE, Look
from mindforge_tui.rot.ages import mark_told
from mindforge_tui.sessions.lifecycle import start_session
from mindforge_tui.snapshot import collect, tidy_problems

# Of the five seconds that a session start may take, git gets this many.
_GIT_BY_S = 3.0


def session_start(config: Config, event: Event, look: Look = UNICODE) -> str:
    began = time.monotonic()
    config = config._replace(cwd=event.folder)
    problems = []
    try:
        start_session(config, event)
    except Failure as failure:
        problems.append(Problem(str(config.state), f"this session was NOT recorded: {failure}"))
    here = project_of(event.folder)
    snapshot = collect(config, also=[here] if here else [], seconds=_GIT_BY_S - (time.monotonic() - began))
    result = briefing(snapshot._replace(problems=(*tidy_problems(config, problems), *snapshot.problems)), look)
    with Journal(config.state, create=False, wait=0.2) as journal:
        mark_told(journal, [item.finding for item in result.sent if item.finding], snapshot.now)
    if issues_due(config, snapshot.places, snapshot.repos):
        start_job("github", config.env, config.home)
    return result.text
