"""Searching past sessions: what the person typed, the closing replies, and the titles."""

import math
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.history.database import History, open_history
from mindforge_tui.history.keeping_current import catch_up_later
from mindforge_tui.history.past_sessions import PastSession, past_sessions
from mindforge_tui.history.said import Said, last_said, places_of, said_with_numbers
from mindforge_tui.history.wraps import with_wraps
from mindforge_tui.memory.recall.chat_index import with_chat_index
from mindforge_tui.memory.recall.meaning.blend import MOST_FOR_WORDS, Near, Nearness, blended
from mindforge_tui.memory.recall.meaning.names import rows_with_a_name
from mindforge_tui.memory.recall.terms import as_match
from mindforge_tui.storage.journal import Journal

if TYPE_CHECKING:
    from mindforge_tui.memory.recall.meaning.nearness import Meaning

_INDEXING_S = 5
_MOST_OF_A_SESSION = 2
# A long paste has every word, so how closely a text is about the query counts beside how much of it the text has.
_CLOSENESS_WEIGHT = 0.5
_TITLE_WEIGHT = 0.2
_TYPED_BONUS = 0.03
_UNATTENDED_WEIGHT = 0.7
_LEAST_SHARE = 0.4
_MEANING_SCALE = 4  # brings a blended score to the size of one by keywords, for which the bonuses are made
_NAME_BONUS = 10
# In "what did we decide about retries", these ask; they are rare in chat, and would outweigh the topic.
_ASKING_WORDS = frozenset({"about", "ago", "decide", "decided", "discuss", "discussed", "remember", "said", "say"})
_TITLE_ROW = 0  # no row of `said` has this number


class Passage(NamedTuple):
    session: PastSession
    said: Said | None  # None where only the title matches


class FoundInChat(NamedTuple):
    passages: Sequence[Passage] = ()
    total: int = 0
    problems: Sequence[Problem] = ()
    near: Mapping[int, Near] = {}  # by `Said.number`


class _Matches(NamedTuple):
    rows: dict[int, float]  # a score for each `Said.number`
    titles: dict[int, float]  # the share of the query in each session's title
    is_whole: bool = True


def search_chat(
    config: Config,
    terms: list[str],
    projects: list[str] | None,
    limit: int,
    *,
    typing: bool,
    asker: str,
    meaning: "Meaning | None" = None,
) -> FoundInChat:
    """The best first. None stands for every project. `asker` is the session that asks, if one does."""
    terms = [term for term in terms if term not in _ASKING_WORDS] or terms
    with open_history(config) as history:
        kept = past_sessions(config, history)
        sessions = {each.number: each for each in kept if projects is None or each.project in projects}
        if not (terms and sessions):
            return FoundInChat(problems=history.problems(config.now()))

        nearness = meaning.of_said(history) if meaning else None

        def ask(db: sqlite3.Connection, is_whole: bool) -> _Matches:
            matches = _matches(db, terms, typing=typing)._replace(is_whole=is_whole)
            if meaning and nearness:
                return _with_meaning(matches, nearness, rows_with_a_name(db, meaning.query))
            return matches

        matches = with_chat_index(config, history, ask, _INDEXING_S)
        for session in sessions.values():
            if session.id == asker:
                matches.rows.pop(_latest_prompt(history, session), None)
                matches.titles.pop(session.number, None)
        ranked = _ranked(history, sessions, matches)
        passages, repeats = _passages(history, sessions, ranked, limit)
        problems = history.problems(config.now())
    if not matches.is_whole:
        catch_up_later(config, "turn")
        problems.append(_still_indexing(history.path))
    return FoundInChat(_titled(config, passages), len(ranked) - repeats, problems, nearness.near if nearness else {})


def _with_meaning(matches: _Matches, nearness: Nearness, named: set[int]) -> _Matches:
    """What the words found stays. A text that has a name from the query comes first."""
    shares = {number: score / (1 + _CLOSENESS_WEIGHT) for number, score in matches.rows.items()}
    scores = dict.fromkeys([*shares, *named], nearness.floor - MOST_FOR_WORDS) | blended(shares, nearness)
    rows = {number: _MEANING_SCALE * score for number, score in scores.items()}
    for number in named:
        rows[number] += _NAME_BONUS
    return matches._replace(rows=rows)


def _still_indexing(history_file: Path) -> Problem:
    return Problem(str(history_file), "is still being indexed, so later sessions were not searched; ask again")


def _latest_prompt(history: History, session: PastSession) -> int:
    """It is the question, and no answer to it."""
    prompts = [said.number for said in last_said(history, session.number, 3) if said.kind != "reply"]
    return prompts[0] if prompts else 0


def _matches(db: sqlite3.Connection, terms: list[str], *, typing: bool) -> _Matches:
    """If no text has one of the terms, each is taken as the start of a word."""
    *finished, last = terms
    as_typed = [as_match(term) for term in finished] + [as_match(last, unfinished=typing)]
    matches = _scored(db, as_typed)
    if matches.rows or matches.titles:
        return matches
    return _scored(db, [as_match(term, unfinished=True) for term in terms])


def _scored(db: sqlite3.Connection, searches: list[str]) -> _Matches:
    """Chat has most words somewhere, so a text must have much of the query, in which a rare word counts for more."""
    (size,) = db.execute("SELECT number FROM progress").fetchone()
    in_rows: defaultdict[int, float] = defaultdict(float)
    in_titles: defaultdict[int, float] = defaultdict(float)
    whole = 0.0
    for search in searches:
        rows = db.execute("SELECT rowid FROM words WHERE words MATCH ?", [search]).fetchall()
        rarity = math.log(2 + size / max(len(rows), 1))
        whole += rarity
        for (number,) in rows:
            in_rows[number] += rarity
        for (number,) in db.execute("SELECT rowid FROM titles WHERE titles MATCH ?", [search]):
            in_titles[number] += rarity

    sql = "SELECT rowid, -bm25(words) FROM words WHERE words MATCH ?"
    closeness = dict(db.execute(sql, [" OR ".join(searches)]))
    closest = max(closeness.values(), default=1)
    scores = {}
    for number, weight in in_rows.items():
        if weight >= _LEAST_SHARE * whole:
            scores[number] = weight / whole + _CLOSENESS_WEIGHT * closeness.get(number, 0) / closest
    return _Matches(scores, {number: weight / whole for number, weight in in_titles.items()})


def _ranked(history: History, sessions: dict[int, PastSession], matches: _Matches) -> list[tuple[int, int]]:
    """Each as its session's number and its row's. Of equals, the later comes first."""
    scores = {}
    for number, session, kind in places_of(history, matches.rows):
        if session in sessions:
            score = matches.rows[number] + _TITLE_WEIGHT * matches.titles.get(session, 0)
            scores[session, number] = score if kind == "reply" else score + _TYPED_BONUS
    with_a_row = {session for session, _ in scores}
    for session in sessions.keys() & matches.titles.keys() - with_a_row:
        if matches.titles[session] >= _LEAST_SHARE:
            scores[session, _TITLE_ROW] = matches.titles[session] * (1 + _CLOSENESS_WEIGHT)

    def rank(place: tuple[int, int]) -> tuple[float, float, int]:
        session = sessions[place[0]]
        weight = _UNATTENDED_WEIGHT if session.unattended else 1
        return weight * scores[place], session.ended, place[1]

    taken: Counter[int] = Counter()
    ranked = []
    for session, number in sorted(scores, key=rank, reverse=True):
        taken[session] += 1
        if taken[session] <= _MOST_OF_A_SESSION:
            ranked.append((session, number))
    return ranked


def _passages(
    history: History, sessions: dict[int, PastSession], ranked: list[tuple[int, int]], limit: int
) -> tuple[list[Passage], int]:
    """The same words are shown once. Also returns how many repeats were passed over."""
    passages: list[Passage] = []
    seen = set()
    repeats = 0
    for session, number in ranked:
        if len(passages) >= limit:
            break
        said = next(iter(said_with_numbers(history, [number])), None)
        text = said.text if said else sessions[session].title
        if text in seen:
            repeats += 1
        else:
            seen.add(text)
            passages.append(Passage(sessions[session], said))
    return passages, repeats


def _titled(config: Config, passages: list[Passage]) -> list[Passage]:
    with Journal(config.state, create=False) as journal:
        sessions = with_wraps(journal, [passage.session for passage in passages])
    titled = []
    for passage, session in zip(passages, sessions, strict=True):
        titled.append(passage._replace(session=session) if passage.said else passage)
    return titled
