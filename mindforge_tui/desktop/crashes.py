"""A bug of ours leaves its traceback in a file, not on the person's screen."""

import traceback

from mindforge_tui import __version__
from mindforge_tui.config.config import Config
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.system import clock


def keep_traceback(config: Config | None, error: BaseException) -> str:
    """Returns a sentence that says where it is."""
    if config is not None:
        path = config.state / "mindforge-crash.log"
        report = f"mindforge {__version__}, {clock.stamp(config.now())}\n{''.join(traceback.format_exception(error))}"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(redact(report), encoding="utf-8", errors="replace")
            return f"This was unexpected; the details are in {path}"
        except OSError:
            pass
    return f"This was unexpected ({type(error).__name__})"
