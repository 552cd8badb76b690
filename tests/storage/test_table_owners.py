"""Each table of the journal has one module that owns it. These tests read the SQL in the source."""

import ast
import re
from collections import defaultdict
from pathlib import Path

import pytest

import mindforge_tui
from mindforge_tui.storage.journal import Journal

PACKAGE = Path(mindforge_tui.__file__).parent

OWNERS = {
    "projects": "projects/known.py",
    "sessions": "sessions/session.py",
    "activity": "sessions/activity.py",
    "worked_in": "sessions/activity.py",
    "hook_runs": "sessions/activity.py",
    "sent_back": "drift/sent_back.py",
    "lapses": "drift/slips.py",
    "events": "memory/lessons/events.py",
    "proposals": "memory/lessons/proposals.py",
    "citations": "memory/lessons/proposals.py",
    "calls": "memory/lessons/providers/usage.py",
    "receipts": "delivery/receipt_log.py",
    "requirements": "rules/requirements/store.py",
    "offered": "suggestions/offered.py",
    "findings": "rot/ages.py",
    "notices": "rot/told.py",
    "rot_days": "rot/ages.py",
}
# An owner may read another's table to join it with its own.
JOINS = {
    "projects": {"sessions/session.py", "memory/lessons/events.py"},
    "sessions": {"sessions/activity.py", "rules/requirements/store.py"},
    "events": {"memory/lessons/proposals.py"},
}

WRITES = r"\b(?:INTO|DELETE FROM|UPDATE(?: OR \w+)?)\s+(\w+)"
READS = r"\b(?:FROM|JOIN)\s+(\w+)"


@pytest.fixture(scope="module")
def strings():
    """Each string in the source, the fixed parts of f-strings too, with its module."""
    pairs = []
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                pairs.append((path.relative_to(PACKAGE).as_posix(), node.value))
    return pairs


def modules_by_table(strings, pattern):
    modules = defaultdict(set)
    for module, text in strings:
        for table in re.findall(pattern, text):
            modules[table].add(module)
    return modules


def test_every_table_has_an_owner(tmp_path):
    with Journal(tmp_path) as journal:
        rows = journal.rows("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
    assert {name for (name,) in rows} == set(OWNERS)


def test_only_its_owner_writes_a_table(strings):
    writers = modules_by_table(strings, WRITES)
    for table, owner in OWNERS.items():
        assert writers[table] - {"storage/schema.py"} == {owner}, table


def test_others_read_a_table_only_to_join_it(strings):
    readers = modules_by_table(strings, READS)
    for table, owner in OWNERS.items():
        assert readers[table] - {owner} == JOINS.get(table, set()), table


def test_no_statement_takes_its_table_from_a_variable(strings):
    """That would hide it from the tests above."""
    cut_short = re.compile(r"\b(?:INTO|FROM|JOIN|UPDATE(?: OR \w+)?) $")
    modules = {module for module, text in strings if cut_short.search(text)}
    assert modules == set()
