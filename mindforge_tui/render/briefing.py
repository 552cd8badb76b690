"""The briefing that is recited, and the parts that fit either briefing within the clients' cap."""

from collections import Counter
from collections.abc import Sequence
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
from mindforge_tui.text.text import count, some, without_our_tags

# For our own headings, and the line that counts what did not fit.
_RESERVED_BYTES = 200
_LONGEST_COUNTS = 150
_LONGEST_LINE = 1500
_MOST_UNWRAPPED = 5

# Earlier kinds get their room first. Each has the name by which it is counted when it gets none.
KINDS = {
    "order": "standing order",
    "rule": "rule",
    "headline": "headline line",
    "note": "in-flight note",
    "briefing": "record of where you left off",
    "title": "line on a session or project",
    "finding": "finding",
    "traps": "list of traps",
    "file": "instruction file",
    "banner": "banner line",
}
# The lines of the other kinds share one receipt.
_WITH_A_RECEIPT_EACH = ("order", "rule", "briefing", "traps", "file")


class Briefing(NamedTuple):
    text: str
    sent: list[Item]
    left_out: list[Item]
    findings: list[Finding]  # those that it holds


def briefing(
    snapshot: Snapshot,
    always_on: list[Item],
    banner: Banner | None,
    text_style: TextStyle,
    phrases: Phrases,
    pages: Sequence[str] = (),
) -> Briefing:
    findings = _findings_to_tell(snapshot)
    finding_items = {_item("finding", _finding_line(finding)): finding for finding in findings}
    items = [
        *always_on,
        *as_items("headline", _headline(snapshot, text_style)),
        *as_items("note", _notes_here(snapshot, text_style)),
        *finding_items,
        *dict.fromkeys(as_items("finding", _after_findings(snapshot, findings))),
    ]
    if snapshot.left_off:
        from mindforge_tui.render.left_off import left_off_item

        items.append(left_off_item(snapshot.left_off, snapshot.now, text_style, phrases))
    if banner:
        items += as_items("banner", banner_lines(banner, text_style, phrases))
    items.sort(key=lambda item: list(KINDS).index(item.kind))

    instruction = f"INSTRUCTION: {phrases('instruction')}"
    room = room_beside(instruction + phrases("short_brief"), phrases)
    room_for_items = room - PAGES_LINE_BYTES if pages else room
    kept, left_out = within_bytes(items, room_for_items)

    body = _laid_out(kept, phrases)
    body += pages_item(list(pages), room - sum(size(item.text) for item in kept), phrases)
    body += left_out_part(left_out, phrases)
    return Briefing(
        text="\n".join(["<session-briefing>", *(item.text for item in body), "</session-briefing>", instruction]),
        sent=[*body, part("instruction", instruction)],
        left_out=for_receipts(left_out),
        findings=[finding for item, finding in finding_items.items() if item in kept],
    )


def room_beside(fixed_text: str, phrases: Phrases) -> int:
    not_shown = phrases("not_shown", counts=" " * _LONGEST_COUNTS)
    return ROOM_BYTES - _RESERVED_BYTES - size(fixed_text + not_shown)


def left_out_part(left_out: list[Item], phrases: Phrases) -> list[Item]:
    if not left_out:
        return []
    return [part("what was left out", phrases("not_shown", counts=", ".join(_counted(left_out))))]


def with_own_receipts(items: list[Item]) -> list[Item]:
    return [item for item in items if item.kind in _WITH_A_RECEIPT_EACH]


def _laid_out(kept: list[Item], phrases: Phrases) -> list[Item]:
    """Orders and rules, the state of the work, where they left off, traps and files, and last the banner."""

    def texts(*kinds: str) -> list[str]:
        return [item.text for item in kept if item.kind in kinds]

    separate = in_reading_order(with_own_receipts(kept))
    orders_and_rules = [item for item in separate if item.kind in ("order", "rule")]
    left_off = [item for item in separate if item.kind == "briefing"]
    traps_and_files = [item for item in separate if item.kind in ("traps", "file")]
    state = [*texts("headline", "note"), phrases("short_brief"), f"rot check ({RULES}):", *texts("finding")]
    body = [*orders_and_rules, part("state and findings", "\n".join(state)), *left_off, *traps_and_files]
    banner = texts("banner")
    if banner:
        body.append(part("banner", "\n".join(banner)))
    return body


def part(name: str, text: str) -> Item:
    return Item("briefing", name, text, trigger="session start")


def _counted(items: list[Item]) -> list[str]:
    """Such as "3 findings", for each kind."""
    counts = Counter(KINDS[item.kind] for item in items)
    return [count(number, kind) for kind, number in counts.items()]


def for_receipts(left_out: list[Item]) -> list[Item]:
    separate = with_own_receipts(left_out)
    lines = [item for item in left_out if item.kind not in _WITH_A_RECEIPT_EACH]
    return separate + [part(counted, "") for counted in _counted(lines)]


def as_items(kind: str, lines: list[Line]) -> list[Item]:
    return [_item(kind, spans) for spans in lines]


def _item(kind: str, spans: Line) -> Item:
    text = without_our_tags(plain(spans))
    over = len(text) - _LONGEST_LINE
    if over > 0:
        text = f"{text[:_LONGEST_LINE]} [TRUNCATED: {over} more chars in `mindforge brief`]"
    return Item(kind, "", text)


def _headline(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    lines = [brief.date_line(snapshot, text_style)]
    if snapshot.here:
        lines.append(line(f"project: {snapshot.here.name}"))
        lines += [
            line("  ", *spans) for spans in where_you_left_it(snapshot, snapshot.here, text_style, with_titles=False)
        ]
    lines += brief.hooks_lines(snapshot)
    lines += brief.last_session_lines(snapshot, text_style)
    lines += _unwrapped_lines(snapshot, text_style)
    lines.append(repos.git_line(snapshot, text_style))
    lines += _other_projects(snapshot, text_style)
    lines += brief.scope_lines(snapshot)
    return lines


def _unwrapped_lines(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    """Those of this project, and the very last session wherever it ran. The rest are only counted.

    Nobody is asked about one that history has. Its title stays out: forgetting could not find it in this receipt.
    """
    relevant = []
    for ended, work in snapshot.unwrapped:
        if _ran_here(ended, snapshot.here) or ended is snapshot.ended[0]:
            relevant.append((ended, work))
    shown = relevant[:_MOST_UNWRAPPED]
    known = []
    lines = []
    for ended, work in shown:
        untitled = sessions.unwrapped_line(snapshot, ended, work, text_style, with_title=False)
        if ended.title:
            known.append(untitled)
        else:
            lines.append(untitled)
    must_ask = bool(lines)
    not_shown = len(snapshot.unwrapped) - len(shown)
    if not_shown:
        lines.append(line(f"  {count(not_shown, 'more session')} not wrapped: `mindforge brief` lists them"))
    if not must_ask:
        return known + lines
    return [*lines, sessions.ask_about_unwrapped(text_style), *known]


def _ran_here(ended: EndedSession, here: Project | None) -> bool:
    return here is None or ended.session is None or ended.session.project in (None, here.repo)


def _notes_here(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    here = snapshot.here
    notes = [note for note in snapshot.notes if here is None or note.project in (None, here.repo)]
    return [sessions.note_line(snapshot, note, text_style) for note in notes]


def _is_elsewhere(finding: Finding, here: Project | None) -> bool:
    if here is None or not finding.project:
        return False
    return not concerns(finding, here)


def _other_projects(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    here = snapshot.here
    if here is None:
        return []
    findings = [finding for finding in snapshot.findings if _is_elsewhere(finding, here)]
    notes = [note for note in snapshot.notes if note.project not in (None, here.repo)]
    if not findings and not notes:
        return []

    counts = []
    if findings:
        escalated = [finding for finding in findings if finding.escalated]
        of_which = f" ({len(escalated)} escalated)" if escalated else ""
        counts.append(count(len(findings), "finding") + of_which)
    if notes:
        counts.append(count(len(notes), "in-flight note"))
    names = [finding.project for finding in findings]
    names += [snapshot.project_index.name_of(note.project) for note in notes]
    return [line(f"other projects: {text_style.join(*counts)}, in {some(list(dict.fromkeys(names)))}")]


def _findings_to_tell(snapshot: Snapshot) -> list[Finding]:
    findings = [finding for finding in snapshot.findings if not _is_elsewhere(finding, snapshot.here)]
    # Those to be recited come first, so they are the last to be left out.
    return sorted(findings, key=lambda finding: not (finding.new or finding.escalated))


def _finding_line(finding: Finding) -> Line:
    if finding.new:
        return line(*finding_line(finding), "  NEW")
    return finding_line(finding)


def _after_findings(snapshot: Snapshot, findings: list[Finding]) -> list[Line]:
    """The rest of the rot check: problems, or that all is well, and what is snoozed."""
    lines = [problem_line(problem) for problem in snapshot.problems]
    if not findings and not lines:
        lines.append(line("  nothing rotting here" if snapshot.findings else "  nothing rotting"))
    return lines + snoozed_count(snapshot)
