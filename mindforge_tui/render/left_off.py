"""Where the person left off, as a few labelled lines that fit a fixed room."""

import re
from typing import NamedTuple

from mindforge_tui.assistants.registry import assistant
from mindforge_tui.delivery.items import Item
from mindforge_tui.memory.failing import Failing
from mindforge_tui.memory.left_off import LeftOff
from mindforge_tui.render.lines import Line, TextStyle, line, title
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.system import clock
from mindforge_tui.text.text import cut, one_line, some, start_of

MOST_CHARS = 1200

_LEAST_CHARS = 800
_HEADING_CHARS = 240
_TITLE_CHARS = 100
_BRANCH_CHARS = 50
_FILES_CHARS = 170
_MOST_FAILING = 2
_COMMAND_CHARS = 80
_ERROR_CHARS = 80
_GAP = " [...] "
# A closing tag, or a tag with a name like ours and the clients'. `List<int>` is neither.
_TAG = r"<(?=\s*/|\s*[A-Za-z]+[-_])"


class Fact(NamedTuple):
    label: str
    text: str
    is_quoted: bool = False


def left_off_item(
    left_off: LeftOff,
    now: float,
    text_style: TextStyle,
    phrases: Phrases,
    *,
    room: int = MOST_CHARS,
    last_commit: float = 0,
) -> Item:
    """For an assistant. Its source lets `history forget` find the receipt."""
    heading = cut(phrases("left_off"), _HEADING_CHARS)
    facts = _facts(left_off, now, text_style, "the person")
    if last_commit > left_off.ended + clock.HOUR:
        facts.append(Fact("since then", "there are newer commits, so this may be done"))
    room = max(_LEAST_CHARS, min(room, MOST_CHARS))
    facts = _fitted(facts, room - len(heading))
    record = "".join(f"\n  {fact.label}: {fact.text}" for fact in facts)
    text = heading + _without_tags(record)
    return Item("briefing", "where you left off", text, "session start", f"history:{left_off.session}")


def left_off_lines(left_off: LeftOff, now: float, text_style: TextStyle, place: str) -> list[Line]:
    """For the person. `place` names the project."""
    facts = _fitted(_facts(left_off, now, text_style, "you"), MOST_CHARS)
    heading = title(text_style.join("Where you left off", place))
    return [heading, *(line((f"  {fact.label}: ", "dim"), fact.text) for fact in facts)]


def wrap_bullets(left_off: LeftOff, commits: list[str]) -> list[str]:
    """What a wrap of that session could say. `commits` are their subjects."""
    bullets = list(dict.fromkeys(commits))
    if left_off.edited:
        bullets.append(f"edited {_files_text(left_off.edited)}")
    return bullets + [f"still failing: {_failing_text(failing)}" for failing in left_off.failing[:_MOST_FAILING]]


def _files_text(paths: tuple[str, ...]) -> str:
    """As many as fit, and a count of the rest."""
    names = [_short_path(path) for path in paths]
    shown = min(len(names), 8)
    while shown > 1 and len(some(names, shown)) > _FILES_CHARS:
        shown -= 1
    return some(names, shown)


def _failing_text(failing: Failing) -> str:
    command = f"`{cut(one_line(failing.command), _COMMAND_CHARS)}`"
    error = one_line(failing.error.partition("\n")[0])
    return f"{command} ({cut(error, _ERROR_CHARS)})" if error else command


def _facts(left_off: LeftOff, now: float, text_style: TextStyle, who: str) -> list[Fact]:
    facts = []
    if left_off.wrap:
        facts.append(Fact("wrapped as", "; ".join([left_off.wrap.focus, *left_off.wrap.bullets])))
    else:
        facts.append(Fact("about", cut(left_off.title, _TITLE_CHARS)))
    facts.append(Fact("when", _when_and_where(left_off, now, text_style)))
    facts.append(Fact(f"{who} had asked", left_off.request, is_quoted=True))
    facts.append(Fact("reply", _as_prose(left_off.earlier_reply), is_quoted=True))
    last_words = Fact(f"{who} last said", left_off.last_words, is_quoted=True)
    reply = _as_prose(left_off.reply)
    if left_off.is_answered:
        facts += [last_words, Fact("closing reply", reply, is_quoted=True)]
    else:
        facts += [Fact("last reply", reply, is_quoted=True), last_words._replace(label=f"{who} last said (no reply)")]
    facts.append(Fact("edited", _files_text(left_off.edited)))
    facts.append(Fact("still failing", some(list(map(_failing_text, left_off.failing)), _MOST_FAILING)))
    facts = [fact._replace(text=" ".join(one_line(fact.text).split())) for fact in facts if fact.text.strip()]
    if not left_off.is_answered:
        return facts
    # A short session's title is its one prompt.
    return [fact for fact in facts if not fact.is_quoted or fact.text != facts[0].text]


def _when_and_where(left_off: LeftOff, now: float, text_style: TextStyle) -> str:
    ended = left_off.ended
    when = f"{clock.days_ago(ended, now)}, {clock.weekday(ended)} {clock.stamp(ended)}"
    branch = f"on {cut(left_off.branch, _BRANCH_CHARS)}" if left_off.branch else ""
    return text_style.join(when, assistant(left_off.assistant).title, branch)


def _fitted(facts: list[Fact], room: int) -> list[Fact]:
    """The short ones stay whole, and the long ones share what is left."""
    room -= sum(len(f'\n  {fact.label}: ""') for fact in facts)
    fitted = {}
    for done, fact in enumerate(sorted(facts, key=lambda fact: len(fact.text))):
        text = _both_ends(fact.text, room // (len(facts) - done))
        room -= len(text)
        fitted[fact] = fact._replace(text=f'"{text}"' if fact.is_quoted else text)
    return [fitted[fact] for fact in facts]


def _both_ends(text: str, most: int) -> str:
    """A message opens with what it is about, and ends with what is next."""
    if len(text) <= most:
        return text
    room = most - len(_GAP)
    head = start_of(text, room * 3 // 5)
    tail = text[len(head) - room :]
    sentence = re.search(r"[.!?:。] ", tail[: len(tail) // 2])
    if sentence:
        return head + _GAP + tail[sentence.end() :]
    if " " in tail[:20]:
        tail = tail.partition(" ")[2]
    return head + _GAP + tail


def _as_prose(reply: str) -> str:
    """Without the Markdown that only takes room on one line."""
    text = re.sub(r"(?m)^\s*(?:#+ |```.*|[-|:─= ]{3,}$)", "", reply)
    text = re.sub(r"\[([^][\n]+)\]\([^()\s]+\)", r"\1", text)
    return text.replace("**", "")


def _short_path(path: str) -> str:
    if len(path) <= 60:
        return path
    return cut(".../" + "/".join(path.split("/")[-2:]), 80)


def _without_tags(text: str) -> str:
    """As long as it was."""
    return re.sub(r"(?i)(?<=session-briefing)>", "›", re.sub(_TAG, "‹", text))
