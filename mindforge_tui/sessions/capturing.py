"""Whether what happens in a folder may be kept at all."""

import os
from pathlib import Path

from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import locate


def is_captured(config: Config, folder: Path) -> bool:
    if not config.settings.capture:
        return False
    if not config.settings.capture_off:
        return True
    places = [Path(os.path.realpath(folder))]
    checkout = locate(folder)
    if checkout:
        places.append(checkout.project)
    switched_off = [os.path.realpath(off) for off in config.settings.capture_off]
    return not any(place.is_relative_to(off) for off in switched_off for place in places)
