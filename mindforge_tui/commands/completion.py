"""`completion`: a script for the shell, which shtab generates from the commands' own parsers."""

import argparse
from collections.abc import Callable, Mapping

from mindforge_tui.commands.invocation import Invocation, Parser

_SHELLS = ("bash", "zsh", "fish")
_HOW = """To load it in every shell:
  bash  add to ~/.bashrc:  eval "$(mindforge completion bash)"
  zsh   add to ~/.zshrc, after compinit:  eval "$(mindforge completion zsh)"
  fish  run:  mindforge completion fish > ~/.config/fish/completions/mindforge.fish"""


def completion(invocation: Invocation, parsers: Callable[[], Mapping[str, Parser]]) -> None:
    invocation.parser.formatter_class = argparse.RawDescriptionHelpFormatter
    invocation.parser.epilog = _HOW
    invocation.parser.add_argument("shell", choices=_SHELLS)
    options = invocation.parse(reports=False)
    import shtab

    print(shtab.complete(_tree(parsers()), options.shell))


def _tree(parsers: Mapping[str, Parser]) -> argparse.ArgumentParser:
    """A command's flags count after each of its verbs too."""
    root = Parser("mindforge", "")
    root.add_argument("--version", action="store_true", help="print the version")
    root.add_forms()
    commands = root.add_subparsers(parser_class=argparse.ArgumentParser)
    for name, parser in parsers.items():
        _mark_files(parser)
        summary = parser.description
        command = commands.add_parser(name, parents=[parser], add_help=False, help=summary, description=summary)
        if parser.verbs:
            verbs = command.add_subparsers()
            for verb in parser.verbs:
                _allow_words(verbs.add_parser(verb, parents=[parser], add_help=False, help=""))
        else:
            _allow_words(command)
    return root


def _allow_words(parser: argparse.ArgumentParser) -> None:
    """Free words are read past the parser, and zsh completes no flag after a word that it does not expect."""
    if all(action.option_strings for action in parser._actions):
        parser.add_argument("words", nargs="*")


def _mark_files(parser: Parser) -> None:
    import shtab

    for action in parser._actions:
        if action.metavar == "FILE":
            action.complete = shtab.FILE  # type: ignore[attr-defined]
        elif action.dest == "path" and not action.option_strings:
            action.complete = shtab.DIRECTORY  # type: ignore[attr-defined]
