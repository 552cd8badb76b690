"""R5 and R10: is the agreement small enough, and does it reach the assistant?"""

from collections.abc import Iterator

from mindforge_tui.agreement.tiers import L0_BUDGET
from mindforge_tui.assistants import claude
from mindforge_tui.assistants.table import assistant
from mindforge_tui.base.paths import short
from mindforge_tui.base.verdict import Answer, Unreadable
from mindforge_tui.rot.finding import Facts, Finding, Mend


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
        title = assistant(name).TITLE
        whose = "" if name == claude.NAME else f"{title} "
        edit = Mend("Correct the settings file.", "edit", str(hooks.file))
        cost = (f"Without them {title} gets no briefing or rules, and its sessions leave no row.",)
        if answer is Answer.UNKNOWN:
            yield Finding("R10", name, f"{whose}hooks could not be checked: {reason}", edit, unknown=True)
        elif answer is Answer.NO and reason.startswith("NOT INSTALLED"):
            install = Mend(f"Install them: `mindforge hooks --install --agent {name}`.", "hooks", name)
            token = f"{whose}hooks NOT INSTALLED"
            yield Finding("R10", name, f"{whose}hooks {reason}", edit if hooks.broken else install, cost, token=token)
        elif answer is Answer.NO:
            yield Finding("R10", name, f"{whose}{reason}", edit, cost, token=f"{whose}all hooks disabled")
