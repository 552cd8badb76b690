"""What a sentence or an instruction file demands that a guard could hold. Anything with a condition is left alone."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mindforge_tui.rules.rule import STOP, Rule
from mindforge_tui.rules.shell.patterns import why_not_a_pattern
from mindforge_tui.suggestions.outline import Line, lines_of

COMMIT = "git commit"

_LONGEST = 300
_MOST_CHECKS = 6
_MOST_PROSE_BEFORE_A_LIST = 2
_PACKAGE_MANAGERS = "npm|npx|pnpm|yarn|bun|bunx|pip3?|uv|poetry|conda|pipenv"
# Only these are taken for commands, so that "never use `any`" is not.
_PROGRAM = (
    rf"(?:{_PACKAGE_MANAGERS}|uvx|git|gh|make|just|mise|task|cargo|go|deno|node|python3?|pytest|tox|nox|ruff|mypy"
    "|pyright|tsc|eslint|biome|jest|vitest|golangci-lint|shellcheck|pre-commit|mvn|gradle|dotnet|swift|mix|bundle|rake"
    "|rspec|rubocop|composer|phpunit|flutter|dart|bazel|bb|clojure|lein|docker|docker-compose|kubectl|terraform|sudo|rm"
    r"|pkill|killall|sh|bash|(?:\.|bin|scripts?)/[\w./-]+)(?![\w.(/-])"
)
_CHECKS = (
    r"test|spec\b|lint|check|clippy|\b(?:vet|ci|tsc|mypy|pyright|tox|nox|jest|build|verify|validate|analyze)\b"
    "|rubocop|phpunit|pre-?commit run|precommit"
)
_IS_NO_CHECK = r"fmt|format|prettier|[:-]fix\b|--write|watch|install|checkout|^(?:git|gh|rm|sudo)\b|path/to|[<>{}$\[|;]"
_MAKES_NO_DIFFERENCE = ("-v", "-vv", "-q", "-x", "--verbose", "--quiet", "--fix", ".")
_HAS_A_CONDITION = (
    r"(?i)\b(?:if|when|unless|except|only|optional\w*|consider|may|might|can|could|prefer\w*|ideally|recommended|e\.g"
    r"|relevant|affected|as needed|either|or(?! (?:push|open|creat|submit|commit))|example)\b|\?"
)
_IS_NEGATED = r"(?i)\b(?:not|never|no|skip|avoid|without)\b|n['’]t\b"
_EACH = r"(?:(?:you|we|each|every|any|a|an|the|all|your|making|make|creating|opening|open|submitting) )*"
_FOR_SOME_ONLY = r"(?! (?:\w+ )?(?:to|in|that|which|of|touching)\b)"
_MOMENTS = {
    COMMIT: rf"(?:before|prior to) {_EACH}(?:git )?commit(?:s|ting)?\b{_FOR_SOME_ONLY}|pre-commit check(?:list|s)\b",
    "git push": rf"before {_EACH}(?:git )?push(?:es|ing)?\b{_FOR_SOME_ONLY}",
    "gh pr create": rf"before {_EACH}(?:PR|pull request)s?\b{_FOR_SOME_ONLY}",
    STOP: rf"after {_EACH}(?:code )?(?:change|edit|modification)s?\b{_FOR_SOME_ONLY}"
    rf"|before {_EACH}(?:finish(?:ing)?|completing)\b|at the end of (?:any|each|every) task"
    "|definition of done",
}
_ORDERS_A_RUN = r"(?i)(?:^|[,:;] |\b(?:always|must|please|and|also|to|should) )run\b|\bmust pass\b"
_ORDERS_AN_EDIT = (
    r"(?i)(?:^|[,:] |\b(?:always|must|please) )(?:update|add an entry to) (?:the )?`?((?:\w+/)*CHANGE(?:LOG|S)\.\w+)`?"
)
_WITH_EACH_CHANGE = rf"(?i)\b(?:with|for|on|in) (?:each|every) (?:change|commit)\b{_FOR_SOME_ONLY}|^always .*\.md\W*$"
_NAMED = rf"(?:`({_PROGRAM}[^`]*)`|\b({_PACKAGE_MANAGERS}|git [a-z]+(?: --?[a-z][a-z-]*)+)(?![\w-]))"
_FORBIDS = r"(?i:\b(?:(?:never|do not|don['’]t)(?: ever)?(?: use| run)?|not|instead of|rather than))(?: bare| plain)? "
_ENDS_THERE = r"(?: directly| commands?| here| in this (?:repo|project))?(?:\s*(?:[.!;)—–]|$)| - |[,:] use )"
_OPENS_A_CLAUSE = r"(?i)(?:^|[,:;(—–-]|please|\bno|must)\W*$"
_FOR_ONE_PURPOSE = r"(?i)\b(?:for|in|on|to|during)\b(?! (?:this|all|everything|package|dep))"


class Demand(NamedTuple):
    text: str
    require: tuple[str, ...] = ()
    require_edit: tuple[str, ...] = ()
    moment: str = COMMIT
    deny: tuple[str, ...] = ()
    instead: str = ""  # what it says to run in place of what it forbids
    lines: tuple[int, ...] = ()  # of its file, from 1

    def held_by(self, rule: Rule) -> Rule:
        before = () if self.moment == COMMIT else (self.moment,)
        return rule._replace(
            require=self.require, require_edit=self.require_edit, before=before, deny_commands=self.deny
        )


def demand_in(sentence: str) -> Demand | None:
    plain = sentence.replace("**", "").strip()
    if len(plain) > _LONGEST:
        return None
    demand = _requirement_in(plain) or _prohibition_in(plain)
    return demand and demand._replace(text=plain)


def demands_in(markdown: str) -> Iterator[Demand]:
    lines = lines_of(markdown)
    is_conditional = False
    for place, line in enumerate(lines):
        if line.kind in ("code", "fence"):
            continue
        introduces = line.kind == "heading" or line.text.endswith(":")
        if line.kind == "heading" or line.kind == "prose":
            is_conditional = introduces and _has_a_condition(line.text)
        checklist = _checklist(line, lines[place + 1 : place + 40]) if introduces else None
        if checklist:
            yield checklist
        elif not is_conditional:
            for demand in filter(None, map(demand_in, re.split(r"(?<=[.!])\s+(?=[A-Z])", line.text))):
                text = line.text if len(line.text) <= _LONGEST else demand.text
                yield demand._replace(text=text, lines=(line.number,))


def _checklist(lead: Line, following: Sequence[Line]) -> Demand | None:
    moment = _moment_in(lead.text)
    describes_a_hook = re.search(r"(?i)\bhooks?\b|automatic|\bruns\b", lead.text)
    if not moment or describes_a_hook or _has_a_condition(lead.text) or re.search(_IS_NEGATED, lead.text):
        return None
    listed: dict[str, int] = {}
    for line in _list_after(lead, following):
        code, _, comment = line.text.partition("#") if line.kind == "code" else ("", "", line.text)
        is_forbidden = not code and re.search(_IS_NEGATED, comment.partition("`")[0])
        if not _has_a_condition(comment) and not is_forbidden:
            commands = [code.removeprefix("$ ").strip()] if code else _quoted_commands(comment)
            listed |= dict.fromkeys(commands, line.number)
        elif line.kind == "code" and not code:  # what follows "# Or, one by one" is no further step
            break
    checks = _checks_among(list(listed))
    if not 0 < len(checks) <= _MOST_CHECKS:
        return None
    steps = [command for command in listed if re.match(_PROGRAM, command)]
    text = f"{lead.text.rstrip(':')}: {', '.join(f'`{step}`' for step in steps)}"
    numbers = [number for command, number in listed.items() if _checks_among([command])]
    return Demand(text, checks, moment=moment, lines=(lead.number, *numbers))


def _list_after(lead: Line, following: Sequence[Line]) -> Iterator[Line]:
    """The first fenced block, or the first list with the blocks inside it."""
    prose = 0
    has_begun = False
    previous = lead
    for line in following:
        if line.kind == "heading" or (line.kind == "prose" and has_begun):
            return
        if line.kind == "prose":
            prose += 1
            offers_a_choice = re.search(r"(?i)^(?:if|when|for)\b|optional|automatic|\bhooks?\b", line.text)
            if prose > _MOST_PROSE_BEFORE_A_LIST or offers_a_choice:
                return
        elif line.kind == "fence":
            if previous.kind == "fence" or (previous.kind == "item" and _has_a_condition(previous.text)):
                return
        elif line.kind == "item" and lead.kind == "item" and line.indent <= lead.indent:
            return
        else:
            has_begun = True
            yield line
        previous = line


def _requirement_in(sentence: str) -> Demand | None:
    moment = _moment_in(sentence)
    never_without = r"(?i)^(?:never|do not|don['’]t) (commit|push) without (?:first )?running"
    if re.match(never_without, sentence):
        return _requirement_in(re.sub(never_without, r"Before you \1, run", sentence))
    edit = re.search(_ORDERS_AN_EDIT, sentence)
    if not (moment or edit) or _has_a_condition(sentence) or re.search(_IS_NEGATED, _prose_of(sentence)):
        return None
    if edit and (moment or re.search(_WITH_EACH_CHANGE, sentence)):
        return Demand(sentence, require_edit=(edit[1],), moment=moment if moment not in ("", STOP) else COMMIT)
    if not moment or not re.search(_ORDERS_A_RUN, _prose_of(sentence)):
        return None
    unquoted = re.findall(rf"\b[Rr]un ({_PROGRAM}(?: (?:run )?[\w:-]+)??)(?= before| after|[.!]?$)", sentence)
    checks = _checks_among(_quoted_commands(sentence) or unquoted)
    return Demand(sentence, checks, moment=moment) if checks else None


def _prohibition_in(sentence: str) -> Demand | None:
    found = re.search(rf"{_FORBIDS}{_NAMED}(?:(?:,? or |, |/){_NAMED})?(?:,? or {_NAMED})?{_ENDS_THERE}", sentence)
    if not found:
        return None
    opening = sentence[: found.start()]
    rest = opening + " " + sentence[found.end() - len("use ") :]
    prescribed = re.search(rf"\b(?i:use) {_NAMED}", rest)
    instead = (prescribed[1] or prescribed[2]) if prescribed else ""
    is_an_order = re.match(r"(?i)never|do", found[0]) and re.search(_OPENS_A_CLAUSE, opening)
    is_for_one_purpose = re.search(_FOR_ONE_PURPOSE, _prose_of(rest))
    if not (is_an_order or instead) or is_for_one_purpose or _has_a_condition(rest):
        return None
    denied = [command for command in found.groups() if command and command != instead]
    if not denied or any(why_not_a_pattern(command) or re.search(r"[<{\[]|\.\.\.", command) for command in denied):
        return None
    # "Use `uv run pytest`, never `pytest`" must let the first one through.
    wraps_it = instead and (instead == "uv" or any(word in instead.split() for word in denied[0].split()[:1]))
    exceptions = [f"!{instead}"] if wraps_it else []
    return Demand(sentence, deny=(*denied, *exceptions), instead=instead)


def _moment_in(text: str) -> str:
    plain = text.replace("`", "")
    return next((moment for moment, wording in _MOMENTS.items() if re.search(wording, plain, re.IGNORECASE)), "")


def _has_a_condition(text: str) -> bool:
    return bool(re.search(_HAS_A_CONDITION, _prose_of(text)))


def _prose_of(text: str) -> str:
    return re.sub(r"`[^`]*`", "``", text)


def _quoted_commands(text: str) -> list[str]:
    return [quoted for quoted in re.findall(r"`([^`]+)`", text) if re.match(_PROGRAM, quoted)]


def _checks_among(commands: Sequence[str]) -> tuple[str, ...]:
    """As patterns. A formatter passes whatever the code is like, so it is no check."""
    checks = []
    for command in commands:
        for part in command.split("&&"):
            check = " ".join(word for word in part.split() if word not in _MAKES_NO_DIFFERENCE)
            is_a_check = re.match(_PROGRAM, check) and re.search(_CHECKS, check) and not re.search(_IS_NO_CHECK, check)
            if is_a_check and not why_not_a_pattern(check):
                checks.append(check)
    return tuple(dict.fromkeys(checks))
