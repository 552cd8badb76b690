"""`mindforge brain`: the brain.md format, and none of its CLI's weaknesses."""

import os
import re
import shutil
import subprocess
import sys
from unittest import mock

import pytest
from world import FIXTURES

NEW_PAGE = """\
---
id: use-x
title: "Queue: use X"
category: decision
status: active
tags: [infra, queue]
created: "2026-03-01T09:30:00"
updated: "2026-03-01T09:30:00"
---

<!-- compiled_truth -->

<current best understanding — replace this with the real content>

## Timeline

- time: 2026-03-01T09:30:00
  kind: decision
  summary: "Created this page: Queue: use X"
  source: created via brain create-page
  affects: [use-x]
"""


@pytest.fixture
def repo(world):
    repo = world.repo("ferry")
    shutil.copytree(FIXTURES / "brain-project", repo, dirs_exist_ok=True)
    return repo


@pytest.fixture
def brain(world, repo):
    return lambda *args, stdin="", cwd=repo: world.pipe(stdin, "brain", *args, cwd=cwd)


def timeless(text):
    return re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+", "TIME", text)


def test_the_fixture_reads_whole_and_its_index_is_left_alone(brain, repo):
    rows = brain("list-pages").out.splitlines()
    assert len(rows) == 7
    assert rows[-1] == "winter-timetable\tЗимнее расписание — Ærø 冬ダイヤ\treference\tactive"
    for path in (repo / "brain/pages").iterdir():
        assert brain("read-page", path.stem).out == path.read_text()
        assert len(brain("read-page", path.stem, "--json").json["timeline"]) == path.read_text().count("- time:")
    assert brain("read-root", "stack").out == (repo / "brain/stack.md").read_text()
    assert brain("lint-links") == (0, "lint-links: OK (7 pages, 6 root pages scanned, no broken links)\n", "")
    before = (repo / "brain/index.md").stat()
    assert brain("reindex").out == f"reindex: wrote {repo}/brain/index.md (7 pages)\n"
    assert (repo / "brain/index.md").stat().st_ino == before.st_ino


def test_a_new_page_byte_for_byte(world, brain, repo):
    world.set_time("2026-03-01 09:30")
    with mock.patch.object(world, "now", return_value=world.now() + 0.1):
        said = brain(
            "create-page",
            "--id",
            "use-x",
            "--category",
            "decision",
            "--title",
            "Queue: use X",
            "--tags",
            "infra, queue,",
        )
    assert said.out == "brain: created brain/pages/use-x.md and reindexed (8 pages)\n"
    assert (repo / "brain/pages/use-x.md").read_bytes() == NEW_PAGE.encode()


def test_the_same_commands_give_the_fixtures_bytes(brain, repo):
    pages = repo / "brain/pages"
    index = repo / "brain/index.md"
    wanted = {
        path: timeless(path.read_text()) for path in (pages / "central-postgres.md", pages / "storage-sqlite.md", index)
    }
    for id in ("central-postgres", "storage-sqlite"):
        page = brain("read-page", id, "--json").json
        (pages / f"{id}.md").unlink()
        created, *entries = page["timeline"]
        facts = ("--category", "decision", "--title", page["title"], "--tags", ",".join(page["tags"]))
        brain("create-page", "--id", id, *facts, "--source", created["source"])
        for entry in entries:
            why = ("--id", id, "--summary", entry["summary"], "--source", entry["source"])
            if entry["kind"] == "decision":
                brain("update-truth", *why, stdin=page["truth"])
            elif entry["kind"] == "reversal":
                brain("archive-page", "--id", id, "--reversal-summary", entry["summary"])
            else:
                brain("append-timeline", *why, "--kind", entry["kind"], "--affects", ",".join(entry["affects"]))
    stack = repo / "brain/stack.md"
    wanted[stack] = timeless(stack.read_text())
    brain("update-root", "stack", stdin="# Other\n" + stack.read_text().partition("# Tech stack\n")[2])
    assert {path: timeless(path.read_text()) for path in wanted} == wanted


def test_twenty_parallel_appends_keep_twenty_entries(world, brain, repo):
    args = ("brain", "append-timeline", "--id", "offline-first", "--kind", "note", "--summary")
    writers = [world.spawn(*args, f"entry-{number}.", cwd=repo) for number in range(20)]
    assert [writer.wait() for writer in writers] == [0] * 20
    assert len(set(re.findall(r"entry-\d+", brain("read-page", "offline-first").out))) == 20
    assert not list(repo.glob("brain/**/.*"))


@pytest.mark.posix
@pytest.mark.parametrize("id", ["../../notes", "../stack", "/etc/passwd", "out", ".hidden"])
def test_an_id_cannot_leave_the_brain(world, brain, repo, id):
    outside = world.write(repo / "notes.md", NEW_PAGE)
    (repo / "brain/pages/out.md").symlink_to(outside)
    for args in (["read-page", id], ["archive-page", "--id", id], ["set-tags", "--id", id, "--tags", "a"]):
        result = brain(*args)
        assert (result.code, result.out) == (1, "")
        assert result.err.startswith("brain: invalid page id")
    assert outside.read_text() == NEW_PAGE
    assert "use X" not in brain("list-pages").out


@pytest.mark.parametrize(
    "saved",
    [
        NEW_PAGE.replace("\n", "\r\n").encode(),
        NEW_PAGE.encode("utf-8-sig"),
        NEW_PAGE.encode("utf-16"),
        b'---\nupdated: "2026-03-02T00:00:00"\n---\n\n' + NEW_PAGE.encode("utf-8-sig"),
        NEW_PAGE.replace(" [infra, queue]", "\n  - infra\n  - queue").encode(),
        NEW_PAGE.replace("<!-- compiled_truth -->", "## compiled_truth").replace("## Timeline", "## timeline").encode(),
    ],
)
def test_a_page_reads_however_it_was_saved_and_is_written_in_one_way(world, brain, repo, saved):
    path = world.write(repo / "brain/pages/use-x.md", saved)
    page = brain("read-page", "use-x", "--json").json
    assert (page["title"], page["tags"], len(page["timeline"])) == ("Queue: use X", ["infra", "queue"], 1)
    brain("set-tags", "--id", "use-x", "--tags", "infra,queue")
    brain("update-truth", "--id", "use-x", stdin="New.")
    assert timeless(path.read_bytes().decode()).startswith(
        timeless(NEW_PAGE).partition("\n<current")[0] + "New.\n\n\n## Timeline"
    )


def test_awkward_text_stays_in_its_field(brain, repo):
    shutil.rmtree(repo / "brain/pages")
    brain("create-page", "--id", "a", "--category", "concept", "--title", 'a "b" \\ c\n---\td')
    assert brain("list-pages").out == 'a\ta "b" \\ c --- d\tconcept\tactive\n'
    brain("append-timeline", "--id", "a", "--kind", "note", "--summary", "- x\n## Timeline\n- time: 1")
    for truth in ("One.\n## Timeline\n- time: 2\n<!-- compiled_truth -->", "x" * 139 + "😀"):
        brain("update-truth", "--id", "a", stdin=truth)
        assert brain("read-page", "a", "--json").json["truth"] == truth
    assert len(brain("read-page", "a", "--json").json["timeline"]) == 4
    assert (repo / "brain/index.md").read_text().endswith("x" * 139 + "\n")


@pytest.mark.parametrize(
    ("args", "why"),
    [
        ("append-timeline --id offline-first --kind note --summary", "--summary"),
        ("append-timeline --id offline-first --kind odd --summary x", "invalid kind"),
        ("update-truth --id offline-first", "empty"),
        ("create-page --id offline-first --category concept --title x", "already exists"),
        ("create-page --id Upper --category concept --title x", "invalid page id"),
        ("archive-page --id none", "no such page"),
        ("read-root other", "invalid root"),
        ("dance", "unknown subcommand"),
    ],
)
def test_a_failure_names_its_cause_and_writes_nothing(world, brain, repo, args, why):
    before = {path: path.read_bytes() for path in repo.glob("brain/**/*.md")}
    result = brain(*args.split())
    assert result.code == 1
    assert result.err.startswith("brain: ")
    assert why in result.err
    assert before == {path: path.read_bytes() for path in repo.glob("brain/**/*.md")}


@pytest.mark.parametrize(
    ("args", "stdin"),
    [
        ("create-page --id new --category concept --title TOKEN", ""),
        ("create-page --id new --category concept --title x --source TOKEN", ""),
        ("update-truth --id offline-first", "Log in with TOKEN."),
        ("update-truth --id offline-first --summary TOKEN", "New."),
        ("append-timeline --id offline-first --kind note --summary TOKEN", ""),
        ("archive-page --id offline-first --reversal-summary TOKEN", ""),
        ("set-tags --id offline-first --tags a,TOKEN", ""),
        ("update-root stack", "Log in with TOKEN."),
    ],
)
def test_a_secret_is_refused_and_nothing_is_written(brain, repo, args, stdin):
    token = "ghp_" + "a1" * 18
    before = {path: path.read_bytes() for path in repo.glob("brain/**/*.md")}
    result = brain(*args.replace("TOKEN", token).split(), stdin=stdin.replace("TOKEN", token))
    assert result.code == 1
    assert result.err == "brain: that holds a secret, and a page is committed; nothing was written\n"
    assert before == {path: path.read_bytes() for path in repo.glob("brain/**/*.md")}


def test_brain_root_from_a_subfolder(world, brain, repo):
    inside = world.write(repo / "src/brain/code.py", "").parent.parent
    assert brain("brain-dir", cwd=inside).out.splitlines()[:2] == [f"{repo}/brain", "(default ./brain)"]
    world.write(repo / ".mindmux/preferences.json", '{"brainRoot": " docs/why "}'.encode("utf-8-sig"))
    assert brain("brain-dir", cwd=inside).out.splitlines()[::2] == [
        f"{repo}/docs/why",
        "source: brainRoot",
        "populated: false",
    ]
    world.write(repo / ".mindmux/preferences.json", "{")
    assert "preferences.json cannot be read" in brain("list-pages").err
    assert [finding["answer"] for finding in world.findings("R18", cwd=repo)] == ["could not look"]


def test_an_index_that_is_someones_own_page_is_kept(world, brain, repo):
    world.write(repo / "brain/index.md", "# My docs\n")
    brain("reindex")
    assert (repo / "brain/index.before-brain.md").read_text() == "# My docs\n"


def test_reindex_mends_a_conflict(world, brain, repo):
    index = repo / "brain/index.md"
    before = index.read_text()
    index.write_text(before.replace("_Auto", "<<<<<<< HEAD\n_Auto").replace("Z._", "Z._\n=======\nx\n>>>>>>> other"))
    brain("reindex")
    assert timeless(index.read_text()) == timeless(before)


def test_a_broken_link_fails_lint_and_a_commit_and_is_r18(world, brain, repo):
    assert world.findings("R18", cwd=repo) == []
    assert brain("lint-links", "--install-hook").code == 0
    brain("update-truth", "--id", "season-passes", stdin="[[gone]] [[ offline-first ]] `[[code]]` [[a|b]] [[stack]]")
    world.write(repo / "brain/pages/odd.md", "no header")
    result = brain("lint-links")
    assert result.code == 1
    assert [line[:5] for line in result.err.splitlines()] == ["warn:", "warn:", "error", "lint-"]
    assert [message.split(" ", 1)[1][:17] for message in world.messages("R18", cwd=repo)] == [
        "cannot be read: i",
        "links to [[gone]]",
    ]
    env = {**os.environ, "PATH": f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"}
    done = subprocess.run(
        ["git", "commit", "--allow-empty", "-m", "x"], cwd=repo, env=env, capture_output=True, text=True
    )
    assert done.returncode != 0
    assert "[[gone]]" in done.stderr


@pytest.mark.parametrize("present", [[], ["AGENTS.md"], ["CLAUDE.md"], ["GEMINI.md"], ["AGENTS.md", "CLAUDE.md"]])
def test_init_hides_no_file_and_touches_nothing_outside_its_block(world, brain, present):
    repo = world.repo("new", files={"a": "", **dict.fromkeys(present, "Mine.  \n\n\n")})
    assert brain("init", cwd=repo).code == 0
    files = {path.name: path.read_text() for path in repo.glob("*.md")}
    assert sorted(files) == sorted(["BRAIN.md", *(present or ["AGENTS.md", "CLAUDE.md"])])
    assert all(files[name].startswith("Mine.  \n\n\n<!-- BEGIN mindforge brain -->\n") for name in present)
    brain("init", cwd=repo)
    assert files == {path.name: path.read_text() for path in repo.glob("*.md")}
    assert brain("list-pages", cwd=repo).out == "(no pages yet)\n"
    assert [each for each in world.findings(cwd=repo) if int(each["rule"][1:]) > 12] == []


@pytest.mark.posix
def test_wire_respects_links_modes_and_the_other_tools_block(world, brain, repo):
    agents = world.write(repo / "AGENTS.md", "Mine.\n")
    agents.chmod(0o640)
    (repo / "CLAUDE.md").symlink_to("AGENTS.md")
    brain("wire")
    assert (repo / "CLAUDE.md").is_symlink()
    assert agents.read_text().count("BEGIN") == 1
    assert agents.stat().st_mode & 0o777 == 0o640
    for text, code in (("<!-- BEGIN brain.md -->\nx\n<!-- END brain.md -->\n", 0), ("<!-- END mindforge brain -->", 1)):
        agents.write_text(text)
        assert brain("wire").code == code
        assert agents.read_text() == text


def test_install_hooks_is_for_this_project(brain, repo):
    settings = repo / ".claude/settings.local.json"
    assert brain("install-hooks", "--yes").code == 0
    assert "hook claude" in settings.read_text()
    assert brain("uninstall-hooks", "-y").code == 0
    assert not settings.exists()
