"""What `init` says of the inbox."""


def suggested(world):
    return next(line for line in world.run("init").out.splitlines() if line.startswith("Suggested: "))


def test_it_quotes_the_persons_words_and_never_a_lesson(world):
    repo = world.repo("shop")
    for session in "abcdefgh":
        world.start(session, repo)
        for event, command, more in (
            ("PostToolUseFailure", "make test", {"error": "Exit code 2\nmake: *** No rule to make target 'test'."}),
            ("PostToolUse", "make check", {}),
        ):
            world.hook(
                event, session_id=session, cwd=str(repo), tool_name="Bash", tool_input={"command": command}, **more
            )
    world.run("lessons", "distill")
    assert suggested(world).endswith("1 suggestion waits: a lesson from what went wrong in an earlier session")
    for session in "abc":
        world.hook("UserPromptSubmit", session_id=session, cwd=str(repo), prompt="No, we use pnpm, not npm")
    assert 'suggestions wait, such as "' in suggested(world)
    assert "pnpm" in suggested(world)
