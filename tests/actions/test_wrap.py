"""Clean or NOT clean."""

import pytest
from world import DAY, HOUR, MINUTE


@pytest.fixture
def repo(world):
    return world.repo("one")


def begin(world, folder, session="a"):
    world.start(session, folder)
    world.wait(10 * MINUTE)


def wrap(world, *args, session="a"):
    return world.run("wrap", "the focus", *args, session=session).out


def test_a_new_machine_has_no_finding_and_a_clean_wrap(world, repo):
    world.queue("one\ta task with no issue\t3\tno")
    begin(world, repo)
    assert world.run("rot").out == "  nothing rotting\n"
    assert (
        wrap(world, "a|b \\| c")
        == "wrapped: the focus\n  · a\n  · b | c\n  ok  1 repo committed and pushed\nwrap clean\n"
    )
    assert len(world.rows()[0]) == 6
    assert world.run("log", "--json").json[0]["bullets"] == ["a", "b | c"]


def test_loose_ends_are_printed_and_recorded(world):
    repo = world.repo("one", files={"TODO.md": "- [ ] x\n"})
    begin(world, repo)
    world.commit(repo)
    world.write(repo / "new.txt", "x")
    assert wrap(world).endswith("wrap NOT clean -- 3 open, 0 not verified\n")
    assert world.rows()[0][6].split("; ") == [
        "one: 1 uncommitted file",
        "one: 1 unpushed commit",
        "one: 1 commit this session, TODO.md not updated",
    ]
    world.commit(repo, files={"TODO.md": "- [x] x\n", "new.txt": "x"})
    world.git(repo, "push", "-q")
    assert wrap(world).endswith("wrap clean\n")
    assert [len(row) for row in world.rows()] == [6]


def test_an_old_dirty_repo_elsewhere_gets_a_line_and_no_say(world, repo):
    world.write(world.repo("two") / "old.txt", "x", ago=3 * DAY)
    begin(world, repo)
    out = wrap(world)
    assert "elsewhere, and not counted: two: 1 uncommitted file" in out
    assert out.endswith("wrap clean\n")


def test_a_repo_that_the_session_changed_has_a_say(world, repo):
    two = world.repo("two")
    begin(world, repo)
    world.write(two / "README.md", "edited")
    assert "  !   two: 1 uncommitted file" in wrap(world)


def test_what_a_parallel_session_changed_is_not_ours(world, repo):
    two = world.repo("two")
    tree = world.home / "one-fix"
    world.git(repo, "worktree", "add", "-q", "-b", "fix", str(tree))
    for session, folder in (("b", two), ("c", tree), ("a", repo)):
        begin(world, folder, session)
    for folder in (two, tree):
        world.commit(folder)
        world.write(folder / "README.md", "edited")
    world.queue("one\ta task")
    assert wrap(world).endswith("wrap clean\n")
    world.queue()
    assert "2 open" in wrap(world, session="b")
    assert "2 open" in wrap(world, session="c")


def test_an_unreadable_repo_of_its_own_is_not_verified(world, repo):
    begin(world, repo)
    (repo / ".git/HEAD").write_text("rubbish")
    assert "-- NOT verified\nwrap NOT clean -- 0 open, 1 not verified" in wrap(world)
    assert world.rows()[0][6].startswith("not verified: one: cannot be read")


def test_a_local_repo_needs_no_remote(world):
    begin(world, world.repo("diary", remote=False))
    assert "  !   diary: no remote" in wrap(world)
    world.queue("@local diary")
    out = wrap(world)
    assert out.endswith("wrap clean\n")
    assert "or kept local (1)" in out


def test_each_queue_row_answers_for_itself(world):
    repo = world.repo("mono", files={"a/x": "", "b/x": "", "c/x": ""})
    world.queue("mono/a\tfirst", "mono/b\tsecond", "mono/c\tuntouched")
    begin(world, repo)
    world.commit(repo, files={"a/x": "1", "b/x": "1"})
    world.git(repo, "push", "-q")
    world.queue("mono/a\tmoved on", "mono/b\tsecond", "mono/c\tuntouched")
    out = wrap(world)
    assert "·   queue: mono/a -- moved on" in out
    assert "mono/c" not in out
    assert '!   queue: mono/b got 1 commit this session and its row still says "second" -- still true?' in out
    assert wrap(world, "--still-true", "mono/b").endswith("wrap clean\n")


def test_a_handoff_must_be_rewritten(world, repo):
    world.memory("next.md", "rewritten_by: session\n", ago=HOUR)
    world.memory("archive_index_1.md", "rewritten_by: session\n", ago=HOUR)
    begin(world, repo)
    assert "memory: nothing changed\n  !   next.md is rewritten every session" in wrap(world)
    world.memory("next.md", "rewritten_by: session\n")
    assert "memory: 1 file changed\n  ok  next.md rewritten this session\nwrap clean" in wrap(world)


def test_a_worktree_session_that_has_ended_keeps_its_commits(world, repo):
    tree = world.home / "one-fix"
    world.git(repo, "worktree", "add", "-q", "-b", "fix", str(tree))
    world.queue("one\ta task")
    begin(world, repo)
    begin(world, tree, "b")
    world.commit(tree)
    world.end("b")
    out = wrap(world)
    assert out.endswith("wrap clean\n")
    assert "this session" not in out


def old_branch(world, repo, name="old"):
    world.git(repo, "checkout", "-q", "-b", name, ago=70 * DAY)
    world.commit(repo, ago=70 * DAY)
    world.git(repo, "checkout", "-q", "main", ago=70 * DAY)


def test_pushed_work_is_clean_whatever_else_lies_around(world, repo):
    world.queue("one\tgo on from: start\t2\tno\t-", "@from-init one")
    old_branch(world, repo)
    world.write(repo / "README.md", "stashed", ago=9 * DAY)
    world.git(repo, "stash", "-q", ago=9 * DAY)
    world.write(repo / "scratch.txt", "x", ago=9 * DAY)
    tree = world.home / "one-old"
    world.git(repo, "worktree", "add", "-q", str(tree), "old", ago=9 * DAY)
    world.write(tree / "README.md", "edited", ago=9 * DAY)
    begin(world, repo)
    world.commit(repo)
    world.git(repo, "push", "-q")
    out = wrap(world)
    assert "1 unpushed commit on branches that this session was not on" in out
    assert out.endswith("wrap clean\n")


def test_a_branch_that_it_visited_counts_under_any_name(world, repo):
    old_branch(world, repo)
    old_branch(world, repo, "unvisited")
    world.git(repo, "branch", "same-commit", "old")
    begin(world, repo)
    world.git(repo, "checkout", "-q", "same-commit")
    world.git(repo, "checkout", "-q", "-b", "gone", "main")
    world.git(repo, "checkout", "-q", "main")
    world.git(repo, "branch", "-d", "gone")
    assert "  !   one: 1 unpushed commit\n" in wrap(world)


def test_a_commit_in_a_worktree_that_is_gone_counts(world, repo):
    begin(world, repo)
    tree = world.home / "one-fix"
    world.git(repo, "worktree", "add", "-q", "-b", "fix", str(tree))
    world.commit(tree)
    world.git(repo, "worktree", "remove", str(tree))
    assert "  !   one: 1 unpushed commit\n" in wrap(world)


def test_a_new_file_in_an_old_untracked_folder_counts(world, repo):
    world.write(repo / "drafts/deep/plan.txt", "x", ago=DAY)
    world.wait(HOUR)
    begin(world, repo)
    assert wrap(world).endswith("wrap clean\n")
    world.write(repo / "drafts/deep/plan.txt", "y")
    assert "  !   one: 1 uncommitted file\n" in wrap(world)


def test_next_answers_for_the_row_before_the_checks(world, repo):
    world.queue("one\tthe legend\t4\tno\t-")
    begin(world, repo)
    world.commit(repo)
    world.git(repo, "push", "-q")
    assert wrap(world, "--next", "the scale bar").endswith("wrap clean\n")
    assert world.read("queue.md") == "one\tthe scale bar\t4\tno\t-\n"


def test_next_outside_a_project_records_nothing(world, repo):
    begin(world, world.home)
    assert world.run("wrap", "the focus", "--next", "a task", session="a").code == 2
    assert world.rows() == []
    assert not (world.state / "queue.md").exists()


def test_whoever_recites_keeps_the_bash_tools_count_of_repos(world, repo):
    world.write(".config/mindforge/config.toml", 'briefing = "recite"\n')
    begin(world, repo)
    assert "  ok  1 repos committed and pushed\n" in wrap(world)


def test_the_sessions_own_repo_is_not_called_another(world, repo):
    world.repo("calm")
    world.commit(world.repo("busy"), ago=DAY)
    begin(world, repo)
    assert "  ok  2 of 3 repos committed and pushed\n" in wrap(world)
    world.commit(repo)
    assert "  ok  1 other repo committed and pushed\n" in wrap(world)
