"""The GitHub issues that queue rows refer to, and the last known state of each. No network here."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.pool import Repos
from mindforge_tui.projects.remotes import GITHUB
from mindforge_tui.projects.repo import Repo
from mindforge_tui.storage import cache
from mindforge_tui.storage.writes import edit_lines
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.text import split_lines

_SLUG = r"([A-Za-z0-9][\w-]*/(?!\.+(?:[/#]|$))[\w.-]+?)"
_ELSEWHERE = re.compile(rf"(?:https://([\w.-]+)/)?{_SLUG}(?:#|/issues/|/pull/)(\d{{1,9}})", re.ASCII)
_RETRY_AFTER_S = 300


class Issue(NamedTuple):
    slug: str  # owner/repo
    number: int

    def __str__(self) -> str:
        return f"{self.slug}#{self.number}"


class IssueState(NamedTuple):
    """GitHub's last answer, and the last failure to get a newer one."""

    state: str = ""  # OPEN, CLOSED, MERGED or DELETED; empty if there never was an answer
    at: float = 0.0
    moved_to: str = ""
    failure: str = ""
    retry_at: float = 0.0
    token_rejected: bool = False  # was that the failure?


def issue_of(project: Project, repos: Repos, github_api: str) -> Issue | Unreadable | None:
    """None when the row refers to no issue, or when another check already speaks of its repository."""
    if project.row is None:
        return None
    ref = project.row.ref
    if ref.lower() in ("", "-", "no", "none"):
        return None
    host = _host_of(github_api)
    elsewhere = _ELSEWHERE.fullmatch(ref)
    if elsewhere:
        its_host, slug, number = elsewhere.groups()
        if its_host and its_host.lower() != host:
            return _on_another_host(its_host, host)
        return Issue(slug, int(number))
    if not re.fullmatch(r"#?[0-9]{1,9}", ref):
        return Unreadable("has a reference that is not #<number>, owner/repo#<number> or -")

    repo = repos.get(project.repo) if project.repo else None
    if project.folder is None or isinstance(repo, Unreadable):
        return None
    return _issue_in(repo, int(ref.lstrip("#")), host)


def _issue_in(repo: Repo | None, number: int, host: str) -> Issue | Unreadable:
    places = repo.refs.hosted_at if repo else ()
    for place in places:
        its_host, _, slug = place.partition("/")
        if its_host == host:
            return Issue(slug, number)
    for place in places:
        its_host, _, _ = place.partition("/")
        if re.search(r"\b(github|ghe)\b", its_host):
            return _on_another_host(its_host, host)
    return Unreadable("has no GitHub remote")


def _on_another_host(its_host: str, host: str) -> Unreadable:
    return Unreadable(f"leads to {its_host}, and the setting github_api is for {host}")


def _host_of(api: str) -> str:
    """Whose issues that API knows. Any address but an enterprise's is taken for a proxy of github.com."""
    server = re.fullmatch(r"https?://([\w.-]+)(?::\d+)?/api/v3/?", api)
    cloud = re.fullmatch(r"https://api\.([\w-]+\.ghe\.com)/?", api)
    enterprise = server or cloud
    return enterprise[1].lower() if enterprise else GITHUB


def answers_file(config: Config) -> Path:
    return config.state / "queue-refs.cache"


def details_file(config: Config) -> Path:
    """Holds what the bash tool's format has no room for."""
    return cache.file_for(config.state, "github")


def read_issue_states(config: Config) -> dict[Issue, IssueState]:
    lines = split_lines(text_or_empty(answers_file(config)))
    states = dict(filter(None, map(_parse_answer, lines)))
    for slug, number, *fields in cache.load(details_file(config)) or ():
        issue = Issue(slug, number)
        detailed = IssueState(*fields)
        plain = states.get(issue, IssueState())
        if plain.at == detailed.at:  # otherwise the bash tool has asked since, or the answers were deleted
            states[issue] = detailed
    return states


def _parse_answer(line: str) -> tuple[Issue, IssueState] | None:
    match = re.fullmatch(r"(\S+)\s+([0-9]{1,9})\s+(OPEN|CLOSED)\s+([0-9]{1,11})\s*", line)
    if not match:
        return None
    slug, number, state, at = match.groups()
    return Issue(slug, int(number)), IssueState(state, float(at))


def _format_answer(issue: Issue, last: IssueState) -> str:
    state = "OPEN" if last.state == "OPEN" else "CLOSED"
    return f"{issue.slug}\t{issue.number}\t{state}\t{int(last.at)}"


def due(config: Config, issues: list[Issue], states: Mapping[Issue, IssueState], *, eager: bool = False) -> list[Issue]:
    """Those worth asking about now. `eager` is for a person's own request, and does not wait out a failure."""
    if config.settings.offline:
        return []
    now = config.now()

    def is_due(issue: Issue) -> bool:
        last = states.get(issue, IssueState())
        if 0 <= now - last.at < config.settings.queue_ttl:
            return False
        return eager or now >= last.retry_at

    return [issue for issue in dict.fromkeys(issues) if is_due(issue)]


def failed(
    before: IssueState, reason: str, now: float, retry_at: float = 0.0, *, token_rejected: bool = False
) -> IssueState:
    retry_at = retry_at or now + _RETRY_AFTER_S
    return before._replace(failure=reason, retry_at=retry_at, token_rejected=token_rejected)


def save_issue_states(config: Config, news: Mapping[Issue, IssueState]) -> None:
    """One row for each issue, so that the file stays small."""

    def change(lines: list[str]) -> list[str]:
        states = {**read_issue_states(config), **news}
        cache.save(details_file(config), [[*issue, *last] for issue, last in states.items()])
        other_lines = [line for line in lines if not _parse_answer(line)]
        answers = [_format_answer(issue, last) for issue, last in states.items() if last.state]
        return other_lines + answers

    edit_lines(config.state, answers_file(config), change)
