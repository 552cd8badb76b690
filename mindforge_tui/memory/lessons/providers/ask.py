"""Asking the configured model once: within the daily cap, with retries where its provider advises them."""

import json
import shlex
import subprocess
import tempfile
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from mindforge_tui.base.errors import Failure, cause
from mindforge_tui.config.config import DISTILLING, Config
from mindforge_tui.memory.lessons.providers.registry import PRESETS, ModelAnswer, key_for, request_for, why_not_ready
from mindforge_tui.memory.lessons.providers.usage import begin_call, end_call, read_usage
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system import clock
from mindforge_tui.system.paths import WINDOWS
from mindforge_tui.system.processes import kill_with_children
from mindforge_tui.text.text import cut, one_line

_ATTEMPTS = 3
_LONGEST_WAIT_S = 30
_MOST_BYTES = 2 * 1024 * 1024
_PASSING = (408, 409, 429, 498)  # and every 5xx
# These come as a 429 too, and waiting does not help.
_OUT_OF_MONEY = ("insufficient_quota", "enforced_spend_limit_reached")


class Unanswered(Failure):
    def __init__(self, why: str, *, again: bool = False, wait: float | None = None) -> None:
        super().__init__(why)
        self.again, self.wait = again, wait


def ask(config: Config, journal: Journal, prompt: str) -> str:
    if why := why_not_ready(config):
        raise Unanswered(why)
    if (until := read_usage(config, journal).not_before) > config.now():
        raise Unanswered(f"it asked not to be called before {clock.stamp(until + clock.MINUTE)}")
    attempt = 0
    while True:
        if read_usage(config, journal).calls >= config.settings.daily_calls:
            raise Unanswered(f"today's cap of {config.settings.daily_calls} calls is reached (daily_calls)")
        begin_call(config, journal)
        if journal.failure:
            raise Unanswered(f"its calls cannot be counted: {journal.failure}")
        try:
            answer = (_run if config.settings.provider == "command" else _post)(config, prompt)
        except Unanswered as failure:
            why = cut(one_line(redact(str(failure).replace(key_for(config) or "\0", "[key]"))), 300)
            wait, attempt = 2.0**attempt if failure.wait is None else failure.wait, attempt + 1
            gives_up = not failure.again or attempt == _ATTEMPTS or wait > _LONGEST_WAIT_S
            end_call(journal, why, config.now() + min(failure.wait or 0, clock.DAY) if gives_up else 0)
            if gives_up:
                raise Unanswered(why) from None
            time.sleep(wait)
        else:
            end_call(journal, "", tokens=(answer.tokens_in, answer.tokens_out))
            return answer.text


def _post(config: Config, prompt: str) -> ModelAnswer:
    url, headers, body = request_for(config, prompt, key_for(config))
    seconds, data = config.settings.provider_timeout, b""
    deadline = time.monotonic() + seconds
    try:
        # A redirect is not followed: the key goes only where the person said.
        with httpx.stream("POST", url, headers=headers, json=body, timeout=seconds) as response:
            for chunk in response.iter_bytes():
                if len(data := data + chunk) > _MOST_BYTES:
                    raise Unanswered("its answer is over 2 MiB")
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("")
    except httpx.TimeoutException:
        raise Unanswered(f"it did not answer within {seconds} s") from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
        raise Unanswered(f"it was not reached: {cause(error)}", again=isinstance(error, httpx.ReadError)) from None
    reply: Any = None
    with suppress(ValueError, RecursionError):
        reply = json.loads(data)
    problem = reply.get("error") if isinstance(reply, dict) else None
    if response.status_code != 200 or problem:
        raise _refusal(response, problem, data.decode("utf-8", "replace"))
    try:
        answer = PRESETS[config.settings.provider].wire.answer(reply)
        return answer._replace(text=answer.text + "")
    except (LookupError, TypeError, AttributeError):
        raise Unanswered("its reply is not in the provider's format") from None


def _refusal(response: httpx.Response, problem: Any, text: str) -> Unanswered:
    """OpenRouter reports an error during generation inside a 200."""
    inner = problem.get("code") if isinstance(problem, dict) and response.status_code == 200 else None
    code = inner if isinstance(inner, int) else response.status_code
    message = (problem.get("message") if isinstance(problem, dict) else problem) or text[:200]
    if code == 401:  # its message may quote part of the key
        return Unanswered("the key was rejected (HTTP 401)")
    wait = _retry_after(response.headers.get("retry-after", ""))
    passing = code in _PASSING or code >= 500 or (code == 402 and wait is not None)
    again = (
        passing
        and response.headers.get("x-should-retry") != "false"
        and not any(each in text for each in _OUT_OF_MONEY)
    )
    return Unanswered(f"HTTP {code}: {message}", again=again, wait=wait)


def _retry_after(value: str) -> float | None:
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    with suppress(ValueError, TypeError):
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    return None


def _run(config: Config, prompt: str) -> ModelAnswer:
    """In an empty folder: an assistant must find no project to read or change."""
    seconds = config.settings.provider_timeout
    env = {
        name: value for name, value in config.env.items() if not name.startswith(("CLAUDECODE", "CLAUDE_CODE_SESSION"))
    }
    with tempfile.TemporaryDirectory(prefix="mindforge-", ignore_cleanup_errors=True) as folder:
        try:
            words = shlex.split(config.settings.provider_command, posix=not WINDOWS)
            words[0] = str(config.home / words[0][2:]) if words[0].startswith("~/") else words[0]
            pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            process = subprocess.Popen(words, cwd=folder, env={**env, DISTILLING: "1"}, start_new_session=True, **pipes)
        except (OSError, ValueError) as error:
            raise Unanswered(f"provider_command did not start: {cause(error)}") from None
        with process:
            try:
                output, errors = process.communicate(prompt.encode(), timeout=seconds)
            except subprocess.TimeoutExpired:
                raise Unanswered(f"it did not answer within {seconds} s") from None
            finally:
                kill_with_children(process)
    if process.returncode:
        raise Unanswered(f"it exited with {process.returncode}: {errors.decode('utf-8', 'replace')[-200:]}")
    return ModelAnswer(output[:_MOST_BYTES].decode("utf-8", "replace"))
