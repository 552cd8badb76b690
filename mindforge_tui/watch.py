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
from mindforge_tui.memory.folder import INDEX
from mindforge_tui.memory.lessons import store
from mindforge_tui.memory.notes import notes_file
from mindforge_tui.projects.discover import find_roots
from mindforge_tui.projects.issues import Issue, IssueState, answers_file, details_file, due
from mindforge_tui.projects.locate import change_paths, checkout_at
from mindforge_tui.projects.pool import RepoPool, Repos
from mindforge_tui.projects.queue import queue_file
from mindforge_tui.projects.repo import STILL_LOOKING, read_repo
from mindforge_tui.rot.snoozes import snoozes_file
from mindforge_tui.rules.rules import PROJECT_FOLDER, global_folder
from mindforge_tui.rules.tiers import LISTS
from mindforge_tui.sessions.log import log_file
from mindforge_tui.sessions.marks import marks_folder
from mindforge_tui.sessions.wip import note_file, notes_folder
from mindforge_tui.snapshot import Inventory, Snapshot
from mindforge_tui.snapshot.dashboard import read_dashboard
from mindforge_tui.snapshot.read import read_inventory, read_snapshot
from mindforge_tui.snapshot.settle import settle_findings, settle_inventory
from mindforge_tui.storage.hook_problems import hook_problems_folder
from mindforge_tui.system.files import Fingerprint, children, fingerprint
from mindforge_tui.system.processes import is_running

POLL_S = 1.0
# An edit in a working tree changes nothing under .git, so each repository is also asked this often.
SWEEP_S = 27.0
# A repository gets at most this share of the time, however slow it is, and is never left longer than that.
_SHARE = 1 / 50
_LONGEST_PAUSE_S = 300.0
_WHILE_READING_S = 0.15


class _Asked(NamedTuple):
    paths: list[str]
    stats: list[Fingerprint]
    at: float
    cost_before: float


class Watcher:
    """Calls `publish` from its own thread with each new snapshot, or with the exception that prevented one."""

    def __init__(self, config: Config, publish: Callable[[Snapshot | Exception], object]) -> None:
        self.config = config
        self._publish = publish
        self._pool = RepoPool(lambda path: read_repo(self.config, path))
        self._asked: dict[Path, _Asked] = {}
        self._inventory: Inventory | None = None
        self._repos: Repos = {}
        self._files: list[str] = []
        self._rule_files: list[Path] = []
        self._stats: object = None
        self._inventory_at = 0.0
        self._news: dict[Issue, IssueState] = {}
        self._github: threading.Thread | None = None
        self._wake = threading.Event()
        self._stopped = self._again = self._everything = False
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
        self._again = True
        self._everything |= everything
        self._wake.set()

    def _run(self) -> None:
        while not self._stopped:
            self._wake.clear()
            try:
                self._text_style()
            except Exception as error:
                self._publish(error)
            self._wake.wait(POLL_S / 4 if self._pool.busy() else POLL_S)

    def _text_style(self) -> None:
        again, everything = self._again, self._everything
        self._again = self._everything = False
        now = time.monotonic()
        stats = self._file_stats()
        changed = again or stats != self._stats or now - self._inventory_at >= SWEEP_S
        if changed or self._inventory is None:
            getattr(time, "tzset", tuple)()  # the machine may have changed its zone
            self.config = self.config.reload()
            self._files = self._watched_files()
            # Before reading, so that a change made meanwhile is seen next time.
            self._stats, self._inventory_at = self._file_stats(), now
            self._inventory = settle_inventory(self.config, read_inventory(self.config))
        paths = list(self._inventory.project_index.names)
        self._ask_git(paths, now, everything)
        answers = self._pool.wait(_WHILE_READING_S)
        repos = {path: answers.get(path, STILL_LOOKING) for path in paths}
        if (changed or repos != self._repos) and not self._stopped:
            self._repos = repos
            snapshot = settle_findings(self.config, read_snapshot(self.config, self._inventory, repos, news=self._news))
            snapshot = snapshot._replace(for_dashboard=read_dashboard(self.config))
            written = [
                *(Path(rule.file) for rule in snapshot.agreement.rules),
                *(each.path for each in snapshot.agreement.l2),
            ]
            folders = (repo / inside for repo in paths for inside in (PROJECT_FOLDER, "brain/pages"))
            if (rule_files := [*written, *filter(os.path.isdir, folders)]) != self._rule_files:
                self._rule_files, self._again = rule_files, True
            self._publish(snapshot)
            self._ask_github(self._inventory, everything)

    def _watched_files(self) -> list[str]:
        config, memory = self.config, claude.memory_folder(self.config)
        state = (queue_file, log_file, drift_file, snoozes_file, answers_file, details_file, marks_folder, notes_folder)
        files = [where(config) for where in state] + [note_file(config, ""), *(config.state / name for name in LISTS)]
        files += [*children(marks_folder(config)), *children(notes_folder(config))]
        files += [hook_problems_folder(config.state), decisions_file(config), tone_log(config), notes_file(config)]
        files += [store.decisions_file(config), store.lessons_folder(config), config.state / store.TOUCHED]
        files += [*config_files(config), global_folder(config), claude.own_file(config, "rules"), *self._rule_files]
        for name in NAMES:
            files += [*assistant(name).setup(config).settings_files(), assistant(name).global_file(config)]
        return [str(path) for path in (*files, memory, memory / INDEX, *find_roots(config)[0])]

    def _file_stats(self) -> object:
        live = [session for session in self._inventory.sessions if session.live] if self._inventory else []
        gone = [session.id for session in live if is_running(session.process) is Answer.NO]
        return list(map(fingerprint, self._files)), gone

    def _ask_git(self, paths: list[Path], now: float, everything: bool) -> None:
        busy, wanted = self._pool.busy(), []
        for path in paths:
            if path in busy:
                continue
            asked, cost = self._asked.get(path), self._pool.seconds.get(path, 0.0)
            if asked and not everything:
                # The cheaper of its last two readings: one slow reading may be a busy machine's fault.
                pause = min(max(SWEEP_S, min(cost, asked.cost_before) / _SHARE), _LONGEST_PAUSE_S)
                if now - asked.at < pause and list(map(fingerprint, asked.paths)) == asked.stats:
                    continue
            watched = change_paths(checkout_at(path))
            self._asked[path] = _Asked(watched, list(map(fingerprint, watched)), now, cost)
            wanted.append(path)
        self._pool.ask(wanted)

    def _ask_github(self, found: Inventory, eager: bool) -> None:
        if self._github and self._github.is_alive():
            return
        # What could not be stored is remembered here, or a read-only state folder would ask without end.
        issues = due(
            self.config, issues_due(self.config, found.project_index, self._repos, eager=eager), self._news, eager=eager
        )

        def ask() -> None:
            self._news = {**self._news, **refresh_issues(self.config, issues)}
            self.refresh()

        if issues:
            self._github = threading.Thread(target=ask, daemon=True, name="github")
            self._github.start()
