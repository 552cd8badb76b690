"""Fills a home with what makes hooks and recall work hard: 300 rules, 1,000 pages, a lesson and 100,000 events."""

import itertools
import json
import random
import sqlite3
import time
from contextlib import closing

from lab import Lab


def stock(lab: Lab) -> None:
    write_rules(lab)
    _write_pages(lab)
    lab.write(lab.home / ".config/mindforge/config.toml", 'projects = ["~/Programs"]\n')
    lab.write(lab.state / "always.txt", "An order.\n" * 8)
    lab.hook("SessionStart", source="startup")
    _learn_a_lesson(lab)
    _add_events(lab)


def write_rules(lab: Lab) -> None:
    for number in range(300):
        header = [
            f'triggers: [topic{number}x, "other words {number}"]',
            f'paths: ["**/*.x{number}"]',
            f"commands: [tool{number}]",
        ]
        if number % 10 == 0:
            header.append(f'deny_commands: ["git risky{number}"]')
            header.append(f'deny_paths: ["**/*.lock{number}"]')
        lines = ["---", *header, "---", "Some advice. " * 25]
        lab.write(lab.home / f".config/mindforge/rules/rule{number}.md", "\n".join(lines) + "\n")


def _write_pages(lab: Lab) -> None:
    # Words are as unevenly common as in a language, and some of the prompt's are among them.
    chance = random.Random(1)
    words = ["".join(chance.choices("bdfgklmnprstaeiou", k=7)) for _ in range(5000)]
    words[40] = "row"
    words[90] = "importer"
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    for number in range(1000):
        title = " ".join(chance.choices(words, cum_weights=weights, k=5))
        truth = " ".join(chance.choices(words, cum_weights=weights, k=150))
        header = f"id: p{number}\ntitle: {title}\ncategory: decision\nstatus: active\ntags: [subject{number}x]"
        page = f"---\n{header}\n---\n\n<!-- compiled_truth -->\n{truth}\n\n## Timeline\n"
        lab.write(lab.repos[0] / f"brain/pages/p{number}.md", page)


def _learn_a_lesson(lab: Lab) -> None:
    lab.hook("PostToolUseFailure", "old", tool_name="Bash", tool_input={"command": "npm test"}, error="npm: not found")
    lab.hook("PostToolUse", "old", tool_name="Bash", tool_input={"command": "pnpm test"})
    lab.run("mindforge", "lessons", "distill")
    lessons = json.loads(lab.run("mindforge", "lessons", "list", "--json"))
    ids = [lesson["id"] for lesson in lessons if "pnpm" in lesson["text"]]
    lab.run("mindforge", "lessons", "accept", *ids)


def _add_events(lab: Lab) -> None:
    rows = []
    for number in range(100_000):
        error = f"error {number}" if number % 9 == 0 else ""
        rows.append((time.time(), f"s{number // 200}", str(lab.repos[0]), f"make {number}", error, error))
    insert = """INSERT INTO events (at, session, project, kind, text, outcome, error, signature, mined)
        VALUES (?, ?, ?, 'command', ?, 'ok', ?, ?, 2)"""
    with closing(sqlite3.connect(lab.state / "mindforge.db")) as db, db:
        db.executemany(insert, rows)
