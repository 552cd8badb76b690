"""What a check's options say about it: that it does no checking, or only how it reports."""

from fnmatch import fnmatchcase
from itertools import pairwise

from mindforge_tui.rules.shell.commands import Command
from mindforge_tui.rules.shell.patterns import as_pattern

_NO_CHECK = "--help --version --collect-only --co --dry-run --list --listTests --no-run --init --exit-zero"
_NO_CHECK_IN = {
    "pytest": "-V -h --collectonly --fixtures --markers --setup-plan --setup-only",
    "make": "-n --just-print -i --ignore-errors",
    "just": "-n --show",
    "go": "-list -c -n",
    "mvn": "-DskipTests -DskipTests=true -Dmaven.test.skip=true",
    "ruff": "--show-files --show-settings",
    "eslint": "-v --print-config",
    "tsc": "-v --showConfig",
}
# Each does one job a run, unlike make, mvn and gradle. After one of the other jobs, `test` is only an argument.
_WITH_ONE_JOB = ("npm", "pnpm", "yarn", "bun", "deno", "cargo", "go", "dotnet", "composer")
_OTHER_JOBS = (
    "install i ci add get remove rm uninstall update upgrade link view info show search why ls list init new create "
    "build clean dev start doc fmt generate"
)
_OTHER_JOBS_OF_LINTERS = {
    "ruff": "clean rule config linter server analyze format",
    "biome": "clean explain migrate rage start stop",
    "golangci-lint": "cache linters config",
    "pre-commit": "install install-hooks uninstall autoupdate clean gc sample-config",
}
# They change what is printed or how long it takes, and not what is checked.
_INCIDENTAL = (
    "-q -qq -v -vv -x --quiet --silent --verbose --color --no-color --pretty --bail --cache --no-cache --noEmit "
    "--runInBand --passWithNoTests --no-warnings"
)
_INCIDENTAL_WITH_A_VALUE = (
    "-n -j --jobs --maxWorkers --maxfail --tb --durations --reporter --output-format --junitxml --cov-report "
    "-timeout --timeout -count"
)


def does_no_check(command: Command, required: str = "") -> bool:
    """As `pytest --version` does none. An option that is `required` is the check: `npm publish --dry-run`."""
    arguments = command.words[1:]
    if arguments == ["-h"] or arguments[:1] in (["help"], ["version"]):
        signs = {arguments[0]}
    else:
        signs = set(f"{_NO_CHECK} {_NO_CHECK_IN.get(command.program, '')}".split()).intersection(arguments)
    return not signs <= set(required.split())


def does_another_job(command: Command, pattern: str) -> bool:
    """`npm install test` has the words of `npm test`, and `ruff clean` those of `ruff`."""
    wanted = as_pattern(pattern).words[1:]
    job = _job_of(command)
    if any(fnmatchcase(job, word) for word in wanted):
        return False
    if command.program in _WITH_ONE_JOB:
        return bool(wanted) and job in _OTHER_JOBS.split()
    is_asked_to_check = "--check" in command.words or "--diff" in command.words
    return job in _OTHER_JOBS_OF_LINTERS.get(command.program, "").split() and not is_asked_to_check


def _job_of(command: Command) -> str:
    """Its subcommand or script. A word after an option may be that option's value, and is passed over."""
    for previous, word in pairwise(command.words):
        may_be_a_value = previous.startswith("-") and "=" not in previous and previous not in ("-g", "-q", "-r", "-s")
        if not may_be_a_value and not word.startswith(("-", "+")) and word not in ("run", "run-script"):
            return word
    return ""


def as_check_pattern(command: Command) -> str:
    """What has to be run in place of a script's command. `vitest --config e2e.ts` is another check than `vitest`."""
    words = [command.path]
    previous = ""
    for word in command.words[1:]:
        is_its_value = previous in _INCIDENTAL_WITH_A_VALUE.split() and not word.startswith("-")
        if not is_its_value and _bears_on_the_check(word):
            words.append(word)
        previous = word
    return " ".join(words)


def _bears_on_the_check(word: str) -> bool:
    if word in ("", ".", "--") or word.partition("=")[0] in f"{_INCIDENTAL} {_INCIDENTAL_WITH_A_VALUE}".split():
        return False
    return all(character.isalnum() or character in "./_:@=-" for character in word)
