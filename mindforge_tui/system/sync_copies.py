"""The copies that a file sync leaves when two machines have changed one file."""

import os
import re
from pathlib import Path

# Dropbox and Nextcloud; Syncthing; ownCloud; Synology; Seafile.
_SAYS_SO = r"(?i)\(.*conflict.*\)|\.sync-conflict-\d|_conflict-\d|_conflict(?:\.|$)|\(SFConflict"
# Google Drive and iCloud only number theirs.
_NUMBERED = r" (?:\(\d\)|[2-9])$"


def is_sync_copy(path: Path) -> bool:
    if re.search(_SAYS_SO, path.name):
        return True
    original = re.sub(_NUMBERED, "", path.stem)
    return original != path.stem and os.path.lexists(path.with_name(original + path.suffix))
