"""Gathering a snapshot. It saves caches, unless the config is `read_only`, and writes nothing else."""

import math
import time
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mindforge_tui.actions.setup import is_first_run
from mindforge_tui.assistants.clients.claude import CLAUDE
from mindforge_tui.assistants.health import held_to_guards
from mindforge_tui.assistants.reciting import recites
from mindforge_tui.assistants.registry import assistant, assistants_in_use, setting_problems
from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.drift.log import read_drift
from mindforge_tui.history.last_worked import last_worked, lately_worked_in
from mindforge_tui.memory.folder import Memory, read_memory
from mindforge_tui.memory.vault import read_vault
from mindforge_tui.projects.active import STATUS_SCRIPT, is_trusted, read_active
from mindforge_tui.projects.aur import read_twins
from mindforge_tui.projects.discover import Project, ProjectIndex, discover
from mindforge_tui.projects.issues import Issue, IssueState, issue_of, read_issue_states
from mindforge_tui.projects.locate import folder_for, locate, main_tree, real
from mindforge_tui.projects.pool import Repos, read_repos
from mindforge_tui.projects.queue import read_queue
from mindforge_tui.projects.renames import names_of
from mindforge_tui.projects.repo import STILL_LOOKING, Repo
from mindforge_tui.rot.ages import with_ages
from mindforge_tui.rot.audit.cached import read_audits
from mindforge_tui.rot.checks import run_checks
from mindforge_tui.rot.finding import Facts
from mindforge_tui.rot.snoozes import Snooze, read_snoozes
from mindforge_tui.rules.rules import needing_the_tool_hook
from mindforge_tui.rules.tiers import read_agreement
from mindforge_tui.sessions.ended import ended_sessions, measure_work, unwrapped
from mindforge_tui.sessions.lifecycle import unwrapped_row
from mindforge_tui.sessions.log import Log, read_log
from mindforge_tui.sessions.mark_reading import sync_copy_problems
from mindforge_tui.sessions.missed_hooks import read_missed_hooks
from mindforge_tui.sessions.session import Session, last_ran, read_sessions, sharing_a_tree
from mindforge_tui.sessions.wip import WipNote, read_notes
from mindforge_tui.snapshot import Inventory, Snapshot, Unsettled, tidy_problems
from mindforge_tui.snapshot.next_up import read_next_up
from mindforge_tui.storage.hook_problems import read_hook_problems
from mindforge_tui.storage.journal import LOOKING_WAIT_S, Journal
from mindforge_tui.system.clock import DAY

if TYPE_CHECKING:
    from mindforge_tui.projects.project_files import ProjectFiles

_MOST_ENDED = 200


class SessionsWithLog(NamedTuple):
    sessions: list[Session]
    log: Log
    problems: list[Problem]


def read_sessions_with_log(config: Config) -> SessionsWithLog:
    """A crashed session is shown with the row that settling would give it."""
    with Journal(config.state, create=False, wait=LOOKING_WAIT_S) as journal:
        sessions = read_sessions(config, journal)
        problems = journal.problems(config.now())
    log = read_log(config)
    for position, session in enumerate(sessions):
        if session.row or not session.crashed:
            continue
        row = unwrapped_row(config, session)
        if row:
            sessions[position] = session._replace(row=row.line)
            log = log._replace(lines=(*log.lines, row.line))
    return SessionsWithLog(_with_titles(config, sessions), log, problems)


def _with_titles(config: Config, sessions: list[Session]) -> list[Session]:
    if not config.settings.history or not sessions:
        return sessions
    from mindforge_tui.history.database import open_history
    from mindforge_tui.history.past_sessions import sessions_with_ids
    from mindforge_tui.sessions.capturing import is_captured

    with open_history(config, wait=LOOKING_WAIT_S) as history:
        known = sessions_with_ids(config, history, [session.id for session in sessions])
    captured = {folder for folder in {past.folder for past in known} if is_captured(config, Path(folder))}
    titles = {past.id: past.title for past in known if past.folder in captured}
    return [session._replace(title=titles.get(session.id, "")) for session in sessions]


def read_inventory(config: Config, *, also: tuple[Path, ...] = ()) -> Inventory:
    """`also` are projects to include even if they lie outside the roots."""
    sessions, log, problems = read_sessions_with_log(config)
    queue = read_queue(config)
    ended = islice(ended_sessions(log, sessions), _MOST_ENDED)
    at_work = [session for session in sessions if session.live]
    at_work += [entry.session for entry in unwrapped(ended, config.now()) if entry.session]
    their_projects = [session.project for session in at_work if session.project]
    worked = last_worked(config, sessions)
    project_index = discover(config, queue, [*also, *their_projects, *lately_worked_in(config, worked)])
    return Inventory(
        queue=queue,
        project_index=project_index,
        sessions=sessions,
        log=log,
        problems=problems,
        also=also,
        last_worked=worked,
    )


def read_headline(config: Config) -> Snapshot:
    """A snapshot without the rot checks. Nothing at all is written."""
    config = config._replace(read_only=True)
    inventory = read_inventory(config)
    repos = read_repos(config, list(inventory.project_index.names), remember=False)
    return read_snapshot(config, inventory, repos, rot=False)


def read_snapshot(
    config: Config,
    inventory: Inventory,
    repos: Repos,
    *,
    rot: bool = True,
    news: dict[Issue, IssueState] | None = None,
    deadline: float = math.inf,
) -> Snapshot:
    """`news` is what GitHub has just answered. `deadline`, on the monotonic clock, bounds the audit."""
    in_play = _in_play(config, inventory, repos)
    snoozes, snooze_problems = read_snoozes(config)
    snapshot = _without_findings(config, inventory, repos, in_play, news or {})
    problems = [*snapshot.problems, *snooze_problems, *read_hook_problems(config.state, snapshot.now)]
    snapshot = snapshot._replace(problems=tuple(problems))
    if rot:
        facts = _read_facts(config, snapshot, in_play, deadline)
        snapshot = _with_findings(config, snapshot, facts, snoozes)
    return snapshot._replace(problems=tidy_problems(config, snapshot.problems))


def with_vault(snapshot: Snapshot) -> Snapshot:
    if not snapshot.settings.vault:
        return snapshot
    return snapshot._replace(vault=read_vault(snapshot.settings.vault))


def with_left_off(
    config: Config, snapshot: Snapshot, folder: Path | None, *, without: set[str] | None = None
) -> Snapshot:
    """Where the person left off in that folder's project; with no folder, wherever they last worked.

    `without` are the sessions that do not count: by default, the live ones.
    """
    if not config.settings.history:
        return snapshot
    from mindforge_tui.memory.left_off import left_off_in
    from mindforge_tui.sessions.capturing import is_captured

    if without is None:
        without = {session.id for session in snapshot.live}
    if folder is None:
        return snapshot._replace(left_off=left_off_in(config, None, without=without))
    if not is_captured(config, folder):
        return snapshot
    checkout = locate(folder)
    if checkout is None:
        return snapshot._replace(left_off=left_off_in(config, real(folder), without=without))
    return snapshot._replace(left_off=left_off_in(config, checkout.project, checkout.branch(), without=without))


def project_files_of(config: Config, snapshot: Snapshot, project: Project) -> "ProjectFiles":
    """May run the project's status script, so only for a person who opens the project."""
    from mindforge_tui.projects.project_files import ProjectFiles, read_project_files

    if project.folder is None:
        return ProjectFiles()
    folder = folder_for(project.folder, "TODO.md", STATUS_SCRIPT)
    trusted = is_trusted(config, folder, snapshot.queue, snapshot.project_index)
    return read_project_files(config, folder, trusted=trusted)


def _caching(config: Config) -> Config:
    """Rules and notes are many, so a snapshot keeps what it parsed of them, as a hook does."""
    return config._replace(caches=not config.read_only)


def _in_play(config: Config, inventory: Inventory, repos: Repos) -> list[Path]:
    """The current project, and those that are active, queued, open or recently worked in."""
    index = inventory.project_index
    projects = [index.at(folder) for folder in (config.cwd, read_active(config)) if folder]
    projects += [project for project in index.projects if project.row]
    paths = [project.repo for project in projects if project]
    paths += [session.project for session in inventory.sessions if session.live]
    since = config.now() - config.settings.active_days * DAY
    for path, repo in repos.items():
        if isinstance(repo, Repo) and repo.refs.own and repo.refs.own[0].time >= since:
            paths.append(path)
    return list(dict.fromkeys(path for path in paths if path))


def _without_findings(
    config: Config, inventory: Inventory, repos: Repos, in_play: list[Path], news: dict[Issue, IssueState]
) -> Snapshot:
    now = config.now()
    sessions = inventory.sessions
    project_index = inventory.project_index
    ended = tuple(islice(ended_sessions(inventory.log, sessions), _MOST_ENDED))
    measured = [
        (entry, measure_work(config, entry.session, entry.window, repos, sessions)) for entry in unwrapped(ended, now)
    ]
    notes, note_problems = read_notes(config)
    agreement = read_agreement(_caching(config), [*in_play, *map(main_tree, in_play)])
    problems = [*setting_problems(config), *inventory.queue.problems, *inventory.log.problems(_MOST_ENDED)]
    problems += [*inventory.problems, *note_problems, *agreement.problems, *sync_copy_problems(config)]
    checkout = locate(config.cwd)
    guards = needing_the_tool_hook(agreement.rules)
    hooks = {name: held_to_guards(assistant(name).setup(config).health(), guards) for name in assistants_in_use(config)}
    return Snapshot(
        now=now,
        home=config.home,
        settings=config.settings,
        queue=inventory.queue,
        project_index=project_index,
        repos=repos,
        here=project_index.at(config.cwd),
        sessions=tuple(sessions),
        log=inventory.log,
        ended=ended,
        unwrapped=tuple(measured),
        notes=tuple(_following_a_rename(config, note, project_index) for note in notes),
        drift=tuple(read_drift(config)),
        agreement=agreement,
        memory=read_memory(_caching(config)),
        hooks=hooks,
        issue_states=_queued_issue_states(config, project_index, repos, news),
        problems=tuple(problems),
        timings={},
        first_run=is_first_run(config),
        sharing_a_tree=sharing_a_tree(sessions),
        next_up=read_next_up(config, inventory.queue, project_index, repos, inventory.last_worked),
        recites=recites(config),
        tree_here=checkout.top if checkout else None,
    )


def _following_a_rename(config: Config, note: WipNote, project_index: ProjectIndex) -> WipNote:
    if note.project is None or note.project in project_index.names:
        return note
    for repo in project_index.names:
        if str(note.project) in names_of(config, repo):
            return note._replace(project=repo)
    return note


def _queued_issue_states(
    config: Config, project_index: ProjectIndex, repos: Repos, news: dict[Issue, IssueState]
) -> dict[Issue, IssueState]:
    states = read_issue_states(config)
    for issue, state in news.items():
        if issue not in states or state.at >= states[issue].at:
            states[issue] = state
    queued = (issue_of(project, repos, config.settings.github_api) for project in project_index.projects)
    return {issue: states.get(issue, IssueState()) for issue in queued if isinstance(issue, Issue)}


def _read_facts(config: Config, snapshot: Snapshot, in_play: list[Path], deadline: float) -> Facts:
    """Adds the audit's seconds to the snapshot's timings."""
    began = time.perf_counter()
    audited = _to_audit(snapshot, in_play)
    assistants = list(snapshot.hooks) or [CLAUDE.name]
    audits = read_audits(config, assistants, snapshot.agreement.rules, audited, deadline=deadline)
    project_memories = _project_memories(config, snapshot, audited)
    snapshot.timings["audit"] = time.perf_counter() - began
    return Facts(
        now=snapshot.now,
        home=snapshot.home,
        settings=snapshot.settings,
        queue=snapshot.queue,
        project_index=snapshot.project_index,
        repos=snapshot.repos,
        twins=read_twins(snapshot.project_index),
        issue_states=snapshot.issue_states,
        hooks=snapshot.hooks,
        agreement=snapshot.agreement,
        memory=snapshot.memory,
        ended=snapshot.ended,
        project_memories=project_memories,
        audits=audits,
        with_a_next_task=frozenset(entry.project.repo for entry in snapshot.next_up if entry.text),
        missed_hooks=read_missed_hooks(config, snapshot.hooks, list(snapshot.sessions)),
        sessions_last_ran=last_ran(snapshot.sessions, snapshot.now),
        recites=snapshot.recites,
    )


def _to_audit(snapshot: Snapshot, in_play: list[Path]) -> Repos:
    audited: Repos = {}
    for path in in_play:
        repo = snapshot.repos.get(path, STILL_LOOKING)
        if repo is STILL_LOOKING:
            continue
        if isinstance(repo, Unreadable) or snapshot.project_index.is_watched(repo):
            audited[path] = repo
    return audited


def _project_memories(config: Config, snapshot: Snapshot, projects: Repos) -> tuple[Memory, ...]:
    """Without the memory folder that the snapshot already has."""
    main_folder = snapshot.memory.folder if snapshot.memory else None
    memories = (read_memory(_caching(config), project) for project in projects)
    return tuple(memory for memory in memories if memory and memory.folder != main_folder)


def _with_findings(config: Config, snapshot: Snapshot, facts: Facts, snoozes: list[Snooze]) -> Snapshot:
    findings = run_checks(facts, snapshot.timings)
    with Journal(config.state, create=False, wait=LOOKING_WAIT_S) as journal:
        findings, age_changes = with_ages(config, journal, facts, findings)
        journal_problems = journal.problems(facts.now)
    if snapshot.recites:
        findings = [finding._replace(recited=True) for finding in findings]
    else:
        findings.sort(key=lambda finding: finding.weight != "urgent")
    asleep = {finding.key: snooze for finding in findings for snooze in snoozes if snooze.covers(finding, facts.now)}
    return snapshot._replace(
        findings=tuple(finding for finding in findings if finding.key not in asleep),
        snoozed=tuple((finding, asleep[finding.key]) for finding in findings if finding.key in asleep),
        problems=(*snapshot.problems, *journal_problems),
        unsettled=Unsettled(findings, age_changes, facts.memories),
    )
