"""A file that a person edits is read however it was saved, and written back the same way."""

import pytest

from mindforge_tui.storage.writes import append_lines
from mindforge_tui.system.files import read_text
from mindforge_tui.text.text import clean

ROW = "ёж\tthe first task\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_unicode_keeps_its_form(world, encoding, bom, newline):
    def saved(text):
        return (bom + text.replace("\n", newline)).encode(encoding)

    path = world.write("list.txt", saved(ROW))
    assert read_text(path) == ROW
    append_lines(world.state, path, "€5 max")
    assert path.read_bytes() == saved(ROW + "€5 max\n")


def test_windows_text_keeps_its_bytes_beside_what_it_cannot_spell(world):
    before = "café, €5 max\r\n".encode("cp1252")
    path = world.write("list.txt", before)
    append_lines(world.state, path, "日本語")
    assert path.read_bytes() == before + "日本語\r\n".encode()
    assert clean(read_text(path)) == "café, €5 max\n日本語\n"


def test_a_log_that_a_crash_began_with_nuls_is_still_read(world):
    path = world.write("list.log", b"\0\0\0\0" + ROW.encode() * 4)
    assert clean(read_text(path)) == ROW * 4


@pytest.mark.parametrize("pattern", ["au\xa0café", "au cafe\u0301"], ids=["no-break space", "separate accent"])
def test_a_pasted_pattern_matches_what_it_looks_like(world, pattern):
    world.write(".config/mindforge/heard.local", f"{pattern}\n")
    assert world.run("heard", "--check", "pas au café").out == "au café\n"
