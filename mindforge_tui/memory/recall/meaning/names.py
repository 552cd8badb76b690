"""Names, paths and error codes in a query. They are meant to the letter: one that is merely alike is no answer."""

import re
import sqlite3

from mindforge_tui.memory.recall.terms import spelled

# snake_case, a/path or file.py, --flag, camelCase, ENOENT, E501, 404
_LIKE_A_NAME = r"\w[_/\\.:]+\w|^--\w|[a-z][A-Z]|[A-Z]{5}|[A-Za-z]-?\d\d|\d{3}"
_MOST_NAMES = 24


def names_in(query: str) -> list[str]:
    """As the index spells them."""
    names = [" ".join(spelled(word)) for word in query.split() if re.search(_LIKE_A_NAME, word)]
    return [name for name in names if name][:_MOST_NAMES]


def has_plain_words(query: str) -> bool:
    return any(len(word) > 1 and spelled(word) and not re.search(_LIKE_A_NAME, word) for word in query.split())


def rows_with_a_name(index: sqlite3.Connection, query: str) -> set[int]:
    """A spelled name is letters, digits and spaces, so in quotes it is never search syntax."""
    phrases = [f'"{name}"' for name in names_in(query)]
    if not phrases:
        return set()
    return {row for (row,) in index.execute("SELECT rowid FROM words WHERE words MATCH ?", [" OR ".join(phrases)])}
