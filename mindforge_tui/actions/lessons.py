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
from mindforge_tui.memory.lessons.events import read_events
from mindforge_tui.memory.lessons.miner import command_in
from mindforge_tui.memory.lessons.store import Lesson, put_away, tags_for
from mindforge_tui.rules.rules import PROJECT_FOLDER, Rule, global_folder
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system import clock
from mindforge_tui.text.text import cut

_MOST_SHOWN = 12


def evidence(config: Config, lesson: Lesson) -> list[tuple[str, str]]:
    """Each cited event that is still kept, with its time."""
    cites = lesson.cites[-_MOST_SHOWN:]
    numbers = ", ".join(each for each in cites if each.isascii() and each.isdecimal() and len(each) < 18)
    with Journal(config.state, create=False) as journal:
        events = read_events(
            config, journal, f"id IN ({numbers}) AND at <= ?", max(lesson.at, _last_seen(journal, lesson)) + 60
        )
    said = read_report(config).slips if any(each.startswith("said-") for each in cites) else ()
    found = [(event.at, event.said) for event in events]
    found += [(slip.at, f"you said: {slip.text}") for slip in said if f"said-{slip_id(slip)}" in cites]
    return [(clock.stamp(at), text) for at, text in found]


def _last_seen(journal: Journal, lesson: Lesson) -> float:
    """A new journal counts from one again, so a later event with a cited number is not the one that was meant."""
    return float(journal.rows("SELECT total(at) FROM proposals WHERE id = ?", lesson.id)[0][0])


def rule_for(config: Config, lesson: Lesson) -> Rule:
    """A draft. A lesson about a command arrives as that command is about to run."""
    command = command_in(lesson.text)
    about = command or lesson.text.rpartition(": ")[2]
    name, repo = suggested_name(about), lesson.project if lesson.project and Path(lesson.project).is_dir() else ""
    folder = Path(repo, PROJECT_FOLDER) if repo else global_folder(config)
    name = f"{name}-{lesson.id[:4]}" if (folder / f"{name}.md").exists() else name
    rule = Rule(name, str(folder / f"{name}.md"), "project" if repo else "global", lesson.text, repo=repo)
    return rule._replace(commands=(command,)) if command else rule._replace(triggers=suggested_triggers(about))


def promote_to_page(config: Config, lesson: Lesson) -> str:
    if not (lesson.project and Path(lesson.project).is_dir()):
        raise Failure("this lesson belongs to no project, so to no brain")
    if not (brain := find_brain(Path(lesson.project))).populated:
        start_brain(config, brain)
    title = cut(lesson.text.replace("`", "").partition(" (")[0], 70)
    page = Page(Path(), id_for(title), title, "reference", "active", lesson.tags or tags_for(lesson), truth=lesson.text)
    Writer(config, brain).create(page, f"lesson {lesson.id}, seen {lesson.times} times")
    put_away(config, lesson, "promoted")
    return f"promoted to {brain.pages / page.id}.md"
