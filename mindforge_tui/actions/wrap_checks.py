"""What a wrap measures. Clean or NOT clean is decided by what the session touched."""

import json
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from mindforge_tui.assistants.reciting import recites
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
from mindforge_tui.projects.discover import discover
from mindforge_tui.projects.git import GitFailed
from mindforge_tui.projects.locate import folder_for, locate, project_of
from mindforge_tui.projects.pool import read_repos
from mindforge_tui.projects.queue import QueueRow, queue_file, read_queue
from mindforge_tui.projects.repo import Repo, own_commits
from mindforge_tui.projects.touched import Reach, is_in_operation, uncommitted_by, unpushed_by
from mindforge_tui.rules.tiers import read_agreement
from mindforge_tui.sessions.activity import worked_in
from mindforge_tui.sessions.current import current_session_id
from mindforge_tui.sessions.ended import Others, others_at_work
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.sessions.session import Session, read_sessions
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.files import modified
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import count, one_line, some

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
    if session is None or not (session.mark or session.in_journal):
        yield from _Repositories(config, session, since=None, still_true=still_true).checks()
        yield WrapCheck("unverified", "session start unknown, so nothing that changed during it was checked")
        return
    yield from _Repositories(config, session, since=int(session.started), still_true=still_true).checks()
    yield from _memory(config, session.started)
    yield from _vault(config, session.started)
    yield from _corrections(config, session)
    yield from _tools(config, session)


def _home_trees(config: Config, session: Session | None) -> set[str]:
    """Where it started, and where it is wrapped. They count whether or not they changed."""
    checkouts = []
    if session:
        checkouts.append(session.checkout())
    # The current folder is the session's only if the wrap runs in its shell, or we know of no other.
    if session is None or not session.folder or session.id == current_session_id(config):
        checkouts.append(locate(config.cwd))
    return {str(checkout.top) for checkout in checkouts if checkout}


def _repos_of(trees: set[str]) -> set[Path]:
    return set(filter(None, (project_of(Path(tree)) for tree in trees)))


def _left_to_others(
    config: Config, session: Session | None, since: int | None, sessions: list[Session], our_trees: set[str]
) -> Others:
    """Where other sessions worked, and this one's tools did not."""
    now = config.now()
    others = others_at_work(session, (since or now, now), sessions)
    return Others(projects=others.projects - _repos_of(our_trees), trees=others.trees - our_trees)


def _todo_file(repo: Repo) -> Path:
    return folder_for(repo.path, "TODO.md") / "TODO.md"


def _unrecorded(name: str, repo: Repo) -> str:
    return f"{name}: git keeps no record of what was pushed from {some(repo.refs.unrecorded, 3)}"


class _Repositories:
    def __init__(self, config: Config, session: Session | None, since: int | None, still_true: Collection[str]) -> None:
        self.config = config
        self.session = session
        self.since = since  # None when the session's start is unknown
        self.still_true = still_true
        with Journal(config.state, create=False) as journal:
            sessions = read_sessions(config, journal)
            tools_trees = worked_in(journal, session.id) if session else set()
        home_trees = _home_trees(config, session)
        self.session_repos = _repos_of(home_trees)
        if session and session.project:
            self.session_repos.add(session.project)
        self.visited_repos = _repos_of(tools_trees)
        self.others = _left_to_others(config, session, since, sessions, tools_trees)
        self.reach = Reach(since or 0, home_trees | tools_trees, self.others.trees)
        self.queue = read_queue(config)
        self.project_index = discover(config, self.queue, self.session_repos | self.visited_repos)

    def checks(self) -> Iterator[WrapCheck]:
        settled = []
        elsewhere = []
        for path, repo in self._read():
            name = self.project_index.name_of(path)
            if isinstance(repo, Unreadable):
                check = WrapCheck("unverified", f"{name}: cannot be read ({repo.why})")
                if path in self.session_repos | self.visited_repos:
                    yield check
                else:
                    elsewhere.append(check.text)
                continue
            loose_ends = self._loose_ends(name, repo)
            if not loose_ends:
                settled.append(path)
            if path in self.session_repos or self._changed(repo):
                if loose_ends:
                    yield from self._judged(name, repo)
                yield from self._since_start(name, repo)
            elif self.project_index.is_watched(repo):
                elsewhere += loose_ends
        yield from self._summary(settled, elsewhere)

    def _read(self) -> Iterator[tuple[Path, Repo | Unreadable]]:
        """The session's own first, however long they take."""
        ours = [path for path in self.project_index.names if path in self.session_repos | self.visited_repos]
        rest = [path for path in self.project_index.names if path not in ours]
        yield from read_repos(self.config, ours).items()
        yield from read_repos(self.config, rest, seconds=_WAIT_FOR_OTHERS_S).items()

    def _summary(self, settled: list[Path], elsewhere: list[str]) -> Iterator[WrapCheck]:
        pushed = "committed and pushed"
        kept_local = [path for path in settled if self.project_index.is_listed(path, self.queue.local)]
        if kept_local:
            pushed += f", or kept local ({len(kept_local)})"
        if not self.project_index.names:
            yield WrapCheck("unverified", "no repos found")
        elif len(settled) == len(self.project_index.names):
            repos = f"{len(settled)} repos" if recites(self.config) else count(len(settled), "repo")
            yield WrapCheck("ok", f"{repos} {pushed}")
        elif settled:
            includes_ours = not self.session_repos.isdisjoint(settled) and not recites(self.config)
            if includes_ours:
                repos = f"{len(settled)} of {len(self.project_index.names)} repos"
            else:
                repos = count(len(settled), "other repo")
            yield WrapCheck("ok", f"{repos} {pushed}")
        if elsewhere:
            yield WrapCheck("info", f"elsewhere, and not counted: {some(elsewhere, 8)}")

    def _changed(self, repo: Repo) -> bool:
        if self.since is None or repo.path in self.others.projects:
            return False
        times = [commit.time for commit in repo.refs.own]
        times += [tree.newest_change or 0 for tree in repo.trees]
        return max(times, default=0) >= self.since

    def _where(self, repo: Repo, tree: Path) -> str:
        return "" if tree == repo.path else f" in {short(tree, self.config.home)}"

    def _unreadable_trees(self, name: str, repo: Repo) -> list[str]:
        home = self.config.home
        return [f"{name}: worktree {short(path, home)} cannot be read ({why})" for path, why in repo.unreadable_trees]

    def _is_local(self, repo: Repo) -> bool:
        return self.project_index.is_listed(repo.path, self.queue.local)

    def _loose_ends(self, name: str, repo: Repo) -> list[str]:
        """Whoever left them."""
        ends = []
        for tree in repo.trees:
            if tree.dirty:
                ends.append(f"{name}: {count(tree.dirty, 'uncommitted file')}{self._where(repo, tree.path)}")
            if tree.operation:
                ends.append(f"{name}: unfinished {tree.operation}{self._where(repo, tree.path)}")
        ends += self._unreadable_trees(name, repo)
        if self._is_local(repo):
            return ends
        if repo.has_nowhere_to_push:
            ends.append(f"{name}: no remote")
        if repo.refs.unrecorded:
            ends.append(_unrecorded(name, repo))
        if repo.refs.unpushed:
            ends.append(f"{name}: {count(repo.refs.unpushed_count, 'unpushed commit')}")
        return ends

    def _judged(self, name: str, repo: Repo) -> Iterator[WrapCheck]:
        """The session's own loose ends are open, and the others are only mentioned."""
        checks = [*self._uncommitted(name, repo), *self._unpushed(name, repo)]
        if is_clean(checks):
            yield WrapCheck("ok", f"{name}: nothing of the session's is uncommitted or unpushed")
        yield from checks

    def _uncommitted(self, name: str, repo: Repo) -> Iterator[WrapCheck]:
        for tree in repo.trees:
            where = self._where(repo, tree.path)
            is_theirs = str(tree.path) in self.others.trees
            ours = 0 if is_theirs else uncommitted_by(self.reach, tree)
            if ours:
                yield WrapCheck("open", f"{name}: {count(ours, 'uncommitted file')}{where}")
            if tree.dirty > ours:
                yield WrapCheck(
                    "info", f"{name}: {count(tree.dirty - ours, 'uncommitted file')}{where}, not this session's"
                )
            if tree.operation:
                counts = not is_theirs and is_in_operation(self.reach, tree)
                yield WrapCheck("open" if counts else "info", f"{name}: unfinished {tree.operation}{where}")
        for text in self._unreadable_trees(name, repo):
            yield WrapCheck("unverified", text)

    def _unpushed(self, name: str, repo: Repo) -> Iterator[WrapCheck]:
        if self._is_local(repo):
            return
        if repo.has_nowhere_to_push:
            counts = repo.path in self.session_repos or self._commits(repo)
            yield WrapCheck("open" if counts else "info", f"{name}: no remote")
        if repo.refs.unrecorded:
            yield WrapCheck("unverified" if self._commits(repo) else "info", _unrecorded(name, repo))
        try:
            ours = unpushed_by(self.reach, repo, self.config.settings.git_timeout)
        except GitFailed as reason:
            yield WrapCheck("unverified", f"{name}: cannot tell whose its unpushed commits are ({reason})")
            return
        their_branches = {tree.branch for tree in repo.trees if str(tree.path) in self.others.trees}
        theirs = sum(branch.commits for branch in repo.refs.unpushed if branch.branch in their_branches)
        older = repo.refs.unpushed_count - ours - theirs
        if ours:
            yield WrapCheck("open", f"{name}: {count(ours, 'unpushed commit')}")
        if theirs:
            yield WrapCheck("info", f"{name}: {count(theirs, 'unpushed commit')} where another session works")
        if older:
            yield WrapCheck(
                "info", f"{name}: {count(older, 'unpushed commit')} on branches that this session was not on"
            )

    def _commits(self, repo: Repo, within: str = "") -> list[Commit] | Unreadable:
        if self.since is None:
            return []
        commits = own_commits(self.config, repo, self.since, self.config.now(), within)
        if isinstance(commits, Unreadable):
            return commits
        return [commit for commit in commits if commit.tree not in self.others.trees]

    def _since_start(self, name: str, repo: Repo) -> Iterator[WrapCheck]:
        commits = self._commits(repo)
        if isinstance(commits, Unreadable):
            yield WrapCheck("unverified", f"{name}: this session's commits cannot be counted ({commits.why})")
        elif commits:
            yield WrapCheck("info", f"{name}: {count(len(commits), 'commit')} this session", commits=tuple(commits))
            if _todo_file(repo).exists() and not self._todo_updated(repo):
                yield WrapCheck("open", f"{name}: {count(len(commits), 'commit')} this session, TODO.md not updated")
            for project in self.project_index.projects:
                if project.repo == repo.path and project.row:
                    yield from self._queue_row(project.row, self._commits(repo, project.within))

    def _todo_updated(self, repo: Repo) -> bool:
        pending = any("TODO.md" in (*tree.changed, *tree.untracked) for tree in repo.trees)
        if pending or self._commits(repo, "TODO.md"):
            return True
        # A TODO.md that git ignores is in no commit; its own time is all there is.
        saved = self._saved_since_start(_todo_file(repo))
        return saved and not own_commits(self.config, repo, 0, self.config.now(), "TODO.md")

    def _queue_row(self, row: QueueRow, commits: list[Commit] | Unreadable) -> Iterator[WrapCheck]:
        if isinstance(commits, Unreadable) or not commits:
            return
        if row.project in self.still_true or self._row_changed(row):
            yield WrapCheck("info", f"queue: {row.project} -- {row.next}", row)
        else:
            got = f"queue: {row.project} got {count(len(commits), 'commit')} this session"
            yield WrapCheck("open", f'{got} and its row still says "{row.next}" -- still true?', row)

    def _row_changed(self, row: QueueRow) -> bool:
        if self.session and self.session.queue_at_start:
            return [row.project, row.next] not in json.loads(self.session.queue_at_start)
        return self._saved_since_start(queue_file(self.config))  # the bash tool opened this session

    def _saved_since_start(self, file: Path) -> bool:
        return (modified(file) or 0) >= (self.since or 0)


def _memory(config: Config, since: float) -> Iterator[WrapCheck]:
    memory = read_memory(config)
    if memory is None:
        return
    if memory.why_unreadable:
        yield WrapCheck("unverified", f"memory: folder {memory.why_unreadable}: {short(memory.folder, config.home)}")
        return
    changed = [time for time in memory.times if time >= int(since)]
    if changed:
        yield WrapCheck("info", f"memory: {count(len(changed), 'file')} changed")
    else:
        yield WrapCheck("info", "memory: nothing changed")
    for note in memory.handoffs:
        if note.modified >= int(since):
            yield WrapCheck("ok", f"{note.name} rewritten this session")
        else:
            yield WrapCheck("open", f"{note.name} is rewritten every session, and this one has not rewritten it")


def _vault(config: Config, since: float) -> Iterator[WrapCheck]:
    if config.settings.vault is None:
        return
    files = read_vault(config.settings.vault)
    if isinstance(files, Unreadable):
        yield WrapCheck("unverified", f"vault: {files.why}")
        return
    changed = [file for file in files if file.modified >= int(since)]
    yield WrapCheck("info", f"vault: {count(len(changed), 'file')} changed")
    notes = [(file.path, file.name) for file in changed if file.is_note]
    if notes:
        yield from _scope_of_notes(config, notes)


def _scope_of_notes(config: Config, notes: list[tuple[Path, str]]) -> Iterator[WrapCheck]:
    terms = read_scope(config)
    if isinstance(terms, Unreadable) or (not terms and read_agreement(config).scope):
        yield WrapCheck("unverified", "vault: the changed notes were not checked, as there is no scope list to read")
        return
    if not terms:
        return
    scrubbed = scrub_files(notes, terms)
    for path in dict.fromkeys(mention.path for mention in scrubbed.mentions):
        names = ", ".join(mention.term.name for mention in scrubbed.mentions if mention.path == path)
        yield WrapCheck("open", one_line(f"vault: {path} names {names}"))
    for name, why in scrubbed.unreadable:
        yield WrapCheck("unverified", one_line(f"vault: {name}: {why}"))
    if not scrubbed.mentions and not scrubbed.unreadable:
        yield WrapCheck("ok", f"vault: {count(len(notes), 'changed note')}, nothing out of scope")


def _corrections(config: Config, session: Session) -> Iterator[WrapCheck]:
    """The prompt hook asks the assistant to log each correction's cause, so there should be as many notes."""
    slips = read_report(config, session.started // 60 * 60).slips
    every_correction = [slip for slip in slips if slip.kind == "correction"]
    corrections = [slip for slip in every_correction if safe_id(slip.session) == session.id]
    corrections += [slip for slip in every_correction if slip.session == NO_SESSION]
    for slip in corrections:
        rule = f" (rule {slip.rule})" if slip.rule else ""
        yield WrapCheck("info", f"correction: {slip.text}{rule}")

    need_a_cause = [slip for slip in corrections if not slip.quiet and not slip.decision]
    if not need_a_cause:
        return
    causes = [slip for slip in slips if slip.kind == "note"]
    text = f"drift: {count(len(need_a_cause), 'correction')} heard, {count(len(causes), 'cause')} logged"
    if len(causes) >= len(need_a_cause):
        yield WrapCheck("ok", text)
    else:
        yield WrapCheck("open", f"{text} -- log the rest with mindforge drift")


def _tools(config: Config, session: Session) -> Iterator[WrapCheck]:
    with Journal(config.state, create=False) as journal:
        events = of_session(config, journal, session.id)
    if events:
        yield WrapCheck("info", f"did: {summary_of(events)}")
    for event in still_failing(events)[:3]:
        yield WrapCheck("info", f"still failing: {event.said}")
