"""Every check but R3 and GitHub's part of R8: its finding, its silence, and its could-not-look."""

import pytest
from world import DAY, HOUR, MINUTE


def manifest(name, version):
    return {
        "PKGBUILD": f"pkgname=one\npkgver={version}\n",
        "pyproject.toml": f'[project]\nname = "one"\nversion = "{version}"\n',
        "package.json": f'{{"version": "{version}"}}',
        "Cargo.toml": f'[workspace.package]\nversion = "{version}"\n',
    }[name.rpartition("/")[2]]


def answers(world, rule, **options):
    return [finding["answer"] for finding in world.findings(rule, **options)]


@pytest.mark.parametrize("file", ["PKGBUILD", "pkg/PKGBUILD", "pyproject.toml", "package.json", "Cargo.toml"])
def test_r1_fires_only_when_behind_the_highest_stable_tag(world, file):
    repo = world.repo("one", files={file: manifest(file, "0.9")})
    for tag in ("v0.9", "0.32rc2", "nightly", "v1", "other-v3.0.0", "2024.01.15"):
        world.git(repo, "tag", tag)
    assert world.messages("R1") == []
    world.git(repo, "tag", "0.32")
    assert world.messages("R1") == [f"{file} in one says 0.9, but the newest release is 0.32"]
    world.commit(repo, files={file: manifest(file, "0.33.0")})
    assert world.messages("R1") == []


def test_r1_reads_the_default_branch_not_the_checkout(world):
    repo = world.repo("one", files={"PKGBUILD": manifest("PKGBUILD", "1.0")})
    world.git(repo, "tag", "v1.0")
    world.commit(repo, files={"PKGBUILD": manifest("PKGBUILD", "1.1")})
    world.git(repo, "tag", "v1.1")
    world.git(repo, "push", "-q")
    world.git(repo, "reset", "-q", "--hard", "v1.0")  # as if the release was fetched and not yet pulled
    world.git(repo, "checkout", "-q", "v1.0")
    assert world.messages("R1") == []


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("PKGBUILD", "pkgver=0.1\npkgver() {\n  git describe\n}\n", []),
        ("pyproject.toml", '[project]\ndynamic = ["version"]\n', []),
        ("package.json", '{"version": "0.0.0-development"}', []),
        ("package.json", '{"version": "1.0.0", "private": true}', []),
        ("package.json", '{"version": "2.0.0-rc.1"}', ["no"]),
        ("package.json", "{broken", ["could not look"]),
    ],
)
def test_r1_special_files(world, file, text, expected):
    world.git(world.repo("one", files={file: text}), "tag", "v2.0.0")
    assert answers(world, "R1") == expected


def test_r2_compares_content(world):
    ours = "source=(\"a-${pkgver}.tgz\"  # the tarball (signed)\n        b.patch)\nsha256sums=('111' '222')\n"
    world.repo("one", files={"PKGBUILD": ours})
    twin = world.write(world.root / "aur-one/PKGBUILD", "source=('a-$pkgver.tgz' b.patch)\nsha256sums=(111\n222)\n")
    assert world.messages("R2") == []
    world.write(twin, "source=('a-$pkgver.tgz' c.patch)\nsha256sums=(111 333)\n")
    assert world.messages("R2") == [
        "one PKGBUILD diverges from AUR on sha256sums",
        "one PKGBUILD source differs from AUR",
    ]
    twin.unlink()
    twin.mkdir()
    assert answers(world, "R2") == ["could not look"]


def test_r4_names_the_notes_missing_from_the_index(world):
    for name in ("a.md", "b.md", "c d.md", "archive_index_1.md"):
        world.memory(name, "x", ago=HOUR)
    assert answers(world, "R4") == ["could not look"]
    world.memory("MEMORY.md", "- [a](a.md) and b.md\n- [c](c%20d.md)\n")
    assert world.messages() == ["missing from MEMORY.md: b.md"]


def test_a_memory_folder_is_missed_only_if_it_was_named(world):
    assert world.messages() == []
    assert world.messages(env={"MINDFORGE_MEMORY": "~/gone"}) == [f"memory folder not found: {world.home}/gone"]


@pytest.mark.posix
def test_r5(world):
    l0 = world.write(".claude/CLAUDE.md", "x\n" * 60)
    assert world.messages() == []
    world.write(l0, "x\n" * 60 + "one more")
    assert world.messages() == ["the always loaded L0 is 61 lines, 1 over its budget of 60"]
    l0.unlink()
    l0.symlink_to("gone")
    assert answers(world, "R5") == ["could not look"]


def test_r6(world):
    world.repo("one")
    world.queue("one\tx", "One\tx")
    assert world.messages() == ["queue names One, but there is no such folder in ~/Programs"]
    env = {"MINDFORGE_PROJECTS": "~/Programs::~/unmounted"}
    assert world.messages(env=env)[0] == f"project root {world.home}/unmounted does not exist"
    assert answers(world, "R6", env=env) == ["could not look"] * 2


def test_r7_tells_a_new_summary_from_new_details(world):
    def note(name, description, ago=0):
        world.memory(name, f"---\ndescription: {description}\n---\nbody", ago)

    note("a.md", "first", ago=HOUR)
    note("b.md", "same", ago=3 * HOUR)
    world.memory("MEMORY.md", "(a.md) (b.md)", ago=2 * HOUR)
    assert world.messages() == ["MEMORY.md older than a.md"]
    assert world.read("memory-summaries.snap").splitlines()[1:] == ["a.md\tfirst", "b.md\tsame"]
    note("a.md", "second")
    note("b.md", "same")
    summary, details = world.messages()
    assert summary.endswith("the summary changed: a.md")
    assert details.endswith("details changed: b.md")
    world.wait(MINUTE)
    world.memory("MEMORY.md", "(a.md) (b.md)")
    assert world.messages() == world.messages() == []


def test_r9(world):
    world.memory("MEMORY.md", "x\n" * 181)
    assert world.messages() == ["MEMORY.md is 181 lines, over the limit of 180"]
    world.memory("MEMORY.md", "é" * 10_001)
    assert world.messages() == ["MEMORY.md is 20002 bytes, over the limit of 20000"]


@pytest.mark.parametrize(
    ("task", "fires"),
    [("v0.3.0 shipped", True), ("0.3.0 is now LIVE", True), ("0.10.0 released", False), ("0.3.0 done; shipped", False)],
)
def test_r8_version(world, task, fires):
    world.git(world.repo("one"), "tag", "v0.4.0")
    world.queue(f"one\t{task}\t1\tno\t-")
    assert bool(world.messages("R8")) == fires


def test_r8_in_a_monorepo_uses_the_folders_own_tags(world):
    repo = world.repo("mono", files={"maps/x": "", "api/x": ""})
    world.git(repo, "tag", "v9.0.0")
    world.git(repo, "tag", "maps-v0.4.0")
    world.queue("mono/maps\t0.3.0 shipped", "mono/api\t0.3.0 shipped")
    assert [finding["subject"] for finding in world.findings()] == ["mono/maps version"]


def test_r11(world):
    for name in ("queued", "busy", "scratch", "aur-queued"):
        world.repo(name, ago=DAY)
    world.repo("old", ago=15 * DAY)
    assert world.messages() == []
    world.queue("queued\tx", "@quiet scratch")
    (message,) = world.messages()
    assert message.startswith("busy has commits from ")


@pytest.mark.posix
def test_r12_counts_only_real_sessions(world):
    world.set_time("2026-03-04 12:00")
    world.memory("next.md", "---\n  rewritten_by : session\n---\n", ago=2 * DAY)
    world.memory("MEMORY.md", "(next.md)")
    world.write(world.state / "sessions.log", "2026-03-03\t23:50\t00:10\t(not wrapped)\t\tauto\n")
    assert world.messages() == []
    world.write(world.state / "sessions.log", "2026-03-03\t23:50\t00:20\t(not wrapped)\t\tauto\n")
    assert world.messages()[0].startswith("next.md is rewritten every session, but was last written 2026-03-02")
    (world.memory("other.md", "").with_name("gone.md")).symlink_to("nowhere")
    assert answers(world, "R12") == ["could not look", "no"]


def old_block(program="mindforge", start="SessionStart", matcher="startup|resume|clear"):
    def entry(door):
        return {"type": "command", "command": f"{program} {door}"}

    hooks = {
        start: [{"matcher": matcher, "hooks": [entry("session-start"), entry("active")]}],
        "SessionEnd": [{"hooks": [entry("session-end")]}],
    }
    return {"hooks": hooks}


@pytest.mark.posix
@pytest.mark.parametrize(
    ("settings", "said"),
    [
        (old_block(), None),
        (old_block('"$HOME/bin dir/mindforge"'), None),
        ({}, "hooks NOT INSTALLED: session-start, session-end"),
        (old_block(start="Stop"), "hooks NOT INSTALLED: session-start"),
        (old_block(matcher="compact"), "hooks NOT INSTALLED: session-start"),
        (old_block("echo mindforge"), "hooks NOT INSTALLED: session-start, session-end"),
        (old_block("/gone/mindforge"), "the command /gone/mindforge no longer exists"),
        ({**old_block(), "disableAllHooks": True}, "all hooks disabled"),
        ({**old_block(), "model": 5}, '"model" should be a string'),
        ("{\n  // mindforge session-start\n}", "line 2, column 3: a comment is not JSON"),
        ("null", "it holds null, not an object"),
    ],
)
def test_r10_reads_the_settings_as_the_client_does(world, settings, said):
    world.write("bin dir/mindforge", "").chmod(0o755)
    world.write(".claude/settings.json", settings)
    messages = world.messages("R10")
    assert messages == [] if said is None else said in messages[0]


def test_r10_sees_project_settings(world):
    repo = world.repo("one")
    world.write(".claude.json", {})
    world.write(repo / ".claude/settings.json", {**old_block(), "disableAllHooks": True})
    assert "all hooks disabled" in world.messages("R10", cwd=repo)[0]
    world.write(repo / ".claude/settings.local.json", {"disableAllHooks": False})
    assert world.messages("R10", cwd=repo) == []
    assert answers(world, "R10") == ["no"]
    (world.home / ".claude/settings.json").mkdir()
    assert answers(world, "R10", cwd=repo) == ["could not look"]


def test_timings(world):
    labels = [line.split("\t")[1].rsplit(" ", 2)[0] for line in world.run("rot", "--timings").err.splitlines()]
    assert {"repo list", "tracker", "total", *(f"R{n}" for n in range(1, 13))} <= set(labels)
