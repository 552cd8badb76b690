"""What a check's options say about it: that it does no checking, or only how it reports."""

from mindforge_tui.rules.shell.commands import Command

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
