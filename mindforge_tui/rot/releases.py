"""R1 and R2: packaging that fell behind."""

from collections.abc import Iterator

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.projects.repo import Repo
from mindforge_tui.projects.versions import is_behind
from mindforge_tui.rot.finding import Facts, Finding, Mend
from mindforge_tui.system.paths import short


def version_behind_tag(facts: Facts) -> Iterator[Finding]:
    for path, repo in facts.repos.items():
        if not isinstance(repo, Repo) or not repo.refs.manifests or not facts.project_index.is_watched(repo):
            continue
        name, release = facts.project_index.name_of(path), repo.refs.releases[""]
        for file, version, why_unreadable in repo.refs.manifests:
            behind = None if why_unreadable else is_behind(version, release)
            mend = Mend(f"Set the version to {release} on the default branch.", "edit", str(path / file))
            finding = Finding("R1", f"{name} {file}", "", mend, repo=path, project=name)
            if behind is None:
                why = why_unreadable or f"{version} is not a version"
                yield finding._replace(message=f"{file} in {name} cannot be read: {why}", unknown=True)
            elif behind:
                yield finding._replace(
                    message=f"{file} in {name} says {version}, but the newest release is {release}",
                    token=f"{file} in {name} says",
                    headline=f"{name}: {file} is behind {release}",
                )


def diverges_from_aur(facts: Facts) -> Iterator[Finding]:
    for repo, ours, theirs, arrays in facts.twins:
        state, name = facts.repos.get(repo), facts.project_index.name_of(repo)
        if isinstance(state, Repo) and not facts.project_index.is_watched(state):
            continue
        mend = Mend(f"Bring it in line with {short(theirs, facts.home)}, or update that one.", "edit", str(ours))
        finding = Finding("R2", name, "", mend, repo=repo, project=name)
        if isinstance(arrays, Unreadable):
            yield finding._replace(message=f"{name} cannot be compared with AUR: {arrays.why}", unknown=True)
            continue
        here, there = arrays
        for key in sorted(here.keys() | there.keys()):
            if here.get(key, []) == there.get(key, []):
                continue
            same_shape = key == "source" and key in here and key in there
            what = "source differs from AUR" if same_shape else f"diverges from AUR on {key}"
            sides = (("here", here), ("AUR", there))
            evidence = tuple(f"{side}: {' '.join(values.get(key, ['(none)']))}" for side, values in sides)
            yield finding._replace(subject=f"{name} {key}", message=f"{name} PKGBUILD {what}", evidence=evidence)
