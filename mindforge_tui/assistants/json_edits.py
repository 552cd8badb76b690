"""Changing a JSON file in place. All that is not changed keeps its bytes, and removing a member undoes adding it."""

import json
import re
from typing import Any, NamedTuple

from mindforge_tui.assistants.settings_json import Table, without_comments, without_comments_or_last_commas

_SPACE = re.compile(r"\s*")
_SEPARATOR = re.compile(r"\s*[,:]?\s*")


class _Node(NamedTuple):
    key: str | None  # None in a list, and at the top
    start: int  # of its key, if it has one
    value_start: int
    end: int
    value: Any


def json_like(text: str, settings: Table) -> str:
    """The text, changed as little as it takes to hold these settings."""
    if not text.strip():
        return json.dumps(settings, indent=2, ensure_ascii=False) + "\n"
    while True:
        document = _Document(text)
        if document.top.value == settings:
            return text
        text = document.a_step_towards(document.top, settings)


def text_at(text: str, keys: list[str]) -> str:
    """How the value under these keys is written."""
    node = _Document(text).node_at(keys)
    return text[node.value_start : node.end]


def with_text_at(text: str, keys: list[str], written: str) -> str:
    node = _Document(text).node_at(keys)
    return text[: node.value_start] + written + text[node.end :]


class _Document:
    def __init__(self, text: str) -> None:
        self._text = text
        self._plain = without_comments_or_last_commas(text)
        indent = re.search(r'^([ \t]+)"', text, re.MULTILINE)
        self._indent = indent[1] if indent else "  "
        start = self._after(_SPACE, 0)
        self.top = self._node(None, start, start)

    def node_at(self, keys: list[str]) -> _Node:
        node = self.top
        for key in keys:
            node = {member.key: member for member in self._members(node)}[key]
        return node

    def a_step_towards(self, node: _Node, wanted: Any) -> str:
        """The text after one edit."""
        if isinstance(node.value, dict) and isinstance(wanted, dict):
            return self._step_in_object(node, wanted)
        if isinstance(node.value, list) and isinstance(wanted, list):
            return self._step_in_list(node, wanted)
        written = self._written(wanted, self._margin_at(node.start))
        return self._text[: node.value_start] + written + self._text[node.end :]

    def _step_in_object(self, node: _Node, wanted: Table) -> str:
        by_key = {str(member.key): member for member in self._members(node)}  # of a key given twice, the last counts
        for key, member in by_key.items():
            if key not in wanted:
                return self._without(node, member)
            if member.value != wanted[key]:
                return self.a_step_towards(member, wanted[key])
        key = next(key for key in wanted if key not in by_key)
        return self._with(node, f"{json.dumps(key, ensure_ascii=False)}: ", wanted[key])

    def _step_in_list(self, node: _Node, wanted: list[Any]) -> str:
        members = self._members(node)
        for position, member in enumerate(members):
            if wanted[position : position + 1] == [member.value]:
                continue
            if len(members) > len(wanted):
                return self._without(node, member)
            return self.a_step_towards(member, wanted[position])
        return self._with(node, "", wanted[len(members)])

    def _with(self, node: _Node, label: str, value: Any) -> str:
        """The new member goes last, after any comment."""
        members = self._members(node)
        inside = self._text[node.value_start + 1 : node.end - 1]
        place = node.value_start + 1 + len(inside.rstrip())
        before = self._text[:place]
        after = self._text[place:]
        outer_margin = self._margin_at(node.value_start)
        margin = outer_margin + self._indent
        if members and self._margin_at(members[-1].start) != outer_margin:
            margin = self._margin_at(members[-1].start)

        if members and "\n" not in inside:
            added = f" {label}{json.dumps(value, ensure_ascii=False)}"
        else:
            added = f"\n{margin}{label}{self._written(value, margin)}"
        if not inside.strip():
            return f"{before}{added}\n{outer_margin}{after.lstrip()}"
        if not members:
            return before + added + after
        last_end = members[-1].end
        if self._comma_between(last_end, node.end) is not None:  # this file ends its members with a comma
            return f"{before}{added},{after}"
        return f"{before[:last_end]},{before[last_end:]}{added}{after}"

    def _without(self, node: _Node, member: _Node) -> str:
        """With the space before it, and one comma."""
        members = self._members(node)
        position = members.index(member)
        before = self._text[: member.start].rstrip()
        after = self._text[member.end :]
        comma = self._comma_between(member.end, node.end)
        if comma is not None:
            after = self._text[member.end : comma] + self._text[comma + 1 :]
        elif position:
            comma = self._comma_between(members[position - 1].end, member.start) or 0
            before = before[:comma] + before[comma + 1 :]

        if len(before) == node.value_start + 1 and after.lstrip().startswith(("}", "]")):
            return before + after.lstrip()
        ends_in_a_comment = not without_comments(before + "x").endswith("x")
        if ends_in_a_comment and not after.startswith("\n"):
            return f"{before}\n{after}"
        return before + after

    def _comma_between(self, start: int, end: int) -> int | None:
        gap = without_comments(self._text[start:end])
        rest = gap.lstrip()
        return end - len(rest) if rest.startswith(",") else None

    def _members(self, node: _Node) -> list[_Node]:
        members = []
        start = self._after(_SPACE, node.value_start + 1)
        while start < node.end - 1:
            member = self._node(None, start, start)
            if isinstance(node.value, dict):
                member = self._node(member.value, start, self._after(_SEPARATOR, member.end))
            members.append(member)
            start = self._after(_SEPARATOR, member.end)
        return members

    def _node(self, key: str | None, start: int, value_start: int) -> _Node:
        value, end = json.JSONDecoder().raw_decode(self._plain, value_start)
        return _Node(key, start, value_start, end, value)

    def _after(self, pattern: re.Pattern[str], start: int) -> int:
        match = pattern.match(self._plain, start)
        return match.end() if match else start

    def _margin_at(self, place: int) -> str:
        line = self._text[self._text.rfind("\n", 0, place) + 1 : place]
        return line[: len(line) - len(line.lstrip())]

    def _written(self, value: Any, margin: str) -> str:
        return json.dumps(value, indent=self._indent, ensure_ascii=False).replace("\n", f"\n{margin}")
