"""All that we need to know about one client. The defaults follow the hook format that Claude Code began."""

import json
import os
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from mindforge_tui.assistants.event import Event, Kind, Reply, State, Tool
from mindforge_tui.assistants.payloads import Payload, patched_files, text_in
from mindforge_tui.config.config import Config

if TYPE_CHECKING:
    from mindforge_tui.assistants.past import Transcripts
    from mindforge_tui.assistants.setup import Setup

_STATE_AFTER: Mapping[Kind, State] = {
    "start": "idle",
    "prompt": "working",
    "before_tool": "working",
    "after_tool": "working",
    "stop": "idle",
}
_TEXT_KEYS = ("last_assistant_message", "prompt_response", "prompt", "file_path")
_PATH_KEYS = ("file_path", "filePath", "notebook_path", "absolute_path")


class Assistant(Protocol):
    """Subclass it. mypy refuses a client that leaves out anything that has no default here."""

    name: str  # in `hook NAME`, in `--agent NAME`, and of its program
    title: str
    resume_command: str  # what goes before a session's id
    project_file: str  # the instruction file that it reads in a project
    limits: tuple[str, ...]  # for `status`; each goes on from "it"

    events: Mapping[str, Kind]  # what each of its event names means
    shell_tools: tuple[str, ...]
    write_tools: tuple[str, ...]
    path_keys: tuple[str, ...] = _PATH_KEYS  # where a tool's arguments name its file
    takes_rules_at: Kind  # the one of a call's two events at which text reaches the model
    can_send_back: bool = True  # can a reply be refused?
    shows_notices: bool = True  # does the person see `Reply.notice`?

    shell_signs: tuple[str, ...]  # variables that show a shell to be its own
    session_variable: str = ""  # the one that names the session there
    finds_session_by_process: bool = False  # when its shell names none
    sandbox_advice: str = ""  # for a write of ours that fails in its shell

    follows_imports: bool = False  # `@path` in instruction files
    follows_package_paths: bool = False  # in a package's `.claude/rules`, it starts `paths` at that package
    waits_for_trust: str = ""  # goes on from "it", if hooks run only once the person has agreed

    # Its files

    @abstractmethod
    def folder(self, config: Config) -> Path:
        """Where it keeps the person's settings."""

    @abstractmethod
    def setup(self, config: Config) -> "Setup":
        """Installing and checking. Import it in here: hooks should not pay for it."""

    @abstractmethod
    def transcripts(self, config: Config) -> "Transcripts":
        """Its own records of past sessions. Import it in here, too."""

    @abstractmethod
    def global_file(self, config: Config) -> Path:
        """The instruction file that it reads in every project."""

    @abstractmethod
    def loads(self, config: Config, agent_type: str) -> list[Path]:
        """The instruction files that it reads by itself in the current folder."""

    @abstractmethod
    def last_active(self, config: Config, since: float) -> dict[str, float]:
        """Its transcripts that were written since then, and when. Raises OSError."""

    def is_transcript_of(self, session: str, name: str) -> bool:
        """`name` is one that `last_active` gave."""
        return session in name

    def in_use(self, config: Config) -> bool:
        return os.path.isdir(self.folder(config))

    def loads_claude_rules(self, agent_type: str, *, of_project: bool) -> bool:
        """Does it read a `.claude/rules` folder by itself?"""
        return False

    def session_in_shell(self, config: Config) -> str:
        return config.env.get(self.session_variable, "")

    # Its events

    def is_answered_elsewhere(self, config: Config, entry: str) -> bool:
        """Does another entry of ours get this same event? `entry` is the client that this one names."""
        return False

    def event(self, config: Config, payload: Payload) -> Event:
        name = text_in(payload, "hook_event_name")
        kind = self.events.get(name, "")
        source = text_in(payload, "reason" if kind == "end" else "source")
        texts = [payload[key] for key in _TEXT_KEYS if isinstance(payload.get(key), str)]
        event = Event(
            assistant=self.name,
            session=text_in(payload, "session_id"),
            folder=Path(text_in(payload, "cwd").replace("\0", "") or config.cwd),
            kind=kind,
            name=name,
            source=source,
            transcript=text_in(payload, "transcript_path"),
            turn=text_in(payload, "prompt_id", "turn_id"),
            text=texts[0] if texts else None,
            after_block=payload.get("stop_hook_active") is True,
            agent=text_in(payload, "agent_id"),
            agent_type=text_in(payload, "agent_type"),
            state="" if source == "compact" else _STATE_AFTER.get(kind, ""),
            keeps_context=source == "resume",
        )
        if kind == "before_tool":
            return event._replace(tool=self.tool(payload))
        if kind == "after_tool":
            return event._replace(tool=self.with_result(self.tool(payload), payload))
        if kind == "notice":
            return self.notice(event, payload)
        return event

    def tool(self, payload: Payload) -> Tool:
        name = text_in(payload, "tool_name")
        arguments = payload.get("tool_input")
        if name in self.shell_tools:
            return Tool(command=text_in(arguments, "command"), folder=text_in(arguments, "dir_path", "workdir"))
        if name == "apply_patch":
            return Tool(writes=patched_files(text_in(arguments, "command", "patchText")))
        path = text_in(arguments, *self.path_keys)
        paths = (path,) if path else ()
        if name in self.write_tools:
            return Tool(writes=paths, arguments=arguments)
        return Tool(reads=paths, arguments=arguments)

    @abstractmethod
    def with_result(self, tool: Tool, payload: Payload) -> Tool:
        """With its output, and whether it failed."""

    def notice(self, event: Event, payload: Payload) -> Event:
        """By default, a request for permission."""
        about = text_in(payload.get("tool_input"), "command", "file_path", "filePath", "url")
        waiting_for = ": ".join(filter(None, (text_in(payload, "tool_name"), about)))
        return event._replace(state="waiting", waiting_for=waiting_for, alerts=True)

    def process(self, event: Event) -> tuple[int, list[str]]:
        """The pid and the arguments of the client's process above this hook."""
        from mindforge_tui.system.processes import client_process

        return client_process(self.name, ask_ps=event.kind == "start")

    def can_ask(self, event: Event) -> bool:
        """Would the person be asked about this call if we said so? Where not, it is refused."""
        return event.shows_prompts

    def runs_in_a_terminal(self, *unattended_flags: str) -> bool:
        """For a client whose events do not say whether anyone is there. False if its process cannot be found."""
        from mindforge_tui.system.processes import client_process, has_terminal

        pid, arguments = client_process(self.name, ask_ps=True)
        if not pid or any(word.partition("=")[0] in unattended_flags for word in arguments):
            return False
        return has_terminal(pid)

    def last_reply(self, event: Event) -> str:
        return event.text or ""

    def reply(self, event: Event, answer: Reply) -> str:
        fields = self.reply_fields(event, answer)
        return json.dumps(fields, ensure_ascii=False) + "\n" if fields else ""

    def reply_fields(self, event: Event, answer: Reply) -> dict[str, Any]:
        """No key of our own: Codex fails a hook whose JSON has one."""
        fields: dict[str, Any] = {}
        if answer.refuse or answer.ask:
            fields["hookSpecificOutput"] = {
                "hookEventName": event.name,
                "permissionDecision": "deny" if answer.refuse else "ask",
                "permissionDecisionReason": answer.refuse or answer.ask,
            }
        elif answer.context:
            fields["hookSpecificOutput"] = {"hookEventName": event.name, "additionalContext": answer.context}
        if answer.send_back:
            fields.update(decision="block", reason=answer.send_back)
        if answer.notice:
            fields["systemMessage"] = answer.notice
        return fields
