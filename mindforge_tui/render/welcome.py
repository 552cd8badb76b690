"""How `init` ends: the few facts that are most use, and one next step."""

from collections.abc import Sequence

from mindforge_tui.projects.repo import Repo
from mindforge_tui.render import repos
from mindforge_tui.render.lines import Line, line
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.snapshot.next_up import recommended
from mindforge_tui.suggestions.suggestion import Suggestion
from mindforge_tui.system import clock
from mindforge_tui.system.paths import project_name
from mindforge_tui.text.text import count, cut, one_line, some

MOST_NAMED = 3

_QUOTED_CHARS = 70


def fact_lines(snapshot: Snapshot, suggestions: Sequence[Suggestion]) -> list[Line]:
    facts = {
        "Unpushed": _unpushed(snapshot),
        "You left off": _left_off(snapshot),
        "Suggested": _suggested(suggestions),
    }
    if not facts["You left off"]:
        facts["Next up"] = _next_up(snapshot)
    return [line((f"{label}: ", "bold"), text) for label, text in facts.items() if text]


def with_unpushed_work(snapshot: Snapshot) -> list[Repo]:
    """Those with the most first."""
    readable = [repo for repo in snapshot.repos.values() if isinstance(repo, Repo)]
    ahead = [repo for repo in readable if repo.refs.unpushed and not repos.is_kept_local(snapshot, repo)]
    return sorted(ahead, key=lambda repo: repo.refs.unpushed_count, reverse=True)


def _unpushed(snapshot: Snapshot) -> str:
    name_of = snapshot.project_index.name_of
    ahead = with_unpushed_work(snapshot)
    each = [f"{count(repo.refs.unpushed_count, 'commit')} in {name_of(repo.path)}" for repo in ahead]
    listed = some(each, MOST_NAMED)
    unreadable = sum(not isinstance(repo, Repo) for repo in snapshot.repos.values())
    if not unreadable:
        return listed
    return f"{listed or 'none seen'}; {count(unreadable, 'repo')} could not be read (`mindforge rot`)"


def _left_off(snapshot: Snapshot) -> str:
    left_off = snapshot.left_off
    if left_off is None or not left_off.title:
        return ""
    where = project_name(left_off.project) or "no project"
    when = clock.days_ago(left_off.ended, snapshot.now)
    return f'"{cut(one_line(left_off.title), _QUOTED_CHARS)}" ({where}, {when})'


def _next_up(snapshot: Snapshot) -> str:
    for entry in recommended(snapshot.queue, snapshot.next_up):
        return f"{cut(entry.text, _QUOTED_CHARS)} ({entry.project.name})"
    return ""


def _suggested(suggestions: Sequence[Suggestion]) -> str:
    if not suggestions:
        return ""
    # A lesson is a command and its error, which says nothing once it is cut to a line.
    quotable = [each for each in suggestions if each.kind != "lesson"]
    example = "a lesson from what went wrong in an earlier session"
    if quotable:
        example = f'"{cut(one_line(quotable[0].text), _QUOTED_CHARS)}"'
    if len(suggestions) == 1:
        return f"1 suggestion waits: {example}"
    return f"{len(suggestions)} suggestions wait, such as {example}"


def next_step_line(*, has_an_assistant: bool, has_hooks: bool, has_suggestions: bool) -> Line:
    if not has_an_assistant:
        return line("Next: once you have an assistant, run ", ("mindforge hooks --install", "accent"), ".")
    if not has_hooks:
        return line("Next: run ", ("mindforge hooks --install", "accent"), " in your own terminal.")
    if has_suggestions:
        return line("Next: run ", ("mindforge suggestions", "accent"), ", and accept what you want kept.")
    return line("Next: start a new session, with ", ("mindforge", "accent"), " beside it.")
