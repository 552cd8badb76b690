"""Seeded noise and damage for the property tests. `scripts/fuzz` runs them with many more seeds."""

import copy
import os

import pytest

PIECES = [
    *" \t\n\r\"'`\\$()[]{}<>|&;#:=-*/.,@!~%?^+é冬²\0\x1b\x85\u2028\ud800\udcff",
    *("---\n", "```", "<!--", "-->", "<private>", "\x1b[31m", "**", "../", "~x/", "C:\\", "&a ", "*a", "!!x ", "- "),
    *("0", "-1", "1e999", "nan", "9" * 30, "0000-00-00", "9999-12-31 23:59", "0001-01-01 00:00", "25:61", "x" * 300),
    *("<<E\n", "$(", "cd ", "git ", "sudo ", "bash -c ", "never ", "error: ", "src/a.py", "word"),
]
ODD_VALUES = [
    *(None, True, False, 0, -1, 1.5, 10**18, 10**400, float("inf"), float("nan"), "", "\ud800", "a\0b", "x" * 5000),
    *([], [[]], [None], [{}], ["a", 1], {}, {"a": {}}, {"type": []}, {"text": 1}, "/", "..", "~x", "/\udcff"),
    *("0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59Z", "2026-02-30T00:00:00Z"),
]


def seeded(rounds=1):
    first = int(os.environ.get("FUZZ_FIRST", 0))
    seeds = range(first, first + int(os.environ.get("FUZZ_ROUNDS", rounds)))
    return pytest.mark.parametrize("seed", seeds, ids="fuzz{}".format)


def noise(chance, most=8):
    return "".join(chance.choices(PIECES, k=chance.randint(1, most)))


def odd_value(chance):
    return noise(chance) if chance.random() < 0.3 else copy.deepcopy(chance.choice(ODD_VALUES))


def damaged_text(chance, text):
    """With a few slips of the hand: something put in, taken out, replaced or repeated."""
    for _ in range(chance.randint(1, 3)):
        start = chance.randint(0, len(text))
        end = start + chance.choice([0, 0, 1, 4, 10, 40])
        text = text[:start] + chance.choice(["", noise(chance, 1), noise(chance), text[start:end] * 2]) + text[end:]
    return text


def damaged_json(chance, value):
    """With one value, at any depth, changed or left out."""
    holder = [copy.deepcopy(value)]
    parent, key = chance.choice(list(_places_in(holder)))
    if parent is not holder and chance.random() < 0.15:
        del parent[key]
    elif isinstance(parent[key], str) and chance.random() < 0.4:
        parent[key] = damaged_text(chance, parent[key])
    else:
        parent[key] = odd_value(chance)
    return holder[0]


def as_bytes(text):
    return text.encode("utf-8", "surrogatepass")


def _places_in(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places_in(value[key])
