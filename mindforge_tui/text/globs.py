"""Path patterns as in .gitignore: `*` within a name, `**` across folders, and `{a,b}`."""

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


def matches(pattern: str, path: str) -> bool:
    """Both use `/`. A pattern without one matches a name at any depth; one that ends in `/`, all below it."""
    # Hundreds of patterns are tried for each tool call, and most end in an extension that rules them out.
    ending = pattern.rpartition("*")[2]
    ends_in_extension = ending[1:].isalnum() and ending[0] == "." and "*" in pattern
    if ends_in_extension and not path.endswith(ending):
        return False
    if "{" in pattern:
        choices = expand_braces(pattern)
        if choices != [pattern]:
            return any(matches(choice, path) for choice in choices)
    names = _from_the_top(pattern).split("/")
    return _has_plain_pieces(path, names) and _names_match(names, path.split("/"))


def _from_the_top(pattern: str) -> str:
    """With the `**` that it leaves unsaid."""
    is_anchored = "/" in pattern.rstrip("/")
    pattern = pattern.removeprefix("./") if is_anchored else f"**/{pattern}"
    if pattern.endswith("/"):
        pattern += "**"
    return pattern


def _has_plain_pieces(path: str, names: list[str]) -> bool:
    """A cheap first look, as fnmatch compiles each pattern that it sees."""
    for name in names:
        if "[" in name:
            continue
        for piece in name.replace("?", "*").split("*"):
            if piece not in path:
                return False
    return True


def _names_match(names: list[str], parts: list[str]) -> bool:
    reached = {0}  # how many of the path's parts the names so far can stand for
    for name in names:
        if not reached:
            return False
        if name == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(parts) and _name_matches(name, parts[at])}
    return len(parts) in reached


def _name_matches(name: str, part: str) -> bool:
    return name == part or fnmatchcase(part, name)  # a folder that is really called [id] matches itself
