"""Failures that are told to the person in one sentence."""


class Failure(Exception):
    """The work was not done. The message names the cause."""

    exit_code = 1


class BadInput(Failure):
    """The request itself is wrong."""

    exit_code = 2


class CannotWrite(Failure):
    """The system refused a write. Whoever rewords it raises `from` it, so that `is_failed_write` still knows."""


def is_failed_write(error: BaseException | None) -> bool:
    while error is not None:
        if isinstance(error, CannotWrite):
            return True
        error = error.__cause__
    return False


def cause(error: BaseException) -> str:
    """An exception's reason without the errno and path noise."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror[0].lower() + error.strerror[1:]
    return str(error) or type(error).__name__
