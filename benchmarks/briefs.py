"""The brief and the session start."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from lab import Lab
from timing import report, side_by_side


def brief(lab: Lab) -> None:
    """The brief with every rot check, on 30 repos of 200 files, with history on"""
    lab = lab.sibling("brief")
    lab.fill()
    lab.switch_history_on()
    lab.run("gita", "add", *lab.repos)
    gita = partial(lab.run, "gita", "ll")
    assert len(gita().splitlines()) == 30
    assert "6 unpushed" in _brief(lab)
    work = {
        "gita ll": gita,
        "brief": partial(_brief, lab),
        "session start": partial(_start, lab),
        "brief, in colour": partial(lab.run, "env", "FORCE_COLOUR=1", "mindforge", "brief"),
    }
    report(side_by_side(work, 21), 0.8)
    statuses = partial(_status_of_each, lab)
    report(side_by_side({"git status in each, two at a time": statuses, "brief": partial(_brief, lab)}, 21), 2.5)
    report(side_by_side({"gita ll": gita, "brief, with every cache gone": partial(_cold_brief, lab)}, 9), 1)


def scale(lab: Lab) -> None:
    """The same with 300 repos, and with a log of 20,000 sessions"""
    many_repos = lab.sibling("many")
    many_repos.fill(300)
    assert "60 unpushed" in _brief(many_repos)
    long_log = lab.sibling("long")
    long_log.fill()
    long_log.write(long_log.state / "sessions.log", "".join(map(_log_row, range(20_000))))

    for name, run in (("brief", _brief), ("session start", _start)):
        work = {
            f"{name}, 30 repos": partial(run, lab),
            "300 repos": partial(run, many_repos),
            "20,000 sessions": partial(run, long_log),
        }
        report(side_by_side(work, 9), 6, 1.3)


def _brief(lab: Lab) -> str:
    return lab.run("mindforge", "brief")


def _status_of_each(lab: Lab) -> None:
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda repo: lab.run("git", "status", cwd=repo), lab.repos))


def _cold_brief(lab: Lab) -> None:
    shutil.rmtree(lab.state / "mindforge-cache")
    _brief(lab)


def _start(lab: Lab) -> None:
    assert "repo000" in lab.hook("SessionStart", source="startup")


def _log_row(number: int) -> str:
    """Six sessions a day."""
    year = 2010 + number // 2000
    month = number // 168 % 12 + 1
    day = number // 6 % 28 + 1
    hour = number % 6 + 9
    return f"{year}-{month:02}-{day:02}\t{hour:02}:00\t18:00\tsome work\tone thing|another\twrapped\n"
