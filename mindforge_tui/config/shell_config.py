"""The bash tool's config, parsed and never run."""

import re
from collections.abc import Mapping

from mindforge_tui.text.text import clean, split_lines

_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_ASSIGNMENT = re.compile(rf"(?:(?:export|readonly|declare(?:\s+-[xr]+)?)\s+)?({_NAME})(\+?)=")
_EXPORT = re.compile(rf"export(?:\s+{_NAME})+\s*(?=$|[;#])")
_VARIABLE = re.compile(rf"\$(?:({_NAME})|\{{({_NAME})(\}}|:?[-=]))")
_OPENS = re.compile(r"(?:^|[;&|]\s*)(?:if|case|for|while|until)\s|\{\s*$")
_CLOSES = re.compile(r"(?:^|;\s*)(?:fi|esac|done)\b|^\}")
_DEEPEST = 20


class _NotUnderstood(Exception):
    pass


def parse(text: str, env: Mapping[str, str]) -> tuple[dict[str, str], list[tuple[int, str]]]:
    """The variables that the text sets, and (line number, reason) for each line that was not understood."""
    values: dict[str, str] = {}
    skipped: list[tuple[int, str]] = []
    depth = 0
    for number, line in _joined_lines(text):
        if not line or line.startswith("#"):
            continue
        try:
            if not depth:
                values.update(_Line(line, {**env, **values}).assignments())
                continue
        except _NotUnderstood as reason:
            skipped.append((number, str(reason)))
        # Only a shell could say whether a line in an `if` applies, so the block's first line speaks for it.
        depth = max(0, depth + len(_OPENS.findall(line)) - len(_CLOSES.findall(line)))
    return values, skipped


def _joined_lines(text: str) -> list[tuple[int, str]]:
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(split_lines(clean(text)), 1):
        if lines and lines[-1][1].endswith("\\") and not lines[-1][1].startswith("#"):
            lines[-1] = (lines[-1][0], lines[-1][1][:-1] + line.rstrip())
        else:
            lines.append((number, line.strip()))
    return lines


class _Line:
    def __init__(self, text: str, known: dict[str, str]) -> None:
        self.text, self.at, self.known = text, 0, known
        self.found: dict[str, str] = {}

    def assignments(self) -> dict[str, str]:
        while self.at < len(self.text) and self.text[self.at] != "#":
            if self.text[self.at] in " \t;":
                self.at += 1
            elif match := _ASSIGNMENT.match(self.text, self.at):
                self.at = match.end()
                start = self.known.get(match[1], "") if match[2] else ""
                self._set(match[1], start + self._word(" \t;"))
            elif match := _EXPORT.match(self.text, self.at):
                self.at = match.end()
            elif self.text.startswith(": ", self.at):  # the idiom `: "${NAME:=value}"`
                self.at += 2
                self._word(" \t;")
            elif self.found:
                raise _NotUnderstood("a value with a space needs quotes")
            else:
                raise _NotUnderstood("this is shell code, which is not run; write NAME=value")
        return self.found

    def _set(self, name: str, value: str) -> None:
        self.found[name] = self.known[name] = value

    def _word(self, ends: str, quoted: bool = False, depth: int = 0) -> str:
        if depth > _DEEPEST:
            raise _NotUnderstood("the value is nested too deeply")
        parts, start = [], self.at
        while self.at < len(self.text) and (character := self.text[self.at]) not in ends:
            following = self.text[self.at + 1 : self.at + 2]
            starts_path = not quoted and (self.at == start or self.text[self.at - 1] == ":")
            if character == "$" and (match := _VARIABLE.match(self.text, self.at)):
                parts.append(self._variable(match, quoted, depth))
                continue
            self.at += 1
            if character == "`" or (character == "$" and following in ("(", "{")):
                raise _NotUnderstood("the value needs a shell to work out; write it plainly")
            if character == '"':
                parts.append(self._word('"', True, depth + 1))
                self._close('"')
            elif character == "'" and not quoted:
                parts.append(self.text[self.at :].partition("'")[0])
                self.at += len(parts[-1])
                self._close("'")
            elif character == "\\" and (not quoted or following in '$`"\\'):
                parts.append(following)
                self.at += 1
            elif character == "~" and starts_path and following in "/:" + ends:
                parts.append(self.known.get("HOME", "~"))
            elif character in "()<>&|" and not quoted and not depth:
                raise _NotUnderstood("this is shell code, which is not run; write NAME=value")
            else:
                parts.append(character)
        return "".join(parts)

    def _variable(self, match: re.Match[str], quoted: bool, depth: int) -> str:
        name, operator = match[1] or match[2], match[3] or "}"
        self.at = match.end()
        value = self.known.get(name)
        if operator == "}":
            return value or ""
        fallback = self._word("}", quoted, depth + 1)
        self._close("}")
        if value or (value is not None and not operator.startswith(":")):
            return value
        if operator.endswith("="):
            self._set(name, fallback)
        return fallback

    def _close(self, character: str) -> None:
        if self.text[self.at : self.at + 1] != character:
            raise _NotUnderstood(f"a closing {character} is missing")
        self.at += 1
