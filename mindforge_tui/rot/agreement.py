"""R5 and R10: is the agreement small enough, and does it reach the assistant?"""

from collections.abc import Iterator

from mindforge_tui.agreement.tiers import L0_BUDGET
from mindforge_tui.base.paths import short
from mindforge_tui.base.verdict import Answer, Unreadable
from mindforge_tui.rot.finding import Facts, Finding, Mend


def l0_fits(facts: Facts) -> Iterator[Finding]:
    file, lines = facts.agreement.l0_file, facts.agreement.l0_lines
    if isinstance(lines, Unreadable):
        message = f"no L0 at {short(file, facts.home)} that can be read: {lines.why}"
        yield Finding("R5", "L0", message, Mend("Make it readable."), unknown=True)
    elif lines and lines > L0_BUDGET:
        mend = Mend("Move what has exceptions down to a rule file or a project.", "edit", str(file))
        message = f"L0 is {lines} lines, {lines - L0_BUDGET} over its budget of {L0_BUDGET}"
        yield Finding("R5", "L0", message, mend, (short(file, facts.home),), token="L0 is 0 lines")


def hooks_run(facts: Facts) -> Iterator[Finding]:
    if (hooks := facts.hooks) is None:
        return
    answer, reason = hooks.verdict
    edit = Mend("Correct the settings file.", "edit", str(hooks.file))
    cost = ("Without them the assistant gets no briefing, and sessions leave no row.",)
    if answer is Answer.UNKNOWN:
        yield Finding("R10", "hooks", f"hooks could not be checked: {reason}", edit, unknown=True)
    elif answer is Answer.NO and reason.startswith("NOT INSTALLED"):
        mend = edit if hooks.broken else Mend("Install them: `mindforge hooks --install`.", "hooks")
        yield Finding("R10", "hooks", f"hooks {reason}", mend, cost, token="hooks NOT INSTALLED")
    elif answer is Answer.NO:
        yield Finding("R10", "hooks", reason, edit, cost, token="all hooks disabled")
