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
    evidence = (f"queue.md line {project.row.line}: {project.row.next}",) if project.row else ()
    return Finding(rule, subject, message, Mend(advice, "queue", project.name), evidence, project.repo, project.name)


def roots_exist(facts: Facts) -> Iterator[Finding]:
    for root, why in facts.project_index.bad_roots:
        mend = Mend("Mount or make the folder, or change `projects` in ~/.config/mindforge/config.toml.")
        yield Finding("R6", short(root, facts.home), f"project root {root} {why}", mend, unknown=True)


def rows_lead_somewhere(facts: Facts) -> Iterator[Finding]:
    if why := facts.queue.why_unreadable:
        yield Finding("R6", "queue", f"queue.md cannot be read: {why}", Mend("Make it readable."), unknown=True)
    roots = some([short(root, facts.home) for root in facts.project_index.roots]) or "any project root"
    for project in facts.project_index.projects:
        if project.folder is None:
            message = f"queue names {project.name}, but there is no such folder in {roots}"
            yield _about(project, "R6", project.name, message, "Correct the name, or remove the row.")._replace(
                token=f"queue names {project.name}",
                headline=f"{project.name} is queued but has no folder",
                unknown=bool(facts.project_index.bad_roots),  # it may be on the disk that is not mounted
            )


def rows_are_current(facts: Facts) -> Iterator[Finding]:
    for project in facts.project_index.projects:
        issue = issue_of(project, facts.repos)
        if isinstance(issue, Unreadable):
            message = f"queue row for {project.name} {issue.why}, so its issue cannot be checked"
            finding = _about(project, "R8", project.name, message, "Write owner/repo#number, or - for no issue.")
            yield finding._replace(unknown=True, headline=f"{project.name} {issue.why}")
        elif issue:
            yield from _issue_still_open(facts, project, issue)
        yield from _version_still_newest(facts, project)


def _issue_still_open(facts: Facts, project: Project, issue: Issue) -> Iterator[Finding]:
    heard, name, ref = facts.issue_states.get(issue, IssueState()), project.name, f"#{issue.number}"
    stale = facts.now - heard.at >= facts.settings.queue_ttl
    why = "MINDFORGE_OFFLINE is set" if facts.settings.offline else heard.failure
    if heard.state in _DONE:
        opening, age = f"queue says {name} is next on {ref}", clock.ago(heard.at, facts.now)
        message = f"{opening}, but {ref} {_DONE[heard.state]}" + (f" (checked {age})" if stale else "")
        finding = _about(project, "R8", f"{name} {ref}", message, "Write what comes next in its queue row.")
        said = f"GitHub, {age}: {issue} is {heard.state.lower()}" + (heard.moved_to and f", now at {heard.moved_to}")
        headline = f"{name} {ref} is {heard.state.lower()}"
        yield finding._replace(evidence=(*finding.evidence, said), token=opening, headline=headline)
    elif stale and (why or not heard.state):
        what = f"could not reach the tracker: {why}" if why else "has not been looked up yet: `mindforge rot` does it"
        finding = _about(project, "R8", f"{name} {ref}", f"{name} {ref} {what}", "")
        last = (f"It was open {clock.ago(heard.at, facts.now)}.",) if heard.state else ()
        yield finding._replace(
            mend=Mend("Ask GitHub again.", "ask"),
            evidence=(*finding.evidence, *last),
            unknown=True,
            headline=f"{name} {ref}: {why or 'not looked up yet'}",
        )


def _version_still_newest(facts: Facts, project: Project) -> Iterator[Finding]:
    repo = facts.repos.get(project.repo) if project.repo else None
    claims = _SHIPPED.findall(project.row.next) if project.row else []
    if not claims or not isinstance(repo, Repo) or project.folder is None:
        return
    releases, said, name = repo.refs.releases, max(claims, key=numbers), project.name
    newest = releases.get(project.folder.name) or (None if project.within else releases.get(""))
    if newest and numbers(said) < numbers(newest):
        opening = f"queue row for {name} says {said} shipped"
        message = f"{opening}, but its newest tag is {newest} -- the row is behind"
        finding = _about(project, "R8", f"{name} version", message, "Bring its queue row up to date.")
        yield finding._replace(token=opening, headline=f"{name}: row says {said}, tag is {newest}")


def active_repos_are_queued(facts: Facts) -> Iterator[Finding]:
    if not facts.queue.rows:
        return
    packaged = (row.project.rpartition("/")[2] for row in facts.queue.rows)
    twins = (twin for name in packaged for twin in (f"aur-{name}", f"aur-{name}-remote", f"aur-python-{name}"))
    exempt = facts.queue.quiet.union(twins)
    for project in facts.project_index.projects:
        repo = (
            facts.repos.get(project.repo) if project.repo in facts.project_index.in_roots and not project.row else None
        )
        if not isinstance(repo, Repo) or not repo.refs.own or facts.project_index.is_listed(repo.path, exempt):
            continue
        last, name = repo.refs.own[0], project.name
        if facts.now - last.time <= facts.settings.active_days * clock.DAY:
            message = f"{name} has commits from {clock.day(last.time)} but no queue row"
            yield _about(project, "R11", name, message, "Give it a queue row, or list it after @quiet.")._replace(
                evidence=(f"{last.id[:7]} {last.subject}",),
                token=f"{name} has commits from",
                headline=f"{name} has no queue row",
            )
