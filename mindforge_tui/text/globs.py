"""Path patterns as in .gitignore: `*` within a name, `**` across folders, and `{a,b}`. A folder covers its files."""

from fnmatch import fnmatchcase

_MOST_ALTERNATIVES = 64


def expand_braces(pattern: str) -> list[str]:
    done: list[str] = []
    waiting = [pattern]
    while waiting and len(done) + len(waiting) <= _MOST_ALTERNATIVES:
        current = waiting.pop()
        head, brace, rest = current.rpartition("{")
        choices, closed, tail = rest.partition("}")
        if brace and closed:
            waiting += [head + choice + tail for choice in choices.split(",")]
        else:
            done.append(current)
    return done


def covers(pattern: str, path: str) -> bool:
    """Both use `/`. A pattern without one matches a name at any depth."""
    if "{" in pattern:
        choices = expand_braces(pattern)
        if choices != [pattern]:
            return any(covers(choice, path) for choice in choices)
    if plain_piece(pattern) not in path:  # a cheap first look, as fnmatch compiles each pattern that it sees
        return False
    return _names_match(_from_the_top(pattern).split("/"), path.split("/"))


def plain_piece(pattern: str) -> str:
    """The longest text that every path which it covers has in it."""
    pattern = pattern.removeprefix("~/").removeprefix("./")
    for opening in "{[":
        if opening in pattern:
            pattern = pattern.partition(opening)[0]
    pieces = pattern.replace("?", "*").replace("/", "*").replace("\\", "*").split("*")
    return max(pieces, key=len)


def folders_above(pattern: str) -> list[str]:
    """Those that it names before its first wildcard: `.` and `db` for `db/*.sql`."""
    folders = []
    for choice in expand_braces(pattern):
        names = _from_the_top(choice).split("/")
        for length, name in enumerate(names):
            if length or name != "**":
                folder = "/".join(names[:length])
                folders += [folder or ".", folder.lstrip("/") or "."]
            if "*" in name or "?" in name:
                break
    return folders


def _from_the_top(pattern: str) -> str:
    """With the `**` that it leaves unsaid."""
    is_anchored = "/" in pattern.rstrip("/")
    pattern = pattern.removeprefix("./") if is_anchored else f"**/{pattern}"
    return pattern.rstrip("/")


def _names_match(names: list[str], parts: list[str]) -> bool:
    reached = {0}  # how many of the path's parts the names so far can stand for
    for name in names:
        if not reached:
            return False
        if name == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(parts) and _name_matches(name, parts[at])}
    return bool(reached)


def _name_matches(name: str, part: str) -> bool:
    if name == part:  # also a folder that is really called [id]
        return True
    return ("*" in name or "?" in name or "[" in name) and fnmatchcase(part, name)
