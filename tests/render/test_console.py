"""Printing lines, with and without colour."""

import pytest

from mindforge_tui.render.console import Console
from mindforge_tui.render.lines import BLANK


@pytest.mark.parametrize("env", [{}, {"FORCE_COLOUR": "1"}])
def test_no_lines_print_nothing_and_a_blank_line_prints_one(env, capsys):
    console = Console(env)
    console.lines([])
    console.lines([BLANK])
    assert capsys.readouterr().out == "\n"
