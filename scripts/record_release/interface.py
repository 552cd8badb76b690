"""The questions that a release is asked on its stored home. Add to them when a release adds to the interface."""

import json
import re

from release_home import records_in, types_in
from story import id_of

# Each group runs in order on a fresh copy of the home. Every flag in a command's help must be used here.
CALLS = {
    "reports": """
        --json; --version; -V; version; --help; -h; help brief; --no-such-flag; no-such-project; lantern --plain
        MINDFORGE_LOG_ROWS=many brief --json; brief --headline --json; brief tidepool --json; brief lantern --json
        MINDFORGE_LOG_ROWS=many rot --json --timings; rot --snoozed --json; rot --no-such-flag
        log --json; log --open --json; wip --json; wip --show --json; MINDFORGE_LOG_ROWS=many status --json
        context --json; context --session monday --json; context --session nobody
        drift --report --json; recall readings --json; recall --all --events --limit 20 test moon --json; recall
        active --json; active --show --json; hazards tidepool import --json; hazards nowhere; hazards
    """,
    "sessions": """
        wrap; wip half done --session friday --json; wip --clear --session none --json; wip --no-such-flag
        wrap --session friday --keep-wip --still-true tidepool retries 'one|two' --json
        wrap --session friday 'other words' --json; wrap --previous --row 2026-03-04 09:00 'dark theme' --json
        wrap --previous again; log --drop-last --json
        drift skipped the tests --rule migrations --json; drift; drift --dismiss {colours} --json; drift --dismiss 0
        note the pier is closed --json; note
    """,
    "projects": """
        wrap --previous --dismiss --json; rot --snooze R3 lantern --reason later --days 3 --json
        rot --wake R3 almanac --json; rot --snooze R3 nowhere --reason later
        active @HOME@/Programs/almanac --json; active /no/such/folder; active --clear --json
        scrub --vault --json; scrub TODO.md --json; scrub no-such-file --json; scrub
        scrub --staged --json; MINDFORGE_SCRUB=off scrub --staged --json; scrub --install-hook --json
    """,
    "rules": """
        rules --json; rules list --json; rules no-such-verb; rules test; rules add
        rules test 'a migration, an update' --path a.lock --command 'git push --force' --reply 'Great question' --json
        rules add a Text. --trigger x --path y --command z --deny-command rm --deny-path b --deny-reply c --json
        rules add b Text. --always --project --json; rules add a Again. --trigger x
        EDITOR=true rules edit a; EDITOR=true rules edit no-such-rule; rules demote --json
        rules promote migrations --demote 'Never push' --json; rules undo --json; rules promote no-such-rule
        rules promote {socket} sockets 'Close them.' --trigger socket --json; rules demote Measure --trigger tun --json
        IN=lantern rules init --json; rules init
    """,
    "lessons": """
        lessons --json; lessons list --all --json; lessons events --limit 50 --json; lessons failures --json
        lessons distill --dry-run --json; lessons distill --json; MINDFORGE_OFFLINE=0 lessons distil
        lessons no-such-verb
        lessons accept {Seed} --json; lessons edit {Seed} 'Seed first.' --json; lessons reject {Seed} --json
        lessons accept no-such-id; lessons promote {python3} --to rule --json; lessons promote {pnpm} --to page --json
        lessons forget --session monday --json; lessons forget --project tidepool --json; lessons forget
    """,
    "brain": """
        brain brain-dir --json; brain list-pages --json; brain read-page storage --json; brain read-root stack --json
        brain read-page nothing; brain no-such-verb; brain list-pages --no-such-flag; brain create-page
        brain create-page --id a --category concept --title A --status draft --tags x,y --source chat --json
        brain update-truth --id a --summary why --json; brain set-tags --id a --tags z --json
        brain append-timeline --id a --kind note --summary more --affects storage --json
        brain archive-page --id a --reversal-summary wrong --json; brain update-root --slug flow --json
        brain reindex --json; brain lint-links --json; brain lint-links --install-hook --json
        IN=lantern brain init --no-wire --json; IN=lantern brain wire --agent codex --json
        brain install-hooks --agent codex --yes --json; brain uninstall-hooks --agent codex -y --json
    """,
    "set-up": """
        hooks --check --json; hooks --print --linux; hooks --print --windows --agent gemini; hooks --agent nobody
        hooks --uninstall; CLAUDECODE=1 hooks --uninstall --yes --json; hooks --uninstall --yes --json; hooks --check
        hooks --install --yes --json; hooks --install --yes --project --agent gemini --json
        mcp --uninstall --yes --json; mcp --install --yes --agent codex --json; mcp --no-such-flag
        init --yes --l0 --json; init --template L2; init --template nothing; demo --help
    """,
    "hooks": """
        hook claude; hook nobody; hook; tone; heard; chime; memcheck; MINDFORGE_CHIME_PLAYER=true chime --test --json
        tone --check TODO.md --json; tone --check .board; tone --check no-such-file
        heard --check 'I told you' --json; heard --check thanks --json
        CLAUDE_CODE_SESSION_ID=new session-start --json; CLAUDE_CODE_SESSION_ID=new session-end --no-such-flag
        --job github; MINDFORGE_CHIME_PLAYER=true --job chime; --job chores; --job distil
    """,
}
# What was stored, as the commands give it back: the command, where in its JSON, and the keys that hold stored values.
STORED = {
    "rows": ("log", "$[]", "date start end focus bullets kind session project"),
    "open sessions": ("log --open", "$[]", "id assistant project branch started state asks prompts"),
    "in-flight notes": ("wip", "$[]", "text written session project branch"),
    "notes": ("recall --all staging", "$[]", "kind text project at"),
    "notes of a moved project": ("IN=almanac recall 2040", "$[]", "kind text at"),
    "memory folders": ("recall --all kettle buoys", "$[]", "kind file"),
    "orders, scope and nudge": ("brief", "$", "always scope nudge"),
    "queue": ("brief", "$.projects[].queue", "next impact dependency ref"),
    "issues": ("brief", "$.issues[]", "issue state checked"),
    "snoozes": ("rot --snoozed", "$[]", "rule subject since until reason"),
    "active project": ("active --show", "$", "active"),
    "rules": ("rules", "$.rules[]", "name text always triggers paths commands deny_commands deny_paths deny_reply"),
    "receipts": ("context --session monday", "$.receipts[]", "at event kind name source trigger outcome chars text"),
    "slips": ("drift --report", "$.lapses[]", "at kind text session project rule"),
    "corrections that wait": ("drift --report", "$.candidates[]", "id text"),
    "promotions": ("drift --report", "$.rules[]", "name promoted"),
    "dismissals": ("drift --report", "$", "dismissed"),
    "lessons": ("lessons --all", "$[]", "id status text project miner events"),
    "events": ("lessons events", "$[]", "id at session project kind text outcome error"),
    "last hook runs": ("status", "$.assistants.codex", "last_ran"),
    "brain pages": ("brain list-pages", "$[]", "id title category status tags updated"),
    "a page": ("brain read-page storage", "$", "truth"),
    "a timeline": ("brain read-page storage", "$.timeline[]", "time kind summary source affects"),
    "a root page": ("brain read-root stack", "$", "truth"),
    "scope list and vault": ("scrub --vault", "$.mentions[]", "path term lines"),
}
# Each setting, with values that it takes.
SETTINGS = {
    **{name: ["~/somewhere"] for name in ("state", "memory", "vault", "scope")},
    **{name: ["~/Programs:~/other", ["~/Programs"]] for name in ("projects", "capture_off")},
    **{name: [True, False] for name in ("offline", "notify", "capture", "auto_accept")},
    **{name: ["http://127.0.0.1:9"] for name in ("github_api", "base_url")},
    **{name: ["true"] for name in ("chime_player", "model", "provider_command")},
    **{name: [7] for name in ("always_max", "min_session_min", "mark_ttl_h", "notify_gap_s", "queue_ttl", "log_rows")},
    **{name: [7] for name in ("memory_max", "memory_max_lines", "active_days", "handoff_min", "capture_days")},
    **{name: [7] for name in ("gh_timeout", "git_timeout", "status_timeout", "provider_timeout", "daily_calls")},
    "assistants": [["claude", "codex", "gemini", "opencode"], "claude,codex"],
    "tone": ["rewrite", "remind", "off", "block", "note"],
    "chime": [True, False, "~/sound.wav"],
    "provider": ["builtin", "anthropic", "ollama", "openai", "groq", "nvidia", "openrouter", "command"],
}
MCP_CALLS = {
    "brief": {"project": "tidepool"},
    "recall": {"query": "readings", "all_projects": True, "events": True, "limit": 3},
    "read_page": {"id": "storage"},
    "recent_activity": {"limit": 3},
    "write_page": {"action": "create", "id": "a", "title": "A", "text": "Text.", "tags": ["x"], "category": "concept"},
    "note": {"text": "a note"},
    "wip": {"text": "half done"},
    "drift": {"text": "strayed", "rule": "migrations"},
    "wrap": {"focus": "retries", "bullets": ["one"], "still_true": ["tidepool"], "session": "none"},
}


def read_calls(stored_home):
    home = stored_home()
    listed = home.json("lessons") + home.json("drift --report")["candidates"]
    calls = {}
    for group, text in CALLS.items():
        home = stored_home()
        calls[group] = {}
        for line in re.split(r"\s*[;\n]\s*", text.strip()):
            line = re.sub(r"\{(\w+)\}", lambda words: id_of(listed, words[1]), line)
            result = home.run(line)
            calls[group][line] = {"exit": result.code}
            if "--json" in line:
                calls[group][line]["types"] = types_in(json.loads(result.out))
    return calls


def read_commands(home, calls):
    lines = [re.sub(r"^([A-Z_]+=\S+ )*", "", line).split() for group in calls.values() for line in group]
    commands = {}
    for name in re.findall(r"^  ([a-z-]+)  ", home.run("--help").out, re.MULTILINE):
        options = re.findall(r"^  (-[\w-]+(?:, -[\w-]+)?)", home.run(f"{name} --help").out, re.MULTILINE)
        commands[name] = [flag for option in options for flag in option.split(", ")]
        used = {word for words in lines if words[0] == name for word in words}
        untried = set(commands[name]) - used - {"-h", "--help", "--json", "--plain"}
        assert used, f"add a call of {name}"
        assert not untried, f"add a call of {name} {untried}"
    return commands


def without_prose(schema):
    return {key: value for key, value in schema.items() if key not in ("title", "description")}


def read_tools(home):
    with home.mcp([home.program, "mcp"]) as ask:
        listed = ask("tools/list")["tools"]
    tools = {}
    for tool in listed:
        schema = tool["inputSchema"]
        tools[tool["name"]] = {
            "arguments": {name: without_prose(each) for name, each in schema["properties"].items()},
            "required": schema.get("required", []),
            "example": MCP_CALLS.get(tool["name"], {}),
        }
    return tools


def read(stored_home):
    calls = read_calls(stored_home)
    home = stored_home()
    stored = {}
    for name, (line, path, keys) in STORED.items():
        records = records_in(home.json(line), path, keys.split())
        assert records, f"nothing came back for {name}"
        stored[name] = {"run": line, "path": path, "records": records}
    return {
        "commands": read_commands(home, calls),
        **{f"calls: {group}": answers for group, answers in calls.items()},
        "stored": stored,
        "settings": {name: {"variable": f"MINDFORGE_{name.upper()}", "takes": each} for name, each in SETTINGS.items()},
        "phrases": home.phrases(),
        "tools": read_tools(home),
    }
