"""The quiet briefing: what an assistant should know of this project, and nothing that it must pass on."""

from collections.abc import Sequence
from typing import NamedTuple

from mindforge_tui.actions.banner import Banner
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.delivery.choose import PAGES_LINE_BYTES, in_reading_order, pages_item, within_bytes
from mindforge_tui.delivery.items import Item
from mindforge_tui.projects.behind import Behind
from mindforge_tui.projects.discover import Project
from mindforge_tui.render import brief, quiet_lines, repos, sessions
from mindforge_tui.render.briefing import (
    KINDS,
    Briefing,
    as_items,
    for_receipts,
    left_out_part,
    part,
    room_beside,
    with_own_receipts,
)
from mindforge_tui.render.lines import Line, TextStyle, line
from mindforge_tui.render.project_files import banner_lines
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.sizes import size
from mindforge_tui.sessions.ended import ran_in
from mindforge_tui.sessions.wip import WipNote
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.text.text import count

_OWN_CHARS = 1950  # under 2,000 with the tags
_MOST_LIVE = 5
_MOST_NOTES = 5
_MOST_PROJECTS = 8


class Surroundings(NamedTuple):
    """What only a session start reads, beside the snapshot."""

    banner: Banner | None = None
    behind: Behind | Unreadable | None = None
    first_step: str = ""  # of TODO.md
    troubles: tuple[str, ...] = ()  # of this very start


def quiet_briefing(
    snapshot: Snapshot,
    always_on: list[Item],
    around: Surroundings,
    text_style: TextStyle,
    phrases: Phrases,
    pages: Sequence[str] = (),
    notice: str = "",
) -> Briefing:
    """`notice` goes in the same reply, so it takes its share of the room."""
    own = [
        *as_items("headline", _headline(snapshot, around, text_style)),
        *as_items("note", _notes(snapshot, text_style)),
        *as_items("title", _live_sessions(snapshot, text_style)),
        *as_items("title", _overview(snapshot, text_style)),
        *as_items("banner", _banner(snapshot, around.banner, text_style, phrases)),
    ]
    items = [*always_on, *own]
    opening = part("instruction", _instruction(phrases))
    closing = part("commands", phrases("commands"))
    items += _left_off(snapshot, [opening, *own, closing], text_style, phrases)
    items.sort(key=lambda item: list(KINDS).index(item.kind))

    room = room_beside(opening.text + closing.text + notice, phrases)
    room_for_items = room - PAGES_LINE_BYTES if pages else room
    kept, left_out = within_bytes(items, room_for_items)

    body = [opening, *_laid_out(kept)]
    body += pages_item(list(pages), room - sum(size(item.text) for item in kept), phrases)
    body += [*left_out_part(left_out, phrases), closing]
    return Briefing(
        text="\n".join(["<session-briefing>", *(item.text for item in body), "</session-briefing>"]),
        sent=list(map(_as_recorded, body)),
        left_out=for_receipts(left_out),
        findings=[],
    )


def _left_off(snapshot: Snapshot, beside: list[Item], text_style: TextStyle, phrases: Phrases) -> list[Item]:
    """It takes the room that the rest of our own text leaves."""
    if snapshot.left_off is None:
        return []
    from mindforge_tui.render.left_off import left_off_item

    room = _OWN_CHARS - sum(len(item.text) + 1 for item in beside)
    repo = repos.repo_of(snapshot, snapshot.here) if snapshot.here else None
    commit = repo.seen_from(snapshot.tree_here).last_commit if repo else None
    last_commit = commit.time if commit else 0
    return [left_off_item(snapshot.left_off, snapshot.now, text_style, phrases, room=room, last_commit=last_commit)]


def _instruction(phrases: Phrases) -> str:
    """Whoever has reworded the recital's instruction keeps their words."""
    if phrases.is_reworded("instruction") and not phrases.is_reworded("background"):
        return phrases("instruction")
    return phrases("background")


def _laid_out(kept: list[Item]) -> list[Item]:
    def joined(name: str, *kinds: str) -> list[Item]:
        texts = [item.text for item in kept if item.kind in kinds]
        return [part(name, "\n".join(texts))] if texts else []

    separate = in_reading_order(with_own_receipts(kept))
    return [
        *(item for item in separate if item.kind in ("order", "rule")),
        *joined("state of the work", "headline", "note"),
        *joined("sessions and projects", "title"),
        *(item for item in separate if item.kind == "briefing"),
        *(item for item in separate if item.kind in ("traps", "file")),
        *joined("banner", "banner"),
    ]


def _as_recorded(item: Item) -> Item:
    """The titles of other sessions stay out of the receipt, where `history forget` could not find them."""
    if item.kind == "briefing" and item.name == "sessions and projects":
        return item._replace(text="")
    return item


def _headline(snapshot: Snapshot, around: Surroundings, text_style: TextStyle) -> list[Line]:
    now = f"{clock.weekday(snapshot.now)} {clock.stamp(snapshot.now)}"
    here = snapshot.here
    if here is None:
        lines = [line(text_style.join(now, "started outside any project"))]
        lines += quiet_lines.last_session_lines(snapshot, None)
    else:
        lines = [line(text_style.join(now, f"project: {here.name}"))]
        lines += quiet_lines.git_lines(snapshot, here, text_style)
        lines += quiet_lines.behind_lines(around.behind)
        lines += quiet_lines.last_session_lines(snapshot, here)
        lines += quiet_lines.next_lines(here, around.first_step)
    return [*lines, *brief.scope_lines(snapshot), *map(line, around.troubles)]


def _notes(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    notes = [note for note in snapshot.notes if _belongs(note, snapshot.here)]
    notes.sort(key=lambda note: note.written, reverse=True)
    lines = [sessions.note_line(snapshot, note, text_style) for note in notes[:_MOST_NOTES]]
    return lines + _more(len(notes) - _MOST_NOTES, "earlier in-flight note", "wip")


def _belongs(note: WipNote, here: Project | None) -> bool:
    """A note that was written in no project is for all of them."""
    return here is None or note.project in (None, here.repo)


def _live_sessions(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    here = snapshot.here
    live = [session for session in snapshot.live if here is None or ran_in(here, session)]
    lines = [quiet_lines.live_line(snapshot, session, text_style) for session in live[:_MOST_LIVE]]
    return lines + _more(len(live) - _MOST_LIVE, "more open session", "log --open")


def _overview(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    if snapshot.here:
        return []
    projects = [entry.project for entry in snapshot.next_up]
    projects += repos.idle(snapshot)
    if not projects:
        return []
    lines = [line("projects:")]
    for project in projects[:_MOST_PROJECTS]:
        lines.append(quiet_lines.overview_line(snapshot, project, snapshot.next_in(project), text_style))
    return lines + _more(len(projects) - _MOST_PROJECTS, "more project", "brief")


def _more(number: int, what: str, command: str) -> list[Line]:
    if number <= 0:
        return []
    return [line(f"  and {count(number, what)}: `mindforge {command}`")]


def _banner(snapshot: Snapshot, banner: Banner | None, text_style: TextStyle, phrases: Phrases) -> list[Line]:
    if banner is None:
        return []
    if phrases.is_reworded("banner") or phrases.is_reworded("banner_standing"):
        return banner_lines(banner, text_style, phrases)
    return quiet_lines.status_lines(snapshot, banner, text_style)
