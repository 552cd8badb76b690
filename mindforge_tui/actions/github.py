"""Bringing what we know about the queue's issues up to date."""

from contextlib import suppress

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.projects.discover import ProjectIndex
from mindforge_tui.projects.issues import Issue, IssueState, due, issue_of, read_issue_states, save_issue_states
from mindforge_tui.projects.pool import Repos


def issues_due(config: Config, project_index: ProjectIndex, repos: Repos, *, eager: bool = False) -> list[Issue]:
    references = [issue_of(project, repos, config.settings.github_api) for project in project_index.projects]
    issues = [reference for reference in references if isinstance(reference, Issue)]
    if not issues:
        return []
    return due(config, issues, read_issue_states(config), eager=eager)


def refresh_issues(config: Config, issues: list[Issue]) -> dict[Issue, IssueState]:
    """Returns the news, which stays true even if it cannot be stored."""
    if not issues:
        return {}
    from mindforge_tui.projects.github import ask  # httpx is slow to import

    news = ask(config, issues, read_issue_states(config))
    with suppress(Failure):
        save_issue_states(config, news)
    return news
