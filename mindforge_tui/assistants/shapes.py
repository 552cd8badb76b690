"""What a client expects a JSON value to be. One mistake can make it ignore a whole file."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from mindforge_tui.text.text import one_line

# Given a value and its place, such as `hooks.Stop[0]`, it yields the mistakes in it.
Shape = Callable[[Any, str], Iterator[str]]


def first_mistake(value: Any, shape: Shape) -> str:
    return one_line(next(shape(value, ""), ""))


def such_that(expected: str, accepts: Callable[[Any], bool]) -> Shape:
    def mistakes(value: Any, place: str) -> Iterator[str]:
        if not accepts(value):
            yield f'"{place}" should be {expected}'

    return mistakes


def one_of(*words: str) -> Shape:
    return such_that(f"one of {', '.join(words)}", lambda value: value in words)


def or_null(shape: Shape) -> Shape:
    return lambda value, place: iter(()) if value is None else shape(value, place)


def list_of(member: Shape) -> Shape:
    def mistakes(value: Any, place: str) -> Iterator[str]:
        if not isinstance(value, list):
            yield f'"{place}" should be a list'
            return
        for position, inner in enumerate(value):
            yield from member(inner, f"{place}[{position}]")

    return mistakes


def table(keys: Mapping[str, Shape], required: tuple[str, ...] = (), others: Shape | None = None) -> Shape:
    def mistakes(value: Any, place: str) -> Iterator[str]:
        if not isinstance(value, dict):
            yield f'"{place}" should be an object'
            return
        for key in required:
            if key not in value:
                yield f'"{place}" has no "{key}"'
        for key, inner in value.items():
            shape = keys.get(key, others)
            if shape:
                yield from shape(inner, f"{place}.{key}" if place else key)

    return mistakes


def by_type(shapes: Mapping[str, Shape]) -> Shape:
    """An object whose "type" says which of these it is."""
    has_a_type = table({"type": one_of(*shapes)}, required=("type",))

    def mistakes(value: Any, place: str) -> Iterator[str]:
        yield from list(has_a_type(value, place)) or shapes[value["type"]](value, place)

    return mistakes


ANYTHING = such_that("anything", lambda _: True)
TEXT = such_that("a string", lambda value: isinstance(value, str))
SWITCH = such_that("true or false", lambda value: isinstance(value, bool))
NUMBER = such_that("a number", lambda value: type(value) in (int, float))
ABOVE_ZERO = such_that("a number above 0", lambda value: type(value) in (int, float) and value > 0)
WHOLE_NUMBER = such_that("a whole number", lambda value: type(value) is int and value >= 0)
LIST = list_of(ANYTHING)
OBJECT = table({})
