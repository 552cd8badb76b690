"""What a wrap measures. Clean or NOT clean is decided by the repositories that the session started in or changed."""

import json
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.drift.log import NO_SESSION
from mindforge_tui.drift.report import read_report
from mindforge_tui.memory.folder import read_memory
from mindforge_tui.memory.lessons.commands import still_failing
from mindforge_tui.memory.lessons.events import of_session, summary_of
from mindforge_tui.memory.vault import read_vault
from mindforge_tui.privacy.scope import read_scope, scrub_files
from mindforge_tui.projects.commits import Commit
from mindforge_tui.projects.discover import Project, discover
from mindforge_tui.projects.locate import project_of
from mindforge_tui.projects.pool import read_repos
from mindforge_tui.projects.queue import QueueRow, queue_file, read_queue
from mindforge_tui.projects.repo import Repo, own_commits
from mindforge_tui.rules.tiers import read_agreement
from mindforge_tui.sessions.activity import worked_in
from mindforge_tui.sessions.current import current_session_id
from mindforge_tui.sessions.ended import Others, others_at_work
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.sessions.session import Session, read_sessions
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.files import modified
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import one_line, some

Result = Literal["ok", "open", "unverified", "info"]

# A repository that is probably not this session's must not hold the wrap up.
_WAIT_FOR_OTHERS_S = 4.0


class WrapCheck(NamedTuple):
    result: Result
    text: str
    row: QueueRow | None = None  # a queue row that got commits: is it still true?
    commits: tuple[Commit, ...] = ()


def is_clean(checks: Collection[WrapCheck]) -> bool:
    return all(check.result in ("ok", "info") for check in checks)


def measure(config: Config, session: Session | None, still_true: Collection[str] = ()) -> Iterator[WrapCheck]:
    """Each check as soon as it is known. `still_true` names the queue rows that the person has confirmed."""
    known_start = session is not None and (session.mark is not None or session.in_journal)
    yield from _Repositories(config, session, known_start, still_true).checks()
    if session and known_start:
        yield from _memory(config, session.started)
        yield from _vault(config, session.started)
        yield from _corrections(config, session)
        yield from _tools(config, session)
    else:
        yield WrapCheck("unverified", "session start unknown, so nothing that changed during it was checked")


class _Repositories:
    def __init__(self, config: Config, session: Session | None, known_start: bool, still_true: Collection[str]) -> None:
        self.config, self.session, self.still_true = config, session, still_true
        self.since = int(session.started) if session and known_start else None
        with Journal(config.state, create=False) as journal:
            sessions = read_sessions(config, journal)
            trees = worked_in(journal, session.id) if session else set()
        # The current folder is the session's only if the wrap runs in its shell, or we know of no other.
        in_its_shell = session is None or not session.folder or session.id == current_session_id(config)
        self.own = set(filter(None, (session and session.project, (in_its_shell and project_of(config.cwd)) or None)))
        others = others_at_work(session, (self.since or config.now(), config.now()), sessions)
        self.others = Others(others.projects - {project_of(Path(tree)) for tree in trees}, others.trees - trees)
        self.queue = read_queue(config)
        self.project_index = discover(config, self.queue, self.own)

    def checks(self) -> Iterator[WrapCheck]:
        own = [path for path in self.project_index.names if path in self.own]
        others = [path for path in self.project_index.names if path not in self.own]
        settled, local, elsewhere = 0, 0, []
        for paths, seconds in ((own, float("inf")), (others, _WAIT_FOR_OTHERS_S)):
            for path, repo in read_repos(self.config, paths, seconds=seconds).items():
                name = self.project_index.name_of(path)
                if isinstance(repo, Unreadable):
                    found = [WrapCheck("unverified", f"{name}: cannot be read ({repo.why})")]
                else:
                    found = list(self._loose_ends(name, repo))
                if path in self.own or (isinstance(repo, Repo) and self._changed(repo)):
                    yield from found
                    yield from self._since_start(name, repo) if isinstance(repo, Repo) else ()
                elif found and (isinstance(repo, Unreadable) or self.project_index.is_watched(repo)):
                    elsewhere += [check.text for check in found]
                settled += not found
                local += not found and self.project_index.is_listed(path, self.queue.local)
        yield from self._summary(settled, local, elsewhere)

    def _summary(self, settled: int, local: int, elsewhere: list[str]) -> Iterator[WrapCheck]:
        pushed = "committed and pushed" + (f", or kept local ({local})" if local else "")
        if not self.project_index.names:
            yield WrapCheck("unverified", "no repos found")
        elif settled == len(self.project_index.names):
            yield WrapCheck("ok", f"{settled} repos {pushed}")
        elif settled:
            yield WrapCheck("ok", f"{settled} other repo(s) {pushed}")
        if elsewhere:
            yield WrapCheck("info", f"elsewhere, and not counted: {some(elsewhere, 8)}")

    def _changed(self, repo: Repo) -> bool:
        if self.since is None or repo.path in self.others.projects:
            return False
        last_commit = max((commit.time for commit in repo.refs.own), default=0)
        return max([last_commit, *(tree.newest_change or 0 for tree in repo.trees)]) >= self.since

    def _loose_ends(self, name: str, repo: Repo) -> Iterator[WrapCheck]:
        for tree in repo.trees:
            where = "" if tree.path == repo.path else f" in {short(tree.path, self.config.home)}"
            result: Result = "info" if str(tree.path) in self.others.trees else "open"
            if tree.dirty:
                yield WrapCheck(result, f"{name}: {tree.dirty} uncommitted file(s){where}")
            if tree.operation:
                yield WrapCheck(result, f"{name}: unfinished {tree.operation}{where}")
        for path, why in repo.unreadable_trees:
            yield WrapCheck("unverified", f"{name}: worktree {short(path, self.config.home)} cannot be read ({why})")
        if self.project_index.is_listed(repo.path, self.queue.local):
            return
        if repo.has_nowhere_to_push:
            yield WrapCheck("open", f"{name}: no remote")
        their_branches = {tree.branch for tree in repo.trees if str(tree.path) in self.others.trees}
        ours = sum(branch.commits for branch in repo.refs.unpushed if branch.branch not in their_branches)
        if ours:
            yield WrapCheck("open", f"{name}: {ours} unpushed commit(s)")
        if theirs := repo.refs.unpushed_count - ours:
            yield WrapCheck("info", f"{name}: {theirs} unpushed commit(s) where another session works")

    def _commits(self, repo: Repo, within: str = "") -> list[Commit] | Unreadable:
        found = [] if self.since is None else own_commits(self.config, repo, self.since, self.config.now(), within)
        return found if isinstance(found, Unreadable) else [c for c in found if c.tree not in self.others.trees]

    def _since_start(self, name: str, repo: Repo) -> Iterator[WrapCheck]:
        commits = self._commits(repo)
        if isinstance(commits, Unreadable):
            yield WrapCheck("unverified", f"{name}: this session's commits cannot be counted ({commits.why})")
        elif commits:
            yield WrapCheck("info", f"{name}: {len(commits)} commit(s) this session", commits=tuple(commits))
            if (repo.path / "TODO.md").exists() and not self._todo_updated(repo):
                yield WrapCheck("open", f"{name}: {len(commits)} commit(s) this session, TODO.md not updated")
            for project in self.project_index.projects:
                if project.repo == repo.path:
                    yield from self._queue_row(project, self._commits(repo, project.within))

    def _todo_updated(self, repo: Repo) -> bool:
        pending = any("TODO.md" in (*tree.changed, *tree.untracked) for tree in repo.trees)
        saved = (modified(repo.path / "TODO.md") or 0) >= (self.since or 0)
        if pending or self._commits(repo, "TODO.md"):
            return True
        # A TODO.md that git ignores is in no commit; its own time is all there is.
        return saved and not own_commits(self.config, repo, 0, self.config.now(), "TODO.md")

    def _queue_row(self, project: Project, commits: list[Commit] | Unreadable) -> Iterator[WrapCheck]:
        if (row := project.row) is None or isinstance(commits, Unreadable) or not commits:
            return
        if row.project in self.still_true or self._row_changed(row):
            yield WrapCheck("info", f"queue: {row.project} -- {row.next}", row)
        else:
            got = f"queue: {row.project} got {len(commits)} commit(s) this session"
            yield WrapCheck("open", f'{got} and its row still says "{row.next}" -- still true?', row)

    def _row_changed(self, row: QueueRow) -> bool:
        if self.session and self.session.queue_at_start:
            return [row.project, row.next] not in json.loads(self.session.queue_at_start)
        return (modified(queue_file(self.config)) or 0) >= (self.since or 0)  # the bash tool opened this session


def _memory(config: Config, since: float) -> Iterator[WrapCheck]:
    if (memory := read_memory(config)) is None:
        return
    if memory.why_unreadable:
        yield WrapCheck("unverified", f"memory: folder {memory.why_unreadable}: {short(memory.folder, config.home)}")
        return
    changed = sum(time >= int(since) for time in memory.times)
    yield WrapCheck("info", f"memory: {changed} file(s) changed" if changed else "memory: nothing changed")
    for note in memory.handoffs:
        if note.modified >= int(since):
            yield WrapCheck("ok", f"{note.name} rewritten this session")
        else:
            yield WrapCheck("open", f"{note.name} is rewritten every session, and this one has not rewritten it")


def _vault(config: Config, since: float) -> Iterator[WrapCheck]:
    if (vault := config.settings.vault) is None:
        return
    if isinstance(files := read_vault(vault), Unreadable):
        yield WrapCheck("unverified", f"vault: {files.why}")
        return
    changed = [file for file in files if file.modified >= int(since)]
    yield WrapCheck("info", f"vault: {len(changed)} file(s) changed")
    notes, terms = [(file.path, file.name) for file in changed if file.is_note], read_scope(config)
    if not notes:
        return
    if isinstance(terms, Unreadable) or not terms:
        if isinstance(terms, Unreadable) or read_agreement(config).scope:
            yield WrapCheck(
                "unverified", "vault: the changed notes were not checked, as there is no scope list to read"
            )
        return
    _, mentions, unreadable = scrub_files(notes, terms)
    for path in dict.fromkeys(mention.path for mention in mentions):
        names = ", ".join(mention.term.name for mention in mentions if mention.path == path)
        yield WrapCheck("open", one_line(f"vault: {path} names {names}"))
    yield from (WrapCheck("unverified", one_line(f"vault: {name}: {why}")) for name, why in unreadable)
    if not mentions and not unreadable:
        yield WrapCheck("ok", f"vault: {len(notes)} changed note(s) keep to their scope")


def _corrections(config: Config, session: Session) -> Iterator[WrapCheck]:
    """`heard` asks the assistant to log each correction's cause, so there should be as many notes."""
    slips = read_report(config, session.started // 60 * 60).slips
    said = [each for each in slips if each.kind == "correction" and safe_id(each.session) == session.id]
    said += [each for each in slips if each.kind == "correction" and each.session == NO_SESSION]
    for each in said:
        yield WrapCheck("info", f"correction: {each.text}" + (f" (rule {each.rule})" if each.rule else ""))
    causes = sum(each.kind == "note" for each in slips)
    if heard := sum(not each.quiet and not each.decision for each in said):
        text = f"drift: {heard} correction(s) heard, {causes} cause(s) logged"
        yield (
            WrapCheck("ok", text)
            if causes >= heard
            else WrapCheck("open", f"{text} -- log the rest with mindforge drift")
        )


def _tools(config: Config, session: Session) -> Iterator[WrapCheck]:
    with Journal(config.state, create=False) as journal:
        events = of_session(config, journal, session.id)
    if events:
        yield WrapCheck("info", f"did: {summary_of(events)}")
    yield from (WrapCheck("info", f"still failing: {event.said}") for event in still_failing(events)[:3])
