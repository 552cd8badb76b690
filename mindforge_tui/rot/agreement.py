"""R5, R10 and R13 to R18: is the agreement small and true, and does it reach the assistant?"""

from collections.abc import Callable, Iterator
from pathlib import Path

from mindforge_tui.assistants.clients.claude import CLAUDE
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.base.verdict import Answer
from mindforge_tui.rot.audit.flaw import Flaw, secret_flaw
from mindforge_tui.rot.finding import Facts, Finding, Mend
from mindforge_tui.rules.tiers import L0_BUDGET
from mindforge_tui.system import clock
from mindforge_tui.system.paths import short


def l0_fits(facts: Facts) -> Iterator[Finding]:
    for file, lines in facts.agreement.l0:
        name = short(file, facts.home)
        if isinstance(lines, Unreadable):
            message = f"no L0 at {name} that can be read: {lines.why}"
            yield Finding("R5", name, message, Mend("Make it readable."), unknown=True)
        elif lines and lines > L0_BUDGET:
            mend = Mend("Move what has exceptions down to a rule file or a project.", "edit", str(file))
            which = "" if file.name == "CLAUDE.md" else f" ({name})"
            message = f"L0 is {lines} lines, {lines - L0_BUDGET} over its budget of {L0_BUDGET}{which}"
            yield Finding("R5", name, message, mend, (name,), token="L0 is 0 lines")
    if (orders := facts.agreement.order_count) > (most := facts.settings.always_max):
        mend = Mend("Give some of them triggers instead: `mindforge rules add`.")
        evidence = ("Each line of always.txt and each `always` rule is an order.",)
        yield Finding("R5", "orders", f"L0 has {orders} standing orders, over its budget of {most}", mend, evidence)


def hooks_run(facts: Facts) -> Iterator[Finding]:
    for name, hooks in facts.hooks.items():
        answer, reason = hooks.verdict
        title = assistant(name).title
        whose = "" if name == CLAUDE.name else f"{title} "
        edit = Mend("Correct the settings file.", "edit", str(hooks.file))
        cost = (f"Without them {title} gets no briefing or rules, and its sessions leave no row.",)
        if answer is Answer.UNKNOWN:
            yield Finding("R10", name, f"{whose}hooks could not be checked: {reason}", edit, unknown=True)
        elif answer is Answer.NO and not hooks.switched_off:
            install = Mend(f"Install them: `mindforge hooks --install --agent {name}`.", "hooks", name)
            token = f"{whose}hooks NOT INSTALLED"
            yield Finding("R10", name, f"{whose}hooks {reason}", edit if hooks.broken else install, cost, token=token)
        elif answer is Answer.NO:
            yield Finding("R10", name, f"{whose}{reason}", edit, cost, token=f"{whose}all hooks disabled")


def hooks_are_heard(facts: Facts) -> Iterator[Finding]:
    for name, active, since in facts.missed_hooks:
        title = assistant(name).title
        if isinstance(active, Unreadable):
            message = f"cannot tell whether {title} ran without our hooks: {active.why}"
            yield Finding(
                "R16", name, message, Mend("See `mindforge status`.", "command", "mindforge status"), unknown=True
            )
            continue
        advice = f"Restart {title}: a session keeps the hooks that it began with."
        if assistant(name).waits_for_trust:
            advice += f" Note: it {assistant(name).waits_for_trust}."
        evidence = (
            f"its newest transcript: {clock.stamp(active)}",
            f"our hooks last ran or were installed: {clock.stamp(since)}",
        )
        mend = Mend(advice, "command", "mindforge status")
        yield Finding("R16", name, f"{title} has been running while our hooks were silent", mend, evidence)


def audited(rule: str) -> Callable[[Facts], Iterator[Finding]]:
    """The audit has done the reading; this only words what it found."""

    def findings(facts: Facts) -> Iterator[Finding]:
        for top, flaws in facts.audits.items():
            yield from (_finding(facts, top, flaw) for flaw in flaws if flaw.rule == rule)

    return findings


def memory_has_no_secrets(facts: Facts) -> Iterator[Finding]:
    for memory in filter(None, (facts.memory, *facts.project_memories)):
        for note in memory.secrets:
            yield _finding(facts, memory.project, secret_flaw(str(memory.folder / note.name), note.secrets))


def _finding(facts: Facts, top: Path | None, flaw: Flaw) -> Finding:
    file, project = Path(flaw.file), facts.project_index.name_of(top)
    name = str(Path(project, file.relative_to(top))) if top and file.is_relative_to(top) else short(file, facts.home)
    place = f"{name}:{flaw.line}" if flaw.line else name
    return Finding(
        flaw.rule,
        f"{name} {flaw.kind}",
        f"{place} {flaw.what}",
        Mend(flaw.advice, "edit", flaw.file, flaw.line) if file.suffix else Mend(flaw.advice, "ask"),
        flaw.evidence,
        repo=top,
        project=project,
        unknown=flaw.unknown,
        token=name,
        headline=f"{Path(project, file.name)} {flaw.what}",
    )
