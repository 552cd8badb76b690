"""A name or a note never becomes SQL, shell or markup."""

import shlex

import pytest
from world import DAY

AWKWARD = "it's; a $name"


def test_a_projects_name_is_not_sql(world):
    repo = world.repo(AWKWARD, remote=False)
    world.run("note", "the port is 8080", cwd=repo)
    assert "8080" in world.run("recall", "port", cwd=repo).out


def test_the_command_that_mends_a_finding_quotes_its_folder(world):
    repo = world.repo(AWKWARD)
    world.commit(repo, ago=2 * DAY)
    (finding,) = world.findings("R3")
    assert shlex.split(finding["mend"]["target"])[:4] == ["git", "-C", str(repo), "push"]


@pytest.mark.posix
def test_the_command_that_allows_a_script_quotes_its_folder(world):
    repo = world.repo(AWKWARD, remote=False)
    world.write(repo / "scripts/status.sh", "true").chmod(0o755)
    assert f"`mindforge active {shlex.quote(str(repo))}`" in world.run("brief", AWKWARD).out


def test_a_popup_shows_markup_as_text(world):
    world.program("notify-send", 'echo "$@" > "$HOME/popup"')
    world.run("wrap", "<b>this</b> & that")
    world.start("a")
    assert "&lt;b&gt;this&lt;/b&gt; &amp; that" in (world.home / "popup").read_text()
