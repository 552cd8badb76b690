"""Partial, shallow and reftable clones, and one with hundreds of branches."""

import os
import shutil
import subprocess

import pytest
from world import DAY, FIXTURES, STRANGER

LINES = "".join(f"line {number}\n" for number in range(20))


@pytest.fixture
def source(world):
    """The repository that the others are cloned from, outside the roots."""
    repo = world.repo("../source", remote=False, files={"a.txt": LINES, "package.json": '{"version": "1.0.0"}'})
    world.git(repo, "config", "uploadpack.allowFilter", "true")
    return repo


def clone(world, source, *options):
    world.git(world.home, "clone", "-q", *options, source.as_uri(), "Programs/shop")
    return world.root / "shop"


@pytest.mark.parametrize("without", ["blob:none", "tree:0"])
def test_a_partial_clone_whose_trunk_has_moved(world, source, without):
    shop = clone(world, source, f"--filter={without}")
    world.git(shop, "switch", "-qc", "fix")
    world.commit(shop, files={"a.txt": f"mine\n{LINES}"})
    world.commit(source, files={"a.txt": f"{LINES}theirs\n", "package.json": '{"version": "1.1.0"}'}, env=STRANGER)
    world.git(source, "tag", "v1.1.0")
    world.git(shop, "fetch", "-q")
    assert world.messages("R3") == ["shop has 1 unpushed commit"]


def test_a_version_that_a_blobless_clone_has_not_fetched_is_not_called_behind(world, source):
    shop = clone(world, source, "--filter=blob:none")
    world.commit(source, files={"package.json": '{"version": "1.1.0"}'})
    world.git(source, "tag", "v1.1.0")
    world.git(shop, "fetch", "-q")
    assert world.messages() == ["package.json in shop cannot be read: this clone has not fetched it"]


def test_a_squash_is_seen_in_a_blobless_clone(world, source):
    shop = clone(world, source, "--filter=blob:none")
    world.git(shop, "switch", "-qc", "fix")
    world.commit(shop, files={"a.txt": "half\n"})
    world.commit(shop, files={"a.txt": "whole\n"})
    world.commit(source, files={"other.txt": "theirs\n"}, env=STRANGER)
    world.commit(source, "squashed", files={"a.txt": "whole\n"})
    world.git(shop, "fetch", "-q")
    assert world.messages() == []


def test_a_change_that_the_trunk_once_had_and_took_back_is_unpushed(world, source):
    shop = clone(world, source)
    world.git(shop, "switch", "-qc", "older")
    world.commit(shop)
    world.commit(source, files={"a.txt": "again\n"})
    world.commit(source, files={"a.txt": LINES})
    world.git(shop, "fetch", "-q")
    world.git(shop, "switch", "-qc", "fix", "origin/main")
    world.commit(shop, files={"a.txt": "again\n"})
    world.commit(source)
    world.git(shop, "fetch", "-q")
    assert world.messages() == ["shop has 2 unpushed commits on fix, older"]


def test_a_pushed_branch_of_a_shallow_clone_is_not_called_unpushed(world, source):
    shop = clone(world, source, "--depth=1")
    world.git(shop, "switch", "-qc", "fix")
    world.commit(shop)
    assert world.messages() == ["shop has 1 unpushed commit"]

    world.git(shop, "push", "-qu", "origin", "fix")
    (finding,) = world.findings()
    assert finding["answer"] == "could not look"
    assert finding["message"] == "shop keeps no record of what was pushed from fix"
    assert "nothing unpushed" not in world.run("brief").out

    world.git(shop, "config", "--replace-all", "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*")
    world.git(shop, "fetch", "-q")
    assert world.messages() == []


def test_what_came_with_a_bare_clone_is_not_called_unpushed(world, source):
    world.git(world.home, "clone", "-q", "--bare", str(source), "Programs/shop/.git")
    world.git(world.root / "shop", "worktree", "add", "-q", "main")
    assert [finding["answer"] for finding in world.findings()] == ["could not look"]


def test_300_unpushed_branches_take_no_process_each(world, source):
    shop = clone(world, source)
    commit = "commit refs/heads/b{0}\ncommitter Me <me@example.com> 1 +0000\ndata 0\nfrom main^0\n"
    change = "M 644 inline file{0}\ndata 2\nx\n\n"
    stream = "".join((commit + change).format(number) for number in range(300))
    subprocess.run(["git", "fast-import", "--quiet"], cwd=shop, input=stream.encode(), check=True)
    world.commit(source, "squashed", files={"file7": "x\n"})
    world.git(shop, "fetch", "-q")
    world.program("git", f'echo >> "$HOME/started"; exec {shutil.which("git")} "$@"')
    assert "shop has 299 unpushed commits" in world.messages()[0]
    assert len((world.home / "started").read_text()) < 20


@pytest.fixture(params=["sha1", "sha256"])
def reftable(world, request):
    """A repository of that format, with a remote."""
    os.environ.update(GIT_DEFAULT_REF_FORMAT="reftable", GIT_DEFAULT_HASH=request.param)
    repo = world.repo("shop")
    if not (repo / ".git/reftable").is_dir():
        pytest.skip("needs git 2.45 or later")
    return repo


def test_a_reftable_repository_has_a_branch_name_in_each_worktree(world, reftable):
    world.git(reftable, "reset", "-q", "HEAD")
    world.git(reftable, "switch", "-qc", "feat/" + "long" * 40)
    world.git(reftable, "worktree", "add", "-q", "-b", "fix", str(world.home / "tree"))
    world.run("wip", "here", session="a", cwd=reftable)
    world.run("wip", "there", session="b", cwd=world.home / "tree")
    assert f"# branch: feat/{'long' * 40}\n" in world.read("wip/a.md")
    assert "# branch: fix\n" in world.read("wip/b.md")


def test_a_reftable_repository_knows_what_was_made_here_and_left_unfinished(world, reftable):
    world.commit(reftable, files={"README.md": "one\n"}, env={"GIT_AUTHOR_NAME": "Bot", "GIT_AUTHOR_EMAIL": "bot"})
    world.commit(reftable, files={"README.md": "two\n"})
    world.git(reftable, "revert", "HEAD^", check=False)
    world.wait(2 * DAY)
    unpushed, unfinished = world.messages()
    assert unpushed == "shop has 2 unpushed commits"
    assert "unfinished revert" in unfinished


def test_a_reftable_repository_is_told_that_it_is_behind(world, reftable):
    world.commit(reftable)
    world.git(reftable, "push", "-q")
    world.git(reftable, "reset", "-q", "--hard", "HEAD^")
    assert "1 commit behind origin/main" in str(world.hook("SessionStart-startup", cwd=str(reftable)))


def test_the_branch_is_read_from_tables_that_git_wrote(world):
    """Without git, which may be too old for them."""
    shutil.copytree(FIXTURES / "reftable", world.root / "shop/.git/reftable")
    world.write("Programs/shop/.git/HEAD", "ref: refs/heads/.invalid\n")
    world.run("wip", "here", session="a", cwd=world.root / "shop")
    assert "# branch: feat/tables\n" in world.read("wip/a.md")
