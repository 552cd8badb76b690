"""A time limit on code that cannot be asked to stop, such as a person's regular expression."""

import _signal as signal  # type: ignore[import-not-found]  # the public module spends 0.6 ms on enums
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfTime(BaseException):
    """Not an Exception, so that no `except Exception` on the way out swallows it."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Nests. Without effect on Windows and off the main thread, where the client's own time-out is the limit."""
    if sys.platform == "win32":
        yield
        return

    def expire(*_: object) -> None:
        raise OutOfTime

    try:
        outer_handler = signal.signal(signal.SIGALRM, expire)
    except ValueError:  # not the main thread
        yield
        return
    began = time.monotonic()
    outer_left, _ = signal.getitimer(signal.ITIMER_REAL)
    signal.setitimer(signal.ITIMER_REAL, min(seconds, outer_left or seconds))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, outer_handler)
        if outer_left:
            spent = time.monotonic() - began
            signal.setitimer(signal.ITIMER_REAL, max(0.001, outer_left - spent))
