"""Where an organisation puts the settings that a person cannot override."""

import sys
from pathlib import Path

ROOT = Path("C:/" if sys.platform == "win32" else "/")


def managed_path(*, linux: str, macos: str, windows: str) -> Path:
    """Each is given from the root."""
    return ROOT / {"darwin": macos, "win32": windows}.get(sys.platform, linux)
