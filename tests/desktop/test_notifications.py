"""The popup and the chime of each system, with a script in place of the program that shows it."""

import sys
from types import SimpleNamespace

import pytest
from world import eventually

from mindforge_tui.desktop import notifications

BODY = '-e "done" & $(say hi) <b>'


def pretend(monkeypatch, platform):
    monkeypatch.setattr(notifications, "sys", SimpleNamespace(platform=platform, executable=sys.executable))


@pytest.mark.parametrize(
    ("platform", "program", "where_it_reads", "expected"),
    [
        ("linux", "notify-send", '"$6|$7"', 'Title|-e "done" &amp; $(say hi) &lt;b&gt;'),
        ("darwin", "osascript", '"$4|$5"', f"Title|{BODY}"),
        ("win32", "powershell", '"$POPUP_TITLE|$POPUP_BODY"', f"Title|{BODY}"),
    ],
)
def test_a_popups_words_reach_the_program_as_text(world, monkeypatch, platform, program, where_it_reads, expected):
    pretend(monkeypatch, platform)
    world.program(program, f'printf %s {where_it_reads} > "$HOME/draft"; mv "$HOME/draft" "$HOME/popup"')
    notifications.popup(world.config(), "Title", BODY)
    eventually((world.home / "popup").exists)
    assert (world.home / "popup").read_text() == expected


def test_windows_plays_its_own_sound_with_python(world, monkeypatch):
    pretend(monkeypatch, "win32")
    sound = world.write("Windows/Media/notify.wav", "")
    monkeypatch.setenv("SYSTEMROOT", str(world.home / "Windows"))
    command = notifications.chime_command(world.config())
    assert command[0] == sys.executable
    assert command[-1] == str(sound)
