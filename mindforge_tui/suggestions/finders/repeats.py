"""Ways of working that the person has typed in three sessions or more.

Clauses that instruct are counted by their pairs of nearby words. Those that share a pair, and are alike, are a habit
if their words say that they are about how to work, or if they ride on different tasks.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mindforge_tui.history.past_sessions import PastSession
from mindforge_tui.history.said import said_since
from mindforge_tui.rules.prompts import has_output
from mindforge_tui.suggestions.decisions import read_decisions
from mindforge_tui.suggestions.drafts import draft_from, warning_for
from mindforge_tui.suggestions.effects import what_it_does
from mindforge_tui.suggestions.found import SaidAgain
from mindforge_tui.suggestions.instructing import Force, as_an_order, clauses_in, core_of, force_of
from mindforge_tui.suggestions.past import Past
from mindforge_tui.suggestions.sentences import NOT, sentences_in, terms_in
from mindforge_tui.suggestions.suggestion import Evidence, Suggestion, id_for
from mindforge_tui.system import clock
from mindforge_tui.text.stems import likeness

FEWEST_SESSIONS = 3

_NOTHING: frozenset[str] = frozenset()
_FEWEST_WHEN_LOOSE = 5
_BY_CHANCE_ONE_IN = 10
_NEARBY = 3
_MOST_COMPARED = 60
_MOST_EVIDENCE = 30
_MOST_TASK_TERMS = 60
_ALIKE = 0.5
_VERY_ALIKE = 0.65
_SAME_TASK = 0.35
_LONGEST_TEMPLATE = 3
# What every session asks for. A clause of only these is a step of the work, unless its words say how or when.
_ROUTINE_WORDS = """commit push run test check look take review changes fix issue problem help branch pr pull request
merge main create new add work continue next step start proceed code file update read show tell know see find going
figure debug status again latest current local log error plan write implement task list open draft done pass walk
answer comment"""
_ROUTINE = frozenset(terms_in(_ROUTINE_WORDS))
# They fit any object. "Don't touch the schema" and "don't touch the footer" share only these, and are two wishes.
_FRAME_WORDS = """not always only yet again add touch change modify edit alter remove delete create make write put
include update run break rename move keep"""
_FRAME = frozenset(terms_in(_FRAME_WORDS))
# Two of these together are about the answer, whatever the rest of the clause asks.
_HOW_TO_ANSWER = frozenset(terms_in("answer explain summary short detail plain simple bullet ask questions"))


class _Clause(NamedTuple):
    text: str
    terms: frozenset[str]
    in_order: tuple[str, ...]  # its terms
    negated: frozenset[str]  # those after its first negation
    force: Force
    sentence: str
    rest: str  # of its prompt
    prompt: int
    beside_output: bool
    session: PastSession
    at: float

    @property
    def task(self) -> frozenset[str]:
        return frozenset(terms_in(self.rest)[:_MOST_TASK_TERMS])


class _Habit(NamedTuple):
    pair: tuple[str, str]
    centre: _Clause
    said: list[_Clause]  # one for each session


def find_repeats(past: Past) -> list[Suggestion]:
    clauses = list(_clauses(past))
    openings = Counter(clause.in_order[0] for clause in clauses)
    habits = []
    for pair, with_it in _by_pair(clauses).items():
        habit = _habit_among(pair, with_it) or _loosely_worded(pair, with_it, openings)
        if habit:
            habits.append(habit)
    own = [habit for habit in _without_templates(habits) if not _is_pasted(habit)]
    return [_as_suggestion(habit) for habit in _distinct(own)]


def said_again(past: Past, suggestions: Sequence[Suggestion]) -> list[SaidAgain]:
    """Each time after the first that a habit was typed, and each time that an accepted one was typed all the same."""
    projects = {session.id: session.project for session in past.sessions}
    again = {}
    for suggestion in suggestions:
        for evidence in suggestion.evidence[:-1] if suggestion.kind == "repeat" else ():
            again[evidence.session, evidence.text] = SaidAgain("", projects[evidence.session], evidence)
    accepted = [each for each in read_decisions(past.config) if each.what == "accepted" and each.rule]
    wordings = [(each, set(each.gist.split()), frozenset(terms_in(each.text))) for each in accepted]
    for clause in _clauses(past, since=min(each.at for each in accepted)) if accepted else ():
        for decision, gist, terms in wordings:
            says_it = (gist and gist <= clause.terms) or likeness(terms, clause.terms) >= _ALIKE
            if says_it and clause.at >= decision.at + clock.MINUTE:
                evidence = Evidence(clause.session.id, clause.sentence, clause.at)
                again[evidence.session, evidence.text] = SaidAgain(decision.rule, clause.session.project, evidence)
    return sorted(again.values(), key=lambda each: -each.evidence.at)


def _clauses(past: Past, since: float = 0) -> Iterator[_Clause]:
    """Those that instruct. A script says the same each time, and is no person."""
    sessions = {session.number: session for session in past.sessions if not session.unattended}
    for said in said_since(past.history):
        if said.kind == "reply" or said.session not in sessions or said.at < since:
            continue
        found = [(sentence, clause) for sentence in sentences_in(said.text) for clause in clauses_in(sentence)]
        for sentence, clause in found:
            force = force_of(clause)
            terms = terms_in(core_of(clause)) if force else []
            if set(terms) <= {NOT}:
                continue
            rest = " ".join(other for _, other in found if other != clause)[:1000]
            yield _Clause(
                text=clause,
                terms=frozenset(terms),
                in_order=tuple(terms),
                negated=frozenset(terms[terms.index(NOT) :]) if NOT in terms else _NOTHING,
                force=force,
                sentence=sentence,
                rest=rest,
                prompt=said.number,
                beside_output=has_output(said.text),
                session=sessions[said.session],
                at=said.at,
            )


def _by_pair(clauses: list[_Clause]) -> dict[tuple[str, str], list[_Clause]]:
    """Only the pairs that enough sessions have."""
    times = Counter(term for clause in clauses for term in clause.terms)
    alone = {clause.in_order[0] for clause in clauses if len(clause.terms) == 1}  # as in "use ripgrep"
    by_pair: dict[tuple[str, str], list[_Clause]] = {}
    for clause in clauses:
        terms = [term for term in clause.in_order if times[term] >= FEWEST_SESSIONS]
        pairs = {(term, term) for term in terms if term in alone}
        for at, term in enumerate(terms):
            pairs |= {(min(term, near), max(term, near)) for near in terms[at + 1 : at + 1 + _NEARBY] if near != term}
        for pair in pairs:
            if _FRAME.issuperset(pair) and not _FRAME.issuperset(clause.terms):
                continue
            by_pair.setdefault(pair, []).append(clause)
    return {pair: found for pair, found in by_pair.items() if _sessions_of(found) >= FEWEST_SESSIONS}


def _habit_among(pair: tuple[str, str], clauses: list[_Clause]) -> _Habit | None:
    clear = [clause for clause in clauses if clause.force == Force.CLEAR]
    centres = [centre for centre, alike in _groups(clear, _ALIKE) if _is_more_than_one_task(alike)]
    if not centres and not _ROUTINE.issuperset(set(pair) - {NOT}):
        # A wording that plainly states a rule vouches for those like it.
        vouched = [group for group in _groups(clauses, _ALIKE) if group[0].force == Force.CLEAR] if clear else []
        groups = vouched + _groups(clauses, _VERY_ALIKE)
        centres = [centre for centre, alike in groups if _rides_on_different_tasks(alike)]
    if not centres:
        return None
    return _Habit(pair, centres[0], _one_a_session([each for each in clauses if _agrees(each, centres[0], pair)]))


def _loosely_worded(pair: tuple[str, str], clauses: list[_Clause], openings: Counter[str]) -> _Habit | None:
    """They only open alike, as "ask me questions" does in any wording. That takes more sessions to believe."""
    opening_so = _one_a_session([clause for clause in clauses if _opens_with(clause, pair)])
    if _HOW_TO_ANSWER.issuperset(pair):
        fewest = FEWEST_SESSIONS
    elif _ROUTINE.isdisjoint(pair) and NOT not in pair:
        # Someone who often opens with "explain" will come to the same subject a few times by chance.
        fewest = max(_FEWEST_WHEN_LOOSE, *(openings[term] // _BY_CHANCE_ONE_IN for term in pair))
    else:
        return None
    if len(opening_so) < fewest:
        return None
    if (
        _different_tasks(opening_so[:_MOST_COMPARED]) < min(fewest, _FEWEST_WHEN_LOOSE)
        or _days_of(opening_so) < FEWEST_SESSIONS
    ):
        return None
    return _Habit(pair, min(opening_so, key=lambda clause: len(clause.terms)), opening_so)


def _opens_with(clause: _Clause, pair: tuple[str, str]) -> bool:
    opening = clause.in_order[:_NEARBY]
    return opening[0] in pair and set(pair) <= set(opening) and not clause.negated and pair[0] != pair[1]


def _groups(clauses: list[_Clause], enough: float) -> list[tuple[_Clause, list[_Clause]]]:
    """Each wording that enough sessions have one like, with those. The most typical comes first, and questions last."""
    newest = sorted(clauses, key=lambda clause: -clause.at)[:_MOST_COMPARED]
    groups = []
    for centre in {clause.terms: clause for clause in newest}.values():
        alike = _one_a_session([each for each in newest if _is_like(each, centre, enough)])
        if len(alike) >= FEWEST_SESSIONS:
            groups.append((centre, alike))
    groups.sort(key=lambda group: -sum(likeness(each.terms, group[0].terms) for each in group[1]))
    return sorted(groups, key=lambda group: as_an_order(group[0].text) != group[0].text)


def _is_like(clause: _Clause, other: _Clause, enough: float) -> bool:
    """ "Use npm, not pnpm" has the very words of its opposite."""
    shared = clause.terms & other.terms
    if shared <= _FRAME and not clause.terms | other.terms <= _FRAME:
        return False
    return clause.negated & shared == other.negated & shared and likeness(clause.terms, other.terms) >= enough


def _agrees(clause: _Clause, centre: _Clause, pair: tuple[str, str]) -> bool:
    """Once a habit is established, looser wordings of it count too."""
    is_telling = not _ROUTINE.issuperset(set(pair) - {NOT})
    return _is_like(clause, centre, _ALIKE / 2 if is_telling or clause.force == Force.CLEAR else _ALIKE)


def _is_more_than_one_task(clauses: list[_Clause]) -> bool:
    """One task that is taken up again and again brings its details each time."""
    alone = [clause for clause in clauses if len(clause.task) < 2]
    return _different_tasks(clauses) + len(alone) >= FEWEST_SESSIONS and (not alone or _days_of(clauses) > 1)


def _rides_on_different_tasks(clauses: list[_Clause]) -> bool:
    return _different_tasks(clauses) >= FEWEST_SESSIONS and _days_of(clauses) > 1


def _different_tasks(clauses: list[_Clause]) -> int:
    tasks: list[frozenset[str]] = []
    for clause in clauses:
        task = clause.task
        if len(task) >= 2 and all(likeness(task, other) < _SAME_TASK for other in tasks):
            tasks.append(task)
        if len(tasks) == _FEWEST_WHEN_LOOSE:  # no more is ever asked for
            break
    return len(tasks)


def _without_templates(habits: list[_Habit]) -> list[_Habit]:
    """Many lines that always come together were put there by a tool."""
    lines: dict[frozenset[int], set[str]] = {}
    for habit in habits:
        lines.setdefault(_prompts_of(habit), set()).add(habit.centre.sentence)
    return [habit for habit in habits if len(lines[_prompts_of(habit)]) <= _LONGEST_TEMPLATE]


def _is_pasted(habit: _Habit) -> bool:
    """A program's advice comes with the rest of its output, and never varies by a letter."""
    return all(clause.beside_output and clause.sentence == habit.centre.sentence for clause in habit.said)


def _distinct(habits: list[_Habit]) -> list[_Habit]:
    """Each habit has several pairs. The one that most sessions have speaks for it."""
    distinct: list[_Habit] = []
    taken: set[tuple[int, str]] = set()
    for habit in sorted(habits, key=lambda habit: (-len(habit.said), NOT in habit.pair, habit.pair)):
        said = {(clause.prompt, clause.sentence) for clause in habit.said}
        is_another_wording = any(_is_like(habit.centre, other.centre, _ALIKE) for other in distinct)
        if len(said - taken) >= max(FEWEST_SESSIONS, len(said) / 2) and not is_another_wording:
            distinct.append(habit)
        taken |= said
    return distinct


def _as_suggestion(habit: _Habit) -> Suggestion:
    text = as_an_order(habit.centre.text.strip("* "))
    rule = draft_from(text[:1].upper() + text[1:])
    projects = sorted({clause.session.project for clause in habit.said})
    newest = sorted(habit.said, key=lambda clause: -clause.at)[:_MOST_EVIDENCE]
    evidence = [Evidence(clause.session.id, clause.sentence, clause.at) for clause in newest]
    return Suggestion(
        id=id_for("repeat", rule, projects),
        kind="repeat",
        text=rule.text,
        does=what_it_does(rule),
        projects=[project for project in projects if project],
        evidence=evidence,
        sessions=len(habit.said),
        worth=len(habit.said) * (1.5 if habit.centre.force == Force.CLEAR else 1),
        rule=rule,
        gist=" ".join(dict.fromkeys(habit.pair)),
        warning=warning_for(rule),
    )


def _one_a_session(clauses: list[_Clause]) -> list[_Clause]:
    return list({clause.session.number: clause for clause in clauses}.values())


def _sessions_of(clauses: list[_Clause]) -> int:
    return len({clause.session.number for clause in clauses})


def _days_of(clauses: list[_Clause]) -> int:
    return len({clock.day(clause.at) for clause in clauses})


def _prompts_of(habit: _Habit) -> frozenset[int]:
    return frozenset(clause.prompt for clause in habit.said)
