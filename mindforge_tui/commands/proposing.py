"""`suggestions digest` and `suggestions propose`: what an assistant reads, and what it hands back."""

import json
from collections.abc import Mapping, Sequence

from mindforge_tui.base.errors import BadInput
from mindforge_tui.commands.invocation import Caller
from mindforge_tui.projects.locate import project_of
from mindforge_tui.render import suggestions as render
from mindforge_tui.render.lines import line
from mindforge_tui.suggestions.digest import digest
from mindforge_tui.suggestions.proposals import propose


def show_digest(caller: Caller, *, all_projects: bool, page: int) -> None:
    config = caller.config
    # Outside a repository, sessions are kept under their folder.
    project = None if all_projects else project_of(config.cwd) or config.cwd
    shown = digest(config, project, page)
    caller.console.report([line(row) for row in shown.text.split("\n")], shown._asdict())


def propose_rule(caller: Caller, *, text: str, prompts: Sequence[str], name: str, keys: Mapping[str, object]) -> None:
    suggestion = propose(caller.config, text, prompts, name, keys)
    closing = f"It is in the inbox, and holds once the person runs `mindforge suggestions accept {suggestion.id}`."
    caller.console.report([*render.brief_lines(suggestion), line(closing)], render.suggestion_data(suggestion))


def keys_from(text: str) -> dict[str, object]:
    try:
        keys = json.loads(text)
    except (ValueError, RecursionError):
        keys = None
    if not isinstance(keys, dict):
        raise BadInput("""--keys takes a JSON object, such as '{"paths": ["db/**"]}'""")
    return keys
