"""`init`: the starter files, and one offer each of the hooks, the MCP server, the skills and history."""

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any

from mindforge_tui.actions import install_hooks
from mindforge_tui.actions.person import NotAPerson
from mindforge_tui.actions.setup import l0_starter, plan_setup, template, write_starters
from mindforge_tui.assistants.registry import assistant, sign_of_assistant_shell
from mindforge_tui.assistants.setup import SettingsChange
from mindforge_tui.assistants.status_line_before import WITH_A_STATUS_LINE
from mindforge_tui.base.errors import Failure
from mindforge_tui.commands.history import import_and_say
from mindforge_tui.commands.invocation import Caller, Invocation, agrees, ask, is_interactive
from mindforge_tui.commands.setup import Outcome, not_changed, tell_health
from mindforge_tui.commands.skills import offer_skills
from mindforge_tui.history.database import kept_since
from mindforge_tui.history.importing import find_transcripts
from mindforge_tui.render.history import offer_lines
from mindforge_tui.render.lines import BLANK, line
from mindforge_tui.render.setup import (
    all_installed_lines,
    diff_lines,
    files_line,
    found_line,
    purpose_line,
    written_lines,
)


def init(invocation: Invocation) -> int:
    add = invocation.parser.add_argument
    add(
        "--yes",
        action="store_true",
        help="install the hooks, the MCP server and the skills without asking; refused in an assistant's shell",
    )
    add("--history", action="store_true", help="also keep your past sessions; refused in an assistant's shell")
    add("--diff", action="store_true", help="show each change to an assistant's settings in full")
    add("--l0", action="store_true", help="also write a starter for the always loaded file (L0), if you have none")
    add(
        "--template",
        metavar="NAME",
        help="only print one starter file, such as L2 (a project's instructions) or handoff",
    )
    options = invocation.parse()
    if options.template:
        print(template(options.template), end="")
        return 0
    return _set_up(invocation, options)


def _set_up(caller: Caller, options: argparse.Namespace) -> int:
    config = caller.config
    starters = plan_setup(config)
    names = install_hooks.assistants_found(config)
    wanted = [*starters, l0_starter(config)] if options.l0 else starters
    written = write_starters(config, wanted)
    caller.tell(found_line(starters[0].about, names), *written_lines(wanted, written, config.home))

    # Each offer is one line here, and prints a few at most: all of `init` has to fit in 40.
    offer = partial(_offer, caller, names, yes=options.yes, with_diff=options.diff)
    outcomes: dict[str, Any] = {}
    outcomes["hooks"] = offer("hooks", partial(install_hooks.plan, config))
    _tell_what_hooks_need(caller, outcomes["hooks"])
    outcomes["mcp"] = offer("MCP server", partial(install_hooks.plan_mcp, config))
    outcomes["skills"] = offer_skills(caller, names, yes=options.yes)
    if not options.yes and _can_ask(caller):
        with_a_bar = [name for name in _with_hooks(outcomes["hooks"]) if name in WITH_A_STATUS_LINE]
        plan = partial(install_hooks.plan_status_line, config)
        _offer(caller, with_a_bar, "status line", plan, yes=False, with_diff=options.diff)
    outcomes["history"] = _set_up_history(caller, wanted=options.history, may_ask=not options.yes)

    if caller.console.as_json:
        wrote = [starter.path for starter in written]
        kept = [starter.path for starter in starters if starter not in written]
        caller.console.json({"wrote": wrote, "kept": kept, **outcomes})
    else:
        _welcome(caller, outcomes["hooks"])
    failed = any(outcome["result"] == "failed" for outcome in outcomes["hooks"].values())
    return 1 if failed or outcomes["history"]["result"] in ("refused", "failed") else 0


def _can_ask(caller: Caller) -> bool:
    return is_interactive() and not caller.console.as_json and not sign_of_assistant_shell(caller.config)


def _with_hooks(hook_outcomes: dict[str, Outcome]) -> list[str]:
    return [name for name, outcome in hook_outcomes.items() if outcome["result"] in ("installed", "unchanged")]


def _offer(
    caller: Caller,
    names: list[str],
    what: str,
    plan: Callable[[str], list[SettingsChange]],
    *,
    yes: bool,
    with_diff: bool,
) -> dict[str, Outcome]:
    """One question for all the assistants. `plan` gives one assistant's changes."""
    outcomes: dict[str, Outcome] = {name: {"result": "unchanged"} for name in names}
    planned = {}
    for name in names:
        try:
            planned[name] = plan(name)
        except Failure as failure:
            outcomes[name] = not_changed(caller, name, failure)
    changes = [change for each in planned.values() for change in each]
    if not changes:
        if planned:
            caller.tell(line((f"{what}: already installed", "dim")))
        return outcomes

    to_change = [name for name in planned if planned[name]]
    try:
        install_hooks.must_be_a_person(caller.config)
    except NotAPerson as refusal:
        caller.warn(f"{what} NOT installed: {refusal}")
        return outcomes | {name: {"result": "refused", "reason": str(refusal)} for name in to_change}
    caller.tell(BLANK, purpose_line(what), files_line(changes, caller.config.home))
    if with_diff:
        caller.tell(*diff_lines(changes))
    if not yes and not _agrees_to_install(caller, what, changes):
        caller.tell(line(f"{what} NOT installed; nothing was written"))
        return outcomes | {name: {"result": "declined"} for name in to_change}
    return outcomes | _install(caller, what, {name: planned[name] for name in to_change})


def _agrees_to_install(caller: Caller, what: str, changes: list[SettingsChange]) -> bool:
    if caller.console.as_json:
        return False
    answer = ask(f"Install the {what}? [y/N, or d for the diff] ").lower()
    if answer not in ("d", "diff"):
        return answer in ("y", "yes")
    caller.tell(*diff_lines(changes))
    return agrees(f"Install the {what}?")


def _install(caller: Caller, what: str, planned: dict[str, list[SettingsChange]]) -> dict[str, Outcome]:
    outcomes = {}
    done = {}
    for name, changes in planned.items():
        try:
            done[name] = install_hooks.apply(caller.config, changes)
            outcomes[name] = {"result": "installed", **done[name]._asdict()}
        except Failure as failure:
            outcomes[name] = not_changed(caller, name, failure)
    caller.tell(*all_installed_lines(done, what))
    return outcomes


def _tell_what_hooks_need(caller: Caller, outcomes: dict[str, Outcome]) -> None:
    for name, outcome in outcomes.items():
        if outcome["result"] == "installed":
            tell_health(caller, name, install=True, whose=f"{assistant(name).title}: ")


def _welcome(caller: Caller, hook_outcomes: dict[str, Outcome]) -> None:
    from mindforge_tui.hooks.urgent import count_as_told
    from mindforge_tui.render.welcome import MOST_NAMED, fact_lines, next_step_line, with_unpushed_work
    from mindforge_tui.snapshot.read import read_headline, with_left_off
    from mindforge_tui.snapshot.urgent import unpushed_work
    from mindforge_tui.suggestions.inbox import caught_up, waiting

    config = caller.config.reload()
    snapshot = with_left_off(config, read_headline(config), None)
    suggestions = waiting(config, caught_up(config))
    next_step = next_step_line(
        has_an_assistant=bool(hook_outcomes),
        has_hooks=bool(_with_hooks(hook_outcomes)),
        has_suggestions=bool(suggestions),
    )
    caller.tell(BLANK, *fact_lines(snapshot, suggestions), next_step)
    if not sign_of_assistant_shell(config):
        named = with_unpushed_work(snapshot)[:MOST_NAMED]
        count_as_told(config, [unpushed_work(snapshot, repo) for repo in named])


def _set_up_history(caller: Caller, *, wanted: bool, may_ask: bool) -> Outcome:
    config = caller.config.reload()  # with the roots that were just written
    if config.settings.history and not wanted:
        return {"result": "unchanged"}
    caller.tell(BLANK)
    if not wanted and not (may_ask and _agrees_to_history(caller)):
        caller.tell(line("History is off. `mindforge history import` reads your past sessions, and switches it on."))
        return {"result": "off"}
    try:
        lines, imported = import_and_say(config, in_short=True)
    except Failure as failure:
        caller.warn(f"history was NOT imported: {failure}")
        return {"result": "refused" if isinstance(failure, NotAPerson) else "failed", "reason": str(failure)}
    caller.tell(*lines)
    return {"result": "imported", **imported}


def _agrees_to_history(caller: Caller) -> bool:
    """No transcript is read before the answer."""
    config = caller.config
    if not _can_ask(caller) or not config.settings.capture:
        return False
    found, could_not_look = find_transcripts(config)
    since = kept_since(config)
    sessions = [each.assistant for each in found if each.source.is_session and each.source.modified >= since]
    caller.tell(*offer_lines(sessions, could_not_look, config.settings.history_days))
    return agrees("Keep this history?")
