"""The Queue pane: each project, with what is next in it."""

from collections import Counter
from dataclasses import dataclass
from functools import cache

from textual.widget import AwaitMount

from mindforge_tui.actions.queue import new_row
from mindforge_tui.memory.left_off import left_off_in
from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.project_files import ProjectFiles
from mindforge_tui.projects.queue import queue_file
from mindforge_tui.projects.repo import Repo
from mindforge_tui.projects.todo import read_todo
from mindforge_tui.render import repos
from mindforge_tui.render.lines import Line, Span, Style, TextStyle, blocks, line, plain, section
from mindforge_tui.render.project import findings_of, notes_of, project_body
from mindforge_tui.render.sessions import state_word
from mindforge_tui.screens import quick_forms
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.rows import Row, fact
from mindforge_tui.screens.tabs.now_panes.sessions import last_said_lines, live_title
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.screens.wrap import Target
from mindforge_tui.sessions.ended import last_on, ran_in
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.snapshot.read import project_files_of, with_left_off
from mindforge_tui.system import clock
from mindforge_tui.system.paths import short
from mindforge_tui.text.cells import width
from mindforge_tui.text.text import count, some
from mindforge_tui.widgets.pane import Listing, Need, PaneEntry
from mindforge_tui.widgets.text import AMPLE, hint, joined, name_column, spread

_ROOM_FOR_EVERY_STATE = 62
_MOST_STEPS = 5


@dataclass(frozen=True)
class ProjectRow(Row):
    project: Project

    def title(self, ui: UiContext) -> str:
        return self.project.name

    def preview(self, ui: UiContext) -> list[Line]:
        snapshot = ui.snapshot
        project = self.project
        row = project.row
        upcoming = fact("Next", (row.next, "bold")) + fact("Waits on", row.waits) if row else []
        for note in notes_of(snapshot, project):
            upcoming += fact("In flight", (note.text, "warn"))
        for session in snapshot.live:
            if ran_in(project, session):
                state, style = state_word(session)
                upcoming += fact("Session", (f"{state}: {live_title(session)}", "warn" if style == "warn" else ""))
        findings = findings_of(snapshot, project)
        to_tidy = sum(finding.weight == "tidy" for finding in findings)
        rotting = fact("To tidy", count(to_tidy, "thing") + ", in the Rot pane") if to_tidy else []
        return blocks(upcoming, _git_lines(snapshot, project, ui.text_style) + rotting)

    def looked_up(self, ui: UiContext) -> list[Line]:
        return blocks(self._left_off_lines(ui), self._step_lines(ui))

    def choices(self, ui: UiContext) -> list[Choice]:
        line_number = self.project.row.line if self.project.row else 0
        return [
            Choice("n", "Next task", lambda: edit_row(ui, self.project)),
            ui.editor_choice(queue_file(ui.config), line_number),
        ]

    def open(self, ui: UiContext) -> None:
        """Only this runs the project's status script."""

        @cache  # a refresh does not run it again
        def project_files() -> ProjectFiles:
            return project_files_of(ui.config, ui.snapshot, self.project)

        def lines() -> list[Line]:
            files = project_files()
            snapshot = ui.snapshot
            project = self.project
            if project not in snapshot.project_index.projects:  # its row has changed
                project = snapshot.project_index.find(project.name) or project
            if project.folder:
                snapshot = with_left_off(ui.config, snapshot, project.folder)
            return project_body(snapshot, project, files, ui.text_style)

        ui.show(self.project.name, lines, *self.choices(ui))

    def to_wrap(self, ui: UiContext) -> Target:
        unwrapped = (session for session in ui.snapshot.live if not session.wrapped)
        return next((session for session in unwrapped if ran_in(self.project, session)), None)

    def _left_off_lines(self, ui: UiContext) -> list[Line]:
        snapshot = ui.snapshot
        folder = self.project.repo or self.project.folder
        live = {session.id for session in snapshot.live}
        left_off = left_off_in(ui.config, folder, without=live) if folder else None
        if left_off:
            heading = f"Where you left off, {clock.days_ago(left_off.ended, snapshot.now)}"
            return section(heading, fact("About", left_off.title) + last_said_lines(left_off))
        row = last_on(self.project, snapshot.log, snapshot.sessions)
        if row is None or row.unwrapped:
            return []
        heading = f"Where you left off, {clock.days_ago(row.started, snapshot.now)}"
        return section(heading, [line(f"  {text}") for text in (row.focus, *row.bullets)])

    def _step_lines(self, ui: UiContext) -> list[Line]:
        folder = self.project.folder
        if folder is None:
            return []
        todo = read_todo(folder, ui.config.trust)
        if todo.not_read:
            return [line((todo.not_read, "warn"))]
        steps = todo.open_steps
        lines = [line(f"  - {step.text}") for step in steps[:_MOST_STEPS]]
        if len(steps) > _MOST_STEPS:
            lines.append(line((f"  and {len(steps) - _MOST_STEPS} more", "dim")))
        return section("Next steps, from TODO.md", lines)


def listing(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    queued = _queued_by_urgency(snapshot)
    worked_in = [entry.project for entry in snapshot.next_up if not entry.project.row]
    idle = repos.idle(snapshot)
    projects = [*queued, *worked_in, *idle]
    longest_name = max((width(project.name) for project in projects), default=0)
    name_width = min(longest_name, max(10, text_style.width // 4))

    entries = []
    seen = Counter[str]()  # a project may have several rows
    for number, project in enumerate(projects):
        is_idle = number >= len(projects) - len(idle)
        name_style: Style = "" if is_idle else "bold"
        name = line((name_column(project.name, name_width, text_style) + "  ", name_style))
        task = _task(snapshot, project)
        row = spread(name, task, _states_line(snapshot, project, text_style.width), text_style)
        words = f"{project.name} {task[0]} {plain(_states_line(snapshot, project, _ROOM_FOR_EVERY_STATE))}"
        key = (project.name, seen[project.name])
        seen[project.name] += 1
        need: Need = "spare" if is_idle and len(idle) < len(projects) else "usual"
        entries.append(PaneEntry(key, ProjectRow(project), [row], words, need))

    if snapshot.queue.why_unreadable:
        when_empty = line((f"queue.md cannot be read: {snapshot.queue.why_unreadable}", "warn"))
    else:
        when_empty = hint("Projects that you work in show here.", "a", "to add one.")
    return Listing(entries, when_empty, fold=count(len(idle), "idle project"))


def edit_row(ui: UiContext, project: Project | None) -> AwaitMount:
    """Opens the project's queue row, or a new one."""
    if project and project.row:
        return ui.ask(quick_forms.row_form(ui.config, project.row))
    row = new_row(ui.config, project or Project("", folder=None, repo=None))
    return ui.ask(quick_forms.row_form(ui.config, row))


def _queued_by_urgency(snapshot: Snapshot) -> list[Project]:
    def urgency(project: Project) -> tuple[int, str]:
        assert project.row
        return snapshot.queue.sort_key(project.row)

    queued = [project for project in snapshot.project_index.projects if project.row]
    return sorted(queued, key=urgency, reverse=True)


def _task(snapshot: Snapshot, project: Project) -> Span:
    if project.row:
        return (project.row.next, "")
    upcoming = snapshot.next_in(project)
    if upcoming and upcoming.text:
        return (upcoming.text, "dim")
    repo = repos.repo_of(snapshot, project)
    if repo and repo.refs.last:
        return (f"last commit {clock.days_ago(repo.refs.last.time, snapshot.now)}", "dim")
    return ("", "dim")


def _states(snapshot: Snapshot, project: Project, *, briefly: bool) -> list[Span]:
    """The most pressing first."""
    repo = repos.repo_of(snapshot, project)
    if repo is None:
        return [repos.tree_state(snapshot, project)]
    states: list[Span] = [(f"in a {tree.operation}", "warn") for tree in repo.trees if tree.operation][:1]
    pushed = repos.push_state(snapshot, project)
    if pushed and repo.refs.unpushed and pushed != repos.LOCAL:
        states.append(pushed)
    if repo.dirty:
        states.append((f"{repo.dirty if briefly else count(repo.dirty, 'file')} changed", "warn"))
    if pushed and pushed not in states:
        states.append((pushed[0], "dim"))
    return states or [repos.CLEAN]


def _states_line(snapshot: Snapshot, project: Project, pane_width: int) -> Line:
    states = _states(snapshot, project, briefly=pane_width < AMPLE)
    if pane_width < _ROOM_FOR_EVERY_STATE:
        return line(states[0])
    if project.row and project.row.waits:
        states.insert(0, ("waits", "dim"))
    return joined((", ", "dim"), map(line, states))


def _git_lines(snapshot: Snapshot, project: Project, text_style: TextStyle) -> list[Line]:
    states = _states(snapshot, project, briefly=False)
    lines = fact("Git", (", ".join(text for text, _ in states), states[0][1]))
    repo = repos.repo_of(snapshot, project)
    if repo:
        lines += fact("Branch", repo.branch or "none") + _work_lines(snapshot, repo, text_style)
    return lines + fact("Folder", short(project.folder, snapshot.home) if project.folder else "none was found")


def _work_lines(snapshot: Snapshot, repo: Repo, text_style: TextStyle) -> list[Line]:
    commit = repo.last_commit
    lines = []
    if commit:
        lines += fact("Last commit", text_style.join(commit.subject, clock.days_ago(commit.time, snapshot.now)))
    lines += fact("Changed", some([file for tree in repo.trees for file in (*tree.changed, *tree.untracked)], 6))
    worktrees = [tree.branch or tree.path.name for tree in repo.trees if tree.path != repo.path]
    return lines + fact("Worktrees", some(worktrees))
