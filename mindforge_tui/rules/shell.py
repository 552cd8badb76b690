"""The simple commands in a line of shell, as far as can be told without running it."""

from typing import NamedTuple

from mindforge_tui.rules.shell_words import DEEPEST, SHELLS, Reader, bare

LONGEST = 1_000_000
_KEYWORDS = frozenset({"if", "then", "elif", "else", "while", "until", "do", "!", "{", "}", "time"})
# Programs that run another, with those of their own options that take a value.
_WRAPPERS = {
    "sudo": ("-u", "-g", "-h", "-p", "-C", "-D", "--user", "--group"),
    "doas": ("-u",),
    "env": ("-u", "-C", "--unset", "--chdir"),
    "nice": ("-n",),
    "timeout": ("-k", "-s"),
    "xargs": ("-n", "-I", "-P", "-L", "-d", "-a"),
    **dict.fromkeys(("command", "exec", "nohup", "stdbuf", "setsid", "npx", "uvx", "bunx"), ()),
}
_RUNNERS = frozenset(
    {("uv", "run"), ("poetry", "run"), ("pipenv", "run"), ("pdm", "run"), ("bundle", "exec"), ("pnpm", "exec")}
)
_RUNNER_VALUES = ("--with", "--python", "-p", "--extra", "--group", "--project", "--directory", "--package")
_READERS = frozenset({"cat", "head", "tail", "less", "more", "nl", "bat", "sed", "awk"})
_WRITERS = frozenset({"touch", "tee", "rm", "mv", "truncate"})


# Their long options have one dash, so `-delete` is not six letters.
_NO_CLUSTERS = frozenset({"find", "go", "java", "ffmpeg", "gcc", "clang", "terraform", "openssl", "xcodebuild"})
_GIT_VALUES = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")


class Command(NamedTuple):
    words: list[str]  # the first is the program's bare name
    redirected_to: list[str]
    outer: tuple[tuple[str, ...], ...] = ()  # the words of the wrappers that run it

    @property
    def reads(self) -> list[str]:
        return self._files if self.words[:1] and self.words[0] in _READERS else []

    @property
    def writes(self) -> list[str]:
        program = self.words[0] if self.words else ""
        files = self._files
        if program == "git" and files[:1] in (["rm"], ["mv"]) and "--cached" not in self.words:
            program, *files = files
        if program in ("cp", "mv") and len(files) > 1:
            *sources, target = [*files[1:], f"{files[0]}/"] if self.words[1] == "-t" else files
            into = [f"{target}/{source.rpartition('/')[2]}" for source in sources if target.endswith(("/", "."))]
            return [*self.redirected_to, *(sources if program == "mv" else ()), *(into or [target])]
        flags = (word.partition(".")[0] for word in self.words if program in ("sed", "perl"))
        in_place = any(flag.startswith("--in-place") or (_is_cluster(flag) and "i" in flag) for flag in flags)
        return [*self.redirected_to, *(files[1:] if in_place else files if program in _WRITERS else ())]

    @property
    def _files(self) -> list[str]:
        return [word for word in self.words[1:] if not word.startswith("-")]

    def matches(self, pattern: str) -> bool:
        """The same program, with the pattern's other words among the arguments, in order."""
        quoted = "'" in pattern or '"' in pattern
        program, *wanted = (Reader(pattern).read() or [([""], [])])[0][0] or [""] if quoted else pattern.split() or [""]
        if not self.words or self.words[0] != bare(program):
            return False
        arguments = self.words[1:]
        if self.words[0] == "git" and wanted and not wanted[0].startswith("-"):
            while arguments and arguments[0].startswith("-"):
                arguments = arguments[2 if arguments[0] in _GIT_VALUES else 1 :]
            if arguments[:1] != wanted[:1]:
                return False  # `git stash push` is no push
        if self.words[0] not in _NO_CLUSTERS:  # `-rf` is also `-fr`, `-r -f` and `-rfv`
            clusters = [word for word in arguments if _is_cluster(word)]
            for takes_a_value in "mu" if self.words[0] == "git" and "commit" in arguments[:1] else "":
                clusters = ["".join(word.partition(takes_a_value)[:2]) for word in clusters]
            letters = set("".join(clusters))
            wanted = [word for word in wanted if not (_is_cluster(word) and set(word) <= letters)]
        left = iter(arguments)
        return all(any(_same_word(word, argument) for argument in left) for word in wanted)


def _is_cluster(word: str) -> bool:
    return word[:1] == "-" and word[1:].isalpha() and len(word) <= 7


def _same_word(word: str, argument: str) -> bool:
    return word == argument or (word.startswith("--") and argument.startswith(f"{word}="))


def why_not_a_pattern(pattern: str) -> str:
    found = Reader(pattern).read()
    return "" if len(found) == 1 and found[0][0] and not found[0][1] else "is not one simple command"


def commands_in(script: str, depth: int = 0) -> list[Command]:
    """A wrapper such as `sudo` gives two: itself, and what it runs. A subshell stands between `(` and `)`."""
    if depth > DEEPEST:
        return []
    found, reader = [], Reader(script[:LONGEST])
    for words, targets in reader.read():
        outer: tuple[tuple[str, ...], ...] = ()
        for _ in range(DEEPEST):
            while words and (words[0] in _KEYWORDS or ("=" in words[0] and words[0].partition("=")[0].isidentifier())):
                words = words[1:]
            words = [bare(words[0]), *words[1:]] if words else []
            found.append(Command(words, targets, outer))
            outer += (tuple(words),)
            for inner in _scripts_in(words):
                found += [Command(["("], []), *commands_in(inner, depth + 1), Command([")"], [])]
            if not (words := _wrapped_by(words)):
                break
    return found + [command for inner in reader.scripts for command in commands_in(inner, depth + 1)]


def _scripts_in(words: list[str]) -> list[str]:
    if words[:1] == ["eval"]:
        return [" ".join(words[1:])]
    if words[:1] == ["find"]:
        starts = [at + 1 for at, word in enumerate(words) if word in ("-exec", "-execdir")]
        return [" ".join("'" + word.replace("'", "") + "'" for word in words[at:]) for at in starts[:DEEPEST]]
    if words and words[0] in SHELLS:
        flags = [at for at, word in enumerate(words) if word[:1] == "-" and word[1:].isalpha() and "c" in word]
        return [word for word in words[flags[0] + 1 :] if not word.startswith("-")][:1] if flags else []
    return []


def _wrapped_by(words: list[str]) -> list[str]:
    program, *rest = words or [""]
    if (program, *rest[:1]) in _RUNNERS or (program.startswith("python") and rest[:1] == ["-m"]):
        rest = rest[1:]
    elif program not in _WRAPPERS or (program == "command" and rest[:1] in (["-v"], ["-V"])):
        return []
    while rest and rest[0].startswith("-"):
        rest = rest[2 if rest[0] in _WRAPPERS.get(program, _RUNNER_VALUES) else 1 :]
    return rest[1:] if program == "timeout" else rest
