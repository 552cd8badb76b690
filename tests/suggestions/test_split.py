"""Moving sections of a long instruction file into rules for their paths."""

import pytest
from conversations import CodexConversation, Conversation
from test_repeats import offered, typed

GENERAL = "# Shop\n\n## Style\n\n" + "".join(f"- Be tidy in way {number}.\n" for number in range(90))
MIGRATIONS = "## Migrations (`db/`)\n\nNumber them in order.\n\n```sh\n# no heading\n```\nEach has a way back.\n"
CHECKOUT = "## Checkout\n\n- `web/cart.js` sums up.\n- `web/pay.js` charges.\n- `web/cart.js` keeps cents.\n"
STAYING = (
    "## Seeds (`db/`)\n\nThey are generated.\nNever edit one by hand.\n\n"
    "## Mobile (`ios/`)\n\nIt is planned.\nIt will be small.\n\n"
    "## Notes on `web/`\n\nSee @docs/web.md too.\nIt is long.\n\n"
    "## Project structure\n\n- `db/` has tables.\n- `web/` has pages.\n- `web/pay.js` charges.\n"
)
TEXT = f"{GENERAL}\n{MIGRATIONS}\n{CHECKOUT}\n{STAYING}"
FILES = dict.fromkeys(["db/1.sql", "web/cart.js", "web/pay.js", *(f"lib/{number}.py" for number in range(9))], "x")


@pytest.fixture
def repo(world, no_history_job):
    return world.repo("shop", remote=False, files={**FILES, "AGENTS.md": TEXT})


def split(world, repo, *words):
    return world.run("rules", "split", *words, "--json", cwd=repo).json


def test_it_writes_nothing_until_accepted_and_then_the_text_arrives_with_its_path(world, repo):
    shown = world.run("rules", "split", cwd=repo).out
    assert "-Number them in order." in shown
    assert "without mindforge loses these sections" in shown
    assert world.git(repo, "status", "--porcelain") == ""
    (item,) = world.run("suggestions", "--json", cwd=repo).json
    world.run("suggestions", "accept", item["id"])
    assert (repo / "AGENTS.md").read_text() == f"{GENERAL}\n{STAYING}"
    assert (repo / ".claude/rules/migrations.md").read_text() == f'---\npaths: ["db/**"]\n---\n{MIGRATIONS}'
    chat = CodexConversation(world, repo)
    assert "keeps cents" not in chat.write("lib/1.py").context
    assert "keeps cents" in chat.write("web/pay.js").context


@pytest.mark.posix
def test_undo_restores_the_bytes_through_a_link(world, repo):
    data = b"\xef\xbb\xbf" + TEXT.rstrip().replace("\n", "\r\n").encode()
    (repo / "AGENTS.md").write_bytes(data)
    (repo / "CLAUDE.md").symlink_to("AGENTS.md")
    world.run("suggestions", "accept", split(world, repo, "CLAUDE.md")["id"])
    assert b"Number them" not in (repo / "CLAUDE.md").read_bytes()
    world.run("rules", "undo")
    assert (repo / "AGENTS.md").read_bytes() == data
    assert (repo / "CLAUDE.md").is_symlink()
    assert list(repo.glob(".claude/rules/*")) == []


def test_a_file_of_ones_own_goes_into_ones_own_rules(world, repo):
    world.write(".claude/CLAUDE.md", TEXT)
    (finding,) = world.findings("R5")
    assert "rules split ~/.claude/CLAUDE.md" in str(finding)
    world.run("suggestions", "accept", split(world, repo, "~/.claude/CLAUDE.md")["id"])
    assert world.git(repo, "status", "--porcelain") == ""
    assert "Number them" in Conversation(world, repo).write("db/2.sql").context


def test_it_warns_when_git_would_ignore_the_new_rules(world, repo):
    world.write(repo / ".gitignore", ".claude/\n")
    assert "every teammate loses" in split(world, repo)["warning"]


def test_what_cannot_be_split_gets_a_sentence(world, repo):
    for text, said in (
        (MIGRATIONS, "within its budget"),
        (GENERAL + STAYING, "no section of AGENTS.md"),
        (f"{GENERAL}<!-- BEGIN generated -->\n{MIGRATIONS}\n## End\n<!-- END generated -->\n", "no section"),
        (TEXT + "one\r\n", "mixed line ends"),
    ):
        (repo / "AGENTS.md").write_bytes(text.encode())
        result = world.run("rules", "split", cwd=repo)
        assert said in result.out + result.err
    assert world.run("rules", "split", "missing.md", cwd=repo).code == 2


def test_a_file_far_over_budget_is_offered_unasked_until_that_is_rejected(world, repo):
    typed(world, repo, ["Fix the basket."] * 3)
    assert offered(world) == []
    world.write(repo / "AGENTS.md", GENERAL + MIGRATIONS + "One more thing.\n" * 120)
    (item,) = offered(world)
    world.run("suggestions", "reject", item["id"])
    world.write(repo / "AGENTS.md", GENERAL + MIGRATIONS + "One more thing.\n" * 130)
    assert offered(world) == []
    assert world.run("suggestions", "accept", split(world, repo)["id"]).code == 0


@pytest.mark.parametrize(
    ("sessions", "name", "staying"), [(2, "AGENTS.md", 0), (3, "GEMINI.md", 0), (3, "AGENTS.md", 600)]
)
def test_a_split_that_gains_little_is_offered_only_when_asked_for(world, repo, sessions, name, staying):
    typed(world, repo, ["Fix the basket."] * sessions)
    world.write(repo / name, GENERAL + "Be kind.\n" * staying + MIGRATIONS + "One more thing.\n" * 120)
    assert offered(world) == []
    assert split(world, repo, name)["kind"] == "split"
