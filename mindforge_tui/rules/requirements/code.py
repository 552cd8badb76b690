"""Is an edited file code? Where a rule has no `after`, only code makes its requirement due."""

from mindforge_tui.rules.call_files import DISPOSABLE

_PROSE = "md mdx mdc markdown rst txt adoc org tex pdf doc docx"
_MEDIA = "png jpg jpeg gif webp svg ico mp3 mp4 wav woff woff2 ttf"
_LEFT_BY_TOOLS = "log out err tmp bak orig rej patch diff pid pyc prof cov lcov zip gz tar"
_NOT_CODE = frozenset(f"{_PROSE} {_MEDIA} {_LEFT_BY_TOOLS}".split())
# A shell command that writes one of these is far more often keeping some output.
_DATA = frozenset({"json", "jsonl", "xml", "csv", "tsv", "html", "db", "sqlite"})
_SETTINGS = ("json", "yaml", "yml")
_PROSE_NAMES = ("readme", "license", "licence", "changelog", "changes", "notice", "authors", "contributing", "todo")
_BUILD_FILES = ("cmakelists.txt", "makefile", "dockerfile", "justfile", "rakefile", "gemfile", "package.json")
_NOT_THE_PROJECTS = DISPOSABLE | {".git", ".claude", ".codex", ".gemini", ".opencode", ".mindforge", "coverage"}
_SETTINGS_OF_GIT = (".gitignore", ".gitattributes", ".mailmap", "codeowners")


def is_code(path: str, *, by_shell: bool) -> bool:
    """`path` is from the top of its project."""
    *folders, name = path.lower().split("/")
    if folders and (folders[0] in _NOT_THE_PROJECTS or folders[0] == "tmp" or "node_modules" in folders):
        return False
    if name in _BUILD_FILES or name.startswith(("requirements", "constraints")):
        return True
    stem, _, extension = name.rpartition(".")
    if not stem:
        return not by_shell and name not in _PROSE_NAMES and name not in _SETTINGS_OF_GIT
    if folders and folders[0].startswith(".") and extension in _SETTINGS:  # `.github/workflows/ci.yml`
        return False
    if by_shell and (extension in _DATA or not extension.isalnum()):
        return False
    return extension not in _NOT_CODE
