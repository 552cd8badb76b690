"""One run of one command: its arguments, its configuration and where it prints."""

import argparse
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, NoReturn, TextIO

from mindforge_tui.base.errors import BadInput
from mindforge_tui.config.config import Config
from mindforge_tui.render.console import Console
from mindforge_tui.render.lines import Line, plain
from mindforge_tui.system.files import repo_top
from mindforge_tui.system.streams import even_if_unread
from mindforge_tui.text.text import one_line

_LOOKS_LIKE_AN_OPTION = r"--?[A-Za-z][\w-]*(=\S*)?"
# Once a person's text has begun, these are part of it.
_ONLY_BEFORE_TEXT = ("--show", "--clear", "--report", "--index")


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str) -> None:
        self.value_counts: dict[str, int] = {}  # by flag; those of a group are not counted
        self.verbs: tuple[str, ...] = ()  # its subcommands, which are read as free words
        super().__init__(prog=prog, description=description, allow_abbrev=False)

    def add_argument(self, *names: Any, **details: Any) -> argparse.Action:
        action = super().add_argument(*names, **details)
        for flag in action.option_strings:
            self.value_counts[flag] = 1 if action.nargs is None else int(action.nargs)
        return action

    def add_forms(self) -> None:
        self.add_argument("--json", action="store_true", help="print JSON")
        self.add_argument("--plain", action="store_true", help="no colour, and ASCII marks")

    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message} (see `{self.prog} --help`)")


class Caller:
    """Whoever asked for a command, in a shell or through MCP: their configuration, and where the answer goes."""

    def __init__(self, command: str, config: Config, out: TextIO | None = None) -> None:
        """With `out`, the report and the warnings both go there."""
        self.command = command
        self.config = config
        self.console = Console(config.env, out=out)
        self._out = out

    def repo_top(self) -> Path:
        top = repo_top(self.config.existing_cwd())
        if top is None:
            raise BadInput("this needs to be run inside a project's git repository")
        return top.resolve()

    def tell(self, *lines: Line) -> None:
        """Progress, which `--json` leaves out."""
        if not self.console.as_json:
            self.console.lines(lines)

    def warn(self, message: str, lines: Iterable[Line] = ()) -> None:
        heading = f"mindforge {self.command}: {one_line(message)}"
        out = self._out or sys.stderr
        with even_if_unread(out):
            print(heading, *map(plain, lines), sep="\n", file=out)


class Invocation(Caller):
    """A caller with a command line."""

    def __init__(self, command: str, summary: str, arguments: list[str], config: Config) -> None:
        super().__init__(command, config)
        self.arguments = arguments
        self.parser = Parser(f"mindforge {command}", summary)

    def parse(self, *, reports: bool = True, lenient: bool = False) -> argparse.Namespace:
        """`lenient` is for hooks, which must not fail on an argument that they do not know."""
        if reports:
            self.parser.add_forms()
        options, unknown = self.parser.parse_known_args(self.arguments)
        if unknown and not lenient:
            kind = "unknown option" if unknown[0].startswith("-") else "unexpected word"
            raise BadInput(f"{kind} {unknown[0]}")
        if reports:
            self._use_form(options)
        return options

    def parse_with_words(self, *, options_are_words: bool) -> tuple[argparse.Namespace, list[str]]:
        """For commands that take a person's text, which may hold words such as `--force`.

        Our own options count anywhere before `--`. With `options_are_words`, any other dashed word
        is text once the text has begun.
        """
        return self._options_and_words(unknown="text" if options_are_words else "refuse")

    def parse_loosely(self) -> tuple[argparse.Namespace, list[str]]:
        """As the brain.md CLI does: a value may start with one dash, and an unknown `--flag` is only warned of."""
        return self._options_and_words(unknown="ignore")

    def verb_and_rest(self, words: list[str]) -> tuple[str, list[str]]:
        """The verb is one of `parser.verbs`, and `list` if none is given."""
        verb, *rest = words or ["list"]
        if verb in self.parser.verbs:
            return verb, rest
        meant = nearest(verb, self.parser.verbs)
        if meant:
            raise BadInput(f"unknown subcommand {verb}. Did you mean `{self.parser.prog} {meant}`?")
        raise BadInput(f"unknown subcommand {verb}; it is not one of {', '.join(self.parser.verbs)}")

    def _options_and_words(self, unknown: Literal["refuse", "text", "ignore"]) -> tuple[argparse.Namespace, list[str]]:
        self.parser.add_forms()
        loose = unknown == "ignore"
        ours: list[str] = []
        words: list[str] = []
        rest = list(self.arguments)
        while rest:
            word = rest.pop(0)
            flag, _, _ = word.partition("=")
            text_has_begun = bool(words)
            if flag in self.parser.value_counts and not (text_has_begun and flag in _ONLY_BEFORE_TEXT):
                ours += self._with_its_values(word, rest, loose=loose)
            elif loose and word.startswith("--"):
                print(f"{self.command}: ignored the unknown flag {one_line(word)}", file=sys.stderr)
                if "=" not in word and _starts_with_a_value(rest):
                    rest.pop(0)
            elif word == "--":
                words += rest
                break
            elif loose or (unknown == "text" and text_has_begun) or not re.fullmatch(_LOOKS_LIKE_AN_OPTION, word):
                words.append(word)
            else:
                raise BadInput(f"unknown option {word}")
        options = self.parser.parse_args(ours)
        self._use_form(options)
        return options, words

    def _with_its_values(self, option: str, rest: list[str], *, loose: bool) -> list[str]:
        """Takes them from the front of `rest`."""
        if "=" in option:
            return [option]
        wanted = self.parser.value_counts[option]
        if not loose:
            values = rest[:wanted]
            del rest[:wanted]
            return [option, *values]
        if wanted and _starts_with_a_value(rest):
            # Joined, or argparse would take a value that starts with a dash for a flag.
            return [f"{option}={rest.pop(0)}"]
        return [option]

    def _use_form(self, options: argparse.Namespace) -> None:
        self.console = Console(self.config.env, bare=options.plain, as_json=options.json)


def nearest(word: str, known: Iterable[str]) -> str:
    """Empty if none is near."""
    from difflib import get_close_matches

    matches = get_close_matches(word.lower(), list(known), n=1, cutoff=0.65)
    return matches[0] if matches else ""


def _starts_with_a_value(rest: list[str]) -> bool:
    return bool(rest) and not rest[0].startswith("--")


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def ask(question: str) -> str:
    try:
        return input(question).strip()
    except (EOFError, OSError):
        print()
        return ""


def agrees(question: str) -> bool:
    return ask(f"{question} [y/N] ").lower() in ("y", "yes")
