"""What is next in each project: the person's own row, or else what their work says."""

from pathlib import Path
from typing import Literal, NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.history.last_worked import LastWorked
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.projects.discover import Project, ProjectIndex
from mindforge_tui.projects.locate import folder_for
from mindforge_tui.projects.pool import Repos
from mindforge_tui.projects.queue import Queue
from mindforge_tui.projects.repo import Repo
from mindforge_tui.projects.scratch import is_scratch
from mindforge_tui.projects.todo import read_todo
from mindforge_tui.system.clock import DAY
from mindforge_tui.text.text import cut, one_line

Source = Literal["row", "session", "todo", "none"]

_MOST_RECOMMENDED = 2
_LONGEST_TEXT = 100


class NextUp(NamedTuple):
    project: Project
    text: str
    source: Source
    worked: float = 0  # its last commit or session; only without a row
    scratch: bool = False
    finished: bool = False  # `text` is about a session that left nothing to commit or push
    step: str = ""  # then, the first open step in TODO.md

    @property
    def to_do(self) -> "NextUp | None":
        """What can be recommended. A finished session says what was done, and not what is next."""
        if self.scratch or not self.text:
            return None
        if not self.finished:
            return self
        return self._replace(text=self.step, source="todo") if self.step else None


def read_next_up(
    config: Config, queue: Queue, index: ProjectIndex, repos: Repos, worked: dict[Path, LastWorked]
) -> tuple[NextUp, ...]:
    """The written rows in their order, then the other projects that are worked in, the latest first."""
    written = [NextUp(project, project.row.next, "row") for project in index.projects if project.row]
    since = config.now() - config.settings.active_days * DAY
    unwritten = []
    for project in index.projects:
        if project.row or project.repo is None or index.is_listed(project.repo, queue.quiet):
            continue
        repo = repos.get(project.repo)
        session = worked.get(project.repo, LastWorked(0, ""))
        last_commit = repo.refs.own[0].time if isinstance(repo, Repo) and repo.refs.own else 0
        last_work = max(session.at, last_commit)
        if last_work < since:
            continue
        text, source = _what_the_work_says(config, project.repo, session, since)
        scratch = isinstance(repo, Repo) and is_scratch(repo, index, {project.repo: session.at}, since)
        entry = NextUp(project, _shown(text), source, last_work, scratch)
        if source == "session" and isinstance(repo, Repo) and _is_settled(repo, index, queue):
            step = first_open_step(config, folder_for(project.repo, "TODO.md"))
            entry = entry._replace(finished=True, step=_shown(step))
        unwritten.append(entry)
    unwritten.sort(key=lambda entry: entry.worked, reverse=True)
    return (*written, *unwritten)


def _shown(text: str) -> str:
    return cut(one_line(redact(text)), _LONGEST_TEXT)


def _is_settled(repo: Repo, index: ProjectIndex, queue: Queue) -> bool:
    if repo.dirty:
        return False
    return not repo.refs.unpushed or index.is_listed(repo.path, queue.local)


def _what_the_work_says(config: Config, repo: Path, session: LastWorked, since: float) -> tuple[str, Source]:
    if session.about and session.at >= since:
        return session.about, "session"
    step = first_open_step(config, folder_for(repo, "TODO.md"))
    if step:
        return step, "todo"
    if session.about:
        return session.about, "session"
    return "", "none"


def first_open_step(config: Config, repo: Path) -> str:
    return next((step.text for step in read_todo(repo, config.trust).open_steps if step.text), "")


def recommended(queue: Queue, entries: tuple[NextUp, ...]) -> list[NextUp]:
    """The best written rows. Where those are too few, the projects that were last worked in."""
    by_row = {entry.project.row: entry for entry in entries if entry.project.row}
    written = queue._replace(rows=tuple(by_row))
    best = [by_row[row] for row in written.recommended()]
    unwritten = [entry.to_do for entry in entries if entry.source != "row"]
    best += [entry for entry in unwritten if entry]
    return best[:_MOST_RECOMMENDED]
