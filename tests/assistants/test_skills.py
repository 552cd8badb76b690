"""Installing and removing the skills."""

from mindforge_tui.actions import skills


def installed(world):
    return sorted(str(file.parent.relative_to(world.home)) for file in world.home.rglob("SKILL.md"))


def in_folder(folder):
    return [f"{folder}/skills/{name}" for name in ("recall", "review", "wrap")]


def use(world, *folders):
    for folder in folders:
        world.write(f"{folder}/settings.json", {})


def test_the_shared_copy_stays_while_an_assistant_has_our_hooks(world):
    use(world, ".claude", ".codex", ".gemini")
    world.run("init", "--yes")
    assert installed(world) == in_folder(".agents") + in_folder(".claude")
    world.run("hooks", "--uninstall", "--yes", "--agent", "codex")
    assert len(installed(world)) == 6
    world.run("hooks", "--uninstall", "--yes")
    assert not (world.home / ".agents").exists()
    assert not (world.home / ".claude/skills").exists()


def test_only_a_person_installs_them_and_only_for_the_assistants_in_use(world):
    use(world, "elsewhere")
    env = {"CLAUDE_CONFIG_DIR": str(world.home / "elsewhere")}
    world.run("init", "--yes", env=env, session="an assistant's")
    world.run("init", "--json", env=env)
    assert installed(world) == []
    world.run("init", "--yes", env=env)
    assert installed(world) == in_folder("elsewhere")


def test_the_persons_own_skill_or_command_is_left(world):
    use(world, ".claude")
    own = world.write(".claude/skills/review/SKILL.md", "Mine.\n")
    world.write(".claude/commands/wrap.md", "Mine too.\n")
    assert "your own: ~/.claude/commands/wrap.md, ~/.claude/skills/review/SKILL.md" in world.run("init", "--yes").out
    assert installed(world) == in_folder(".claude")[:2]
    world.run("hooks", "--uninstall", "--yes")
    assert installed(world) == [".claude/skills/review"]
    assert own.read_text() == "Mine.\n"


def test_a_second_install_updates_ours_but_not_one_that_was_edited(world, monkeypatch):
    use(world, ".claude")
    with monkeypatch.context() as earlier:
        earlier.setattr(skills, "_template", lambda _: "An earlier wording.\n")
        world.run("init", "--yes")
    edited = world.home / ".claude/skills/wrap/SKILL.md"
    edited.write_text(edited.read_text() + "And sing.\n")
    assert "edited by you" in world.run("init", "--yes").out
    assert "propose_rule" in (world.home / ".claude/skills/review/SKILL.md").read_text()
    world.run("hooks", "--uninstall", "--yes")
    assert installed(world) == [".claude/skills/wrap"]
    assert edited.read_text().endswith("And sing.\n")
