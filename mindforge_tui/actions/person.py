"""What only a person may do."""

from mindforge_tui.assistants.registry import sign_of_assistant_shell
from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config


class NotAPerson(Failure):
    pass


def require_a_person(config: Config, what: str, command: str = "") -> None:
    """`what` goes on from "only a person", as in "changes hooks". `command` is what they can type themselves."""
    sign = sign_of_assistant_shell(config)
    if not sign:
        return
    to_run = f"`mindforge {command}`" if command else "it"
    raise NotAPerson(
        f"refused: this is an assistant's shell ({sign} is set), and only a person {what}. "
        f"Run {to_run} in your own terminal"
    )
