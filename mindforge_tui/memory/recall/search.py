"""`recall`: everything that was kept, searched in plain words."""

import math
import os
import sqlite3
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.memory.brain.place import find_brain
from mindforge_tui.memory.recall.chat import Passage, search_chat
from mindforge_tui.memory.recall.index import Doc, Source, among, doc_at, with_index
from mindforge_tui.memory.recall.meaning.asking import meaning_of
from mindforge_tui.memory.recall.meaning.blend import Near, Nearness, blended
from mindforge_tui.memory.recall.meaning.names import names_in, rows_with_a_name
from mindforge_tui.memory.recall.meaning.paragraphs import kept_paragraphs, said_paragraphs
from mindforge_tui.memory.recall.snippets import SNIPPET_CHARS, snippet
from mindforge_tui.memory.recall.sources import (
    hazard_source,
    log_sources,
    memory_sources,
    page_source,
    personal_sources,
    root_source,
)
from mindforge_tui.memory.recall.terms import as_match, spelled, terms_of
from mindforge_tui.projects.locate import locate, main_tree
from mindforge_tui.projects.renames import names_of
from mindforge_tui.storage import cache
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.files import fingerprint
from mindforge_tui.system.paths import native
from mindforge_tui.text.stems import STOP_WORDS, stem
from mindforge_tui.text.text import clean, cut

_WAIT_S = 5
_MOST_STOP_WORDS = 8  # of a query that has no other
_MOST_EVENT_WORDS = 12
_TITLE_CHARS = 70
# A line in a log counts for less than what was written to be kept.
_KIND_WEIGHTS = {"session": 0.8, "drift": 0.8}
_OUTDATED_WEIGHT = 0.3


class RecallHit(NamedTuple):
    doc: Doc
    snippet: str
    passage: Passage | None = None  # for a hit in a past session


class Found(NamedTuple):
    hits: tuple[RecallHit, ...] = ()
    total: int = 0
    problems: tuple[Problem, ...] = ()
    query: str = ""


def recall(
    config: Config,
    query: str,
    folders: Sequence[Path],
    *,
    everywhere: bool,
    limit: int,
    typing: bool = False,
    asker: str = "",
) -> Found:
    """In the projects at `folders`. Without words, the newest. While `typing`, the last word may be unfinished.

    `asker` is the id of the session that asks, if one does.
    """
    problems: list[Problem] = []
    sources, names = sources_in(config, folders, problems)
    scope, values = among("source", [source.name for source in sources])
    if not everywhere:
        in_project, projects = among("project", ["", *names])
        scope += f" AND {in_project}"
        values += projects
    terms = terms_of(query) or spelled(query)[:_MOST_STOP_WORDS]

    meaning = meaning_of(config, query, problems) if terms else None

    def ask(db: sqlite3.Connection) -> tuple[list[RecallHit], int]:
        nearness = meaning.of_kept(db) if meaning else None
        if not query.strip():
            rowids = _newest_first(db, scope, values)
        else:
            shares = _best_first(db, terms, scope, values, typing=typing)
            rowids = _with_meaning(db, query, shares, nearness, scope, values) if nearness else list(shares)
        docs = {rowid: doc_at(db, rowid) for rowid in rowids[:limit]}
        near = nearness.near if nearness else {}
        return [_hit(doc, terms, near.get(rowid)) for rowid, doc in docs.items() if doc], len(rowids)

    try:
        kept, total = with_index(config, sources, ask, _WAIT_S)
        in_projects = None if everywhere else names
        chat = search_chat(config, terms, in_projects, limit, typing=typing, asker=asker, meaning=meaning)
    except sqlite3.OperationalError as error:  # even in memory
        raise Failure(f"nothing was searched: recall needs a Python whose SQLite has FTS5 ({error})") from error
    said = [_chat_hit(passage, terms, chat.near) for passage in chat.passages]
    hits = _kept_then_said(kept, said, terms, limit)
    if meaning:
        hits = _exact_first(hits, query, terms)
    return Found(hits=hits, total=total + chat.total, problems=(*problems, *chat.problems), query=query)


def _kept_then_said(
    kept: list[RecallHit], said: list[RecallHit], terms: list[str], limit: int
) -> tuple[RecallHit, ...]:
    """What was kept comes first. Where it would fill the list, what has only part of the query makes room for chat."""
    room = limit - min(len(said), limit // 2)
    for hit in kept[::-1]:
        if len(kept) > room and not _has_every_term(hit.doc, terms):
            kept.remove(hit)
    return tuple((kept + said)[:limit])


def _exact_first(hits: tuple[RecallHit, ...], query: str, terms: list[str]) -> tuple[RecallHit, ...]:
    """A note that is only near the query follows chat that has its very words, or a name from it."""
    phrases = [*names_in(query), " ".join(spelled(query))]

    def is_exact(hit: RecallHit) -> bool:
        if not hit.passage and _has_every_term(hit.doc, terms):
            return not hit.doc.outdated
        words = " ".join(spelled(hit.doc.text))
        return not hit.doc.outdated and any(f" {phrase} " in f" {words} " for phrase in phrases)

    if not any(hit.passage and is_exact(hit) for hit in hits):
        return hits
    return tuple(sorted(hits, key=is_exact, reverse=True))


def _has_every_term(doc: Doc, terms: list[str]) -> bool:
    words = " " + " ".join(spelled(f"{doc.title} {doc.tags} {doc.text}"))
    return all(f" {stem(term)}" in words for term in terms)


def _chat_hit(passage: Passage, terms: list[str], near: Mapping[int, Near]) -> RecallHit:
    session, said = passage
    doc = Doc(session.id, "chat", session.title, session.title, file="", project=session.project, at=session.ended)
    if said:
        doc = doc._replace(id=f"chat-{said.number}", text=said.text, at=said.at)
    if said and said.number in near and not _has_every_term(doc, terms):
        return RecallHit(doc, _nearest_snippet(said_paragraphs(doc.text), near[said.number], terms), passage)
    return RecallHit(doc, snippet(doc.text, terms), passage)


def recall_events(config: Config, query: str, project: str | None, limit: int) -> tuple[RecallHit, ...]:
    """Those that have every word, the newest first. They are never indexed, so that forgetting them is final."""
    from mindforge_tui.memory.lessons.events import with_words

    query = query.lower()
    words = [clean(word) for word in query.split() if word not in STOP_WORDS][:_MOST_EVENT_WORDS]
    if project:
        project = clean(project)
    with Journal(config.state, create=False) as journal:
        events = with_words(config, journal, project, words or [clean(query)], newest=limit)
    hits = []
    for event in reversed(events):
        title = cut(event.said, _TITLE_CHARS)
        doc = Doc(f"event-{event.id}", "event", title, text=event.said, file="", project=event.project, at=event.at)
        hits.append(RecallHit(doc, cut(doc.text, 2 * SNIPPET_CHARS)))
    return tuple(hits)


def _hit(doc: Doc, terms: list[str], near: Near | None) -> RecallHit:
    if doc.status == "reversed":
        return RecallHit(doc, snippet(doc.text, []))  # from its start, which says so
    if near and not _has_every_term(doc, terms):
        return RecallHit(doc, _nearest_snippet(kept_paragraphs(doc.title, doc.text), near, terms))
    return RecallHit(doc, snippet(doc.text, terms))


def _nearest_snippet(paragraphs: list[str], near: Near, terms: list[str]) -> str:
    """A slice, since another process may have just replaced the text."""
    return snippet("".join(paragraphs[near.paragraph : near.paragraph + 1]), terms)


def _newest_first(db: sqlite3.Connection, scope: str, values: list[object]) -> list[int]:
    sql = (
        f"SELECT rowid FROM docs WHERE {scope} AND kind NOT IN ('session', 'drift')"
        " ORDER BY status = 'archived', kind != 'page', at DESC, id"
    )
    return [rowid for (rowid,) in db.execute(sql, values)]


def _best_first(
    db: sqlite3.Connection, terms: list[str], scope: str, values: list[object], *, typing: bool
) -> dict[int, float]:
    """Each with the share of the terms that it has. If none has one, each term is taken as the start of a word."""
    if not terms:
        return {}
    *finished, last = terms
    as_typed = [as_match(term) for term in finished] + [as_match(last, unfinished=typing)]
    as_starts = [as_match(term, unfinished=True) for term in terms]
    return _ranked(db, as_typed, scope, values) or _ranked(db, as_starts, scope, values)


def _ranked(db: sqlite3.Connection, matches: list[str], scope: str, values: list[object]) -> dict[int, float]:
    """By how much of the query a document has, then by BM25. An outdated page follows the current ones."""
    sql = (
        "SELECT docs.rowid, kind, status IN ('archived', 'reversed'), bm25(words, 6, 2, 1, 0.3), at"
        f" FROM words CROSS JOIN docs ON docs.rowid = words.rowid WHERE words MATCH ? AND {scope}"
    )
    rows = db.execute(sql, [" OR ".join(matches), *values]).fetchall()
    coverage, terms_had = _coverage(db, matches, len(rows))
    ranks = {}
    for rowid, kind, is_outdated, bm25, at in rows:
        ranks[rowid] = (-coverage[rowid] * _weight(kind, is_outdated), bm25, -at)
    return {rowid: terms_had[rowid] / len(matches) for rowid in sorted(ranks, key=lambda rowid: ranks[rowid])}


def _with_meaning(
    db: sqlite3.Connection, query: str, shares: dict[int, float], nearness: Nearness, scope: str, values: list[object]
) -> list[int]:
    """What has every word, or a name from the query, keeps its place at the top. The rest go by words and meaning."""
    sql = f"SELECT rowid, kind, status IN ('archived', 'reversed') FROM docs WHERE {scope}"
    weights = {rowid: _weight(kind, is_outdated) for rowid, kind, is_outdated in db.execute(sql, values)}
    named = rows_with_a_name(db, query)
    exact = [rowid for rowid, share in shares.items() if share == 1 or rowid in named]
    scores = dict.fromkeys(exact, nearness.floor) | blended(shares, nearness)
    first = [rowid for rowid in exact if weights.get(rowid, 0) > _OUTDATED_WEIGHT]
    rest = (scores.keys() & weights.keys()) - set(first)
    return first + sorted(rest, key=lambda rowid: (-scores[rowid] * weights[rowid], rowid))


def _weight(kind: str, is_outdated: bool) -> float:
    return _KIND_WEIGHTS.get(kind, 1) * (_OUTDATED_WEIGHT if is_outdated else 1)


def _coverage(db: sqlite3.Connection, matches: list[str], candidates: int) -> tuple[Counter[int], Counter[int]]:
    """Each document's points and its number of terms. It gets 100 for a term, and a few more for a rare one."""
    terms_had: Counter[int] = Counter()
    coverage: Counter[int] = Counter()
    for match in matches:
        rowids = [rowid for (rowid,) in db.execute("SELECT rowid FROM words WHERE words MATCH ?", [match])]
        if rowids:
            rarity = math.log(1 + candidates / len(rowids))
            coverage.update(dict.fromkeys(rowids, 100 + round(10 * rarity)))
            terms_had.update(rowids)
    return coverage, terms_had


def sources_in(config: Config, folders: Sequence[Path], problems: list[Problem]) -> tuple[list[Source], list[str]]:
    """And every name of these projects."""
    sources = personal_sources(config, problems) + log_sources(config)
    all_names = []
    for folder in dict.fromkeys(map(main_tree, folders)):
        checkout = locate(folder)
        names = names_of(config, checkout.project) if checkout else [""]
        project = names[0]
        all_names += names
        try:
            brain = find_brain(folder, config.trust)
            sources += [page_source(brain, project, problems), root_source(brain, project)]
            if checkout:
                sources += memory_sources(config, names, problems)
                files = _markdown_files(config, checkout.top, checkout.git_dir, brain.folder)
                sources.append(hazard_source(checkout.top, files, project))
        except Failure as failure:
            problems.append(Problem(str(folder), f"was not wholly searched: {failure}"))
    return sources, all_names


def _markdown_files(config: Config, top: Path, git_dir: Path, brain: Path) -> list[str]:
    """Outside the brain. git is asked again only when its index, or a folder that had Markdown in it, has changed."""
    cache_file = cache.file_for(config.state, "markdown", str(top))

    def stats_around(paths: list[str]) -> str:
        watched = {str(top), f"{git_dir}/index", *map(os.path.dirname, paths)}
        return repr([fingerprint(path) for path in sorted(watched)])

    paths, old_stats = cache.load(cache_file, str(top)) or ([], "")
    if stats_around(paths) == old_stats:
        return list(paths)
    from mindforge_tui.projects.git import GitFailed
    from mindforge_tui.projects.hazards import markdown_files

    try:
        listed = [os.path.join(top, native(name)) for name in markdown_files(top, config.settings.git_timeout)]
    except GitFailed as reason:
        raise Failure(f"its hazards could not be listed ({reason})") from None
    outside_brain = [path for path in listed if not path.startswith(f"{brain}{os.sep}")]
    cache.save(cache_file, (outside_brain, stats_around(outside_brain)), str(top))
    return outside_brain
