"""`drift`: log a slip, or see them all."""

from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.commands.invocation import Invocation
from mindforge_tui.drift.log import log_drift
from mindforge_tui.drift.report import dismiss, read_report
from mindforge_tui.projects.locate import project_of
from mindforge_tui.render import drift as render
from mindforge_tui.render.lines import line
from mindforge_tui.rules.tiers import read_agreement
from mindforge_tui.sessions.current import current_session_id
from mindforge_tui.text.text import some


def drift(invocation: Invocation) -> None:
    invocation.parser.usage = "%(prog)s [--rule NAME] WORDS ...\n       %(prog)s --report\n       %(prog)s --dismiss ID"
    add = invocation.parser.add_argument
    add("--rule", metavar="NAME", default="", help="the rule that slipped")
    add("--report", action="store_true", help="notes, corrections, refusals and tone alerts, by rule, project and week")
    add("--dismiss", metavar="ID", help="that was no correction, or needs no rule")
    options, words = invocation.parse_with_words(options_are_words=True)
    config = invocation.config
    if words and (options.report or options.dismiss):
        raise BadInput("--report and --dismiss take no words; put -- before a note that has one of them")
    rules = read_agreement(config, filter(None, [project_of(config.cwd)])).rules if options.rule or not words else ()
    if options.dismiss:
        dismiss(config, group := read_report(config).group(options.dismiss))
        invocation.console.report([line(f"dismissed: {group.last.text}")], {"dismissed": len(group.slips)})
    elif options.report:
        report = read_report(config)
        lines = render.report_lines(report, rules, config.now(), invocation.console.text_style)
        invocation.console.report(lines, render.report_data(report, rules, config.now()))
    elif options.rule and options.rule not in (names := [rule.name for rule in rules]):
        raise BadInput(f"there is no rule {options.rule}" + (f"; there are {some(names, 20)}" if names else ""))
    else:
        try:
            total = log_drift(config, " ".join(words), options.rule, current_session_id(config))
        except BadInput:
            raise
        except Failure as failure:
            raise Failure(f"drift NOT logged: {failure}") from failure
        invocation.console.report([line(f"logged. {total} drift note(s) so far.")], {"logged": True, "notes": total})
