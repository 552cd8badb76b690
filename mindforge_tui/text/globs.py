"""Path patterns as in .gitignore: `*` within a name, `**` across folders, and `{a,b}`."""

from fnmatch import fnmatchcase

_MOST_ALTERNATIVES = 64


def expand_braces(pattern: str) -> list[str]:
    done, waiting = list[str](), [pattern]
    while waiting and len(done) + len(waiting) <= _MOST_ALTERNATIVES:
        head, brace, rest = (each := waiting.pop()).rpartition("{")
        choices, closed, tail = rest.partition("}")
        if brace and closed:
            waiting += [head + choice + tail for choice in choices.split(",")]
        else:
            done.append(each)
    return done


def matches(pattern: str, path: str) -> bool:
    """Both use `/`. A pattern without one matches a name at any depth; one that ends in `/`, all below it."""
    # Hundreds of patterns are tried for each tool call, and most end in an extension that rules them out.
    ending = pattern.rpartition("*")[2]
    if ending[1:].isalnum() and ending[0] == "." and "*" in pattern and not path.endswith(ending):
        return False
    if "{" in pattern and (choices := expand_braces(pattern)) != [pattern]:
        return any(matches(choice, path) for choice in choices)
    pattern = pattern.removeprefix("./") if "/" in pattern.rstrip("/") else f"**/{pattern}"
    names = (f"{pattern}**" if pattern.endswith("/") else pattern).split("/")
    # fnmatch compiles each pattern that it sees.
    if not all(piece in path for name in names if "[" not in name for piece in name.replace("?", "*").split("*")):
        return False
    parts = path.split("/")
    reached = {0}
    for name in names:
        if name == "**":
            reached = set(range(min(reached, default=len(parts) + 1), len(parts) + 1))
        else:  # a folder that is really called [id] matches itself
            reached = {
                at + 1 for at in reached if at < len(parts) and (name == parts[at] or fnmatchcase(parts[at], name))
            }
    return len(parts) in reached
