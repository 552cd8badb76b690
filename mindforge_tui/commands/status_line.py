"""`statusline` with options. As a client calls it, `__main__` goes straight to the line."""

from mindforge_tui.actions import install_hooks
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.assistants.status_line_before import WITH_A_STATUS_LINE
from mindforge_tui.base.errors import Failure
from mindforge_tui.commands.invocation import Invocation
from mindforge_tui.commands.setup import change_status_lines
from mindforge_tui.hooks.run import read_stdin
from mindforge_tui.hooks.status_line import STDIN_WAIT_S, print_status_line, status_line


def statusline(invocation: Invocation) -> int:
    one_of = invocation.parser.add_mutually_exclusive_group().add_argument
    one_of("--install", action="store_true", help="show the change to the assistant's settings, ask, and make it")
    one_of("--uninstall", action="store_true", help="the same, to put back what was there")
    add = invocation.parser.add_argument
    add("--yes", action="store_true", help="do not ask; refused in an assistant's shell")
    add("--agent", metavar="NAME", choices=WITH_A_STATUS_LINE, help="%(choices)s (default: each one in use)")
    options = invocation.parse()
    config = invocation.config
    if options.install or options.uninstall:
        names = [options.agent] if options.agent else _clients(invocation)
        return change_status_lines(invocation, names, yes=options.yes, install=options.install)
    if options.json:
        data = read_stdin(STDIN_WAIT_S) or b""
        invocation.console.json({"line": status_line(config, data, options.agent or "")})
    else:
        print_status_line(config, options.agent or "")
    return 0


def _clients(invocation: Invocation) -> list[str]:
    found = install_hooks.assistants_found(invocation.config) or ["claude"]
    names = [name for name in found if name in WITH_A_STATUS_LINE]
    if not names:
        titles = " and ".join(assistant(name).title for name in WITH_A_STATUS_LINE)
        raise Failure(f"only {titles} have a status line, and neither was found; --agent NAME names one")
    return names
