"""The dashboard's tabs. Each is loaded when it is first shown, as most bring in much of the program."""

from typing import Literal, get_args

from mindforge_tui.screens.tabs.tab import Tab

TabName = Literal["Now", "Inbox", "Rules", "Memory"]
TAB_NAMES: tuple[TabName, ...] = get_args(TabName)


def load_tab(name: TabName) -> Tab:
    match name:
        case "Now":
            from mindforge_tui.screens.tabs.now import NOW

            return NOW
        case "Inbox":
            from mindforge_tui.screens.tabs.inbox import INBOX

            return INBOX
        case "Rules":
            from mindforge_tui.screens.tabs.rules import RULES

            return RULES
        case "Memory":
            from mindforge_tui.screens.tabs.memory import MEMORY

            return MEMORY
