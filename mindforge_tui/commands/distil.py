"""`lessons distill`: run the miners, and say what they found or what a model would be sent."""

import json
import sys
from typing import Any

from mindforge_tui.actions.distil import Outcome, distil
from mindforge_tui.base.errors import Failure
from mindforge_tui.commands.invocation import Invocation
from mindforge_tui.config.config import Config
from mindforge_tui.memory.lessons.providers.registry import key_for, request_for
from mindforge_tui.render.lessons import lesson_data, lesson_line
from mindforge_tui.render.lines import Line, TextStyle, line
from mindforge_tui.text.text import count


def distil_and_report(invocation: Invocation, *, dry: bool) -> None:
    config = invocation.config
    outcome = distil(config, lambda step: print(step, file=sys.stderr), dry=dry)
    requests = [_as_sent(config, prompt) for prompt in outcome.prompts]
    lines = []
    for request in requests:
        lines += [line(text) for text in (*_request_lines(request), "")]
    lines += _lesson_lines(outcome, invocation.console.text_style, dry=dry)
    lines += _closing_lines(outcome, dry=dry)
    if not lines and not outcome.failure:
        lines.append(line("too little to distil: there are no new events"))
    invocation.console.report(lines, _outcome_data(outcome, requests))
    if outcome.failure:
        waiting = count(outcome.waiting, "event")
        raise Failure(f"{config.settings.provider}: {outcome.failure}; {waiting} will be tried again")


def _as_sent(config: Config, prompt: str) -> dict[str, Any]:
    if config.settings.provider == "command":
        return {"command": config.settings.provider_command, "stdin": prompt}
    shown_key = "[your key]" if key_for(config) else ""
    return request_for(config, prompt, shown_key)._asdict()


def _request_lines(request: dict[str, Any]) -> list[str]:
    if "command" in request:
        return [f"$ {request['command']}", *request["stdin"].split("\n")]
    return [f"POST {request['url']}", json.dumps(request["headers"]), json.dumps(request["body"], ensure_ascii=False)]


def _lesson_lines(outcome: Outcome, text_style: TextStyle, *, dry: bool) -> list[Line]:
    label = "would propose " if dry else "new  "
    new = [line((label, "good"), *lesson_line(lesson, text_style)) for lesson in outcome.new]
    again = [line(("again  ", "dim"), *lesson_line(lesson, text_style)) for lesson in outcome.strengthened]
    return new + again


def _closing_lines(outcome: Outcome, *, dry: bool) -> list[Line]:
    lines = []
    if outcome.too_few:
        too_few = count(outcome.too_few, "event")
        lines.append(line(f"too little to distil in {too_few}: it takes three related events or a finished session"))
    if dry:
        lines.append(line(f"dry run: {count(len(outcome.prompts), 'request')} would be sent; nothing was changed"))
    elif outcome.events or outcome.new or outcome.strengthened or outcome.dropped:
        totals = f"{count(outcome.events, 'new event')}, {count(len(outcome.new), 'new lesson')}"
        if outcome.dropped:
            totals += f", {outcome.dropped} dropped for citing no event"
        lines.append(line(totals))
    return lines


def _outcome_data(outcome: Outcome, requests: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "events": outcome.events,
        "too_few": outcome.too_few,
        "dropped": outcome.dropped,
        "waiting": outcome.waiting,
        "new": [lesson_data(lesson) for lesson in outcome.new],
        "strengthened": [lesson_data(lesson) for lesson in outcome.strengthened],
        "trouble": outcome.failure or None,
        "requests": requests,
    }
