"""Putting one document into the index, without its secrets."""

import sqlite3

from mindforge_tui.memory.recall.index import LEAD_CHARS, Doc
from mindforge_tui.memory.recall.terms import spelled, terms_of
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.text.stems import EVERYDAY, stem
from mindforge_tui.text.text import clean
from mindforge_tui.text.words import fold


def file_doc(db: sqlite3.Connection, place: tuple[str, str, bytes], doc: Doc) -> None:
    title, text, history = (redact(clean(each)) for each in (doc.title, doc.text, doc.history))
    doc = doc._replace(id=clean(doc.id), title=title, text=text, file=clean(doc.file), project=clean(doc.project))
    named = doc.kind in ("page", "root", "memory")  # the others' titles are the start of their text
    end = text.find(" ", LEAD_CHARS, LEAD_CHARS + 50)
    lead = text[: LEAD_CHARS if end < 0 else end]
    roots = (map(stem, terms_of(title, EVERYDAY)), map(stem, spelled(f"{title} {lead}")))
    row = (*place, *doc[:-1], *(" ".join(set(each)) for each in roots))
    rowid = db.execute(f"INSERT INTO docs VALUES ({', '.join('?' * len(row))})", row).lastrowid
    columns = (f"{title} {doc.tags} {doc.id}" * named, lead, text[len(lead) :], history)
    sql = "INSERT INTO words (rowid, title, lead, rest, history) VALUES (?, ?, ?, ?, ?)"
    db.execute(sql, (rowid, *(" ".join(spelled(column)) for column in columns)))
    if doc.status not in ("archived", "draft"):
        tags = {fold(each) for tag in doc.tags.split(",") for each in (tag, tag.replace("-", " "))} - {""}
        db.executemany("INSERT INTO tags VALUES (?, ?, ?, ?)", [(place[0], tag, stem(tag), rowid) for tag in tags])
