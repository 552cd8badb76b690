"""R5, R10 and R13 to R18: is the agreement small and true, and does it reach the assistant?"""

from collections.abc import Callable, Iterator
from pathlib import Path

from mindforge_tui.assistants.clients.claude import CLAUDE
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.base.verdict import Answer
from mindforge_tui.rot.audit.file_finding import FileFinding, secret_finding
from mindforge_tui.rot.finding import Facts, Finding, Mend
from mindforge_tui.rules.tiers import L0_BUDGET
from mindforge_tui.system import clock
from mindforge_tui.system.paths import project_name, short


def l0_fits(facts: Facts) -> Iterator[Finding]:
    l0 = "L0" if facts.recites else "the always loaded L0"
    for file in facts.agreement.l0:
        name = short(file.path, facts.home)
        if isinstance(file.lines, Unreadable):
            message = f"no L0 at {name} that can be read: {file.lines.why}"
            if not facts.recites:
                message += " (L0 is the file that is always loaded)"
            yield Finding("R5", name, message, Mend("Make it readable."), unknown=True)
        elif file.lines and file.lines > L0_BUDGET:
            message = f"{l0} is {file.lines} lines, {file.lines - L0_BUDGET} over its budget of {L0_BUDGET}"
            if file.path.name != "CLAUDE.md":
                message += f" ({name})"
            advice = "Move what has exceptions down to a rule file or a project."
            if file.names_paths:
                advice += f" In a project, `mindforge rules split {name}` offers to move what concerns its paths."
            mend = Mend(advice, "edit", str(file.path))
            yield Finding("R5", name, message, mend, evidence=(name,), token="L0 is 0 lines")
    orders = facts.agreement.order_count
    if orders > facts.settings.always_max:
        excess = f"has {orders} standing orders, over its budget of {facts.settings.always_max}"
        project = project_name(facts.agreement.fullest_place)
        if project:
            excess += f" (in {project})"
        mend = Mend("Give some of them triggers instead: `mindforge rules add`.")
        evidence = ("Each line of always.txt and each `always` rule is an order.",)
        yield Finding("R5", "orders", f"{l0} {excess}", mend, evidence, token=f"L0 {excess}")


def hooks_run(facts: Facts) -> Iterator[Finding]:
    for name, hooks in facts.hooks.items():
        answer = hooks.verdict.answer
        reason = hooks.verdict.reason
        title = assistant(name).title
        whose = "" if name == CLAUDE.name else f"{title} "
        edit = Mend("Correct the settings file.", "edit", str(hooks.file))
        cost = (f"Without them {title} gets no briefing or rules, and its sessions leave no row.",)
        if answer is Answer.UNKNOWN:
            yield Finding("R10", name, f"{whose}hooks could not be checked: {reason}", edit, unknown=True)
        elif answer is Answer.NO and hooks.switched_off:
            yield Finding("R10", name, f"{whose}{reason}", edit, cost, token=f"{whose}all hooks disabled")
        elif answer is Answer.NO:
            install = Mend(f"Install them: `mindforge hooks --install --agent {name}`.", "hooks", name)
            mend = edit if hooks.broken else install
            yield Finding("R10", name, f"{whose}hooks {reason}", mend, cost, token=f"{whose}hooks NOT INSTALLED")


def hooks_are_heard(facts: Facts) -> Iterator[Finding]:
    for missed in facts.missed_hooks:
        client = assistant(missed.assistant)
        if isinstance(missed.active, Unreadable):
            message = f"cannot tell whether {client.title} ran without our hooks: {missed.active.why}"
            mend = Mend("See `mindforge status`.", "command", "mindforge status")
            yield Finding("R16", missed.assistant, message, mend, unknown=True)
            continue
        message = f"{client.title} has been running while our hooks were silent"
        advice = f"Restart {client.title}: a session keeps the hooks that it began with."
        if client.waits_for_trust:
            advice += f" Note: it {client.waits_for_trust}."
        evidence = (
            f"its newest transcript: {clock.stamp(missed.active)}",
            f"our hooks last ran or were installed: {clock.stamp(missed.since)}",
        )
        yield Finding("R16", missed.assistant, message, Mend(advice, "command", "mindforge status"), evidence)


def audited(rule: str) -> Callable[[Facts], Iterator[Finding]]:
    """The audit has done the reading; this only words what it found."""

    def findings(facts: Facts) -> Iterator[Finding]:
        for top, audit in facts.audits.items():
            for in_file in audit:
                if in_file.rule == rule:
                    yield _finding(facts, top, in_file)

    return findings


def memory_has_no_secrets(facts: Facts) -> Iterator[Finding]:
    for memory in facts.memories:
        for note in memory.secrets:
            yield _finding(facts, memory.project, secret_finding(memory.folder / note.name, note.secrets))


def _finding(facts: Facts, top: Path | None, in_file: FileFinding) -> Finding:
    file = Path(in_file.file)
    project = facts.project_index.name_of(top)
    name = short(file, facts.home)
    if top and file.is_relative_to(top):
        name = str(Path(project, file.relative_to(top)))
    place = f"{name}:{in_file.line}" if in_file.line else name
    mend = Mend(in_file.advice, "edit", in_file.file, in_file.line)
    if not file.suffix:  # a folder, so there is nothing to open
        mend = Mend(in_file.advice, "ask")
    return Finding(
        rule=in_file.rule,
        subject=f"{name} {in_file.kind}",
        message=f"{place} {in_file.what}",
        mend=mend,
        evidence=in_file.evidence,
        repo=top,
        project=project,
        unknown=in_file.unknown,
        token=name,
        headline=f"{Path(project, file.name)} {in_file.what}",
    )
