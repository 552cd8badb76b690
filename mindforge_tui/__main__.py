"""Picks a hook, a command, a job or the dashboard, and imports only that one."""

import atexit
import gc
import io
import os
import sys
import time

# Only built-in modules are imported up here, where Ctrl+C would end in a traceback. `typing` is not one.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from mindforge_tui.config.config import Config

GC_EVERY = 50_000
_BASH_TOOLS_HOOKS = ("session-start", "session-end", "tone", "heard", "active", "chime")


def main(arguments: list[str], now: "Callable[[], float]" = time.time) -> int:
    from mindforge_tui.base.errors import Failure, cause
    from mindforge_tui.config.config import load_config  # only now, once `run` has put off collecting garbage

    command = arguments[0] if arguments else ""
    in_hook = command == "hook" or _is_the_status_line(arguments)
    config = None
    try:
        config = load_config(now=now, caches=in_hook)._replace(in_hook=in_hook)
        code = _dispatch(arguments, config)
        _flush()
        return code
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the work was cut short, so this is no success
        _flush()
        return 0 if command in ("hook", "session-start") else 141
    except Failure as failure:
        print(f"mindforge: {failure}", file=sys.stderr)
        return failure.exit_code
    except Exception as error:
        from mindforge_tui.desktop.crashes import keep_traceback

        print(f"mindforge: {cause(error)}. {keep_traceback(config, error)}", file=sys.stderr)
        return 0 if command in ("hook", "session-start") else 1


def _flush() -> None:
    try:
        sys.stdout.flush()
    except BrokenPipeError:
        from mindforge_tui.system.streams import discard_the_rest

        discard_the_rest(sys.stdout)


def _is_the_status_line(arguments: list[str]) -> bool:
    """As a client calls it."""
    match arguments:
        case ["statusline"] | ["statusline", "--agent", "claude" | "copilot"]:
            return True
    return False


def _dispatch(arguments: list[str], config: "Config") -> int:
    from mindforge_tui.config.config import DISTILLING

    match arguments:
        case ["hook", name] if not name.startswith("-"):
            from mindforge_tui.hooks.run import run_hook

            return run_hook(config, name)
        case ["statusline", *options] if _is_the_status_line(arguments):
            from mindforge_tui.hooks.status_line import print_status_line

            print_status_line(config, client=options[-1] if options else "")
            return 0
        case [command, *_] if command in _BASH_TOOLS_HOOKS and config.env.get(DISTILLING):
            return 0
        case ["--job", job, *_]:
            from mindforge_tui.commands.jobs import run_job

            return run_job(job, config)
        case ["mcp"]:
            from mindforge_tui.mcp_server import serve

            return serve(config)
        case [] if _can_draw(config):
            from mindforge_tui.app import run_dashboard

            return run_dashboard(config)

    from mindforge_tui.commands.registry import run_command, wants_help

    if arguments[:1] == ["demo"] and not wants_help(arguments):
        from mindforge_tui.demo.home import demo_home

        with demo_home(config.now) as demo:
            return _dispatch(arguments[1:], demo)
    return run_command(arguments, config)


def _can_draw(config: "Config") -> bool:
    from mindforge_tui.render.console import is_utf8

    in_a_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))
    return in_a_terminal and config.env.get("TERM") != "dumb" and is_utf8(sys.stdout)


def _prepare_streams() -> None:
    """A closed one is None. It gets the null device, or the next file to be opened would take its number."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def _prepare_windows() -> None:
    """There a pipe has the ANSI code page, and a repo's own git.exe would be run before the real one."""
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def _finish() -> None:
    from contextlib import suppress

    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):
            stream.flush()


def run() -> None:
    # Someone is waiting. Collecting garbage during the imports, and tidying up at the end, take a tenth of a run.
    gc.set_threshold(GC_EVERY)
    try:
        _prepare_streams()
        if sys.platform == "win32":
            _prepare_windows()
        code = main(sys.argv[1:])
        _finish()
    except KeyboardInterrupt:
        code = 130
    never_fails = sys.argv[1:2] == ["hook"] or _is_the_status_line(sys.argv[1:])
    os._exit(0 if never_fails else code)


if __name__ == "__main__":
    run()
