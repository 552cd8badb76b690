"""The commands that a line of shell would run, as far as can be told without running it."""

from typing import NamedTuple

from mindforge_tui.rules.shell.reader import CLOSE, DEEPEST, OPEN, TOO_DEEP, Simple, read_script
from mindforge_tui.rules.shell.wrappers import SHELLS, scripts_run_by, wrapped_by

_KEYWORDS = frozenset({"if", "then", "elif", "else", "while", "until", "do", "!", "{", "}", "coproc"})
# Their own commands that are named like a program.
_OF_PACKAGE_MANAGERS = ("rm", "ls", "install", "link", "unlink", "patch", "env", "npm", "test", "set")
_FROM_POWERSHELL = {"`\r\n": " ", "`\n": " ", "\\": "/", "`": "\\", "{": " { ", "}": " ; } ", "<#": "#"}


class Command(NamedTuple):
    """A wrapper such as `sudo` gives two: itself, and then what it runs. A subshell stands between OPEN and CLOSE."""

    words: list[str]  # the first is the program's bare name
    redirected_to: list[str]
    then: str = ";"  # the operator after it
    leading: tuple[str, ...] = ()  # the keywords and variables before it: `if`, `CI=1`
    outer: tuple["Command", ...] = ()  # the wrappers that run it
    path: str = ""  # the program as it was written

    @property
    def program(self) -> str:
        return self.words[0] if self.words else ""


def commands_in(script: str, outer: tuple[Command, ...] = ()) -> list[Command]:
    found: list[Command] = []
    piped: list[str] = []
    for simple in read_script(script):
        if simple.is_marker:
            found.append(Command(simple.words, [], simple.then))
            continue
        forms = _forms_of(simple, outer)
        found += forms
        innermost = forms[-1]
        scripts = scripts_run_by(innermost.words)
        if not scripts and _reads_a_script(innermost):
            scripts = [*simple.given, *piped]
        for inner in scripts:
            found += _subshell(inner, innermost)
        piped = _printed_by(innermost, simple) if simple.then == "|" else []
    return found


def also_known_as(command: Command) -> Command | None:
    """The same command by the name that a rule would use, where that is another."""
    words = _other_words(*command.words) if command.words else []
    if not words:
        return None
    return command._replace(words=words, outer=(*command.outer, command))  # an exception for either name holds


def _other_words(program: str, *rest: str) -> list[str]:
    if program.startswith("pip3"):
        return ["pip", *rest]
    if program == "docker-compose":
        return ["docker", "compose", *rest]
    if program == "npm" and rest[:1] in (("i",), ("add",)):
        return ["npm", "install", *rest[1:]]
    if "@" in program[1:]:
        return [program.rpartition("@")[0], *rest]
    named = _named_by_its_runner(program, list(rest))
    return [bare(named[0]), *named[1:]] if named else []


def _named_by_its_runner(program: str, arguments: list[str]) -> list[str]:
    """`pnpm prisma`, `python manage.py`, `bash deploy.sh`."""
    if program in ("pnpm", "yarn", "bun"):
        named = arguments[1:] if arguments[:1] == ["run"] else arguments
        return named if named and named[0] not in _OF_PACKAGE_MANAGERS else []
    if program in (*SHELLS, "source", ".", "node", "ruby", "php") or program.startswith("python"):
        return arguments if arguments and not arguments[0].startswith("-") else []
    return []


def from_powershell(script: str) -> str:
    """Near enough to a POSIX shell's spelling for its commands and paths to be seen."""
    for theirs, ours in _FROM_POWERSHELL.items():
        script = script.replace(theirs, ours)
    return script


def bare(program: str) -> str:
    """In lower case, as macOS and Windows find a program in any."""
    name = program.replace("\0", "").replace("\\", "/").rpartition("/")[2].lower()
    return name.removesuffix(".exe").removesuffix(".cmd")


def as_command(words: list[str]) -> Command:
    """Without looking into what it wraps."""
    start = 0
    while start < len(words):
        if words[start] == "function":
            start += 2
        elif words[start] in _KEYWORDS or _is_assignment(words[start]):
            start += 1
        else:
            path = words[start]
            return Command([bare(path), *words[start + 1 :]], [], leading=tuple(words[:start]), path=path)
    return Command([], [], leading=tuple(words))


def _forms_of(simple: Simple, outer: tuple[Command, ...]) -> list[Command]:
    """From the outermost wrapper to the program that does the work."""
    forms: list[Command] = []
    words = simple.words
    while words or not forms:
        if len(outer) + len(forms) > DEEPEST:
            return [*forms, _marker(TOO_DEEP)]
        command = as_command(words)
        forms.append(command._replace(redirected_to=simple.redirected_to, then=simple.then, outer=(*outer, *forms)))
        words = wrapped_by(command.words)
    return forms


def _subshell(script: str, runner: Command) -> list[Command]:
    inner = commands_in(script, (*runner.outer, runner))
    opening = _marker(OPEN)._replace(outer=(*runner.outer, runner))
    return [opening, *inner, _marker(CLOSE)._replace(then=runner.then)]


def _marker(word: str) -> Command:
    return Command([word], [])


def _is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.removesuffix("+").isidentifier()


def _reads_a_script(command: Command) -> bool:
    """A shell that is given no file runs its input."""
    if command.program not in SHELLS:
        return False
    return "-s" in command.words or all(word.startswith("-") or word == "pipefail" for word in command.words[1:])


def _printed_by(command: Command, simple: Simple) -> list[str]:
    if command.program in ("echo", "printf"):
        words = [word for word in command.words[1:] if word not in ("-e", "-n", "%s", "%s\\n")]
        return [" ".join(words).replace("\\n", "\n")]
    return simple.given if command.program == "cat" else []
