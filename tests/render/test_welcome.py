"""What `init` says of the inbox."""

from chat import Chat


def suggested(world):
    out = world.run("init").out
    return out.partition("Suggested: ")[2].partition("\n")[0]


def test_it_quotes_the_persons_words_and_never_a_lesson(world):
    repo = world.repo("shop")
    for session in "abcdefgh":
        chat = Chat(world, repo, session)
        chat.start()
        chat.ran("make test", error="make: *** No rule to make target 'test'.  Stop.")
        chat.ran("make check")
        world.end(session)
    world.run("lessons", "distill")
    assert suggested(world) == "1 suggestion waits: a lesson from what went wrong in an earlier session"
    for session in "abc":
        Chat(world, repo, session).say("No, we use pnpm, not npm")
    assert 'suggestions wait, such as "' in suggested(world)
    assert "pnpm" in suggested(world)
