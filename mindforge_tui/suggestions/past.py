"""What the finders look at."""

from collections.abc import Sequence
from typing import NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.history.database import History
from mindforge_tui.history.past_sessions import PastSession


class Past(NamedTuple):
    config: Config
    history: History
    sessions: list[PastSession]  # of every project, the newest first

    def in_projects(self, projects: Sequence[str]) -> list[PastSession]:
        """With none, every session."""
        return [session for session in self.sessions if not projects or session.project in projects]

    def by_project(self) -> dict[str, list[PastSession]]:
        by_project: dict[str, list[PastSession]] = {}
        for session in self.sessions:
            if session.project:
                by_project.setdefault(session.project, []).append(session)
        return dict(sorted(by_project.items()))
