"""The `--json` forms. Programs rely on these keys: add to them, never rename."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from mindforge_tui.actions.wrap import Wrapped
from mindforge_tui.assistants.health import HookHealth
from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.delivery.receipts import Receipt
from mindforge_tui.projects.commits import Commit
from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.project_files import ProjectFiles
from mindforge_tui.projects.queue import QueueRow
from mindforge_tui.render import repos
from mindforge_tui.render.json_values import Data as Data
from mindforge_tui.render.json_values import moment as moment
from mindforge_tui.render.project import findings_of, first_thing, notes_of
from mindforge_tui.rot.finding import Finding
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.tiers import L0_BUDGET
from mindforge_tui.sessions.ended import EndedSession, Work, last_on
from mindforge_tui.sessions.log import LogRow
from mindforge_tui.sessions.session import Session
from mindforge_tui.sessions.wip import WipNote
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.snapshot.next_up import NextUp, recommended
from mindforge_tui.system import clock

if TYPE_CHECKING:
    from mindforge_tui.memory.left_off import LeftOff

T = TypeVar("T")


def _or_null(form: Callable[[T], Data], value: T | None) -> Data | None:
    return None if value is None else form(value)


def row(value: LogRow) -> Data:
    return value._asdict()


def ended_session(entry: EndedSession) -> Data:
    fields = {**row(entry.row), "minutes": int(entry.seconds // clock.MINUTE), "session": None, "project": None}
    if entry.session:
        fields.update(session=entry.session.id, project=entry.session.project)
    return fields


def session(value: Session) -> Data:
    return {
        "id": value.id,
        "title": value.title or None,
        "assistant": value.assistant,
        "project": value.project,
        "folder": value.folder or None,
        "branch": value.branch or None,
        "started": moment(value.started),
        "wrapped": value.wrapped,
        "unattended": bool(value.unattended),
        "state": value.activity.state or None,
        "asks": value.activity.asks or None,
        "prompts": value.activity.prompts,
        "compactions": value.activity.compactions,
    }


def left_off(value: "LeftOff") -> Data:
    return {
        **value._asdict(),
        "ended": moment(value.ended),
        "wrap": _or_null(row, value.wrap),
        "failing": [failing._asdict() for failing in value.failing],
    }


def note(value: WipNote) -> Data:
    return {
        "text": value.text,
        "written": moment(value.written),
        "session": value.session or None,
        "project": value.project,
        "branch": value.branch or None,
    }


def commit(value: Commit) -> Data:
    return {"id": value.id, "time": moment(value.time), "subject": value.subject}


def finding(value: Finding) -> Data:
    return {
        "rule": value.rule,
        "subject": value.subject,
        "answer": "could not look" if value.unknown else "no",
        "message": value.message,
        "project": value.project or None,
        "since": clock.day(value.since),
        "day": value.day,
        "weight": value.weight,
        "escalated": value.escalated,
        "evidence": value.evidence,
        "mend": value.mend._asdict(),
    }


def problem(value: Problem) -> Data:
    return {"file": value.where, "line": value.line or None, "message": value.what, "weight": value.weight}


def rot(snapshot: Snapshot) -> Data:
    return {
        "findings": list(map(finding, snapshot.findings)),
        "snoozed": snoozed(snapshot),
        "problems": list(map(problem, snapshot.problems)),
    }


def snoozed(snapshot: Snapshot) -> list[Data]:
    return [{**finding(value), "until": snooze.until, "reason": snooze.reason} for value, snooze in snapshot.snoozed]


def project(snapshot: Snapshot, value: Project) -> Data:
    return {
        "name": value.name,
        "folder": value.folder,
        "repo": value.repo,
        "queue": _or_null(_queue_row, value.row),
        "next": _or_null(_next, snapshot.next_in(value)),
        "git": _git(snapshot, value),
    }


def _next(value: NextUp) -> Data:
    return {"text": value.text or None, "source": value.source}


def queue(snapshot: Snapshot) -> list[Data]:
    best = [entry.project for entry in recommended(snapshot.queue, snapshot.next_up)]
    return [{**project(snapshot, entry.project), "recommended": entry.project in best} for entry in snapshot.next_up]


def _recommended(snapshot: Snapshot) -> list[Data]:
    best = recommended(snapshot.queue, snapshot.next_up)
    return [{"project": entry.project.name, "next": entry.text, "source": entry.source} for entry in best]


def named_row(value: QueueRow) -> Data:
    return {"project": value.project, **_queue_row(value)}


def _queue_row(value: QueueRow) -> Data:
    return {"next": value.next, "impact": value.impact, "dependency": value.dependency, "ref": value.ref}


def _git(snapshot: Snapshot, value: Project) -> Data | None:
    if value.repo is None:
        return None
    repo = snapshot.repos.get(value.repo)
    if repo is None:
        return None
    if isinstance(repo, Unreadable):
        return {"could_not_look": repo.why}
    from_here = repo.seen_from(snapshot.tree_here)
    return {
        "branch": from_here.branch,
        "dirty": repo.dirty,
        "shape": repo.shape,
        "unpushed": repo.refs.unpushed_count,
        "has_remote": bool(repo.refs.remotes),
        "stashes": len(repo.refs.stashes),
        "last_commit": _or_null(commit, from_here.last_commit),
        "worktrees": [{"path": tree.path, "branch": tree.branch or None, "dirty": tree.dirty} for tree in repo.trees],
    }


def project_files(value: ProjectFiles) -> Data:
    return {
        "todo": [{"line": step.line, "text": step.text} for step in value.todo.open_steps],
        "todo_not_read": value.todo.not_read or None,
        "board": value.board or None,
        "status": value.status._asdict() if value.status else None,
        "hazards": [hazard._asdict() for hazard in value.hazards.found],
    }


def project_brief(snapshot: Snapshot, value: Project, files: ProjectFiles) -> Data:
    last = last_on(value, snapshot.log, snapshot.sessions)
    return {
        **project(snapshot, value),
        "last_session": _or_null(row, last),
        "in_flight": list(map(note, notes_of(snapshot, value))),
        "left_off": _or_null(left_off, snapshot.left_off),
        **project_files(files),
        "findings": list(map(finding, findings_of(snapshot, value))),
        "recommended": first_thing(snapshot, value),
    }


def hooks(health: HookHealth) -> Data:
    return {
        "answer": health.verdict.answer.value,
        "reason": health.verdict.reason,
        "not_installed": health.absent,
        "notes": health.notes,
    }


def rule(value: Rule, fired: float | None) -> Data:
    fields = value._asdict()
    del fields["starts"]
    return {**fields, "last_fired": moment(fired)}


def receipt(value: Receipt) -> Data:
    fields = value._asdict()
    del fields["key"]
    return {**fields, "agent": value.agent or None, "at": moment(value.at)}


def headline(snapshot: Snapshot) -> Data:
    return {
        "now": moment(snapshot.now),
        "hooks": {name: hooks(health) for name, health in snapshot.hooks.items()},
        "last_session": ended_session(snapshot.ended[0]) if snapshot.ended else None,
        "last_wrap": _or_null(row, snapshot.log.last_wrap()),
        "open_sessions": list(map(session, snapshot.live)),
        "unwrapped": [_unwrapped(entry, work) for entry, work in snapshot.unwrapped],
        "git": repos.totals(snapshot)._asdict(),
        "in_flight": list(map(note, snapshot.notes)),
        "scope": snapshot.agreement.scope or None,
        "always": snapshot.agreement.orders,
        "problems": list(map(problem, snapshot.problems)),
    }


def _unwrapped(entry: EndedSession, work: Work) -> Data:
    commits = [{**commit(value), "repo": repo} for repo, value in work.commits]
    return {**ended_session(entry), "commits": commits}


def brief(snapshot: Snapshot) -> Data:
    return {
        **headline(snapshot),
        "left_off": _or_null(left_off, snapshot.left_off),
        "projects": [project(snapshot, value) for value in snapshot.project_index.projects],
        "recommended": _recommended(snapshot),
        "issues": [
            {"issue": str(issue), "state": cached.state or None, "checked": moment(cached.at or None)}
            for issue, cached in snapshot.issue_states.items()
        ],
        "state": _tier_sizes(snapshot),
        **rot(snapshot),
        "nudge": snapshot.agreement.nudge or None,
    }


def _tier_sizes(snapshot: Snapshot) -> Data:
    memory_files = None
    if snapshot.memory and not snapshot.memory.why_unreadable:
        memory_files = len(snapshot.memory.times)
    l0_lines = snapshot.agreement.l0[0].lines
    global_rules = [value for value in snapshot.agreement.rules if not value.repo]
    return {
        "memory_files": memory_files,
        "l0_lines": l0_lines if isinstance(l0_lines, int) else None,
        "l0_budget": L0_BUDGET,
        "l1_files": len(global_rules),
    }


def wrapped(value: Wrapped) -> Data:
    return {
        "row": row(value.row),
        "session": value.session.id if value.session else None,
        "clean": None if value.earlier else value.clean,
        "checks": [{"result": check.result, "text": check.text} for check in value.checks],
        "replaced": _or_null(row, value.replaced),
        "active_project": value.active,
        "queued": _or_null(named_row, value.queued),
        "cleared": list(map(note, value.cleared)),
    }
