"""A branch that is behind what was last fetched."""

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.projects.behind import Behind, read_behind
from mindforge_tui.projects.locate import checkout_at


def behind(folder):
    return read_behind(checkout_at(folder), 10)


def fall_behind(world, repo):
    world.commit(repo, files={"CLAUDE.md": "a\n", "src/app.py": "a\n"})
    world.commit(repo, files={".claude/rules/tests.md": "a\n", "web/AGENTS.md": "a\n"})
    world.git(repo, "push", "-q")
    world.git(repo, "reset", "-q", "--hard", "HEAD~2")


def test_it_counts_the_commits_and_names_only_their_instruction_files(world):
    repo = world.repo("shop")
    fall_behind(world, repo)
    world.commit(repo, files={"GEMINI.md": "my own change\n"})
    expected = Behind("origin/main", 2, (".claude/rules/tests.md", "CLAUDE.md", "web/AGENTS.md"))
    assert behind(repo) == expected
    world.git(repo, "pack-refs", "--all")
    assert behind(repo) == expected


def test_each_worktree_answers_for_its_own_branch(world):
    repo = world.repo("shop")
    tree = world.home / "side"
    world.git(repo, "worktree", "add", "-q", "--track", "-b", "side", str(tree), "origin/main")
    world.commit(repo)
    world.git(repo, "push", "-q")
    assert behind(repo) is None
    assert behind(tree) == Behind("origin/main", 1, ())


def test_git_runs_only_for_a_branch_that_is_behind(world):
    level = world.repo("level")
    ahead = world.repo("ahead")
    world.commit(ahead)
    alone = world.repo("alone", remote=False)
    late = world.repo("late")
    fall_behind(world, late)
    world.program("git", "echo 'fatal: refused' >&2; exit 128")
    assert [behind(repo) for repo in (level, ahead, alone)] == [None, None, None]
    assert behind(late) == Unreadable("refused")
