"""The share of prompts that pushed back, as lines and as JSON."""

from typing import Any

from mindforge_tui.history.pushback_rates import PushbackRates, Rate
from mindforge_tui.render.data import problem
from mindforge_tui.render.drift import project_name
from mindforge_tui.render.findings import problem_line
from mindforge_tui.render.lines import Line, blocks, line, section
from mindforge_tui.text.text import count

_MOST_PROJECTS = 10


def pushback_lines(rates: PushbackRates) -> list[Line]:
    by_week = [line(f"  {monday}  {_share(rate)}") for monday, rate in rates.by_week.items()]
    by_project = [line(f"  {project_name(folder)}  {_share(rate)}") for folder, rate in rates.by_project.items()]
    left_out = len(by_project) - _MOST_PROJECTS
    if left_out > 0:
        by_project[_MOST_PROJECTS:] = [line((f"  and {left_out} more, in --json", "dim"))]
    return blocks(
        section("Prompts that pushed back, by week", by_week),
        section("Prompts that pushed back, by project", by_project),
        list(map(problem_line, rates.problems)),
    )


def pushback_data(rates: PushbackRates) -> dict[str, Any] | None:
    """None when there is no history to count in."""
    if not rates.total.prompts and not rates.problems:
        return None
    return {
        **rates.total._asdict(),
        "weeks": [{"monday": monday, **rate._asdict()} for monday, rate in rates.by_week.items()],
        "projects": [{"project": folder or None, **rate._asdict()} for folder, rate in rates.by_project.items()],
        "problems": list(map(problem, rates.problems)),
    }


def _share(rate: Rate) -> str:
    return f"{rate.pushback} of {count(rate.prompts, 'prompt')} ({rate.pushback / rate.prompts:.0%})"
