"""Importing transcripts, and what a long history costs afterwards."""

import csv
import json
import os
import shutil
import sys
import time
from pathlib import Path

from lab import Lab
from past import PEOPLE, real_people, transcripts_of, with_history, write_sessions
from timing import report, side_by_side, verdict

_JSON_LOADS = """
import json, sys
for path in sys.stdin.read().splitlines():
    for line in open(path, "rb"):
        try:
            json.loads(line)
        except ValueError:
            pass
"""
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""
_COMPARED_CHARS = 200


def importing(lab: Lab) -> None:
    """`history import` of 500 and of 5,000 made-up sessions"""
    for sessions in (500, 5000):
        home = lab.sibling(f"import-{sessions}")
        home.fill(repos=5, files=12)
        write_sessions(home, sessions)
        print(f"  {sessions:,} sessions")
        _time_import([home], rounds=3 if sessions < 1000 else 1)
        began = time.perf_counter()
        read = json.loads(home.run("mindforge", "history", "import", "--json"))["read"]
        print(f"  with nothing new: {read} transcripts read, in {time.perf_counter() - began:.2f} s")
        shutil.rmtree(home.home)


def with_many(lab: Lab) -> None:
    """Session start and `brief` with 5,000 past sessions, beside none"""
    homes = {"none": with_history(lab, 0), "5,000 past sessions": with_history(lab)}

    def start(home: Lab) -> None:
        home.hook("SessionStart", source="startup")

    for name, run in (("session start", start), ("brief", lambda home: home.run("mindforge", "brief"))):
        work = {f"{name}, {label}": lambda home=home, run=run: run(home) for label, home in homes.items()}
        report(side_by_side(work, 21), 1.1)


def people(lab: Lab) -> None:
    """`history import` of real people's transcripts"""
    homes = real_people(lab)
    if not homes:
        return
    _time_import(homes, rounds=3)
    labels = read_table("labels.tsv")
    right = {row["id"] for row in labels if row["label"] in ("pushback", "standing")}
    typed = [prompt for home in homes for prompt in _with_ours(home)]
    found = [prompt for prompt in typed if prompt["ours"]]
    kept = [prompt for home in homes for prompt in _kept_prompts(home)]
    between_turns = [prompt for prompt in kept if not prompt["during_a_turn"] and not prompt["text"].startswith("/")]
    print(f"  typed prompts found: {len(found):,} of {len(typed):,}, {len(found) / len(typed):.1%} (target 97%)")
    print(f"  also kept: {len(kept) - len(between_turns)} slash commands and prompts typed during a turn,", end="")
    print(f" and {len(between_turns) - len(found)} others")
    marked = {prompt["id"] for prompt in found if prompt["ours"]["pushback"]}
    hits = len(marked & right)
    print(f"  pushback: precision {hits / len(marked):.0%} (target 65%), recall {hits / len(right):.0%} (target 30%)")


def read_table(name: str) -> list[dict[str, str]]:
    with open(Path(os.environ[PEOPLE], name), newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _time_import(homes: list[Lab], rounds: int) -> None:
    files = [transcripts_of(home) for home in homes]

    def parse() -> None:
        for home, paths in zip(homes, files, strict=True):
            home.run(sys.executable, "-c", _JSON_LOADS, stdin="\n".join(map(str, paths)))

    peaks = []

    def import_afresh() -> None:
        for home in homes:
            for file in home.state.glob("mindforge-history*"):
                file.unlink()
            peaks.append(float(home.run(sys.executable, "-c", PEAK_MEMORY, "mindforge", "history", "import")))

    report(side_by_side({"json.loads of each line": parse, "history import": import_afresh}, rounds), 4)
    read = sum(path.stat().st_size for paths in files for path in paths)
    stored = sum((home.state / "mindforge-history.db").stat().st_size for home in homes)
    print(f"  peak memory {max(peaks):.0f} MiB  {verdict(max(peaks), 150)}")
    share = stored / read
    print(f"  {read >> 20} MiB of transcripts; the database is {share:.3f} of that  {verdict(share, 0.05)}")


def _kept_prompts(home: Lab) -> list[dict]:
    from mindforge_tui.config.config import load_config
    from mindforge_tui.history.database import open_history
    from mindforge_tui.history.said import said_since

    with open_history(load_config(home.env, home.home)) as history:
        prompts = [said for said in said_since(history) if said.kind != "reply"]
    return [{**said._asdict(), "during_a_turn": said.kind == "during"} for said in prompts]


def _with_ours(home: Lab) -> list[dict]:
    """What the person typed, each with the prompt of ours that starts the same. None of ours counts twice."""
    ours: dict[str, list[dict]] = {}
    for prompt in _kept_prompts(home):
        if not prompt["during_a_turn"]:
            ours.setdefault(_opening(prompt["text"]), []).append(prompt)
    typed = Path(os.environ[PEOPLE], f"{home.repos[0].parent.parent.name}.prompts.jsonl").read_text().splitlines()
    prompts = [json.loads(line) for line in typed]
    for prompt in prompts:
        same = ours.get(_opening(prompt["text"]), [])
        prompt["ours"] = same.pop(0) if same else None
    return prompts


def _opening(text: str) -> str:
    """Up to the first secret, which the reference masks in its own way."""
    for mark in ("[masked]", "[REDACTED"):
        text = text.partition(mark)[0]
    return "".join(text.split())[:_COMPARED_CHARS]
