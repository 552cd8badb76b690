"""Driving the dashboard in tests: real keys, and waiting for what the screen shows."""

import time
from contextlib import asynccontextmanager

from textual import events

from mindforge_tui.app import Dashboard


def screen_text(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


class Driver:
    def __init__(self, pilot):
        self.app = pilot.app
        self.pilot = pilot

    @property
    def text(self):
        return screen_text(self.app)

    async def until(self, check):
        """The limit only stops a test that would hang."""
        deadline = time.monotonic() + 30
        while not check():
            assert time.monotonic() < deadline, self.text
            await self.pilot.pause(0.03)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts))

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def type(self, text):
        for character in text:  # without the pilot's wait after each key
            self.app.post_message(events.Key("space" if character == " " else character, character))
        await self.pilot.pause()

    def place_of(self, text):
        rows = self.text.split("\n")
        row = next(number for number, each in enumerate(rows) if text in each)
        return (rows[row].index(text), row)

    async def click(self, text, times=1):
        await self.sees(text)
        await self.pilot.wait_for_scheduled_animations()  # a banner may still move it
        await self.pilot.click(offset=self.place_of(text), times=times)

    async def wheel_down(self, text):
        x, y = self.place_of(text)
        self.app.screen._forward_event(events.MouseScrollDown(None, x, y, 0, 0, 0, False, False, False, x, y))
        await self.pilot.pause()

    async def settled(self):
        await self.until(lambda: "live" in self.text and "looking" not in self.text)


@asynccontextmanager
async def dashboard(world, size=(100, 30), settle=True):
    async with Dashboard(world.config()).run_test(size=size, notifications=True) as pilot:
        driver = Driver(pilot)
        if settle:
            await driver.settled()
        yield driver
