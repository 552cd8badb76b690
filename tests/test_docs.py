"""The manual cannot fall behind the program."""

import re
import tomllib
from pathlib import Path

import pytest

from mindforge_tui.commands.overview import COMMANDS
from mindforge_tui.config.settings import Settings
from mindforge_tui.rot.checks import TITLES

ROOT = Path(__file__).parent.parent


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_in_the_manual(world, command):
    rows = "\n".join(row for row in page("commands.md").splitlines() if re.search(rf"^\|[^|]*`{command}[` ]", row))
    options = set(re.findall(r"^  (--[a-z-]+)", world.run(command, "--help").out, re.MULTILINE)) - {"--json", "--plain"}
    assert rows
    assert [option for option in options if option not in rows] == []


def test_every_setting_and_rule_is_in_the_manual():
    assert [name for name in Settings._fields if f"`{name}`" not in page("files.md")] == []
    assert [rule for rule in TITLES if f"| {rule} |" not in page("rot.md")] == []


def test_every_link_leads_somewhere():
    for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for target in re.findall(r"\]\((?!http)([^)#]+)", path.read_text(encoding="utf-8")):
            assert (path.parent / target).exists(), (path.name, target)


def test_every_path_in_the_architecture_is_there():
    paths = re.findall(r"`([\w./]+(?:/|\.py))`", page("architecture.md"))
    folders = (ROOT, ROOT / "mindforge_tui", ROOT / "scripts" / "record_release")
    assert paths
    for path in paths:
        if "NAME" not in path:
            assert any((folder / path).exists() for folder in folders), path


def test_the_architecture_lists_the_folders_in_the_order_of_imports():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    layers = project["tool"]["importlinter"]["contracts"][0]["layers"]
    assert re.findall(r"^\| `(\w+)(?:/|\.py)` \|", page("architecture.md"), re.MULTILINE) == layers
