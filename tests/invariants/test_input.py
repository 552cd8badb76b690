"""Limits, seeded fuzzing, and text that must stay text."""

import json
import random
import re
import shlex

import pytest
from chat import Chat
from driving import dashboard
from fuzzing import seeded
from world import context

from mindforge_tui.history.error_lines import error_in
from mindforge_tui.memory.brain import header, page
from mindforge_tui.memory.notes import note_in, parse_notes
from mindforge_tui.privacy.secrets import redact, secrets_in
from mindforge_tui.rot.audit.mentions import mentions_in
from mindforge_tui.rules.shell.commands import commands_in
from mindforge_tui.text.markdown import markdown_lines
from mindforge_tui.text.text import one_line

PIECES = [
    *" \t\n\"'`\\$()[]{}<>|&;#:=-*/.,@!é冬\0\x1b\ud800",
    *("---\n", "```", "<!--", "-->", "## Timeline\n", "- time: 1\n", "<!-- compiled_truth -->\n", "[[", "]]", "tags:"),
    *(
        "<<E\n",
        "$((",
        "cd ",
        "git ",
        "token=",
        "password ",
        "<private>",
        "error: ",
        "src/a.py",
        "npm run ",
        "1",
        "word",
    ),
]


def noise(chance, most=25):
    return "".join(chance.choices(PIECES, k=chance.randrange(most)))


@seeded(2)
def test_fuzz_no_text_breaks_a_reader(world, seed):
    chance = random.Random(seed)
    for text in (noise(chance) for _ in range(1500)):
        lines = text.count("\n") + 1
        assert all(1 <= each.number <= lines for each in markdown_lines(text))
        assert all(each.name and each.line <= lines for each in mentions_in(text))
        assert all(note.text for note in parse_notes(text, world.home))
        assert note_in(f"#{text}") in ("", text.rstrip())
        assert all(line <= lines for line, _ in secrets_in(text))
        assert page.parse_page(world.home / "a.md", text).id
        assert "\x1b" not in error_in("make", text, failed=True)[0]


@seeded(2)
def test_fuzz_any_words_in_a_page_read_back(world, seed):
    chance = random.Random(seed)
    path = world.home / "a.md"
    first = page.TimelineEntry("T", "note", "first")
    for _ in range(500):
        title = f"t{noise(chance)}"
        summary = f"s{noise(chance)}"
        truth = one_line(noise(chance)) + "\n## Timeline\n- time: 2"
        document = header.split(page.new_page(page.Page(path, "a", title), first))
        read = page.parse_page(
            path, page.with_truth(page.with_entry(document, first._replace(summary=summary)), truth).text
        )
        assert (read.title, read.truth) == (one_line(title), truth.strip())
        assert [entry.summary for entry in read.timeline] == ["first", one_line(summary)]


@seeded(2)
def test_fuzz_quoted_words_are_never_commands(seed):
    chance = random.Random(seed)
    for _ in range(1500):
        words = [f"{noise(chance, 8)} git push -f {noise(chance, 8)}" for _ in range(2)]
        assert [command.words for command in commands_in(f"{shlex.join(['echo', *words])}; ls")] == [
            ["echo", *words],
            ["ls"],
        ]


@seeded(2)
def test_fuzz_a_token_is_redacted_wherever_it_stands(seed):
    chance = random.Random(seed)
    for _ in range(1500):
        secret = "".join(chance.choices("abcdefghjk23456789", k=30)) + "1"
        form = chance.choice(["ghp_{}", "sk-ant-{}", "API_KEY={}", "--token {}", "https://me:{}@host"])
        assert secret not in redact(f"{noise(chance)} {form.format(secret)} {noise(chance)}")


@seeded(2)
def test_fuzz_hooks_take_any_text_without_a_fault(world, seed):
    chance = random.Random(seed)
    chat = Chat(world, world.repo("one"))
    world.rule("guard", 'deny_commands: ["git push"]\ndeny_paths: ["*.lock"]\ndeny_reply: ["^word"]\ntriggers: [word]')
    world.run("note", "word error")
    for _ in range(40):
        chat.say(chance.choice(["", "#w", "I told you "]) + noise(chance))
        chat.runs(noise(chance))
        chat.ran(f"make {noise(chance)}", noise(chance))
        chat.edited(noise(chance))
        chat.event("Stop", last_assistant_message=noise(chance))
        assert list((world.state / "mindforge-faults").glob("*")) == []
        assert world.run("recall", "--events", "--", f"w{noise(chance)}").code == 0
    assert world.run("lessons", "distill").code == 0 == world.run("drift", "--report").code


def test_a_prompt_of_5_mb_still_gets_its_rule(world):
    world.rule("db", "triggers: [migrat]")
    assert "TEXT-db" in Chat(world, world.home).say("a pasted line: token, key, src/a.py\n" * 140_000 + "now migrate")


def test_past_a_limit_the_refusal_names_it(world):
    repo = world.repo("one")
    world.rule("guard", "deny_commands: [x]")
    assert world.pipe(json.dumps({"prompt": "x" * (33 << 20)}), "hook", "claude").out == ""
    Chat(world, repo).runs("echo '" + "x" * 1_000_001)
    world.rule("long", "always: true", "x" * (1 << 20))
    with open(world.state / "queue.md", "wb") as file:
        file.truncate(65 << 20)
    for number in range(5001):
        (repo / ".mindforge/rules").mkdir(parents=True, exist_ok=True)
        (repo / f".mindforge/rules/{number}.md").touch()
    said = world.run("rot", cwd=repo).out
    assert [limit for limit in ("32 MiB", "1,000,000", "1 MiB", "64 MiB", "5000 rules") if limit not in said] == []
    assert "4,000 characters" in world.run("note", "x" * 4001).err


AWKWARD = "[/] [red]x \x1b[31m\x1b]0;title\x07 \"q\" 'r' :smile:\nnext"
SHOWN = "[/] [red]x"


@pytest.fixture
def awkward(world):
    """In every field that a person, a repo or a tool can fill."""
    flat = AWKWARD.replace("\n", " ")
    repo = world.repo(
        "[b]\x1b[31mone", files={"src/a.py": "", "CLAUDE.md": f"`src/gone.py` Keep {flat} as it is.\nHAZARD: {flat}\n"}
    )
    world.commit(repo, AWKWARD)
    world.write(world.state / "always.txt", f"Keep {flat} as it is.\n")
    world.rule("[b]rule", f"triggers: [{json.dumps(SHOWN)}]\ndeny_commands: [rm]", AWKWARD)
    world.run("brain", "init", cwd=repo)
    facts = ("--id", "a", "--category", "concept", "--title", AWKWARD, "--tags", AWKWARD, "--source", AWKWARD)
    world.run("brain", "create-page", *facts, cwd=repo)
    world.pipe(
        f"{AWKWARD} [[{SHOWN[4:-1].strip('[]')}]]", "brain", "update-truth", "--id", "a", "--summary", AWKWARD, cwd=repo
    )
    chat = Chat(world, repo, "s\x1b[31m[/]")
    assert "\x1b" not in chat.start()
    chat.say(f"I told you {AWKWARD}")
    chat.runs(f"rm {AWKWARD}")
    chat.edited(AWKWARD)
    chat.ran(f"python {AWKWARD}", f"python: command not found {AWKWARD}")
    chat.ran(f"python3 {AWKWARD}")
    chat.ran(f"make {AWKWARD}", f"error: {AWKWARD}")
    chat.runs(AWKWARD, "PermissionRequest-Bash")
    for command in ("note", "drift", "wip"):
        world.run(command, AWKWARD, cwd=repo)
    world.run("lessons", "distill")
    return repo


def test_awkward_text_stays_text_in_every_output(world, awkward):
    showing = ["brief", "brief .", "rules", "rules demote", "drift --report", "recall --all red", "recall --events red"]
    showing += [
        "lessons",
        "lessons events",
        "lessons failures",
        "brain list-pages",
        "status",
        "context",
        "wip",
        "hazards .",
    ]
    for command in (
        *showing,
        "rot",
        "log --open",
        "brain lint-links",
        "brain brain-dir",
        "wrap x",
        "log",
        "brain reindex",
    ):
        result = world.run(*command.split(), cwd=awkward)
        assert not re.search("[\x00-\x08\x0b-\x1f]", result.out + result.err), command
        assert command not in showing or SHOWN in result.out, command
        assert command == "wrap x" or world.run(*command.split(), "--json", cwd=awkward).json is not None
    assert "\x1b" not in context(world.hook("SessionStart-startup", cwd=awkward))


@pytest.mark.anyio
async def test_awkward_text_stays_text_in_every_tab_detail_and_dialog(world, awkward):
    async with dashboard(world, (150, 40)) as ui:
        for _ in ("Now", "Inbox", "Rules", "Memory"):
            await ui.until(lambda: SHOWN in ui.text and "looking" not in ui.text)
            for number, pane in enumerate(ui.app.screen._panes, 1):
                for row, key in ((row, key) for row in range(min(3, len(pane.entries))) for key in ("enter", "n", "p")):
                    pane.highlighted = row
                    await ui.press(str(number), key)
                    await ui.until(lambda: "looking" not in ui.text)
                    assert "\x1b" not in ui.text
                    assert "\x07" not in ui.text
                    assert "😄" not in ui.text
                    while len(ui.app.screen_stack) > 1:
                        await ui.press("escape")
            await ui.press("t")
        assert ui.app.crash is None
