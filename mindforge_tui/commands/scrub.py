"""`scrub`: scoped names in notes, and private data in commits."""

import os
from itertools import groupby
from pathlib import Path

from mindforge_tui.actions.commit_guard import StagedScan, guard_staged, install_guard
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.commands.invocation import Caller, Invocation
from mindforge_tui.config.config import Config
from mindforge_tui.memory.vault import read_vault
from mindforge_tui.privacy.scope import ScopeMention, Scrubbed, Term, read_scope, scope_file, scrub_files
from mindforge_tui.privacy.shapes import SHAPE_COUNT, ShapeMatch
from mindforge_tui.render.lines import Line, line
from mindforge_tui.text.text import count, one_line

_MOST_LINE_NUMBERS = 5
_MOST_HITS = 3


def scrub(invocation: Invocation) -> int:
    invocation.parser.add_argument("files", nargs="*", metavar="FILE", help="check these against the scope list")
    one_of = invocation.parser.add_mutually_exclusive_group()
    one_of.add_argument("--vault", action="store_true", help="check every note in the vault against the scope list")
    one_of.add_argument("--staged", action="store_true", help="the commit guard: check the lines staged in git")
    one_of.add_argument("--install-hook", action="store_true", help="run the commit guard before each commit here")
    options = invocation.parse()
    has_a_flag = options.vault or options.staged or options.install_hook
    if bool(options.files) == has_a_flag:
        raise BadInput("give either files, or one of --vault, --staged and --install-hook")
    if options.staged:
        return _guard_commit(invocation)
    config = invocation.config
    if options.install_hook:
        path, result = install_guard(config)
        invocation.console.report([line(f"commit guard {result}: {path}")], {"hook": path, "result": result})
        return 0
    terms = _scoped_names(config)
    files = _vault_notes(config) if options.vault else _named_files(config.cwd, options.files)
    return _report_scope(invocation, scrub_files(files, terms))


def _scoped_names(config: Config) -> list[Term]:
    terms = read_scope(config)
    if isinstance(terms, Unreadable):
        raise BadInput(f"nothing was checked: the scope list {scope_file(config)} cannot be read ({terms.why})")
    if not terms:
        raise BadInput(f"nothing was checked: the scope list {scope_file(config)} has no names")
    return terms


def _vault_notes(config: Config) -> list[tuple[Path, str]]:
    if not config.settings.vault:
        raise BadInput("nothing was checked: no vault is set (`vault` in config.toml)")
    files = read_vault(config.settings.vault)
    if isinstance(files, Unreadable):
        raise BadInput(f"nothing was checked: {files.why}")
    return [(file.path, file.name) for file in files if file.is_note]


def _named_files(cwd: Path, names: list[str]) -> list[tuple[Path, str]]:
    """Each path, and the name to show for it."""
    files = []
    for name in names:
        path = Path(os.path.normpath(cwd / name))
        shown = path.relative_to(cwd) if path.is_relative_to(cwd) else path
        files.append((path, str(shown)))
    return files


def _report_scope(caller: Caller, result: Scrubbed) -> int:
    mentions = [
        {"path": mention.path, "term": mention.term.name, "lines": mention.lines} for mention in result.mentions
    ]
    about = {"files": result.files, "mentions": mentions, "could_not_look": result.unreadable}
    caller.console.report(_scope_lines(result), about)
    for name, why in result.unreadable:
        caller.warn(f"{name} was NOT checked: {why}")
    if result.mentions:
        return 1
    if result.unreadable:
        return 2
    return 0


def _scope_lines(result: Scrubbed) -> list[Line]:
    if result.mentions:
        return _mention_lines(result.mentions)
    if result.unreadable and not result.files:
        return []
    return [line((f"scrub: {count(result.files, 'file')}, no scoped name out of place", "good"))]


def _mention_lines(mentions: tuple[ScopeMention, ...]) -> list[Line]:
    lines = []
    for mention in mentions:
        numbers = ", ".join(map(str, mention.lines[:_MOST_LINE_NUMBERS]))
        if len(mention.lines) > _MOST_LINE_NUMBERS:
            numbers += ", ..."
        where = f" x{len(mention.lines)} (line {numbers})"
        lines.append(line(f"  {one_line(mention.path)}  ", (mention.term.name, "bad"), where))
    for term in dict.fromkeys(mention.term for mention in mentions):
        lines.append(line((f"  {term.name} is scoped to: {'|'.join(term.parts) or 'nowhere'}", "dim")))
    total = sum(len(mention.lines) for mention in mentions)
    files = {mention.path for mention in mentions}
    lines.append(line((f"scrub: {count(total, 'mention')} in {count(len(files), 'file')} outside their scope", "bad")))
    return lines


def _guard_commit(caller: Caller) -> int:
    if caller.config.env.get("MINDFORGE_SCRUB", "").lower() == "off":
        caller.console.report([line(("scrub BYPASSED: MINDFORGE_SCRUB is off", "warn"))], {"result": "bypassed"})
        return 0
    try:
        guarded = guard_staged(caller.config)
    except Failure as failure:
        raise Failure(f"commit refused, as it could not be scanned: {failure}") from failure
    lines = []
    hits_data = []
    for file, hits in guarded.hits.items():
        lines += _hit_lines(file, hits)
        hits_data += [{"file": file, **hit._asdict()} for hit in hits]
    result, last_line = _outcome(caller.config, guarded)
    caller.console.report([*lines, last_line], {"result": result, "files": guarded.files, "hits": hits_data})
    return 1 if guarded.hits else 0


def _outcome(config: Config, guarded: StagedScan) -> tuple[str, Line]:
    """As a word for programs, and as a line."""
    if guarded.hits:
        advice = ": take these out, or pass one commit with MINDFORGE_SCRUB=off"
        return "refused", line(("commit refused", "bad"), advice)
    checked = f"{count(guarded.files, 'file')}, {SHAPE_COUNT} shapes"
    if guarded.words:
        return "clean", line((f"scrub clean: {checked}, {count(guarded.words, 'private word')}", "good"))
    word_list = config.env.get("MINDFORGE_SCRUB_LIST") or "~/.config/mindforge/scrub.local"
    return "partial", line((f"scrub PARTIAL: {checked}, but no words in {word_list}", "warn"))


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
