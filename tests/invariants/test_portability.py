"""Every module can be imported on Windows."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[2]
POSIX_MODULES = {"fcntl", "grp", "posix", "pty", "pwd", "resource", "syslog", "termios", "tty"}
POSIX_NAMES = {
    *("os.fork", "os.getuid", "os.killpg", "os.setsid", "os.uname", "os.O_NOFOLLOW", "os.O_NONBLOCK"),
    *("signal.SIGALRM", "signal.SIGHUP", "signal.SIGKILL", "signal.SIGPIPE", "signal.setitimer"),
}


def names_used_at_import(node):
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield node.module
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.Attribute):
        yield ast.unparse(node)
    is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
    for child in [node.args] if is_function else ast.iter_child_nodes(node):
        yield from names_used_at_import(child)


def test_nothing_posix_only_is_used_at_import():
    modules = list(ROOT.glob("mindforge*/**/*.py"))
    used = {(path, name) for path in modules for name in names_used_at_import(ast.parse(path.read_bytes()))}
    assert len(modules) > 100
    assert [(path, name) for path, name in used if name in POSIX_MODULES | POSIX_NAMES] == []
