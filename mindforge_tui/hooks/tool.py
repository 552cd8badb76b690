"""A tool is about to run, or has run."""

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.base.config import Config
from mindforge_tui.hooks.ledger import ledger_for, trouble_with
from mindforge_tui.projects.locate import locate
from mindforge_tui.sessions.activity import note_worked_in
from mindforge_tui.sessions.marks import safe_id


def on_tool(config: Config, event: Event) -> Reply:
    tool = event.tool
    if not (tool.takes_context and (tool.command or tool.reads or tool.writes)):
        with ledger_for(config, event) as ledger:
            return Reply(trouble=trouble_with(ledger))
    from mindforge_tui.agreement.delivery import Delivery
    from mindforge_tui.agreement.triggers import fired_by_tool

    delivery = Delivery(config, event)
    fired = fired_by_tool(config, delivery.rules, tool)
    folders = [config.cwd] if tool.command else [(config.cwd / path).parent for path in tool.writes[:20]]
    trees = {str(checkout.top) for checkout in map(locate, folders) if checkout and str(checkout.top).isprintable()}
    with ledger_for(config, event) as ledger:
        note_worked_in(ledger.journal, safe_id(event.session), trees)
        text = delivery.send(ledger, delivery.triggered(ledger, fired))
    return Reply(text, trouble=trouble_with(ledger))
