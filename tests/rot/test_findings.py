"""A finding's life: new, escalated, snoozed, mended."""

import pytest
from world import DAY, HOUR


@pytest.fixture
def repo(world):
    world.set_time("2026-03-02 10:00")
    repo = world.repo("app1")
    world.commit(repo)
    return repo


def days(world):
    return {finding["project"]: finding["day"] for finding in world.findings()}


def test_it_escalates_on_the_third_day_whatever_its_count_says(world, repo):
    for expected in ("commits\n", "commits\n", "commits  (3 days -- fix it)\n"):
        world.run("rot")
        world.commit(repo)
        assert world.run("rot").out.endswith(expected)
        world.wait(DAY)
    assert len(world.read("rot.log").splitlines()) == 3


def test_it_starts_afresh_once_mended(world, repo):
    for _ in range(3):
        world.run("rot")
        world.wait(DAY)
    world.run("rot")
    world.git(repo, "push", "-q")
    world.run("rot")
    world.commit(repo)
    assert days(world) == days(world) == {"app1": 1}


def test_names_that_differ_by_a_digit_are_different_findings(world, repo):
    world.run("rot")
    world.wait(DAY)
    world.commit(world.repo("app2"))
    assert days(world) == {"app1": 2, "app2": 1}


def test_could_not_look_never_escalates_and_mends_nothing(world, repo):
    world.run("rot")
    head = (repo / ".git/HEAD").read_text()
    (repo / ".git/HEAD").write_text("rubbish")
    for _ in range(4):
        world.wait(DAY)
        assert [finding["escalated"] for finding in world.findings()] == [False]
    (repo / ".git/HEAD").write_text(head)
    assert days(world) == {"app1": 5}


def test_a_problem_that_the_bash_tool_saw_long_ago_does_not_return_red(world, repo):
    rows = [f"2026-01-0{day}\tR3\tapp1 has 1 unpushed commit(s)\n" for day in (1, 2, 3)]
    world.write(world.state / "rot.log", "".join(rows))
    world.write(world.state / "sessions.log", "2026-02-01\t10:00\t11:00\ta quiet day\t\twrapped\n")
    assert days(world) == {"app1": 1}


def test_a_snooze_needs_a_reason_stays_counted_and_runs_out(world, repo):
    assert world.run("rot", "--snooze", "R3", "app1").code == 2
    assert 'there is R3 "app1 unpushed"' in world.run("rot", "--snooze", "R3", "app", "--reason", "x").err
    assert world.run("rot", "--snooze", "R3", "app1", "--reason", "on a\ttrain", "--days", "2").code == 0
    assert world.read("snoozed.txt").endswith("2026-03-04\tR3\tapp1 unpushed\ton a train\n")
    assert world.run("rot").out == "  nothing rotting\n  1 snoozed: mindforge rot --snoozed\n"
    assert "1 snoozed" in world.start("a")
    assert "on a train" in world.run("rot", "--snoozed").out
    world.wait(2 * DAY)
    assert days(world) == {"app1": 3}


def test_waking(world, repo):
    world.run("rot", "--snooze", "r3", "app1 unpushed", "--reason", "never", "--days", "0")
    world.wait(400 * DAY)
    assert world.findings() == []
    world.run("rot", "--wake", "R3", "app1")
    assert len(world.findings()) == 1


def test_the_assistant_recites_only_what_is_new_or_escalated(world, repo):
    def told(session):
        return next(line for line in world.start(session).splitlines() if line.startswith("  R3"))

    world.run("rot")  # the person seeing it in a terminal does not count
    assert told("stray").endswith("NEW")
    assert told("real").endswith("NEW")
    world.wait(HOUR)
    assert told("later").endswith("commit(s)")
    world.wait(2 * DAY)
    assert told("third day").endswith("fix it)")


def test_a_finding_from_rot_log_that_we_saw_mended_starts_afresh(world, repo):
    world.write(world.state / "rot.log", "".join(f"2026-02-2{d}\tR3\tapp1 has 2 unpushed commit(s)\n" for d in "678"))
    world.git(repo, "push", "-q")
    world.run("rot")
    world.commit(repo)
    assert days(world) == days(world) == {"app1": 1}
