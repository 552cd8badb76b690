"""The filters that a repository's own config names. git runs one whenever it compares a file with its index."""

from pathlib import Path

from mindforge_tui.projects.locate import checkout_at, is_repo
from mindforge_tui.system.files import read_bytes

# git lists the names that match this. It reads its config better than we would, includes and all.
LISTING = ("config", "--null", "--show-scope", "--name-only", "--get-regexp", r"^filter\.")

_OFF = {"clean": "", "smudge": "", "process": "", "required": "false"}


def may_have_filters(top: Path) -> bool:
    """Saves most repositories a process."""
    if not is_repo(top):
        return True
    checkout = checkout_at(top)
    for file in (checkout.common / "config", checkout.git_dir / "config.worktree"):
        text = read_bytes(file) or b""
        if not isinstance(text, bytes) or b"[filter" in text.lower() or b"[include" in text.lower():
            return True
    return False


def own_filters(listing: str) -> set[str]:
    """Those of the person's global config, such as Git LFS, are theirs, and may run."""
    fields = listing.split("\0")
    keys = [key for scope, key in zip(fields[::2], fields[1::2], strict=False) if scope in ("local", "worktree")]
    return {key.rpartition(".")[0] for key in keys}


def switching_off(filters: set[str], settings_so_far: int) -> dict[str, str]:
    """As variables: `-c` cannot spell a name with `=` in it."""
    settings = [(f"{name}.{key}", value) for name in sorted(filters) for key, value in _OFF.items()]
    env = {"GIT_CONFIG_COUNT": str(settings_so_far + len(settings))}
    for number, (key, value) in enumerate(settings, settings_so_far):
        env[f"GIT_CONFIG_KEY_{number}"] = key
        env[f"GIT_CONFIG_VALUE_{number}"] = value
    return env
