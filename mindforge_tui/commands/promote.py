"""`rules promote`, `demote` and `undo`."""

import argparse

from mindforge_tui.actions import promote as moving
from mindforge_tui.actions.promote import Demotion, find_order, orders_in, triggers_for
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.commands.invocation import Invocation, ask, is_interactive
from mindforge_tui.drift.report import read_report, slip_id
from mindforge_tui.drift.slips import Slip
from mindforge_tui.render.lines import Line, line
from mindforge_tui.rules.rule_files import new_rule, split_commas
from mindforge_tui.rules.rules import PROJECT_FOLDER, Rule, global_folder, rules_here
from mindforge_tui.rules.tiers import Agreement, read_agreement
from mindforge_tui.storage import undoable
from mindforge_tui.text.text import cut, one_line


def placed(invocation: Invocation, options: argparse.Namespace, name: str) -> Rule:
    if options.project:
        return new_rule(invocation.repo_top() / PROJECT_FOLDER, "project", name)
    return new_rule(global_folder(invocation.config), "global", name)


def with_options(rule: Rule, options: argparse.Namespace) -> Rule:
    """They add to what the rule has."""

    def joined(present: tuple[str, ...], given: list[str], *, commas: bool = False) -> tuple[str, ...]:
        parts = [part for each in given for part in split_commas(each)] if commas else given
        return tuple(dict.fromkeys((*present, *parts)))

    return rule._replace(
        always=rule.always or options.always,
        triggers=joined(rule.triggers, options.trigger, commas=True),
        paths=joined(rule.paths, options.path, commas=True),
        commands=joined(rule.commands, options.command),
        deny_commands=joined(rule.deny_commands, options.deny_command),
        deny_paths=joined(rule.deny_paths, options.deny_path, commas=True),
        deny_reply=joined(rule.deny_reply, options.deny_reply),
    )


def promote(invocation: Invocation, options: argparse.Namespace, words: list[str]) -> int:
    if not words:
        raise BadInput("give a rule's name, or a correction's id from `mindforge drift --report`")
    before, after, said = _promoted(invocation, options, words)
    agreement, down = read_agreement(invocation.config), None
    if options.demote:
        down = Demotion(order := find_order(agreement, options.demote), triggers_for(order))
    elif moving.needs_room(invocation.config, agreement, before, after):
        if not is_interactive() or invocation.console.as_json:
            invocation.warn("L0 is full; nothing was moved. Name what moves down with --demote:", _numbered(agreement))
            return 1
        invocation.console.lines([line("L0 is full."), *_numbered(agreement)])
        if not (answer := ask("Which one moves down? (Enter cancels) ")):
            raise Failure("nothing was moved")
        triggers = triggers_for(order := find_order(agreement, answer))
        down = Demotion(order, split_commas(ask(f"Its triggers [{', '.join(triggers)}] ")) or triggers)
    return _done(invocation, moving.promote(invocation.config, before, after, down=down, said=said))


def _promoted(
    invocation: Invocation, options: argparse.Namespace, words: list[str]
) -> tuple[Rule | None, Rule, tuple[Slip, ...]]:
    rules, report = (
        {rule.name: rule for rule in reversed(rules_here(invocation.config).rules)},
        read_report(invocation.config),
    )
    given = with_options(Rule("", "", "global", ""), options)
    said: tuple[Slip, ...]
    if words[0] in rules:
        before = rules[words[0]]
        said = next((group.slips for group in report.groups if group.rule == before.name), ())
    elif not any(words[0] == slip_id(slip) for group in report.groups for slip in group.slips):
        raise BadInput(f"{words[0]} is no rule, and no correction that `mindforge drift --report` lists")
    elif (group := report.group(words[0])).rule in rules and not words[1:]:
        before, said = rules[group.rule], group.slips
    else:
        draft = moving.draft_of(invocation.config, group)
        rule = with_options(placed(invocation, options, words[1] if words[1:] else draft.name), options)
        triggers = rule.triggers if given.has_trigger or given.always else draft.triggers
        always = rule.always or (draft.always and not given.has_trigger)
        return (
            None,
            rule._replace(text=" ".join(words[2:]) or draft.text, triggers=triggers, always=always),
            group.slips,
        )
    after = with_options(before, options) if given.has_trigger or given.guards else before._replace(always=True)
    if after.when == before.when:
        raise BadInput(f"{before.name} is already so ({before.when}); a guard is the next step: --deny-command")
    return before, after, said


def demote(invocation: Invocation, options: argparse.Namespace, words: list[str]) -> int:
    agreement = read_agreement(invocation.config)
    if not words:
        listed = [{"name": order.name, "text": order.text} for order in orders_in(agreement)]
        invocation.console.report(_numbered(agreement) or [line("L0 has no orders")], listed)
        return 0
    order = find_order(agreement, " ".join(words))
    triggers = with_options(order, options).triggers or triggers_for(order)
    return _done(invocation, moving.demote(invocation.config, Demotion(order, triggers)))


def undo(invocation: Invocation, _: argparse.Namespace, words: list[str]) -> int:
    what = undoable.undo(invocation.config.state)
    invocation.console.report([line(one_line(what))], {"moved": what})
    return 0


def _numbered(agreement: Agreement) -> list[Line]:
    return [
        line((f"{number:>3}  ", "accent"), "" if order.name == order.text else f"{order.name}: ", text)
        for number, order in enumerate(orders_in(agreement), 1)
        for text in [cut(one_line(order.text), 100)]
    ]


def _done(invocation: Invocation, what: str) -> int:
    invocation.console.report(
        [line(one_line(what)), line(("`mindforge rules undo` takes it back", "dim"))], {"moved": what}
    )
    return 0
