"""Path spellings on Linux, macOS and Windows. Pure: the platform is an argument."""

import re
import sys
from pathlib import Path

TEMPLATES = Path(__file__).parent.parent / "templates"
WINDOWS = sys.platform == "win32"


def native(path: str, windows: bool = WINDOWS) -> str:
    """Git Bash's `/c/Users/ann` is `C:\\Users\\ann` to every other Windows program."""
    if not windows:
        return path
    match = re.fullmatch(r"(?:/cygdrive)?/([A-Za-z])(/.*)?", path)
    if match:
        drive, rest = match.groups("/")
        path = f"{drive.upper()}:{rest}"
    return path.replace("/", "\\")


def split_roots(text: str, windows: bool = WINDOWS) -> list[str]:
    """Folders joined by `:`. On Windows also by `;`, and a drive's own colon joins nothing."""
    if not windows:
        return [root for root in text.split(":") if root.strip()]
    return [root for root in re.findall(r"(?:[A-Za-z]:(?=[\\/]))?[^:;]*", text) if root.strip()]


def expand(path: str, home: Path) -> Path:
    """A path as a person writes it in a setting. A relative one starts at home."""
    path = path.strip()
    for spelling in ("~", "$HOME", "${HOME}"):
        if path == spelling or path.startswith((f"{spelling}/", f"{spelling}\\")):
            return home / native(path[len(spelling) :].lstrip("/\\"))
    return home / native(path)


def short(path: Path | str, home: Path) -> str:
    """With `~` for the home folder, and then with `/`, which every system reads."""
    path = Path(path)
    if path.is_relative_to(home):
        return ("~" / path.relative_to(home)).as_posix()
    return str(path)


def project_name(folder: Path | str) -> str:
    """Its folder's name. The bare repositories `shop.git` and `shop/.bare` are both `shop`."""
    path = Path(folder)
    if path.name == ".bare":
        return path.parent.name
    return path.name.removesuffix(".git")
