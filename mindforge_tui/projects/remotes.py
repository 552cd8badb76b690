"""What git's configuration says of a repository's remotes, and where they are hosted."""

import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.projects.git import Git
from mindforge_tui.text.text import one_line

GITHUB = "github.com"

_WANTED = (
    r"^(user|author)\.(email|name)$|^remote\..*\.(url|fetch|gh-resolved)$|^branch\..*\.remote$|^url\..*\.insteadof$"
)
_ADDRESS = r"(?:(\w[\w+]*)://)?(?:[^/@]*@)?(\w[\w.-]*)(?::\d+(?=/))?[:/]/?(\w[\w-]*/(?!\.+/?$)[\w.-]+?)(?:\.git)?/?"
# In a fork, `#12` means the issue of the repository that it was forked from. `gh` has the same order.
_LIKELIEST_FIRST = ("upstream", "github", "origin")
_SSH_WAIT_S = 2


class GitConfig(NamedTuple):
    entries: list[tuple[str, str]]

    def section(self, section: str, key: str) -> dict[str, str]:
        """By name: for `remote` and `url`, each remote's address."""
        start = f"{section}."
        end = f".{key}"
        found = [(name, value) for name, value in self.entries if name.startswith(start) and name.endswith(end)]
        return {name.removeprefix(start).removesuffix(end): value for name, value in found}

    @property
    def identities(self) -> list[str]:
        return [value for name, value in self.entries if name.startswith(("user.", "author."))]

    @property
    def remotes(self) -> dict[str, str]:
        return {name: _without_credentials(url) for name, url in self.section("remote", "url").items()}

    @property
    def records_pushes(self) -> bool:
        """A bare clone has no remote-tracking branches until it is told to keep them."""
        return any(name.endswith(".fetch") and ":refs/remotes/" in value for name, value in self.entries)


def read_git_config(git: Git) -> GitConfig:
    entries = []
    for entry in git.run("config", "-z", "--get-regexp", _WANTED, ok=(0, 1)).split("\0"):
        name, _, value = entry.partition("\n")
        entries.append((one_line(name), one_line(value)))
    return GitConfig(entries)


def _without_credentials(url: str) -> str:
    scheme, separator, rest = url.partition("://")
    authority, slash, path = rest.partition("/")
    _, _, host = authority.rpartition("@")
    return scheme + separator + host + slash + path


def ssh_config_file(home: Path) -> Path:
    return home / ".ssh" / "config"


def hosted_at(git_config: GitConfig, home: Path) -> tuple[str, ...]:
    """Each remote as `host/owner/repo`. The one whose issues are likeliest to be meant comes first."""
    remotes = git_config.remotes
    chosen = git_config.section("remote", "gh-resolved")  # by `gh repo set-default`
    places = []
    for name in dict.fromkeys([*chosen, *_LIKELIEST_FIRST, *remotes]):
        url = remotes.get(name, "")
        for spelling in dict.fromkeys([url, _expanded(git_config, url)]):
            match = re.fullmatch(_ADDRESS, spelling, re.ASCII)
            if match and ":" in spelling:  # without a colon it is a folder
                scheme, host, slug = match.groups()
                places.append(f"{_real_host(host, home, over_ssh='ssh' in (scheme or 'ssh'))}/{slug}")
    return tuple(dict.fromkeys(places))


def _expanded(git_config: GitConfig, url: str) -> str:
    """By the longest `insteadOf` that fits."""
    shorthands = {value: name for name, value in git_config.entries if name.endswith(".insteadof")}
    shorthand = max(filter(url.startswith, shorthands), key=len, default="")
    if not shorthand:
        return url
    return shorthands[shorthand].removeprefix("url.").removesuffix(".insteadof") + url.removeprefix(shorthand)


def _real_host(host: str, home: Path, *, over_ssh: bool) -> str:
    if over_ssh and host != GITHUB:
        host = _behind_ssh_alias(host, home)
    # An alias that ssh could not explain may still say what it is for.
    is_github = re.fullmatch(r"(\w+\.)?github\.com(-[\w.-]+)?|github([-_][\w-]+)?", host, re.IGNORECASE)
    return GITHUB if is_github else host.lower()


def _behind_ssh_alias(host: str, home: Path) -> str:
    file = ssh_config_file(home)
    if not file.is_file():
        return host
    command = ["ssh", "-G", "-F", str(file), "-o", "CanonicalizeHostname=no", "--", host]  # -G only prints
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SSH_WAIT_S)
    except (OSError, subprocess.SubprocessError):
        return host
    found = re.search(rb"^hostname ([\w.-]+)", done.stdout, re.MULTILINE)
    return found[1].decode() if found else host
