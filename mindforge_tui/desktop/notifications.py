"""A sound and a popup. Both fail in silence: they are only ever a courtesy."""

import os
import shutil
import subprocess
from contextlib import suppress

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.storage.writes import locked, write_text
from mindforge_tui.system.files import text_or_empty

_SOUNDS = (
    "/usr/share/sounds/freedesktop/stereo/complete.oga",
    "/usr/share/sounds/freedesktop/stereo/message-new-instant.oga",
    "/System/Library/Sounds/Glass.aiff",
)
_PLAYERS = ("paplay", "pw-play", "canberra-gtk-play", "aplay", "afplay")
_LONGEST_SOUND_S = 5


def chime_command(config: Config) -> list[str] | Unreadable:
    sound = _sound_file(config)
    if not sound:
        return Unreadable("no sound file")
    player = _player(config)
    if not player:
        return Unreadable("no player found")
    if player.endswith("canberra-gtk-play"):
        return [player, "-f", sound]
    return [player, sound]


def _sound_file(config: Config) -> str:
    chosen = config.settings.chime
    candidates = _SOUNDS if isinstance(chosen, bool | None) else (str(chosen),)
    return next(filter(os.path.isfile, candidates), "")


def _player(config: Config) -> str:
    chosen = config.settings.chime_player
    candidates = (chosen,) if chosen else _PLAYERS
    for name in candidates:
        if shutil.which(name, path=config.env.get("PATH")):
            return name
    return ""


def play_chime(config: Config) -> None:
    """Waits for the sound to end, so hooks do it in a job."""
    command = chime_command(config)
    if isinstance(command, list):
        _quietly(config, command, _LONGEST_SOUND_S)


def popup(config: Config, title: str, body: str) -> None:
    """At most one in each gap: the desktop app opens several sessions at launch."""
    if not shutil.which("notify-send", path=config.env.get("PATH")):
        return
    stamp = config.state / ".last-notify"
    with locked(config.state, 0.2):
        last = text_or_empty(stamp).strip()
        if last.isdecimal() and 0 <= config.now() - int(last) < config.settings.notify_gap_s:
            return
        write_text(config.state, stamp, f"{int(config.now())}\n")
    as_text = body.replace("\\", "\\\\").replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    _quietly(config, ["notify-send", "-a", "mindForge", "-u", "normal", "--", title, as_text], 0.5)


def _quietly(config: Config, command: list[str], seconds: float) -> None:
    nothing = subprocess.DEVNULL
    with suppress(OSError, subprocess.SubprocessError):
        subprocess.run(command, env=config.env, stdin=nothing, stdout=nothing, stderr=nothing, timeout=seconds)
