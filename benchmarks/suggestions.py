"""Finding suggestions: what it costs, and how right it is."""

import json
import os
import re
import shutil
import sys
import time

from history import PEAK_MEMORY, read_table
from lab import Lab
from past import real_people, write_sessions
from timing import report, side_by_side, verdict

_OFTEN = 4


def finding(lab: Lab) -> None:
    """Finding suggestions in 500 and in 5,000 made-up sessions, beside importing them"""
    for sessions in (500, 5000):
        home = lab.sibling(f"finding-{sessions}")
        home.fill(repos=5, files=12)
        for repo in home.repos:
            home.write(repo / "AGENTS.md", "Always run `pytest` before you commit.\n")
            os.utime(repo / "AGENTS.md", (1, 1))  # older than every session, so that all are replayed
        write_sessions(home, sessions)
        home.write(home.home / ".config/mindforge/config.toml", "history = true\n")
        began = time.perf_counter()
        home.run("mindforge", "history", "import")
        imported = time.perf_counter()
        peak = float(home.run(sys.executable, "-c", PEAK_MEMORY, "mindforge", "suggestions"))
        seconds = {f"importing {sessions:,}": imported - began, "finding": time.perf_counter() - imported}
        report(seconds, 1)
        print(f"  peak memory {peak:.0f} MiB  {verdict(peak, 200)}")
        assert "changelog" in home.run("mindforge", "suggestions", "--all")
        work = {
            "recall": lambda home=home: home.run("mindforge", "recall", "update the changelog", cwd=home.repos[0]),
            "suggestions, with nothing new": lambda home=home: home.run("mindforge", "suggestions", cwd=home.repos[0]),
        }
        report(side_by_side(work, 11), 1)
        shutil.rmtree(home.home)


def habits(lab: Lab) -> None:
    """Real people's inboxes, beside the habits that are labelled for them"""
    people = real_people(lab)
    if not people:
        return
    labelled = read_table("habits.tsv")
    repeats = 0
    true = 0
    often = 0
    found = 0
    for person in people:
        name = person.repos[0].parent.parent.name
        person.run("mindforge", "history", "import")
        items = json.loads(person.run("mindforge", "suggestions", "--all", "--json"))
        theirs = [habit for habit in labelled if habit["person"].replace("#", "-") == name]
        for item in items:
            print(f"  {name:<16}{item['kind']:<8}{item['sessions']:>3}  {item['text'][:150]!r}")
        own = [item for item in items if item["kind"] == "repeat"]
        repeats += len(own)
        true += sum(any(_is(item, habit) for habit in theirs) for item in own)
        frequent = [habit for habit in theirs if _sessions_with(person, habit) >= _OFTEN]
        often += len(frequent)
        found += sum(any(_is(item, habit) for item in own) for habit in frequent)
    print(f"  repeats that are a labelled habit: {true} of {repeats} (target 3 in 4)")
    print(f"  habits of {_OFTEN} sessions or more that were found: {found} of {often} (target half)")


def _is(item: dict, habit: dict[str, str]) -> bool:
    """Most of its evidence has the habit's pattern."""
    matching = [each for each in item["evidence"] if re.search(habit["pattern"], each["text"], re.IGNORECASE)]
    return len(matching) * 2 >= len(item["evidence"])


def _sessions_with(person: Lab, habit: dict[str, str]) -> int:
    home = person.repos[0].parent.parent
    prompts = map(json.loads, home.with_name(f"{home.name}.prompts.jsonl").read_text().splitlines())
    return len({each["session"] for each in prompts if re.search(habit["pattern"], each["text"], re.IGNORECASE)})
