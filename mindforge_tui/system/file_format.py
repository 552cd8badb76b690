"""How a file was saved. Only writing needs this, so most hooks do not load it."""

from typing import NamedTuple

from mindforge_tui.system.files import BOM, encoding_of, errors_for, newline_of


class FileFormat(NamedTuple):
    """How a file was saved, so that it can be saved the same way again."""

    encoding: str = "utf-8"
    bom: bool = False
    newline: str = "\n"

    def encode(self, text: str) -> bytes:
        text = text.replace("\n", self.newline)
        if self.bom:
            text = BOM + text
        return text.encode(self.encoding, errors_for(self.encoding))


def format_of(data: bytes) -> FileFormat:
    """Raises UnicodeError for damaged UTF-16."""
    encoding = encoding_of(data)
    text = data.decode(encoding, errors_for(encoding))
    return FileFormat(encoding, bom=text.startswith(BOM), newline=newline_of(text))
