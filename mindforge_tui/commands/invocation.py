"""One run of one command: its arguments, its configuration and where it prints."""

import argparse
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NoReturn, TextIO

from mindforge_tui.base.errors import BadInput
from mindforge_tui.config.config import Config
from mindforge_tui.render.console import Console
from mindforge_tui.render.lines import Line, plain
from mindforge_tui.system.files import repo_top
from mindforge_tui.text.text import one_line


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message} (see `{self.prog} --help`)")


class Invocation:
    def __init__(
        self, name: str, summary: str, arguments: list[str], config: Config, out: TextIO | None = None
    ) -> None:
        """With `out`, the report and the warnings both go there."""
        self._out = out
        self.name, self.arguments, self.config = name, arguments, config
        self.parser = Parser(prog=f"mindforge {name}", description=summary, allow_abbrev=False)
        self.console = Console(config.env, out=out)

    def parse(self, *, reports: bool = True, lenient: bool = False) -> argparse.Namespace:
        """`lenient` is for hooks, which must not fail on an argument that they do not know."""
        if reports:
            self._add_forms()
        options, unknown = self.parser.parse_known_args(self.arguments)
        if unknown and not lenient:
            raise BadInput(f"{'unknown option' if unknown[0].startswith('-') else 'unexpected word'} {unknown[0]}")
        return self._parsed(options)

    def parse_with_words(self, *, options_are_words: bool) -> tuple[argparse.Namespace, list[str]]:
        """For commands that take a person's text, which may hold words such as `--force`.

        Our own options count anywhere before `--`. With `options_are_words`, any other dashed word
        is text once the text has begun.
        """
        self._add_forms()
        known = {flag: action.nargs for action in self.parser._actions for flag in action.option_strings}
        ours: list[str] = []
        words: list[str] = []
        rest = list(self.arguments)
        while rest:
            word = rest.pop(0)
            flag, equals, _ = word.partition("=")
            if word == "--":
                words += rest
                break
            if flag in known and not (words and flag in ("--show", "--clear", "--report")):
                values = 0 if equals else 1 if known[flag] is None else int(known[flag] or 0)
                ours += [word, *rest[:values]]
                del rest[:values]
            elif re.fullmatch(r"--?[A-Za-z][\w-]*(=\S*)?", word) and not (words and options_are_words):
                raise BadInput(f"unknown option {word}")
            else:
                words.append(word)
        return self._parsed(self.parser.parse_args(ours)), words

    def repo_top(self) -> Path:
        if (top := repo_top(self.config.cwd)) is None:
            raise BadInput("this needs to be run inside a project's git repository")
        return top.resolve()

    def warn(self, message: str, lines: Iterable[Line] = ()) -> None:
        print(f"mindforge {self.name}: {one_line(message)}", *map(plain, lines), sep="\n", file=self._out or sys.stderr)

    def _add_forms(self) -> None:
        self.parser.add_argument("--json", action="store_true", help="print JSON")
        self.parser.add_argument("--plain", action="store_true", help="no colour, and ASCII marks")

    def _parsed(self, options: argparse.Namespace) -> argparse.Namespace:
        given = vars(options)
        self.console = Console(
            self.config.env, bare=given.get("plain", False), as_json=given.get("json", False), out=self._out
        )
        return options


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def ask(question: str) -> str:
    try:
        return input(question).strip()
    except (EOFError, OSError):
        print()
        return ""
