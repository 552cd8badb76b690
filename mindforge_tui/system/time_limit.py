"""A time limit on code that cannot be asked to stop, such as a hook's whole answer."""

import _signal as signal  # type: ignore[import-not-found]  # the public module spends 0.6 ms on enums
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

HAS_ALARM = sys.platform != "win32"
_NUDGE_S = 0.02
# Then it is raised again: an inner limit's handler may catch it, and Python drops what a finalizer raises.
_WAY_OUT_S = 0.3


class OutOfTime(BaseException):
    """Not an Exception, so that no `except Exception` on the way out swallows it."""


def time_limit(seconds: float) -> AbstractContextManager[None]:
    """Nests. Without effect off the main thread. With no alarm, a blocked call or a regex runs to its end first."""
    if HAS_ALARM:
        return _by_alarm(seconds)
    return _by_timer(seconds)


def _expire(*_: object) -> None:
    raise OutOfTime


@contextmanager
def _by_alarm(seconds: float) -> Iterator[None]:
    try:
        outer_handler = signal.signal(signal.SIGALRM, _expire)
    except ValueError:  # not the main thread
        yield
        return
    began = time.monotonic()
    outer_left, outer_interval = signal.getitimer(signal.ITIMER_REAL)
    try:
        signal.setitimer(signal.ITIMER_REAL, min(seconds, outer_left or seconds), _WAY_OUT_S)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, outer_handler)
        if outer_left:
            spent = time.monotonic() - began
            signal.setitimer(signal.ITIMER_REAL, max(0.001, outer_left - spent), outer_interval)


_deadlines: list[float] = []  # of the timers that run, outermost first


@contextmanager
def _by_timer(seconds: float) -> Iterator[None]:
    """A thread makes Python act as if SIGTERM had come, which on Windows nothing else sends."""
    import threading

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    deadline = min([time.monotonic() + seconds, *_deadlines])
    has_ended = threading.Event()
    nudger = threading.Thread(target=_nudge, args=(deadline, has_ended.wait), daemon=True)
    outer_handler = signal.signal(signal.SIGTERM, _expire_if_due)
    depth = len(_deadlines)
    try:
        nudger.start()
        _deadlines.append(deadline)
        yield
    finally:
        del _deadlines[depth:]
        has_ended.set()
        nudger.join()
        signal.signal(signal.SIGTERM, outer_handler)


def _nudge(deadline: float, wait_for_the_end: Callable[[float], bool]) -> None:
    """Again and again: an inner limit may take one nudge for its own."""
    from _thread import interrupt_main

    seconds = deadline - time.monotonic()
    while not wait_for_the_end(seconds):
        interrupt_main(signal.SIGTERM)
        seconds = _NUDGE_S


def _expire_if_due(*_: object) -> None:
    if _deadlines and time.monotonic() >= _deadlines[-1]:
        _deadlines[-1] = time.monotonic() + _WAY_OUT_S
        raise OutOfTime
