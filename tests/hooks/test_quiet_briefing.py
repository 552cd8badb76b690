"""The quiet briefing, and the one line that the person is shown."""

import json
from unittest import mock

import pytest
from conversations import CONVERSATIONS
from world import DAY, HOUR, MINUTE, context

TOKEN = "ghp_" + "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0hJ3kL5"


@pytest.fixture
def shop(world):
    world.write(".claude/settings.json", {})
    assert world.run("hooks", "--install", "--yes", "--agent", "claude").code == 0
    return world.repo("shop")


def start(world, folder, session="s", client="claude", source="startup", **env):
    chat = CONVERSATIONS[client](world, folder, session)
    chat.env.update(env)
    return chat.exchange(chat.payload("SessionStart", {"source": source}))


def notice(world, folder, session, **options):
    return start(world, folder, session, **options).get("systemMessage", "")


def test_on_a_well_kept_machine_it_is_a_few_lines_and_the_person_sees_nothing(world, shop):
    reply = start(world, shop)
    lines = context(reply).splitlines()
    assert "systemMessage" not in reply
    assert lines[0] == "<session-briefing>"
    assert lines[-1] == "</session-briefing>"
    assert len(lines) == 6
    for command in ("wip", "recall", "note", "wrap"):
        assert f"`mindforge {command} " in lines[-2]


def test_it_names_no_other_project_and_no_finding(world, shop):
    atlas = world.repo("atlas", files={"TODO.md": "- [ ] legend\n", ".board": "http://board\n"})
    world.commit(atlas, "the legend", ago=3 * DAY)
    world.commit(shop, "add the cart", {"CLAUDE.md": "See `src/gone/away.py`.\n", "src/a.py": ""})
    world.run("active", atlas)
    start(world, atlas, "there")
    world.run("wip", "half a legend", session="there", cwd=atlas)
    start(world, shop, "beside")
    world.run("wip", "the cart test is red", session="beside", cwd=shop)
    world.run("queue", "set", "shop", "take payments")
    world.write(shop / "README.md", "aside")
    world.git(shop, "stash")
    text = context(start(world, shop))
    assert "1 stash" in text
    for said in ("add the cart", "unpushed: 1 commit on main", "cart test is red", "next: take payments", "also open"):
        assert said in text
    for unsaid in ("atlas", "legend", "away.py", "R13", "L0", "INSTRUCTION"):
        assert unsaid not in text
    assert len(text) < 2000
    overview = context(start(world, world.home, "outside"))
    assert "atlas" in overview
    assert "shop · take payments" in overview


def test_a_worktree_gets_its_own_branch_and_the_main_tree_what_it_is_behind(world, shop):
    tree = world.home / "trees" / "cart"
    world.git(shop, "worktree", "add", "-q", "-b", "cart", str(tree))
    world.commit(tree, "new rules", {"CLAUDE.md": "Use tabs.\n"})
    world.git(tree, "push", "-q", "origin", "cart:main")
    in_tree = context(start(world, tree, "a"))
    in_main = context(start(world, shop, "b"))
    assert 'branch: cart · last commit "new rules"' in in_tree
    assert "behind" not in in_tree
    assert 'branch: main · last commit "start"' in in_main
    assert "1 commit behind origin/main, as last fetched; CLAUDE.md changed there" in in_main


def test_without_history_it_has_this_projects_last_wrap(world, shop):
    atlas = world.repo("atlas")
    for session, repo, focus in (("a", shop, "the cart"), ("b", atlas, "a map for the shop")):
        start(world, repo, session)
        world.wait(HOUR)
        world.run("wrap", focus, session=session, cwd=repo)
        CONVERSATIONS["claude"](world, repo, session).end()
    text = context(start(world, shop))
    assert "wrapped as: the cart" in text
    assert "a map" not in text


def test_what_stands_is_told_once_even_if_it_is_rebased(world, shop):
    world.commit(shop, ago=2 * DAY)
    assert "shop has 1 unpushed commit (since 2 days ago)" in notice(world, shop, "a")
    assert notice(world, shop, "beside") == ""
    world.wait(DAY)
    world.git(shop, "commit", "--amend", "--no-edit")
    world.wait(DAY)
    assert notice(world, shop, "later") == ""


def test_what_init_named_is_not_told_again(world, shop):
    world.commit(shop, ago=2 * DAY)
    assert "Unpushed: 1 commit in shop" in world.run("init", "--yes").out
    for session in ("a", "b"):
        world.wait(DAY)
        assert notice(world, shop, session) == ""


def test_work_that_comes_and_goes_is_told_again_only_on_another_day(world, shop):
    world.commit(shop, "one", ago=DAY)
    assert notice(world, shop, "a")
    world.git(shop, "push", "-q")
    assert notice(world, shop, "b") == ""
    world.wait(HOUR)
    world.commit(shop, "two")
    assert notice(world, shop, "c") == ""
    world.wait(DAY)
    assert "1 unpushed" in notice(world, shop, "d")


def test_what_a_session_has_just_committed_is_no_news(world, shop):
    chat = CONVERSATIONS["claude"](world, shop, "a")
    chat.start()
    world.wait(10 * MINUTE)
    world.commit(shop)
    world.wait(10 * MINUTE)
    chat.say("thanks")
    chat.end()
    assert notice(world, shop, "b", source="clear") == ""


def test_another_projects_work_waits_a_day_and_its_secret_does_not(world, shop):
    atlas = world.repo("atlas")
    world.commit(atlas, files={"CLAUDE.md": f"Use {TOKEN}\n"})
    reply = start(world, shop, "a")
    assert "atlas/CLAUDE.md:1 holds a secret" in reply["systemMessage"]
    assert "unpushed" not in reply["systemMessage"]
    assert "atlas" not in context(reply)
    assert TOKEN not in json.dumps(reply)
    world.wait(DAY + HOUR)
    later = notice(world, shop, "b")
    assert "atlas has 1 unpushed" in later
    assert "secret" not in later


def test_a_check_that_could_not_look_is_left_to_rot(world, shop):
    atlas = world.repo("atlas")
    (atlas / ".git/index").write_text("torn")
    for day in ("a", "b", "c"):
        assert notice(world, shop, day) == ""
        world.wait(DAY)
    assert "atlas cannot be read" in world.run("rot").out


@pytest.mark.parametrize(
    "options",
    [
        {"client": "copilot"},
        {"client": "opencode"},
        {"client": "gemini", "source": "clear"},
        {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"},
    ],
)
def test_where_no_notice_shows_it_is_not_counted_as_told(world, shop, options):
    world.commit(shop, ago=2 * DAY)
    assert notice(world, shop, "a", **options) == ""
    assert "unpushed" in notice(world, shop, "b")


def test_a_reply_that_was_not_written_told_nobody(world, shop):
    world.commit(shop, ago=2 * DAY)
    with mock.patch("mindforge_tui.hooks.run._send", side_effect=BrokenPipeError):
        assert start(world, shop, "a") == {}
    world.wait(MINUTE)
    assert "unpushed" in notice(world, shop, "b")


def test_a_guard_that_is_off_is_told_once_each_time_that_it_breaks(world, shop):
    for attempt in ("a", "b"):
        world.rule("push", 'deny_comands: ["git push -f"]')
        assert "deny_comands" in notice(world, shop, attempt)
        assert notice(world, shop, f"{attempt}-again") == ""
        world.wait(DAY)
        world.rule("push", "triggers: [push]")
        assert notice(world, shop, f"{attempt}-mended") == ""


def test_git_runs_in_other_repos_only_now_and_then(world, shop):
    world.repo("atlas")
    start(world, shop, "a")
    world.program("git", f'echo "$PWD $*" >> {world.home}/calls; exec /usr/bin/git "$@"')
    start(world, shop, "b")
    assert "atlas" not in (world.home / "calls").read_text()
    world.wait(5 * HOUR)
    start(world, shop, "c")
    assert "atlas" in (world.home / "calls").read_text()


def test_the_recital_is_a_setting_away_and_reworded_phrases_still_hold(world, shop):
    world.commit(shop, ago=2 * DAY)
    world.write(".config/mindforge/phrases.toml", 'instruction = "Lies das."\n')
    recited = start(world, shop, "a", MINDFORGE_BRIEFING="recite")
    assert "INSTRUCTION: Lies das." in context(recited)
    assert "systemMessage" not in recited
    assert "Lies das." in context(start(world, shop, "b"))


def test_a_secret_in_one_clients_global_file_does_not_reach_another(world, shop):
    world.write(".claude/CLAUDE.md", f"Keep answers short.\nGitHub: {TOKEN}\n")
    text = context(start(world, shop, client="codex"))
    assert "Keep answers short." in text
    assert TOKEN not in text
