"""`rot`: the findings, and snoozing them."""

import sys

from mindforge_tui.base.errors import BadInput
from mindforge_tui.commands.invocation import Caller, Invocation
from mindforge_tui.render import data
from mindforge_tui.render.findings import rot_lines, snoozed_lines
from mindforge_tui.render.lines import line
from mindforge_tui.rot import snoozes
from mindforge_tui.rot.finding import Finding
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.snapshot.settle import collect


def rot(invocation: Invocation) -> None:
    add = invocation.parser.add_argument
    add("--timings", action="store_true", help="say on stderr how long each step took")
    add(
        "--snooze",
        nargs=2,
        metavar=("RULE", "SUBJECT"),
        help="put off a finding: its code, such as R3 (work that could be lost), and its subject or project",
    )
    add("--reason", default="", help="why; a snooze needs one")
    add("--days", type=int, default=snoozes.DEFAULT_DAYS, help="for how long (default: %(default)s; 0 for good)")
    add("--snoozed", action="store_true", help="list the snoozed findings")
    add("--wake", nargs=2, metavar=("RULE", "SUBJECT"), help="end a snooze")
    options = invocation.parse()
    about_snoozes = options.snooze or options.wake or options.snoozed
    snapshot = collect(invocation.config, ask_github=not about_snoozes)

    if options.snooze:
        rule, subject = options.snooze
        _snooze(invocation, snapshot, rule, subject, options.reason, options.days or None)
    elif options.wake:
        rule, subject = options.wake
        _wake(invocation, snapshot, rule, subject)
    elif options.snoozed:
        lines = snoozed_lines(snapshot.snoozed) or [line("  nothing snoozed")]
        invocation.console.report(lines, data.snoozed(snapshot))
    else:
        invocation.console.report(rot_lines(snapshot), data.rot(snapshot))
    if options.timings or invocation.config.env.get("MF_TIMINGS"):
        for label, seconds in snapshot.timings.items():
            print(f"timing\t{label} {seconds * 1000:.0f} ms", file=sys.stderr)


def _snooze(caller: Caller, snapshot: Snapshot, rule: str, subject: str, reason: str, days: int | None) -> None:
    asleep = [finding for finding, _ in snapshot.snoozed]
    chosen = _named([*snapshot.findings, *asleep], rule, subject)
    made = [(finding, snoozes.snooze(caller.config, finding, reason, days)) for finding in chosen]
    caller.console.report(snoozed_lines(made), [snooze._asdict() for _, snooze in made])


def _wake(caller: Caller, snapshot: Snapshot, rule: str, subject: str) -> None:
    asleep = [finding for finding, _ in snapshot.snoozed]
    chosen = _named(asleep, rule, subject)
    for finding, snooze in snapshot.snoozed:
        if finding in chosen:
            snoozes.wake(caller.config, snooze)
    lines = [line(f"awake: {finding.rule}  {finding.message}") for finding in chosen]
    caller.console.report(lines, list(map(data.finding, chosen)))


def _named(findings: list[Finding], rule: str, subject: str) -> list[Finding]:
    of_rule = [finding for finding in findings if finding.rule == rule.upper()]
    chosen = [finding for finding in of_rule if subject in (finding.subject, finding.project)]
    if chosen:
        return chosen
    message = f'no finding is {rule} "{subject}"'
    if findings:
        message += "; there is " + ", ".join(f'{finding.rule} "{finding.subject}"' for finding in of_rule or findings)
    raise BadInput(message)
