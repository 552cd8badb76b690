"""A session's hooks run side by side, so what one writes to the journal lands whole or not at all."""

import sqlite3
from contextlib import closing

from chat import Chat


def test_a_prompt_is_not_counted_without_its_receipts(world):
    world.rule("it", "triggers: [deploy]")
    chat = Chat(world, world.home)
    chat.say("hello")
    with closing(sqlite3.connect(world.state / "mindforge.db", isolation_level=None)) as journal:
        journal.execute("CREATE TRIGGER fail BEFORE INSERT ON receipts BEGIN SELECT RAISE(ABORT, 'no'); END")
        chat.say("deploy it")
        assert journal.execute("SELECT prompts FROM activity").fetchall() == [(1,)]
