"""Slips of the hand in the files that people edit: no command crashes, no guard goes off unsaid, no line is lost."""

import json
import random
import re
from collections import Counter
from contextlib import suppress

import pytest
from chat import Chat
from fuzzing import as_bytes, damaged_json, damaged_text, noise, seeded
from transcripts import ClaudeTranscript

from mindforge_tui.base.errors import Failure
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.rule_edits import rule_text
from mindforge_tui.rules.rule_files import parse_rule, read_rule
from mindforge_tui.rules.shell.commands import commands_in
from mindforge_tui.suggestions.proposals import propose
from mindforge_tui.suggestions.sections import Outline, RepoFiles
from mindforge_tui.system import clock
from mindforge_tui.text.text import one_line

CONTROL = "[\x00-\x08\x0b-\x1f]"
KEYS = {
    "triggers": ["migrat*", "data base"],
    "paths": ["db/**", "!db/{a,b}.sql"],
    "deny_commands": ["git push -f", "rm -r*"],
    "deny_paths": ["*.lock", "~/[a-c]?/**"],
    "deny_reply": ["^(sorry|oops)\\b"],
    "require": ["ruff", ["pytest", "make test"]],
    "require_edit": ["CHANGELOG.md"],
    "after": ["**/*.py"],
    "before": ["git commit", "stop"],
    "projects": ["shop"],
    "guard": "ask",
}
RULE = "---\n" + "".join(f"{key}: {json.dumps(value)}\n" for key, value in KEYS.items()) + "---\nTake care.\n"
SCRIPTS = [
    "cd db && sudo -u me env A=1 timeout -k 2 5 git -C .. push origin +main 2>&1 | tee -a out.log",
    "find . -name '*.lock' -exec rm -r {} + ; xargs -I% sed -i.bak -e 's/a/b/' % < list",
    "cat > a.py <<'E'\nx\nE\nuv run --with x python -m pytest -k 'a or b' && git commit -am \"$(date)\"",
    "for f in {a,b}/*; do cp -t ~/a $f; done; (pushd ../x; bash -lc $'mv a\\x20b c'); case $1 in a) ls;; esac",
]
INSTRUCTIONS = (
    "# Shop\n\n## Before every commit\n\n```sh\nmake lint\npytest -q\n```\n\n- Use pnpm, never npm.\n@docs/a.md\n\n"
    "## Tables (`db/`)\n\nNumber them.\nKeep them small.\n\n### `db/*.sql`\n\nOne.\nTwo.\n\n"
    "## Pages\n\n- `web/a.js` sums.\n- `web/b.js` pays.\n- `web/a.js` rounds.\n"
)
STATE = {
    "sessions.log": "2026-01-05\t09:00\t10:00\tolder\ta|b\twrapped\topen",
    "queue.md": "@priority shop\nshop\t#12 the task\t4\tblocks:two\towner/repo#12",
    "drift.log": "@TODAY 09:00\theard (s): no, use pnpm [rule: care]",
    "drift-decisions.txt": "@TODAY 09:00\tpromoted\tabcd1234\tcare",
    "suggestion-decisions.txt": "@TODAY 09:00\taccepted\tabcd1234\trepeat\tcare\ttake care\tTake care.",
    "lesson-decisions.txt": "@TODAY 09:00\trejected\tabcd1234\t<@REPO> Use pnpm.",
    "wip.md": "@TODAY 09:00\thalf done",
    "marks/old": "2026-01-05\t09:00\t10:00",
    "rot.log": "2026-01-05\tR3\tunpushed",
    "tone.log": "@TODAY 09:00\theading",
    "snoozed.txt": "2999-01-01\tR3\tshop\tlater",
    "paused.txt": "4000000000\t@REPO/.mindforge/rules/a.md",
    "forgotten.txt": "session\tabc\nproject\t/gone\nprompts\t1 2\nuntil\t1000",
    "renamed.txt": "/gone\t@REPO",
    "trusted.txt": "no\t@REPO",
    "active-project": "@REPO",
    "scope.txt": "client\tsecret|work/*",
    "queue-refs.cache": "owner/repo\t12\tOPEN\t1700000000",
}


@pytest.fixture
def repo(world, no_history_job):
    return world.repo("shop", remote=False, files={"db/1.sql": "", "web/a.js": "", "web/b.js": ""})


def typed(world, repo, prompts):
    for prompt in prompts:
        ClaudeTranscript(world, repo).say(prompt).edit("db/a.py").run("npm test").run("git commit").reply("Sorry.")


def assert_all_answer(world, repo, *commands):
    """`world.run` itself fails on a crash."""
    for command in commands:
        result = world.run(*command.split(), cwd=repo)
        assert not re.search(CONTROL, result.out + result.err), command


def assert_no_hook_failed(world):
    assert [file.read_text() for file in (world.state / "mindforge-faults").glob("*")] == []


@seeded()
def test_a_rule_that_was_written_reads_back(world, seed):
    chance = random.Random(seed)
    path = world.home / "a.md"
    for _ in range(150):
        trigger = one_line(f"a{noise(chance)}z")
        rule = Rule("a", str(path), "global", one_line(f"A{noise(chance)}"), triggers=(trigger,))
        with suppress(Failure):
            read, _ = parse_rule(path, "global", rule_text("", None, rule))
            assert read.text == rule.text
            assert read.triggers == rule.triggers


@seeded()
def test_a_slip_beside_a_guard_leaves_it_on_or_is_reported(world, seed):
    chance = random.Random(seed)
    for _ in range(150):
        above = damaged_text(chance, "triggers: [migrat, 'data base']\npaths:\n  - db/**")
        path = world.write("a.md", as_bytes(f"---\n{above}\ndeny_commands: [npm]\n---\nUse pnpm.\n"))
        rule, problems = read_rule(path, "global")
        assert problems or rule.deny_commands == ("npm",), above


@seeded()
def test_damaged_rules_and_commands_fail_no_hook(world, repo, seed):
    chance = random.Random(seed)
    for number in range(25):
        world.write(f".config/mindforge/rules/{number}.md", as_bytes(damaged_text(chance, RULE)))
    chat = Chat(world, repo)
    chat.say("migrate the data base")
    chat.edited("db/a.py")
    for _ in range(10):
        script = damaged_text(chance, chance.choice(SCRIPTS))
        chat.runs(script)
        chat.ran(script)
        assert_no_hook_failed(world)
    chat.event("Stop", last_assistant_message="Sorry.")
    assert_no_hook_failed(world)
    assert_all_answer(world, repo, "rules", "rot")


@seeded()
def test_a_command_before_damaged_shell_is_still_seen(seed):
    chance = random.Random(seed)
    for _ in range(500):
        script = damaged_text(chance, chance.choice(SCRIPTS))
        assert commands_in(f"git push -f\n{script}")[0].words == ["git", "push", "-f"], script


@seeded()
def test_damaged_lines_in_the_state_folder_crash_nothing_and_stay(world, repo, seed):
    chance = random.Random(seed)
    typed(world, repo, ["Take care."] * 3)
    world.run("history", "import")
    world.rule("care", "always: true", "Take care.")
    today = clock.day(world.now())
    for name, line in STATE.items():
        line = line.replace("@REPO", str(repo)).replace("@TODAY", today)
        world.write(world.state / name, as_bytes("".join(f"{damaged_text(chance, line)}\n" for _ in range(12))))
    before = {name: (world.state / name).read_bytes() for name in ("sessions.log", "drift.log", "queue.md")}
    chat = Chat(world, repo)
    chat.start()
    chat.say("no, use pnpm")
    assert_no_hook_failed(world)
    reading = ("brief", "log", "rot", "rules", "drift --report", "suggestions", "lessons", "queue", "recall older")
    assert_all_answer(world, repo, *reading, "history import", "drift slip", "wrap focus")
    for name, data in before.items():
        now = (world.state / name).read_bytes()
        assert [line for line in data.splitlines() if line not in now] == [], name


@seeded()
def test_damaged_pages_notes_and_instructions_crash_nothing(world, repo, seed):
    chance = random.Random(seed)
    typed(world, repo, ["Fix the basket."])
    world.run("history", "import")
    world.run("brain", "init", "--no-wire", cwd=repo)
    world.run(
        "brain", "create-page", "--id", "a", "--category", "concept", "--title", "A [[b]]", "--tags", "x,y", cwd=repo
    )
    (page,) = (repo / "brain").rglob("a.md")
    for number in range(30):
        text = page.read_text().replace("id: a", f"id: p{number}")
        world.write(page.with_name(f"p{number}.md"), as_bytes(damaged_text(chance, text)))
    note = f"- 2026-01-05 09:00 <{repo}> a concept\n"
    world.write(".config/mindforge/notes.md", as_bytes("".join(damaged_text(chance, note) for _ in range(30))))
    world.write(repo / "CLAUDE.md", as_bytes("".join(damaged_text(chance, INSTRUCTIONS) for _ in range(12))))
    pages = ("brain list-pages", "brain lint-links", "brain reindex", "brain read-page p1 --json", "recall concept")
    assert_all_answer(world, repo, *pages, "rot", "suggestions", "rules split")
    Chat(world, repo).start()
    assert_no_hook_failed(world)


@seeded()
def test_a_split_moves_each_line_at_most_once(seed):
    chance = random.Random(seed)
    files = RepoFiles(["db/1.sql", "web/a.js", "web/b.js", *(f"lib/{number}.py" for number in range(9))], "")
    moved = Counter()
    for round in range(100):
        outline = Outline(damaged_text(chance, INSTRUCTIONS))
        for section in outline.movable(files):
            assert outline.lines[section.start].startswith("#")
            moved.update((round, index) for index in range(section.start, section.end))
    assert set(moved.values()) == {1}


@seeded()
def test_a_proposal_is_refused_or_can_be_shown_and_accepted(world, repo, seed):
    chance = random.Random(seed)
    typed(world, repo, ["Take good care."])
    world.run("history", "import")
    for _ in range(12):
        keys = {**KEYS, **{key: damaged_json(chance, KEYS[key]) for key in chance.sample(list(KEYS), 1)}}
        name = chance.choice(["", "", noise(chance, 2)])
        try:
            proposed = propose(world.config(), noise(chance), ["Take good care."], name, keys)
        except Failure:
            continue
        assert_all_answer(world, repo, f"suggestions show {proposed.id}")
        accepted = world.run("suggestions", "accept", proposed.id)
        assert accepted.code == 0, accepted.err
        assert world.run("rules", "undo").code == 0
