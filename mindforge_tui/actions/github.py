"""Bringing what we know about the queue's issues up to date."""

from contextlib import suppress

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.projects.discover import Places
from mindforge_tui.projects.issues import Heard, Issue, due, issue_of, read_heard, save_heard
from mindforge_tui.projects.pool import Repos


def issues_due(config: Config, places: Places, repos: Repos, *, eager: bool = False) -> list[Issue]:
    issues = [issue for project in places.projects if isinstance(issue := issue_of(project, repos), Issue)]
    return due(config, issues, read_heard(config), eager=eager) if issues else []


def refresh_issues(config: Config, issues: list[Issue]) -> dict[Issue, Heard]:
    """Returns the news, which stays true even if it cannot be stored."""
    if not issues:
        return {}
    from mindforge_tui.projects.github import ask  # httpx is slow to import

    news = ask(config, issues, read_heard(config))
    with suppress(Failure):
        save_heard(config, news)
    return news
