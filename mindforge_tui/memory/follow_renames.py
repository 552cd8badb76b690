"""Noticing that a project's folder was renamed, and moving what the journal has about it."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.projects.known import (
    KnownProject,
    adding_project,
    birthmark_of,
    read_known_projects,
    replacing_project,
    save_project,
)
from mindforge_tui.projects.renames import record_rename
from mindforge_tui.storage.database import Statement
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import locked


def remember_project(config: Config, journal: Journal, project: Path) -> None:
    follow_renames(config, journal, [project])
    save_project(journal, project)


def follow_renames(config: Config, journal: Journal, projects: Iterable[Path]) -> bool:
    """True if one of these is a project that has vanished from somewhere else."""
    vanished = {}
    for known in read_known_projects(journal):
        if known.birthmark and not os.path.exists(known.path):
            vanished[known.birthmark] = known
    if not vanished:
        return False

    any_renamed = False
    for project in projects:
        if not str(project).isprintable():
            continue
        before = vanished.pop(birthmark_of(project), None)
        if before is None:
            continue
        any_renamed = True
        with suppress(Failure), locked(config.state, 0.5):  # or it is tried again next time
            record_rename(config, before.path, str(project))
            journal.write_all(_moving(before, str(project)))
    return any_renamed


def _moving(before: KnownProject, new: str) -> list[Statement]:
    """Every table that holds a project's folder, or one inside it."""
    # A rename is rare, and a note is kept from a hook.
    from mindforge_tui.drift.slips import moving_slips
    from mindforge_tui.memory.lessons.events import moving_events
    from mindforge_tui.memory.lessons.proposals import moving_proposals
    from mindforge_tui.sessions.activity import moving_worked_in
    from mindforge_tui.sessions.session import moving_sessions

    old = before.path
    return [
        adding_project(new),
        *moving_sessions(before.id, old, new),
        *replacing_project(before.id, new),
        moving_slips(old, new),
        moving_worked_in(old, new),
        moving_events(old, new),
        moving_proposals(old, new),
    ]
