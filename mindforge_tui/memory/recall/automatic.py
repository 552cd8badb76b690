"""What comes back without being asked for: the list of pages, and the memory that a prompt calls up."""

import os
import sqlite3

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.memory.brain.place import Brain, find_brain
from mindforge_tui.memory.recall.index import DOC_COLUMNS, Doc, Source, among, doc_at, error_tag, with_index
from mindforge_tui.memory.recall.sources import lesson_source, memory_sources, page_source, personal_sources
from mindforge_tui.memory.recall.terms import as_match, terms_of
from mindforge_tui.projects.locate import project_of
from mindforge_tui.projects.renames import names_of
from mindforge_tui.system.files import fingerprint
from mindforge_tui.text.stems import EVERYDAY, STOP_WORDS, stem, words_in
from mindforge_tui.text.text import clean
from mindforge_tui.text.words import starts_a_word

_WAIT_S = 0.3
_JOB_WAIT_S = 10
_MOST_CANDIDATES = 30
_MOST_FOUND = 16
_MOST_TAGGED = 500
_LONG_TAG = 5
# A new file is written just after its folder has changed.
_SAME_WRITE_NS = 20_000_000


def active_pages(config: Config) -> list[Doc]:
    """The last changed first. They come without their text."""
    brain = _brain_here(config)
    if brain is None:
        return []
    source = page_source(brain, _project_names(config)[0], [])
    sql = (
        "SELECT id, kind, title, status FROM docs"
        " WHERE source = ? AND status IN ('active', 'reversed') ORDER BY at DESC, id"
    )
    rows = with_index(config, [source], lambda db: db.execute(sql, [source.name]).fetchall(), _WAIT_S)
    return [Doc(id, kind, title, text="", file="", status=status) for id, kind, title, status in rows]


def learned_from(config: Config, signature: str) -> list[Doc]:
    """This project's accepted lessons about that error."""
    source = lesson_source(config, [])
    in_project, projects = among("project", ["", *_project_names(config)])
    has_tag = "rowid IN (SELECT doc FROM tags WHERE source = ? AND tag = ?)"
    sql = f"SELECT {DOC_COLUMNS} FROM docs WHERE {has_tag} AND {in_project} ORDER BY at DESC"
    values = [source.name, error_tag(signature), *projects]
    rows = with_index(config, [source], lambda db: db.execute(sql, values).fetchall(), _WAIT_S)
    return [Doc(*row) for row in rows]


def matches_for_prompt(config: Config, said: str) -> list[tuple[Doc, str]]:
    """The best first, each with why. `said` is the person's own words, folded."""
    if not said.strip("\0 "):
        return []
    names = _project_names(config)
    project = names[0]
    sources = personal_sources(config, [])
    if project:
        sources += memory_sources(config, names, [])
    brain = _brain_here(config)
    if brain is None:
        if not any(source.stats() for source in sources):
            return []
        return _matching(config, sources, names, said)

    # Statting a thousand pages takes a tenth of a hook's time. Of a large brain, the folder is asked
    # instead, which shows every write that replaces a file; and then each page that would be sent.
    pages = page_source(brain, project, [])
    folder_stat = fingerprint(brain.pages)
    pages.folder_stat = repr(folder_stat)
    matches = _matching(config, [pages, *sources], names, said)
    if any(_edited_in_place(doc, folder_stat) for doc, _ in matches if doc.kind == "page"):
        pages.folder_stat = ""
        return _matching(config, [pages, *sources], names, said)
    return matches


def index_ahead(config: Config) -> None:
    """All that a hook in this folder would ask about."""
    names = _project_names(config)
    sources = personal_sources(config, [])
    if names[0]:
        sources += memory_sources(config, names, [])
    brain = _brain_here(config)
    if brain:
        sources.append(page_source(brain, names[0], []))
    with_index(config, sources, lambda db: None, _JOB_WAIT_S)


def _project_names(config: Config) -> list[str]:
    """The present one first. Outside a project, the one name is empty."""
    project = project_of(config.cwd)
    return names_of(config, project) if project else [""]


def _brain_here(config: Config) -> Brain | None:
    try:
        brain = find_brain(config.cwd, config.trust)
    except Failure:
        return None  # the rot checks report it
    return brain if os.path.isdir(brain.pages) else None


def _edited_in_place(page: Doc, folder_stat: tuple[int, ...] | None) -> bool:
    """Is the page newer than its folder shows? A fingerprint starts with the time of the last write."""
    page_stat = fingerprint(page.file)
    if not (page_stat and folder_stat):
        return True
    return page_stat[0] > folder_stat[0] + _SAME_WRITE_NS


def _matching(config: Config, sources: list[Source], names: list[str], said: str) -> list[tuple[Doc, str]]:
    in_sources, source_names = among("source", [source.name for source in sources])
    in_project, projects = among("project", ["", *names])
    scope = f"{in_sources} AND {in_project} AND status NOT IN ('archived', 'draft')"
    scope_values = [*source_names, *projects]

    def ask(db: sqlite3.Connection) -> list[tuple[Doc, str]]:
        by_tag = _matched_by_tag(db, said, in_sources, source_names)
        reasons = _matched_by_words(db, said, scope, scope_values)
        # A tag is the better reason, but a match by words keeps its place in front.
        for rowid in reasons.keys() & by_tag.keys():
            reasons[rowid] = by_tag[rowid]
        for rowid in _newest_first(db, list(by_tag)[-_MOST_TAGGED:], scope, scope_values):
            reasons[rowid] = by_tag[rowid]
        best = [(doc_at(db, rowid), reasons[rowid]) for rowid in list(reasons)[:_MOST_FOUND]]
        return [(doc, why) for doc, why in best if doc]

    matches = with_index(config, sources, ask, _WAIT_S)
    current = [(doc, why) for doc, why in matches if not doc.outdated]
    outdated = [(doc, why) for doc, why in matches if doc.outdated]
    return current + outdated


def _matched_by_tag(db: sqlite3.Connection, said: str, in_sources: str, source_names: list[str]) -> dict[int, str]:
    """The reason for each document, by its rowid."""
    text = clean(said.replace("\0", " "))
    tags = db.execute(f"SELECT root, tag, doc FROM tags WHERE {in_sources}", source_names)
    candidates = [(tag, rowid) for root, tag, rowid in tags if root in text]  # faster than SQLite's `instr`
    if not candidates:
        return {}
    said_roots = {stem(word) for word in words_in(said)}
    return {rowid: f'tag "{tag}"' for tag, rowid in candidates if _names_tag(said, said_roots, tag)}


def _names_tag(said: str, said_roots: set[str], tag: str) -> bool:
    """A tag is a topic, so a short one is a word and not the start of any: `log` is not in "logic"."""
    is_short_word = len(tag) < _LONG_TAG and tag.isascii() and tag.isalnum()
    if not is_short_word:
        return stem(tag) in said_roots or (tag in said and starts_a_word(said, tag))
    if len(tag) <= 2 and (tag in EVERYDAY or tag in STOP_WORDS):
        return False
    return stem(tag) in said_roots


def _matched_by_words(db: sqlite3.Connection, said: str, scope: str, scope_values: list[str]) -> dict[int, str]:
    """The reason for each document, by its rowid. The one that shares most words is first."""
    terms = terms_of(said, EVERYDAY)
    if len(terms) < 2:
        return {}
    hits = " UNION ALL ".join(["SELECT rowid AS doc FROM words WHERE words MATCH ?"] * len(terms))
    # With a LIMIT, SQLite sorts before it joins, so that few documents are read.
    ranked = (
        f"SELECT doc, count(*) AS shared FROM ({hits}) GROUP BY doc HAVING shared > 1"
        " ORDER BY shared DESC, doc DESC LIMIT -1"
    )
    sql = (
        f"SELECT doc, title_roots, roots FROM ({ranked}) CROSS JOIN docs ON docs.rowid = doc"
        f" WHERE {scope} LIMIT {_MOST_CANDIDATES}"
    )
    searches = [f"{{title lead}}: {as_match(term)}" for term in terms]
    term_by_root = {stem(term): term for term in terms}
    reasons = {}
    for rowid, title_roots, roots in db.execute(sql, [*searches, *scope_values]).fetchall():
        shared = _strong_match(term_by_root, set(title_roots.split()), set(roots.split()))
        if shared:
            reasons[rowid] = f"words {', '.join(shared)}"
    return reasons


def _strong_match(term_by_root: dict[str, str], title_roots: set[str], doc_roots: set[str]) -> list[str]:
    """The prompt's terms that the document shares, if they are half of the prompt, half of the title, or many."""
    shared = [term for root, term in term_by_root.items() if root in doc_roots]
    if len(shared) < 2:
        return []
    in_title = title_roots & term_by_root.keys()
    half_of_prompt = len(shared) * 2 >= len(term_by_root)
    half_of_title = len(in_title) >= 2 and len(in_title) * 2 >= len(title_roots)
    many = len(shared) >= 4 and len(shared) * 4 >= len(term_by_root)
    if half_of_prompt or half_of_title or many:
        return shared
    return []


def _newest_first(db: sqlite3.Connection, rowids: list[int], scope: str, scope_values: list[str]) -> list[int]:
    """Those of `rowids` that are in the scope."""
    if not rowids:
        return []
    is_wanted, values = among("rowid", rowids)
    sql = f"SELECT rowid FROM docs WHERE {is_wanted} AND {scope} ORDER BY at DESC"
    return [rowid for (rowid,) in db.execute(sql, [*values, *scope_values])]
