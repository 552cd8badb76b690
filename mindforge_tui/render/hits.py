"""What `recall` found, as lines and as JSON."""

from pathlib import Path
from typing import Any

from mindforge_tui.memory.recall.index import Doc
from mindforge_tui.memory.recall.search import Found, RecallHit
from mindforge_tui.render.lines import Line, Span, TextStyle, line
from mindforge_tui.system import clock
from mindforge_tui.text.text import one_line

_NAMED = ("page", "root", "memory", "hazard", "lesson")


def about(doc: Doc, now: float, text_style: TextStyle, *, with_project: bool) -> str:
    status = "" if doc.status == "active" else doc.status
    return text_style.join(Path(doc.project).name * with_project, status, clock.days_ago(doc.at, now) if doc.at else "")


def found_lines(found: Found, now: float, text_style: TextStyle, *, everywhere: bool) -> list[Line]:
    lines = []
    for doc, snippet in found.hits:
        name = f"{one_line(doc.id)}  " if doc.kind in _NAMED else ""
        is_its_text = doc.text.startswith(doc.title.removesuffix("..."))
        title: Span = (snippet if is_its_text else one_line(doc.title), "dim" if doc.outdated else "bold")
        facts = about(doc, now, text_style, with_project=everywhere)
        lines.append(line((f"{doc.kind:<8}", "dim"), (name, "accent"), title, (facts and f"  ({facts})", "dim")))
        lines += [line(f"        {snippet}")] if snippet and not is_its_text else []
    if (more := found.total - len(found.hits)) > 0:
        lines.append(line((f"and {more} more; --limit shows them", "dim")))
    return lines or [line("nothing found" + ("" if everywhere else " in this project; --all searches every one"))]


def hit_data(hit: RecallHit) -> dict[str, Any]:
    doc = hit.doc
    optional = {key: getattr(doc, key) or None for key in ("project", "status", "file", "line")}
    when = clock.stamp(doc.at) if doc.at else None
    return {
        "id": doc.id,
        "kind": doc.kind,
        "title": doc.title,
        "text": doc.text,
        "snippet": hit.snippet,
        "at": when,
        **optional,
    }
