"""The Memory tab finds what was said."""

import pytest
from driving import dashboard
from transcripts import ClaudeTranscript, imported

pytestmark = pytest.mark.anyio


async def test_enter_on_a_passage_opens_its_session(world):
    past = ClaudeTranscript(world, world.repo("shop", remote=False))
    past.say("retry failed imports").reply("The backoff is capped.").say("now paint the shed")
    imported(world)
    async with dashboard(world) as ui:
        await ui.press("[", "/", *"backo")
        await ui.sees("The backoff is capped.")
        await ui.press("enter")
        await ui.press("enter")
        await ui.sees("Past session", "now paint the shed", past.id)
