"""The dashboard in a real terminal. Linux only: it reads /proc."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

from lab import Lab
from past import with_history
from timing import report, typical, verdict

from mindforge_tui.watch import IDLE_SWEEPS, SWEEP_S

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("Queue")

Empty().run()
"""
BARE_LIST = """
from textual.app import App
from textual.widgets import OptionList

class Bare(App):
    def compose(self):
        yield OptionList(*(f"row {number}" for number in range(100)))

Bare().run()
"""
DOWN = b"\x1b[B"
REST_S = IDLE_SWEEPS * SWEEP_S  # whole sweeps, or the share would depend on where the window falls


class Terminal:
    def __init__(self, lab: Lab, *command: str) -> None:
        self._screen, inside = pty.openpty()
        fcntl.ioctl(inside, termios.TIOCSWINSZ, struct.pack("HHHH", 50, 120, 0, 0))
        env = {**lab.env, "TERM": "xterm-256color"}
        self._seen = b""
        self._began = time.perf_counter()
        self.process = subprocess.Popen(command, stdin=inside, stdout=inside, stderr=inside, env=env, cwd=lab.home)
        os.close(inside)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._screen)

    def shows(self, text: bytes) -> float:
        """Seconds from its start."""
        while text not in self._seen:
            assert select.select([self._screen], [], [], 60)[0], f"{text!r} never showed"
            self._seen += os.read(self._screen, 1 << 16)
        return time.perf_counter() - self._began

    def answers(self, key: bytes, text: bytes) -> float:
        """Seconds from the key until the text is drawn anew."""
        self.watch(0.3)
        self._seen = b""
        self._began = time.perf_counter()
        os.write(self._screen, key)
        return self.shows(text)

    def watch(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            if select.select([self._screen], [], [], left)[0]:
                os.read(self._screen, 1 << 16)


def first_frame(lab: Lab) -> None:
    """The dashboard's start, on 30 repos and 5,000 past sessions"""
    lab = with_history(lab)
    empty = []
    frame = []
    rows = []
    for _ in range(16):
        with Terminal(lab, sys.executable, "-c", EMPTY_APP) as terminal:
            empty.append(terminal.shows(b"Queue"))
        with Terminal(lab, "mindforge") as terminal:
            frame.append(terminal.shows(b"Queue"))
            rows.append(terminal.shows(b"1 unpushed"))
    seconds = {"an empty Textual app's first frame": empty, "first frame": frame, "first rows with git's answers": rows}
    report(typical(seconds), 1.4, 0)


def preview(lab: Lab) -> None:
    """From a key to the preview of the next past session, in that home"""
    lab = with_history(lab)
    bare = []
    ours = []
    with Terminal(lab, sys.executable, "-c", BARE_LIST) as listed, Terminal(lab, "mindforge") as dashboard:
        listed.shows(b"row 1")
        dashboard.shows(b"1 unpushed")
        dashboard.watch(8)
        dashboard.answers(b"4", b"8 prompts")  # only the preview says this
        for _ in range(31):
            bare.append(listed.answers(DOWN, b"row"))
            ours.append(dashboard.answers(DOWN, b"8 prompts"))
    report(typical({"a bare list moves its cursor": bare, "the preview follows": ours}), 1.5)


def at_rest(lab: Lab) -> None:
    """The dashboard at rest in that home, its git children included"""
    lab = with_history(lab)
    with Terminal(lab, "mindforge") as terminal:
        terminal.shows(b"1 unpushed")
        terminal.watch(8)
        process = Path(f"/proc/{terminal.process.pid}")

        def seconds_used() -> float:
            ticks = (process / "stat").read_text().split()[13:17]  # user and system time, its own and its children's
            return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

        before = seconds_used()
        terminal.watch(REST_S)
        percent = (seconds_used() - before) / REST_S * 100
        peak = int((process / "status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
    print(f"  {f'share of one core over {REST_S:g} s':<44}{percent:7.2f} %  {verdict(percent, 1)}")
    print(f"  {'peak memory':<44}{peak:7.0f} MiB  {verdict(peak, 60)}")


def refreshes(lab: Lab) -> None:
    """5,000 refreshes, each with a changed note, and every 50th asking git about every repo"""
    print(lab.run(sys.executable, Path(__file__).with_name("refreshes.py")), end="")
