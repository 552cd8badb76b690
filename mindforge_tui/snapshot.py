"""What is true now, gathered once. The dashboard, the console and the briefing only render it."""

import time
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mindforge_tui.actions.github import issues_due, refresh_issues
from mindforge_tui.actions.setup import is_first_run
from mindforge_tui.assistants.clients.claude import CLAUDE
from mindforge_tui.assistants.health import HookHealth
from mindforge_tui.assistants.registry import assistant, assistants_in_use, setting_problems
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.config.settings import Settings
from mindforge_tui.drift.log import DriftLine, read_drift
from mindforge_tui.memory.folder import Memory, read_memory, save_summaries
from mindforge_tui.memory.vault import VaultFile, read_vault
from mindforge_tui.projects.active import is_trusted, read_active
from mindforge_tui.projects.aur import read_twins
from mindforge_tui.projects.discover import Project, ProjectIndex, discover
from mindforge_tui.projects.issues import Issue, IssueState, issue_of, read_issue_states
from mindforge_tui.projects.pool import Repos, read_repos
from mindforge_tui.projects.project_files import ProjectFiles, read_project_files
from mindforge_tui.projects.queue import Queue, read_queue
from mindforge_tui.projects.renames import follow_renames, names_of
from mindforge_tui.projects.repo import STILL_LOOKING, Repo
from mindforge_tui.rot.ages import log_findings, with_ages
from mindforge_tui.rot.audit.cached import read_audits
from mindforge_tui.rot.checks import run_checks
from mindforge_tui.rot.finding import Facts, Finding
from mindforge_tui.rot.snoozes import Snooze, read_snoozes
from mindforge_tui.rules.tiers import Agreement, read_agreement
from mindforge_tui.sessions.ended import EndedSession, Work, ended_sessions, measure_work, unwrapped
from mindforge_tui.sessions.lifecycle import close_crashed, unwrapped_row
from mindforge_tui.sessions.log import Log, read_log
from mindforge_tui.sessions.missed_hooks import read_missed_hooks
from mindforge_tui.sessions.session import Session, in_order_of_need, read_sessions, sharing_a_tree
from mindforge_tui.sessions.wip import WipNote, read_notes
from mindforge_tui.storage.hook_problems import read_hook_problems
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import locked
from mindforge_tui.system.clock import DAY
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import one_line

if TYPE_CHECKING:
    from mindforge_tui.extras import Extras

PAST_ROWS = 200
# Looking must stay quick even while someone else holds the lock.
_LOCK_WAIT_S = 0.5


class Inventory(NamedTuple):
    """The first half of a snapshot: the sessions, and which repositories there are to read."""

    queue: Queue
    project_index: ProjectIndex
    sessions: list[Session]
    log: Log
    problems: list[Problem]


class Snapshot(NamedTuple):
    now: float
    home: Path
    settings: Settings
    queue: Queue
    project_index: ProjectIndex
    repos: Repos
    here: Project | None
    sessions: tuple[Session, ...]
    log: Log
    past: tuple[EndedSession, ...]
    unwrapped: tuple[tuple[EndedSession, Work], ...]
    notes: tuple[WipNote, ...]
    drift: tuple[DriftLine, ...]
    agreement: Agreement
    memory: Memory | None
    hooks: dict[str, HookHealth]
    heard: dict[Issue, IssueState]  # only the issues that the queue refers to
    findings: tuple[Finding, ...]
    snoozed: tuple[tuple[Finding, Snooze], ...]
    problems: tuple[Problem, ...]
    timings: dict[str, float]
    first_run: bool
    sharing_a_tree: frozenset[str]
    vault: list[VaultFile] | Unreadable | None = None  # only the full brief pays for walking it
    gathered: "Extras | None" = None

    @property
    def extras(self) -> "Extras":
        """What only the dashboard shows, and only its watcher gathers."""
        assert self.gathered is not None
        return self.gathered

    @property
    def live(self) -> list[Session]:
        return in_order_of_need(self.sessions)


def collect(
    config: Config,
    *,
    rot: bool = True,
    keep: bool = True,
    ask_github: bool = False,
    also: Iterable[Path] = (),
    seconds: float = float("inf"),
) -> Snapshot:
    """Without `keep` nothing at all is written. `seconds` bounds the wait for git."""
    began = time.perf_counter()
    found = take_inventory(config, keep=keep, also=also)
    listed = time.perf_counter()
    repos = read_repos(config, list(found.project_index.names), seconds=seconds, remember=keep)
    read = time.perf_counter()
    news = refresh_issues(config, issues_due(config, found.project_index, repos, eager=True)) if ask_github else {}
    asked = time.perf_counter()
    snapshot = assemble(config, found, repos, rot=rot, keep=keep, news=news)
    timings = {"repo list": listed - began, "git": read - listed, "tracker": asked - read, **snapshot.timings}
    return snapshot._replace(timings={**timings, "total": time.perf_counter() - began})


def read_sessions_and_log(config: Config, *, keep: bool = True) -> tuple[list[Session], Log, list[Problem]]:
    """A crashed session gets its floor row here; where that cannot be written, it is shown all the same."""

    def read() -> tuple[list[Session], list[Problem]]:
        with Journal(config.state, create=False, wait=_LOCK_WAIT_S) as journal:
            return read_sessions(config, journal), journal.problems(config.now())

    sessions, problems = read()
    try:
        if keep and close_crashed(config, sessions):
            sessions, problems = read()
    except Failure as failure:
        problems.append(Problem(str(config.state), f"a crashed session's row was NOT logged: {failure}"))
    log = read_log(config)
    for at, session in enumerate(sessions):
        if session.crashed and not session.row and (row := unwrapped_row(config, session)):
            sessions[at] = session._replace(row=row.line)
            log = log._replace(lines=(*log.lines, row.line))
    return sessions, log, problems


def take_inventory(config: Config, *, keep: bool = True, also: Iterable[Path] = ()) -> Inventory:
    sessions, log, problems = read_sessions_and_log(config, keep=keep)
    queue = read_queue(config)
    waiting = unwrapped(islice(ended_sessions(log, sessions), PAST_ROWS), config.now())
    at_work = [*(session for session in sessions if session.live), *(entry.session for entry in waiting)]
    elsewhere = [session.project for session in at_work if session and session.project]
    project_index = discover(config, queue, [*also, *elsewhere])
    with Journal(config.state, create=False, wait=_LOCK_WAIT_S) as journal:
        renamed = keep and follow_renames(config, journal, project_index.names)
    return (
        take_inventory(config, keep=False, also=also)
        if renamed
        else Inventory(queue, project_index, sessions, log, problems)
    )


def assemble(
    config: Config,
    found: Inventory,
    repos: Repos,
    *,
    rot: bool = True,
    keep: bool = True,
    news: dict[Issue, IssueState] | None = None,
    deadline: float = float("inf"),
) -> Snapshot:
    """`deadline`, on the monotonic clock, bounds the audit of the agreement."""
    now = config.now()
    queue, project_index, sessions, log, session_problems = found
    past = tuple(islice(ended_sessions(log, sessions), PAST_ROWS))
    notes, note_problems = read_notes(config)
    notes = [_following_a_rename(config, note, project_index) for note in notes]
    here = project_index.at(config.cwd)
    in_play = _in_play(config, found, repos)
    caching = config._replace(caches=keep)
    agreement, memory = read_agreement(caching, in_play), read_memory(caching)
    hooks = {name: assistant(name).setup(config).health() for name in assistants_in_use(config)}
    all_states = read_issue_states(config)
    all_states |= {issue: new for issue, new in (news or {}).items() if new.at >= all_states.get(issue, new).at}
    issues = (issue_of(project, repos) for project in project_index.projects)
    heard = {issue: all_states.get(issue, IssueState()) for issue in issues if isinstance(issue, Issue)}
    snoozes, snooze_problems = read_snoozes(config)
    problems = [*setting_problems(config), *queue.problems, *log.problems(PAST_ROWS), *session_problems]
    problems += [*note_problems, *agreement.problems, *snooze_problems, *read_hook_problems(config.state, now)]

    findings: list[Finding] = []
    timings: dict[str, float] = {}
    if rot:
        twins, began = read_twins(project_index), time.perf_counter()
        audited = {
            path: repo
            for path in in_play
            if (repo := repos.get(path, STILL_LOOKING)) is not STILL_LOOKING
            and (isinstance(repo, Unreadable) or project_index.is_watched(repo))
        }
        audits = read_audits(
            config, list(hooks) or [CLAUDE.name], agreement.rules, audited, keep=keep, deadline=deadline
        )
        memories = (read_memory(caching, path) for path in audited)
        own = tuple(each for each in memories if each and each.folder != (memory and memory.folder))
        timings["audit"] = time.perf_counter() - began
        facts = Facts(
            now, config.home, config.settings, queue, project_index, repos, twins, heard, hooks, agreement, memory, past
        )._replace(project_memories=own, audits=audits, missed_hooks=read_missed_hooks(config, hooks, sessions))
        findings = _judge(config, facts, timings, problems, keep)
    asleep = {f.key: snooze for f in findings for snooze in snoozes if snooze.covers(f, now)}
    return Snapshot(
        now=now,
        home=config.home,
        settings=config.settings,
        queue=queue,
        project_index=project_index,
        repos=repos,
        here=here,
        sessions=tuple(sessions),
        log=log,
        past=past,
        unwrapped=tuple((e, measure_work(config, e.session, e.window, repos, sessions)) for e in unwrapped(past, now)),
        notes=tuple(notes),
        drift=tuple(read_drift(config)),
        agreement=agreement,
        memory=memory,
        hooks=hooks,
        heard=heard,
        findings=tuple(finding for finding in findings if finding.key not in asleep),
        snoozed=tuple((finding, asleep[finding.key]) for finding in findings if finding.key in asleep),
        problems=tidy_problems(config, problems),
        timings=timings,
        sharing_a_tree=sharing_a_tree(sessions),
        first_run=is_first_run(config),
    )


def _following_a_rename(config: Config, note: WipNote, project_index: ProjectIndex) -> WipNote:
    if note.project is None or note.project in project_index.names:
        return note
    now = next((repo for repo in project_index.names if str(note.project) in names_of(config, repo)), note.project)
    return note._replace(project=now)


def _in_play(config: Config, found: Inventory, repos: Repos) -> list[Path]:
    """The current project, and those that are queued, open, active or recently worked in."""
    project_index, pointer = found.project_index, read_active(config)
    near = (project_index.at(folder) for folder in (config.cwd, pointer) if folder)
    since = config.now() - config.settings.active_days * DAY
    paths = [project.repo for project in (*near, *(each for each in project_index.projects if each.row)) if project]
    paths += [session.project for session in found.sessions if session.live]
    paths += [
        path
        for path, repo in repos.items()
        if isinstance(repo, Repo) and repo.refs.own[:1] and repo.refs.own[0].time >= since
    ]
    return list(dict.fromkeys(filter(None, paths)))


def with_vault(snapshot: Snapshot) -> Snapshot:
    return snapshot._replace(vault=read_vault(vault) if (vault := snapshot.settings.vault) else None)


def project_files_of(config: Config, snapshot: Snapshot, project: Project) -> ProjectFiles:
    """May run the project's status script, so only for a person who opens the project."""
    trusted = project.folder is not None and is_trusted(config, project.folder, snapshot.queue, snapshot.project_index)
    return read_project_files(config, project.folder, trusted=trusted)


def tidy_problems(config: Config, problems: Iterable[Problem]) -> tuple[Problem, ...]:
    shown = (Problem(one_line(short(where, config.home)), one_line(what), line) for where, what, line in problems)
    return tuple(dict.fromkeys(shown))


def _judge(
    config: Config, facts: Facts, timings: dict[str, float], problems: list[Problem], keep: bool
) -> list[Finding]:
    with Journal(config.state, create=keep, wait=_LOCK_WAIT_S) as journal:
        findings = with_ages(config, journal, facts, run_checks(facts, timings), keep)
        problems += journal.problems(facts.now)
    try:
        if keep:
            log_findings(config, findings, facts.now, _LOCK_WAIT_S)
        for memory in (facts.memory, *facts.project_memories) if keep else ():
            if memory and isinstance(memory.index_text, str) and memory.summaries_outdated:
                with locked(config.state, _LOCK_WAIT_S):
                    save_summaries(config, memory)
    except Failure as failure:
        problems.append(Problem(str(config.state), f"findings were not logged: {failure}"))
    return findings
