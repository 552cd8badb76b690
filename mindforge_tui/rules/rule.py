"""A rule, as its file gives it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

# "claude" is a .claude/rules folder, the person's or a project's, which Claude Code loads by itself.
Scope = Literal["project", "global", "claude"]
# What a guard does with what it catches.
Mode = Literal["refuse", "ask", "watch"]

# In `before`, the end of a turn.
STOP = "stop"
# The keys that can stop something, and those that say how and where.
GUARD_KEYS = ("deny_commands", "deny_paths", "deny_reply", "require", "require_edit")
GUARD_OPTIONS = ("guard", "after", "before", "projects")

_DENIES = {"refuse": "refuses", "ask": "asks before", "watch": "watches for"}
_REQUIRES = {"refuse": "requires", "ask": "asks without", "watch": "watches for a lack of"}


class Rule(NamedTuple):
    name: str
    file: str
    scope: Scope
    text: str
    always: bool = False
    triggers: Sequence[str] = ()
    paths: Sequence[str] = ()
    commands: Sequence[str] = ()
    starts: Sequence[str] = ()  # the triggers, folded
    repo: str = ""  # the working tree that it belongs to, if it is a project's
    deny_commands: Sequence[str] = ()
    deny_paths: Sequence[str] = ()
    deny_reply: Sequence[str] = ()
    projects: Sequence[str] = ()  # names or folders; with none, it holds everywhere
    guard: Mode = "refuse"
    require: Sequence[str | Sequence[str]] = ()  # an inner list gives alternatives
    require_edit: Sequence[str] = ()
    after: Sequence[str] = ()
    before: Sequence[str] = ()
    broken: bool = False  # its file has a mistake, so this guard is the last good one, or what could still be read
    has_package_paths: bool = False  # in its file, `paths` start at a package; here they start at the top

    @property
    def denies(self) -> tuple[str, ...]:
        return (*self.deny_commands, *self.deny_paths, *self.deny_reply)

    @property
    def denies_calls(self) -> bool:
        return bool(self.deny_commands or self.deny_paths)

    @property
    def requires(self) -> bool:
        return bool(self.require or self.require_edit)

    @property
    def checks(self) -> list[list[str]]:
        """Each entry of `require`, as its alternatives."""
        entries = [[entry] if isinstance(entry, str) else list(entry) for entry in self.require]
        return [alternatives for alternatives in entries if not alternatives[0].startswith("!")]

    @property
    def requirements(self) -> tuple[str, ...]:
        """In words."""
        checks = [" or ".join(alternatives) for alternatives in self.checks]
        return (*checks, *(f"an edit of {pattern}" for pattern in self.require_edit))

    @property
    def due_before(self) -> Sequence[str]:
        return self.before or ("git commit",)

    @property
    def guards(self) -> tuple[str, ...]:
        """All that it denies or requires."""
        return (*self.denies, *self.requirements)

    @property
    def has_trigger(self) -> bool:
        return bool(self.triggers or self.paths or self.commands)

    @property
    def when(self) -> str:
        if self.always:
            said = ["always"]
        else:
            said = [*self.triggers, *self.paths, *(f"$ {command}" for command in self.commands)]
        said += [f"{_DENIES[self.guard]} {pattern}" for pattern in self.denies]
        if self.requirements:
            said.append(self._requirement_in_words())
        if not said:
            return "nothing triggers it"
        if self.projects:
            said.append(f"only in {' and '.join(self.projects)}")
        return ", ".join(said)

    def as_guard_alone(self) -> "Rule":
        """Of a file that is not sent."""
        return self._replace(always=False, triggers=(), starts=(), paths=(), commands=(), broken=True)

    def with_guard_of(self, other: "Rule") -> "Rule":
        guard = {key: getattr(other, key) for key in (*GUARD_KEYS, *GUARD_OPTIONS)}
        return self._replace(**guard, broken=True)

    def _requirement_in_words(self) -> str:
        moments = ["the end of a turn" if moment == STOP else moment for moment in self.due_before]
        words = f"{_REQUIRES[self.guard]} {' and '.join(self.requirements)} before {' or '.join(moments)}"
        if self.after:
            return f"{words} after an edit of {' or '.join(self.after)}"
        return words
