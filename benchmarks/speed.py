"""Every benchmark. Run them with `benchmarks/run`, or some by their names."""

import os
import platform
import sys
import tempfile
from pathlib import Path
from pkgutil import resolve_name

from lab import Lab

# To add one, write a file with a function that takes a `Lab` and prints its figures, and list it here.
# Its docstring is its heading. All share one home, so one that would spoil it works in `lab.sibling(name)`.
BENCHMARKS = (
    "briefs:brief",
    "briefs:scale",
    "dashboard:first_frame",
    "dashboard:preview",
    "dashboard:at_rest",
    "dashboard:refreshes",
    "history:importing",
    "history:with_many",
    "history:people",
    "suggestions:finding",
    "suggestions:habits",
    "meaning:paraphrases",
    "meaning:paragraphs",
    "inputs:inputs",
    "inputs:past_inputs",
    "hooks:hooks",
    "hooks:statusline",
    "requirements:requirements",
)


def main(chosen: list[str]) -> None:
    by_name = {entry.partition(":")[2]: entry for entry in BENCHMARKS}
    for name in chosen:
        if name not in by_name:
            sys.exit(f"there is no benchmark {name}; there are {', '.join(by_name)}")
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory(prefix="mindforge-bench-") as folder:
        lab = Lab(Path(folder).resolve() / "home")
        lab.fill()
        for name in dict.fromkeys(chosen or by_name):
            benchmark = resolve_name(by_name[name])
            print(f"\n{benchmark.__doc__}", flush=True)
            benchmark(lab)


if __name__ == "__main__":
    main(sys.argv[1:])
