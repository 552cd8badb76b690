"""Installing and removing the hook entries. Only a person does this."""

import shutil
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.actions import as_it_was
from mindforge_tui.actions.chores import BACKUP_MARK, backups_folder
from mindforge_tui.actions.person import require_a_person
from mindforge_tui.assistants import status_line
from mindforge_tui.assistants.registry import NAMES, assistant, assistants_in_use, assistants_named
from mindforge_tui.assistants.setup import SettingsChange
from mindforge_tui.assistants.status_line_before import WITH_A_STATUS_LINE
from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import CARRIED_OVER, Config
from mindforge_tui.storage.writes import edit_text, locked, remove, replace_bytes, unused_backup
from mindforge_tui.system.files import read_bytes, repo_top

# Under `hook` these are off until asked for. Someone who had the bash tool's entry has asked.
_CARRIED = {"tone": ("tone", "rewrite"), "chime": ("chime", True), "session-start": ("notify", True)}


class Installed(NamedTuple):
    files: list[Path]
    backups: list[Path]
    carried_over: list[str]


def must_be_a_person(config: Config) -> None:
    require_a_person(config, "changes hooks", "hooks --install")


def assistants_found(config: Config) -> list[str]:
    """Those in use, and those that are installed and have not been run yet."""
    in_use = assistants_in_use(config)
    on_path = []
    if not assistants_named(config):
        on_path = [name for name in NAMES if shutil.which(name, path=config.env.get("PATH"))]
    return [name for name in NAMES if name in in_use or name in on_path]


def plan(config: Config, name: str, *, project: bool = False, install: bool = True) -> list[SettingsChange]:
    changes = assistant(name).setup(config).hook_changes(project=project, install=install)
    if project:
        for change in changes:
            config.trust.must_reach(change.path, repo_top(config.cwd) or config.cwd)
    if name in WITH_A_STATUS_LINE and not (install or project):
        changes = status_line.removing(assistant(name).folder(config), name, changes)
    return _to_make(config, changes, install=install)


def plan_status_line(config: Config, name: str, *, install: bool = True) -> list[SettingsChange]:
    folder = assistant(name).folder(config)
    if install:
        return status_line.installing(folder, name)
    return _to_make(config, status_line.removing(folder, name, planned=[]), install=False)


def plan_mcp(config: Config, name: str, *, install: bool = True) -> list[SettingsChange]:
    change = assistant(name).setup(config).mcp_change(install=install)
    return _to_make(config, [change], install=install)


def _to_make(config: Config, changes: list[SettingsChange], *, install: bool) -> list[SettingsChange]:
    real = [change for change in changes if change.after != change.before]
    if install:
        return real
    return [as_it_was.restoring(config, change) for change in real]


def apply(config: Config, changes: list[SettingsChange], *, install: bool = True) -> Installed:
    must_be_a_person(config)
    carried = _settings_to_carry(changes) if install else {}
    backups = []
    with locked(config.state):
        for change in changes:
            backup = _back_up(config, change.path)
            if backup:
                backups.append(backup)
        if carried:
            _carry_over(config, carried)
        for change in changes:
            if install:
                as_it_was.note_before_install(config, change)
            _write(config, change)
    return Installed(files=[change.path for change in changes], backups=backups, carried_over=list(carried))


def _settings_to_carry(changes: list[SettingsChange]) -> dict[str, object]:
    replaced = {command for change in changes for command in change.replaced_commands}
    carried = {setting: value for command, (setting, value) in _CARRIED.items() if command in replaced}
    if carried:
        carried["briefing"] = "recite"
    return carried


def _write(config: Config, change: SettingsChange) -> None:
    def swap(text: str) -> str:
        if text != change.before:
            raise Failure(f"{change.path} changed after you saw the diff, so it was not written; run this again")
        return change.after

    edit_text(config.state, change.path, swap)
    if not change.after and not change.keeps_the_file:
        remove(change.path)
        as_it_was.remove_made_folders(config, change.path)


def _back_up(config: Config, path: Path) -> Path | None:
    content = read_bytes(path)
    if not isinstance(content, bytes):
        return None
    # Beside a file of the person's own; but no litter in a repository, or beside a file that we made.
    is_personal = path.parent == config.claude_folder or path.parent.parent == config.home
    is_ours = as_it_was.found_at(config, path).was_absent
    folder = path.parent if is_personal and not is_ours else backups_folder(config)
    backup = unused_backup(folder, f"{path.name}{BACKUP_MARK}", config.now())
    replace_bytes(backup, content, mode=0o600)  # settings can hold keys
    return backup


def _carry_over(config: Config, values: dict[str, object]) -> None:
    import tomllib

    import tomli_w

    def merged(text: str) -> str:
        try:
            present = tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            present = {}
        header = "# What the bash tool's hooks had switched on. config.toml wins.\n"
        return header + tomli_w.dumps({**values, **present})

    edit_text(config.state, config.folder / CARRIED_OVER, merged)
