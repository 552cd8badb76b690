"""A cloned repo runs no command, reaches no file outside itself, and gets no litter."""

import subprocess
import sys

import pytest
from chat import Chat

PRIVATE = "## Traps\n- The kestrel is private.\n"


@pytest.fixture
def repo(world):
    repo = world.repo("one", remote=False)
    for _ in range(5):  # or else it would be passed over as scratch
        world.commit(repo)
    return repo


@pytest.fixture
def private(world):
    return world.write("private.md", PRIVATE)


@pytest.fixture
def their_program(world):
    return world.program("theirs", 'touch "$HOME/ran"')


def test_looking_does_not_run_its_file_monitor(world, repo, their_program):
    world.git(repo, "config", "core.fsmonitor", str(their_program))
    assert "one has no remote" in world.messages()
    assert not (world.home / "ran").exists()


def test_looking_does_not_run_its_signature_checker(world, repo, their_program):
    header, _, message = world.git(repo, "cat-file", "commit", "HEAD").partition("\n\n")
    signature = "gpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----"
    signed = world.write("signed", f"{header}\n{signature}\n\n{message}\n")
    world.git(repo, "update-ref", "HEAD", world.git(repo, "hash-object", "-w", "-t", "commit", str(signed)))
    world.git(repo, "config", "log.showSignature", "true")
    world.git(repo, "config", "gpg.program", str(their_program))
    assert "one has no remote" in world.messages()
    assert not (world.home / "ran").exists()


@pytest.mark.posix
def test_a_hook_that_goes_through_python_does_not_import_its_package_of_our_name(world, repo, monkeypatch):
    for package in ("mindforge", "mindforge_tui"):
        world.write(repo / package / "__init__.py", f"open({str(world.home / 'ran')!r}, 'w')")
    python = world.program("python-alone", f'exec "{sys.executable}" "$@"')  # with no `mindforge` beside it
    monkeypatch.setattr(sys, "executable", str(python))
    (entry,) = world.run("hooks", "--print", "--linux").json["hooks"]["Stop"][0]["hooks"]
    subprocess.run(entry["command"], shell=True, cwd=repo, input=b"{}", check=True)
    assert "python-alone" in entry["command"]
    assert not (world.home / "ran").exists()


def test_an_import_cannot_reach_into_the_git_folder(world, repo):
    world.write(repo / ".git/private.md", PRIVATE)
    world.write(repo / "FORGE.md", "Read {see .git/private.md}")
    told = Chat(world, repo).start()
    assert "outside this repository" in told
    assert "kestrel" not in told


@pytest.mark.posix
def test_traps_are_not_read_through_a_link_that_leaves_it(world, repo, private):
    world.write(repo / "CLAUDE.md", "## Traps\n- Never run it twice.\n")
    (repo / "START.md").symlink_to(private)
    told = Chat(world, repo).start()
    assert "Never run it twice" in told
    assert "kestrel" not in told


@pytest.mark.posix
def test_its_board_is_not_read_through_a_link(world, repo):
    world.write(repo / "TODO.md", "# Launch\n- [ ] ship\n")
    (repo / ".board").symlink_to(world.write("private.txt", "kestrel\n"))
    shown = world.run("active", repo).out
    assert "no .board" in shown
    assert "kestrel" not in shown


@pytest.mark.posix
def test_a_root_page_is_not_read_through_a_link_that_leaves_the_brain(world, repo, private):
    world.run("brain", "init", cwd=repo)
    (repo / "brain/stack.md").unlink()
    (repo / "brain/stack.md").symlink_to(private)
    result = world.run("brain", "read-root", "stack", cwd=repo)
    assert "leaves the brain" in result.err
    assert result.out == ""


@pytest.mark.posix
def test_the_brains_index_is_not_written_through_a_link_that_leaves_it(world, repo):
    world.run("brain", "init", cwd=repo)
    outside = world.write("outside.md", "")
    (repo / "brain/index.md").unlink()
    (repo / "brain/index.md").symlink_to(outside)
    result = world.run("brain", "reindex", cwd=repo)
    assert "leaves the brain" in result.err
    assert outside.read_text() == ""


@pytest.mark.posix
def test_an_instruction_file_is_not_wired_through_a_link_that_leaves_it(world, repo, private):
    world.run("brain", "init", cwd=repo)
    for name in ("CLAUDE.md", "AGENTS.md"):
        (repo / name).unlink(missing_ok=True)
        (repo / name).symlink_to(private)
    result = world.run("brain", "wire", cwd=repo)
    assert "outside the project" in result.err
    assert private.read_text() == PRIVATE


def test_the_backup_of_its_settings_is_kept_outside_it(world, repo):
    settings = world.write(repo / ".claude/settings.local.json", {"theme": "dark"})
    world.run("hooks", "--install", "--project", "--yes", cwd=repo)
    assert list(settings.parent.iterdir()) == [settings]
    assert len(list(world.state.glob("mindforge-backups/*"))) == 1


def test_a_local_model_runs_in_an_empty_folder_and_not_in_it(world, repo):
    world.program("model", """cat > /dev/null; ls -A > "$HOME/seen"; echo '{"lessons": []}'""")
    chat = Chat(world, repo)
    chat.ran("alembic upgrade head", "OperationalError: connection refused")
    chat.ran("docker compose up -d")
    chat.ran("cat notes.txt")
    env = {"MINDFORGE_OFFLINE": "0", "MINDFORGE_PROVIDER": "command", "MINDFORGE_PROVIDER_COMMAND": "model"}
    world.run("lessons", "distill", cwd=repo, env=env)
    assert (world.home / "seen").read_text() == ""
