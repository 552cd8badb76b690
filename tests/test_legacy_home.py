"""A home that the bash tool wrote opens whole, and stays readable by it."""

import re

import pytest
from world import DAY, MINUTE

STAMP = r"\d{4}-\d\d-\d\d \d\d:\d\d"
FORMATS = {
    "sessions.log": r"#.*|\d{4}-\d\d-\d\d(\t\d\d:\d\d){2}\t[^\t]+\t[^\t]*\t(wrapped|auto)(\t[^\t]+)?",
    "drift.log": rf"{STAMP}\t[^\t]+",
    "wip.md": rf"{STAMP}\t[^\t]+",
    "rot.log": r"\d{4}-\d\d-\d\d\tR\d+\t[^\t]+",
    "queue-refs.cache": r"[\w/-]+\t\d+\t(OPEN|CLOSED)\t\d+",
}


@pytest.fixture
def session(world):
    session = world.legacy_home()
    world.on_github(world.repo("tidepool"), "example-org/tidepool")
    lantern = world.on_github(world.repo("lantern"), "example-org/lantern")
    world.commit(lantern, ago=2 * DAY)
    world.commit(lantern, ago=2 * DAY)
    atlas = world.repo("../Side Projects/atlas", files={"maps/legend.md": "x"})
    world.git(atlas, "tag", "maps-v0.4.0")
    world.write("Notes/assistant-memory/next.md", "---\nrewritten_by: session\n---\n", ago=2 * DAY)
    world.write("Notes/assistant-memory/MEMORY.md", "- [next](next.md)\n", ago=DAY)
    world.write("Notes/vault/Fiction/one.md", "Marlowe\n", ago=DAY)
    return session


def test_the_brief_shows_every_file(world, session):
    result = world.run("brief")
    assert (result.code, result.err) == (0, "")
    for expected in (
        "Thu 2026-10-08 · 09:40",
        "last session: yesterday (08:30–10:05) — (not wrapped)",
        "  ! open at the last wrap (2026-10-06): not verified: atlas: no upstream branch",
        "mindforge wrap --previous",
        "git: 0 dirty · 1 unpushed · remote data 40 min old",
        "in flight (2026-10-07 09:15): retry loop written, backoff test still red: do not release",
        "scope: The narrator voice Marlowe belongs to the novel and nowhere else.",
        "always: Never rewrite history on a shared branch.",
        '    · café menu demo fixed — "quotes" and C:\\temp kept',
        "  tidepool — #12 retry failed imports\n    unblocks lantern",
        "next.md, written 2026-10-06",
    ):
        assert expected in result.out
    assert result.out.endswith("\nToday's reminder: Small commits are easier to undo.\n")
    assert "paused while travelling" not in result.out
    assert "second line" not in result.out


def test_the_config_is_understood_without_running_it(world, session):
    config = world.config()
    assert config.problems == ()
    assert config.settings.projects == (world.home / "Programs", world.home / "Side Projects")
    assert config.settings.vault == world.home / "Notes/vault"
    assert (config.settings.always_max, config.settings.gh_timeout, config.settings.log_rows) == (6, 5, 10)


def test_findings_keep_the_age_they_had_in_rot_log(world, session):
    world.write(".config/mindforge/config.toml", 'briefing = "recite"\n')
    days = {(f["rule"], f["subject"]): (f["day"], f["escalated"]) for f in world.findings()}
    assert days == {
        ("R3", "lantern unpushed"): (2, False),
        ("R8", "lantern #7"): (4, True),
        ("R8", "atlas/maps version"): (2, False),
        ("R12", "next.md"): (1, False),  # it was absent on the 7th, so it started afresh
    }


def test_what_we_write_keeps_the_formats_and_every_old_line(world, session):
    before = {name: world.read(name) for name in ("sessions.log", "drift.log", "rot.log", "queue.md", "tone.log")}
    assert world.run("wrap", "a\ttab", "one|two\nlines", session=session).code == 0
    assert world.read(f"marks/{session}") == "2026-10-08\t09:00\t09:40\n"
    world.run("drift", "tab\there")
    world.run("wip", "new\nline")
    world.wait(DAY + MINUTE)
    world.run("rot")
    assert world.rows()[4][:6] == ["2026-10-08", "09:00", "09:40", "a tab", "one|two lines", "wrapped"]
    for name, text in before.items():
        assert world.read(name).startswith(text)
    for name, pattern in FORMATS.items():
        assert all(re.fullmatch(pattern, line) for line in world.read(name).splitlines()), name


def test_the_unwrapped_row_is_closed_in_place(world, session):
    result = world.run("wrap", "--previous", "retry loop", "written")
    assert result.out.startswith("wrapped earlier session: 2026-10-07 08:30–10:05 · retry loop\n  · written")
    assert world.rows()[3] == ["2026-10-07", "08:30", "10:05", "retry loop", "written", "wrapped"]
    assert world.read("sessions.log").startswith("# date\t")


def test_a_session_that_the_bash_tool_wrapped_is_corrected_not_doubled(world, session):
    world.write(world.state / "marks" / session, "2026-10-08\t09:00\t09:30\textra\n")
    world.write(world.state / "sessions.log", "2026-10-08\t09:00\t09:30\tfirst words\t\twrapped\n")
    assert "replaces" in world.run("wrap", "better words", session=session).out
    assert [row[:4] for row in world.rows()] == [["2026-10-08", "09:00", "09:40", "better words"]]
