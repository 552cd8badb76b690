"""The files that a command's own words show it to read, write or remove."""

from itertools import pairwise

from mindforge_tui.rules.shell.commands import Command

_READERS = frozenset({"cat", "head", "tail", "less", "more", "nl", "bat", "sed", "awk", "get-content"})
_WRITERS = frozenset({"touch", "tee", "truncate", "set-content", "add-content", "out-file", "new-item"})
_REMOVERS = frozenset({"rm", "rmdir", "unlink", "shred", "trash", "remove-item"})
_COPIERS = frozenset({"cp", "mv", "ln", "install", "rsync", "copy-item", "move-item"})
_MOVERS = ("mv", "move-item")
_MOST_IN_BRACES = 50
# The option that names the file, its letter, and the letters without a value that may stand before that one.
_DOWNLOADERS = {"curl": ("--output", "o", "fsSLkviIgGjJnNqR#46"), "wget": ("--output-document", "O", "qvcNSd46")}


class Named:
    def __init__(self, reads: list[str], writes: list[str], removes: list[str]) -> None:
        self.reads = reads
        self.writes = writes
        self.removes = removes  # each with all that is in it, if it is a folder
        self.if_a_folder: list[tuple[str, str]] = []  # a copy's target, with what is then written in it
        self.restores: list[str] = []  # what git puts back as it was


def files_named_by(command: Command) -> Named:
    named = Named([], [*command.redirected_to], [])
    words = command.words
    if words[:2] == ["git", "-C"]:  # its folder is seen to elsewhere
        words = ["git", *words[3:]]
    if words[:2] in (["git", "rm"], ["git", "mv"]) and "--cached" not in words:
        words = words[1:]
    if not words:
        return named
    program, *arguments = words
    files = _operands(arguments)
    if program in _WRITERS or program in _REMOVERS or program in _COPIERS:
        files = [each for file in files for each in _braces_expanded(file)]
    if program in _READERS:
        named.reads.extend(files)
    if program in _WRITERS:
        named.writes.extend(files)
    elif program in _REMOVERS:
        named.removes.extend(files)
    elif program in _COPIERS and len(files) > 1:
        _add_copies(named, program, arguments, files)
    elif program in ("sed", "gsed", "perl") and any(map(_means_in_place, arguments)):
        named.writes.extend([file for file in files if file][1:])  # the first is the script
    elif program == "dd":
        named.writes.extend(word.removeprefix("of=") for word in arguments if word.startswith("of="))
    elif program == "find" and arguments[1:] in (["-delete"], ["-type", "f", "-delete"]):
        named.removes.append(arguments[0])
    elif program in _DOWNLOADERS:
        named.writes.extend(_downloaded_to(program, arguments))
    elif program == "git":
        named.restores.extend(_restored(arguments))
    return named


def _downloaded_to(program: str, arguments: list[str]) -> list[str]:
    option, letter, switches = _DOWNLOADERS[program]
    folder = ""
    files = []
    for word, following in zip(arguments, [*arguments[1:], ""], strict=False):
        name, _, value = word.partition("=")
        letters = word[1:].lstrip(switches) if word.startswith("-") else ""
        if name == option:
            files.append(value or following)
        elif letters.startswith(letter):
            files.append(letters[1:] or following)
        elif name == "--output-dir":
            folder = f"{value or following}/"
    return [folder + file for file in files if file not in ("", "-")]


def _restored(arguments: list[str]) -> list[str]:
    """In the working tree. Without `--`, the word after `checkout` may be a branch."""
    if arguments[:1] == ["checkout"] and "--" in arguments:
        return arguments[arguments.index("--") + 1 :]
    if arguments[:1] != ["restore"]:
        return []
    given = [word for previous, word in pairwise(arguments) if previous not in ("-s", "--source")]
    letters = "".join(word[1:].partition("s")[0] for word in given if word[:1] == "-" and word[:2] != "--")
    is_staged = "--staged" in given or "S" in letters
    is_in_the_tree = not is_staged or "--worktree" in given or "W" in letters
    return _operands(given) if is_in_the_tree else []


def _operands(arguments: list[str]) -> list[str]:
    end = arguments.index("--") if "--" in arguments else len(arguments)
    return [word for word in arguments[:end] if not word.startswith("-")] + arguments[end + 1 :]


def _add_copies(named: Named, program: str, arguments: list[str], files: list[str]) -> None:
    if arguments[0] == "-t":
        target = f"{files[0]}/"
        sources = files[1:]
    else:
        target = files[-1]
        sources = files[:-1]
    if program in _MOVERS:
        named.removes.extend(sources)
    inside = [f"{target}/{source.rstrip('/').rpartition('/')[2]}" for source in sources]
    if target.endswith(("/", ".")) or len(sources) > 1:
        named.writes.extend(inside)
    else:
        named.writes.append(target)
        named.if_a_folder.append((target, inside[0]))


def _braces_expanded(word: str) -> list[str]:
    """The first pair only: `.env{,.bak}`."""
    before, _, rest = word.partition("{")
    choices, closing, after = rest.partition("}")
    if not closing or "," not in choices or before.endswith("$"):
        return [word]
    return [before + choice + after for choice in choices.split(",", _MOST_IN_BRACES)]


def _means_in_place(argument: str) -> bool:
    flag = argument.partition(".")[0]  # `-i.bak`
    if flag.startswith("--"):
        return flag.startswith("--in-place")
    return flag.startswith("-") and flag[1:].isalnum() and len(flag) <= 7 and "i" in flag
