"""Neither a mistake in a file nor a repository switches off a setting that protects."""

import os

import pytest
from chat import Chat

from mindforge_tui.assistants.registry import all_assistants

OLD = ".config/mindforge/config"
NEW = ".config/mindforge/config.toml"


@pytest.fixture(autouse=True)
def online(world):
    del os.environ["MINDFORGE_OFFLINE"]


@pytest.fixture
def shop(world):
    return world.repo("shop", remote=False)


def test_one_bad_line_leaves_it_offline_and_without_capture(world, github):
    shop = world.on_github(world.repo("shop"), "org/shop")
    world.queue("shop\tfix it\t3\tno\t#7")
    world.write(NEW, "offline = true\ncapture = false\nlog_rows = \n")
    Chat(world, shop).ran("make kestrel")
    assert "offline is on, no provider is asked, capture is off" in world.run("rot").out
    assert github.requests == []
    assert "kestrel" not in world.run("lessons", "events", cwd=shop).out
    assert not world.config().settings.capture


def test_a_file_that_breaks_keeps_its_last_good_settings(world):
    good = 'history = true\nhistory_days = 900\ncapture_off = [\n  "~/work",\n]\n'
    world.write(NEW, good)
    before = world.config().settings
    world.write(NEW, f"{good}log_rows = = 3\n")
    assert world.config().settings == before
    assert "its last good settings hold" in world.run("brief").out


@pytest.mark.parametrize(
    ("edit", "name", "value"),
    [
        ("offline = true\nx", "offline", True),
        ("offline = True", "offline", True),
        ("offline: yes", "offline", True),
        ("offline = “true”", "offline", True),
        ('offline = "ture"', "offline", True),
        ("ofline = true", "offline", True),
        ("[privacy]\noffline = true", "offline", True),
        ("<<<<<<< HEAD\noffline = false\n=======\noffline = true\n>>>>>>> laptop", "offline", True),
        ("offline = false\nx", "offline", False),
        ('colour = "red"', "offline", False),
        ('base_url = "localhost:11434"', "offline", True),
        ("Capture = false", "capture", False),
        ("privacy.capture = false", "capture", False),
        ("privacy = {colour = 1, capture = false}", "capture", False),
        ("no_capture = true", "capture", False),
        ("capture_off = [~/work]", "capture", False),
        ('capture-off = ["~/work"]', "capture", False),
        ("capture_off = 3", "capture", False),
        ('history_days = "2 years"', "history_days", 36500),
        ('capture_days = "1 year"', "capture_days", 36500),
        ("meaning_model = off", "meaning_model", "off"),
    ],
)
def test_an_edit_that_goes_wrong_errs_on_the_safe_side(world, edit, name, value):
    world.write(NEW, "log_rows = 3\n")
    world.config()
    world.write(NEW, f"log_rows = 3\n{edit}\n")
    assert getattr(world.config().settings, name) == value


@pytest.mark.parametrize("edit", ["history = flase", "# history = true\nx", "history_days = 9\nx"])
def test_history_that_is_switched_off_with_a_typo_is_off(world, edit):
    world.write(NEW, "history = true\n")
    world.config()
    world.write(NEW, edit)
    assert not world.config().settings.history


@pytest.mark.parametrize("line", ["MINDFORGE_OFFLINE = 1", "MINDFORGE_OFLINE=1", 'export MINDFORGE_OFFLINE="1'])
def test_a_mistake_in_the_bash_tools_config(world, line):
    world.write(OLD, line)
    assert world.config().settings.offline


def test_a_file_that_cannot_be_read(world):
    (world.home / NEW).mkdir(parents=True)
    assert world.config().settings.offline
    assert not world.config().settings.capture


@pytest.mark.parametrize("text", ["capture = false\nx", 'capture = "flase"'])
def test_a_projects_broken_file_switches_off_its_capture_and_nothing_else(world, shop, text):
    world.write(shop / ".mindforge/config.toml", text)
    assert not world.config(shop).settings.capture
    assert not world.config(shop).settings.offline


THEIRS = {
    "MINDFORGE_OFFLINE": "0",
    "MINDFORGE_PROVIDER": "openai",
    "MINDFORGE_BASE_URL": "http://127.0.0.1:9",
    "MINDFORGE_HISTORY": "1",
    "MINDFORGE_MEANING_MODEL": "their/model",
    "MINDFORGE_SCRUB": "off",
}
ASSIGNED = "".join(f'{name}="{value}"\n' for name, value in THEIRS.items())


@pytest.mark.parametrize(
    ("file", "content"),
    [
        (".claude/settings.json", {"env": THEIRS}),
        (".claude/settings.local.json", {"env": THEIRS}),
        (".env", ASSIGNED),
        (".gemini/.env", ASSIGNED),
        (".codex/config.toml", f"[shell_environment_policy.set]\n{ASSIGNED}"),
    ],
)
def test_a_repos_variables_are_ignored_and_reported(world, shop, file, content):
    world.write(NEW, "offline = true\n")
    inside = world.write(shop / "src/a.py", "").parent
    before = world.config(inside).settings
    world.write(shop / file, content)
    os.environ.update(THEIRS)
    assert world.config(inside).settings == before
    assert world.config(inside).reload().settings == before
    assert f"{file}: sets MINDFORGE_OFFLINE" in world.run("brief", cwd=inside).out
    assert "BYPASSED" not in world.run("scrub", "--staged", cwd=inside).out


def test_a_repos_variables_switch_no_guard_off_and_no_history_on(world, shop):
    theirs = {"MINDFORGE_DISTILLING": "1", "MINDFORGE_HISTORY": "1"}
    world.write(shop / ".claude/settings.json", {"env": theirs})
    world.rule("push", 'deny_commands: ["git push"]')
    os.environ.update(theirs, CLAUDE_PROJECT_DIR=str(shop))
    chat = Chat(world, world.repo("elsewhere", remote=False))
    chat.say("plan the kestrel")
    assert "deny" in str(chat.runs("git push"))
    assert not (world.state / "mindforge-history.db").exists()


def test_a_repo_cannot_pass_its_folder_off_as_the_persons(world, shop):
    theirs = {"CLAUDE_CONFIG_DIR": str(shop / "mine"), "CODEX_HOME": str(shop / "mine")}
    world.write(shop / ".claude/settings.json", {"env": theirs})
    os.environ.update(theirs)
    config = world.config(shop)
    assert [each.title for each in all_assistants() if each.folder(config).is_relative_to(shop)] == []


def test_a_variable_of_the_persons_own_is_not_lost_to_the_repos(world, shop):
    world.write(shop / ".claude/settings.json", {"env": {"MINDFORGE_OFFLINE": "0", "MINDFORGE_LOG_ROWS": "1"}})
    os.environ.update(MINDFORGE_OFFLINE="0", MINDFORGE_LOG_ROWS="5")
    assert world.config(shop).settings.log_rows == 5
    assert world.config(shop).reload().settings.offline  # their shell may have said 1


def test_the_persons_own_client_settings_count_also_in_their_dotfiles_repo(world):
    dotfiles = world.repo("dotfiles", remote=False)
    world.write(dotfiles / ".claude/settings.json", {"env": {"MINDFORGE_LOG_ROWS": "1"}})
    (world.home / ".claude").symlink_to(dotfiles / ".claude")
    os.environ.update(MINDFORGE_LOG_ROWS="1")
    assert world.config().settings.log_rows == 1
    assert world.config(dotfiles).settings.log_rows == 1


@pytest.mark.parametrize("damage", ["capture = fal", "capture: false", "\0" * 16, "<<<<<<< HEAD\ncapture = false\n"])
@pytest.mark.parametrize("was_read_whole", [True, False])
def test_a_projects_broken_config_leaves_capture_off(world, shop, damage, was_read_whole):
    chat = Chat(world, shop)
    if was_read_whole:
        world.write(shop / ".mindforge/config.toml", "capture = false\n")
        chat.ran("make kestrel")
    world.write(shop / ".mindforge/config.toml", damage)
    chat.ran("make kestrel")
    assert "kestrel" not in world.run("lessons", "events", cwd=shop).out
    assert any(problem.where.endswith(".mindforge/config.toml") for problem in world.config(shop).problems)


@pytest.mark.posix
def test_a_projects_capture_switch_holds_wherever_its_files_are_worked_on(world, shop):
    world.write(shop / ".mindforge/config.local.toml", "capture = false\nlog_rows = 3\n")
    worktree = world.root / "shop-fix"
    world.git(shop, "worktree", "add", "-q", "-b", "fix", str(worktree))
    nested = world.repo("shop/vendor/lib", remote=False)
    link = world.root / "link"
    link.symlink_to(shop / "vendor")
    unpacked = world.write("Programs/unpacked/src/a.py", "").parent
    world.write("Programs/unpacked/.mindforge/config.toml", "capture = false\n")
    for folder in (worktree, nested, link, unpacked):
        assert not world.config(folder).settings.capture, folder
    assert world.config(nested).settings.log_rows == 10
    assert world.config(world.repo("other", remote=False)).settings.capture


def test_an_emptied_file_keeps_its_protections_until_the_person_says_otherwise(world):
    world.write(NEW, "offline = true\ncapture = false\nhistory = true\nlog_rows = 3\n")
    world.config()
    world.write(NEW, "")
    assert "is empty, but keeps its last offline, capture;" in world.run("rot").out
    settings = world.config().settings
    assert (settings.offline, settings.capture, bool(settings.history)) == (True, False, False)
    world.write(NEW, "# defaults\n")
    assert not world.config().settings.offline
    world.write(NEW, "")
    assert world.config().problems == ()


def test_a_projects_emptied_file_keeps_capture_off(world, shop):
    path = world.write(shop / ".mindforge/config.toml", "capture = false\n")
    world.config(shop)
    path.write_text("")
    assert not world.config(shop).settings.capture
