"""Programs that run another: for environments, secrets, locks, priority, sleep and the like."""

SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "ash", "fish"})

_RUNNER_VALUES = (
    "--with --python -p --extra --group --project --directory --package --from --env-file --with-requirements -C -P"
)
# Each wrapper, with those of its own options that take a value.
_WRAPPERS = {
    "sudo": "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir",
    "doas": "-u -C",
    "runuser": "-u -g --user --group",
    "env": "-u -C -P --unset --chdir",
    "exec": "-a",
    "time": "-f -o --format --output",
    "timeout": "-k -s --kill-after --signal",
    "gtimeout": "-k -s --kill-after --signal",
    "nice": "-n --adjustment",
    "ionice": "-c -n --class --classdata",
    "stdbuf": "-i -o -e",
    "xargs": "-n -I -P -L -d -a -E -s -J --max-args --max-procs --delimiter --arg-file",
    "parallel": "-j -n --jobs",
    "flock": "-w -E --wait --timeout --conflict-exit-code",
    "lockf": "-t",
    "caffeinate": "-t -w",
    "systemd-inhibit": "--what --who --why --mode",
    "systemd-run": "-p -u -E --property --unit --setenv",
    "xvfb-run": "-s -n -e -f",
    "strace": "-e -o -s -E",
    "proxychains": "-f",
    "dotenv": "-e -c -v -f",
    "dotenvx run": "-f -e",
    "doppler run": "-p -c --project --config",
    "op run": "--env-file",
    "infisical run": "--env --path --projectId",
    "aws-vault exec": "-d --duration --region",
    "conda run": "-n -p --name --prefix --cwd",
    "mamba run": "-n -p --name --prefix --cwd",
    "micromamba run": "-n -p --name --prefix --cwd",
    "pixi run": "-e --environment --manifest-path",
    "mise exec": "-C -E --cd --env",
    "mise x": "-C -E --cd --env",
    "npx": "-p --package",
    "npm exec": "-p -w --package --workspace",
    "npm x": "-p -w --package --workspace",
    "coverage run": "--source --rcfile --include --omit",
    "uvx": _RUNNER_VALUES,
    "uv run": _RUNNER_VALUES,
    "poetry run": _RUNNER_VALUES,
    "pdm run": _RUNNER_VALUES,
    "pipx run": "--spec --python",
}
_WRAPPERS |= dict.fromkeys(
    (
        *("command", "builtin", "noglob", "nohup", "setsid", "unbuffer", "chronic", "busybox", "arch", "valgrind"),
        *("chrt", "taskset", "torsocks", "envchain", "cross-env", "bunx", "pnpx", "rtk", "rtk proxy", "rtk err"),
        *("asdf exec", "direnv exec", "pyenv exec", "rbenv exec", "nodenv exec", "fnm exec", "chamber exec"),
        *("bundle exec", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "bun x", "rtk test", "dotenv run"),
        "corepack",
        *("pipenv run", "hatch run", "rye run", "devbox run", "volta run", "rustup run", "nix develop", "nix shell"),
    ),
    "",
)
# These take one word of their own first: a time, a file, a priority or a name.
_WITH_AN_OPERAND = frozenset(
    {"timeout", "gtimeout", "flock", "lockf", "chrt", "taskset", "envchain", "direnv exec", "rustup run"}
)
# With these, the command follows the given word, whatever stands before it.
_COMMAND_AFTER = {
    **dict.fromkeys(("mise exec", "mise x", "aws-vault exec", "chamber exec", "doppler run", "op run"), ("--",)),
    **dict.fromkeys(("infisical run", "dotenvx run", "dotenv", "fnm exec"), ("--",)),
    **dict.fromkeys(("nix develop", "nix shell"), ("-c", "--command")),
}
# Before their subcommand, the options of these take a value.
_GLOBAL_VALUES = frozenset({"--directory", "--project", "-C", "--cd", "--dir", "--filter", "-F", "--cwd", "-f", "-E"})
# Programs that take a whole script after one of these options.
_SCRIPT_OPTIONS = {
    **dict.fromkeys(("su", "runuser", "flock", "script", "mise", "doppler", "infisical"), ("-c", "--command")),
    "npx": ("-c", "--call"),
    "env": ("-S", "--split-string"),
    "nix-shell": ("--run", "--command"),
}
_FIND_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")


def wrapped_by(words: list[str]) -> list[str]:
    """The words of the command that this one runs, if it is a wrapper."""
    if len(words) < 2 or _script_after_an_option(words):
        return []
    if words[0].startswith("python") or words[0] == "py":
        return _module_run_by(words)
    if words[0] == "command" and words[1] in ("-v", "-V"):
        return []
    name, rest = _wrapper_in(words)
    if not name:
        return []
    for separator in _COMMAND_AFTER.get(name, ()):
        if separator in rest:
            return rest[rest.index(separator) + 1 :]
    takes_a_value = _WRAPPERS[name].split()
    rest = _after_options(rest, takes_a_value)
    if name in _WITH_AN_OPERAND:
        rest = _after_options(rest[1:], takes_a_value)
    return rest


def scripts_run_by(words: list[str]) -> list[str]:
    """The lines of shell that are among its arguments."""
    match words:
        case ["eval", *rest]:
            return [" ".join(rest)]
        case ["watch", *rest]:
            return [" ".join(_after_options(rest, ["-n", "--interval"]))]
        case ["trap", script, _, *_] | ["sops", "exec-env", _, script, *_]:
            return [script]
        case ["git", "submodule", "foreach", *rest]:
            return [" ".join(_after_options(rest, []))]
        case ["find", *rest]:
            return _run_by_find(rest)
        case ["pwsh" | "powershell" | "cmd", *rest]:
            return _run_by_a_windows_shell(rest)
        case [program, *rest] if program in SHELLS:
            return _run_by_a_shell(rest)
    return _script_after_an_option(words)


def _wrapper_in(words: list[str]) -> tuple[str, list[str]]:
    """Its name in the table, and the words after that."""
    program, *rest = words
    subcommand = _after_options(rest, _GLOBAL_VALUES)
    if subcommand and f"{program} {subcommand[0]}" in _WRAPPERS:
        return f"{program} {subcommand[0]}", subcommand[1:]
    if program in _WRAPPERS:
        return program, rest
    return "", []


def _after_options(words: list[str], takes_a_value: list[str] | frozenset[str]) -> list[str]:
    at = 0
    while at < len(words) and words[at].startswith("-"):
        option = words[at]
        if option == "--":
            return words[at + 1 :]
        is_cluster = not option.startswith("--") and option[1:].isalpha()
        if is_cluster and option[:2] not in takes_a_value:
            option = f"-{option[-1]}"  # `sudo -Eu me`
        at += 2 if option in takes_a_value else 1
    return words[at:]


def _module_run_by(words: list[str]) -> list[str]:
    if "-m" not in words:
        return []
    at = words.index("-m")
    if _after_options(words[1:at], ["-W", "-X"]):
        return []  # the `-m` is a script's own
    return words[at + 1 :]


def _script_after_an_option(words: list[str]) -> list[str]:
    options = _SCRIPT_OPTIONS.get(words[0], ()) if words else ()
    if not options:
        return []
    # Further on, the option is the wrapped command's: `flock FILE git -c ...`.
    own_words = 0
    for at, word in enumerate(words[1:-1], 1):
        if word in options:
            return [words[at + 1]]
        own_words += not word.startswith("-") and not words[at - 1].startswith("-")
        if word == "--" or own_words > (0 if words[0] in ("env", "npx") else 1):
            break
    return []


def _run_by_a_shell(arguments: list[str]) -> list[str]:
    for at, word in enumerate(arguments):
        if word.startswith("-") and word[1:].isalpha() and "c" in word:
            return _after_options(arguments[at + 1 :], ["-o", "-O"])[:1]
    return []


def _run_by_a_windows_shell(arguments: list[str]) -> list[str]:
    for at, word in enumerate(arguments):
        if word.lower() in ("-c", "-command", "/c", "//c"):
            return [" ".join(arguments[at + 1 :])]
    return []


def _run_by_find(arguments: list[str]) -> list[str]:
    scripts: list[list[str]] = []
    is_inside = False
    for word in arguments:
        if word in _FIND_ACTIONS and not is_inside:
            scripts.append([])
            is_inside = True
        elif word in (";", "+"):
            is_inside = False
        elif is_inside:
            scripts[-1].append("'" + word.replace("'", "'\\''") + "'")
    return [" ".join(words) for words in scripts]
