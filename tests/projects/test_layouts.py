"""Bare repositories with worktrees, and folders as `ghq` lays them out."""

import pytest
from chat import Chat, rules_in

FILES = {
    "CLAUDE.md": "Read [the guide](docs/gone.md) first.\n",
    "TODO.md": "- [ ] price the basket\n",
    "notes.md": "HAZARD: the till rounds down\n",
}
# The bare repository, its worktree, and whether `shop/.git` points at it.
LAYOUTS = [
    ("shop/.bare", "shop/main", True),
    ("shop/.bare", "shop/main", False),
    ("shop/.git", "shop/main", False),
    ("shop.git", "shop.git/main", False),
    ("shop.git", "shop-main", False),
]


@pytest.fixture(params=LAYOUTS, ids=str)
def tree(world, request):
    bare, tree, is_pointed_at = request.param
    source = world.repo("../source", remote=False, files=FILES)
    world.git(world.home, "clone", "-q", "--bare", str(source), f"Programs/{bare}")
    bare = world.root / bare
    if is_pointed_at:
        world.write("Programs/shop/.git", "gitdir: ./.bare\n")
    world.git(bare, "config", "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*")
    world.git(bare, "fetch", "-q")
    world.git(bare, "worktree", "add", "-q", "--detach", str(world.home / "a-first-one"))
    world.git(bare, "worktree", "add", "-q", str(world.root / tree), "main")
    world.commit(world.root / tree)
    return world.root / tree


def test_the_project_is_shop_and_its_files_are_checked(world, tree):
    findings = world.findings()
    assert [(finding["rule"], finding["project"]) for finding in findings] == [("R3", "shop"), ("R13", "shop")]
    assert findings[0]["message"] == "shop has 1 unpushed commit"
    assert "price the basket" in world.run("brief").out
    assert "the till rounds down" in world.run("hazards", "shop").out
    assert "the till rounds down" in world.run("recall", "--all", "till").out


def test_it_is_read_where_git_enters_no_bare_repository_by_itself(world, tree):
    world.git(world.home, "config", "--global", "safe.bareRepository", "explicit")
    world.start("a", tree)
    world.commit(tree, "price the basket")
    assert world.messages("R3") == ["shop has 2 unpushed commits"]
    assert "bareRepository" not in world.run("wrap", "done", session="a", cwd=tree).out


def test_a_queue_row_and_a_rule_name_it_as_shop(world, tree):
    world.queue("shop\tprice it\t3\tno\t-")
    world.rule("mine", "always: true\nprojects: [shop]")
    assert [finding["rule"] for finding in world.findings()] == ["R3", "R13"]
    assert "price the basket" in world.run("brief", "shop").out
    assert rules_in(Chat(world, tree).start()) == ["mine"]


def test_a_file_beside_the_worktrees_is_checked_too(world):
    source = world.repo("../source", remote=False)
    world.git(world.home, "clone", "-q", "--bare", str(source), "Programs/shop/.git")
    world.git(world.root / "shop", "worktree", "add", "-q", "main")
    world.write("Programs/shop/CLAUDE.md", f"Read `README.md`. The token is ghp_{'a1B2' * 9}.\n")
    world.queue("shop\tprice it\t3\tno\t-", "@local shop")
    assert [finding["rule"] for finding in world.findings()] == ["R17"]


@pytest.mark.parametrize("root", ["ghq", "src", "some/where"])
def test_init_finds_repos_under_a_host_and_an_owner(world, root):
    world.commit(world.repo(f"../{root}/github.com/me/shop"))
    world.run("init")
    assert f'"~/{root}"' in (world.home / ".config/mindforge/config.toml").read_text()
    world.commit(world.repo(f"../{root}/gitlab.com/work/till"))
    world.queue("shop\tprice it\t3\tno\t-")
    assert world.messages("R3") == ["shop has 1 unpushed commit", "till has 1 unpushed commit"]
    assert world.messages("R6") == []


def test_ghq_is_found_without_init(world):
    world.commit(world.repo("../ghq/github.com/me/shop"))
    assert world.messages() == ["shop has 1 unpushed commit"]
