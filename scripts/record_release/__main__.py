"""Records a release for tests/test_release.py: a home that it wrote, and its interface.

    python scripts/record_release PROGRAM

PROGRAM is the release's `mindforge`, in a virtual environment. The result goes to tests/fixtures/release-home/VERSION.
"""

import contextlib
import json
import os
import re
import shutil
import sqlite3
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parents[2] / "tests"
# The search index is binary, and the other caches are named after a checksum of this machine's paths.
NOT_KEPT = re.compile(r"/\.git/|\.db(-wal|-shm)?$|\.lock$|mindforge-cache/(?![a-z]+\.json)")


def save_home(home, repos, release):
    modified = {}
    for path in sorted(home.folder.rglob("*")):
        if path.is_dir() or NOT_KEPT.search(str(path)):
            continue
        name = home.portable(str(path.relative_to(home.folder)))
        modified[name] = int(path.stat().st_mtime)
        copy = release / "home" / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(home.portable(path.read_text()))
    save_json(release / "home.json", {"now": home.now, "repos": repos, "modified": modified})


def save_journal(home, release):
    with contextlib.closing(sqlite3.connect(home.state / "mindforge.db")) as journal:
        (version,) = journal.execute("PRAGMA user_version").fetchone()
        sql = "\n".join([*journal.iterdump(), f"PRAGMA user_version = {version};\n"])
    # A process is named by its host, boot, namespace, number and start.
    sql = re.sub(rf"'{re.escape(os.uname().nodename)} [^']*'", "'another-host - - 4242 1'", sql)
    (release / "journal.sql").write_text(home.portable(sql))


def save_json(path, sections):
    """One entry a line."""

    def spelled(section):
        if not isinstance(section, dict):
            return json.dumps(section)
        entries = [f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in section.items()]
        return "{\n" + ",\n".join(entries) + "\n }"

    path.write_text("{\n" + ",\n".join(f' "{name}": {spelled(each)}' for name, each in sections.items()) + "\n}\n")


def record(program, scratch):
    sys.path.append(str(TESTS))
    import interface
    import story
    from release_home import RELEASES, Home

    from mindforge_tui import __version__

    release = RELEASES / __version__
    if release.exists():
        sys.exit(f"{release} exists, and a release is recorded once")
    draft = scratch / "release"

    def empty_home():
        os.environ["HOME"] = tempfile.mkdtemp(dir=scratch)
        return Home(Path(os.environ["HOME"]), program, story.MONDAY)

    def stored_home():
        home = empty_home()
        home.lay_out(draft)
        return home

    written = empty_home()
    story.live_a_week(written)
    save_home(written, story.REPOS, draft)
    save_journal(written, draft)
    save_json(draft / "interface.json", interface.read(stored_home))
    shutil.copytree(draft, release)
    print(f"recorded {release}")


def main():
    if len(sys.argv) != 2 or not os.path.isfile(sys.argv[1]):
        sys.exit(__doc__)
    program = Path(sys.argv[1]).absolute()
    if "RECORDING" not in os.environ:
        # Start again in the release's own Python, with nothing of the person's environment.
        python = program.with_name("python")
        env = {"RECORDING": "1", "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "TZ": "UTC", "GIT_CONFIG_NOSYSTEM": "1"}
        os.execve(python, [python, "-B", Path(__file__).parent, program], {**env, "MINDFORGE_OFFLINE": "1"})
    with tempfile.TemporaryDirectory() as scratch:
        record(program, Path(scratch).resolve())


main()
