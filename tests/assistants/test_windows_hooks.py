"""On Windows, Codex, Gemini CLI and Copilot CLI give a hook's command to PowerShell."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from world import recorded

from mindforge_tui.assistants import hook_table_setup
from mindforge_tui.assistants.hook_entries import does_more, our_call
from mindforge_tui.system.program import powershell_command

POWERSHELL = shutil.which("powershell") or shutil.which("pwsh")
AWKWARD = "Ann O'Neil’s $x `y #1"


def test_the_command_is_spelled_for_powershell_and_known_again():
    program = rf"C:\Users\{AWKWARD}\mindforge.exe".replace("$x `y", "& y")
    hook = {"type": "command", "command": powershell_command([program, "hook", "codex"]) + "; exit 0"}
    assert hook["command"] == r"& 'C:\Users\Ann O''Neil’’s & y #1\mindforge.exe' hook codex; exit 0"
    assert our_call(hook) == (program, "hook", "codex")
    assert not does_more(hook)
    assert does_more({**hook, "command": hook["command"].replace("; exit 0", "; backup; exit 0")})


@pytest.mark.parametrize("assistant", ["codex", "gemini", "copilot"])
def test_an_entry_for_sh_is_not_healthy_there_and_is_replaced(world, monkeypatch, assistant):
    def hooks(*options):
        return world.run("hooks", "--agent", assistant, *options)

    monkeypatch.setattr(hook_table_setup, "WINDOWS", False)
    hooks("--install", "--yes")
    monkeypatch.setattr(hook_table_setup, "WINDOWS", True)
    assert "NOT INSTALLED" in hooks().out
    hooks("--install", "--yes")
    assert "NOT INSTALLED" not in hooks().out
    (file,) = world.home.glob(f".{assistant}/**/*.json")
    assert json.loads(file.read_text())["hooks"] == hooks("--print", "--windows").json["hooks"]


@pytest.mark.skipif(not POWERSHELL, reason="needs PowerShell")
def test_powershell_runs_it_from_an_awkward_folder_and_it_is_harmless_once_gone(world):
    folder = world.home / AWKWARD
    folder.mkdir()
    program = Path(shutil.copy(shutil.which("mindforge", path=Path(sys.executable).parent), folder))
    printed = subprocess.check_output([program, "hooks", "--print", "--windows", "--agent", "gemini"])
    (hook,) = json.loads(printed)["hooks"]["BeforeAgent"][0]["hooks"]
    world.rule("tides", "triggers: [潮汐]", "Say 満潮.")

    def fire():
        payload = {**recorded("gemini", "BeforeAgent"), "cwd": str(world.home), "prompt": "潮汐"}
        command = [POWERSHELL, "-NoProfile", "-NonInteractive", "-Command", hook["command"]]
        env = {**world.config().env, "POWERSHELL_TELEMETRY_OPTOUT": "1"}
        sent = json.dumps(payload, ensure_ascii=False).encode()
        return subprocess.run(command, input=sent, env=env, capture_output=True, check=True).stdout

    assert "Say 満潮." in json.loads(fire())["hookSpecificOutput"]["additionalContext"]
    program.unlink()
    assert fire() == b""
