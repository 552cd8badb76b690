"""`rules promote`, `demote` and `undo`."""

import argparse
from collections.abc import Sequence
from typing import NamedTuple

from mindforge_tui.actions import promote as moving
from mindforge_tui.actions.promote import Demotion, find_order, orders_in, triggers_for
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.commands.invocation import Caller, ask, is_interactive
from mindforge_tui.drift.report import SlipGroup, read_report, slip_id
from mindforge_tui.drift.slips import Slip
from mindforge_tui.render.lines import Line, line
from mindforge_tui.rules.places import unknown_projects
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.rule_edits import new_rule
from mindforge_tui.rules.rule_files import as_requirement, split_commas
from mindforge_tui.rules.rules import PROJECT_FOLDER, global_folder, rules_in_reach
from mindforge_tui.rules.tiers import Agreement, read_agreement
from mindforge_tui.suggestions.inbox import recount
from mindforge_tui.text.text import cut, one_line


class _Promotion(NamedTuple):
    before: Rule | None  # None for a new rule
    after: Rule
    slips: tuple[Slip, ...]  # those that it answers


def rule_from_options(caller: Caller, options: argparse.Namespace, name: str) -> Rule:
    """A new rule, without its text."""
    if options.project:
        rule = new_rule(caller.repo_top() / PROJECT_FOLDER, "project", name)
    else:
        rule = new_rule(global_folder(caller.config), "global", name)
    return _with_options(rule, options)


def _with_options(rule: Rule, options: argparse.Namespace) -> Rule:
    """They add to what the rule has."""
    if options.everywhere and options.projects:
        raise BadInput("give --projects or --everywhere, not both")
    projects = _added(rule.projects, _split_each(options.projects))
    return rule._replace(
        always=rule.always or options.always,
        triggers=_added(rule.triggers, _split_each(options.trigger)),
        paths=_added(rule.paths, _split_each(options.path)),
        commands=_added(rule.commands, options.command),
        deny_commands=_added(rule.deny_commands, options.deny_command),
        deny_paths=_added(rule.deny_paths, _split_each(options.deny_path)),
        deny_reply=_added(rule.deny_reply, options.deny_reply),
        require=tuple(dict.fromkeys((*rule.require, *map(as_requirement, options.require)))),
        require_edit=_added(rule.require_edit, _split_each(options.require_edit)),
        after=_added(rule.after, _split_each(options.after)),
        before=_added(rule.before, options.before),
        guard=options.guard or rule.guard,
        projects=() if options.everywhere else projects,
    )


def warn_of_unknown_projects(caller: Caller, rule: Rule) -> None:
    """It is no refusal: the project may not have been cloned yet."""
    for problem in unknown_projects(caller.config, [rule]):
        caller.warn(problem.what)


def _added(present: Sequence[str], more: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*present, *more)))


def _split_each(values: list[str]) -> list[str]:
    return [part for value in values for part in split_commas(value)]


def promote(caller: Caller, options: argparse.Namespace, words: list[str]) -> int:
    if not words:
        raise BadInput("give a rule's name, or a correction's id from `mindforge drift --report`")
    before, after, slips = _promotion(caller, options, words)
    agreement = read_agreement(caller.config)
    down = None
    if options.demote:
        order = find_order(agreement, options.demote)
        down = Demotion(order, triggers_for(order))
    elif moving.needs_room(caller.config, agreement, before, after):
        if not is_interactive() or caller.console.as_json:
            caller.warn(
                "L0 is full (L0 is what is always loaded); nothing was moved. Name what moves down, with --demote:",
                _numbered(agreement),
            )
            return 1
        down = _ask_what_moves_down(caller, agreement)
    _report_move(caller, moving.promote(caller.config, before, after, down=down, said=slips))
    warn_of_unknown_projects(caller, after)
    return 0


def _ask_what_moves_down(caller: Caller, agreement: Agreement) -> Demotion:
    caller.console.lines([line("L0 is full. These orders are always loaded:"), *_numbered(agreement)])
    answer = ask("Which one moves down? (Enter cancels) ")
    if not answer:
        raise Failure("nothing was moved")
    order = find_order(agreement, answer)
    suggested = triggers_for(order)
    typed = split_commas(ask(f"Its triggers [{', '.join(suggested)}] "))
    return Demotion(order, typed or suggested)


def _promotion(caller: Caller, options: argparse.Namespace, words: list[str]) -> _Promotion:
    """The words are a rule's name, or a correction's id with an optional name and text for its rule."""
    named, *name_and_text = words
    # Reversed, so that the first rule of a name wins.
    rules = {rule.name: rule for rule in reversed(rules_in_reach(caller.config).rules)}
    report = read_report(caller.config)
    if named in rules:
        about_it = [group for group in report.groups if group.rule == named]
        slips = about_it[0].slips if about_it else ()
        return _strengthened(rules[named], options, slips)
    if not any(named == slip_id(slip) for group in report.groups for slip in group.slips):
        raise BadInput(f"{named} is no rule, and no correction that `mindforge drift --report` lists")
    group = report.group(named)
    if group.rule in rules and not name_and_text:
        return _strengthened(rules[group.rule], options, group.slips)
    return _Promotion(None, _rule_for(caller, options, group, name_and_text), group.slips)


def _strengthened(before: Rule, options: argparse.Namespace, slips: tuple[Slip, ...]) -> _Promotion:
    """With the options' triggers and guards; without any, it goes into L0."""
    blank = Rule(name="", file="", scope="global", text="")
    after = before._replace(always=True)
    if _with_options(blank, options) != blank or options.guard or options.everywhere:
        after = _with_options(before, options)
    if after.when == before.when:
        raise BadInput(f"{before.name} is already so ({before.when}); a guard is the next step: --deny-command")
    return _Promotion(before, after, slips)


def _rule_for(caller: Caller, options: argparse.Namespace, group: SlipGroup, name_and_text: list[str]) -> Rule:
    """What the person did not give comes from the draft."""
    draft = moving.draft_of(caller.config, group)
    name, *text = name_and_text or [draft.name]
    rule = rule_from_options(caller, options, name)._replace(text=" ".join(text) or draft.text)
    if not (options.projects or options.everywhere or options.project):
        rule = rule._replace(projects=draft.projects)
    if rule.has_trigger or rule.always:
        return rule
    return rule._replace(triggers=draft.triggers, always=draft.always)


def demote(caller: Caller, options: argparse.Namespace, words: list[str]) -> int:
    agreement = read_agreement(caller.config)
    if not words:
        listed = [{"name": order.name, "text": order.text} for order in orders_in(agreement)]
        caller.console.report(_numbered(agreement) or [line("no standing orders")], listed)
        return 0
    order = find_order(agreement, " ".join(words))
    triggers = _with_options(order, options).triggers or triggers_for(order)
    _report_move(caller, moving.demote(caller.config, Demotion(order, triggers)))
    return 0


def undo(caller: Caller, _options: argparse.Namespace, _words: list[str]) -> int:
    what = moving.undo(caller.config)
    recount(caller.config)
    again = line(("Only the last move is kept, so another `rules undo` reverses this one.", "dim"))
    caller.console.report([line(one_line(what)), again], {"moved": what})
    return 0


def _numbered(agreement: Agreement) -> list[Line]:
    lines = []
    for number, order in enumerate(orders_in(agreement), 1):
        name = "" if order.name == order.text else f"{order.name}: "
        lines.append(line((f"{number:>3}  ", "accent"), name, cut(one_line(order.text), 100)))
    return lines


def _report_move(caller: Caller, what: str) -> None:
    recount(caller.config)
    lines = [line(one_line(what)), line(("`mindforge rules undo` takes it back", "dim"))]
    caller.console.report(lines, {"moved": what})
