"""What a hook keeps at once, so that a live session has a title and its last words are never waiting for an import."""

from mindforge_tui.assistants.event import Event
from mindforge_tui.config.config import Config
from mindforge_tui.drift.pushback import pushes_back
from mindforge_tui.history import adding
from mindforge_tui.history.database import History
from mindforge_tui.history.forgotten import read_forgotten
from mindforge_tui.projects.locate import locate, real
from mindforge_tui.rules.prompts import typed_by_person
from mindforge_tui.sessions.capturing import is_captured
from mindforge_tui.text.text import one_line

# The transcript has it too, so a hook does not wait long for an import.
_WAIT_S = 0.2
_TITLES_TRIED = 6


def keep_prompt(config: Config, event: Event, number: int) -> None:
    """`number` counts the session's prompts, this one too."""
    text = typed_by_person(event.text or "")
    if adding.is_a_request(text):
        pushback = pushes_back(event.text or "", is_first=number <= 1)
        _keep(config, event, "prompt", text, pushback=pushback, names_it=number <= _TITLES_TRIED)


def keep_reply(config: Config, event: Event, text: str) -> None:
    if text.strip():
        _keep(config, event, "reply", text, pushback=False, names_it=False)


def _keep(config: Config, event: Event, kind: adding.Kind, text: str, *, pushback: bool, names_it: bool) -> None:
    session = one_line(event.session)
    checkout = locate(config.cwd)
    project = one_line(str(checkout.project if checkout else real(config.cwd)))
    if not config.settings.history or not session or event.agent or not is_captured(config, config.cwd):
        return
    now = config.now()
    text = adding.as_kept(text, kind)
    key = hash((session, now, text))  # no transcript will repeat it, so any number will do
    statements = [
        adding.adding_session(session, event.assistant, project, one_line(str(config.cwd)), event.unattended),
        adding.setting_branch(session, checkout.branch() if checkout else ""),
        *adding.adding_said(key, session, now, kind, text, adding.Origin.HOOK, pushback=pushback),
        *adding.summing_up(session),
    ]
    if names_it:
        from mindforge_tui.history.titles import title_from

        statements.append(adding.offering_title(session, *title_from(text), replaces_equal=False))
    with History(config.state, wait=_WAIT_S) as history, history.together():
        # Asked with the history held: a forgetting has either been noted by now, or erases after us.
        forgotten = read_forgotten(config)
        if session not in forgotten.sessions and not forgotten.has_project(project) and now > forgotten.until:
            history.write_all(statements)
