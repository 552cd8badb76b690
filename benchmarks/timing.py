"""Timing commands side by side, and printing the figures."""

import resource
import statistics
import time
from collections.abc import Callable
from operator import truediv
from typing import NamedTuple

Work = Callable[[], object]


class Cost(NamedTuple):
    wall: float
    cpu: float  # of the child processes; a busy machine disturbs it less


def cost_of(work: Work) -> Cost:
    cpu_before = _cpu_of_children()
    began = time.perf_counter()
    work()
    return Cost(time.perf_counter() - began, _cpu_of_children() - cpu_before)


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def take_turns(work: dict[str, Work], rounds: int, *, alternate: bool = False) -> dict[str, list[Cost]]:
    """Each round runs every function, so that a busy moment costs them alike. An extra first round warms up."""
    costs: dict[str, list[Cost]] = {name: [] for name in work}
    order = list(work)
    for _ in range(rounds + 1):
        for name in order:
            costs[name].append(cost_of(work[name]))
        if alternate:
            order.reverse()
    return costs


def side_by_side(work: dict[str, Work], rounds: int = 15) -> dict[str, float]:
    """The seconds that each function typically takes."""
    costs = take_turns(work, rounds)
    return typical({name: [cost.wall for cost in each] for name, each in costs.items()})


def typical(seconds: dict[str, list[float]]) -> dict[str, float]:
    """One figure for each, from its ratio to the first within each round. The first round only warms up.

    On a machine that is fast and slow by turns, two plain medians could come from different spells.
    """
    yardstick = next(iter(seconds.values()))
    usual = statistics.median(yardstick[1:])
    return {name: usual * median_ratio(times, yardstick) for name, times in seconds.items()}


def median_ratio(times: list[float], yardstick: list[float]) -> float:
    return statistics.median(map(truediv, times[1:], yardstick[1:]))


def report(seconds: dict[str, float], *targets: float) -> None:
    """The first is the yardstick. The next ones have the targets, the last of which holds for the rest."""
    name, *others = seconds
    yardstick = seconds[name]
    print(f"  {name:<44}{yardstick * 1000:7.0f} ms")
    for place, name in enumerate(others):
        ratio = seconds[name] / yardstick
        target = targets[min(place, len(targets) - 1)]
        print(f"  {name:<44}{seconds[name] * 1000:7.0f} ms {ratio:6.2f}x  {verdict(ratio, target)}")


def report_pair(name: str, ours: Work, yardstick: Work, rounds: int, target: float) -> None:
    """One line for the same work in two versions, which go first by turns. The target is for wall time."""
    costs = take_turns({"ours": ours, "yardstick": yardstick}, rounds, alternate=True)
    our_wall, our_cpu = map(list, zip(*costs["ours"], strict=True))
    their_wall, their_cpu = map(list, zip(*costs["yardstick"], strict=True))
    ratio = median_ratio(our_wall, their_wall)
    cpu_ratio = median_ratio(our_cpu, their_cpu)
    milliseconds = statistics.median(their_wall[1:]) * 1000
    figures = f"{milliseconds:7.0f} ms {ratio:6.2f}x  (CPU {cpu_ratio:.2f}x)"
    print(f"  {name:<44}{figures}  {verdict(ratio, target)}", flush=True)


def verdict(figure: float, target: float) -> str:
    if not target:
        return ""
    if figure <= target:
        return f"within {target:g}"
    return f"OVER {target:g}"
