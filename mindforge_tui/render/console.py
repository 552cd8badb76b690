"""Printing lines: through Rich on a terminal, and as bare text anywhere else."""

import codecs
import json
import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any, TextIO

from mindforge_tui.render.lines import ASCII, UNICODE, Line, plain
from mindforge_tui.system.streams import even_if_unread

_RICH_STYLES = {"good": "green", "warn": "yellow", "bad": "red", "accent": "cyan"}


def is_utf8(stream: TextIO) -> bool:
    return codecs.lookup(stream.encoding or "utf-8").name == "utf-8"


class Console:
    def __init__(
        self, env: Mapping[str, str], *, bare: bool = False, as_json: bool = False, out: TextIO | None = None
    ) -> None:
        self.as_json = as_json
        self._env = env
        self.out = out or sys.stdout
        bare = bare or env.get("TERM") == "dumb" or not is_utf8(self.out)
        self._styled = not bare and (self.out.isatty() or bool(env.get("FORCE_COLOUR")))
        marks = ASCII if bare else UNICODE
        self.text_style = marks._replace(width=self._width())

    def _width(self) -> int:
        columns = self._env.get("COLUMNS", "")
        if columns.isdecimal():
            return int(columns)
        if self.out.isatty():
            return os.get_terminal_size().columns
        return 0

    def report(self, lines: Iterable[Line], data: Any) -> None:
        """One of the two, as the person asked."""
        if self.as_json:
            self.json(data)
        else:
            self.lines(lines)

    def json(self, data: Any) -> None:
        with even_if_unread(self.out):
            print(json.dumps(data, indent=2, default=str), file=self.out)

    def lines(self, lines: Iterable[Line]) -> None:
        if not self._styled:
            with even_if_unread(self.out):
                self.out.write("".join(f"{plain(line)}\n" for line in lines))
            return
        from rich.console import Console as RichConsole
        from rich.text import Text

        no_colour = bool(self._env.get("NO_COLOR"))
        console = RichConsole(force_terminal=True, color_system="standard", no_color=no_colour, highlight=False)
        texts = []
        for line in lines:
            spans = [(text, _RICH_STYLES.get(style, style)) for text, style in line]
            texts.append(Text.assemble(*spans))
        if texts:  # Rich would print an empty line
            console.print(Text("\n").join(texts), soft_wrap=True)
