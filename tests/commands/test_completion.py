"""The generated scripts, in the real shells."""

import shutil
import subprocess

import pytest

CASES = {
    "sugg": "suggestions",
    "rules pro": "promote",
    "rules add --deny-c": "--deny-command",
    "rules add name text --guard w": "watch",
    "brain list-": "list-pages",
    "history forget --se": "--session",
    "hooks --agent cop": "copilot",
    "statusline --ins": "--install",
    "completion z": "zsh",
}
BASH = """
source "$1"
shift
function=$(complete -p mindforge | sed 's/.*-F \\([^ ]*\\).*/\\1/')
for typed in "$@"; do
  COMP_WORDS=(mindforge $typed)
  COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
  $function
  echo "${COMPREPLY[*]}"
done
"""
FISH = "source $argv[1]; for typed in $argv[2..]; complete -C \"mindforge $typed\" | cut -f1 | string join ' '; end"


@pytest.mark.posix
@pytest.mark.parametrize(("shell", "driver"), [("bash", [BASH, "bash"]), ("fish", [FISH])], ids=["bash", "fish"])
def test_commands_verbs_flags_and_values_complete(world, shell, driver):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    script = world.write("completion", world.run("completion", shell).out)
    done = subprocess.run([shell, "-c", *driver, script, *CASES], capture_output=True, text=True)
    assert dict(zip(CASES, done.stdout.splitlines(), strict=True)) == CASES


def test_it_runs_no_command_and_writes_nothing(world):
    result = world.run("completion", "zsh")
    assert result.out.startswith("#compdef mindforge")
    assert result.err == ""
    assert not world.state.exists()


def test_an_unknown_shell_is_refused(world):
    result = world.run("completion", "csh")
    assert result.code == 2
    assert "bash" in result.err
