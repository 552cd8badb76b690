"""The benchmarks. Run them with `benchmarks/run`."""

import os
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from lab import Lab, report, side_by_side


def brief(lab: Lab) -> None:
    """The brief with every rot check, on 30 repos of 200 files"""
    lab.run("gita", "add", *lab.repos)
    assert "6 unpushed" in lab.run("mindforge", "brief") and len(lab.run("gita", "ll").splitlines()) == 30

    def cold() -> None:
        shutil.rmtree(lab.state / "mindforge-cache")
        lab.run("mindforge", "brief")

    def styled() -> None:
        lab.run("env", "FORCE_COLOUR=1", "mindforge", "brief")

    work = {
        "gita ll": lambda: lab.run("gita", "ll"),
        "brief": lambda: lab.run("mindforge", "brief"),
        "brief, through Rich": styled,
        "session-start": lambda: lab.run("mindforge", "session-start"),
        "brief, with every repo's cache gone": cold,
    }
    report(side_by_side(work))


BENCHMARKS = [brief]

if __name__ == "__main__":
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory(prefix="mindforge-bench-") as folder:
        lab = Lab(Path(folder).resolve())
        lab.fill()
        for benchmark in BENCHMARKS:
            if not sys.argv[1:] or benchmark.__name__ in sys.argv[1:]:
                print(f"\n{benchmark.__doc__}")
                benchmark(lab)
