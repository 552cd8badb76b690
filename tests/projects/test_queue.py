"""The queue lists what is worked in, and changes without an editor."""

import pytest
from transcripts import ClaudeTranscript, imported
from world import DAY, HOUR, MINUTE

from mindforge_tui.projects.queue import read_queue

TODO = {"TODO.md": "- [x] parse\n- [ ] retry imports\n"}


def listed(world):
    return [(each["name"], *each["next"].values()) for each in world.run("queue", "--json").json]


def recommended(world):
    return [each["project"] for each in world.run("brief", "--json").json["recommended"]]


def test_written_rows_come_first_and_then_what_is_worked_in(world):
    for name in ("zinc", "argon", "idle"):
        world.repo(name, files=TODO)
    world.repo("steps", ago=DAY, files=TODO)
    world.repo("bare", ago=2 * DAY)
    world.repo("hushed", ago=DAY, files=TODO)
    world.start("a", world.repo("wrapped", files=TODO))
    world.wait(10 * MINUTE)
    world.run("wrap", "the dark theme", session="a")
    world.queue("zinc\tfirst  words\t1\tno", "argon\tsecond", "@quiet hushed")
    assert listed(world) == [
        ("zinc", "first  words", "row"),
        ("argon", "second", "row"),
        ("wrapped", "the dark theme", "session"),
        ("steps", "retry imports", "todo"),
        ("bare", None, "none"),
    ]
    assert recommended(world) == ["zinc", "wrapped"]
    assert "TODO.md: retry imports" in world.run("brief").out
    assert "queue: no line · last session: the dark theme" in world.run("wrapped").out
    assert [finding["subject"] for finding in world.findings("R11")] == ["bare"]


def test_history_lists_a_project_outside_the_roots_until_it_is_idle(world):
    far = world.repo("../odd/far")
    ClaudeTranscript(world, far, ago=2 * DAY).say("draw the legend of the map")
    ClaudeTranscript(world, far, ago=HOUR).say("fix the links of the dark theme")
    imported(world)
    assert listed(world) == [("far", "fix the links of the dark theme", "session")]
    world.wait(15 * DAY)
    assert listed(world) == []
    assert world.run("queue", "set", "far", "go on").out == "queued: ~/odd/far — go on\n"


def test_a_finished_session_is_listed_but_not_recommended(world):
    shop = world.repo("shop")
    ClaudeTranscript(world, shop, ago=HOUR).say("fix the links of the dark theme")
    imported(world)
    assert listed(world) == [("shop", "fix the links of the dark theme", "session")]
    assert recommended(world) == []
    assert "Recommended first\n  no next task yet" in world.run("shop").out
    world.commit(shop)
    assert recommended(world) == ["shop"]


def test_an_open_step_is_recommended_in_place_of_a_finished_session(world):
    shop = world.repo("shop", files=TODO)
    ClaudeTranscript(world, shop, ago=HOUR).say("fix the links of the dark theme")
    imported(world)
    assert "Recommended first\n  TODO.md: retry imports" in world.run("shop").out
    assert world.run("queue", "--json").json[0]["recommended"]
    world.write(shop / "theme.css", "a {}")
    assert "shop — last session: fix the links" in world.run("brief").out


def test_scratch_is_not_recommended(world):
    world.repo("scratch", remote=False, ago=DAY, files=TODO)
    assert recommended(world) == []


@pytest.mark.posix
def test_a_linked_todo_is_not_read_outside_its_repo(world):
    repo = world.repo("one", ago=DAY)
    (repo / "TODO.md").symlink_to(world.write("private.md", "- [ ] private\n"))
    assert listed(world) == [("one", None, "none")]


def test_a_row_of_init_is_the_persons_once_they_edit_it(world):
    world.repo("one", files=TODO)
    is_theirs = {
        "go on from: start\t2\tno\t-": False,
        "retry imports\t3\tno\t-": False,
        "parse\t3\tno\t-": False,
        "go on from: start\t4\tno\t-": True,
        "go on from: start, then the tests\t2\tno\t-": True,
        "retry imports\t3\twaits:review\t-": True,
        "my own words\t2\tno\t-": True,
        "my own words\t3\tno\t-": True,
    }
    for cells, expected in is_theirs.items():
        world.queue(f"one\t{cells}", "@from-init one")
        assert bool(recommended(world)) == expected, cells


def test_a_new_task_takes_the_place_of_a_placeholder(world):
    world.repo("one")
    world.queue("one\tgo on from: start\t2\tno\t-", "@from-init one")
    world.run("queue", "set", "one", "the legend")
    assert world.read("queue.md") == "one\tthe legend\t3\tno\t-\n"


def test_set_and_remove_keep_the_rest_of_the_file(world):
    world.repo("one")
    two = world.repo("two")
    table = "| project | next |\r\n|---|---|\r\n| one | old | 4 | no | - | mine |\r\n"
    for rows in ("one\told\t4\r\n", table):
        path = world.write(world.state / "queue.md", "")
        before = f"# mine\r\n@local one\r\n{rows}".encode()
        path.write_bytes(before)
        assert world.run("queue", "set", "a|b\tc\nd  3", "--impact", "5", cwd=two).code == 0
        assert listed(world) == [("one", "old", "row"), ("two", "a|b c d  3", "row")]
        assert world.run("queue", "remove", "TWO").code == 0
        assert path.read_bytes() == before


def test_a_flag_changes_only_its_cell_and_a_secret_is_not_stored(world):
    world.repo("one")
    world.run("queue", "set", "one", "rotate", "ghp_" + "a1B2" * 9)
    row = world.run("queue", "set", "one", "--dependency", "waits:review", "--json").json
    assert row["next"].startswith("rotate [REDACTED")
    assert row["dependency"] == "waits:review"
    assert "ghp_" not in world.read("queue.md")


def test_what_is_unclear_is_refused_and_nothing_is_written(world):
    for name in ("one", "twice", "../a/app", "../b/app"):
        world.repo(name)
    path = world.queue("~/a/app\tx", "~/b/app\ty", "twice\tx", "twice\ty")
    before = path.read_text()
    refusals = {
        ("set", "nowhere", "task"): "there is no project nowhere",
        ("remove", "nowhere"): "there is no project nowhere",
        ("set", "app", "task"): "app could mean ~/a/app (queue.md line 1) or ~/b/app",
        ("remove", "twice"): "twice could mean",
        ("set", "a task"): "is in no project",
        ("set", "one"): "say what is next",
        ("set", "", "task"): "there is no project",
        ("set", "one", " "): "needs its next task",
        ("set", "one", "--impact", "4"): "needs its next task",
        ("set", "one", "task", "--impact", "9"): "from 1 to 5",
        ("remove", "one"): "one has no queue row",
    }
    for arguments, reason in refusals.items():
        result = world.run("queue", *arguments)
        assert result.code == 2, arguments
        assert reason in result.err
        assert path.read_text() == before


@pytest.mark.posix
@pytest.mark.parametrize(
    ("env", "may_run"), [({}, True), ({"CLAUDECODE": "1"}, False), ({"CLAUDE_CODE_SESSION_ID": "a"}, False)]
)
def test_only_a_row_that_the_person_adds_allows_a_script(world, env, may_run):
    repo = world.repo("one")
    world.write(repo / "scripts/status.sh", "#!/bin/sh\ntouch ran\n").chmod(0o755)
    world.run("queue", "set", "one", "first", env=env)
    world.run("queue", "set", ".", "second", "--impact", "5", cwd=repo, session="b")
    world.run("wrap", "work on one", "--next", "third", cwd=repo, session="b")
    world.run("one")
    assert listed(world) == [("one", "third", "row")]
    assert (repo / "ran").exists() == may_run


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_a_queue_that_a_spreadsheet_saved_with_quotes(world, separator):
    world.repo("shop", remote=False)
    rows = [['"# project"', '"next task"'], ['"@quiet blog"', '""'], ['"shop"', '"say ""hi"", then go"', "3", '"no"']]
    world.queue(*map(separator.join, rows))
    queue = read_queue(world.config())
    assert [row[:4] for row in queue.rows] == [("shop", 'say "hi", then go', "3", "no")]
    assert queue.quiet == {"blog"}
    assert world.run("queue", "set", "shop", "ship it").code == 0
    assert [row[:4] for row in read_queue(world.config()).rows] == [("shop", "ship it", "3", "no")]
