"""`recall`: everything that was kept, searched in plain words."""

import math
import os
import re
import sqlite3
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.memory.brain.place import find_brain
from mindforge_tui.memory.recall import sources as kinds
from mindforge_tui.memory.recall.index import DOC, Doc, Source, among, with_index
from mindforge_tui.memory.recall.terms import as_match, spelled, terms_of
from mindforge_tui.projects.locate import locate
from mindforge_tui.projects.renames import names_of
from mindforge_tui.storage import cache
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.files import fingerprint
from mindforge_tui.text.stems import STOP_WORDS, stem
from mindforge_tui.text.text import clean, cut, one_line

_SNIPPET_CELLS = 160
_SNIPPET_SCANNED = 50_000
_MARK = r"^\s*(?:#+|[-*]) "
_WAIT_S = 5
# A line in a log counts for less than what was written to be kept.
_WEIGHTS = {"session": 0.8, "drift": 0.8}


class RecallHit(NamedTuple):
    doc: Doc
    snippet: str


class Found(NamedTuple):
    hits: tuple[RecallHit, ...] = ()
    total: int = 0
    problems: tuple[Problem, ...] = ()
    query: str = ""


def recall(
    config: Config, query: str, folders: Sequence[Path], *, everywhere: bool, limit: int, typing: bool = False
) -> Found:
    """In the projects at `folders`. Without words, the newest. While `typing`, the last word may be unfinished."""
    problems: list[Problem] = []
    sources, names = _sources(config, folders, problems)
    scope, values = among("source", (source.name for source in sources))
    if not everywhere:
        of_project, projects = among("project", ["", *names])
        scope, values = f"{scope} AND {of_project}", [*values, *projects]
    terms = terms_of(query) or spelled(query)[:8]

    def ask(db: sqlite3.Connection) -> tuple[list[Doc], int]:
        if query.strip():
            order = _ranked(db, [as_match(t, unfinished=typing and t is terms[-1]) for t in terms], scope, values)
            order = order or _ranked(db, [as_match(term, unfinished=True) for term in terms], scope, values)
        else:
            kept = "kind NOT IN ('session', 'drift') ORDER BY status = 'archived', kind != 'page', at DESC, id"
            order = [rowid for (rowid,) in db.execute(f"SELECT rowid FROM docs WHERE {scope} AND {kept}", values)]
        rows = (db.execute(f"SELECT {DOC} FROM docs WHERE rowid = ?", [rowid]).fetchone() for rowid in order[:limit])
        return [Doc(*row) for row in rows if row], len(order)

    docs, total = with_index(config, sources, ask, _WAIT_S)
    return Found(
        tuple(RecallHit(doc, snippet(doc.text, [] if doc.status == "reversed" else terms)) for doc in docs),
        total,
        tuple(problems),
        query,
    )


def recall_events(config: Config, query: str, project: str | None, limit: int) -> tuple[RecallHit, ...]:
    """Those that have every word, the newest first. They are never indexed, so that forgetting them is final."""
    from mindforge_tui.memory.lessons.events import read_events

    words = [word.lower() for word in query.split() if word.lower() not in STOP_WORDS][:12] or [query.lower()]
    where = " AND ".join(["project = coalesce(?, project)", *["instr(lower(text || ' ' || error), ?)"] * len(words)])
    with Journal(config.state, create=False) as journal:
        events = read_events(config, journal, where, project and clean(project), *map(clean, words), newest=limit)
    docs = (
        Doc(f"event-{e.id}", "event", cut(e.said, 70), e.said, "", 0, e.project, "", e.at) for e in reversed(events)
    )
    return tuple(RecallHit(doc, cut(doc.text, 2 * _SNIPPET_CELLS)) for doc in docs)


def _ranked(db: sqlite3.Connection, matches: list[str], scope: str, values: list[object]) -> list[int]:
    """By how much of the query a document has, then by BM25. An outdated page follows the current ones."""
    if not matches:
        return []
    rows = db.execute(
        "SELECT docs.rowid, kind, status IN ('archived', 'reversed'), bm25(words, 6, 2, 1, 0.3), at "
        f"FROM words CROSS JOIN docs ON docs.rowid = words.rowid WHERE words MATCH ? AND {scope}",
        [" OR ".join(matches), *values],
    ).fetchall()
    coverage: Counter[int] = Counter()
    for match in matches:
        having = [rowid for (rowid,) in db.execute("SELECT rowid FROM words WHERE words MATCH ?", [match])]
        coverage.update(dict.fromkeys(having, 100 + round(10 * math.log(1 + len(rows) / (len(having) or 1)))))
    scores = {row[0]: coverage[row[0]] * _WEIGHTS.get(row[1], 1) * (0.3 if row[2] else 1) for row in rows}
    return [row[0] for row in sorted(rows, key=lambda row: (-scores[row[0]], row[3], -row[4]))]


def snippet(text: str, terms: list[str]) -> str:
    """From the sentence that has most of the terms."""
    roots = list(map(stem, terms))
    sentences = list(filter(str.strip, re.split(r"(?<=[.!?。])\s+|\n+", text[:_SNIPPET_SCANNED])))

    def hits(sentence: str) -> int:
        words = " " + " ".join(spelled(sentence))
        return sum(f" {root}" in words for root in roots)

    best = max(range(len(sentences)), key=lambda at: hits(sentences[at]), default=0) if roots else 0
    shown = _as_prose(sentences[best : best + 4])
    first = min((at for root in roots if (at := shown.casefold().find(root)) >= 0), default=0)
    start = shown.find(" ", first - 40, first) + 1 if first > _SNIPPET_CELLS - 40 else 0
    return cut(("..." if start else "") + shown[start : start + 2 * _SNIPPET_CELLS], _SNIPPET_CELLS)


def _as_prose(sentences: list[str]) -> str:
    """Without Markdown's marks, and with a stop where a heading or a bullet ends."""
    plain = ""
    for sentence, following in pairwise([*sentences, ""]):
        words = one_line(re.sub(rf"{_MARK}|\*\*|\[\[|\]\]", "", sentence))
        stop = ":" if sentence.lstrip().startswith("#") else ";" if re.match(_MARK, following) else ""
        plain += f"{words}{stop * bool(following and words[-1:].isalnum())} "
    return plain.strip()


def _sources(config: Config, folders: Sequence[Path], problems: list[Problem]) -> tuple[list[Source], list[str]]:
    """And every name of these projects."""
    sources, everyone = kinds.personal_sources(config, problems), []
    for name, reader in (("sessions.log", "sessions"), ("drift.log", "drift")):
        sources.append(kinds.of_files(name, [config.state / name], reader, config))
    for folder in folders:
        checkout = locate(folder)
        names = names_of(config, checkout.project) if checkout else [""]
        everyone += names
        try:
            brain = find_brain(folder)
            sources += [kinds.page_source(brain, names[0], problems), kinds.root_source(brain, names[0])]
            if checkout:
                sources += kinds.memory_sources(config, names, problems)
                files = _markdown(config, checkout.top, checkout.git_dir, str(brain.folder))
                sources.append(kinds.of_files(f"hazards {checkout.top}", files, "hazards", checkout.top, names[0]))
        except Failure as failure:
            problems.append(Problem(str(folder), f"was not wholly searched: {failure}"))
    return sources, everyone


def _markdown(config: Config, top: Path, git_dir: Path, brain: str) -> list[str]:
    """git is asked again only when its index, or a folder that had Markdown in it, has changed."""
    file = cache.file_for(config.state, "markdown", str(top))

    def stats(paths: list[str]) -> str:
        return repr(
            [fingerprint(each) for each in sorted({str(top), f"{git_dir}/index", *map(os.path.dirname, paths)})]
        )

    paths, was = cache.load(file, str(top)) or ([], "")
    if stats(paths) != was:
        from mindforge_tui.projects.git import GitFailed
        from mindforge_tui.projects.hazards import markdown_files

        try:
            listed = (f"{top}/{name}" for name in markdown_files(top, config.settings.git_timeout))
        except GitFailed as reason:
            raise Failure(f"its hazards could not be listed ({reason})") from None
        paths = [path for path in listed if not path.startswith(f"{brain}/")]
        cache.save(file, (paths, stats(paths)), str(top))
    return list(paths)
