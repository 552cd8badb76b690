"""Parallel sessions: their rows, their notes, and how they end."""

import os
import subprocess
import sys

import pytest
from world import DAY, HOUR, MINUTE

from mindforge_tui.projects.locate import project_of


@pytest.fixture(autouse=True)
def morning(world):
    world.set_time("2026-03-04 09:00")


def test_an_unwrapped_session_leaves_one_row(world):
    world.start("a")
    assert world.read("marks/a") == "2026-03-04\t09:00\n"
    world.wait(30 * MINUTE)
    assert world.end("a") == world.end("a") == (0, "", "")
    assert world.rows() == [["2026-03-04", "09:00", "09:30", "(not wrapped)", "", "auto"]]
    assert not (world.state / "marks/a").exists()


def test_a_stray_session_leaves_none(world):
    world.start("a")
    world.wait(MINUTE)
    world.end("a")
    assert world.rows() == []


def test_a_mark_that_does_not_parse_still_gets_its_row(world):
    world.write(world.state / "marks/a", "rubbish\n")
    world.end("a")
    assert world.rows() == [["2026-03-04", "09:00", "09:00", "(not wrapped)", "", "auto"]]


def test_the_mark_stays_when_the_row_cannot_be_written(world):
    world.start("a")
    world.wait(HOUR)
    (world.state / "sessions.log").mkdir()
    result = world.end("a")
    assert result.code == 1
    assert "row NOT logged" in result.err
    assert (world.state / "marks/a").exists()


def test_two_sessions_of_one_minute_each_keep_their_own_row(world):
    world.start("a")
    world.start("b")
    world.wait(10 * MINUTE)
    for session, focus in (("a", "same"), ("b", "same"), ("a", "a again"), ("b", "b again"), ("a", "a last")):
        world.run("wrap", focus, session=session)
    assert {(row["session"], row["focus"]) for row in world.run("log", "--json").json} == {
        ("a", "a last"),
        ("b", "b again"),
    }


def test_two_unwrapped_rows_of_one_minute(world):
    world.start("a")
    world.start("b")
    world.wait(HOUR)
    world.end("a")
    world.end("b")
    assert world.run("wrap", "--previous", "--row", "2026-03-04", "09:00", "which?").code == 1
    world.run("wrap", "--previous", "--session", "a", "was a")
    assert {row["session"]: row["focus"] for row in world.run("log", "--json").json} == {
        "a": "was a",
        "b": "(not wrapped)",
    }


def test_a_session_without_a_mark_takes_nobody_elses_row(world):
    world.start("a")
    world.run("wrap", "a's words", session="a")
    assert "session start unknown" in world.run("wrap", "b's words", session="b").out
    world.run("wrap", "the shell's words")
    assert [row[3] for row in world.rows()] == ["a's words", "b's words", "the shell's words"]


def test_a_persons_shell_picks_by_folder_or_names_them(world):
    one = world.repo("one")
    two = world.repo("two")
    world.start("session-one", one)
    world.start("session-two", two)
    result = world.run("wrap", "which?")
    assert result.code == 1
    assert "--session" in result.err
    assert "session-one" in result.err
    assert world.rows() == []
    assert world.run("wrap", "typo", "--json", cwd=two).json["session"] == "session-two"
    assert world.run("wrap", "corrected", "--json", cwd=two).json["replaced"]["focus"] == "typo"
    assert world.run("wrap", "named", "--session", "session-o", "--json").json["session"] == "session-one"
    assert world.run("wrap", "x", "--session", "session").code == world.run("wrap", "x", "--session", "z").code == 2


@pytest.mark.posix
def test_on_a_terminal_it_asks(world):
    world.ahead = 0
    world.start("aaa")
    world.start("bbb")
    ours, theirs = os.openpty()
    child = world.spawn("wrap", "asked", stdin=theirs, stdout=theirs)
    os.write(ours, b"2\n")
    assert child.wait(60) == 0
    assert [row["session"] for row in world.run("log", "--json").json] == ["aaa"]
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize("ended", [False, True])
def test_a_resume_keeps_the_start_and_the_one_row(world, ended):
    world.start("a")
    world.wait(HOUR)
    if ended:
        world.end("a")
    world.wait(HOUR)
    world.start("a")
    assert world.run("brief", "--json").json["unwrapped"] == []
    world.run("wrap", "all of it", session="a")
    world.end("a")
    world.start("a")
    world.wait(HOUR)
    world.end("a")
    assert [row[:4] for row in world.rows()] == [["2026-03-04", "09:00", "11:00", "all of it"]]


def test_a_killed_session_shows_as_not_wrapped_at_the_next_brief(world):
    client = world.assistant_process()
    world.start("a", pid=client.pid)
    world.wait(40 * MINUTE)
    world.write(".claude/projects/x/a.jsonl", "{}")
    world.run("wip", "half done", session="a")
    client.kill()
    client.wait()
    world.wait(HOUR)
    assert "(not wrapped)" in world.run("brief", "--headline").out
    assert world.rows() == []
    assert world.run("brief", "--json").json["open_sessions"] == []
    assert world.rows() == [["2026-03-04", "09:00", "09:40", "(not wrapped)", "", "auto"]]


def test_a_silent_mark_is_swept_with_a_row_but_a_running_session_is_kept(world):
    world.start("silent")
    world.start("running", pid=world.assistant_process().pid)
    world.wait(2 * DAY + HOUR)
    world.start("new")
    assert sorted(os.listdir(world.state / "marks")) == ["new", "running"]
    assert len(world.rows()) == 1
    world.run("wrap", "a long one", session="running")
    assert "a long one (ran 2 days)" in world.run("log").out


@pytest.mark.posix
def test_a_session_end_killed_midway_leaves_one_row_and_no_stale_lock(world):
    world.ahead = -HOUR
    client = world.assistant_process()
    world.start("a", pid=client.pid)
    script = (
        "import os; from mindforge_tui.__main__ import main; swap = os.replace\n"
        "os.replace = lambda *paths: (swap(*paths), os.kill(os.getpid(), 9))\nmain(['session-end'])"
    )
    env = {**os.environ, "CLAUDE_CODE_SESSION_ID": "a"}
    assert subprocess.run([sys.executable, "-c", script], env=env, stdin=subprocess.DEVNULL).returncode == -9
    client.kill()
    client.wait()
    world.ahead = 5 * MINUTE
    assert len(world.run("brief", "--json").json["unwrapped"]) == 1
    assert len(world.rows()) == 1
    assert not (world.state / "marks/a").exists()


def test_a_session_id_cannot_leave_its_folder(world):
    world.start("../../escape")
    world.run("wip", "x", session="../../escape")
    assert not list(world.home.glob(".claude/escape*"))
    assert len(os.listdir(world.state / "marks")) == 1


def test_the_payload_gives_the_id_and_folder_when_the_environment_does_not(world):
    repo = world.repo("one")
    assert "project: one" in world.run_process("session-start", stdin={"session_id": "a", "cwd": str(repo)}).out
    assert (world.state / "marks/a").exists()


def test_a_third_session_sees_both_notes_with_branch_and_age(world):
    repo = world.repo("one")
    world.git(repo, "worktree", "add", "-q", "-b", "fix", str(world.home / "one-fix"))
    assert project_of(world.home / "one-fix") == repo
    for session, folder in (("a", repo), ("b", world.home / "one-fix")):
        world.start(session, folder)
        world.run("wip", f"note of {session}", session=session, cwd=folder)
        world.wait(10 * MINUTE + 1)
    briefing = world.start("c", repo)
    assert "note of a [one · main · 20 min ago" in briefing
    assert "note of b [one · fix · 10 min ago" in briefing


@pytest.fixture
def notes(world):
    one = world.repo("one")
    two = world.repo("two")
    for session, folder in (("own", one), ("live", one), ("ended", one), ("elsewhere", two)):
        world.start(session, folder)
        world.run("wip", f"left by {session}", session=session, cwd=folder)
    world.run("wip", "left by nobody")
    world.end("ended")
    world.end("elsewhere")
    return lambda: {note["text"].removeprefix("left by ") for note in world.run("wip", "--json").json}


def test_a_wrap_clears_its_own_note_and_ended_ones_of_its_project(world, notes):
    out = world.run("wrap", "done", session="own").out
    assert notes() == {"live", "elsewhere", "nobody"}
    assert "cleared by this wrap: left by own" in out
    assert "cleared by this wrap: left by ended" in out


@pytest.mark.posix
def test_keep_wip_and_a_failed_wrap_clear_nothing(world, notes):
    world.run("wrap", "done", "--keep-wip", session="own")
    (world.state / "sessions.log").chmod(0o444)
    assert world.run("wrap", "again", session="own").code == 1
    assert len(notes()) == 5


def test_clear_takes_only_the_note_that_is_meant(world, notes):
    assert world.run("wip", "--clear", session="own").out.startswith("in-flight note cleared")
    world.run("wip", "--clear", "--session", "else")
    world.run("wip", "--clear")
    assert notes() == {"live", "ended"}


def test_the_shells_note_is_wip_md_and_its_wrap_clears_it(world):
    assert world.run("wip").out == "nothing in flight\n"
    assert world.run("wip", "half", "done").out == "in flight: half done\n"
    assert world.run("wip", "--show").out == world.read("wip.md") == "2026-03-04 09:00\thalf done\n"
    world.run("wrap", "done")
    assert not (world.state / "wip.md").exists()


@pytest.fixture
def two_unwrapped(world):
    repo = world.repo("one")
    for session, minutes in (("real", 90), ("stray", 3)):
        world.start(session, repo)
        world.wait(MINUTE)
        world.commit(repo, f"made in {session}")
        world.wait((minutes - 1) * MINUTE)
        world.end(session)
        world.wait(30 * MINUTE)


def test_every_recent_unwrapped_session_is_shown_with_its_commits(world, two_unwrapped):
    out = world.run("brief", "--headline").out
    assert "09:00–10:30 · one · 1 commit in one: made in real\n" in out
    assert "11:00–11:03 · one · 1 commit in one: made in stray\n" in out


def test_previous_does_not_close_a_stray_in_place_of_the_real_one(world, two_unwrapped):
    refused = world.run("wrap", "--previous", "the real work")
    assert refused.code == 1
    assert "--row 2026-03-04 09:00" in refused.err
    named = world.run("wrap", "--previous", "--row", "2026-03-04", "9:00", "the real work")
    assert named.out.startswith("wrapped earlier session: 2026-03-04 09:00–10:30")
    assert world.run("wrap", "--previous", "--dismiss").out == "dismissed: 2026-03-04 11:00–11:03\n"
    assert [row[3] for row in world.rows()] == ["the real work", "(dismissed)"]
    assert "not wrapped" not in world.run("brief").out
    assert world.run("wrap", "--previous", "x").code == 1


def test_drop_last_keeps_a_backup_and_unwraps_the_session(world):
    assert world.run("log", "--drop-last").code == 1
    world.start("a")
    world.wait(HOUR)
    world.run("wrap", "oops", session="a")
    assert world.run("log", "--drop-last").out.startswith("dropped: 2026-03-04 09:00–10:00  wrapped oops\nbackup:  ")
    assert "oops" in next(world.state.glob("sessions.log.bak-20260304-1000*")).read_text()
    world.end("a")
    assert [row[3] for row in world.rows()] == ["(not wrapped)"]


def test_a_shell_in_one_project_does_not_take_the_only_session_of_another(world):
    world.start("a", world.repo("one"))
    two = world.repo("two")
    assert world.run("wrap", "mine", cwd=two).code == 1
    assert world.run("wrap", "mine", "--session", "none", "--json", cwd=two).json["session"] is None
    assert "session:  a  one" in world.run("wrap", "from home, it is meant").out


def test_a_crash_with_no_sign_of_life_is_shown_with_the_commits_after_it(world):
    repo = world.repo("one")
    world.write(world.state / "marks/a", "2026-03-04\t09:00\n")
    world.wait(2 * HOUR)
    world.commit(repo, "made later")
    world.wait(DAY)
    assert "(end unknown) · 1 commit in one: made later" in world.run("brief").out
