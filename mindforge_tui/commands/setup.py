"""`init` and `hooks`: getting from an install to a briefed assistant."""

import json
import shutil
import sys
from typing import Any

from mindforge_tui.actions import install_hooks
from mindforge_tui.actions.install_hooks import NotAPerson
from mindforge_tui.actions.setup import l0_starter, plan_setup, template, write_starters
from mindforge_tui.assistants import claude, claude_settings
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.base.paths import WINDOWS, short
from mindforge_tui.base.verdict import Answer
from mindforge_tui.commands.call import Call, ask, is_interactive
from mindforge_tui.render.lines import BLANK, Line, line
from mindforge_tui.render.setup import diff_lines, installed_lines, starter_lines


def _agrees(question: str) -> bool:
    return ask(f"{question} [y/N] ").lower() in ("y", "yes")


def _say(call: Call, lines: list[Line]) -> None:
    if not call.console.as_json:
        call.console.lines(lines)


def init(call: Call) -> int:
    add = call.parser.add_argument
    add("--yes", action="store_true", help="install the hooks without asking; refused in an assistant's shell")
    add("--l0", action="store_true", help="also write a starter L0, if you have none")
    add("--template", metavar="NAME", help="only print one starter file, such as L2 or handoff")
    options = call.parse()
    if options.template:
        print(template(options.template), end="")
        return 0
    config = call.config
    starters, l0 = plan_setup(config), l0_starter(config)
    found = claude.in_use(config) or shutil.which(claude.NAME, path=config.env.get("PATH")) is not None
    written = write_starters(config, [*starters, l0] if options.l0 else starters)
    _say(call, [*starter_lines([*starters, l0] if options.l0 else starters, written, config.home), BLANK])
    hooks: dict[str, Any] = {"result": "no assistant found"}
    code = 0
    if not found:
        _say(call, [line("No assistant was found. Once you have one, run `mindforge hooks --install`.")])
    else:
        try:
            hooks = _change_hooks(call, yes=options.yes, project=False, install=True)
        except Failure as failure:
            hooks, code = {"result": "not installed", "reason": str(failure)}, int(not isinstance(failure, NotAPerson))
            call.warn(f"the hooks were NOT installed: {failure}")
    if found and not l0.exists and not options.yes and not options.json and is_interactive():
        question = f"Write a starter L0 with placeholders to {short(l0.path, config.home)}? Every session reads it."
        if _agrees(question):
            _say(call, starter_lines([l0], write_starters(config, [l0]), config.home))
    _say(call, [BLANK, line("Next: run ", ("mindforge", "accent"), " beside your chat, and start a new session.")])
    if options.json:
        kept = [starter.path for starter in starters if starter not in written]
        call.console.json({"wrote": [starter.path for starter in written], "kept": kept, "hooks": hooks})
    return code


def hooks(call: Call) -> int:
    one_of, add = call.parser.add_mutually_exclusive_group().add_argument, call.parser.add_argument
    one_of("--check", action="store_true", help="will they run? (the default)")
    one_of("--print", action="store_true", help="print the entries as JSON")
    one_of("--install", action="store_true", help="show the change to the settings, ask, and make it")
    one_of("--uninstall", action="store_true", help="the same, to remove them")
    add("--yes", action="store_true", help="do not ask; refused in an assistant's shell")
    add("--agent", metavar="NAME", choices=[claude.NAME], help="the assistant: %(choices)s")
    add("--project", action="store_true", help="for the current project only")
    add("--windows", action="store_true", default=WINDOWS, help="with --print: for Git Bash on Windows")
    add("--linux", action="store_false", dest="windows", help="with --print: for Linux and macOS")
    options = call.parse()
    if options.print:
        groups = claude_settings.wanted(call.config, options.windows)
        print(json.dumps({"hooks": {event: [group] for event, group in groups.items()}}, indent=2))
        print("Merge this into your settings.json, or let `mindforge hooks --install` do it.", file=sys.stderr)
        return 0
    if not (options.install or options.uninstall):
        return _check(call)
    result = _change_hooks(call, yes=options.yes, project=options.project, install=options.install)
    if options.json:
        call.console.json(result)
    return 1 if result["result"] == "declined" else 0


def _change_hooks(call: Call, *, yes: bool, project: bool, install: bool) -> dict[str, Any]:
    config, verb = call.config, "installed" if install else "removed"
    if call.console.as_json and not yes and call.name == "hooks":
        raise BadInput("--json cannot ask; add --yes")
    if not (changes := install_hooks.plan(config, project=project, install=install)):
        _say(call, [line("hooks: already installed" if install else "hooks: none of ours to remove")])
        return {"result": "unchanged"}
    install_hooks.must_be_a_person(config)
    _say(call, diff_lines(changes))
    if not yes and (call.console.as_json or not _agrees("Make this change?")):
        _say(call, [line(f"hooks NOT {verb}; nothing was written")])
        return {"result": "declined"}
    done = install_hooks.apply(config, changes, install=install)
    _say(call, installed_lines(done, config.home, verb))
    answer, reason = claude_settings.hook_health(config).verdict
    if install and answer is not Answer.YES:
        call.warn(f"they will not run yet: {reason}")
    return {"result": verb, **done._asdict()}


def _check(call: Call) -> int:
    health, settings = claude_settings.hook_health(call.config), call.config.settings
    answer, reason = health.verdict
    said = {
        Answer.YES: line(("hooks: session-start and session-end are installed", "good")),
        Answer.NO: line((f"hooks: {reason}", "bad")),
        Answer.UNKNOWN: line((f"hooks: could not check: {reason}", "warn")),
    }[answer]
    absent = [job for job in claude_settings.JOBS if job not in claude_settings.REQUIRED and job not in health.jobs]
    notes = [f"optional, not installed: {', '.join(absent)}"] if absent and answer is not Answer.UNKNOWN else []
    lines = [said, *(line(f"  {note}") for note in (*notes, *health.notes))]
    about = {"answer": answer.value, "reason": reason, "installed": sorted(health.jobs), "notes": health.notes}
    call.console.report(lines, {**about, "tone": settings.tone or None})
    return 2 if answer is Answer.UNKNOWN or health.broken else int(answer is Answer.NO)
