"""What comes back without being asked for: the list of pages, and the memory that a prompt calls up."""

import os
import sqlite3
from contextlib import suppress

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.memory.brain.place import Brain, find_brain
from mindforge_tui.memory.recall import sources as kinds
from mindforge_tui.memory.recall.index import DOC, Doc, Source, among, error_tag, with_index
from mindforge_tui.memory.recall.terms import as_match, terms_of
from mindforge_tui.projects.locate import project_of
from mindforge_tui.projects.renames import names_of
from mindforge_tui.system.files import fingerprint
from mindforge_tui.text.stems import EVERYDAY, STOP_WORDS, stem, words_in
from mindforge_tui.text.text import clean
from mindforge_tui.text.words import starts_a_word

_WAIT_S = 0.3
_MOST_CANDIDATES = 30
_MOST_FOUND = 16
_MOST_TAGGED = 500
_LONG_TAG = 5
# A new file is written just after its folder has changed.
_SAME_WRITE_NS = 20_000_000


def _place(config: Config) -> tuple[Brain | None, list[str]]:
    """The brain if there is one, and the project's names. What cannot be read is left to the rot checks."""
    project, brain = project_of(config.cwd), None
    with suppress(Failure):
        brain = find_brain(config.cwd)
    return brain if brain and os.path.isdir(brain.pages) else None, names_of(config, project) if project else [""]


def active_pages(config: Config) -> list[Doc]:
    """The last changed first."""
    brain, names = _place(config)
    if brain is None:
        return []
    pages = [kinds.page_source(brain, names[0], [])]
    active = "status IN ('active', 'reversed')"
    sql = f"SELECT id, kind, title, status FROM docs WHERE source = ? AND {active} ORDER BY at DESC, id"
    rows = with_index(config, pages, lambda db: db.execute(sql, [pages[0].name]).fetchall(), _WAIT_S)
    return [Doc(id, kind, title, "", "", status=status) for id, kind, title, status in rows]


def learned_from(config: Config, signature: str) -> list[Doc]:
    """This project's accepted lessons about that error."""
    project, source = project_of(config.cwd), kinds.lesson_source(config, [])
    of_project, projects = among("project", ["", *(names_of(config, project) if project else ())])
    its = "rowid IN (SELECT doc FROM tags WHERE source = ? AND tag = ?)"
    sql, values = (
        f"SELECT {DOC} FROM docs WHERE {its} AND {of_project} ORDER BY at DESC",
        [source.name, error_tag(signature)],
    )
    return [
        Doc(*row)
        for row in with_index(config, [source], lambda db: db.execute(sql, [*values, *projects]).fetchall(), _WAIT_S)
    ]


def matches_for_prompt(config: Config, said: str) -> list[tuple[Doc, str]]:
    """The best first, each with why. `said` is the person's own words, folded."""
    if not said.strip("\0 "):
        return []
    brain, names = _place(config)
    others = [*kinds.personal_sources(config, []), *(kinds.memory_sources(config, names, []) if names[0] else ())]
    if brain is None:
        return _matching(config, others, names, said) if any(each.stats() for each in others) else []
    # Statting a thousand pages takes a tenth of a hook's time. Of a large brain, the folder is asked
    # instead, which shows every write that replaces a file; and then each page that would be sent.
    pages = kinds.page_source(brain, names[0], [])
    pages.folder = repr(folder := fingerprint(brain.pages))
    found = _matching(config, [pages, *others], names, said)
    stats = (fingerprint(doc.file) for doc, _ in found if doc.kind == "page")
    if all(stat and folder and stat[0] <= folder[0] + _SAME_WRITE_NS for stat in stats):
        return found
    pages.folder = ""
    return _matching(config, [pages, *others], names, said)


def _matching(config: Config, sources: list[Source], names: list[str], said: str) -> list[tuple[Doc, str]]:
    terms, spoken = terms_of(said, EVERYDAY), {stem(word) for word in words_in(said)}
    in_sources, values = among("source", (source.name for source in sources))
    of_project, projects = among("project", ["", *names])
    scope = f"{in_sources} AND {of_project} AND status NOT IN ('archived', 'draft')"

    roots = {stem(term): term for term in terms}

    def ask(db: sqlite3.Connection) -> dict[int, tuple[Doc, str]]:
        def doc_at(rowid: int) -> Doc:
            return Doc(*db.execute(f"SELECT {DOC} FROM docs WHERE rowid = ?", [rowid]).fetchone())

        chosen, tagged = {}, {}
        tags = db.execute(
            f"SELECT tag, doc FROM tags WHERE {in_sources} AND instr(?, root)",
            [*values, clean(said.replace("\0", " "))],
        ).fetchall()
        for tag, rowid in tags:
            if _fires(tag, said, spoken):
                tagged[rowid] = f'tag "{tag}"'
        if len(terms) > 1:
            each = " UNION ALL ".join(["SELECT rowid AS doc FROM words WHERE words MATCH ?"] * len(terms))
            having = f"SELECT doc, count(*) AS shared FROM ({each}) GROUP BY doc HAVING shared > 1"
            having += " ORDER BY shared DESC, doc DESC LIMIT -1"  # sorted first, so that few documents are read
            near = f"SELECT doc, title_roots, roots FROM ({having}) CROSS JOIN docs ON docs.rowid = doc WHERE {scope}"
            matches = [f"{{title lead}}: {as_match(term)}" for term in terms]
            sql = f"{near} LIMIT {_MOST_CANDIDATES}"
            for rowid, *its in db.execute(sql, [*matches, *values, *projects]).fetchall():
                if shared := _strong_match(roots, *its):
                    chosen[rowid] = tagged.get(rowid) or f"words {', '.join(shared)}"
        of_tags, rowids = among("rowid", list(tagged)[-_MOST_TAGGED:])
        newest = db.execute(
            f"SELECT rowid FROM docs WHERE {of_tags} AND {scope} ORDER BY at DESC", [*rowids, *values, *projects]
        )
        chosen |= {rowid: tagged[rowid] for (rowid,) in newest.fetchall()}
        return {rowid: (doc_at(rowid), why) for rowid, why in list(chosen.items())[:_MOST_FOUND]}

    return sorted(with_index(config, sources, ask, _WAIT_S).values(), key=lambda each: each[0].outdated)


def _fires(tag: str, said: str, spoken: set[str]) -> bool:
    """A tag is a topic, so a short one is a word and not the start of any: `log` is not in "logic"."""
    if len(tag) >= _LONG_TAG or not (tag.isascii() and tag.isalnum()):
        return stem(tag) in spoken or (tag in said and starts_a_word(said, tag))
    return stem(tag) in spoken and (len(tag) > 2 or not (tag in EVERYDAY or tag in STOP_WORDS))


def _strong_match(roots: dict[str, str], title_roots: str, all_roots: str) -> list[str]:
    """The shared words, if they are half of the prompt, half of the title, or many."""
    title, words = set(title_roots.split()), set(all_roots.split())
    shared, in_title = [term for root, term in roots.items() if root in words], len(title & roots.keys())
    of_prompt = len(shared) * 2 >= len(roots) or (len(shared) >= 4 and len(shared) * 4 >= len(roots))
    return shared if len(shared) >= 2 and (of_prompt or (in_title >= 2 and in_title * 2 >= len(title))) else []
