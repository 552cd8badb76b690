"""`brain`: the project subcommands of the brain.md CLI, with its flags, output and exit codes."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mindforge_tui.base.errors import Failure
from mindforge_tui.commands.invocation import Invocation
from mindforge_tui.memory.brain import read, wiring
from mindforge_tui.memory.brain.header import listed, split_list
from mindforge_tui.memory.brain.page import CATEGORIES, KINDS, STATUSES, Page
from mindforge_tui.memory.brain.place import PREFERENCES, find_brain
from mindforge_tui.memory.brain.write import Writer
from mindforge_tui.render.lines import line
from mindforge_tui.system.files import MAX_BYTES, decode, read_bytes
from mindforge_tui.text.text import clean, count, one_line

_USAGE = """%(prog)s brain-dir | list-pages | read-page ID | read-root SLUG | reindex
       %(prog)s create-page --id ID --category C --title T [--tags a,b] [--status S] [--source S]
       %(prog)s update-truth --id ID [--summary WHY] [--source S]     the new truth on stdin
       %(prog)s append-timeline --id ID --kind K --summary TEXT [--source S] [--affects a,b]
       %(prog)s archive-page --id ID [--reversal-summary WHY]
       %(prog)s set-tags --id ID --tags a,b
       %(prog)s update-root SLUG                                      the new text on stdin
       %(prog)s lint-links [--install-hook]
       %(prog)s init [--no-wire] [--agent a,b] | wire [--agent a,b]
       %(prog)s install-hooks | uninstall-hooks [--agent NAME] [--yes]"""
_VALUES = {
    "id": "lower-case letters, digits and dashes",
    "title": "one line",
    "category": ", ".join(CATEGORIES),
    "status": ", ".join(STATUSES),
    "tags": "words that bring the page up in a prompt",
    "kind": ", ".join(KINDS),
    "summary": "what happened, or why",
    "reversal-summary": "why it no longer holds",
    "source": "where that is known from",
    "affects": "the pages concerned",
    "slug": "a root page",
    "agent": f"{', '.join(wiring.AGENTS)} or all",
}


def brain(invocation: Invocation) -> int:
    try:
        run = _Run(invocation)
        verbs: dict[str, Callable[[], int | None]] = {name: getattr(run, name.replace("-", "_")) for name in _VERBS}
        if run.verb in ("", "help"):
            invocation.parser.print_help()
            return 0
        if run.verb not in verbs:
            raise Failure(f"unknown subcommand {run.verb}; see `mindforge brain --help`")
        return verbs[run.verb]() or 0
    except Failure as failure:
        print(f"brain: {one_line(str(failure))}", file=sys.stderr)
        return 1


_VERBS = (
    *("brain-dir", "list-pages", "read-page", "read-root", "create-page", "update-truth", "append-timeline"),
    *("archive-page", "set-tags", "update-root", "reindex", "lint-links", "init", "wire"),
    *("install-hooks", "uninstall-hooks"),
)


def page_data(page: Page) -> dict[str, Any]:
    return {**page._asdict(), "timeline": [entry._asdict() for entry in page.timeline], "trouble": page.trouble or None}


def _parse(invocation: Invocation) -> argparse.Namespace:
    invocation.parser.usage, add = _USAGE, invocation.parser.add_argument
    add("words", nargs="*", help=argparse.SUPPRESS)
    for name, help in _VALUES.items():
        add(f"--{name}", help=help)
    add("--no-wire", action="store_true", help="leave the instruction files alone")
    add("--install-hook", action="store_true", help="run lint-links before each commit")
    add("--yes", "-y", action="store_true", help="do not ask")
    known = {flag: action.nargs for action in invocation.parser._actions for flag in action.option_strings}
    flags, words, rest = [], [], list(invocation.arguments)
    while rest:
        word = rest.pop(0)
        has_value = "=" not in word and bool(rest) and not rest[0].startswith("--")
        if word.partition("=")[0] in (*known, "--json", "--plain"):
            # Joined, or a summary that starts with a dash would be taken for a flag.
            flags.append(f"{word}={rest.pop(0)}" if has_value and known.get(word, 0) is None else word)
        elif word.startswith("--"):
            print(f"brain: ignored the unknown flag {one_line(word)}", file=sys.stderr)
            del rest[:has_value]
        else:
            words.append(word)
    invocation.arguments = [*flags, *(["--", *words] if words else [])]
    return invocation.parse()


class _Run:
    def __init__(self, invocation: Invocation) -> None:
        self.invocation, self.options = invocation, _parse(invocation)
        self.verb, self.word, *_ = *list(self.options.words), "", ""
        self.brain = find_brain(invocation.config.cwd)

    def _flag(self, name: str) -> str:
        return str(getattr(self.options, name.replace("-", "_")) or "")

    def _needed(self, name: str) -> str:
        if not self._flag(name).strip():
            raise Failure(f"{self.verb} needs --{name}")
        return self._flag(name)

    def _writer(self) -> Writer:
        return Writer(self.invocation.config, self.brain)

    def _stdin(self) -> str:
        if sys.stdin is None or sys.stdin.isatty():
            raise Failure(f"{self.verb} reads its text from stdin")
        if len(data := sys.stdin.buffer.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise Failure(f"stdin has more than {MAX_BYTES >> 20} MiB")
        try:
            return decode(data)[0]
        except UnicodeError:
            raise Failure("stdin is damaged UTF-16") from None

    def _say(self, *texts: str, data: Any) -> None:
        self.invocation.console.report([line(clean(text)) for text in texts], data)

    def _wrote(self, said: str, pages: int) -> None:
        id = self._flag("id")
        message = f"brain: {said.replace('@PAGE', f'brain/pages/{id}.md', 1)} and reindexed ({pages} pages)"
        self._say(message, data={"id": id, "file": read.page_file(self.brain, id), "pages": pages})

    def brain_dir(self) -> None:
        brain = self.brain
        facts = {"exists": brain.folder.is_dir(), "populated": brain.populated}
        source = "brainRoot" if brain.redirected else "default"
        origin = f"(from brainRoot in ./{PREFERENCES})" if brain.redirected else "(default ./brain)"
        said = (f"{key}: {str(value).lower()}" for key, value in facts.items())
        self._say(
            str(brain.folder),
            origin,
            f"source: {source}",
            *said,
            data={"path": brain.folder, "source": source, **facts},
        )

    def list_pages(self) -> None:
        pages = read.read_pages(read.existing(self.brain))
        keys = ("id", "title", "category", "status", "tags", "updated")
        if self.invocation.console.as_json:
            self.invocation.console.json([{key: getattr(page, key) for key in keys} for page in pages])
        else:  # not through Rich, which would turn the tabs into spaces
            print("\n".join("\t".join(page[1:5]) for page in pages) or "(no pages yet)")

    def read_page(self) -> None:
        self._print(read.find_page(read.existing(self.brain), self.word or self._needed("id")))

    def read_root(self) -> None:
        self._print(read.root_file(read.existing(self.brain), self.word or self._needed("slug")))

    def _print(self, path: Path) -> None:
        if not isinstance(data := read_bytes(path), bytes):
            raise Failure(f"cannot read {path}: {data.why}" if data else f"no such page: {path.stem}")
        if self.invocation.console.as_json:
            self.invocation.console.json(page_data(read.read_page(self.brain, path)))
        else:  # unchanged for a program; a terminal must not be sent a page's escape codes
            sys.stdout.buffer.write(clean(data.decode("utf-8", "replace")).encode() if sys.stdout.isatty() else data)

    def create_page(self) -> None:
        id, title, category = map(self._needed, ("id", "title", "category"))
        page = Page(Path(), id, title, category, self._flag("status") or "active", split_list(self._flag("tags")))
        self._wrote("created @PAGE", self._writer().create(page, self._flag("source")))

    def update_truth(self) -> None:
        pages = self._writer().update_truth(self._needed("id"), self._stdin(), *map(self._flag, ("summary", "source")))
        self._wrote("rewrote compiled_truth + appended a decision timeline entry to @PAGE", pages)

    def append_timeline(self) -> None:
        id, kind, summary = map(self._needed, ("id", "kind", "summary"))
        pages = self._writer().append(id, kind, summary, self._flag("source"), split_list(self._flag("affects")))
        self._wrote(f"appended a {kind} timeline entry to @PAGE", pages)

    def archive_page(self) -> None:
        self._wrote("archived @PAGE", self._writer().archive(self._needed("id"), self._flag("reversal-summary")))

    def set_tags(self) -> None:
        tags = split_list(self._needed("tags"))
        self._wrote(f"set tags on @PAGE to {listed(tags)}", self._writer().set_tags(self._needed("id"), tags))

    def update_root(self) -> None:
        slug = self.word or self._needed("slug")
        self._writer().update_root(slug, self._stdin())
        message = f"brain: rewrote root page brain/{slug}.md (canonical H1 ensured, no timeline)"
        self._say(message, data={"slug": slug, "file": read.root_file(self.brain, slug)})

    def reindex(self) -> None:
        (pages, changed), path = self._writer().reindex(), self.brain.folder / "index.md"
        self._say(
            f"reindex: wrote {path} ({count(pages, 'page')})", data={"file": path, "pages": pages, "changed": changed}
        )

    def lint_links(self) -> int:
        if self.options.install_hook:
            from mindforge_tui.actions.commit_hook import add_commit_hook

            read.existing(self.brain)
            path, did = add_commit_hook(self.invocation.config, "brain lint-links", b"# mindforge brain links")
            self._say(f"brain: pre-commit hook {did}: {path}", data={"file": path, "result": did})
            return 0
        if self.invocation.config.env.get("GIT_INDEX_FILE") and not self.brain.folder.exists():
            return 0  # a commit on a branch that has no brain
        pages, roots = read.read_pages(read.existing(self.brain)), read.read_roots(self.brain)
        found = list(read.lint(pages, roots))
        broken = sum(each.is_error and bool(each.link) for each in found)
        for each in sorted(found, key=lambda each: each.is_error and bool(each.link)):
            name, level = each.file.relative_to(self.brain.folder).as_posix(), each.is_error and each.link
            print(one_line(f"{'error' if level else 'warn'}: brain/{name} {each.what}"), file=sys.stderr)
        if broken:
            print(f"lint-links: {broken} broken link(s)", file=sys.stderr)
        fine = f"lint-links: OK ({len(pages)} pages, {len(roots)} root pages scanned, no broken links)"
        self._say(*[fine] * (not broken), data={"broken": broken, "found": [each._asdict() for each in found]})
        return int(broken > 0)

    def init(self) -> None:
        done = [] if self.options.no_wire else self._wire()
        done = [*wiring.start_brain(self.invocation.config, self.brain), *done]
        self._say(*(f"brain: {each}" for each in done), data={"path": self.brain.folder, "done": done})

    def wire(self) -> None:
        done = self._wire()
        self._say(*(f"brain: {each}" for each in done), data={"done": done})

    def _wire(self) -> list[str]:
        return wiring.wire(self.invocation.config, self.brain.project, split_list(self._flag("agent")))

    def install_hooks(self, action: str = "--install") -> int:
        from mindforge_tui.commands.setup import hooks

        agent = ["--agent", self._flag("agent").removesuffix("-code")] if self._flag("agent") else []
        flags = [f"--{name}" for name in ("yes", "json", "plain") if getattr(self.options, name)]
        code = hooks(Invocation("hooks", "", [action, "--project", *agent, *flags], self.invocation.config))
        if not code and not self.options.json:
            print(f"brain: this project's hooks are {action[2:]}ed")
        return code

    def uninstall_hooks(self) -> int:
        return self.install_hooks("--uninstall")
