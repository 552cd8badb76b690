"""A rule that the person's assistant proposes. It gets into the inbox only with prompts that were really typed."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.config.config import Config
from mindforge_tui.history.database import MOST_SESSIONS, open_history
from mindforge_tui.history.past_sessions import past_sessions
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.rules.front_matter import Malformed
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.rule_edits import new_rule, rule_text
from mindforge_tui.rules.rule_files import KEYS, parse_rule
from mindforge_tui.rules.rules import global_folder, names_project
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import locked
from mindforge_tui.suggestions.decisions import Decision, is_about, read_decisions
from mindforge_tui.suggestions.drafts import draft_from
from mindforge_tui.suggestions.effects import what_it_does
from mindforge_tui.suggestions.finding import with_replay
from mindforge_tui.suggestions.inbox import caught_up, narrowed_to, waiting, where_it_is_news
from mindforge_tui.suggestions.offered import save_offer
from mindforge_tui.suggestions.past import Past
from mindforge_tui.suggestions.sentences import sentences_in, terms_in
from mindforge_tui.suggestions.suggestion import Evidence, Suggestion, id_for
from mindforge_tui.suggestions.typed import Prompt, force_of_sentence, prompts_in, require_history
from mindforge_tui.suggestions.written import Written
from mindforge_tui.text.text import clean, cut, one_line

MOST_CHARS = 600
MOST_PROMPTS = 30
MOST_QUOTED_CHARS = 2000
MOST_WAITING = 20
PROPOSED_KEYS = tuple(key for key in KEYS if key != "deny_reply")

_MOST_KEY_CHARS = 2000
_SHORTEST_QUOTE = 8
_EVIDENCE_CHARS = 400


class _Support(NamedTuple):
    project: str
    evidence: Evidence


def propose(config: Config, text: str, prompts: Sequence[str], name: str, keys: Mapping[str, object]) -> Suggestion:
    """Each of `prompts` is an id from the digest, or a quotation. A failure says why nothing was stored."""
    rule = _checked_rule(config, text, name, keys)
    if not 1 <= len(prompts) <= MOST_PROMPTS:
        raise BadInput(f"give 1 to {MOST_PROMPTS} prompts that support it, each by its id or quoted word for word")
    if max(map(len, prompts)) > MOST_QUOTED_CHARS:
        raise BadInput(f"a quotation may have {MOST_QUOTED_CHARS:,} characters; give the prompt's id instead")
    with open_history(config) as history:
        require_history(config, history)
        past = Past(config, history, past_sessions(config, history, newest=MOST_SESSIONS))
        suggestion = _as_suggestion(config, rule, _support_for(past, rule, prompts))
        suggestion = with_replay(past, _where_it_is_needed(config, suggestion))
    found = caught_up(config)
    with locked(config.state), Journal(config.state) as journal:
        suggestion = _among(waiting(config, found), suggestion)
        save_offer(journal, suggestion, config.now())
    return suggestion


def _checked_rule(config: Config, text: str, name: str, keys: Mapping[str, object]) -> Rule:
    if len(text) > MOST_CHARS:
        raise BadInput(f"the text has {len(text)} characters, and a proposed rule may have {MOST_CHARS}")
    text = one_line(redact(clean(text)))
    if not text:
        raise BadInput("a rule needs its text")
    rule = _with_keys(draft_from(text), keys)
    if name:
        rule = rule._replace(name=new_rule(global_folder(config), "global", redact(name[:MOST_CHARS])).name)
    rule_text("", None, rule)  # refuses what could not be written
    return rule


def _with_keys(draft: Rule, keys: Mapping[str, object]) -> Rule:
    """They are read as a rule's file is."""
    unknown = [key for key in keys if key not in KEYS]
    if unknown:
        raise BadInput(f"{one_line(unknown[0][:40])} is no key of a rule; the keys are {', '.join(PROPOSED_KEYS)}")
    if keys.get("deny_reply"):
        raise BadInput("only the person can give a rule deny_reply, as a regular expression may never end")
    given = {key: value for key, value in keys.items() if value is not None}
    front = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in given.items())
    if not front:
        return draft
    if len(front) > _MOST_KEY_CHARS:
        raise BadInput(f"the keys have {len(front)} characters, and may have {_MOST_KEY_CHARS}")
    if redact(front) != front:
        raise BadInput("the keys hold what looks like a secret")
    try:
        rule, _ = parse_rule(Path(f"{draft.name}.md"), "global", f"---\n{front}---\n{draft.text}")
    except Malformed as why:
        raise BadInput(str(why)) from None
    if given.keys() == {"projects"}:
        return draft._replace(projects=rule.projects)
    return rule._replace(file="")


def _support_for(past: Past, rule: Rule, given: Sequence[str]) -> list[_Support]:
    """The newest first."""
    found: dict[str, list[Prompt]] = {one_line(redact(each)): [] for each in given}
    for prompt in prompts_in(past.history, past.sessions):
        flat = " ".join(prompt.text.split())
        for wanted, prompts in found.items():
            if wanted == prompt.id or (len(wanted) >= _SHORTEST_QUOTE and wanted in flat):
                prompts.append(prompt)
    missing = [f'"{cut(wanted, 80)}"' for wanted, prompts in found.items() if not prompts]
    if missing:
        raise BadInput(
            f"the person typed no such prompt: {', '.join(missing)}. Nothing was stored. "
            f"Give an id from the digest, or {_SHORTEST_QUOTE} characters or more, word for word"
        )
    support: dict[str, _Support] = {}
    for wanted, prompts in found.items():
        sentences = [(prompt, _sentence_of(prompt, wanted, rule)) for prompt in prompts[:MOST_PROMPTS]]
        # A few words turn up anywhere, so only a whole sentence counts each time that it was typed.
        whole = [(prompt, sentence) for prompt, sentence in sentences if _is_all_of(wanted, sentence)]
        for prompt, sentence in whole or sentences[:1]:
            support[prompt.id] = _Support(prompt.session.project, Evidence(prompt.session.id, sentence, prompt.at))
    return sorted(support.values(), key=lambda each: -each.evidence.at)[:MOST_PROMPTS]


def _is_all_of(quote: str, sentence: str) -> bool:
    return re.findall(r"\w+", quote) == re.findall(r"\w+", sentence)


def _sentence_of(prompt: Prompt, wanted: str, rule: Rule) -> str:
    """Whole, so that a quotation cannot drop its "never"."""
    sentences = sentences_in(prompt.text)
    if wanted == prompt.id:
        terms = set(terms_in(rule.text))
        alike = [each for each in sentences if terms.intersection(terms_in(each))]
        alike.sort(key=lambda each: (-len(terms.intersection(terms_in(each))), -force_of_sentence(each)))
        return alike[0] if alike else prompt.text[:_EVIDENCE_CHARS]
    for sentence in sentences:
        if wanted in one_line(sentence):
            return sentence
    flat = " ".join(prompt.text.split())
    start = max(0, flat.index(wanted) - _EVIDENCE_CHARS // 4)
    return flat[start : start + _EVIDENCE_CHARS]


def _as_suggestion(config: Config, rule: Rule, support: list[_Support]) -> Suggestion:
    projects = sorted({each.project for each in support if each.project})
    if rule.projects:
        named = rule.projects
        projects = [each for each in projects if any(names_project(name, Path(each), config.home) for name in named)]
        if not projects:
            raise BadInput(f"projects: none of those prompts was typed in {' or '.join(named)}")
    evidence = [each.evidence for each in support]
    sessions = len({each.session for each in evidence})
    rule = rule._replace(projects=())
    id = id_for("proposed", rule, projects)
    return Suggestion(id, "proposed", rule.text, what_it_does(rule), projects, evidence, sessions, sessions, rule)


def _where_it_is_needed(config: Config, suggestion: Suggestion) -> Suggestion:
    projects = where_it_is_news(suggestion, Written(config))
    if not projects:
        raise Failure("a rule or an instruction file already says that. Nothing was stored")
    for decision in read_decisions(config):
        if decision.id == suggestion.id or (decision.what == "rejected" and is_about(decision, suggestion)):
            raise Failure(f'the person has already {decision.what} that, as "{decision.text}". Nothing was stored')
    return narrowed_to(suggestion, projects)


def _among(inbox: list[Suggestion], suggestion: Suggestion) -> Suggestion:
    """It takes the place of what a finder had worded less well."""
    others = [each for each in inbox if each.id != suggestion.id]
    if sum(each.kind == "proposed" for each in others) >= MOST_WAITING:
        raise Failure(f"{MOST_WAITING} proposals are waiting, which is the limit. Nothing was stored")
    worth = suggestion.worth
    for other in others:
        if not is_about(Decision(0, kind=other.kind, gist=other.gist, text=other.text), suggestion):
            continue
        is_the_same = _does_the_same(other, suggestion) and set(suggestion.projects) <= set(other.projects)
        if other.kind == "proposed" and is_the_same:
            raise Failure(f'that is already waiting, as {other.id}: "{other.text}". Nothing was stored')
        worth = max(worth, other.worth + 0.5)
    return suggestion._replace(worth=worth)


def _does_the_same(one: Suggestion, other: Suggestion) -> bool:
    return bool(one.rule and other.rule and what_it_does(one.rule) == what_it_does(other.rule))
