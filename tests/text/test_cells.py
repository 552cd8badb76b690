"""Screens count cells; what is stored or told to a model is counted in characters."""

import pytest

from mindforge_tui.text.cells import fit, pad, width
from mindforge_tui.text.text import cut

FAMILY = "👨\u200d👩\u200d👧\u200d👦"


@pytest.mark.parametrize(("text", "cells"), [("plain", 5), ("日本語", 6), (FAMILY, 2), ("नमस्ते", 4), ("e\u0301", 1)])
def test_width_and_padding(text, cells):
    assert width(text) == cells
    assert pad(text, 8) == text + " " * (8 - cells)


@pytest.mark.parametrize(
    ("text", "cells", "shown"),
    [
        (FAMILY * 3, 6, FAMILY * 3),
        (FAMILY * 4, 6, FAMILY * 2 + "…"),
        ("日本語の本", 6, "日本…"),
        ("日本語の本", 1, "…"),
        ("日本語の本", 0, ""),
        ("déjà vu, encore une fois", 18, "déjà vu, encore…"),
        ("deja vu, encore une fois", 18, "deja vu, encore…"),
    ],
)
def test_fitting_keeps_characters_and_words_whole(text, cells, shown):
    assert fit(text, cells, "…") == shown


def test_cutting_counts_characters():
    assert cut("日本語の本", 5) == "日本語の本"
    assert cut("日本語の本です", 5) == "日本..."
