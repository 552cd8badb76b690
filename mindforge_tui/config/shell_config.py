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
_BETWEEN_WORDS = " \t;"
_SHELL_CODE = "this is shell code, which is not run; write NAME=value"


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
    """A line that ends in a backslash goes on in the next."""
    lines: list[tuple[int, str]] = []
    goes_on = False
    for number, line in enumerate(split_lines(clean(text)), 1):
        if goes_on:
            number, start = lines.pop()
            line = start.removesuffix("\\") + line.rstrip()
        else:
            line = line.strip()
        lines.append((number, line))
        goes_on = line.endswith("\\") and not line.startswith("#")
    return lines


class _Line:
    """Reads one line from left to right; `at` is how far."""

    def __init__(self, text: str, known: dict[str, str]) -> None:
        self.text = text
        self.at = 0
        self.known = known
        self.assigned: dict[str, str] = {}

    def assignments(self) -> dict[str, str]:
        while self._peek() not in ("", "#"):
            if self._peek() in _BETWEEN_WORDS:
                self.at += 1
            else:
                self._statement()
        return self.assigned

    def _statement(self) -> None:
        assignment = self._take(_ASSIGNMENT)
        if assignment:
            name, appends = assignment.groups()
            start = self.known.get(name, "") if appends else ""
            self._set(name, start + self._word(_BETWEEN_WORDS))
            return
        if self._take(_EXPORT):
            return
        if self.text.startswith(": ", self.at):  # the idiom `: "${NAME:=value}"`
            self.at += 2
            self._word(_BETWEEN_WORDS)
            return
        if self.assigned:
            raise _NotUnderstood("a value with a space needs quotes")
        raise _NotUnderstood(_SHELL_CODE)

    def _peek(self) -> str:
        """Empty at the end of the line."""
        return self.text[self.at : self.at + 1]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.text, self.at)
        if match:
            self.at = match.end()
        return match

    def _set(self, name: str, value: str) -> None:
        self.assigned[name] = value
        self.known[name] = value

    def _word(self, ends: str, quoted: bool = False, depth: int = 0) -> str:
        if depth > _DEEPEST:
            raise _NotUnderstood("the value is nested too deeply")
        parts = []
        start = self.at
        while self._peek() and self._peek() not in ends:
            variable = self._take(_VARIABLE)
            if variable:
                parts.append(self._variable(variable, quoted, depth))
                continue
            starts_path = not quoted and (self.at == start or self.text[self.at - 1] == ":")
            character = self._peek()
            self.at += 1
            following = self._peek()
            if character == "`" or (character == "$" and following in ("(", "{")):
                raise _NotUnderstood("the value needs a shell to work out; write it plainly")
            if character == '"':
                parts.append(self._word('"', quoted=True, depth=depth + 1))
                self._close('"')
            elif character == "'" and not quoted:
                parts.append(self._single_quoted())
            elif character == "\\" and (not quoted or following in '$`"\\'):
                parts.append(following)
                self.at += 1
            elif character == "~" and starts_path and following in "/:" + ends:
                parts.append(self.known.get("HOME", "~"))
            elif character in "()<>&|" and not quoted and not depth:
                raise _NotUnderstood(_SHELL_CODE)
            else:
                parts.append(character)
        return "".join(parts)

    def _single_quoted(self) -> str:
        inside, _, _ = self.text[self.at :].partition("'")
        self.at += len(inside)
        self._close("'")
        return inside

    def _variable(self, match: re.Match[str], quoted: bool, depth: int) -> str:
        bare_name, name_in_braces, operator = match.groups()
        name = bare_name or name_in_braces
        value = self.known.get(name)
        if bare_name or operator == "}":
            return value or ""
        fallback = self._word("}", quoted, depth + 1)
        self._close("}")
        if value == "" and operator.startswith(":"):  # with a colon, empty counts as unset
            value = None
        if value is not None:
            return value
        if operator.endswith("="):
            self._set(name, fallback)
        return fallback

    def _close(self, character: str) -> None:
        if self._peek() != character:
            raise _NotUnderstood(f"a closing {character} is missing")
        self.at += 1
