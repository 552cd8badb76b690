"""What `recall` found, as lines and as JSON."""

import re
from typing import Any

from mindforge_tui.memory.recall.chat import Passage
from mindforge_tui.memory.recall.index import Doc
from mindforge_tui.memory.recall.search import Found, RecallHit
from mindforge_tui.render.lines import Line, Style, TextStyle, line
from mindforge_tui.system import clock
from mindforge_tui.system.paths import project_name
from mindforge_tui.text.text import cut, one_line

_KINDS_WITH_A_NAME = ("page", "root", "memory", "hazard", "lesson")
_TITLE_CHARS = 60
_SHORT_ID = 8


def about(doc: Doc, now: float, text_style: TextStyle, *, with_project: bool) -> str:
    facts = []
    if with_project:
        facts.append(project_name(doc.project))
    if doc.status != "active":
        facts.append(doc.status)
    if doc.at:
        facts.append(clock.days_ago(doc.at, now))
    return text_style.join(*facts)


def found_lines(found: Found, now: float, text_style: TextStyle, *, everywhere: bool) -> list[Line]:
    lines = []
    for hit in found.hits:
        if hit.passage:
            lines += _chat_lines(hit, hit.passage, text_style, with_project=everywhere)
        else:
            lines += _hit_lines(hit, about(hit.doc, now, text_style, with_project=everywhere))
    more = found.total - len(found.hits)
    if more > 0:
        lines.append(line((f"and {more} more; --limit shows them", "dim")))
    if lines:
        return lines
    if everywhere:
        return [line("nothing found")]
    return [line("nothing found in this project; --all searches every one")]


def speaker(passage: Passage) -> str:
    if passage.said is None:
        return "title"
    return "reply" if passage.said.kind == "reply" else "prompt"


def _chat_lines(hit: RecallHit, passage: Passage, text_style: TextStyle, *, with_project: bool) -> list[Line]:
    """The passage, and under it where it was said."""
    session = passage.session
    project = project_name(session.project) if with_project else ""
    title = cut(one_line(session.title), _TITLE_CHARS)
    if hit.snippet.startswith(title.removesuffix("...")):
        title = ""
    facts = text_style.join(clock.day(hit.doc.at), project, f"session {_short_id(session.id)}", title)
    return [line((f"{speaker(passage):<8}", "dim"), hit.snippet), line((f"        {facts}", "dim"))]


def _short_id(session: str) -> str:
    """Only a random UUID is told by its start. Other ids start with a time or a word."""
    is_random_uuid = re.match(r"[0-9a-f]{8}-[0-9a-f]{4}-[45]", session)
    return session[:_SHORT_ID] if is_random_uuid else session


def _hit_lines(hit: RecallHit, facts: str) -> list[Line]:
    doc = hit.doc
    name = f"{one_line(doc.id)}  " if doc.kind in _KINDS_WITH_A_NAME else ""
    style: Style = "dim" if doc.outdated else "bold"
    aside = f"  ({facts})" if facts else ""

    def heading(text: str) -> Line:
        return line((f"{doc.kind:<8}", "dim"), (name, "accent"), (text, style), (aside, "dim"))

    title_repeats_text = doc.text.startswith(doc.title.removesuffix("..."))
    if title_repeats_text:
        return [heading(hit.snippet)]
    lines = [heading(one_line(doc.title))]
    if hit.snippet:
        lines.append(line(f"        {hit.snippet}"))
    return lines


def hit_data(hit: RecallHit) -> dict[str, Any]:
    doc = hit.doc
    return {
        "id": doc.id,
        "kind": doc.kind,
        "title": doc.title,
        "text": doc.text,
        "snippet": hit.snippet,
        "at": clock.stamp(doc.at) if doc.at else None,
        "project": doc.project or None,
        "status": doc.status or None,
        "file": doc.file or None,
        "line": doc.line or None,
        "session": hit.passage.session.id if hit.passage else None,
        "assistant": hit.passage.session.assistant if hit.passage else None,
        "part": speaker(hit.passage) if hit.passage else None,
    }
