"""Asking GitHub about issues: all at once, under one deadline."""

import shutil
import subprocess
import threading
import time
from collections.abc import Mapping

import httpx

from mindforge_tui import __version__
from mindforge_tui.config.config import Config
from mindforge_tui.projects.issues import Issue, IssueState, failed
from mindforge_tui.system import clock
from mindforge_tui.text.text import one_line

_AT_ONCE = 32


def ask(config: Config, issues: list[Issue], before: Mapping[Issue, IssueState]) -> dict[Issue, IssueState]:
    seconds = config.settings.gh_timeout
    deadline = time.monotonic() + seconds
    news: dict[Issue, IssueState] = {}
    waiting = list(issues)

    def fail(issue: Issue, reason: str, retry_at: float = 0.0) -> IssueState:
        return failed(before.get(issue, IssueState()), reason, config.now(), retry_at)

    try:
        client = _client(config, _token(config, seconds / 2))
    except (httpx.InvalidURL, ValueError, OSError, ImportError) as error:
        return {issue: fail(issue, one_line(f"the connection cannot be set up: {error}")) for issue in issues}

    def work() -> None:
        while (left := deadline - time.monotonic()) > 0:
            try:
                issue = waiting.pop()
            except IndexError:
                return
            try:
                response = client.get(f"/repos/{issue.slug}/issues/{issue.number}", timeout=left)
                news[issue] = _answer(issue, response, config.now())
            except _Refused as refusal:
                news[issue] = fail(issue, *refusal.args)
            except httpx.TimeoutException:
                return
            except Exception:  # also the client closing under a thread that outlived the deadline
                news[issue] = fail(issue, "GitHub not reached")

    with client:
        # Daemon threads, because neither a name look-up nor a trickling reply honours a socket's time-out.
        threads = [threading.Thread(target=work, daemon=True) for _ in issues[:_AT_ONCE]]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join(max(0.0, deadline - time.monotonic()))
        return {issue: news.get(issue) or fail(issue, f"GitHub did not answer within {seconds} s") for issue in issues}


class _Refused(Exception):
    """The reason, and optionally when to try again."""


def _client(config: Config, token: str) -> httpx.Client:
    headers = {"Accept": "application/vnd.github+json", "User-Agent": f"mindforge/{__version__}"}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    # A renamed repository answers with a redirect. httpx drops the token if it leads to another host.
    return httpx.Client(base_url=config.settings.github_api, headers=headers, follow_redirects=True)


def _token(config: Config, seconds: float) -> str:
    token = config.env.get("GH_TOKEN") or config.env.get("GITHUB_TOKEN") or ""
    if not token and (gh := shutil.which("gh", path=config.env.get("PATH"))):
        try:
            command = [gh, "auth", "token"]
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds, check=True)
            token = done.stdout.decode("ascii", "replace")
        except (OSError, subprocess.SubprocessError):
            return ""
    token = token.strip()
    return token if token.isascii() and token.isprintable() else ""


def _answer(issue: Issue, response: httpx.Response, now: float) -> IssueState:
    status, at = response.status_code, float(int(now))
    if status == 410:
        if "disabled" in response.text.lower():
            raise _Refused(f"issues are switched off in {issue.slug}")
        return IssueState("DELETED", at)
    if status != 200:
        raise _refusal(issue, response, now)
    try:
        body = response.json()
        state = {"open": "OPEN", "closed": "CLOSED"}[body["state"]]
        if (body.get("pull_request") or {}).get("merged_at"):
            state = "MERGED"
        slug = one_line(str(body.get("repository_url", "")).partition("/repos/")[2]) or issue.slug
        actual = Issue(slug, int(body.get("number", issue.number)))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise _Refused("the answer was not GitHub's") from None
    return IssueState(state, at, "" if str(actual).lower() == str(issue).lower() else str(actual))


def _refusal(issue: Issue, response: httpx.Response, now: float) -> _Refused:
    status, headers = response.status_code, response.headers
    signed_in = "Authorization" in response.request.headers
    if status == 404:
        hint = "or the token cannot see it" if signed_in else "or it is private (set GH_TOKEN)"
        return _Refused(f"GitHub says {issue} was not found (404): it does not exist, {hint}")
    if status == 401:
        return _Refused("GitHub rejected the token (401)")
    spent = headers.get("x-ratelimit-remaining") == "0"
    if status == 429 or (status == 403 and (spent or "rate limit" in response.text.lower())):
        wait, reset = headers.get("retry-after", ""), headers.get("x-ratelimit-reset", "")
        until = now + int(wait) if wait.isdecimal() else int(reset) if spent and reset.isdecimal() else now + 60
        until = min(until, now + clock.HOUR)
        hint = "" if signed_in else " (a GH_TOKEN raises it)"
        return _Refused(f"GitHub's rate limit is used up until {clock.minute(until)}{hint}", until)
    return _Refused(f"GitHub answered {status}")
