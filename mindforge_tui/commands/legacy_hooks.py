"""The commands that hook entries call: `hook`, and the bash tool's names for parts of it."""

import sys
from contextlib import suppress
from pathlib import Path

from mindforge_tui.assistants.clients.claude import CLAUDE
from mindforge_tui.assistants.event import Event
from mindforge_tui.assistants.registry import NAMES, is_from_cursor
from mindforge_tui.base.errors import BadInput
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.commands.invocation import Caller, Invocation
from mindforge_tui.config.config import Config
from mindforge_tui.drift.corrections import correction_in
from mindforge_tui.drift.tone import tone_of
from mindforge_tui.hooks.run import answer, read_payload, run_hook
from mindforge_tui.render.lines import line
from mindforge_tui.system.files import read_text

# The two session commands never needed stdin, so a caller may have left it open.
_SESSION_WAIT_S = 0.15
_WAIT_S = 1.0


def _with_defaults(config: Config, *, notify: bool | None = None, chime: bool | None = None, tone: str = "") -> Config:
    """Calling one of these commands is asking for what it does, unless a setting says otherwise."""
    settings = config.settings
    if settings.notify is None:
        settings = settings._replace(notify=notify)
    if settings.chime is None:
        settings = settings._replace(chime=chime)
    if not settings.tone:
        settings = settings._replace(tone=tone)
    if not settings.briefing:
        settings = settings._replace(briefing="recite")
    return config._replace(settings=settings)


def _session_event(config: Config) -> Event | None:
    payload = read_payload(_SESSION_WAIT_S)
    if is_from_cursor(payload):
        return None
    event = CLAUDE.event(config, payload)
    return event._replace(state="", session=config.env.get(CLAUDE.session_variable) or event.session)


def hook(invocation: Invocation) -> int:
    invocation.parser.add_argument("assistant", nargs="?", default="", help=", ".join(NAMES))
    options = invocation.parse(reports=False, lenient=True)
    return run_hook(invocation.config, options.assistant)


def session_start(invocation: Invocation) -> None:
    from mindforge_tui.hooks.start import on_start

    options = invocation.parse(lenient=True)
    event = _session_event(invocation.config)
    if event is None:
        return
    config = _with_defaults(invocation.config.at(event.folder), notify=True)
    uncut = invocation.console.text_style._replace(width=0)
    # The bash tool's block has `active` as an entry of its own.
    text = on_start(config, event, uncut, for_the_bash_tool=True).context
    if options.json:
        invocation.console.json({"briefing": text})
    else:
        sys.stdout.buffer.write(f"{text}\n".encode("utf-8", "replace"))  # UTF-8 whatever the locale


def session_end(invocation: Invocation) -> None:
    from mindforge_tui.hooks.end import on_end

    invocation.parse(reports=False, lenient=True)
    event = _session_event(invocation.config)
    if event:
        on_end(_with_defaults(invocation.config), event)


def tone(invocation: Invocation) -> int:
    from mindforge_tui.hooks.stop import check_tone

    invocation.parser.add_argument("--check", metavar="FILE", help="print the kinds found in a file, and exit 1 if any")
    options = invocation.parse(lenient=True)
    if options.check is not None:
        return _show_tone(invocation, options.check)
    config = invocation.config
    payload = read_payload(_WAIT_S)
    event = CLAUDE.event(config, {**payload, "hook_event_name": "Stop"})
    if config.settings.tone != "off" and not is_from_cursor(payload):
        answer(_with_defaults(config, tone="rewrite", chime=True), event._replace(folder=config.cwd), check_tone)
    return 0


def _show_tone(caller: Caller, file: str) -> int:
    text = sys.stdin.read() if file in ("-", "/dev/stdin") else read_text(Path(file))
    if text is None:
        raise BadInput(f"cannot read {file}: there is no such file")
    if isinstance(text, Unreadable):
        raise BadInput(f"cannot read {file}: {text.why}")
    kinds, problems = tone_of(caller.config, text)
    caller.console.report(map(line, kinds), kinds)
    for problem in problems:
        caller.warn(str(problem))
    return 1 if kinds else 0


def heard(invocation: Invocation) -> int:
    from mindforge_tui.hooks.heard import on_heard

    add = invocation.parser.add_argument
    add("--check", metavar="TEXT", help="print the words that make it a correction; exit 1 if none")
    options = invocation.parse(lenient=True)
    if options.check is not None:
        return _show_correction(invocation, options.check)
    payload = read_payload(_WAIT_S)
    if payload and not is_from_cursor(payload):
        event = CLAUDE.event(invocation.config, {**payload, "hook_event_name": "UserPromptSubmit"})
        answer(invocation.config, event, on_heard)
    return 0


def _show_correction(caller: Caller, text: str) -> int:
    words, problems = correction_in(caller.config, text)
    lines = [] if words is None else [line(words)]
    caller.console.report(lines, {"correction": words is not None, "words": words})
    for problem in problems:
        caller.warn(str(problem))
    return 1 if words is None else 0


def chime(invocation: Invocation) -> None:
    from mindforge_tui.hooks.notice import chime as play

    invocation.parser.add_argument("--test", action="store_true", help="also say which player and sound are used")
    options = invocation.parse(lenient=True)
    config = invocation.config
    if options.test:
        about = _player_and_sound(config)
        if config.settings.chime is False:
            about += " (but the chime setting is off)"
        invocation.console.report([line(f"chime: {about}")], {"chime": about})
    with suppress(OSError):
        play(_with_defaults(config, chime=True), CLAUDE.event(config, {}))


def _player_and_sound(config: Config) -> str:
    from mindforge_tui.desktop.notifications import chime_command

    command = chime_command(config)
    if isinstance(command, Unreadable):
        return command.why
    return f"{command[0]} {command[-1]}"


def memcheck(invocation: Invocation) -> None:
    invocation.parse(reports=False, lenient=True)
    invocation.warn("this guard is retired and checks nothing; you can remove the hook that calls it")
