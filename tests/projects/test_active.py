"""The active project, status scripts, boards and hazards."""

import pytest
from driving import dashboard
from world import context


def with_script(world, name, script='echo "status of $(basename "$PWD")"; echo x >> "$HOME/runs"'):
    repo = world.repo(name)
    world.write(repo / "scripts/status.sh", script).chmod(0o755)
    return repo


@pytest.mark.posix
def test_set_show_and_clear(world):
    repo = with_script(world, "one", "echo in $PWD; echo oops >&2; exit 3")
    assert world.run("active") == (0, "", "")
    assert world.run("active", "--show").out == "active project: none\n"
    result = world.run("active", "Programs/one")
    assert result.code == 3
    assert result.out.startswith(f"active project: {repo}\nACTIVE PROJECT")
    assert "Standing instruction:" in result.out
    assert f"in {repo}\noops\n" in result.out
    assert world.run("active", "--show").out == world.read("active-project") == f"{repo}\n"
    assert world.run("active", "one").code == 2
    repo.rename(world.home / "moved")
    assert "is gone" in world.run("active").out
    world.run("active", "--clear")
    assert not (world.state / "active-project").exists()


@pytest.mark.posix
def test_a_cloned_repos_script_waits_for_a_yes_and_a_wrap_is_not_one(world):
    repo = with_script(world, "one")
    assert "active project: one" in world.run("wrap", "looked at One today").out
    for out in (world.run("one").out, world.run("active").out, context(world.hook("SessionStart-startup", cwd=repo))):
        assert "was not run" in out
    assert not (world.home / "runs").exists()
    world.run("active", repo)
    world.run("active", "--clear")
    assert "status of one" in world.run("one").out


@pytest.mark.posix
def test_the_old_active_file_and_a_queue_row_are_a_yes(world):
    with_script(world, "one")
    with_script(world, "two")
    world.write(".claude/active-project", "~/Programs/one\r\n")
    assert "status of one" in world.run("active").out
    assert not (world.home / ".claude/active-project").exists()
    world.queue("two\tx")
    world.run("wrap", "two, then")
    assert "status of two" in world.run("active").out
    assert "status of one" in world.run("one").out


@pytest.mark.posix
def test_a_session_inside_a_project_gets_that_banner_and_the_active_project_can_disagree(world):
    one = with_script(world, "one")
    two = with_script(world, "two")
    world.queue("one\tx", "two\tx")
    world.run("wrap", "all about two")
    assert "DISAGREES" not in world.run("active", one).out
    assert "ACTIVE PROJECT DISAGREES: the pointer says one, but the last wrap was about two" in world.run("active").out
    for out in (context(world.hook("SessionStart-startup", cwd=two / "scripts")), world.run("active", cwd=two).out):
        assert "status of two" in out
        assert "status of one" not in out
        assert "DISAGREES" not in out
    assert "ACTIVE" not in context(world.hook("SessionStart-startup", cwd=world.repo("plain")))


@pytest.mark.posix
@pytest.mark.parametrize(
    ("script", "said"), [("echo began; sleep 600", "stopped after 1 s"), ("yes | head -c 999999", "cut at 64 KiB")]
)
def test_a_script_has_limits(world, script, said):
    repo = with_script(world, "one", script)
    assert said in world.run("active", repo, env={"MINDFORGE_STATUS_TIMEOUT": "1"}).out
    assert "</session-briefing>" in context(
        world.hook("SessionStart-startup", cwd=repo, env={"MINDFORGE_STATUS_TIMEOUT": "1"})
    )


def test_a_board_and_its_summary(world):
    todo = (
        "# Launch\n- [X] early\n## Build\n- [x] one\n### Part\n- [ ] two\n    detail\n## Notes\n## Ship\n- [ ] three\n"
    )
    repo = world.repo("one", files={"TODO.md": todo, ".board": "https://board.example/1\n"})
    lines = world.run("active", repo).out.splitlines()
    assert lines[3].startswith("BOARD https://board.example/1 (open it")
    assert lines[4:] == [
        "Launch",
        "2 of 4 steps done",
        "  ✅ Now  1/1",
        "  🔄 Build  1/2",
        "  ⬜ Ship  0/1",
        "NEXT",
        "  - two",
    ]
    assert "BOARD" in world.run("one").out
    assert world.run("active", "--plain").out.isascii()


@pytest.fixture
def hazardous(world):
    files = {
        "README.md": "x\n> - **HAZARD:** never migrate twice\nnot a HAZARD: here\nhazard: no\n",
        ".gitignore": "built/\n",
    }
    repo = world.repo("one", files={**files, "node_modules/a/x.md": "HAZARD: vendored"})
    world.write(repo / "docs/new note.md", "**HAZARD**: the cache lies\r\n")
    world.write(repo / "built/x.md", "HAZARD: ignored")


def test_hazards(world, hazardous):
    found = ["README.md:2:> - **HAZARD:** never migrate twice", "docs/new note.md:1:**HAZARD**: the cache lies"]
    assert world.run("hazards", "ONE").out.splitlines() == found
    assert world.run("hazards", "one", "DOCS", "cache").out.splitlines() == found[1:]
    assert world.run("hazards", "one", "docs", "twice").out.endswith("Programs/one for: docs twice\n")
    assert world.run("hazards").code == world.run("hazards", "two").code == 2
    assert f"Hazards\n  {found[0]}" in world.run("one").out


@pytest.mark.anyio
async def test_the_detail_shows_hazards_and_no_refresh_runs_the_script(world, hazardous):
    world.write(world.root / "one/scripts/status.sh", 'echo all well; echo x >> "$HOME/runs"').chmod(0o755)
    world.queue("one\tfirst")
    async with dashboard(world) as ui:
        assert not (world.home / "runs").exists()
        await ui.press("enter")
        await ui.sees("all well", "the cache lies")
        world.queue("one\tsecond")
        await ui.sees("queue: second")
    assert (world.home / "runs").read_text() == "x\n"


@pytest.mark.posix
def test_a_written_no_wins(world):
    repo = with_script(world, "one")
    world.queue("one\tx")
    world.write(world.state / "trusted.txt", f"No\t{repo}\n")
    assert "was not run" in world.run("one").out
