"""Written lines that history shows being broken, and the guards that sentences ask for."""

import pytest
from driving import dashboard
from test_repeats import offered, riding, typed
from transcripts import ClaudeTranscript
from world import DAY

from mindforge_tui.rules.rule import Rule
from mindforge_tui.suggestions.demands import demands_in

pytestmark = pytest.mark.usefixtures("no_history_job")

CHECKLIST = "# Shop\n\n## Before every commit\n\n```sh\nmake fmt\nmake lint  # quick\npytest -q\n```\n"
TESTS = "Always run `pytest` before committing.\n"
PNPM = "Use pnpm, never npm.\n"

READ = {
    CHECKLIST: "requires make lint and pytest before git commit",
    "Before you push:\n- `cargo fmt`\n- `cargo clippy`\n- `cargo test` if you changed Rust": (
        "requires cargo clippy before git push"
    ),
    "## Before a PR\n```\nmake check\n# or just\nmake lint\n```": "requires make check before gh pr create",
    "## Definition of done\n1. `go vet` is clean.\n2. Skip `make test-all`.": (
        "requires go vet before the end of a turn"
    ),
    "- Before committing:\n  - `tox`\n- To lint: `ruff check`": "requires tox before git commit",
    TESTS: "requires pytest before git commit",
    "run npm test before you commit": "requires npm test before git commit",
    "Never commit without running `tox`.": "requires tox before git commit",
    "- **Run `mypy` after each change.**": "requires mypy before the end of a turn",
    "Update CHANGELOG.md with each change.": "requires an edit of CHANGELOG.md before git commit",
    PNPM: "refuses npm",
    "Use `bun` instead of `npm` or `yarn`.": "refuses npm, refuses yarn",
    "Never `git push --force`.": "refuses git push --force",
    "Use `uv run pytest`, not bare `pytest`.": "refuses pytest, refuses !uv run pytest",
}
LEFT_ALONE = [
    "Never use `any`.",
    "Don't use `print()`.",
    "Run `ruff format` before committing.",
    "Run `make test` before committing changes to the parser.",
    "If you touch the API, run `pytest` before committing.",
    "Do not run `pytest` before each commit.",
    "A hook runs `pytest` before each commit.",
    "Never run `git stash` in a shared checkout.",
    "Never run `git stash`\nin a shared checkout.",
    "In CI, never use `npm install`.",
    "Rewind does not use `git reset`.",
    "```\nNever use npm.\n```",
    "<!-- Never use npm. -->",
    "## Commands\n```\npytest\n```",
    "## When releasing\n- Run `tox` before you push.",
]


@pytest.mark.parametrize("text", READ)
def test_what_a_line_demands(text):
    (demand,) = demands_in(text)
    assert demand.held_by(Rule("", "", "global", "")).when == READ[text]


@pytest.mark.parametrize("text", LEFT_ALONE)
def test_what_no_guard_could_hold_is_left_alone(text):
    assert list(demands_in(text)) == []


def shop(world, text, name="shop"):
    return world.repo(name, remote=False, files={"CLAUDE.md": text})


def worked(world, repo, *commands, days=(1, 2), failing=""):
    for day in days:
        chat = ClaudeTranscript(world, repo, ago=day * DAY).say("go on").edit("a.py")
        for command in commands:
            chat.run(command, code=int(command == failing))
        chat.reply("Done.")


def broken(world):
    return [item for item in offered(world) if item["kind"] == "broken"]


def test_a_skipped_checklist_becomes_a_requirement(world):
    repo = shop(world, CHECKLIST)
    worked(world, repo, "pytest", "git commit -m half")
    worked(world, repo, "make lint && pytest", "git commit -m whole", days=[3])
    (item,) = broken(world)
    assert item["source"] == "CLAUDE.md:3"
    assert item["warning"] is None
    assert [each["text"] for each in item["evidence"]] == ["git commit -m half"] * 2
    assert world.run("suggestions", "show", item["id"]).out.count("git commit -m half") == 2
    world.run("suggestions", "accept", item["id"])
    assert "refused" in world.run("rules", "test", "--path", "a.py", "--command", "git commit", cwd=repo).out
    assert broken(world) == []


def test_only_what_came_after_the_line_counts_and_once_is_not_enough(world):
    repo = shop(world, "# Shop\n")
    world.commit(repo, files={"CLAUDE.md": f"# Shop\n{PNPM}"}, ago=5 * DAY)
    world.commit(repo, files={"CLAUDE.md": f"# The shop\n{PNPM}"})
    worked(world, repo, "npm install", days=[1, 7, 8])
    worked(world, repo, "echo npm install")
    assert broken(world) == []
    worked(world, repo, "npm test", days=[3])
    assert [item["sessions"] for item in broken(world)] == [2]


def test_an_uncommitted_line_counts_from_when_its_file_was_saved(world):
    repo = shop(world, "@docs/tools.md\n")
    worked(world, repo, "npm install")
    world.write(repo / "docs/tools.md", PNPM)
    assert broken(world) == []
    world.write(repo / "docs/tools.md", PNPM, ago=5 * DAY)
    (item,) = broken(world)
    assert item["source"] == "docs/tools.md:1"
    assert "last saved" in item["warning"]


def test_a_global_line_is_not_held_where_the_project_says_otherwise(world):
    world.write(world.home / ".claude/CLAUDE.md", PNPM + TESTS, ago=9 * DAY)
    repo = shop(world, "# Shop\n")
    worked(world, repo, "npm test", "git commit -m x")
    worked(world, shop(world, "Test with `npm test`.\n", "blog"), "npm test")
    (item,) = broken(world)
    assert item["source"] == "~/.claude/CLAUDE.md:1"
    assert item["projects"] == [str(repo)]


def test_a_repo_cannot_have_a_file_outside_it_quoted(world):
    world.write(world.home / "notes.md", PNPM, ago=9 * DAY)
    worked(world, shop(world, "@~/notes.md\n"), "npm test")
    assert broken(world) == []


def test_not_a_line_for_an_assistant_that_never_worked_there(world):
    worked(world, world.repo("shop", remote=False, files={"GEMINI.md": PNPM}), "npm test")
    assert broken(world) == []


def test_not_a_line_that_cannot_be_obeyed(world):
    worked(world, shop(world, PNPM), "pnpm install", "npm install", failing="pnpm install")
    assert broken(world) == []


def test_not_a_line_that_a_rule_guards_nor_one_line_twice(world):
    worked(world, shop(world, "Run `uv run pytest` before you commit.\n" * 2), "git commit -m x")
    assert len(broken(world)) == 1
    world.rule("tests", "require: [pytest]")
    assert broken(world) == []


def test_the_end_of_a_turn_is_held_only_if_most_turns_would_pass(world):
    repo = shop(world, "Run `pytest` after every change.\n")
    worked(world, repo, "git commit -m x")
    assert "`git commit`" in broken(world)[0]["does"]
    worked(world, repo, "pytest", days=[3, 4, 5])
    assert "the end of a turn" in broken(world)[0]["does"]


@pytest.mark.parametrize(
    ("habit", "guard"), [("Use pnpm, not npm.", "npm"), ("Always run `pytest` before you commit.", "pytest")]
)
def test_a_typed_habit_is_always_there_and_has_its_guard(world, habit, guard):
    repo = shop(world, "# Shop\n")
    typed(world, repo, riding([habit] * 3))
    (item,) = offered(world)
    assert item["does"].startswith("In shop, it tells this to every session, and ")
    assert f"`{guard}`" in item["does"]
    world.write(repo / "CLAUDE.md", habit)
    assert offered(world) == []


@pytest.mark.anyio
@pytest.mark.parametrize(("days", "said"), [([1, 2], "would have stopped 2 commits in 2 sessions"), ([], "no history")])
async def test_the_rule_dialog_shows_the_replay_before_saving(world, days, said):
    worked(world, shop(world, "# Shop\n"), "git commit -m x", days=days)
    world.run("history", "import")
    async with dashboard(world, (60, 30)) as ui:
        await ui.press("t", "t")
        await ui.sees("No rules yet")
        await ui.press("a")
        await ui.press(*["tab"] * 10)
        await ui.type("pytest")
        await ui.sees(said)
