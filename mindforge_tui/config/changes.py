"""Changing one setting in the person's config.toml, and nothing else in it."""

import tomlkit

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.config.settings import variable
from mindforge_tui.storage.writes import edit_text


def set_setting(config: Config, name: str, value: bool | int | str) -> Config:
    """Returns the configuration as it then is."""
    path = config.folder / "config.toml"
    if variable(name) in config.env and getattr(config.settings, name) != value:
        raise Failure(f"{variable(name)} is set in the environment, and that wins; unset it first")

    def changed(text: str) -> str:
        try:
            document = tomlkit.parse(text)
        except ValueError as error:
            raise Failure(f"{path} is not valid TOML, so nothing was written: {error}") from None
        document[name] = value
        return tomlkit.dumps(document)

    edit_text(config.state, path, changed)
    return config.reload()
