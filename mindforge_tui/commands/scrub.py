"""`scrub`: scoped names in notes, and private data in commits."""

import os
from itertools import groupby
from pathlib import Path

from mindforge_tui.actions.commit_guard import guard_staged, install_guard
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.commands.invocation import Invocation
from mindforge_tui.memory.vault import read_vault
from mindforge_tui.privacy.scope import Scrubbed, read_scope, scope_file, scrub_files
from mindforge_tui.privacy.shapes import SHAPE_COUNT, ShapeMatch
from mindforge_tui.render.lines import Line, line
from mindforge_tui.text.text import one_line

_MOST_LINE_NUMBERS = 5
_MOST_HITS = 3


def scrub(invocation: Invocation) -> int:
    invocation.parser.add_argument("files", nargs="*", metavar="FILE", help="check these against the scope list")
    one_of = invocation.parser.add_mutually_exclusive_group()
    one_of.add_argument("--vault", action="store_true", help="check every note in the vault against the scope list")
    one_of.add_argument("--staged", action="store_true", help="the commit guard: check the lines staged in git")
    one_of.add_argument("--install-hook", action="store_true", help="run the commit guard before each commit here")
    options = invocation.parse()
    if bool(options.files) == (options.vault or options.staged or options.install_hook):
        raise BadInput("give either files, or one of --vault, --staged and --install-hook")
    if options.staged:
        return _staged(invocation)
    if options.install_hook:
        path, did = install_guard(invocation.config)
        invocation.console.report([line(f"commit guard {did}: {path}")], {"hook": path, "result": did})
        return 0
    terms = read_scope(invocation.config)
    if isinstance(terms, Unreadable) or not terms:
        why = f"cannot be read ({terms.why})" if isinstance(terms, Unreadable) else "has no names"
        raise BadInput(f"nothing was checked: the scope list {scope_file(invocation.config)} {why}")
    result = scrub_files(_vault_notes(invocation) if options.vault else _named_files(invocation, options.files), terms)
    mentions = [{"path": path, "term": term.name, "lines": lines} for path, term, lines in result.mentions]
    invocation.console.report(
        _scope_lines(result), {"files": result.files, "mentions": mentions, "could_not_look": result.unreadable}
    )
    for name, why in result.unreadable:
        invocation.warn(f"{name} was NOT checked: {why}")
    return 1 if result.mentions else 2 if result.unreadable else 0


def _vault_notes(invocation: Invocation) -> list[tuple[Path, str]]:
    vault = invocation.config.settings.vault
    files = read_vault(vault) if vault else Unreadable("no vault is set (`vault` in config.toml)")
    if isinstance(files, Unreadable):
        raise BadInput(f"nothing was checked: {files.why}")
    return [(file.path, file.name) for file in files if file.is_note]


def _named_files(invocation: Invocation, names: list[str]) -> list[tuple[Path, str]]:
    cwd = invocation.config.cwd
    paths = (Path(os.path.normpath(cwd / name)) for name in names)
    return [(path, str(path.relative_to(cwd) if path.is_relative_to(cwd) else path)) for path in paths]


def _scope_lines(result: Scrubbed) -> list[Line]:
    if not result.mentions:
        return [line((f"scrub: {result.files} file(s), no scoped name out of place", "good"))] * bool(
            result.files or not result.unreadable
        )
    lines = []
    for path, term, numbers in result.mentions:
        shown = ", ".join(map(str, numbers[:_MOST_LINE_NUMBERS])) + (", ..." * (len(numbers) > _MOST_LINE_NUMBERS))
        lines.append(line(f"  {one_line(path)}  ", (term.name, "bad"), f" x{len(numbers)} (line {shown})"))
    for term in dict.fromkeys(mention.term for mention in result.mentions):
        lines.append(line((f"  {term.name} is scoped to: {'|'.join(term.parts) or 'nowhere'}", "dim")))
    total, files = sum(len(m.lines) for m in result.mentions), len({m.path for m in result.mentions})
    return [*lines, line((f"scrub: {total} mention(s) in {files} file(s) outside their scope", "bad"))]


def _staged(invocation: Invocation) -> int:
    console = invocation.console
    if invocation.config.env.get("MINDFORGE_SCRUB", "").lower() == "off":
        console.report([line(("scrub BYPASSED: MINDFORGE_SCRUB is off", "warn"))], {"result": "bypassed"})
        return 0
    try:
        files, words, hits = guard_staged(invocation.config)
    except Failure as failure:
        raise Failure(f"commit refused, as it could not be scanned: {failure}") from failure
    result = "refused" if hits else "clean" if words else "partial"
    word_list = invocation.config.env.get("MINDFORGE_SCRUB_LIST") or "~/.config/mindforge/scrub.local"
    checked = f"{files} file(s), {SHAPE_COUNT} shapes"
    last = {
        "refused": line(("commit refused", "bad"), ": take these out, or pass one commit with MINDFORGE_SCRUB=off"),
        "clean": line((f"scrub clean: {checked}, {words} private word(s)", "good")),
        "partial": line((f"scrub PARTIAL: {checked}, but no words in {word_list}", "warn")),
    }[result]
    found = [{"file": file, **hit._asdict()} for file, each in hits.items() for hit in each]
    lines = [spans for file, each in hits.items() for spans in _hit_lines(file, each)]
    console.report([*lines, last], {"result": result, "files": files, "hits": found})
    return 1 if hits else 0


def _hit_lines(file: str, hits: list[ShapeMatch]) -> list[Line]:
    lines = []
    for what, group in groupby(sorted(hits), key=lambda hit: hit.what):
        same = list(group)
        for hit in same[:_MOST_HITS]:
            where = f"{file}:{hit.line}" if hit.line else f"{file} (its name)"
            lines.append(line(f"  {where}  ", (what, "bad"), f"  {hit.glimpse}"))
        if len(same) > _MOST_HITS:
            lines.append(line((f"  {file}  and {len(same) - _MOST_HITS} more of those", "dim")))
    return lines
