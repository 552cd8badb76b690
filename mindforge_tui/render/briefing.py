"""The session briefing: what an assistant is told at the start, within the clients' cap."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from mindforge_tui.actions.banner import Banner
from mindforge_tui.delivery.choose import PAGES_LINE_BYTES, in_reading_order, pages_item, within_bytes
from mindforge_tui.delivery.items import Item
from mindforge_tui.projects.discover import Project
from mindforge_tui.render import brief, repos, sessions
from mindforge_tui.render.findings import concerns, finding_line, problem_line, snoozed_count
from mindforge_tui.render.lines import Line, TextStyle, line, plain
from mindforge_tui.render.project import where_you_left_it
from mindforge_tui.render.project_files import banner_lines
from mindforge_tui.rot.checks import RULES
from mindforge_tui.rot.finding import Finding
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.sizes import ROOM_BYTES, size
from mindforge_tui.sessions.ended import EndedSession
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.text.text import count, some

# For our own headings, and the line that counts what did not fit.
_RESERVED_BYTES = 200
_LONGEST_LINE = 1500
_MOST_UNWRAPPED = 5

# Earlier kinds get their room first. Each has the name by which it is counted when it gets none.
_KINDS = {
    "order": "standing order",
    "rule": "rule",
    "headline": "headline line",
    "note": "in-flight note",
    "finding": "finding",
    "traps": "list of traps",
    "file": "instruction file",
    "banner": "banner line",
}
# These have a receipt each. The lines of the other kinds share one.
_ON_THEIR_OWN = ("order", "rule", "traps", "file")


class Briefing(NamedTuple):
    text: str
    sent: list[Item]
    left_out: list[Item]
    findings: list[Finding]  # those that it holds


def briefing(
    snapshot: Snapshot,
    standing: list[Item],
    banner: Banner | None,
    text_style: TextStyle,
    phrases: Phrases,
    pages: Sequence[str] = (),
) -> Briefing:
    instruction = f"INSTRUCTION: {phrases('instruction')}"
    findings = _findings(snapshot)
    items = [*standing, *_headline(snapshot, text_style), *findings]
    items += _items("banner", banner_lines(banner, text_style, phrases) if banner else [])
    room = (
        ROOM_BYTES
        - _RESERVED_BYTES
        - size(instruction + phrases("short_brief") + phrases("not_shown", counts=" " * 150))
    )
    in_order = sorted(items, key=lambda item: list(_KINDS).index(item.kind))
    kept, left_out = within_bytes(in_order, room - PAGES_LINE_BYTES * bool(pages))

    def lines(*kinds: str) -> list[str]:
        return [item.text for item in kept if item.kind in kinds]

    def part(name: str, texts: list[str]) -> list[Item]:
        return [Item("briefing", name, "\n".join(texts), "session start")] if texts else []

    counts = Counter(_KINDS[item.kind] for item in left_out)
    missing = [phrases("not_shown", counts=", ".join(count(n, kind) for kind, n in counts.items()))] if counts else []
    state = [*lines("headline", "note"), phrases("short_brief"), f"rot check ({RULES}):", *lines("finding")]
    own = in_reading_order([item for item in kept if item.kind in _ON_THEIR_OWN])
    first = [item for item in own if item.kind in ("order", "rule")]
    body = [*first, *part("state and findings", state), *own[len(first) :], *part("banner", lines("banner"))]
    body += pages_item(list(pages), room - sum(size(item.text) for item in kept), phrases)
    body += part("what was left out", missing)
    text = "\n".join(["<session-briefing>", *(item.text for item in body), "</session-briefing>", instruction])
    shared = Counter(_KINDS[item.kind] for item in left_out if item.kind not in _ON_THEIR_OWN)
    unsent = [item for item in left_out if item.kind in _ON_THEIR_OWN]
    unsent += [Item("briefing", count(n, kind), "", "session start") for kind, n in shared.items()]
    told = [finding for item, finding in findings.items() if finding and item in kept]
    return Briefing(text, [*body, *part("instruction", [instruction])], unsent, told)


def _items(kind: str, lines: list[Line]) -> list[Item]:
    texts = (plain(spans).replace("session-briefing>", "session-briefing") for spans in lines)
    return [Item(kind, "", _shortened(text)) for text in texts]


def _shortened(text: str) -> str:
    over = len(text) - _LONGEST_LINE
    return text if over <= 0 else f"{text[:_LONGEST_LINE]} [TRUNCATED: {over} more chars in `mindforge brief`]"


def _headline(snapshot: Snapshot, text_style: TextStyle) -> list[Item]:
    here = snapshot.here
    lines = [brief.date_line(snapshot, text_style)]
    if here:
        lines += [line(f"project: {here.name}"), *_indented(where_you_left_it(snapshot, here, text_style))]
    lines += [*brief.hooks_lines(snapshot), *brief.last_session_lines(snapshot, text_style)]
    waiting = [(past, work) for past, work in snapshot.unwrapped if _ran_here(past, here) or past is snapshot.ended[0]]
    lines += [sessions.unwrapped_line(snapshot, past, work, text_style) for past, work in waiting[:_MOST_UNWRAPPED]]
    if more := len(snapshot.unwrapped) - len(waiting[:_MOST_UNWRAPPED]):
        lines.append(line(f"  {count(more, 'more session')} not wrapped: `mindforge brief` lists them"))
    lines += [sessions.ask_about_unwrapped(text_style)] if waiting else []
    lines += [repos.git_line(snapshot, text_style), *_the_rest(snapshot, text_style), *brief.scope_lines(snapshot)]
    notes = [note for note in snapshot.notes if here is None or note.project in (None, here.repo)]
    in_flight = [sessions.note_line(snapshot, note, text_style) for note in notes]
    return [*_items("headline", lines), *_items("note", in_flight)]


def _indented(lines: list[Line]) -> list[Line]:
    return [line("  ", *spans) for spans in lines]


def _ran_here(past: EndedSession, here: Project | None) -> bool:
    return here is None or past.session is None or past.session.project in (None, here.repo)


def _is_elsewhere(finding: Finding, here: Project | None) -> bool:
    return here is not None and bool(finding.project) and not concerns(finding, here)


def _the_rest(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    if (here := snapshot.here) is None:
        return []
    findings = [finding for finding in snapshot.findings if _is_elsewhere(finding, here)]
    notes = [note for note in snapshot.notes if note.project not in (None, here.repo)]
    names = [
        *(finding.project for finding in findings),
        *(snapshot.project_index.name_of(note.project) for note in notes),
    ]
    escalated = sum(finding.escalated for finding in findings)
    parts = (
        count(len(findings), "finding") + (f" ({escalated} escalated)" if escalated else "") if findings else "",
        count(len(notes), "in-flight note") if notes else "",
    )
    return [line(f"other projects: {text_style.join(*parts)}, in {some(list(dict.fromkeys(names)))}")] if names else []


def _findings(snapshot: Snapshot) -> dict[Item, Finding | None]:
    findings = [finding for finding in snapshot.findings if not _is_elsewhere(finding, snapshot.here)]
    # Those to be recited come first, so they are the last to be left out.
    findings.sort(key=lambda finding: not (finding.new or finding.escalated))
    lines = [line(*finding_line(finding), "  NEW" if finding.new else "") for finding in findings]
    lines += map(problem_line, snapshot.problems)
    lines = lines or [line("  nothing rotting here" if snapshot.findings else "  nothing rotting")]
    return dict(zip_longest(_items("finding", [*lines, *snoozed_count(snapshot)]), findings))
