"""Doing slow work without holding up the screen, or the way out."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from textual.widget import Widget

from mindforge_tui.base.errors import cause

T = TypeVar("T")


def in_background(
    owner: Widget, work: Callable[[], T], done: Callable[[T], object], failed: Callable[[str], object]
) -> None:
    """`done` or `failed` runs on the UI's thread, unless the owner has closed by then.

    A daemon thread, because Textual's own workers are waited for at exit, and git may hang.
    """

    def run() -> None:
        try:
            result = work()
        except Exception as error:
            on_screen(owner, failed, cause(error))
        else:
            on_screen(owner, done, result)

    threading.Thread(target=run, daemon=True, name="background").start()


def on_screen(owner: Widget, show: Callable[[T], object], value: T) -> None:
    """From any thread."""

    def call() -> None:
        if owner.is_attached:
            show(value)

    with suppress(RuntimeError):  # the app has gone
        owner.call_later(call)
