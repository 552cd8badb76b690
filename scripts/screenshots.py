"""Runs the demo, and photographs Textual's SVG of it in Chromium: other SVG renderers misalign the borders."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

from mindforge_tui.app import Dashboard
from mindforge_tui.demo.home import demo_home

NOW = datetime(2026, 10, 9, 15, 20).timestamp()
SCENES = {
    "dashboard": ((132, 30), ["4"]),
    "inbox": ((132, 26), ["t", "j", "j"]),
    "rules": ((132, 30), ["t", "t", "G"]),
    "narrow": ((44, 30), []),
    "wrap": ((72, 24), ["w", *"retries back off", "ctrl+g"]),
    "memory": ((132, 20), ["left_square_bracket", "slash", *"fare", "enter"]),
}
QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


async def draw(app: Dashboard, size: tuple[int, int], keys: list[str]) -> str:
    async with app.run_test(size=size) as pilot:
        await pilot.pause(2)
        await pilot.press(*keys)
        await pilot.pause(1)
        return re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(), flags=re.DOTALL)


def photograph(browser: str, svg: str, scratch: Path, target: Path) -> None:
    width, height = (round(float(n)) for n in re.findall(r'viewBox="0 0 ([\d.]+) ([\d.]+)"', svg)[0])
    page = scratch / "page.html"
    page.write_text(f'<meta charset="utf-8"><body style="margin:0"><div style="width:{width}px">{svg}</div>', "utf-8")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    look = [f"--window-size={width},{height}", "--hide-scrollbars", "--default-background-color=00000000"]
    files = [f"--user-data-dir={scratch / 'browser'}", f"--screenshot={target}", page.as_uri()]
    subprocess.run([browser, "--headless", *QUIET.split(), *as_root, *look, *files], check=True, capture_output=True)


if __name__ == "__main__":
    browser = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    folder = Path(sys.argv[1]).resolve()
    folder.mkdir(exist_ok=True)
    for name, (size, keys) in SCENES.items():
        with demo_home(lambda: NOW) as config:
            svg = asyncio.run(draw(Dashboard(config), size, keys))
            photograph(browser or sys.exit("Chromium is not on PATH"), svg, config.home, folder / f"{name}.png")
