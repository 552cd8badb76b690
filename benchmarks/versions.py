"""The working tree and the last release, each installed in the same way, so that only their code differs."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

RELEASE = "89ebba5"
ROOT = Path(__file__).resolve().parent.parent
PACKAGE = "mindforge_tui"

# What pip writes for a console script.
LAUNCHER = r"""#!{python}
import re
import sys
from mindforge_tui.__main__ import run
if __name__ == '__main__':
    sys.argv[0] = re.sub(r'(-script\.pyw|\.exe)?$', '', sys.argv[0])
    sys.exit(run())
"""


def install_working_tree(folder: Path) -> Path:
    """Returns the folder of its `mindforge` command."""
    packages = _make_environment(folder)
    shutil.copytree(ROOT / PACKAGE, packages / PACKAGE, ignore=shutil.ignore_patterns("__pycache__"))
    return folder / "bin"


def install_release(folder: Path) -> Path | None:
    """The same from git's history. None where that is missing, as in a shallow clone or a source archive."""
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE, PACKAGE], capture_output=True)
    if archive.returncode:
        return None
    packages = _make_environment(folder)
    subprocess.run(["tar", "-x", "-f", "-", "-C", packages], input=archive.stdout, check=True)
    return folder / "bin"


def _make_environment(folder: Path) -> Path:
    """A virtual environment with this interpreter and its libraries. Returns its site-packages."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    libraries = [path for path in sys.path if path.endswith("site-packages")]
    (packages / "libraries.pth").write_text("\n".join(libraries) + "\n")
    launcher = folder / "bin" / "mindforge"
    launcher.write_text(LAUNCHER.format(python=folder / "bin" / "python"))
    launcher.chmod(0o755)
    return packages
