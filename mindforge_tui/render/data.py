"""The `--json` forms. Programs rely on these keys: add to them, never rename."""

from datetime import datetime
from typing import Any

from mindforge_tui.actions.wrap import Wrapped
from mindforge_tui.assistants.health import HookHealth
from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.delivery.receipts import Receipt
from mindforge_tui.projects.commits import Commit
from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.project_files import ProjectFiles
from mindforge_tui.render import repos
from mindforge_tui.render.project import findings_of, first_thing, notes_of
from mindforge_tui.rot.finding import Finding
from mindforge_tui.rules.rules import Rule
from mindforge_tui.rules.tiers import L0_BUDGET
from mindforge_tui.sessions.ended import EndedSession, last_on
from mindforge_tui.sessions.log import LogRow
from mindforge_tui.sessions.session import Session
from mindforge_tui.sessions.wip import WipNote
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock

Data = dict[str, Any]


def moment(when: float | None) -> str | None:
    return None if when is None else datetime.fromtimestamp(when).astimezone().isoformat(timespec="seconds")


def row(value: LogRow) -> Data:
    return value._asdict()


def ended_session(entry: EndedSession) -> Data:
    return {
        **row(entry.row),
        "minutes": int(entry.seconds // clock.MINUTE),
        "session": entry.session.id if entry.session else None,
        "project": entry.session.project if entry.session else None,
    }


def session(value: Session) -> Data:
    return {
        "id": value.id,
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


def note(value: WipNote) -> Data:
    where = {"session": value.session or None, "project": value.project, "branch": value.branch or None}
    return {"text": value.text, "written": moment(value.written), **where}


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
        "escalated": value.escalated,
        "evidence": value.evidence,
        "mend": value.mend._asdict(),
    }


def problem(value: Problem) -> Data:
    return {"file": value.where, "line": value.line or None, "message": value.what}


def rot(snapshot: Snapshot) -> Data:
    return {
        "findings": list(map(finding, snapshot.findings)),
        "snoozed": [{**finding(f), "until": snooze.until, "reason": snooze.reason} for f, snooze in snapshot.snoozed],
        "problems": list(map(problem, snapshot.problems)),
    }


def project(snapshot: Snapshot, value: Project) -> Data:
    queued = value.row and dict(zip(("next", "impact", "dependency", "ref"), value.row[1:5], strict=True))
    return {
        "name": value.name,
        "folder": value.folder,
        "repo": value.repo,
        "queue": queued,
        "git": _git(snapshot, value),
    }


def _git(snapshot: Snapshot, value: Project) -> Data | None:
    repo = snapshot.repos.get(value.repo) if value.repo else None
    if repo is None:
        return None
    if isinstance(repo, Unreadable):
        return {"could_not_look": repo.why}
    return {
        "branch": repo.branch,
        "dirty": repo.dirty,
        "shape": repo.shape,
        "unpushed": repo.refs.unpushed_count,
        "has_remote": bool(repo.refs.remotes),
        "stashes": len(repo.refs.stashes),
        "last_commit": repo.refs.last and commit(repo.refs.last),
        "worktrees": [{"path": tree.path, "branch": tree.branch or None, "dirty": tree.dirty} for tree in repo.trees],
    }


def project_files(value: ProjectFiles) -> Data:
    return {
        "todo": [{"line": step.line, "text": step.text} for step in value.todo.open_steps],
        "board": value.board or None,
        "status": value.status and value.status._asdict(),
        "hazards": [hazard._asdict() for hazard in value.hazards.found],
    }


def project_brief(snapshot: Snapshot, value: Project, read: ProjectFiles) -> Data:
    last = last_on(value, snapshot.log, snapshot.sessions)
    return {
        **project(snapshot, value),
        "last_session": last and row(last),
        "in_flight": list(map(note, notes_of(snapshot, value))),
        **project_files(read),
        "findings": list(map(finding, findings_of(snapshot, value))),
        "recommended": first_thing(snapshot, value),
    }


def hooks(health: HookHealth) -> Data:
    answer, reason = health.verdict
    return {"answer": answer.value, "reason": reason, "not_installed": health.absent, "notes": health.notes}


def rule(value: Rule, fired: float | None) -> Data:
    shown = {name: field for name, field in value._asdict().items() if name != "starts"}
    return {**shown, "last_fired": moment(fired)}


def receipt(value: Receipt) -> Data:
    shown = {name: field for name, field in value._asdict().items() if name != "key"}
    return {**shown, "agent": value.agent or None, "at": moment(value.at)}


def headline(snapshot: Snapshot) -> Data:
    last_wrap = snapshot.log.last_wrap()
    return {
        "now": moment(snapshot.now),
        "hooks": {name: hooks(health) for name, health in snapshot.hooks.items()},
        "last_session": ended_session(snapshot.past[0]) if snapshot.past else None,
        "last_wrap": last_wrap and row(last_wrap),
        "open_sessions": list(map(session, snapshot.live)),
        "unwrapped": [
            {**ended_session(entry), "commits": [{**commit(made), "repo": repo} for repo, made in work.commits]}
            for entry, work in snapshot.unwrapped
        ],
        "git": repos.totals(snapshot)._asdict(),
        "in_flight": list(map(note, snapshot.notes)),
        "scope": snapshot.agreement.scope or None,
        "always": snapshot.agreement.orders,
        "problems": list(map(problem, snapshot.problems)),
    }


def brief(snapshot: Snapshot) -> Data:
    l0, memory = snapshot.agreement.l0[0].lines, snapshot.memory
    return {
        **headline(snapshot),
        "projects": [project(snapshot, each) for each in snapshot.project_index.projects],
        "recommended": [{"project": each.project, "next": each.next} for each in snapshot.queue.recommended()],
        "issues": [
            {"issue": str(issue), "state": heard.state or None, "checked": moment(heard.at or None)}
            for issue, heard in snapshot.heard.items()
        ],
        "state": {
            "memory_files": len(memory.times) if memory and not memory.why_unreadable else None,
            "l0_lines": l0 if isinstance(l0, int) else None,
            "l0_budget": L0_BUDGET,
            "l1_files": sum(not each.repo for each in snapshot.agreement.rules),
        },
        **rot(snapshot),
        "nudge": snapshot.agreement.nudge or None,
    }


def wrapped(value: Wrapped) -> Data:
    return {
        "row": row(value.row),
        "session": value.session.id if value.session else None,
        "clean": None if value.earlier else value.clean,
        "checks": [{"result": check.result, "text": check.text} for check in value.checks],
        "replaced": value.replaced and row(value.replaced),
        "active_project": value.active,
        "cleared": list(map(note, value.cleared)),
    }
