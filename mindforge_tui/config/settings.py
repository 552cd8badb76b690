"""Every setting: its name, its default and how its value is read."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from mindforge_tui.system.paths import expand, split_roots

PROVIDERS = ("anthropic", "ollama", "openai", "groq", "nvidia", "openrouter", "command")


class Settings(NamedTuple):
    """A field `log_rows` is `log_rows` in TOML and `MINDFORGE_LOG_ROWS` in the environment."""

    state: Path | None = None
    projects: tuple[Path, ...] = ()
    memory: Path | None = None
    vault: Path | None = None
    scope: Path | None = None
    assistants: tuple[str, ...] = ()  # unset, those that have left their files in home
    briefing: str = ""  # unset, see `recites`
    always_max: int = 10
    min_session_min: int = 2
    mark_ttl_h: int = 12
    notify_gap_s: int = 60
    queue_ttl: int = 21600
    gh_timeout: int = 8
    git_timeout: int = 10
    github_api: str = "https://api.github.com"
    offline: bool = False
    memory_max: int = 20000
    memory_max_lines: int = 180
    active_days: int = 14
    handoff_min: int = 30
    log_rows: int = 10
    status_timeout: int = 5
    # Unset, these are off under `hook`, and on for the bash tool's own commands.
    tone: str = ""
    chime: Path | bool | None = None
    chime_player: str = ""
    notify: bool | None = None
    capture: bool = True
    capture_off: tuple[Path, ...] = ()
    capture_days: int = 30
    history: bool = False
    history_days: int = 400
    meaning_model: str = "Xenova/all-MiniLM-L6-v2"  # or an absolute path, or "off"
    auto_accept: bool = False
    provider: str = ""  # unset, only the built-in miner runs
    model: str = ""
    base_url: str = ""
    provider_command: str = ""
    provider_timeout: int = 120
    daily_calls: int = 20


# A cloned repo is not trusted: it may tune what is reported, and never a path, a URL or a command.
PROJECT_MAY_SET = frozenset({"capture", "active_days", "handoff_min", "log_rows", "memory_max", "memory_max_lines"})

_SWITCH = {"1": True, "true": True, "yes": True, "on": True, "0": False, "false": False, "no": False, "off": False}


def _number(value: Any, _: Path) -> int:
    text = str(value).strip()
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise ValueError("a whole number")
    return int(text)


def _positive(value: Any, home: Path) -> int:
    number = _number(value, home)
    if number == 0:
        raise ValueError("at least 1")
    return number


def _word(value: Any) -> str:
    return str(value).strip().lower()


def _switch(value: Any, _: Path) -> bool:
    word = _word(value)
    if word not in _SWITCH:
        raise ValueError("true or false")
    return _SWITCH[word]


def _path(value: Any, home: Path) -> Path:
    if not isinstance(value, str) or not value.isprintable():
        # In a TOML string, the `\t` of "C:\temp" is a tab.
        raise ValueError("a path (in single quotes, if it has backslashes)")
    return expand(value, home)


def _roots(value: Any, home: Path) -> tuple[Path, ...]:
    if isinstance(value, str):
        value = split_roots(value)
    if not isinstance(value, list):
        raise ValueError("a list of folders")
    return tuple(_path(root, home) for root in value)


def _url(value: Any, _: Path) -> str:
    if not isinstance(value, str) or not value.startswith(("https://", "http://")):
        raise ValueError("an http or https address")
    return value.strip().rstrip("/")


def _assistants(value: Any, _: Path) -> tuple[str, ...]:
    names = value.replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError("a list of names")
    return tuple(names)


def _provider(value: Any, _: Path) -> str:
    name = _word(value)
    if name == "builtin":
        return ""
    if name not in PROVIDERS:
        raise ValueError(f"builtin, {', '.join(PROVIDERS)}")
    return name


def _text(value: Any, _: Path) -> str:
    if not isinstance(value, str) or not value.isprintable():
        raise ValueError("one line of text")
    return value.strip()


def _tone(value: Any, _: Path) -> str:
    match _word(value):
        case "rewrite" | "block":
            return "rewrite"
        case "remind" | "note":
            return "remind"
        case "off" | "false":
            return "off"
    raise ValueError("rewrite, remind or off")


def _briefing(value: Any, _: Path) -> str:
    word = _word(value)
    if word not in ("quiet", "recite"):
        raise ValueError("quiet or recite")
    return word


def _chime(value: Any, home: Path) -> Path | bool:
    """The bash tool's variable of this name is the sound file."""
    if _word(value) in _SWITCH:
        return _switch(value, home)
    return _path(value, home)


def _program(value: Any, home: Path) -> str:
    """A bare name is left for PATH to find."""
    path = _path(value, home)
    if "/" in value or "\\" in value:
        return str(path)
    return str(value)


def _meaning_model(value: Any, home: Path) -> str:
    if _SWITCH.get(_word(value)) is False:
        return "off"
    name = _text(value, home)
    if name.startswith(("/", "~", "$", ".")) or name[1:2] == ":":
        return str(_path(name, home))
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
        raise ValueError("a model's OWNER/NAME on Hugging Face, a folder that starts with / or ~, or off")
    return name


_READERS: dict[str, Callable[[Any, Path], Any]] = {
    "state": _path,
    "projects": _roots,
    "memory": _path,
    "vault": _path,
    "scope": _path,
    "gh_timeout": _positive,
    "git_timeout": _positive,
    "github_api": _url,
    "offline": _switch,
    "status_timeout": _positive,
    "assistants": _assistants,
    "briefing": _briefing,
    "tone": _tone,
    "chime": _chime,
    "chime_player": _program,
    "notify": _switch,
    "capture": _switch,
    "capture_off": _roots,
    "capture_days": _positive,
    "history": _switch,
    "history_days": _positive,
    "meaning_model": _meaning_model,
    "auto_accept": _switch,
    "provider": _provider,
    "model": _text,
    "base_url": _url,
    "provider_command": _text,
    "provider_timeout": _positive,
}


def read_value(name: str, value: Any, home: Path) -> Any:
    """Raises ValueError with what was expected."""
    read: Callable[[Any, Path], Any] = _READERS.get(name, _number)
    return read(value, home)


def variable(name: str) -> str:
    return f"MINDFORGE_{name.upper()}"
