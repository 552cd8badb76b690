"""Keeping a snapshot current: stats are polled, and git is asked only about what changed."""

import os
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.actions.github import issues_due, refresh_issues
from mindforge_tui.assistants.clients import claude
from mindforge_tui.assistants.registry import NAMES, assistant
from mindforge_tui.base.verdict import Answer
from mindforge_tui.config.config import Config, config_files
from mindforge_tui.drift.log import drift_file
from mindforge_tui.drift.report import decisions_file
from mindforge_tui.drift.tone import tone_log
from mindforge_tui.history.database import History
from mindforge_tui.history.keeping_current import catch_up_later
from mindforge_tui.memory.folder import INDEX
from mindforge_tui.memory.notes import notes_file
from mindforge_tui.projects.discover import find_roots
from mindforge_tui.projects.issues import Issue, IssueState, answers_file, details_file, due
from mindforge_tui.projects.locate import change_paths, checkout_at
from mindforge_tui.projects.pool import RepoPool, Repos
from mindforge_tui.projects.queue import queue_file
from mindforge_tui.projects.repo import STILL_LOOKING, read_repo
from mindforge_tui.rot.snoozes import snoozes_file
from mindforge_tui.rules.pauses import pauses_file
from mindforge_tui.rules.rules import PROJECT_FOLDER, global_folder
from mindforge_tui.rules.tiers import LISTS
from mindforge_tui.sessions.log import log_file
from mindforge_tui.sessions.marks import marks_folder
from mindforge_tui.sessions.wip import note_file, notes_folder
from mindforge_tui.snapshot import Inventory, Snapshot
from mindforge_tui.snapshot.dashboard import DashboardReader, inbox_files
from mindforge_tui.snapshot.read import read_inventory, read_snapshot
from mindforge_tui.snapshot.settle import settle_findings, settle_inventory
from mindforge_tui.storage.hook_problems import hook_problems_folder
from mindforge_tui.system.files import Fingerprint, children, fingerprint
from mindforge_tui.system.processes import is_running

POLL_S = 1.0
# An edit in a working tree changes nothing under .git, so each repository is also asked this often.
SWEEP_S = 27.0
# One without a live session, and not the one that the dashboard was started in, sits out some sweeps.
IDLE_SWEEPS = 4
# A repository gets at most this share of the time, however slow it is, and is never left longer than that.
_SHARE = 1 / 50
_LONGEST_PAUSE_S = 300.0
_WHILE_READING_S = 0.15


class _Asked(NamedTuple):
    """When git was last asked about a repository, and how its files stood then."""

    paths: list[str]
    stats: list[Fingerprint]
    at: float
    cost_before: float  # the seconds that the reading before that one took


class Watcher:
    """Calls `publish` from its own thread with each new snapshot, or with the exception that prevented one."""

    def __init__(self, config: Config, publish: Callable[[Snapshot | Exception], object]) -> None:
        self.config = config
        self._publish = publish
        self._pool = RepoPool(lambda path: read_repo(self.config, path))
        self._dashboard = DashboardReader()
        self._asked: dict[Path, _Asked] = {}
        self._inventory: Inventory | None = None
        self._inventory_at = 0.0
        self._in_use: set[Path | None] = set()
        self._repos: Repos = {}
        self._files: list[str] = []
        self._rule_files: list[Path] = []
        self._stats: object = None
        self._news: dict[Issue, IssueState] = {}
        self._github: threading.Thread | None = None
        self._wake = threading.Event()
        self._stopped = False
        self._refresh_wanted = False
        self._everything_wanted = False
        self._thread = threading.Thread(target=self._run, daemon=True, name="watch")

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopped = True
        self._wake.set()
        self._pool.drop_waiting()
        if self._thread.is_alive():
            self._thread.join(0.5)

    def refresh(self, *, everything: bool = False) -> None:
        """`everything` also asks git about every repository, and GitHub without waiting out a failure."""
        self._refresh_wanted = True
        self._everything_wanted |= everything
        self._wake.set()

    def _run(self) -> None:
        catch_up_later(self.config, "start")
        while not self._stopped:
            self._wake.clear()
            try:
                self._poll()
            except Exception as error:
                self._publish(error)
            self._wake.wait(POLL_S / 4 if self._pool.busy() else POLL_S)

    def _poll(self) -> None:
        wanted = self._refresh_wanted
        everything = self._everything_wanted
        self._refresh_wanted = False
        self._everything_wanted = False
        now = time.monotonic()
        changed = wanted or self._file_stats() != self._stats or now - self._inventory_at >= SWEEP_S
        if changed or self._inventory is None:
            self._inventory = self._take_inventory(now)
        paths = list(self._inventory.project_index.names)
        self._ask_git(paths, now, everything=everything)
        answers = self._pool.wait(_WHILE_READING_S)
        repos = {path: answers.get(path, STILL_LOOKING) for path in paths}
        if self._stopped or (not changed and repos == self._repos):
            return
        self._repos = repos
        snapshot = self._take_snapshot(self._inventory)
        self._watch_rule_files(snapshot)
        self._in_use = {session.project for session in snapshot.live}
        if snapshot.here:
            self._in_use.add(snapshot.here.repo)
        self._publish(snapshot)
        self._ask_github(self._inventory, eager=everything)

    def _take_inventory(self, now: float) -> Inventory:
        if hasattr(time, "tzset"):  # not on Windows
            time.tzset()  # the machine may have changed its zone
        self.config = self.config.reload()
        self._files = _watched_files(self.config, self._rule_files)
        # Before reading, so that a change made meanwhile is seen next time.
        self._stats = self._file_stats()
        self._inventory_at = now
        return settle_inventory(self.config, read_inventory(self.config))

    def _take_snapshot(self, inventory: Inventory) -> Snapshot:
        snapshot = read_snapshot(self.config, inventory, self._repos, news=self._news)
        snapshot = settle_findings(self.config, snapshot)
        return snapshot._replace(for_dashboard=self._dashboard.read(self.config))

    def _watch_rule_files(self, snapshot: Snapshot) -> None:
        """Only a snapshot knows them, so they are watched from the next poll on."""
        files = [Path(rule.file) for rule in snapshot.agreement.rules]
        files += [file.path for file in snapshot.agreement.l2]
        folders = [repo / inside for repo in self._repos for inside in (PROJECT_FOLDER, "brain/pages")]
        files += [folder for folder in folders if os.path.isdir(folder)]
        if files != self._rule_files:
            self._rule_files = files
            self._refresh_wanted = True

    def _file_stats(self) -> object:
        """Differs from the last one when a file has changed, or an open session's assistant has died."""
        sessions = self._inventory.sessions if self._inventory else []
        died = [session.id for session in sessions if session.live and is_running(session.process) is Answer.NO]
        return list(map(fingerprint, self._files)), died

    def _ask_git(self, paths: list[Path], now: float, *, everything: bool) -> None:
        busy = self._pool.busy()
        idle = [path for path in paths if path not in busy]
        wanted = [path for path in idle if everything or self._is_due(path, now)]
        for path in wanted:
            watched = change_paths(checkout_at(path))
            stats = list(map(fingerprint, watched))
            self._asked[path] = _Asked(watched, stats, at=now, cost_before=self._pool.seconds.get(path, 0.0))
        self._pool.ask(wanted)

    def _is_due(self, path: Path, now: float) -> bool:
        asked = self._asked.get(path)
        if asked is None:
            return True
        # The cheaper of its last two readings: one slow reading may be down to a busy machine.
        cost = min(self._pool.seconds.get(path, 0.0), asked.cost_before)
        usual = SWEEP_S if path in self._in_use else IDLE_SWEEPS * SWEEP_S
        pause = min(max(usual, cost / _SHARE), _LONGEST_PAUSE_S)
        return now - asked.at >= pause or list(map(fingerprint, asked.paths)) != asked.stats

    def _ask_github(self, inventory: Inventory, *, eager: bool) -> None:
        if self._github and self._github.is_alive():
            return
        issues = issues_due(self.config, inventory.project_index, self._repos, eager=eager)
        # What could not be stored is remembered here, or a read-only state folder would ask without end.
        issues = due(self.config, issues, self._news, eager=eager)

        def ask() -> None:
            self._news = {**self._news, **refresh_issues(self.config, issues)}
            self.refresh()

        if issues:
            self._github = threading.Thread(target=ask, daemon=True, name="github")
            self._github.start()


def _watched_files(config: Config, rule_files: list[Path]) -> list[str]:
    """Every file and folder, outside git's, whose change calls for a new snapshot."""
    roots, _ = find_roots(config)
    files = [*roots, *config_files(config), hook_problems_folder(config.state)]
    # Projects and sessions.
    files.append(pauses_file(config))
    files += [queue_file(config), answers_file(config), details_file(config), snoozes_file(config)]
    files += [log_file(config), marks_folder(config), *children(marks_folder(config))]
    files += [note_file(config, ""), notes_folder(config), *children(notes_folder(config))]
    # Rules and drift.
    files += [config.state / name for name in LISTS]
    files += [global_folder(config), claude.own_file(config, "rules"), *rule_files]
    files += [drift_file(config), decisions_file(config), tone_log(config)]
    # Memory.
    memory = claude.memory_folder(config)
    files += [memory, memory / INDEX, notes_file(config)]
    files += [*inbox_files(config), config.state / History.name]
    for name in NAMES:
        files += [*assistant(name).setup(config).settings_files(), assistant(name).global_file(config)]
    return [str(path) for path in files]
