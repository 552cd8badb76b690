"""Guards and requirements as the person meets them: in `rules`, `status`, the drift report and the dashboard."""

import pytest
from chat import Chat
from driving import dashboard
from world import HOUR, MINUTE

EVERY_KEY = (
    'projects: [shop]\nguard: ask\nrequire: [[pytest, tox], "ruff check"]\n'
    'require_edit: [CHANGELOG.md]\nafter: ["src/**"]\nbefore: [git push, stop]'
)
EVERY_VALUE = {
    "projects": ["shop"],
    "guard": "ask",
    "require": [["pytest", "tox"], "ruff check"],
    "require_edit": ["CHANGELOG.md"],
    "after": ["src/**"],
    "before": ["git push", "stop"],
}


@pytest.fixture
def shop(world):
    return world.repo("shop", remote=False)


def listed(world, cwd):
    return world.run("rules", "--json", cwd=cwd).json


def new_keys(world, cwd):
    (rule,) = listed(world, cwd)["rules"]
    return {key: rule[key] for key in EVERY_VALUE}


def outcomes(world, cwd, *options):
    return [each["outcome"] for each in world.run("rules", "test", "--json", *options, cwd=cwd).json["guards"]]


def is_refused(world, folder, command):
    reply = world.hook("PreToolUse-Bash", cwd=str(folder), tool_input={"command": command})
    return reply.get("hookSpecificOutput", {}).get("permissionDecision") == "deny"


def test_add_takes_every_key_and_list_shows_it_from_elsewhere(world, shop):
    options = ["--projects", "shop", "--guard", "ask", "--require", "pytest or tox", "--require", "ruff check"]
    options += ["--require-edit", "CHANGELOG.md", "--after", "src/**", "--before", "git push", "--before", "stop"]
    assert world.run("rules", "add", "tests", "Test.", *options, cwd=shop).err == ""
    assert new_keys(world, shop) == EVERY_VALUE
    assert listed(world, world.home)["rules"] == []
    assert "Only in other projects\n  tests" in world.run("rules").out
    assert world.run("rules", "edit", "tests", env={"VISUAL": "true"}).code == 0


def test_an_or_inside_quotes_is_no_alternative(world, shop):
    world.run("rules", "add", "tests", "Test.", "--require", 'pytest -k "a or b"')
    assert new_keys(world, shop)["require"] == ['pytest -k "a or b"']


def test_promote_changes_a_guard_without_moving_it_into_l0(world, shop):
    world.rule("npm", "deny_commands: [npm]\nguard: watch\nprojects: [shop]")
    assert world.run("rules", "promote", "npm", "--guard", "refuse", "--everywhere").code == 0
    (rule,) = listed(world, world.home)["rules"]
    assert rule["guard"] == "refuse"
    assert not rule["always"]


def test_an_unknown_project_is_reported_by_file_and_key(world, shop):
    added = world.run("rules", "add", "npm", "Use pnpm.", "--always", "--projects", "shopp", cwd=shop)
    assert "did you mean shop?" in added.err
    for command in ("rules", "status", "rot"):
        assert "npm.md: projects: shopp names no known project" in world.run(command, cwd=shop).out


def test_a_dry_run_plays_a_requirement_through(world, shop):
    world.rule("tests", "require: [pytest]\nbefore: [git commit, stop]")
    edit = ("--path", "a.py")
    stories = {
        edit: ["due"],
        ("--path", "README.md"): ["not due"],
        ("--command", "git commit"): ["requires"],
        (*edit, "--command", "pytest && git commit"): ["due", "met"],
        (*edit, "--command", "pytest; git commit"): ["due", "refused"],
        (*edit, "--command", "pytest", "--command", "git commit"): ["due", "met"],
        (*edit, "--reply", "Done."): ["due", "refused"],
    }
    assert {options: outcomes(world, shop, *options) for options in stories} == stories


def test_a_dry_run_calls_refused_only_what_is_stopped(world, shop):
    for mode in ("ask", "watch", "refuse"):
        world.rule(mode, f"deny_commands: [{mode}-it]\nguard: {mode}")
    assert outcomes(world, shop, "--command", "ask-it; watch-it") == ["asks", "watched"]
    assert outcomes(world, shop, "--command", "ask-it; refuse-it") == ["refused", "refused"]
    world.run("rules", "pause", "refuse")
    tried = world.run("rules", "test", "--json", "--command", "refuse-it; watch-it").json
    assert [each["outcome"] for each in tried["guards"]] == ["paused", "watched"]
    assert tried["refused"] == []


def test_a_pause_is_shown_while_it_lasts(world, shop):
    world.set_time("2026-03-04 09:00")
    world.rule("npm", "deny_commands: [npm]")
    ends = {
        (): "10:00",
        ("30m",): "09:30",
        ("1d",): "2026-03-05 09:00",
        ("--for", "2h"): "11:00",
        ("45", "min"): "09:45",
    }
    for words, end in ends.items():
        world.wait(1)
        assert f"paused until {end}" in world.run("rules", "pause", "npm", *words).out
    assert "paused until 09:45" in world.run("rules").out
    assert "npm: paused until 09:45" in world.run("status").out
    assert not is_refused(world, shop, "npm i")
    world.wait(46 * MINUTE)
    assert is_refused(world, shop, "npm i")
    assert "paused" not in world.run("rules").out


def test_a_pause_that_cannot_be_made_changes_nothing(world, shop):
    world.rule("npm", "deny_commands: [npm]")
    world.rule("words", "always: true")
    for words in ("", "nope", "words", "npm soon", "npm 30", "npm 0m", "npm 999d", "npm 1h --for 2h", "npm --for="):
        assert world.run("rules", "pause", *words.split()).code == 2, words
    assert "only a person pauses" in world.run("rules", "pause", "npm", env={"CLAUDECODE": "1"}).err
    assert is_refused(world, shop, "npm i")


def test_a_projects_pause_holds_in_all_its_worktrees(world, shop):
    world.commit(shop, files={".mindforge/rules/npm.md": "---\ndeny_commands: [npm]\n---\nUse pnpm.\n"})
    first = world.home / "first"
    later = world.home / "later"
    world.git(shop, "worktree", "add", "-q", str(first))
    world.run("rules", "pause", "npm", cwd=first)
    world.git(shop, "worktree", "add", "-q", str(later))
    assert [is_refused(world, tree, "npm i") for tree in (shop, first, later)] == [False] * 3
    world.run("rules", "resume", "npm", cwd=later)
    assert [is_refused(world, tree, "npm i") for tree in (shop, first, later)] == [True] * 3


def test_orders_of_different_projects_do_not_add_up(world, shop):
    blog = world.repo("blog", remote=False)
    world.write(world.state / "always.txt", "".join(f"Order {number}.\n" for number in range(9)))

    def add(name, *options):
        return world.run("rules", "add", name, f"Text of {name}.", "--always", *options).code

    assert add("a", "--projects", "shop") == 0
    assert add("b", "--projects", blog) == 0
    assert "standing orders" not in world.run("rot").out
    assert add("c", "--projects", "blog") == 1
    assert add("d") == 1
    world.rule("e", "triggers: [word]\nprojects: [shop]")
    assert "b holds only in" in world.run("rules", "promote", "e", "--demote", "b").err
    world.rule("f", "always: true\nprojects: [shop]")
    assert "11 standing orders, over its budget of 10 (in shop)" in world.run("rot").out


def test_rules_that_never_meet_are_no_copies(world, shop):
    text = "Always install the packages with pnpm and its lockfile."
    world.rule("a", "always: true\nprojects: [shop]", text)
    world.rule("b", "always: true\nprojects: [blog]", text)
    assert "repeats" not in world.run("rot").out
    world.rule("b", "always: true", text)
    assert "repeats" in world.run("rot").out


@pytest.mark.parametrize(("options", "projects"), [((), ["shop", "blog"]), (("--everywhere",), [])])
def test_a_rule_holds_where_its_corrections_were_made(world, shop, options, projects):
    for repo in (shop, world.repo("blog", remote=False)):
        Chat(world, repo, repo.name).say("I told you to use pnpm for packages")
        world.wait(HOUR)
    (candidate,) = world.run("drift", "--report", "--json").json["candidates"]
    assert world.run("rules", "promote", candidate["id"], *options).code == 0
    assert new_keys(world, shop)["projects"] == projects


def test_a_watched_catch_is_no_refusal(world, shop):
    world.rule("npm", "deny_commands: [npm]\nguard: watch")
    assert not is_refused(world, shop, "npm i")
    report = world.run("drift", "--report").out
    assert "1 watched slip" in report
    assert "refusal" not in report


def test_a_kept_guard_is_marked(world, shop):
    world.run("rules", "add", "npm", "Use pnpm.", "--deny-command", "npm")
    world.rule("npm", "deny_commands: [npm")
    assert "[file broken, guard kept]" in world.run("rules").out


@pytest.mark.anyio
async def test_the_dialog_keeps_every_key_and_z_pauses(world, shop):
    path = world.rule("tests", EVERY_KEY, "Old.")
    async with dashboard(world, (60, 24)) as ui:
        await ui.press("t", "t")
        await ui.sees("► tests")
        await ui.press("n")
        await ui.sees("Only in these projects")
        await ui.type("New. ")
        await ui.press(*["tab"] * 9)
        await ui.type(", mypy or pyright")
        await ui.press("ctrl+s")
        await ui.sees("Saved tests")
        await ui.press("z")
        await ui.sees("For how long?")
        await ui.press("enter")
        await ui.sees("tests  paused until", "Resume")
        await ui.press("z")
        await ui.sees("is on again")
    assert "New." in path.read_text()
    assert new_keys(world, shop) == {**EVERY_VALUE, "require": [*EVERY_VALUE["require"], ["mypy", "pyright"]]}


def test_a_rule_for_one_project_is_not_called_global(world):
    world.repo("shop")
    world.rule("short", "always: true\nprojects: [shop]")
    assert "only in shop  (your own" in world.run("rules").out
