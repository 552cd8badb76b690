"""Command patterns against lines of shell, without a hook around them."""

import random
import shlex

import pytest
from fuzzing import seeded

from mindforge_tui.rules.shell.commands import commands_in
from mindforge_tui.rules.shell.patterns import matching_pattern, why_not_a_pattern


def is_caught(patterns, script):
    patterns = [patterns] if isinstance(patterns, str) else patterns
    return any(matching_pattern(command, patterns) for command in commands_in(script))


CAUGHT = [
    # As people know them from their assistant's settings
    ("git push --force *", "git push --force origin main"),
    ("git push --force *", "git push --force"),
    ("git reset:*", "git reset --hard HEAD~1"),
    ("Bash(git reset:*)", "git reset"),
    ("npm run deploy:*", "npm run deploy:prod"),
    ("git push*", "git push origin"),
    ("terraform * -auto-approve", "terraform apply -auto-approve"),
    ("curl *.internal*", "curl https://db.internal/x"),
    ("git add *", "git add *"),
    ("rm -rf '*'", "rm -rf *"),
    ("rm -rf /*", "rm -rf /usr"),
    ("git push —force", "git push --force"),
    ("rm –rf", "rm -rf x"),
    ("HUSKY=0 git commit", "HUSKY=0 git commit -m x"),
    ("git --no-verify", "git commit -nm x"),
    ("git -c core.hooksPath", "git -c core.hooksPath=/dev/null commit"),
    # One spelling of a flag stands for all
    ("rm -rf", "rm -Rf x"),
    ("rm -rf", "rm --recursive --force x"),
    ("rm -rf", "rm x --rec -f"),
    ("rm --recursive", "rm -r x"),
    ("git commit --no-verify", "git commit -n"),
    ("git commit --no-verify", "git commit -anm x"),
    ("git commit -n", "git commit --no-verif -m x"),
    ("git push --force", "git push origin +main"),
    ("git push -f", "git push --force"),
    ("git push --force origin", "git push origin --force"),
    ("git push --delete", "git push origin :old"),
    ("git push origin main", "git push origin HEAD:refs/heads/main"),
    ("git branch -D", "git branch --delete --force x"),
    ("git clean -f", "git clean -xdf"),
    ("git add -A", "git add --all"),
    # An exception covers only what it names
    (["rm -rf", "!rm -rf node_modules"], "rm -rf node_modules src"),
    (["rm -rf", "!rm -rf /tmp/*"], "rm -rf /tmp/a ~/b"),
    (["rm -rf", "!rm -rf /tmp/*"], "rm -rf /tmp/../home"),
    (["rm -rf", "!rm -rf node_modules"], "rm -rf node_modules; rm -rf src"),
    (["git push -f", "!git push -f origin mine"], "git push -f origin mine main"),
]
PASSED = [
    ("git add *", "git add src/a.py"),
    ("rm -rf '*'", "rm -rf build"),
    ("rm -rf /*", "rm -rf /tmp/build"),
    ("git reset:*", "git restore x"),
    ("HUSKY=0 git commit", "git commit -m x"),
    ("rm -rf", "rm -- -rf"),
    ("rm -rf", "rm -r -- -f"),
    ("git commit --no-verify", "git commit -m -n"),
    ("git commit --no-verify", "git commit -mn"),
    ("git commit --no-verify", "git commit -uno -m '--no-verify'"),
    ("git push --no-verify", "git push -n"),
    ("git push --force", "git push --force-with-lease"),
    ("git push --force-with-lease", "git push --force"),
    ("git push -f", "git push -o -f"),
    ("git branch -D", "git branch -d x"),
    (["rm -rf", "!rm -rf /tmp/*"], "rm -rf /tmp/a/b /tmp/c"),
    (["rm -rf", "!rm -rf node_modules"], "rm -fr ./node_modules/"),
    (["rm -rf", "!rm -rf node_modules", "!rm -rf dist"], "rm -rf dist node_modules"),
    (["npm", "!npm run"], "npm run build"),
    (["git push", "!git push fork"], "git push fork topic"),
    (["pytest", "!uv run"], "uv run bash -c pytest"),
]


def test_what_a_pattern_catches():
    assert [case for case in CAUGHT if not is_caught(*case)] == []


def test_what_a_pattern_lets_pass():
    assert [case for case in PASSED if is_caught(*case)] == []


@pytest.mark.parametrize("pattern", ["--no-verify", "curl | sh", "'git push'", "^git push", r"git push.*$", "a > b"])
def test_a_pattern_that_can_match_nothing_says_why(pattern):
    assert why_not_a_pattern(pattern)


def test_no_pattern_that_catches_something_is_called_useless():
    patterns = [each for entry, _ in CAUGHT for each in ([entry] if isinstance(entry, str) else entry)]
    assert [pattern for pattern in patterns if why_not_a_pattern(pattern)] == []


# Each takes the words of one command.
PREFIXES = [
    "sudo -Eu me",
    "env -u A B=1",
    "A=1",
    "time -p",
    "/usr/bin/time -f %e",
    "timeout -k 1 5m",
    "nice -n 5",
    "ionice -c 3",
    "chrt -i 0",
    "taskset -c 0",
    "nohup",
    "caffeinate -i -t 60",
    "systemd-inhibit --what sleep",
    "flock -w 5 /tmp/lock",
    "stdbuf -o L",
    "command",
    "xargs -I {}",
    "rtk",
    "rtk proxy",
    "mise exec --",
    "mise x node@22 --",
    "direnv exec .",
    "nix develop .#ci -c",
    "conda run -n dev",
    "uv run --with x",
    "uv --directory x run",
    "pnpm --filter web exec",
    "dotenv -e .env --",
    "doppler run --",
    "op run --env-file .env --",
    "aws-vault exec prod --",
]
# Each takes a whole script, which does not end in an operator.
FORMS = [
    lambda script: f"bash -lc {shlex.quote(script)}",
    lambda script: f"bash -o pipefail -c {shlex.quote(script)}",
    lambda script: f"eval {shlex.quote(script)}",
    lambda script: f"su me -c {shlex.quote(script)}",
    lambda script: f"flock /tmp/lock -c {shlex.quote(script)}",
    lambda script: f"nix-shell -p git --run {shlex.quote(script)}",
    lambda script: f"echo {shlex.quote(script)} | sh",
    lambda script: f"sudo bash -s <<< {shlex.quote(script)}",
    lambda script: f"sh <<'END{len(script)}'\n{script}\nEND{len(script)}\ntrue",
    lambda script: f"cat <<END{len(script)}\n$( {script} )\nEND{len(script)}\ntrue",
    lambda script: f"( {script} ) | tee log",
    lambda script: f"{{ {script}; }} 2>&1",
    lambda script: f'x="$( {script} )"',
    lambda script: f"echo $(( 1 + $( {script} ) ))",
    lambda script: f"a=(b $( {script} ))",
    lambda script: f"diff <( {script} ) x",
    lambda script: f"true && {script} || false",
    lambda script: f"if true; then {script}; fi",
    lambda script: f"for a in b; do {script}; done",
    lambda script: f"function f {{ {script}; }}; f",
    lambda script: f"# it's fine\n{script}",
]
AS_TEXT = [
    lambda script: f"echo {shlex.quote(script)}",
    lambda script: f"git commit -m {shlex.quote(script)}",
    lambda script: f"grep -r {shlex.quote(script)} . | sort",
    lambda script: f"cat > notes <<'TEXT'\n{script}\nTEXT\ntrue",
    lambda script: f"bash run.sh {shlex.quote(script)}",
    lambda script: f"python3 - <<< {shlex.quote(script)}",
]
QUOTINGS = ["{}", "'{}'", '"{}"', "$'{}'", "\\{}", "''{}", "\\\n{}"]
DENIED = ["git push -f", "git --config-env a=B push origin +main", "git -C x push --force", "rm -Rf x"]


def disguised(chance):
    words = [chance.choice(QUOTINGS).format(word) for word in chance.choice(DENIED).split()]
    script = " ".join([*chance.sample(PREFIXES, chance.randint(0, 3)), *words])
    for form in chance.choices(FORMS, k=chance.randint(0, 3)):
        script = form(script)
    return script


@seeded(3)
def test_wrapping_or_requoting_keeps_a_command_caught(seed):
    chance = random.Random(seed)
    for _ in range(700):
        script = disguised(chance)
        assert is_caught(["git push --force", "rm -rf"], script), script


@seeded(3)
def test_quoting_it_as_text_lets_it_pass(seed):
    chance = random.Random(seed)
    for _ in range(700):
        script = chance.choice(AS_TEXT)(disguised(chance))
        assert not is_caught(["git push --force", "rm -rf"], script), script
