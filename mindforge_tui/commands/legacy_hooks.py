"""The commands that hook entries call: `hook`, and the bash tool's names for parts of it."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from mindforge_tui.assistants.clients.claude import CLAUDE
from mindforge_tui.assistants.event import Event
from mindforge_tui.assistants.registry import NAMES
from mindforge_tui.base.errors import BadInput
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.commands.invocation import Invocation
from mindforge_tui.config.config import Config
from mindforge_tui.drift.corrections import correction_in
from mindforge_tui.drift.tone import tone_of
from mindforge_tui.hooks.run import answer, read_payload, run_hook
from mindforge_tui.render.lines import line
from mindforge_tui.system.files import read_text

# The two session commands never needed stdin, so a caller may have left it open.
_SESSION_WAIT_S = 0.15
_WAIT_S = 1.0


def _asked_for(config: Config, **wanted: Any) -> Config:
    """Calling a door is asking for what it does, unless a setting says otherwise."""
    unset = {name: value for name, value in wanted.items() if getattr(config.settings, name) in (None, "")}
    return config._replace(settings=config.settings._replace(**unset))


def _session_event(invocation: Invocation) -> Event:
    event = CLAUDE.event(invocation.config, read_payload(_SESSION_WAIT_S))
    return event._replace(state="", session=invocation.config.env.get(CLAUDE.session_variable) or event.session)


def hook(invocation: Invocation) -> int:
    invocation.parser.add_argument("assistant", nargs="?", default="", help=", ".join(NAMES))
    return run_hook(invocation.config, invocation.parse(reports=False, lenient=True).assistant)


def session_start(invocation: Invocation) -> None:
    from mindforge_tui.hooks.start import on_start

    options, event = invocation.parse(lenient=True), _session_event(invocation)
    config = _asked_for(invocation.config.at(event.folder), notify=True)
    # The bash tool's block has `active` as an entry of its own.
    text = on_start(config, event, invocation.console.text_style._replace(width=0), with_banner=False).context
    if options.json:
        invocation.console.json({"briefing": text})
    else:
        sys.stdout.buffer.write(f"{text}\n".encode("utf-8", "replace"))  # UTF-8 whatever the locale


def session_end(invocation: Invocation) -> None:
    from mindforge_tui.hooks.end import on_end

    invocation.parse(reports=False, lenient=True)
    on_end(invocation.config, _session_event(invocation))


def tone(invocation: Invocation) -> int:
    from mindforge_tui.hooks.stop import check_tone

    invocation.parser.add_argument("--check", metavar="FILE", help="print the kinds found in a file, and exit 1 if any")
    if (file := invocation.parse(lenient=True).check) is None:
        event = CLAUDE.event(invocation.config, {**read_payload(_WAIT_S), "hook_event_name": "Stop"})
        if invocation.config.settings.tone != "off":
            answer(
                _asked_for(invocation.config, tone="rewrite", chime=True),
                event._replace(folder=invocation.config.cwd),
                check_tone,
            )
        return 0
    text = sys.stdin.read() if file in ("-", "/dev/stdin") else read_text(Path(file))
    if not isinstance(text, str):
        raise BadInput(f"cannot read {file}: {text.why if text else 'there is no such file'}")
    kinds, problems = tone_of(invocation.config, text)
    invocation.console.report(map(line, kinds), kinds)
    for problem in problems:
        invocation.warn(str(problem))
    return 1 if kinds else 0


def heard(invocation: Invocation) -> int:
    from mindforge_tui.hooks.heard import on_heard

    invocation.parser.add_argument(
        "--check", metavar="TEXT", help="print the words that make it a correction; exit 1 if none"
    )
    if (text := invocation.parse(lenient=True).check) is None:
        if payload := read_payload(_WAIT_S):
            answer(
                invocation.config,
                CLAUDE.event(invocation.config, {**payload, "hook_event_name": "UserPromptSubmit"}),
                on_heard,
            )
        return 0
    words, problems = correction_in(invocation.config, text)
    invocation.console.report([] if words is None else [line(words)], {"correction": words is not None, "words": words})
    for problem in problems:
        invocation.warn(str(problem))
    return 1 if words is None else 0


def chime(invocation: Invocation) -> None:
    from mindforge_tui.desktop.notifications import chime_command
    from mindforge_tui.hooks.notice import chime as play

    invocation.parser.add_argument("--test", action="store_true", help="also say which player and sound are used")
    if invocation.parse(lenient=True).test:
        command = chime_command(invocation.config)
        said = command.why if isinstance(command, Unreadable) else f"{command[0]} {command[-1]}"
        said += " (but the chime setting is off)" if invocation.config.settings.chime is False else ""
        invocation.console.report([line(f"chime: {said}")], {"chime": said})
    with suppress(OSError):
        play(_asked_for(invocation.config, chime=True), CLAUDE.event(invocation.config, {}))


def memcheck(invocation: Invocation) -> None:
    invocation.parse(reports=False, lenient=True)
    invocation.warn("this guard is retired and checks nothing; you can remove the hook that calls it")
