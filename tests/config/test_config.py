import subprocess

import pytest

from mindforge_tui.config.shell_config import parse

OLD = ".config/mindforge/config"
NEW = ".config/mindforge/config.toml"


def test_each_layer_beats_the_one_below(world, monkeypatch):
    repo = world.repo("one", remote=False)
    layers = [
        lambda: world.write(OLD, "MINDFORGE_LOG_ROWS=1"),
        lambda: world.write(NEW, "log_rows = 2"),
        lambda: world.write(repo / ".mindforge/config.toml", "log_rows = 3"),
        lambda: world.write(repo / ".mindforge/config.local.toml", "log_rows = 4"),
        lambda: monkeypatch.setenv("MINDFORGE_LOG_ROWS", "5"),
    ]
    for expected, add in enumerate(layers, 1):
        add()
        assert world.config(repo).settings.log_rows == expected


def test_an_empty_variable_cancels_the_config(world, monkeypatch):
    world.write(OLD, "MINDFORGE_VAULT=~/vault")
    monkeypatch.setenv("MINDFORGE_VAULT", "")
    assert world.config().settings.vault is None


def test_a_cloned_repo_cannot_set_an_address_or_a_path(world, monkeypatch):
    monkeypatch.delenv("MINDFORGE_GITHUB_API")
    repo = world.repo("one", remote=False)
    world.write(repo / ".mindforge/config.toml", 'github_api = "http://127.0.0.1:1"\nstate = "/x"\nalways_max = 0')
    config = world.config(repo)
    assert (config.settings.github_api, config.state) == ("https://api.github.com", world.state)
    assert len(config.problems) == 3
    assert "only your own config.toml" in config.problems[0].what


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        (NEW, "log_row = 3", "config.toml: unknown setting log_row; did you mean log_rows?"),
        (NEW, 'log_rows = "many"', "config.toml: log_rows should be a whole number, not 'many'"),
        (NEW, 'vault = "C:\\temp"', "config.toml: vault should be a path (in single quotes"),
        (NEW, "\nprojects = [", "config.toml: ignored, as it is not valid TOML"),
        (OLD, "MINDFORGE_ALWAYS_MAX=lots", "config: MINDFORGE_ALWAYS_MAX should be a whole number"),
        (OLD, "\nMINDFORGE_VAULT=$(touch ran)", "config:2: line skipped: the value needs a shell"),
        (OLD, "MINDFORGE_PROJECTS=~/Side Projects", "config:1: line skipped: a value with a space needs quotes"),
    ],
)
def test_a_mistake_is_named_with_its_file(world, file, text, said):
    world.write(file, text)
    assert said in world.run("brief").out
    assert not (world.home / "ran").exists()


def test_nothing_inside_a_shell_block_is_applied():
    text = 'if [ "$HOSTNAME" = laptop ]; then\n  A=1\nelse\n  A=2\nfi\nB=3\n'
    values, skipped = parse(text, {})
    assert values == {"B": "3"}
    assert [line for line, _ in skipped] == [1]


@pytest.mark.posix
@pytest.mark.parametrize(
    "text",
    [
        "V=plain # comment",
        "V=a#b",
        "export V='single $HOME'",
        'V="double $HOME/x ${HOME}y \\$z \\q"',
        "V=~/a:~/b",
        'V="~/quoted"',
        'V="${UNSET:-$HOME/a b}"',
        "V=${UNSET:-~/x}",
        'E=; V="${E-kept}${E:-used}"',
        "A=1; V=$A$A",
        "V=one\\ two",
        "V=a\\\nb",
        ': "${V:=by colon}"',
        "V=a\nV+=b\nexport V",
    ],
)
def test_the_parser_agrees_with_bash(text):
    env = {"HOME": "/home/user"}
    done = subprocess.run(["/bin/bash", "-c", f'{text}\nprintf %s "$V"'], env=env, capture_output=True, text=True)
    values, skipped = parse(text, env)
    assert (values["V"], skipped) == (done.stdout, [])


def test_the_state_variable_moves_everything(world):
    world.commit(world.repo("one"))
    env = {"MINDFORGE_STATE": str(world.home / "moved")}
    for args in (["session-start"], ["wip", "x"], ["wrap", "x"], ["brief"]):
        assert world.run(*args, env=env).code == 0
    assert not (world.home / ".claude").exists()
    assert (world.home / "moved/mindforge.db").exists()


def test_a_command_that_writes_warns_of_a_config_that_was_ignored(world):
    world.write(NEW, 'state = "~/mine"\nlog_rows = ')
    assert "not valid TOML" in world.run("drift", "x").err


def test_a_path_with_an_accent_in_a_file_saved_as_windows_text(world):
    world.write(".config/mindforge/config.toml", 'projects = ["~/Büro"]\n'.encode("cp1252"))
    config = world.config()
    assert config.problems == ()
    assert config.settings.projects == (world.home / "Büro",)
