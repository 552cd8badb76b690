"""R3: work that could be lost, on real repositories."""

import os
import shutil
import threading

import pytest
from world import DAY, HOUR, STRANGER

from mindforge_tui.snapshot.settle import collect


@pytest.fixture
def repo(world):
    return world.repo("one")


def test_unpushed_commits_on_any_branch_are_counted_once(world, repo):
    world.commit(repo)
    assert world.messages() == ["one has 1 unpushed commit"]
    world.git(repo, "switch", "-q", "-c", "idea")
    world.commit(repo, "an idea")
    world.git(repo, "switch", "-q", "main")
    (finding,) = world.findings()
    assert finding["message"] == "one has 2 unpushed commits on main, idea"
    assert "an idea" in finding["evidence"][1]
    os.system(finding["mend"]["target"] + " >/dev/null 2>&1")
    assert world.messages() == []


def test_a_branch_pushed_without_an_upstream_is_pushed(world, repo):
    world.git(repo, "switch", "-q", "-c", "idea")
    world.commit(repo)
    world.git(repo, "push", "-q", "origin", "idea:other-name")
    assert world.messages() == []


@pytest.fixture
def feature(world, repo):
    world.git(repo, "switch", "-q", "-c", "feature")
    world.commit(repo, files={"a.txt": "one\n"})
    world.commit(repo, files={"a.txt": "one\ntwo\n", "logo.bin": b"\0\1\2"})
    world.git(repo, "switch", "-q", "main")
    world.commit(repo, "someone else's", env=STRANGER)


@pytest.mark.parametrize("how", ["squash", "rebase"])
def test_a_merged_branch_is_not_unpushed(world, repo, feature, how):
    if how == "squash":
        world.git(repo, "merge", "--squash", "feature")
        world.git(repo, "commit", "-q", "-m", "Feature (#1)")
    else:
        world.git(repo, "cherry-pick", "main..feature")
    world.commit(repo, "later", files={"a.txt": "rewritten\n"})
    world.git(repo, "push", "-q")
    assert world.messages() == []
    world.git(repo, "switch", "-q", "feature")
    world.commit(repo, "after the merge")
    assert world.messages() == ["one has 1 unpushed commit"]


def test_an_unmerged_branch_is_unpushed_however_far_main_has_moved(world, repo, feature):
    world.commit(repo, files={"a.txt": "something else\n"})
    world.git(repo, "push", "-q")
    assert world.messages() == ["one has 2 unpushed commits on feature"]


def test_fetched_pull_requests_an_old_tag_and_agent_worktrees_are_no_finding(world, repo):
    world.git(repo, "switch", "-q", "-c", "pr-12")
    world.commit(repo, env=STRANGER)
    world.git(repo, "switch", "-q", "--detach", "main")
    world.commit(repo, "a release whose branch is gone")
    world.git(repo, "tag", "v0.1")
    assert world.messages() == ["one has 1 unpushed commit on detached HEAD"]  # it was made just now
    world.git(repo, "checkout", "-q", "main")
    world.git(repo, "checkout", "-q", "v0.1")
    world.git(repo, "worktree", "add", "-q", "-b", "agent", ".claude/worktrees/agent", "main")
    world.write(repo / ".claude/worktrees/leftover/file", "x")
    world.wait(3 * DAY)
    assert world.messages() == []
    assert "1 repo clean" in world.run("brief").out
    world.write(repo / ".claude/commands/mine.md", "x")
    assert "1 dirty" in world.run("brief").out


def test_uncommitted_work_counts_once_a_day_old(world, repo):
    world.write(repo / "README.md", "start\nmore\n", ago=23 * HOUR)
    world.git(repo, "add", "README.md")
    world.write(repo / "new file.txt", "x")
    assert world.messages() == []
    assert "1 file changed, 1 new" in world.run("one").out
    world.wait(2 * HOUR)
    (message,) = world.messages()
    assert message.startswith("one has uncommitted work since")


def test_a_stash_a_stuck_rebase_and_a_far_worktree_are_each_named(world, repo):
    world.write(repo / "README.md", "stashed")
    world.git(repo, "stash", "-q")
    trees = {name: world.home / "elsewhere" / name for name in ("edits", "detached", "stuck")}
    for tree in trees.values():
        world.git(repo, "worktree", "add", "-q", "--detach", str(tree))
    world.write(trees["edits"] / "README.md", "edited")
    world.commit(trees["detached"])
    world.git(trees["stuck"], "rebase", "-i", "--root", env={"GIT_SEQUENCE_EDITOR": "sed -i.bak s/^pick/edit/"})
    assert world.messages() == ["one has 1 unpushed commit on detached HEAD in ~/elsewhere/detached"]
    world.wait(5 * DAY)
    said = "\n".join(world.messages())
    assert "1 stash from" in said
    assert "uncommitted work in ~/elsewhere/edits" in said
    assert "unfinished rebase in ~/elsewhere/stuck" in said


def test_no_remote_unless_local_on_purpose(world):
    diary = world.repo("diary", remote=False)
    world.commit(diary)
    world.commit(diary)
    world.git(world.root, "init", "-q", "empty")
    assert world.messages() == ["diary has no remote"]
    world.queue("@local diary")
    assert world.messages() == []
    assert "2 repos clean" in world.run("brief").out


def test_a_clone_of_someone_elses_project_raises_nothing_until_it_is_queued(world):
    theirs = world.repo("theirs", env=STRANGER, ago=HOUR, files={"package.json": '{"version": "1.0.0"}'})
    world.git(theirs, "tag", "v2.0.0")
    world.write(theirs / "package.json", "x", ago=9 * DAY)
    world.repo("mine")
    world.queue("mine\tx")
    assert world.messages() == []
    world.queue("mine\tx", "theirs\tx")
    assert [finding["rule"] for finding in world.findings()] == ["R3", "R1"]


def test_work_left_in_someone_elses_project_counts_after_a_session_there(world):
    theirs = world.repo("theirs", env=STRANGER)
    world.repo("scratch", remote=False)
    world.hook("SessionStart-startup-interactive", cwd=str(theirs))
    world.write(theirs / "README.md", "half done")
    world.wait(2 * DAY)
    (message,) = world.messages("R3")
    assert message.startswith("theirs has uncommitted work")
    assert "git: 1 dirty · 0 unpushed\n" in world.run("brief").out


@pytest.mark.parametrize(
    ("script", "why"),
    [
        ('echo "fatal: detected dubious ownership in repository" >&2; exit 128', "dubious ownership"),
        ("exit 128", "git exited with 128"),
        ("sleep 600", "did not answer within 1 s"),
    ],
)
def test_a_repo_that_git_refuses_is_never_clean(world, repo, script, why):
    world.run("brief")  # a warm cache must not hide it
    world.program("git", script)
    out = world.run("brief", env={"MINDFORGE_GIT_TIMEOUT": "1"}).out
    assert "1 could not be checked" in out
    assert why in out
    assert "clean" not in out


def test_without_git(world, repo):
    (finding,) = world.run_process("rot", "--json", env={"PATH": "/nowhere"}).json["findings"]
    assert (finding["answer"], finding["message"]) == ("could not look", "one cannot be read: git is not on PATH")


def test_a_broken_repo_does_not_answer_as_its_parent(world):
    world.git(world.home, "init", "-q")
    (world.root / "broken/.git/objects").mkdir(parents=True)
    assert world.findings()[0]["answer"] == "could not look"


def test_an_inherited_git_dir_is_ignored(world, repo):
    world.commit(world.repo("two"))
    result = world.run_process("rot", env={"GIT_DIR": str(repo / ".git")})
    assert result.out == "  R3  two has 1 unpushed commit\n"


def test_two_repos_of_one_name_are_two_projects(world, repo):
    world.commit(world.repo("../work/one"))
    env = {"MINDFORGE_PROJECTS": f"{world.root}:{world.home / 'work'}"}
    assert world.messages(env=env) == ["work/one has 1 unpushed commit"]
    assert "nothing rotting here" in world.run("Programs/one", env=env).out


def test_a_bare_repository_with_worktrees(world, repo):
    hub = world.root / "hub"
    world.git(world.root, "clone", "-q", "--bare", str(repo), "hub/.bare")
    world.write(hub / ".git", "gitdir: ./.bare\n")
    world.git(hub, "fetch", "-q", "origin", "+refs/heads/*:refs/remotes/origin/*")
    world.git(hub, "worktree", "add", "-q", "main")
    world.commit(hub / "main")
    shutil.rmtree(repo)
    assert world.messages() == ["hub has 1 unpushed commit"]


def test_looking_during_200_commits_fails_none_and_changes_nothing(world, repo):
    config = world.config()
    done = threading.Event()

    def keep_looking():
        while not done.is_set():
            collect(config)

    looker = threading.Thread(target=keep_looking)
    looker.start()
    try:
        for number in range(200):
            world.commit(repo, files={"README.md": str(number)})
    finally:
        done.set()
        looker.join()
    world.write(repo / "README.md", "dirty")
    before = {path: path.stat().st_mtime_ns for path in repo.rglob("*")}
    assert world.messages() == ["one has 200 unpushed commits"]
    assert {path: path.stat().st_mtime_ns for path in repo.rglob("*")} == before
    assert not (repo / ".git/index.lock").exists()


def test_a_commit_made_here_under_another_name_is_unpushed(world, repo):
    world.commit(repo, env=STRANGER)
    world.git(repo, "switch", "-q", "--no-track", "-c", "idea", "origin/main")
    world.commit(repo, env={"GIT_AUTHOR_NAME": "An assistant", "GIT_AUTHOR_EMAIL": "assistant@example.com"})
    assert world.messages() == ["one has 2 unpushed commits on main, idea"]


def test_renaming_an_old_file_is_new_work(world, repo):
    world.git(repo, "mv", "README.md", "READ.md")
    assert world.messages() == []
