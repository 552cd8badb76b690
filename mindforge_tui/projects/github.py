"""Asking GitHub about issues: all at once, under one deadline."""

import subprocess
import threading
import time
from collections.abc import Callable, Mapping

import httpx

from mindforge_tui import __version__
from mindforge_tui.config.config import Config
from mindforge_tui.projects.issues import Issue, IssueState, failed
from mindforge_tui.system import clock
from mindforge_tui.system.other_programs import find_program
from mindforge_tui.text.text import one_line

_AT_ONCE = 32


def ask(config: Config, issues: list[Issue], before: Mapping[Issue, IssueState]) -> dict[Issue, IssueState]:
    seconds = config.settings.gh_timeout
    deadline = time.monotonic() + seconds
    news: dict[Issue, IssueState] = {}
    waiting = list(issues)

    def fail(issue: Issue, reason: str, retry_at: float = 0.0, *, token_rejected: bool = False) -> IssueState:
        last = before.get(issue, IssueState())
        return failed(last, reason, config.now(), retry_at, token_rejected=token_rejected)

    try:
        client = _client(config, _token(config, seconds / 2))
    except (httpx.InvalidURL, ValueError, OSError, ImportError) as error:
        return {issue: fail(issue, one_line(f"the connection cannot be set up: {error}")) for issue in issues}

    def work() -> None:
        while True:
            left = deadline - time.monotonic()
            if left <= 0:
                return
            try:
                issue = waiting.pop()
            except IndexError:
                return
            try:
                response = _get_issue(client, issue, left)
                news[issue] = _answer(issue, response, config.now())
            except _TokenRejected as refusal:
                news[issue] = fail(issue, refusal.reason, token_rejected=True)
            except _Refused as refusal:
                news[issue] = fail(issue, refusal.reason, refusal.retry_at)
            except httpx.TimeoutException:
                return
            except Exception:  # also the client closing under a thread that outlived the deadline
                news[issue] = fail(issue, "GitHub not reached")

    with client:
        _run_in_threads(work, min(len(issues), _AT_ONCE), deadline)
        too_late = f"GitHub did not answer within {seconds} s"
        return {issue: news.get(issue) or fail(issue, too_late) for issue in issues}


def _get_issue(client: httpx.Client, issue: Issue, seconds: float) -> httpx.Response:
    """A fork has no issues of its own until they are switched on, so there the number is its parent's."""
    response = client.get(f"/repos/{issue.slug}/issues/{issue.number}", timeout=seconds)
    if response.status_code != 404 and not _has_issues_off(response):
        return response
    parent = _parent_with_the_issues(client.get(f"/repos/{issue.slug}", timeout=seconds))
    if not parent:
        return response
    return client.get(f"/repos/{parent}/issues/{issue.number}", timeout=seconds)


def _has_issues_off(response: httpx.Response) -> bool:
    return response.status_code == 410 and "disabled" in response.text.lower()


def _parent_with_the_issues(response: httpx.Response) -> str:
    try:
        repository = response.json()
        return "" if repository["has_issues"] else str(repository["parent"]["full_name"])
    except (ValueError, LookupError, TypeError):
        return ""


def _run_in_threads(work: Callable[[], None], how_many: int, deadline: float) -> None:
    # Daemon threads, because neither a name look-up nor a trickling reply honours a socket's time-out.
    threads = [threading.Thread(target=work, daemon=True) for _ in range(how_many)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(0.0, deadline - time.monotonic()))


class _Refused(Exception):
    def __init__(self, reason: str, retry_at: float = 0.0) -> None:
        super().__init__(reason)
        self.reason = reason
        self.retry_at = retry_at


class _TokenRejected(_Refused):
    pass


def _client(config: Config, token: str) -> httpx.Client:
    headers = {"Accept": "application/vnd.github+json", "User-Agent": f"mindforge/{__version__}"}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    # A renamed repository answers with a redirect. httpx drops the token if it leads to another host.
    return httpx.Client(base_url=config.settings.github_api, headers=headers, follow_redirects=True)


def _token(config: Config, seconds: float) -> str:
    token = config.env.get("GH_TOKEN") or config.env.get("GITHUB_TOKEN") or _token_from_gh(config, seconds)
    token = token.strip()
    if not token.isascii() or not token.isprintable():
        return ""
    return token


def _token_from_gh(config: Config, seconds: float) -> str:
    gh = find_program("gh", config.env)
    if not gh:
        return ""
    # Unasked, gh prints the token of its default host, whichever host we are about to send it to.
    host = httpx.URL(config.settings.github_api).netloc.decode()
    if host == "api.github.com" or host.endswith(".ghe.com"):
        host = host.removeprefix("api.")
    command = [gh, "auth", "token", "--hostname", host]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds, check=True)
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode("ascii", "replace")


def _answer(issue: Issue, response: httpx.Response, now: float) -> IssueState:
    at = float(int(now))
    if _has_issues_off(response):
        raise _Refused(f"issues are switched off in {issue.slug}")
    if response.status_code == 410:
        return IssueState("DELETED", at)
    if response.status_code != 200:
        raise _refusal(issue, response, now)
    try:
        body = response.json()
        state = {"open": "OPEN", "closed": "CLOSED"}[body["state"]]
        pull_request = body.get("pull_request") or {}
        if pull_request.get("merged_at"):
            state = "MERGED"
        _, _, slug = str(body.get("repository_url", "")).partition("/repos/")
        actual = Issue(one_line(slug) or issue.slug, int(body.get("number", issue.number)))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise _Refused("the answer was not GitHub's") from None
    if str(actual).lower() != str(issue).lower():
        return IssueState(state, at, moved_to=str(actual))
    return IssueState(state, at)


def _refusal(issue: Issue, response: httpx.Response, now: float) -> _Refused:
    status = response.status_code
    signed_in = "Authorization" in response.request.headers
    if status == 404:
        hint = "or the token cannot see it" if signed_in else "or it is private (set GH_TOKEN)"
        return _Refused(f"GitHub says {issue} was not found (404): it does not exist, {hint}")
    if status == 401:
        return _TokenRejected("GitHub rejected the token (401)")
    if _is_rate_limited(response):
        until = min(_end_of_rate_limit(response, now), now + clock.HOUR)
        reason = f"GitHub's rate limit is used up until {clock.minute(until)}"
        if not signed_in:
            reason += " (a GH_TOKEN raises it)"
        return _Refused(reason, retry_at=until)
    return _Refused(f"GitHub answered {status}")


def _is_rate_limited(response: httpx.Response) -> bool:
    if response.status_code == 403:
        return _no_requests_left(response) or "rate limit" in response.text.lower()
    return response.status_code == 429


def _no_requests_left(response: httpx.Response) -> bool:
    remaining: str = response.headers.get("x-ratelimit-remaining", "")
    return remaining == "0"


def _end_of_rate_limit(response: httpx.Response, now: float) -> float:
    wait = response.headers.get("retry-after", "")
    if wait.isdecimal():
        return now + int(wait)
    reset = response.headers.get("x-ratelimit-reset", "")
    if _no_requests_left(response) and reset.isdecimal():
        return int(reset)
    return now + clock.MINUTE
