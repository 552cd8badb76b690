"""The scope list, the commit guard and redaction."""

import random

import pytest
from world import HOUR, MINUTE

from mindforge_tui.privacy import shapes
from mindforge_tui.privacy.secrets import redact

TOKEN = "ghp_" + "Zq7" * 12


@pytest.fixture
def vault(world):
    world.write(".config/mindforge/config.toml", 'vault = "~/vault"')
    world.write(world.state / "scope.txt", "# names\r\nMarlowe\tFiction/|style-guide\r\nHarbour Trust")
    world.write("vault/fiction/one.md", "Marlowe", ago=HOUR)
    world.write("vault/work/old.md", "Marlowes\n" + "marlowe.\n" * 6, ago=HOUR)


def test_the_vault(world, vault):
    assert world.run("scrub", "--vault")[:2] == (
        1,
        "  work/old.md  Marlowe x6 (line 2, 3, 4, 5, 6, ...)\n  Marlowe is scoped to: Fiction/|style-guide\n"
        "scrub: 6 mentions in 1 file outside their scope\n",
    )
    unset = world.run("scrub", "--vault", env={"MINDFORGE_VAULT": ""})
    assert unset.code == 2
    assert "nothing was checked" in unset.err
    assert "vault    newest" in world.run("brief").out


def test_named_files(world, vault):
    assert world.run("scrub", "vault/fiction/one.md").out.startswith("scrub: 1 file, no scoped name")
    assert world.run("scrub", world.write("a.md", "the _harbour\ntrust_".encode("utf-16"))).code == 1
    missing = world.run("scrub", "gone.md")
    assert (missing.code, missing.out) == (2, "")
    assert world.run("scrub").code == 2


def test_a_wrap_checks_the_notes_that_changed(world, vault):
    world.start("a", world.repo("one"))
    world.wait(MINUTE)
    world.write("vault/work/new.md", "Marlowe met the Harbour Trust")
    out = world.run("wrap", "x", session="a").out
    assert "vault: 1 file changed\n  !   vault: work/new.md names Marlowe, Harbour Trust" in out
    assert "old.md" not in out


@pytest.fixture
def repo(world):
    world.write(".config/mindforge/scrub.local", "# private\nKestrel\r\nСокол\n")
    return world.repo("one", remote=False, files={"old.txt": f"{TOKEN}\n" + "filler\n" * 30})


def guard(world, repo, files, **options):
    for name, content in files.items():
        world.write(repo / name, content)
    world.git(repo, "add", "-A")
    return world.run("scrub", "--staged", cwd=repo, **options)


@pytest.mark.parametrize(
    "text",
    [
        "ann@example.org",
        "10.0.0.1",
        "at 192.168.1.20.",
        "172.31.0.1",
        "100.64.0.1",
        "-----BEGIN " + "RSA PRIVATE KEY-----",
        TOKEN,
        "sk-ant-" + "b" * 16,
        "xoxb-" + "1" * 10,
        "/home/ann/x",
        "ssh-ed25519 AAAAC3NzaC1lZDI1",
        "preKESTRELpost",
        "СОКОЛ",
    ],
)
def test_each_shape_is_refused_and_never_printed_whole(world, repo, text):
    result = guard(world, repo, {"new.txt": f"fine\n{text}\n"})
    assert result.code == 1
    assert "new.txt:2" in result.out
    assert "commit refused" in result.out
    assert text not in result.out
    assert "kestrel" not in result.out.lower()


def test_clean_partial_and_bypassed(world, repo):
    fine = "172.32.0.1 v10.0.0.1 /home/user/x git@github.com:a/b icon@2x.png pkg@1.2.3 pages/home/a/b x==10.3.5.147"
    assert guard(world, repo, {"old.txt": f"{TOKEN}\n{fine}\n"})[:2] == (
        0,
        "scrub clean: 1 file, 7 shapes, 2 private words\n",
    )
    assert "PARTIAL" in guard(world, repo, {}, env={"MINDFORGE_SCRUB_LIST": "~/none"}).out
    assert guard(world, repo, {"x": TOKEN}, env={"MINDFORGE_SCRUB": "off"})[:2] == (
        0,
        "scrub BYPASSED: MINDFORGE_SCRUB is off\n",
    )


@pytest.mark.parametrize(
    "files",
    [
        {'a "name" with spaces': TOKEN},
        {"заметки/日本.txt": TOKEN},
        {"wide.txt": f"x\r\n{TOKEN}\r\n".encode("utf-16")},
        {"wide-no-bom.txt": "kestrel".encode("utf-16-le")},
        {"large.txt": "filler line\n" * 300_000 + TOKEN},
        {"blob.bin": b"\0\xff\1" + TOKEN.encode() + b"\0"},
        {"hidden.txt": f"++ {TOKEN}", ".gitattributes": "* -diff"},
        {"kestrel-notes.md": "nothing"},
        {f"{TOKEN}.txt": "nothing"},
        {"wide-cyrillic.txt": b"x\n" + "Сокол".encode("utf-16-le")},
        {"cp1251.txt": "привет Сокол".encode("cp1251")},
        {"appended-to-wide.txt": "x\n".encode("utf-16") + f"{TOKEN} \n".ljust(100).encode()},
        {"wide-accent.txt": "josé@example.org".encode("utf-16")},
        {"short.bin": b"Kestrel\0"},
        {"escape.txt": f"\x1b]0;{TOKEN}\x07"},
    ],
    ids=lambda files: next(iter(files)),
)
def test_it_fails_closed(world, repo, files):
    result = guard(world, repo, files)
    assert result.code == 1
    assert "kestrel" not in result.out
    assert TOKEN not in result.out


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_a_token_in_utf16_is_found_on_its_line(world, repo, encoding):
    result = guard(world, repo, {"wide.txt": f"the first\r\n\r\n{TOKEN}\r\n".encode(encoding)})
    assert "wide.txt:3" in result.out


def test_a_rename_with_an_edit_and_a_file_gone_from_disk(world, repo):
    world.git(repo, "mv", "old.txt", "new.txt")
    assert guard(world, repo, {}).code == 0
    guard(world, repo, {"new.txt": (repo / "new.txt").read_text() + "kestrel\n"})
    (repo / "new.txt").unlink()
    assert "new.txt:32" in world.run("scrub", "--staged", cwd=repo).out


def test_what_cannot_be_scanned_is_refused(world, repo, monkeypatch):
    assert world.run("scrub", "--staged").code == 1
    (world.home / "folder").mkdir()
    assert "word list cannot be read" in guard(world, repo, {}, env={"MINDFORGE_SCRUB_LIST": "~/folder"}).err
    monkeypatch.setattr(shapes, "_SHAPES", ())
    assert "self-check" in guard(world, repo, {}).err


@pytest.mark.posix
@pytest.mark.parametrize(
    "theirs",
    [None, '#!/bin/sh\ntouch "$HOME/theirs-ran"\nexit 0\n', "#!/usr/bin/env python3\nopen('../../theirs-ran', 'w')\n"],
)
def test_the_hook_guards_real_commits_and_keeps_an_existing_one(world, repo, theirs):
    hook = repo / ".git/hooks/pre-commit"
    if theirs:
        world.write(hook, theirs).chmod(0o755)
    for _ in range(2):
        assert world.run("scrub", "--install-hook", cwd=repo).code == 0
    assert hook.read_text().count("scrub --staged") == 1
    world.write(repo / "old.txt", "kestrel")
    world.git(repo, "commit", "-a", "-m", "refused", check=False)
    world.commit(repo, "allowed")
    assert world.git(repo, "log", "--format=%s").split() == ["allowed", "start"]
    assert (world.home / "theirs-ran").exists() == bool(theirs)


def test_the_first_commit_of_a_repo(world):
    world.git(world.home, "init", "-q", "new")
    assert guard(world, world.home / "new", {"x": TOKEN}).code == 1


@pytest.mark.parametrize(
    "template",
    [
        "export API_TOKEN={}",
        '{{"password": "{}"}}',
        "postgres://me:{}@db/x",
        "Authorization: Bearer {}",
        "my password is {}",
        "<private>{}</private>",
        "-----BEGIN " + "PRIVATE KEY-----\n{}",
        "sk-{}",
    ],
)
def test_secrets_are_redacted(template):
    rng = random.Random(template)
    for _ in range(50):
        secret = "".join(rng.choices("abcXYZ", k=20)) + "42"
        assert secret not in redact(f"before {template.format(secret)} after")


def test_hashes_and_names_survive():
    text = f"revert {'a1b2' * 10}; read $GITHUB_TOKEN, token=$TOKEN; the password field; task-runner-configuration-v2"
    assert redact(text) == text


def test_a_hook_that_is_shared_gets_no_path_of_this_machine(world, repo):
    world.git(repo, "config", "core.hooksPath", str(world.home / "all-repos"))
    assert world.run("scrub", "--install-hook", cwd=repo).code == 1
    assert not (world.home / "all-repos").exists()
    world.git(repo, "config", "core.hooksPath", ".githooks")
    world.run("scrub", "--install-hook", cwd=repo)
    assert "|| mindforge scrub --staged" in (repo / ".githooks/pre-commit").read_text()


@pytest.mark.parametrize(("listed", "staged"), [("Acme\xa0Corp", "Acme Corp"), ("Acme Corp", "Acme\xa0Corp")])
def test_a_no_break_space_hides_no_private_word(world, repo, listed, staged):
    world.write(".config/mindforge/scrub.local", f"{listed}\n")
    result = guard(world, repo, {"a.txt": f"made for {staged}\n"})
    assert result.code == 1
    assert "a.txt:1" in result.out + result.err
