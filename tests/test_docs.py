"""The manual cannot fall behind the program."""

import re
import tomllib
from pathlib import Path

from mindforge_tui import __version__
from mindforge_tui.commands.registry import parsers
from mindforge_tui.config.settings import PROJECT_MAY_SET, Settings
from mindforge_tui.rot.checks import TITLES
from mindforge_tui.storage.schema import MIGRATIONS

ROOT = Path(__file__).parent.parent


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def rows_about(command):
    rows = [row for row in page("commands.md").splitlines() if re.search(rf"^\|[^|]*`{command}[` ]", row)]
    return "\n".join(rows)


def flags_of(parser):
    return {flag for action in parser._actions for flag in action.option_strings if flag.startswith("--")}


def anchors_in(path):
    headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-").lower() for heading in headings}


def test_every_command_subcommand_and_option_is_in_the_reference(world):
    for command, parser in parsers(world.config()).items():
        words = set(re.findall(r"[\w-]+", rows_about(command)))
        offered = {command, *parser.verbs, *flags_of(parser)} - {"--help", "--json", "--plain"}
        assert offered - words == set(), command


def test_the_reference_has_no_command_or_option_that_is_gone(world):
    known = parsers(world.config())
    for row in re.findall(r"^\| `[a-z].*", page("commands.md"), re.MULTILINE):
        first_cell = row.split("|")[1]
        commands = [word for word in re.findall(r"`([a-z-]+)", first_cell) if word in known]
        assert commands or first_cell == " `mindforge` ", row
        offered = {flag for command in commands for flag in flags_of(known[command])}
        assert set(re.findall(r"--[a-z][\w-]*", row)) - offered == set(), row


def test_the_reference_has_every_setting_with_its_default():
    table = page("files.md").split("| Key | Default | Meaning |")[1].split("\n\n")[0]
    defaults = {}
    for keys, default in re.findall(r"^\| (`.*?) \| (.*?) \|", table, re.MULTILINE):
        defaults |= dict.fromkeys(re.findall(r"`(\w+)`", keys), default)
    assert set(defaults) == set(Settings._fields)
    for key, default in Settings._field_defaults.items():
        if default or default is False:  # the others are worked out
            assert str(default).lower() in re.split(r"[`,; ]+", defaults[key].lower()), key
    assert set(re.findall(r"`(\w+)` \*", table)) == PROJECT_MAY_SET


def test_the_reference_has_the_journals_schema():
    journal = page("files.md").split("## The journal")[1]
    assert f"schema {len(MIGRATIONS)}" in journal
    for table in re.findall(r"CREATE TABLE (\w+)", str(MIGRATIONS)):
        assert f"`{table}`" in journal


def test_every_check_is_in_the_manual():
    assert [rule for rule in TITLES if f"| {rule} |" not in page("checks.md")] == []


def test_every_link_leads_somewhere():
    for path in (*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")):
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8")):
            target = path.parent / (file or path.name)
            assert target.exists(), (path.name, file)
            assert not anchor or anchor in anchors_in(target), (path.name, file, anchor)


def test_the_index_lists_every_page():
    pages = {path.name for path in (ROOT / "docs").glob("*.md")} - {"README.md"}
    assert set(re.findall(r"\]\(([\w-]+\.md)", page("README.md"))) == pages


def test_the_changelog_starts_with_this_version():
    versions = re.findall(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert versions[0] == __version__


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
