"""`mindforge hook`, and the doors for tone, heard and chime."""

import json
import os

import pytest
from world import DAY, FIXTURES, HOUR, MINUTE, context, eventually, recorded

FORM = "## Summary\nStatus: done"


@pytest.mark.parametrize("event", sorted(path.stem for path in (FIXTURES / "payloads/claude").glob("*.json")))
def test_every_recorded_payload_gets_nothing_or_a_valid_reply(world, event):
    reply = world.hook(event)
    assert reply.keys() <= {"hookSpecificOutput"}
    assert not reply or reply["hookSpecificOutput"]["hookEventName"] == recorded("claude", event)["hook_event_name"]
    assert world.run("rot", "--json").json["problems"] == []


def test_a_session_from_start_to_end(world):
    repo = world.repo("one")
    assert "project: one" in context(world.hook("SessionStart-startup", session_id="a", cwd=repo))
    world.wait(HOUR)
    assert world.hook("SessionEnd-other", session_id="a") == {}
    assert [row[3] for row in world.rows()] == ["(not wrapped)"]


@pytest.mark.parametrize(
    "stdin", ["", "{", "[]", '{"hook_event_name": 5}', '{"hook_event_name": "Stop", "cwd": "\\u0000"}']
)
@pytest.mark.parametrize(
    "args", [["hook", "claude"], ["hook"], ["hook", "claude", "--new"], ["tone"], ["heard"], ["chime", "-x"]]
)
def test_bad_input_is_silent(world, args, stdin):
    assert world.pipe(stdin, *args) == (0, "", "")


def test_a_failure_is_kept_for_the_dashboard_until_the_hook_works_again(world):
    world.hook("SessionStart-startup", session_id="a")
    world.wait(HOUR)
    (world.state / "sessions.log").mkdir()
    world.hook("SessionEnd-other", session_id="a")
    assert "hook claude SessionEnd: row NOT logged" in world.run("rot").out
    (world.state / "sessions.log").rmdir()
    world.hook("SessionEnd-other", session_id="a")
    assert "NOT logged" not in world.run("rot").out


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("#### Heading", ["a section header"]),
        ("**What changed**:\ntext", ["a bold line used as a heading"]),
        ("  Expected: 3", ["'Expected result'"]),
        ("Next steps: none\nIn summary, fine", ["a form label", "a wrap-up phrase"]),
        ("Here is where things stand.", ["a status-report opener"]),
        ("Great question!", ["a local pattern"]),
        ("```\n# a comment\n```\n#hashtag **bold** words, in summary. status: ok", []),
    ],
)
def test_tone_check(world, text, kinds):
    world.write(".config/mindforge/tone.local", "# mine\n(\n^Great question\n")
    result = world.run("tone", "--check", world.write("reply.md", text))
    assert result.code == int(bool(kinds))
    assert result.out.splitlines() == kinds
    assert "tone.local:2" in result.err
    assert not world.state.exists()


@pytest.mark.parametrize("turn", [{"prompt_id": "one"}, {}])
def test_the_same_reply_five_times_is_sent_back_once(world, turn):
    payloads = [
        {"session_id": "a", "last_assistant_message": FORM, "stop_hook_active": n % 2 == 1, **turn} for n in range(5)
    ]
    first, *later = [world.pipe(payload, "tone").json for payload in payloads]
    assert first["decision"] == "block"
    assert first["reason"].startswith("mindforge tone:")
    assert first["systemMessage"] == "tie alert: a section header, a form label"
    for reply in later:
        assert reply.keys() == {"systemMessage"}
        assert "second pass" in reply["systemMessage"]
    assert world.pipe({**payloads[0], "prompt_id": "two"}, "tone").json["decision"] == "block"
    assert world.read("tone.log").count("\ta section header, a form label\n") == 6


def test_the_transcript_is_read_only_without_the_message(world):
    def row(kind, *blocks):
        return json.dumps({"type": kind, "message": {"content": list(blocks)}})

    def text(words):
        return {"type": "text", "text": words}

    rows = [row("assistant", text("In summary")), row("user", text("go")), row("assistant", text("# Plan")), "{bad"]
    path = world.write(
        "t.jsonl", "\n".join([*rows, row("user", {"type": "tool_result"}), row("assistant", text("ok"))])
    )
    assert world.pipe({"transcript_path": path, "last_assistant_message": "Plain."}, "tone").out == ""
    assert world.pipe({"transcript_path": path}, "tone").json["systemMessage"] == "tie alert: a section header"
    assert world.pipe({"transcript_path": FIXTURES / "payloads/claude/transcript.jsonl"}, "tone").out == ""


def test_remind_alerts_now_and_tells_that_session_once(world):
    world.write(".config/mindforge/config", "MINDFORGE_TONE=remind")
    reply = world.hook("Stop", session_id="a", last_assistant_message=FORM)
    assert reply.keys() == {"systemMessage"}
    assert "noted" in reply["systemMessage"]
    heard = [world.pipe({"session_id": session, "prompt": "go on"}, "heard").out for session in "baa"]
    assert ["a form label" in out for out in heard] == [False, True, False]


def test_stale_reminders_are_dropped_unread(world):
    world.write(world.state / "tone.pending.a", "a form label", ago=3 * DAY)
    world.write(world.state / "tone.pending", "a form label")
    assert world.pipe({"session_id": "a", "prompt": "go on"}, "heard").out == ""
    assert not list(world.state.glob("tone.pending*"))


def test_a_pattern_that_never_ends_cannot_hang_the_hook(world):
    world.write(".config/mindforge/tone.local", "(a+)+$\n")
    assert world.pipe({"last_assistant_message": "# x\n" + "a" * 60 + "!"}, "tone").json["decision"] == "block"
    assert "tone.local:1: skipped, as it took too long" in world.run("rot").out


@pytest.mark.parametrize(
    "text",
    [
        "I never asked for that",
        "That's not what I said",
        "we discussed this",
        "I told you to use pnpm",
        "How many times?",
        "why do you keep adding comments",
        "Once again, tests first",
        "Please stop using emoji",
        "You forgot the docs",
        "<system-reminder>x</system-reminder> I didn’t ask for it",
        "bananas",
    ],
)
def test_heard_check_hits(world, text):
    world.write(".config/mindforge/heard.local", "^banana")
    result = world.run("heard", "--check", text)
    assert result.code == 0
    assert result.out.strip().lower() in text.lower().replace("’", "'")


@pytest.mark.parametrize(
    "text",
    [
        "no errors this time",
        "should we leave it?",
        "the installer didn't ask for a password",
        "tell me what you missed",
        "/review I told you",
        "<task-notification>you forgot",
        "fix:\n```\nyou forgot\n```",
        "count how many times the loop runs",
        "we should stop using lodash",
        "check if you missed a case",
    ],
)
def test_heard_check_misses(world, text):
    assert world.run("heard", "--check", text)[:2] == (1, "")


def test_a_correction_is_logged_without_its_secret_and_wrap_asks_for_the_cause(world):
    world.start("a", world.repo("one"))
    world.write(".config/mindforge/turn.local", "# mine\nBe brief.\nBe kind.\n")
    said = context(world.pipe({"session_id": "a", "prompt": "I told you:\n use ghp_" + "a1" * 18}, "heard").json)
    assert said.startswith("mindforge turn note: Be brief. Be kind.\n")
    assert "mindforge drift" in said
    assert world.read("drift.log").endswith("\theard (a): I told you: use [REDACTED-GITHUB]\n")
    assert "  !   drift: 1 correction heard, 0 causes" in world.run("wrap", "x", session="a").out
    world.run("drift", "the README said npm")
    assert world.run("wrap", "x", session="a").out.endswith("wrap clean\n")


def test_chime(world):
    assert world.run("chime", "--test", env={"MINDFORGE_CHIME": "/gone.oga"}).out == "chime: no sound file\n"
    os.environ.update(MINDFORGE_CHIME=str(world.write("ding.oga", "")), MINDFORGE_CHIME_PLAYER="canberra-gtk-play")
    world.program("canberra-gtk-play", 'echo "$@" > "$HOME/part"; mv "$HOME/part" "$HOME/played"')
    assert world.run("chime", "--test").out == f"chime: canberra-gtk-play {world.home}/ding.oga\n"
    eventually((world.home / "played").exists)
    assert (world.home / "played").read_text() == f"-f {world.home}/ding.oga\n"


def test_the_popup_is_off_under_hook_and_keeps_its_gap_under_the_old_door(world):
    world.program("notify-send", 'printf "%s\\n" "$@" END >> "$HOME/popups"')
    world.write(world.state / "always.txt", "an order")
    world.hook("SessionStart-startup")
    assert not (world.home / "popups").exists()
    for session, seconds in (("a", 10), ("b", MINUTE), ("c", 0)):
        world.start(session)
        world.wait(seconds)
    popups = (world.home / "popups").read_text()
    assert popups.count("END") == 2
    assert "last session:" in popups
    assert "an order" not in popups


def test_memcheck_is_retired(world):
    result = world.run("memcheck", "--shell")
    assert result.code == 0
    assert result.out == ""
    assert "retired" in result.err
