"""Which urgent things are worth interrupting the person for. Whether they were told already is `rot/told.py`'s job."""

from collections.abc import Callable, Collection
from functools import partial

from mindforge_tui.base.problem import Problem
from mindforge_tui.projects.commits import Commit
from mindforge_tui.projects.repo import Repo
from mindforge_tui.rot.finding import Finding
from mindforge_tui.rot.told import WORKING_DAY, Urgent
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock

_SECRET = "R17"
_WORK = "R3"


def urgent_things(snapshot: Snapshot, told_at_once: Collection[str]) -> list[Urgent]:
    """For the notice at a session's start. `told_at_once` has the `what` of problems to pass over."""
    things = []
    for thing in _worst_first(snapshot, partial(_is_elsewhere, snapshot)):
        if isinstance(thing, Finding):
            things.append(_of_finding(snapshot, thing))
        elif thing.what not in told_at_once:
            things.append(_of_problem(thing))
    return things


def urgent_where_they_are(snapshot: Snapshot) -> list[Finding | Problem]:
    """For the status line: each finding is judged as a session in its own project would judge it."""
    return _worst_first(snapshot, is_elsewhere=lambda _finding: False)


def unpushed_work(snapshot: Snapshot, repo: Repo) -> Urgent:
    """As the notice knows it, for a command that names it without running the checks."""
    key = f"{_WORK} {snapshot.project_index.name_of(repo.path)} unpushed"
    return Urgent(key, text="", first_commit=_first_unpushed(repo))


def _worst_first(snapshot: Snapshot, is_elsewhere: Callable[[Finding], bool]) -> list[Finding | Problem]:
    """Secrets, then guards that are off, then the rest."""
    urgent = [finding for finding in snapshot.findings if finding.weight == "urgent"]
    due = [finding for finding in urgent if _is_due(snapshot, finding, elsewhere=is_elsewhere(finding))]
    due.sort(key=lambda finding: (finding.rule == _WORK, is_elsewhere(finding)))
    secrets = [finding for finding in due if finding.rule == _SECRET]
    guards = [problem for problem in snapshot.problems if problem.weight == "urgent"]
    others = [finding for finding in due if finding.rule != _SECRET]
    return [*secrets, *guards, *others]


def _is_due(snapshot: Snapshot, finding: Finding, *, elsewhere: bool) -> bool:
    if finding.unknown:  # git may only have been slow
        return False
    if finding.rule != _WORK:
        return True
    oldest = _oldest_unpushed(snapshot, finding)
    if not elsewhere:
        return oldest is None or not _is_work_in_hand(snapshot, finding, oldest)
    if oldest:
        return snapshot.now - oldest.time >= clock.DAY
    # A stash or an edit is a finding only once it is a day old.
    if finding.mend.action != "local":
        return True
    return snapshot.now - finding.since >= clock.DAY


def _is_elsewhere(snapshot: Snapshot, finding: Finding) -> bool:
    if finding.repo is None:
        return False
    return snapshot.here is None or snapshot.here.repo != finding.repo


def _oldest_unpushed(snapshot: Snapshot, finding: Finding) -> Commit | None:
    """Of a branch's many, only the newest ten are known. None for a finding about anything else."""
    repo = snapshot.repos.get(finding.repo) if finding.repo else None
    if not isinstance(repo, Repo) or finding.subject != f"{finding.project} unpushed":
        return None
    return _first_unpushed(repo)


def _first_unpushed(repo: Repo) -> Commit | None:
    commits = [commit for branch in repo.refs.unpushed for commit in reversed(branch.newest)]
    return min(commits, key=lambda commit: commit.time, default=None)


def _is_work_in_hand(snapshot: Snapshot, finding: Finding, oldest: Commit) -> bool:
    """What one of today's sessions committed is no news to the person, as after `/clear`."""
    if snapshot.now - oldest.time >= WORKING_DAY:
        return False
    sessions = [session for session in snapshot.sessions if session.project == finding.repo and not session.unattended]
    return any(session.started < oldest.time < session.seen - 1 for session in sessions)


def _of_finding(snapshot: Snapshot, finding: Finding) -> Urgent:
    urgent = Urgent(key=" ".join(finding.key), text=finding.message, since=finding.since)
    oldest = _oldest_unpushed(snapshot, finding)
    if oldest is None:
        return urgent
    text = finding.message
    if snapshot.now - oldest.time >= WORKING_DAY:
        text += f" (since {clock.days_ago(oldest.time, snapshot.now)})"
    return urgent._replace(text=text, first_commit=oldest)


def _of_problem(problem: Problem) -> Urgent:
    # Without its line, which moves as the file is edited.
    return Urgent(key=f"{problem.where} {problem.what}", text=str(problem), file=problem.where)
