"""R6, R8 and R11: a queue that no longer matches the world."""

import re
from collections.abc import Iterator

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.issues import Issue, IssueState, issue_of
from mindforge_tui.projects.repo import Repo
from mindforge_tui.projects.versions import numbers
from mindforge_tui.rot.finding import Facts, Finding, Mend
from mindforge_tui.system import clock
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import some

_SHIPPED = re.compile(
    r"(?<![\w.])v?([0-9]{1,9}\.[0-9]{1,9}\.[0-9]{1,9})(?=(?!\.?\d)[^;,|]{0,12}?\b(?:shipped|released|out|live)\b)",
    re.IGNORECASE,
)
_DONE = {"CLOSED": "is CLOSED", "MERGED": "is CLOSED (merged)", "DELETED": "was deleted"}


def _about(project: Project, rule: str, subject: str, message: str, advice: str) -> Finding:
    """A finding that is mended in the project's queue row."""
    mend = Mend(advice, "queue", project.name)
    finding = Finding(rule, subject, message, mend, repo=project.repo, project=project.name)
    if project.row:
        return finding._replace(evidence=(f"queue.md line {project.row.line}: {project.row.next}",))
    return finding


def roots_exist(facts: Facts) -> Iterator[Finding]:
    for root, why in facts.project_index.bad_roots:
        mend = Mend("Mount or make the folder, or change `projects` in ~/.config/mindforge/config.toml.")
        yield Finding("R6", short(root, facts.home), f"project root {root} {why}", mend, unknown=True)


def rows_lead_somewhere(facts: Facts) -> Iterator[Finding]:
    if facts.queue.why_unreadable:
        message = f"queue.md cannot be read: {facts.queue.why_unreadable}"
        yield Finding("R6", "queue", message, Mend("Make it readable."), unknown=True)
    roots = some([short(root, facts.home) for root in facts.project_index.roots]) or "any project root"
    for project in facts.project_index.projects:
        if project.folder is not None:
            continue
        message = f"queue names {project.name}, but there is no such folder in {roots}"
        finding = _about(project, "R6", project.name, message, "Correct the name, or remove the row.")
        yield finding._replace(
            token=f"queue names {project.name}",
            headline=f"{project.name} is queued but has no folder",
            unknown=bool(facts.project_index.bad_roots),  # it may be on the disk that is not mounted
        )


def rows_are_current(facts: Facts) -> Iterator[Finding]:
    for project in facts.project_index.projects:
        issue = issue_of(project, facts.repos, facts.settings.github_api)
        if isinstance(issue, Unreadable):
            message = f"queue row for {project.name} {issue.why}, so its issue cannot be checked"
            finding = _about(project, "R8", project.name, message, "Write owner/repo#number, or - for no issue.")
            yield finding._replace(unknown=True, headline=f"{project.name} {issue.why}")
        elif issue:
            yield from _issue_still_open(facts, project, issue)
        yield from _version_still_newest(facts, project)


def _issue_still_open(facts: Facts, project: Project, issue: Issue) -> Iterator[Finding]:
    cached = facts.issue_states.get(issue, IssueState())
    stale = facts.now - cached.at >= facts.settings.queue_ttl
    why_not_asked = "MINDFORGE_OFFLINE is set" if facts.settings.offline else cached.failure
    if cached.state in _DONE:
        yield _issue_is_done(facts, project, issue, cached, stale=stale)
    elif stale and (why_not_asked or not cached.state):
        yield _issue_is_unknown(facts, project, issue, cached, why_not_asked)


def _issue_is_done(facts: Facts, project: Project, issue: Issue, cached: IssueState, *, stale: bool) -> Finding:
    subject = f"{project.name} #{issue.number}"
    age = clock.ago(cached.at, facts.now)
    opening = f"queue says {project.name} is next on #{issue.number}"
    message = f"{opening}, but #{issue.number} {_DONE[cached.state]}"
    if stale:
        message += f" (checked {age})"
    answer = f"GitHub, {age}: {issue} is {cached.state.lower()}"
    if cached.moved_to:
        answer += f", now at {cached.moved_to}"
    finding = _about(project, "R8", subject, message, "Write what comes next in its queue row.")
    headline = f"{subject} is {cached.state.lower()}"
    return finding._replace(evidence=(*finding.evidence, answer), token=opening, headline=headline)


def _issue_is_unknown(facts: Facts, project: Project, issue: Issue, cached: IssueState, why: str) -> Finding:
    subject = f"{project.name} #{issue.number}"
    if why:
        message = f"{subject} could not reach the tracker: {why}"
        headline = f"{subject}: {why}"
    else:
        message = f"{subject} has not been looked up yet: `mindforge rot` does it"
        headline = f"{subject}: not looked up yet"
    finding = _about(project, "R8", subject, message, "")
    evidence = finding.evidence
    if cached.state:
        evidence += (f"It was open {clock.ago(cached.at, facts.now)}.",)
    return finding._replace(mend=Mend("Ask GitHub again.", "ask"), evidence=evidence, unknown=True, headline=headline)


def _version_still_newest(facts: Facts, project: Project) -> Iterator[Finding]:
    if not (project.repo and project.row and project.folder):
        return
    repo = facts.repos.get(project.repo)
    claims = _SHIPPED.findall(project.row.next)
    if not claims or not isinstance(repo, Repo):
        return
    claimed = max(claims, key=numbers)
    newest = repo.refs.releases.get(project.folder.name)
    if not newest and not project.within:
        newest = repo.refs.releases.get("")
    if newest and numbers(claimed) < numbers(newest):
        opening = f"queue row for {project.name} says {claimed} shipped"
        message = f"{opening}, but its newest tag is {newest} -- the row is behind"
        finding = _about(project, "R8", f"{project.name} version", message, "Bring its queue row up to date.")
        yield finding._replace(token=opening, headline=f"{project.name}: row says {claimed}, tag is {newest}")


def active_repos_are_queued(facts: Facts) -> Iterator[Finding]:
    """Only for someone who writes rows, and only where nothing else says what is next."""
    index = facts.project_index
    if not any(project.row for project in index.projects):
        return
    exempt = facts.queue.quiet.union(_aur_twins_of_queued(facts))
    for project in index.projects:
        if project.row or project.repo not in index.in_roots or project.repo in facts.with_a_next_task:
            continue
        repo = facts.repos.get(project.repo)
        if not isinstance(repo, Repo) or not repo.refs.own or index.is_listed(repo.path, exempt):
            continue
        last = repo.refs.own[0]
        if facts.now - last.time > facts.settings.active_days * clock.DAY:
            continue
        opening = f"{project.name} has commits from"
        message = f"{opening} {clock.day(last.time)} but no queue row"
        finding = _about(project, "R11", project.name, message, "Give it a queue row, or list it after @quiet.")
        yield finding._replace(
            evidence=(f"{last.id[:7]} {last.subject}",),
            token=opening,
            headline=f"{project.name} has no queue row",
        )


def _aur_twins_of_queued(facts: Facts) -> Iterator[str]:
    """The names that a queued project's AUR package may have. It needs no row of its own."""
    for row in facts.queue.rows:
        name = row.project.rpartition("/")[2]
        yield from (f"aur-{name}", f"aur-{name}-remote", f"aur-python-{name}")
