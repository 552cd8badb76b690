"""The keys between a rule file's two `---` lines."""

import re
from collections.abc import Collection
from typing import Any

import yaml

from mindforge_tui.text.fences import outside_code

# Each key with every value that it was given. A value is text, or a list of values.
Keys = dict[str, list[Any]]

_OPENING = re.compile(r"\A\s*---[ \t]*(?:\n|\Z)")
_PASTED_WITH_ITS_FENCE = re.compile(r"\A\s*```\w*\n---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)
_CONFLICT_LINE = re.compile(r"^(?:<{7}|>{7}|={7}|\|{7}).*\n?", re.MULTILINE)
_ENTRY = re.compile(r"^(\w+) *:(.*(?:\n[ \t\]-](?!--).*)*)\n?", re.MULTILINE)
_LOOSE_WORD = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|((?:\{[^{}]*\}|[^,\[\]])+))""")
_MOST_IN_A_LIST = 1000


class Malformed(Exception):
    def __init__(self, why: str, line: int = 0) -> None:
        super().__init__(why)
        self.line = line


def split(text: str) -> tuple[str, str]:
    """The front matter and the body."""
    if _PASTED_WITH_ITS_FENCE.match(text):
        raise Malformed("it starts with ```; take that line out, and the one that closes it", 1)
    opening = _OPENING.match(text)
    if not opening:
        return "", text
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        raise Malformed("its front matter has no closing ---", 1)
    return text[opening.end() : closing.start()], text[closing.end() :]


def refuse_conflict_markers(text: str) -> None:
    first = _CONFLICT.search(text)
    if first and _CONFLICT.search(outside_code(text)):
        raise Malformed("it has conflict markers", text.count("\n", 0, first.start()) + 1)


def keys_in(front: str) -> Keys:
    try:
        # The base loader keeps `no`, `on` and `1.10` as the words that they are.
        table = yaml.compose(front.replace("\t", "  ").replace("\xa0", " "), Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise _as_malformed(error, front) from None
    if table is None:
        return {}
    if not isinstance(table, yaml.MappingNode):
        raise Malformed("its front matter should be `key: value` lines", 2)
    keys: Keys = {}
    for key, value in table.value:
        keys.setdefault(str(_value_of(key)), []).append(_value_of(value))
    return keys


def keys_one_by_one(text: str, wanted: Collection[str]) -> tuple[Keys, str]:
    """For text that is not YAML: a mistake in one key costs no other. Also returns the text without its keys."""
    text = _CONFLICT_LINE.sub("", text)
    keys: Keys = {}
    for entry in _ENTRY.finditer(text):
        name, value = entry.groups()
        if name in wanted:
            keys.setdefault(name, []).append(_loose_value(name, value))
    try:
        front, rest = split(text)
    except Malformed:
        front = ""
    if not front:
        rest = _CLOSING.sub("", _ENTRY.sub("", text))
    return keys, rest


def _value_of(node: yaml.Node, depth: int = 0) -> Any:
    """None for what no key of a rule takes."""
    if isinstance(node, yaml.ScalarNode):
        if node.tag.startswith("!"):  # an exception without quotes, which YAML takes for a tag
            return f"{node.tag} {node.value}".strip()
        if not node.style and node.start_mark.line != node.end_mark.line:  # a list without its dashes, or out of line
            return (node.start_mark.buffer or "")[node.start_mark.pointer : node.end_mark.pointer]
        return node.value
    if isinstance(node, yaml.SequenceNode) and depth < 2 and len(node.value) <= _MOST_IN_A_LIST:
        return [_value_of(each, depth + 1) for each in node.value]
    return None


def _loose_value(name: str, value: str) -> Any:
    try:
        (read,) = keys_in(f"{name}:{value}")[name]
    except (Malformed, LookupError, ValueError):
        read = None
    if read is not None:
        return read
    lines = [line.strip().removeprefix("- ") for line in value.split("\n")]
    words = ("".join(groups).strip() for line in lines for groups in _LOOSE_WORD.findall(line))
    return [word.strip("\"'") for word in words if word]


def _as_malformed(error: Exception, front: str) -> Malformed:
    what = getattr(error, "problem", None) or "it cannot be read"
    if "escape" in what:
        what += " (a pattern with a backslash needs 'single quotes')"
    elif re.search(r"[\[,:-] *[*!]", front):
        what += ' (a pattern that starts with * or ! needs "quotes")'
    mark = getattr(error, "problem_mark", None)
    return Malformed(f"its front matter is not YAML: {what}", mark.line + 2 if mark else 0)
