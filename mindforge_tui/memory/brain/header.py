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
        header = "\n".join(["---", *self.header, "---"])
        body = self.body
        if not body.startswith("\n"):
            body = f"\n{body}"
        return header + "\n" + body.rstrip("\n") + "\n"

    def value(self, key: str) -> str:
        lines = self._lines_of(key)
        if not lines:
            return ""
        return unquoted(lines[0].partition(":")[2])

    def items(self, key: str) -> tuple[str, ...]:
        """Written as `[a, b]`, or as a YAML list under the key."""
        lines = self._lines_of(key)
        if not lines:
            return ()
        first, *under = lines
        inline = first.partition(":")[2].strip().removeprefix("[").removesuffix("]")
        written = inline.split(",") + [line.lstrip().removeprefix("- ") for line in under]
        return tuple(filter(None, map(unquoted, written)))

    def with_key(self, key: str, written: str) -> "Document":
        """In the place of the first line with that key, or at the end. Its other lines go."""
        spans = self._spans(key)
        replaced = {at for span in spans for at in span}
        header = [line for at, line in enumerate(self.header) if at not in replaced]
        place = spans[0].start if spans else len(header)
        header.insert(place, f"{key}: {written}")
        return self._replace(header=header)

    def _lines_of(self, key: str) -> list[str]:
        """Of a key that is there twice, the last counts."""
        spans = self._spans(key)
        if not spans:
            return []
        return [self.header[at] for at in spans[-1]]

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


def split(text: str) -> Document:
    document = _split_once(text)
    if document is None:
        return Document([], text)
    # What the `brain` CLI leaves of a page that had a BOM: a new header on top of the old.
    under = _split_once(document.body.lstrip("\n\ufeff"))
    if under and not document.value("title") and any(line.startswith(("id:", "title:")) for line in under.header):
        return _with_keys_of(under, document.header)
    return document


def _split_once(text: str) -> Document | None:
    match = _HEADER.match(text)
    if not match:
        return None
    return Document(header=match[1].split("\n")[:-1], body=text[match.end() :])


def _with_keys_of(document: Document, header: list[str]) -> Document:
    for line in header:
        match = _KEY.match(line)
        if match:
            key, written = match.groups()
            document = document.with_key(key, written.strip())
    return document


def unquoted(value: str) -> str:
    value = value.strip()
    if _is_between('"', value):
        value = re.sub(r'\\([\\"])', r"\1", value[1:-1])
    elif _is_between("'", value):
        value = value[1:-1]
    return one_line(value)


def _is_between(quote: str, value: str) -> bool:
    return len(value) > 1 and value.startswith(quote) and value.endswith(quote)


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
