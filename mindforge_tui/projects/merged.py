"""Commits whose changes a trunk has under other ids: squashed, or rebased one by one.

However many branches there are, it takes the same few git processes.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from mindforge_tui.projects.git import Git, GitRefused

_MOST_ON_TRUNK = 5000
_MOST_BASES = 500
_FILES = ("-r", "--raw", "-z", "--no-abbrev", "--no-renames")
# Without context lines, a change is recognised even if its neighbours moved on before the merge.
_PATCH = ("-p", "-U0", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-color", "--full-index")

Parents = dict[str, list[str]]


class Merged(NamedTuple):
    squashed_ends: set[str]  # the trunk has each of these with all that led up to it
    rebased: set[str]


class _Change(NamedTuple):
    files: tuple[str, ...]
    objects: tuple[str, ...]  # each file's mode and object, before and after


def find_merged(git: Git, trunk: str, commits: list[str]) -> Merged:
    parents = _off_the_trunk(git, trunk, commits)
    forks = {parent for of_commit in parents.values() for parent in of_commit if parent not in parents}
    if forks <= {trunk}:
        return Merged(set(), set())

    since = _since_the_oldest(git, trunk, forks)
    ages = {commit: age for age, commit in enumerate(git.run("rev-list", "--date-order", *since, "--").split())}
    bases = _bases(parents, ages)
    commits = [commit for commit in commits if bases.get(commit, trunk) != trunk]
    # Work may have gone on after the squash, so each commit is tried as the branch's end.
    as_ends = {commit: bases[commit] for commit in commits}
    alone = {commit: parents[commit][0] for commit in commits if len(parents[commit]) == 1}
    changes_as_ends = _changes_between(git, as_ends)
    changes_alone = _changes_between(git, alone)
    on_trunk = _changes_on_trunk(git, since, [*changes_as_ends.values(), *changes_alone.values()])

    by_files = defaultdict(list)
    for commit, change in on_trunk.items():
        by_files[change.files].append(commit)

    def matching(starts: dict[str, str], changes: dict[str, _Change]) -> set[str]:
        alike = {}
        for commit, change in changes.items():
            base_age = ages.get(bases[commit], len(ages))
            alike[commit] = [other for other in by_files[change.files] if ages[other] < base_age]
        same = {commit for commit, others in alike.items() if changes[commit] in map(on_trunk.get, others)}
        doubtful = {commit: others for commit, others in alike.items() if others and commit not in same}
        return same | _with_the_same_patch(git, starts, doubtful)

    return Merged(matching(as_ends, changes_as_ends), matching(alone, changes_alone))


def _lines(words: Iterable[str]) -> str:
    return "".join(f"{word}\n" for word in words)


def _off_the_trunk(git: Git, trunk: str, commits: list[str]) -> Parents:
    """Parents stand before their children."""
    asked = _lines([*commits, f"^{trunk}"])
    listed = git.run("rev-list", "--topo-order", "--reverse", "--parents", "--stdin", stdin=asked)
    return {commit: parents for commit, *parents in map(str.split, listed.splitlines())}


def _since_the_oldest(git: Git, trunk: str, forks: set[str]) -> list[str]:
    """The revisions that name the trunk's commits since then."""
    oldest = git.run("merge-base", "--octopus", *sorted(forks)[:_MOST_BASES], ok=(0, 1)).strip()
    if not oldest:
        return [trunk]
    return [trunk, f"^{oldest}"]


def _bases(parents: Parents, ages: dict[str, int]) -> dict[str, str]:
    """The trunk's newest commit that each one builds on. An unrelated history has none."""
    bases: dict[str, str] = {}
    for commit, of_commit in parents.items():
        candidates = [bases[parent] for parent in of_commit if parent in bases]
        candidates += [parent for parent in of_commit if parent not in parents]
        if candidates:
            bases[commit] = min(candidates, key=lambda base: ages.get(base, len(ages)))
    return bases


def _changes_between(git: Git, starts: dict[str, str]) -> dict[str, _Change]:
    """For each commit, from its start."""
    if not starts:
        return {}
    asked = _lines(f"{commit} {start}" for commit, start in starts.items())
    return _parse_changes(git.run("diff-tree", "--stdin", *_FILES, stdin=asked))


def _changes_on_trunk(git: Git, since: list[str], wanted: list[_Change]) -> dict[str, _Change]:
    # A commit with the same files has the first of them. Naming those keeps this cheap on a busy trunk.
    files = {change.files[0] for change in wanted if "\n" not in change.files[0]}
    if not files:
        return {}
    options = ("--no-merges", "--full-history", "--full-diff", f"--max-count={_MOST_ON_TRUNK}", "--format=%H")
    asked = _lines([*since, "--", *sorted(files)])
    return _parse_changes(git.run("--literal-pathspecs", "log", *_FILES, *options, "--stdin", stdin=asked))


def _parse_changes(output: str) -> dict[str, _Change]:
    """The fields are a commit's id and then, for each file, `:modes objects status` and its name."""
    entries: dict[str, dict[str, str]] = defaultdict(dict)
    commit = ""
    fields = iter(output.split("\0"))
    for field in map(str.strip, fields):
        if field.startswith(":"):
            entries[commit][next(fields)] = field
        else:
            commit = field
    return {commit: _Change(tuple(files), tuple(files.values())) for commit, files in entries.items()}


def _with_the_same_patch(git: Git, starts: dict[str, str], alike: dict[str, list[str]]) -> set[str]:
    """`alike` has, for each commit, those on the trunk that changed the same files."""
    if not alike:
        return set()
    try:
        ours = _patch_ids(git, [f"{commit} {starts[commit]}" for commit in alike])
        theirs = _patch_ids(git, {other for others in alike.values() for other in others})
    except GitRefused:  # a partial clone has not the contents to compare, so they stay unpushed
        return set()
    return {commit for commit, patch in ours.items() if patch in map(theirs.get, alike[commit])}


def _patch_ids(git: Git, diffs: Iterable[str]) -> dict[str, str]:
    """By commit."""
    patches = git.run("diff-tree", "--stdin", *_PATCH, stdin=_lines(diffs))
    if not patches:
        return {}
    rows = git.run("patch-id", "--stable", stdin=patches).splitlines()
    return {commit: patch_id for patch_id, commit in map(str.split, rows)}
