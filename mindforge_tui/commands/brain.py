"""`brain`: the project subcommands of the brain.md CLI, with its flags, output and exit codes."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.commands.invocation import Invocation
from mindforge_tui.memory.brain import read, wiring
from mindforge_tui.memory.brain.header import listed, split_list
from mindforge_tui.memory.brain.page import CATEGORIES, KINDS, STATUSES, Page
from mindforge_tui.memory.brain.place import PREFERENCES, find_brain
from mindforge_tui.memory.brain.write import Writer
from mindforge_tui.render import pages as render
from mindforge_tui.render.lines import line
from mindforge_tui.system.files import MAX_BYTES, decode, read_text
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
        options, words = _parse(invocation)
        return _Subcommand(invocation, options, words).run()
    except Failure as failure:
        print(f"brain: {one_line(str(failure))}", file=sys.stderr)
        return 1


def _parse(invocation: Invocation) -> tuple[argparse.Namespace, list[str]]:
    invocation.parser.usage = _USAGE
    invocation.parser.verbs = tuple(_VERBS)
    add = invocation.parser.add_argument
    for name, help in _VALUES.items():
        add(f"--{name}", default="", help=help)
    add("--no-wire", action="store_true", help="leave the instruction files alone")
    add("--install-hook", action="store_true", help="run lint-links before each commit")
    add("--yes", "-y", action="store_true", help="do not ask")
    return invocation.parse_loosely()


class _Subcommand:
    def __init__(self, invocation: Invocation, options: argparse.Namespace, words: list[str]) -> None:
        self.invocation = invocation
        self.config = invocation.config
        self.console = invocation.console
        self.options = options
        self.verb = words[0] if words else ""
        self.subject = words[1] if len(words) > 1 else ""
        self.brain = find_brain(self.config.existing_cwd(), self.config.trust)

    def run(self) -> int:
        if self.verb in ("", "help"):
            self.invocation.parser.print_help()
            return 0
        verb, _ = self.invocation.verb_and_rest([self.verb])
        if verb == "lint-links" and self.options.install_hook:
            self.install_lint_hook()
            return 0
        return _VERBS[verb](self) or 0

    def _needed(self, flag: str, value: str) -> str:
        if not value.strip():
            raise Failure(f"{self.verb} needs {flag}")
        return value

    def _id(self) -> str:
        return self._needed("--id", self.options.id)

    def _slug(self) -> str:
        return self.subject or self._needed("--slug", self.options.slug)

    def _writer(self) -> Writer:
        return Writer(self.config, self.brain)

    def _stdin(self) -> str:
        if sys.stdin is None or sys.stdin.isatty():
            raise Failure(f"{self.verb} reads its text from stdin")
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise Failure(f"stdin has more than {MAX_BYTES >> 20} MiB")
        try:
            text = decode(data)
        except UnicodeError:
            raise Failure("stdin is damaged UTF-16") from None
        return text

    def _report(self, texts: list[str], data: Any) -> None:
        self.console.report([line(clean(text)) for text in texts], data)

    def _page_name(self) -> str:
        return f"brain/pages/{self.options.id}.md"

    def _report_write(self, what: str, pages: int) -> None:
        data = {"id": self.options.id, "file": read.page_file(self.brain, self.options.id), "pages": pages}
        self._report([f"brain: {what} and reindexed ({pages} pages)"], data)

    def brain_dir(self) -> None:
        brain = self.brain
        source = "default"
        origin = "(default ./brain)"
        if brain.redirected:
            source = "brainRoot"
            origin = f"(from brainRoot in ./{PREFERENCES})"
        facts = {"exists": brain.folder.is_dir(), "populated": brain.populated}
        texts = [str(brain.folder), origin, f"source: {source}"]
        texts += [f"{key}: {str(value).lower()}" for key, value in facts.items()]
        self._report(texts, {"path": brain.folder, "source": source, **facts})

    def list_pages(self) -> None:
        pages = read.read_pages(read.existing(self.brain))
        if self.console.as_json:
            self.console.json(list(map(render.listed_page_data, pages)))
        else:  # not through Rich, which would turn the tabs into spaces
            print(render.page_table(pages))

    def read_page(self) -> None:
        self._print(read.find_page(read.existing(self.brain), self.subject or self._id()))

    def read_root(self) -> None:
        self._print(read.root_file(read.existing(self.brain), self._slug()))

    def _print(self, path: Path) -> None:
        text = read_text(path)
        if text is None:
            raise Failure(f"no such page: {path.stem}")
        if isinstance(text, Unreadable):
            raise Failure(f"cannot read {path}: {text.why}")
        if self.console.as_json:
            self.console.json(render.page_data(read.read_page(self.brain, path)))
            return
        # A pipe may end in a terminal too.
        sys.stdout.buffer.write(clean(text).encode())

    def create_page(self) -> None:
        page = Page(
            file=Path(),
            id=self._id(),
            title=self._needed("--title", self.options.title),
            category=self._needed("--category", self.options.category),
            status=self.options.status or "active",
            tags=split_list(self.options.tags),
        )
        pages = self._writer().create(page, self.options.source)
        self._report_write(f"created {self._page_name()}", pages)

    def update_truth(self) -> None:
        pages = self._writer().update_truth(self._id(), self._stdin(), self.options.summary, self.options.source)
        self._report_write(f"rewrote compiled_truth + appended a decision timeline entry to {self._page_name()}", pages)

    def append_timeline(self) -> None:
        id = self._id()
        kind = self._needed("--kind", self.options.kind)
        summary = self._needed("--summary", self.options.summary)
        pages = self._writer().append(id, kind, summary, self.options.source, split_list(self.options.affects))
        self._report_write(f"appended a {kind} timeline entry to {self._page_name()}", pages)

    def archive_page(self) -> None:
        pages = self._writer().archive(self._id(), self.options.reversal_summary)
        self._report_write(f"archived {self._page_name()}", pages)

    def set_tags(self) -> None:
        tags = split_list(self._needed("--tags", self.options.tags))
        pages = self._writer().set_tags(self._id(), tags)
        self._report_write(f"set tags on {self._page_name()} to {listed(tags)}", pages)

    def update_root(self) -> None:
        slug = self._slug()
        self._writer().update_root(slug, self._stdin())
        message = f"brain: rewrote root page brain/{slug}.md (canonical H1 ensured, no timeline)"
        self._report([message], {"slug": slug, "file": read.root_file(self.brain, slug)})

    def reindex(self) -> None:
        pages, changed = self._writer().reindex()
        path = self.brain.folder / "index.md"
        message = f"reindex: wrote {path} ({count(pages, 'page')})"
        self._report([message], {"file": path, "pages": pages, "changed": changed})

    def install_lint_hook(self) -> None:
        from mindforge_tui.actions.commit_hook import add_commit_hook

        read.existing(self.brain)
        path, result = add_commit_hook(self.config, "brain lint-links", b"# mindforge brain links")
        self._report([f"brain: pre-commit hook {result}: {path}"], {"file": path, "result": result})

    def lint_links(self) -> int:
        if self.config.env.get("GIT_INDEX_FILE") and not self.brain.folder.exists():
            return 0  # a commit on a branch that has no brain
        pages = read.read_pages(read.existing(self.brain))
        roots = read.read_roots(self.brain)
        lints = list(read.lint(pages, roots))
        broken_links = [lint for lint in lints if lint.is_error and lint.link]
        for lint in lints:
            if lint not in broken_links:
                self._print_lint("warn", lint)
        for lint in broken_links:
            self._print_lint("error", lint)
        data = {"broken": len(broken_links), "found": [lint._asdict() for lint in lints]}
        if broken_links:
            print(f"lint-links: {count(len(broken_links), 'broken link')}", file=sys.stderr)
            self._report([], data)
            return 1
        self._report([f"lint-links: OK ({len(pages)} pages, {len(roots)} root pages scanned, no broken links)"], data)
        return 0

    def _print_lint(self, level: str, lint: read.Lint) -> None:
        name = lint.file.relative_to(self.brain.folder).as_posix()
        print(one_line(f"{level}: brain/{name} {lint.what}"), file=sys.stderr)

    def init(self) -> None:
        wired = [] if self.options.no_wire else self._wire()
        done = [*wiring.start_brain(self.config, self.brain), *wired]
        self._report([f"brain: {step}" for step in done], {"path": self.brain.folder, "done": done})

    def wire(self) -> None:
        done = self._wire()
        self._report([f"brain: {step}" for step in done], {"done": done})

    def _wire(self) -> list[str]:
        return wiring.wire(self.config, self.brain.project, split_list(self.options.agent))

    def change_hooks(self, action: Literal["install", "uninstall"]) -> int:
        """Another name for `hooks --project`."""
        from mindforge_tui.commands.setup import hooks

        arguments = [f"--{action}", "--project"]
        if self.options.agent:
            arguments += ["--agent", self.options.agent.removesuffix("-code")]
        switches = {"--yes": self.options.yes, "--json": self.options.json, "--plain": self.options.plain}
        arguments += [flag for flag, given in switches.items() if given]
        code = hooks(Invocation("hooks", "", arguments, self.config))
        if code == 0 and not self.options.json:
            print(f"brain: this project's hooks are {action}ed")
        return code


_VERBS: dict[str, Callable[[_Subcommand], int | None]] = {
    "brain-dir": _Subcommand.brain_dir,
    "list-pages": _Subcommand.list_pages,
    "read-page": _Subcommand.read_page,
    "read-root": _Subcommand.read_root,
    "create-page": _Subcommand.create_page,
    "update-truth": _Subcommand.update_truth,
    "append-timeline": _Subcommand.append_timeline,
    "archive-page": _Subcommand.archive_page,
    "set-tags": _Subcommand.set_tags,
    "update-root": _Subcommand.update_root,
    "reindex": _Subcommand.reindex,
    "lint-links": _Subcommand.lint_links,
    "init": _Subcommand.init,
    "wire": _Subcommand.wire,
    "install-hooks": lambda subcommand: subcommand.change_hooks("install"),
    "uninstall-hooks": lambda subcommand: subcommand.change_hooks("uninstall"),
}
