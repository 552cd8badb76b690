"""R13 to R17, and the projects' memory folders."""

import os

import pytest
from chat import Chat
from world import DAY, HOUR, STRANGER

from mindforge_tui.assistants.clients.claude import slug

TOKEN = "ghp_" + "a1" * 18


@pytest.fixture
def project(world):
    def make(files, *assistants):
        os.environ["MINDFORGE_ASSISTANTS"] = " ".join(assistants or ["claude"])
        world.queue("one\tnext\t3\tno\t-")
        return world.repo("one", files=files)

    return make


def evidence(world, rule):
    return [fact for finding in world.findings(rule) for fact in finding["evidence"]]


FILES = {
    "src/core/engine.py": "engine\n" * 9,
    "src/old.py": "old\n" * 9,
    "web/lib/api.ts": "",
    "web/package.json": '{"scripts": {"build": "x"}}',
    "Makefile": "test lint:\n\ttrue\n",
    ".gitignore": "src/made.py\n",
}
ONLY_LOOKS_STALE = """\
Use `core/engine.py`, `src/core/` and `src/core/engine.py:12`. In `web/`, see `lib/api.ts`.
`src/made.py`, `dist/app.js`, `src/*.py`, `src/<name>.py`, `src/path/to/file.py` and `src/MyThing.py`.
The product reads `.tool/config.json` and `~/.config/x.toml`. See `../sibling/a.md`, `src.core.gone`, `/api/users`.
Node.js and/or client/server. [Site](https://example.com/a.md), [top](#top).
Never run `npm run nuke`. Create `src/later.py` for each, e.g. `src/billing.py`. <!-- `src/hidden.py` -->
Copy `src/core/engine.py` to `src/local.py`. In the backend repo, see `src/server.go`. Import `web/lib/api.js`.
Run `pnpm install`, `yarn dlx x`, `npm run build` and `make lint`.
```
src/
├── leaf.py
```
```sh
cd web && node lib/api.ts
python src/core/engine.py --out src/report.json
```
"""


def test_r13_is_quiet_about_what_only_looks_stale(world, project):
    project({**FILES, "CLAUDE.md": ONLY_LOOKS_STALE})
    assert evidence(world, "R13") == []


def test_r13_gives_a_folder_a_new_place_only_if_it_moved_as_one(world, project):
    files = {f"{folder}/{name}.py": f"{folder} {name}" for folder in ("whole/old", "parts/old") for name in "ab"}
    repo = project({**FILES, **files, "CLAUDE.md": "See `whole/old/`.\nSee `parts/old/`.\n"})
    for old, new in (("whole/old", "whole/new"), ("parts/old/a.py", "src/one.py"), ("parts/old/b.py", "src/b.py")):
        world.git(repo, "mv", old, new)
    world.git(repo, "commit", "-qm", "move")
    (repo / "parts/old").rmdir()
    assert evidence(world, "R13") == ["line 1: whole/old/ is now whole/new", "line 2: parts/old/ was deleted"]


def test_r13_names_each_form_and_follows_renames(world, project):
    text = "Do not edit `src/old.py`.\n[Guide](docs/guide.md)\n- src/core/gone.py - parses\n"
    text += "```bash\npytest src/t.py\nnpm run dev\n```\n`make ship`\n"
    repo = project({**FILES, "CLAUDE.md": text})
    assert "src/old.py" not in str(evidence(world, "R13"))
    for old, new in (("src/old.py", "src/mid.py"), ("src/mid.py", "src/core/now.py")):
        world.git(repo, "mv", old, new)
        world.git(repo, "commit", "-qm", "move")
    assert evidence(world, "R13") == [
        "line 1: src/old.py is now src/core/now.py",
        "line 2: docs/guide.md is not in the repo",
        "line 3: src/core/gone.py is not in the repo",
        "line 5: src/t.py is not in the repo",
        "line 6: dev is no script in package.json",
        "line 8: ship is no script in Makefile",
    ]
    assert world.findings("R13")[0]["mend"] | {"advice": ""} == {
        "advice": "",
        "action": "edit",
        "target": str(repo / "CLAUDE.md"),
        "line": 1,
    }
    world.write(repo / "docs/guide.md", "")
    assert len(evidence(world, "R13")) == 5


def test_a_warm_audit_asks_git_nothing_and_a_failing_git_is_could_not_look(world, project):
    repo = project({**FILES, "CLAUDE.md": "`src/gone.py`"})
    before = world.messages("R13")
    world.program("git", 'case "$*" in *ls-files*) echo "fatal: no" >&2; exit 128;; esac; exec /usr/bin/git "$@"')
    assert world.messages("R13") == before != []
    world.write(repo / "CLAUDE.md", "`src/other.py`")
    assert [finding["answer"] for finding in world.findings("R13")] == ["could not look"]


def test_a_strangers_clone_is_not_audited(world):
    repo = world.repo("theirs", files={"src/a.py": "", "CLAUDE.md": "`src/gone.py`"}, env=STRANGER)
    assert world.findings("R13", cwd=repo) == []


def test_r14_names_both_places(world, project):
    world.write(".claude/CLAUDE.md", "# Me\n- Ask before adding a dependency.\n- Never push to main directly.\n")
    repo = project({"CLAUDE.md": "# One\n\nAlways ask before adding dependencies. Push to main directly, always.\n"})
    assert [fact.split(": ")[0] for fact in evidence(world, "R14")] == ["CLAUDE.md:3", "~/.claude/CLAUDE.md:2"]
    world.write(repo / "CLAUDE.md", "Nothing alike.\n")
    assert world.findings("R14") == []
    world.write(world.state / "always.txt", "Ask before adding a dependency\n")
    assert len(world.findings("R14")) == 1


RULE = "Run the linter before every commit.\n"


@pytest.mark.posix
@pytest.mark.parametrize(
    ("claude_md", "found"),
    [
        ("link", ""),
        ("@AGENTS.md\n", ""),
        (RULE + "Keep the lockfile sorted.\n", ""),
        (RULE, "one/AGENTS.md:2 is not loaded by Claude Code"),
        ("AGENTS.md", "one/CLAUDE.md:1 holds only the name AGENTS.md"),
    ],
)
def test_what_each_assistant_would_load(world, project, claude_md, found):
    repo = project({"AGENTS.md": RULE + "Keep the lockfile sorted.\n"}, "claude", "codex")
    assert world.findings("R15") == []
    if claude_md == "link":
        (repo / "CLAUDE.md").symlink_to("AGENTS.md")
    else:
        world.write(repo / "CLAUDE.md", claude_md)
    if found:
        (message,) = world.messages("R15")
        assert message.startswith(found)
        assert {"Claude Code loads CLAUDE.md", "Codex loads AGENTS.md"} <= set(evidence(world, "R15"))
    else:
        assert world.messages("R15") == []
    assert world.findings("R14") == []


def test_the_line_where_codex_cuts(world, project):
    line = "x" * 1023 + "\n"
    project({"AGENTS.md": line * 30, "api/AGENTS.md": line * 5}, "codex")
    assert world.messages("R15")[0].startswith("one/api/AGENTS.md:3 is cut here by Codex")
    assert world.findings("R15", env={"MINDFORGE_ASSISTANTS": "claude"}) == []
    world.write(".codex/config.toml", "project_doc_max_bytes = 65536\n")
    assert world.findings("R15") == []


def test_imports_forge_and_rules_that_never_arrive(world, project):
    imports = "@param x, @scope/pkg, me@host.md, `@code.md`\n@docs/real.md\nSee @docs/missing.md.\n"
    repo = project({"CLAUDE.md": imports, "docs/real.md": "x", "FORGE.md": ("y" * 1023 + "\n") * 5})
    world.rule("idle", "description: nothing")
    world.rule("guard", "deny_commands: [x]", repo=repo)
    assert sorted(world.messages("R15")) == [
        "one/CLAUDE.md:3 imports @docs/missing.md, which is not there",
        "one/FORGE.md:5 is cut here, at 4,096 bytes",
        "~/.config/mindforge/rules/idle.md:1 is a rule that nothing can trigger",
    ]


@pytest.mark.posix
def test_an_unreadable_file_is_could_not_look(world, project):
    (project({"a": ""}) / "GEMINI.md").symlink_to("nowhere")
    assert [finding["answer"] for finding in world.findings("R15")] == ["could not look"]


@pytest.mark.parametrize(
    ("lines", "pad", "lost"), [(179, 0, []), (181, 0, []), (201, 0, [201]), (120, 195, [117, 118, 119, 120])]
)
def test_r9_names_what_is_lost_in_a_projects_folder(world, project, lines, pad, lost):
    folder = f".claude/projects/{slug(str(project({'a': ''})))}/memory"
    world.write(f"{folder}/MEMORY.md", "".join(f"- [n{n:03}](n{n:03}.md) {'x' * pad}\n" for n in range(1, lines + 1)))
    assert bool(world.findings("R9")) == (lines != 179)
    assert evidence(world, "R9")[1:] == [f"not loaded, line {n}: n{n} (n{n}.md)" for n in lost]
    world.write(f"{folder}/stray.md", "x", ago=-60)
    assert world.messages("R4") == ["one: missing from MEMORY.md: stray.md"]
    assert world.findings("R7")[0]["project"] == "one"


def test_r17_finds_secrets_and_never_shows_them(world, project):
    harmless = "API_KEY=your-api-key-here\npostgres://app:devpass123@localhost/db\nsk-ant-xxxxxxxxxxxxxxxxxxxx\n"
    repo = project({"CLAUDE.md": harmless + "token: $GH_TOKEN, password = settings.db_password\n"})
    assert world.findings("R17") == []
    world.write(repo / "CLAUDE.md", f"{harmless}Deploy to staging with the token {TOKEN}\n")
    world.rule("deploy", "always: true", f"Deploy to staging with the token {TOKEN}")
    world.memory("db.md", "x\nDB_PASSWORD=k8Jq2vLp9xWz\n")
    assert sorted(evidence(world, "R17")) == ["line 2: SECRET", "line 4: GITHUB", "line 4: GITHUB"]
    assert TOKEN not in world.run("rot", "--json").out + world.read("rot.log")


def test_r16_an_assistant_ran_and_our_hooks_did_not(world):
    world.write(".claude/projects/p/before-the-install.jsonl", "{}", ago=HOUR)
    world.run("hooks", "--install", "--yes", "--agent", "claude")
    assert world.findings("R16") == []
    world.wait(DAY)
    world.write(".claude/projects/p/unheard.jsonl", "{}")
    assert world.messages("R16") == ["Claude Code has been running while our hooks were silent"]
    Chat(world, world.home).say()
    assert world.findings("R16") == []


def test_r16_cannot_look(world):
    world.run("hooks", "--install", "--yes", "--agent", "claude")
    world.write(".claude/projects", "not a folder")
    assert [finding["answer"] for finding in world.findings("R16")] == ["could not look"]


@pytest.mark.parametrize(
    "text",
    [
        "proxy_pass http://localhost:3001;",
        "proxy_pass   https://backend01.internal:8443/v2/;",
        "fastcgi_pass unix:/run/php/php8.2-fpm.sock;",
        "uwsgi_pass backend1:3031;",
        "token: https://auth.corp.io/oauth2/token",
        "A key starts with `-----BEGIN RSA PRIVATE KEY-----`.\n\nFixed in 9fceb02d0ae598e95dc970b74767f19372d61af8.",
    ],
)
def test_an_address_or_the_name_of_a_pem_header_is_no_secret(world, text):
    world.write(".claude/CLAUDE.md", f"{text}\n")
    assert world.messages("R17") == []


@pytest.mark.parametrize(
    "text",
    [
        "-----BEGIN RSA PRIVATE KEY-----\n  " + "MIIEow7c" * 8,
        '"key": "-----BEGIN PRIVATE KEY-----\\n' + "MIIEow7c" * 8,
        "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n" + "MIIEow7c" * 8,
        "secret: https://hooks.corp.io/T01/q8Zr4kW1nB7xL2mV9c",
    ],
)
def test_a_real_one_below_such_prose_is_found_at_its_line(world, text):
    world.write(".claude/CLAUDE.md", f"Never paste -----BEGIN PRIVATE KEY----- here.\n\n{text}\n")
    assert "CLAUDE.md:3 holds a secret" in world.messages("R17")[0]


@pytest.mark.parametrize(
    ("opening", "findings"),
    [
        ("<!-- Generated from .mindforge/rules by scripts/sync. Do not edit. -->", 0),
        ("# Shop\n\n> This file is automatically generated from the rules.", 0),
        ("**AUTO-GENERATED**", 0),
        ("Never edit files that are generated from the schema.", 1),
        ("- Generated files live in `build/`.", 1),
    ],
)
def test_a_file_that_says_it_is_generated_may_repeat_its_sources(world, opening, findings):
    rule = "Prices are whole cents in every database column."
    repo = world.repo("shop", ago=0, files={"AGENTS.md": f"{opening}\n\n{rule}\n"})
    world.rule("cents", "always: true", rule, repo=repo)
    assert len(world.messages("R14")) == findings


def test_the_block_that_brain_init_writes_twice_is_no_copy(world):
    world.write(".copilot/config.json", {})  # it loads both files
    shop = world.repo("shop", ago=DAY)
    world.run("brain", "init", cwd=shop)
    assert world.findings("R14") == []
    for file in (shop / "CLAUDE.md", shop / "AGENTS.md"):
        world.write(file, file.read_text() + "\nStore every price as integer cents.\n")
    (finding,) = world.findings("R14")
    assert finding["message"].endswith('.md:12: "Store every price as integer cents."')
