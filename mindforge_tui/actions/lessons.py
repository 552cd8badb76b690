"""A lesson's evidence, and moving a lesson up into a rule or a brain page."""

from pathlib import Path

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.drift.matching_rule import suggested_name, suggested_triggers
from mindforge_tui.drift.report import read_report, slip_id
from mindforge_tui.memory.brain.page import Page
from mindforge_tui.memory.brain.place import find_brain
from mindforge_tui.memory.brain.wiring import start_brain
from mindforge_tui.memory.brain.write import Writer, id_for
from mindforge_tui.memory.lessons.miner import command_in
from mindforge_tui.memory.lessons.store import Lesson, cited_events, put_away, tags_for
from mindforge_tui.projects.locate import folder_for
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.rules import PROJECT_FOLDER, global_folder
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system import clock
from mindforge_tui.text.text import cut

_MOST_SHOWN = 12


def evidence(config: Config, lesson: Lesson) -> list[tuple[str, str]]:
    """Each cited event or correction that is still kept, with its time."""
    cites = lesson.cites[-_MOST_SHOWN:]
    with Journal(config.state, create=False) as journal:
        events = cited_events(config, journal, lesson)[-_MOST_SHOWN:]
    captured = {event.session for event in events}
    past = [seen for seen in lesson.past[:_MOST_SHOWN] if safe_id(seen.session) not in captured]
    shown = [(clock.stamp(seen.at), seen.said) for seen in reversed(past)]
    shown += [(clock.stamp(event.at), event.said) for event in events]
    if any(cite.startswith("said-") for cite in cites):
        for slip in read_report(config).slips:
            if f"said-{slip_id(slip)}" in cites:
                shown.append((clock.stamp(slip.at), f"you said: {slip.text}"))
    return shown


def promote_to_rule(config: Config, lesson: Lesson) -> str:
    from mindforge_tui.actions.promote import promote

    moved = promote(config, None, rule_for(config, lesson))
    put_away(config, lesson, "promoted")
    return moved


def rule_for(config: Config, lesson: Lesson) -> Rule:
    """A draft. A lesson about a command arrives as that command is about to run."""
    command = command_in(lesson.text)
    topic = command or lesson.text.rpartition(": ")[2]
    repo = _project_folder(lesson)
    folder = Path(repo, PROJECT_FOLDER) if repo else global_folder(config)
    name = suggested_name(topic)
    if (folder / f"{name}.md").exists():
        name = f"{name}-{lesson.id[:4]}"
    rule = Rule(name, str(folder / f"{name}.md"), "project" if repo else "global", lesson.text, repo=repo)
    if command:
        return rule._replace(commands=(command,))
    return rule._replace(triggers=suggested_triggers(topic))


def promote_to_page(config: Config, lesson: Lesson) -> str:
    repo = _project_folder(lesson)
    if not repo:
        raise Failure("this lesson belongs to no project, so to no brain")
    brain = find_brain(folder_for(Path(repo), "brain"), config.trust)
    if not brain.populated:
        start_brain(config, brain)
    title = cut(lesson.text.replace("`", "").partition(" (")[0], 70)
    page = Page(
        file=Path(),
        id=id_for(title),
        title=title,
        category="reference",
        status="active",
        tags=lesson.tags or tags_for(lesson),
        truth=lesson.text,
    )
    Writer(config, brain).create(page, f"lesson {lesson.id}, seen {lesson.times} times")
    put_away(config, lesson, "promoted")
    return f"promoted to {brain.pages / page.id}.md"


def _project_folder(lesson: Lesson) -> str:
    """Empty if it has none, or if that is gone."""
    if lesson.project and Path(lesson.project).is_dir():
        return lesson.project
    return ""
