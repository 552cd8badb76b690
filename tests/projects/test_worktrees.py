"""A session in a worktree works on the main repository's project."""

import pytest
from chat import Chat, rules_in


@pytest.fixture
def repo(world):
    return world.repo("one", remote=False)


@pytest.fixture
def tree(world, repo):
    path = world.home / "one-fix"
    world.git(repo, "worktree", "add", "-q", "-b", "fix", str(path))
    return path


def events(world, folder):
    return [event["text"] for event in world.run("lessons", "events", "--json", cwd=folder).json]


def test_a_rule_that_was_never_committed_arrives(world, repo, tree):
    world.rule("local", "always: true", repo=repo)
    assert rules_in(Chat(world, tree).start()) == ["local"]


def test_its_events_are_the_projects(world, repo, tree):
    Chat(world, tree).ran("make")
    assert events(world, repo) == ["make"]


def test_capture_that_is_off_for_the_project_is_off_there(world, repo, tree):
    world.write(".config/mindforge/config.toml", f'capture_off = ["{repo}"]')
    Chat(world, tree).ran("make")
    assert events(world, repo) == []


@pytest.mark.posix
@pytest.mark.parametrize(("answer", "runs"), [("yes", True), ("no", False)])
def test_the_answer_about_the_projects_status_script_holds_there(world, repo, tree, answer, runs):
    world.write(tree / "scripts/status.sh", 'touch "$HOME/ran"').chmod(0o755)
    world.write(world.state / "trusted.txt", f"{answer}\t{repo}\n")
    Chat(world, tree).start()
    assert (world.home / "ran").exists() == runs
