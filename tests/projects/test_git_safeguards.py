"""git runs on the right repository, does not outlive its time limit, and is cheap to ask again."""

import os

import pytest
from world import eventually

REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE")


def has_ended(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return True
    return False


def test_no_git_command_inherits_a_variable_that_points_elsewhere(world):
    world.commit(world.repo("one"))
    world.program("git", 'echo "$*" >> "$HOME/commands"; env >> "$HOME/variables"; exec /usr/bin/git "$@"')
    world.run_process("rot", env=dict.fromkeys(REDIRECTS, str(world.home / "decoy")))
    assert " status " in (world.home / "commands").read_text()
    assert "decoy" not in (world.home / "variables").read_text()


@pytest.mark.posix
def test_a_git_that_hangs_is_ended_at_its_limit(world):
    world.repo("one")
    world.program("git", 'echo $$ >> "$HOME/pids"; exec sleep 60')
    assert "did not answer within 1 s" in world.run("rot", env={"MINDFORGE_GIT_TIMEOUT": "1"}).out
    pids = [int(pid) for pid in (world.home / "pids").read_text().split()]
    eventually(lambda: all(map(has_ended, pids)), seconds=10)


def test_a_usual_brief_does_not_import_gitpython(world):
    world.commit(world.repo("one"))
    imports = world.run_process("brief", env={"PYTHONPROFILEIMPORTTIME": "1"}).err.split()
    assert "sqlite3" in imports
    assert "git" not in imports
