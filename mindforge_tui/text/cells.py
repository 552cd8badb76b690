"""Laying text out in terminal cells, as Rich counts them. Only text beyond ASCII pays for importing Rich."""

from mindforge_tui.text.text import cut, start_of


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def pad(text: str, cells: int) -> str:
    return text + " " * (cells - width(text))


def fit(text: str, cells: int, mark: str = "...") -> str:
    """Like `cut`, in cells. An emoji, or a letter with its marks, stays whole or goes."""
    if text.isascii():
        return cut(text, cells, mark)
    if width(text) <= cells:
        return text
    from rich.cells import set_cell_size

    # Rich puts a space in place of half a wide character.
    start = set_cell_size(text, max(0, cells - len(mark))).rstrip(" ")
    return start_of(text, len(start)) + mark[:cells]
