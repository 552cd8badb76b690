"""Writing to a pipe whose reader may have gone, as in `mindforge scrub --staged | head -1`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO


@contextmanager
def even_if_unread(stream: TextIO) -> Iterator[None]:
    """The command goes on in silence, so that its exit code is still its answer."""
    try:
        yield
    except BrokenPipeError:
        discard_the_rest(stream)


def discard_the_rest(stream: TextIO) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
