"""`drift`: log a slip, or see them all."""

from mindforge_tui.actions.drift import note_drift, rules_that_can_slip
from mindforge_tui.base.errors import BadInput
from mindforge_tui.commands.invocation import Caller, Invocation
from mindforge_tui.drift.report import dismiss, read_report
from mindforge_tui.history.pushback_rates import read_pushback_rates
from mindforge_tui.render import drift as render
from mindforge_tui.render.lines import blocks, line
from mindforge_tui.render.pushback import pushback_data, pushback_lines
from mindforge_tui.text.text import count


def drift(invocation: Invocation) -> None:
    invocation.parser.usage = "%(prog)s [--rule NAME] WORDS ...\n       %(prog)s --report\n       %(prog)s --dismiss ID"
    add = invocation.parser.add_argument
    add("--rule", metavar="NAME", default="", help="the rule that slipped")
    add("--report", action="store_true", help="notes, corrections, refusals and tone alerts, by rule, project and week")
    add("--dismiss", metavar="ID", help="that was no correction, or needs no rule")
    options, words = invocation.parse_with_words(options_are_words=True)
    if words and (options.report or options.dismiss):
        raise BadInput("--report and --dismiss take no words; put -- before a note that has one of them")
    if options.dismiss:
        _dismiss(invocation, options.dismiss)
    elif options.report:
        _report(invocation)
    else:
        log_slip(invocation, " ".join(words), options.rule)


def log_slip(caller: Caller, text: str, rule: str) -> None:
    total = note_drift(caller.config, text, rule)
    caller.console.report([line(f"logged. {count(total, 'drift note')} so far.")], {"logged": True, "notes": total})


def _dismiss(caller: Caller, group_id: str) -> None:
    group = read_report(caller.config).group(group_id)
    dismiss(caller.config, group)
    caller.console.report([line(f"dismissed: {group.last.text}")], {"dismissed": len(group.slips)})


def _report(caller: Caller) -> None:
    config = caller.config
    rules = rules_that_can_slip(config)
    report = read_report(config)
    lines = render.report_lines(report, rules, config.now(), caller.console.text_style)
    data = render.report_data(report, rules, config.now())
    rates = read_pushback_rates(config)
    if rates.total.prompts and not report.slips and not report.problems:
        lines = []  # "No drift yet" would gainsay what follows
    caller.console.report(blocks(lines, pushback_lines(rates)), {**data, "pushback": pushback_data(rates)})
