"""Run inside the benchmark's home: refreshes the dashboard 5,000 times, and says what has grown."""

import asyncio
import gc
import os
from pathlib import Path

from mindforge_tui.__main__ import GC_EVERY
from mindforge_tui.app import Dashboard
from mindforge_tui.config.config import load_config

AFTER = (500, 2500, 5000)


def held() -> dict[str, float]:
    gc.collect()
    tasks = list(Path("/proc/self/task").iterdir())
    return {
        "MiB": int(Path("/proc/self/status").read_text().partition("VmRSS:")[2].split()[0]) / 1024,
        "objects": len(gc.get_objects()),
        "descriptors": len(os.listdir("/proc/self/fd")),
        "threads": len(tasks),
        "child processes": sum(len((task / "children").read_text().split()) for task in tasks),
    }


async def main() -> None:
    config = load_config()
    figures = []
    async with Dashboard(config).run_test(size=(120, 50)) as pilot:
        while pilot.app.screen.ui is None:
            await pilot.pause(0.1)
        ui = pilot.app.screen.ui
        for number in range(1, AFTER[-1] + 1):
            text = f"note {number}"
            (config.state / "wip.md").write_text(text)
            ui.watcher.refresh(everything=number % 50 == 0)
            while [note.text for note in ui.snapshot.notes] != [text]:
                await asyncio.sleep(0.002)
            if number in AFTER:
                await pilot.pause(3)
                figures.append(held())
    print(f"  {'after':<20}" + "".join(f"{number:>10,}" for number in AFTER))
    for name in figures[0]:
        print(f"  {name:<20}" + "".join(f"{round(each[name], 1):>10,}" for each in figures))


gc.set_threshold(GC_EVERY)  # as the command does
asyncio.run(main())
