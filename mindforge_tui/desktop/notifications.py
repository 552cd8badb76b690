"""A sound and a popup. Both fail in silence: they are only ever a courtesy."""

import os
import subprocess
import sys
from contextlib import suppress

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.storage.writes import locked, write_text
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.system.other_programs import find_program
from mindforge_tui.system.processes import start_detached

_SOUNDS = (
    "/usr/share/sounds/freedesktop/stereo/complete.oga",
    "/usr/share/sounds/freedesktop/stereo/message-new-instant.oga",
    "/System/Library/Sounds/Glass.aiff",
)
_PLAYERS = ("paplay", "pw-play", "canberra-gtk-play", "aplay", "afplay")
_LONGEST_SOUND_S = 5
_WINSOUND = "import sys, winsound; winsound.PlaySound(sys.argv[1], winsound.SND_FILENAME)"

# The words come as arguments or variables, so that they are never part of a script.
_APPLESCRIPT = (
    "on run words_given\ndisplay notification (item 2 of words_given) with title (item 1 of words_given)\nend run"
)
_POWERSHELL = (
    "Add-Type -AssemblyName System.Windows.Forms, System.Drawing; "
    "$icon = New-Object System.Windows.Forms.NotifyIcon; "
    "$icon.Icon = [System.Drawing.SystemIcons]::Information; $icon.Visible = $true; "
    "$icon.ShowBalloonTip(5000, $env:POPUP_TITLE, $env:POPUP_BODY, 'None'); Start-Sleep 6; $icon.Dispose()"
)


def chime_command(config: Config) -> list[str] | Unreadable:
    sound = _sound_file(config)
    if not sound:
        return Unreadable("no sound file")
    if sys.platform == "win32" and not config.settings.chime_player:
        return [sys.executable, "-P", "-c", _WINSOUND, sound]
    player = _player(config)
    if not player:
        return Unreadable("no player found")
    if player.endswith("canberra-gtk-play"):
        return [player, "-f", sound]
    return [player, sound]


def _sound_file(config: Config) -> str:
    chosen = config.settings.chime
    if not isinstance(chosen, bool | None):
        candidates: tuple[str, ...] = (str(chosen),)
    elif sys.platform == "win32":
        candidates = (os.path.join(config.env.get("SYSTEMROOT", ""), "Media", "notify.wav"),)
    else:
        candidates = _SOUNDS
    return next(filter(os.path.isfile, candidates), "")


def _player(config: Config) -> str:
    chosen = config.settings.chime_player
    candidates = (chosen,) if chosen else _PLAYERS
    for name in candidates:
        if find_program(name, config.env):
            return name
    return ""


def play_chime(config: Config) -> None:
    """Waits for the sound to end, so hooks do it in a job."""
    command = chime_command(config)
    if isinstance(command, list):
        _quietly(config, command, _LONGEST_SOUND_S)


def popup(config: Config, title: str, body: str) -> None:
    """At most one in each gap: the desktop app opens several sessions at launch."""
    name, *arguments = _popup_command(title, body)
    program = find_program(name, config.env)
    if not program:
        return
    stamp = config.state / ".last-notify"
    with locked(config.state, 0.2):
        last = text_or_empty(stamp).strip()
        if last.isdecimal() and 0 <= config.now() - int(last) < config.settings.notify_gap_s:
            return
        write_text(config.state, stamp, f"{int(config.now())}\n")
    if name == "notify-send":
        _quietly(config, [program, *arguments], 0.5)
        return
    with suppress(OSError):  # the others take longer than a hook can wait
        start_detached([program, *arguments], {**config.env, "POPUP_TITLE": title, "POPUP_BODY": body}, config.home)


def _popup_command(title: str, body: str) -> list[str]:
    if sys.platform == "darwin":
        return ["osascript", "-e", _APPLESCRIPT, "--", title, body]
    if sys.platform == "win32":
        return ["powershell", "-NoProfile", "-NonInteractive", "-Command", _POWERSHELL]
    as_text = body.replace("\\", "\\\\").replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return ["notify-send", "-a", "mindForge", "-u", "normal", "--", title, as_text]


def _quietly(config: Config, command: list[str], seconds: float) -> None:
    nothing = subprocess.DEVNULL
    with suppress(OSError, subprocess.SubprocessError):
        subprocess.run(command, env=config.env, stdin=nothing, stdout=nothing, stderr=nothing, timeout=seconds)
