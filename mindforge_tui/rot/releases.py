"""R1 and R2: packaging that fell behind."""

from collections.abc import Iterator

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.projects.repo import Repo
from mindforge_tui.projects.versions import Manifest, is_behind
from mindforge_tui.rot.finding import Facts, Finding, Mend
from mindforge_tui.system.paths import short


def version_behind_tag(facts: Facts) -> Iterator[Finding]:
    for path, repo in facts.repos.items():
        if not isinstance(repo, Repo) or not repo.refs.manifests or not facts.project_index.is_watched(repo):
            continue
        name = facts.project_index.name_of(path)
        for manifest in repo.refs.manifests:
            yield from _manifest_behind(repo, name, manifest, repo.refs.releases[""])


def _manifest_behind(repo: Repo, name: str, manifest: Manifest, release: str) -> Iterator[Finding]:
    file = manifest.file
    tree = repo.trees[0].path if repo.trees else repo.path
    mend = Mend(f"Set the version to {release} on the default branch.", "edit", str(tree / file))
    finding = Finding("R1", f"{name} {file}", "", mend, repo=repo.path, project=name)
    behind = None if manifest.why_unreadable else is_behind(manifest.version, release)
    if behind is None:
        why = manifest.why_unreadable or f"{manifest.version} is not a version"
        yield finding._replace(message=f"{file} in {name} cannot be read: {why}", unknown=True)
    elif behind:
        yield finding._replace(
            message=f"{file} in {name} says {manifest.version}, but the newest release is {release}",
            token=f"{file} in {name} says",
            headline=f"{name}: {file} is behind {release}",
        )


def diverges_from_aur(facts: Facts) -> Iterator[Finding]:
    for twins in facts.twins:
        repo = facts.repos.get(twins.repo)
        if isinstance(repo, Repo) and not facts.project_index.is_watched(repo):
            continue
        name = facts.project_index.name_of(twins.repo)
        advice = f"Bring it in line with {short(twins.theirs, facts.home)}, or update that one."
        finding = Finding("R2", name, "", Mend(advice, "edit", str(twins.ours)), repo=twins.repo, project=name)
        if isinstance(twins.arrays, Unreadable):
            yield finding._replace(message=f"{name} cannot be compared with AUR: {twins.arrays.why}", unknown=True)
            continue
        here, aur = twins.arrays
        for key in sorted(here.keys() | aur.keys()):
            if here.get(key, []) == aur.get(key, []):
                continue
            if key == "source" and key in here and key in aur:
                message = f"{name} PKGBUILD source differs from AUR"
            else:
                message = f"{name} PKGBUILD diverges from AUR on {key}"
            evidence = (f"here: {_shown(here, key)}", f"AUR: {_shown(aur, key)}")
            yield finding._replace(subject=f"{name} {key}", message=message, evidence=evidence)


def _shown(arrays: dict[str, list[str]], key: str) -> str:
    return " ".join(arrays.get(key, ["(none)"]))
