"""A brain page's front matter. It is not YAML: `title: true` is a word."""

import re
from typing import NamedTuple

from mindforge_tui.text.text import one_line

_KEY = re.compile(r"([\w-]+):(.*)", re.ASCII)
_HEADER = re.compile(r"---[^\n]*\n((?:(?!---)[^\n]*\n)*)---[^\n]*\n?")


class Document(NamedTuple):
    header: list[str]
    body: str

    @property
    def text(self) -> str:
        body = self.body if self.body.startswith("\n") else f"\n{self.body}"
        return "".join(f"{line}\n" for line in ("---", *self.header, "---")) + body.rstrip("\n") + "\n"

    def _spans(self, key: str) -> list[range]:
        """Each line with that key, and the items of a YAML list under it."""
        spans = []
        for at, line in enumerate(self.header):
            if line.startswith(f"{key}:"):
                end = at + 1
                while end < len(self.header) and self.header[end].lstrip().startswith("- "):
                    end += 1
                spans.append(range(at, end))
        return spans

    def value(self, key: str) -> str:
        spans = self._spans(key)
        return unquoted(self.header[spans[-1][0]].partition(":")[2]) if spans else ""

    def items(self, key: str) -> tuple[str, ...]:
        if not (spans := self._spans(key)):
            return ()
        first, *under = (self.header[at] for at in spans[-1])
        inline = first.partition(":")[2].strip().removeprefix("[").removesuffix("]").split(",")
        return tuple(filter(None, map(unquoted, (*inline, *(line.lstrip()[2:] for line in under)))))

    def with_key(self, key: str, written: str) -> "Document":
        spans = self._spans(key)
        gone, place = {at for span in spans for at in span}, spans[0][0] if spans else len(self.header)
        after = [line for at, line in enumerate(self.header[place:], place) if at not in gone]
        return self._replace(header=[*self.header[:place], f"{key}: {written}", *after])


def split(text: str) -> Document:
    if not (match := _HEADER.match(text)):
        return Document([], text)
    document = Document(match[1].split("\n")[:-1], text[match.end() :])
    # What the `brain` CLI leaves of a page that had a BOM: a new header on top of the old.
    under = _HEADER.match(rest := document.body.lstrip("\n\ufeff"))
    if under and not document.value("title") and re.search(r"^(?:id|title):", under[1], re.MULTILINE):
        mended = Document(under[1].split("\n")[:-1], rest[under.end() :])
        for pair in filter(None, map(_KEY.match, document.header)):
            mended = mended.with_key(pair[1], pair[2].strip())
        return mended
    return document


def unquoted(value: str) -> str:
    value = value.strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
        value = re.sub(r'\\([\\"])', r"\1", value[1:-1]) if value[0] == '"' else value[1:-1]
    return one_line(value)


def scalar(value: str) -> str:
    """On one line, so that it can neither end the header nor pass for a marker."""
    value = one_line(value)
    if re.fullmatch(r"[A-Za-z0-9 _./-]+", value):
        return value
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'


def listed(items: tuple[str, ...]) -> str:
    return f"[{', '.join(items)}]"


def split_list(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(one_line, text.split(","))))
