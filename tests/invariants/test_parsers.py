"""Files as people save them, and seeded property tests of every parser."""

import codecs
import random

import pytest
from fuzzing import seeded

from mindforge_tui.config import shell_config
from mindforge_tui.projects.aur import arrays
from mindforge_tui.projects.queue import QueueRow, parse_queue, read_queue, save_row
from mindforge_tui.sessions import log
from mindforge_tui.system.file_format import format_of
from mindforge_tui.system.files import decode
from mindforge_tui.text.text import one_line

SAVED_AS = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian, no bom": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "tabs as four spaces": lambda text: text.replace("\t", "    ").encode(),
    "tabs expanded": lambda text: text.expandtabs(8).encode(),
    "trailing blanks": lambda text: text.replace("\n", "  \n").encode() + b"\n\n",
}
FILES = ("queue.md", "sessions.log", "always.txt", "rules.txt", "persona.txt", "wip.md", "drift.log", "rot.log")
WORDS = ["fix", "v1.2", "#12", "café", "日本語", "a,b", "[x]", "C:\\tmp", '"q"', "it's", "no", "3", "-", "@me", "auto"]
NOISE = [
    *WORDS,
    "\t",
    "\n",
    "\r",
    "|",
    "\\|",
    " ",
    "  ",
    "\x1b[31m",
    "\x00",
    "\u2028",
    "\udcff",
    "$",
    "${",
    '"',
    "(",
    "=",
]


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_file_reads_like_the_clean_one(world, form):
    world.legacy_home()
    world.run("brief")
    clean = world.run("brief").out, world.run("log", "--json").out
    for path in [*(world.state / name for name in FILES), world.home / ".config/mindforge/config"]:
        world.write(path, SAVED_AS[form](path.read_text()))
    assert (world.run("brief").out, world.run("log", "--json").out) == clean


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_write_keeps_the_form_and_every_other_byte(world, form):
    before = SAVED_AS[form]("# café\n2026-01-01 10:00\tone\n")
    path = world.write(world.state / "drift.log", before)
    assert world.run("drift", "two é").out == "logged. 2 drift notes so far.\n"
    after = path.read_bytes()
    assert after.startswith(before)
    assert format_of(after) == format_of(before)
    assert decode(after).endswith("\ttwo é\n")


@pytest.mark.parametrize(
    "table",
    [
        "| Project | Next | Impact | Dep | Ref |\n|---|:--|--:|---|---|\n| one | a \\| b | 4 | blocks:two | #1 |\n",
        "# Queue\n\nRepo | Task | I | Dep | Ref\n--- | --- | --- | --- | ---\n`one` | a \\| b | 4 | blocks:two | #1",
        "one\t\ta | b\t\t4\tblocks:two\t#1",
        "one a | b 4 blocks:two #1",
    ],
)
def test_other_layouts_of_the_queue(table):
    queue = parse_queue(table)
    assert ([row[:5] for row in queue.rows], queue.problems) == ([("one", "a | b", "4", "blocks:two", "#1")], ())


def test_an_empty_column_shifts_nothing():
    assert parse_queue("one\ttask\t\tno\t#3").rows[0][:5] == ("one", "task", "", "no", "#3")


def test_priority_counts_for_rows_above_it_and_ties_go_to_the_last_name():
    queue = parse_queue("a\tx\t1\tno\nb\tx\t5\tno\nc\tx\t3\tblocks:b\nd\tx\t5\twaits:a\n@priority a")
    assert [row.project for row in queue.recommended()] == ["a", "c"]


def test_an_ambiguous_line_is_reported_and_survives_an_edit(world):
    world.queue("one\tfirst\t3\tno\t-", "two do the thing soon", "@unknown kept")
    assert "queue.md:2: cannot tell the columns" in world.run("brief").out
    save_row(world.config(), read_queue(world.config()).rows[0]._replace(next="second"))
    assert world.read("queue.md") == "one\tsecond\t3\tno\t-\ntwo do the thing soon\n@unknown kept\n"


def test_a_table_stays_a_table(world):
    world.queue("| project | next |", "|---|---|", "| one | first |", "", "# the end")
    save_row(world.config(), QueueRow("two", "a|b", "3", "no", "-"))
    assert world.read("queue.md").splitlines()[3:] == ["| two | a\\|b | 3 | no | - |", "", "# the end"]


def test_a_damaged_log_row_is_reported_and_survives_a_rewrite(world):
    world.write(world.state / "sessions.log", "half a row\n2026-01-01\t10:00\t11:00\t(not wrapped)\t\tauto\n")
    assert "sessions.log:1: cannot tell" in world.run("log").err
    assert world.run("wrap", "--previous", "found").code == 0
    assert world.read("sessions.log") == "half a row\n2026-01-01\t10:00\t11:00\tfound\t\twrapped\n"


def test_a_row_that_a_tab_damaged_under_the_bash_tool_still_reads():
    row = log.parse_row("2026-01-01\t10:00\t11:00\tfocus\twith tab\ta|b\twrapped")
    assert (row.kind, row.bullets) == ("wrapped", ("with tab a", "b"))


def text_from(rng, pieces, glue=""):
    return glue.join(rng.choices(pieces, k=rng.randint(1, 8)))


@seeded(3)
def test_any_words_make_one_log_row_that_reads_back(seed):
    rng = random.Random(seed)
    for _ in range(700):
        focus = f"x{text_from(rng, NOISE)}"
        bullets = [f"y{text_from(rng, NOISE)}" for _ in range(rng.randint(0, 3))]
        row = log.LogRow("2026-01-01", "10:00", "11:00", focus, tuple(bullets), "wrapped", rng.choice(["", "a; b"]))
        assert "\n" not in row.line
        assert row.line.count("\t") == 5 + bool(row.open_items)
        assert log.parse_row(row.line) == row._replace(focus=one_line(focus), bullets=tuple(map(one_line, bullets)))


@seeded(3)
def test_a_queue_row_reads_the_same_however_its_tabs_were_expanded(seed):
    rng = random.Random(seed)
    for _ in range(700):
        dependency = rng.choice(["no", "-", "blocks:two", "waits:two#3"])
        cells = ("p" * rng.randint(1, 9), text_from(rng, WORDS, " "), str(rng.randint(1, 5)), dependency, "#7")
        line = "\t".join(cells)
        for saved in (line, line.expandtabs(rng.choice([2, 4, 8])), line.replace("\t", " " * rng.randint(2, 6))):
            assert [row[:5] for row in parse_queue(saved).rows] == [cells], saved


@seeded(3)
def test_any_task_is_saved_as_one_row(world, seed):
    rng = random.Random(seed)
    config = world.config()
    for start in ("one\told\t3\tno\t-", "| one | old | 3 | no | - |"):
        for _ in range(25):
            world.queue(start)
            task = f"x{text_from(rng, NOISE)}"
            save_row(config, read_queue(config).rows[0]._replace(next=task))
            assert [row[:5] for row in read_queue(config).rows] == [("one", one_line(task), "3", "no", "-")]


@seeded(3)
def test_no_text_breaks_a_parser(seed):
    rng = random.Random(seed)
    pieces = [
        *NOISE,
        "2026-01-01\t10:00\t11:00\t",
        "wrapped",
        "@priority ",
        "---",
        "A=",
        "source=(",
        "'",
        "~",
        "\\",
        "}",
    ]
    for _ in range(1500):
        text = text_from(rng, pieces) + text_from(rng, pieces)
        queue = parse_queue(text)
        assert all(row.project for row in queue.rows)
        assert all(row.raw in text for row in queue.rows)
        assert all(0 < line <= text.count("\n") + 1 for line, _ in shell_config.parse(text, {})[1])
        assert all(row is None or "\n" not in row.line for row in map(log.parse_row, text.split("\n")))
        assert isinstance(arrays(text), dict)


def test_columns_in_another_order_are_reported():
    queue = parse_queue("| Project | Impact | Next |\n|---|---|---|\n| one | 3 | the task |")
    assert queue.rows == ()
    assert queue.problems[0].line == 3
