"""`rot`: the findings, and snoozing them."""

import sys

from mindforge_tui.base.errors import BadInput
from mindforge_tui.commands.invocation import Invocation
from mindforge_tui.render import data
from mindforge_tui.render.findings import rot_lines, snoozed_lines
from mindforge_tui.render.lines import line
from mindforge_tui.rot import snoozes
from mindforge_tui.rot.finding import Finding
from mindforge_tui.snapshot.settle import collect


def rot(invocation: Invocation) -> None:
    add = invocation.parser.add_argument
    add("--timings", action="store_true", help="say on stderr how long each step took")
    add("--snooze", nargs=2, metavar=("RULE", "SUBJECT"), help="put off a finding; SUBJECT may be its project")
    add("--reason", default="", help="why; a snooze needs one")
    add("--days", type=int, default=snoozes.DEFAULT_DAYS, help="for how long (default: %(default)s; 0 for good)")
    add("--snoozed", action="store_true", help="list the snoozed findings")
    add("--wake", nargs=2, metavar=("RULE", "SUBJECT"), help="end a snooze")
    options = invocation.parse()
    config, console = invocation.config, invocation.console
    snapshot = collect(config, ask_github=not (options.snooze or options.wake or options.snoozed))

    if options.snooze:
        everything = [*snapshot.findings, *(finding for finding, _ in snapshot.snoozed)]
        chosen = _named(everything, *options.snooze)
        made = [(f, snoozes.snooze(config, f, options.reason, options.days or None)) for f in chosen]
        console.report(snoozed_lines(made), [snooze._asdict() for _, snooze in made])
    elif options.wake:
        chosen = _named([finding for finding, _ in snapshot.snoozed], *options.wake)
        for finding, snooze in snapshot.snoozed:
            if finding in chosen:
                snoozes.wake(config, snooze)
        console.report([line(f"awake: {f.rule}  {f.message}") for f in chosen], list(map(data.finding, chosen)))
    elif options.snoozed:
        console.report(snoozed_lines(snapshot.snoozed) or [line("  nothing snoozed")], data.rot(snapshot)["snoozed"])
    else:
        console.report(rot_lines(snapshot), data.rot(snapshot))
    if options.timings or config.env.get("MF_TIMINGS"):
        for label, seconds in snapshot.timings.items():
            print(f"timing\t{label} {seconds * 1000:.0f} ms", file=sys.stderr)


def _named(findings: list[Finding], rule: str, subject: str) -> list[Finding]:
    of_rule = [finding for finding in findings if finding.rule == rule.upper()]
    if chosen := [finding for finding in of_rule if subject in (finding.subject, finding.project)]:
        return chosen
    known = ", ".join(f'{finding.rule} "{finding.subject}"' for finding in of_rule or findings)
    raise BadInput(f'no finding is {rule} "{subject}"' + (f"; there is {known}" if known else ""))
