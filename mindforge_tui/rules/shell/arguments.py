"""A command's arguments as flags and operands. For git and rm, one spelling of a flag stands for all."""

from functools import cache

# Their long options have one dash, so `-delete` is not six letters.
_NO_CLUSTERS = frozenset({"find", "go", "java", "ffmpeg", "gcc", "clang", "terraform", "openssl", "xcodebuild"})
_ONE_DASH_OR_TWO = ("go", "terraform")
_LONGEST_CLUSTER = 7
_GIT_VALUES = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source")

# `f:force` says that -f is --force, and `D:delete+force` that -D is both. A flag that ends in `=` takes a value.
# A name alone is a long flag that can be shortened.
_SPELLINGS = {
    "rm": "r:recursive R:recursive f:force d:dir v:verbose no-preserve-root",
    "git add": "A:all f:force u:update p:patch n:dry-run i:interactive",
    "git branch": "D:delete+force M:move+force C:copy+force d:delete m:move c:copy f:force r:remotes a:all",
    "git checkout": "f:force p:patch m:merge d:detach orphan",
    "git switch": "f:force discard-changes:force c:create C:force-create d:detach",
    "git restore": "S:staged W:worktree p:patch s:source=",
    "git clean": "f:force n:dry-run i:interactive q:quiet e:exclude=",
    "git commit": "n:no-verify a:all m:message= F:file= C:reuse-message= c:reedit-message= t:template= s:signoff "
    "e:edit p:patch S:gpg-sign u:untracked-files amend allow-empty no-edit no-gpg-sign author= date=",
    "git fetch": "f:force p:prune t:tags",
    "git merge": "m:message= s:strategy= X:strategy-option= no-verify no-ff ff-only squash",
    "git pull": "r:rebase f:force no-verify",
    "git push": "f:force d:delete n:dry-run u:set-upstream o:push-option= mirror:mirror+force force-with-lease "
    "force-if-includes no-verify tags follow-tags all prune",
    "git rebase": "i:interactive f:force-rebase x:exec= no-verify abort continue",
    "git reset": "p:patch hard soft mixed merge keep",
    "git rm": "f:force n:dry-run cached",
    "git stash": "u:include-untracked a:all k:keep-index p:patch m:message=",
    "git tag": "d:delete f:force a:annotate s:sign m:message=",
    "git worktree": "f:force",
}
# Their value is optional, so it is only ever the rest of the same word: `-uno`.
_WITH_A_JOINED_VALUE = ("--untracked-files", "--gpg-sign")


class Arguments:
    def __init__(self, subcommand: str, flags: set[str], operands: list[str], global_values: list[str]) -> None:
        self.subcommand = subcommand  # git's
        self.flags = flags
        self.operands = operands
        self.global_values = global_values  # what git's own options were given: the `a=b` of `git -c a=b`
        self.joined: dict[str, str] = {}  # `--env prod` as `--env=prod`, with its value


def arguments_of(words: list[str], subcommand: str = "") -> Arguments:
    """`subcommand` says whose flags they are where the words do not, as in the pattern `git --no-verify`."""
    program, *rest = words
    if program == "git":
        return _of_git(rest, subcommand)
    arguments = Arguments("", set(), [], [])
    if program == "rm":
        _add_known(arguments, rest, _spellings("rm"))
        return arguments
    if program in _ONE_DASH_OR_TWO:
        rest = [word[1:] if word.startswith("--") else word for word in rest]
    for previous, word in zip(["", *rest], rest, strict=False):
        if not _is_flag(word):
            arguments.operands.append(word)
            if _is_flag(previous):
                arguments.joined[f"{previous}={word}"] = word
        elif _is_cluster(word) and program not in _NO_CLUSTERS:
            arguments.flags.update(f"-{letter}" for letter in word[1:])
        else:
            arguments.flags.update((word, word.partition("=")[0]))
    return arguments


def _of_git(words: list[str], assumed: str) -> Arguments:
    own_options = []
    values = []
    at = 0
    while at < len(words) and words[at].startswith("-"):
        own_options.append(words[at])
        if words[at] in _GIT_VALUES:
            at += 1
            values += words[at : at + 1]
        at += 1
    subcommand = words[at] if at < len(words) else ""
    arguments = Arguments(subcommand, set(), [], values)
    spellings = _spellings(f"git {subcommand or assumed}")
    for option in own_options:
        _add_known(arguments, [option], {} if subcommand or option in _GIT_VALUES else spellings)
    _add_known(arguments, words[at + 1 :], spellings)
    if subcommand == "push":
        _read_refspecs(arguments)
    return arguments


def _add_known(arguments: Arguments, words: list[str], spellings: dict[str, list[str]]) -> None:
    is_a_value = False
    for at, word in enumerate(words):
        if is_a_value or not _is_flag(word):
            arguments.operands.append(word)
            is_a_value = False
        elif word == "--":
            arguments.flags.add(word)
            arguments.operands.extend(words[at + 1 :])
            return
        elif word.startswith("--"):
            is_a_value = _add_long(arguments.flags, word, spellings)
        else:
            is_a_value = _add_short(arguments.flags, word, spellings)


def _add_long(flags: set[str], word: str, spellings: dict[str, list[str]]) -> bool:
    """Returns whether the next word is its value."""
    name, equals, value = word.partition("=")
    if name not in spellings:
        longer = [known for known in spellings if known.startswith(name)]
        name = min(longer, key=len, default=name)
    meanings = spellings.get(name, [name])
    flags.update(meaning.removesuffix("=") for meaning in meanings)
    if equals:
        flags.add(f"{name}={value}")
    return meanings[0].endswith("=") and not equals


def _add_short(flags: set[str], word: str, spellings: dict[str, list[str]]) -> bool:
    """Returns whether the next word is its value."""
    for at, letter in enumerate(word[1:], 1):
        meanings = spellings.get(f"-{letter}", [f"-{letter}"])
        flags.update(meaning.removesuffix("=") for meaning in meanings)
        if meanings[0].endswith("="):
            return at == len(word) - 1
        if meanings[0] in _WITH_A_JOINED_VALUE:
            break
    return False


def _read_refspecs(arguments: Arguments) -> None:
    for at, refspec in enumerate(arguments.operands):
        if refspec.startswith("+"):
            arguments.flags.add("--force")
        if refspec.startswith(":") and refspec != ":":
            arguments.flags.add("--delete")
        if at and refspec.strip("+:"):
            branch = refspec.lstrip("+").rpartition(":")[2]
            arguments.operands[at] = branch.removeprefix("refs/heads/")


@cache
def _spellings(command: str) -> dict[str, list[str]]:
    """Each flag as it is typed, with the long flags that it means."""
    spellings: dict[str, list[str]] = {}
    for entry in _SPELLINGS.get(command, "").split():
        other_spelling, _, names = entry.rpartition(":")
        meanings = [f"--{name}" for name in names.split("+")]
        for meaning in meanings:
            spellings.setdefault(meaning.removesuffix("="), [meaning])
        if other_spelling:
            dashes = "-" if len(other_spelling) == 1 else "--"
            spellings[dashes + other_spelling] = meanings
    return spellings


def _is_flag(word: str) -> bool:
    return word.startswith("-") and word != "-"


def _is_cluster(word: str) -> bool:
    return word[1:].isalpha() and len(word) <= _LONGEST_CLUSTER
