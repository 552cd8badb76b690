"""Past sessions as lines and as JSON."""

from collections import Counter
from collections.abc import Sequence

from mindforge_tui.assistants.registry import assistant
from mindforge_tui.history.done import Done
from mindforge_tui.history.past_sessions import PastSession
from mindforge_tui.history.said import Said
from mindforge_tui.render.data import Data, moment
from mindforge_tui.render.lines import Line, TextStyle, blocks, line, section, title
from mindforge_tui.sessions.short_ids import short_ids
from mindforge_tui.system import clock, paths
from mindforge_tui.text.cells import pad, width
from mindforge_tui.text.text import count, cut, one_line, some

_NO_TITLE = "(nothing was typed)"
_MOST_NAME_CELLS = 20
_SHOWN_CHARS = 600


def project_name(session: PastSession) -> str:
    return paths.project_name(session.project) or "(no folder)"


def found_lines(sessions: Sequence[PastSession], now: float) -> list[Line]:
    """What the history holds."""
    if not sessions:
        return [line("No past sessions were found. From now on, each one is kept.")]
    projects = Counter(map(project_name, sessions))
    assistants = Counter(assistant(session.assistant).title for session in sessions)
    prompts = sum(session.prompts for session in sessions)
    since = clock.day(min(session.started for session in sessions))
    last = sessions[0]
    when = clock.ago(last.ended, now)
    return [
        line(f"History has {count(len(sessions), 'session')} since {since}, with {count(prompts, 'prompt')}."),
        line(("  assistants  ", "dim"), ", ".join(f"{name} {number}" for name, number in assistants.most_common())),
        line(("  projects    ", "dim"), some([f"{name} {number}" for name, number in projects.most_common()], 6)),
        line(("  the last    ", "dim"), f"{last.title or _NO_TITLE} ({project_name(last)}, {when})"),
    ]


def first_unread_lines(whys: Sequence[str]) -> list[Line]:
    if not whys:
        return []
    rest = f" (and {len(whys) - 1} more: `mindforge history import`)" if len(whys) > 1 else ""
    return [line(("could not look: ", "warn"), whys[0], rest)]


def offer_lines(sessions: Sequence[str], could_not_look: Sequence[str], days: int) -> list[Line]:
    """What `init` says before it asks. `sessions` has each one's assistant."""
    found = "No past sessions were found; new ones can be kept."
    if sessions:
        each = ", ".join(f"{assistant(name).title} {number}" for name, number in Counter(sessions).most_common())
        found = f"Your assistants have {count(len(sessions), 'past session')} on this machine ({each})."
    return [
        title("History: where you left off, and recall of what was said"),
        line(found),
        *first_unread_lines(could_not_look),
        line("mindforge would keep what you typed, each turn's closing reply, the commands and the edited paths,"),
        line(f"of these and later sessions, for {count(days, 'day')}, in a file that only you can read."),
        line("Secrets and the contents of files are left out. `mindforge history forget` erases it."),
    ]


def list_lines(sessions: Sequence[PastSession], ids: Sequence[str], *, with_projects: bool) -> list[Line]:
    """`ids` are all that a short id has to differ from."""
    short = short_ids(ids)
    id_cells = max((len(short[session.id]) for session in sessions), default=0)
    name_cells = min(max((width(project_name(session)) for session in sessions), default=0), _MOST_NAME_CELLS)
    lines = []
    for session in sessions:
        where = f"{pad(project_name(session), name_cells)}  " if with_projects else ""
        facts = f"{clock.stamp(session.ended)}  {session.assistant:<8}  "
        named = f"{short[session.id]:<{id_cells}}  "
        lines.append(line((named, "accent"), (facts, "dim"), where, session.title or _NO_TITLE))
    return lines


def session_lines(session: PastSession, said: list[Said], done: list[Done], text_style: TextStyle) -> list[Line]:
    span = f"{clock.stamp(session.started)} {text_style.to} {clock.stamp(session.ended)}"
    about = text_style.join(assistant(session.assistant).title, project_name(session), session.branch, span)
    heading = [title(session.title or _NO_TITLE), line((about, "dim")), line((session.id, "dim"))]
    if not session.has_transcript:
        heading.append(line(("No transcript of it has been read, so this is only what was typed.", "dim")))
    edited = _edited(done)
    work = [line(f"  edited {some(edited, 12)}")] if edited else []
    commands = [each for each in done if each.kind == "command"]
    failed = [each for each in commands if each.outcome == "failed"]
    if commands:
        work.append(line(f"  ran {count(len(commands), 'command')}, of which {len(failed)} failed"))
    return blocks(heading, *map(_said_lines, said), section("What it did", work))


def _said_lines(said: Said) -> list[Line]:
    who = "reply" if said.kind == "reply" else "you"
    marks = [mark for mark, holds in (("during a turn", said.kind == "during"), ("pushback", said.pushback)) if holds]
    heading = line((f"{clock.minute(said.at)} {who}", "accent"), ("".join(f"  {mark}" for mark in marks), "warn"))
    rows = cut(said.text, _SHOWN_CHARS).expandtabs(4).split("\n")
    return [heading, *(line((f"  {row}", "dim" if said.kind == "reply" else "")) for row in rows if row.strip())]


def session_data(session: PastSession) -> Data:
    return {
        "id": session.id,
        "assistant": session.assistant,
        "project": session.project or None,
        "branch": session.branch or None,
        "started": moment(session.started),
        "ended": moment(session.ended),
        "title": one_line(session.title),
        "unattended": bool(session.unattended),
    }


def whole_session_data(session: PastSession, said: list[Said], done: list[Done]) -> Data:
    return {
        **session_data(session),
        "prompts": [_prompt_data(each) for each in said if each.kind != "reply"],
        "replies": [{"at": moment(each.at), "text": each.text} for each in said if each.kind == "reply"],
        "commands": [_command_data(each) for each in done if each.kind == "command"],
        "edited": _edited(done),
    }


def _prompt_data(said: Said) -> Data:
    return {
        "at": moment(said.at),
        "text": said.text,
        "pushback": bool(said.pushback),
        "during_a_turn": said.kind == "during",
    }


def _command_data(done: Done) -> Data:
    return {"at": moment(done.at), "text": done.text, "outcome": done.outcome, "error": done.error or None}


def _edited(done: list[Done]) -> list[str]:
    return list(dict.fromkeys(each.text for each in done if each.kind == "edit"))
