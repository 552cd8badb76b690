"""Asking the configured model once: within the daily cap, with retries where its provider advises them."""

import json
import os
import subprocess
import tempfile
import time
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from mindforge_tui.base.errors import Failure, cause
from mindforge_tui.config.config import DISTILLING, Config
from mindforge_tui.memory.lessons.providers.registry import (
    PRESETS,
    ModelAnswer,
    Request,
    key_for,
    model_of,
    request_for,
    why_not_ready,
)
from mindforge_tui.memory.lessons.providers.usage import begin_call, end_call, fail_call, read_usage
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system import clock
from mindforge_tui.system.other_programs import command_words, find_program
from mindforge_tui.system.processes import kill_with_children
from mindforge_tui.text.text import cut, one_line

_ATTEMPTS = 3
_LONGEST_WAIT_S = 30
_MOST_BYTES = 2 * 1024 * 1024
_TEMPORARY = (408, 409, 429, 498)  # and every 5xx
# These come as a 429 too, and waiting does not help.
_OUT_OF_MONEY = ("insufficient_quota", "enforced_spend_limit_reached")
_NO_SUCH_MODEL = ("model_decommissioned", "model_not_found", "is not a valid model")
_SESSION_VARIABLES = ("CLAUDECODE", "CLAUDE_CODE_SESSION")


class Unanswered(Failure):
    """`wait` is for how many seconds the provider asked to be left alone."""

    def __init__(self, why: str, *, may_retry: bool = False, wait: float | None = None) -> None:
        super().__init__(why)
        self.may_retry = may_retry
        self.wait = wait


def ask(config: Config, journal: Journal, prompt: str) -> str:
    _check_ready(config, journal)
    attempt = 1
    while True:
        _count_call(config, journal)
        try:
            answer = _call(config, prompt)
        except Unanswered as failure:
            why = _without_key(config, str(failure))
            wait = 2.0 ** (attempt - 1) if failure.wait is None else failure.wait
            if not failure.may_retry or attempt == _ATTEMPTS or wait > _LONGEST_WAIT_S:
                fail_call(journal, why, not_before=config.now() + min(failure.wait or 0, clock.DAY))
                raise Unanswered(why) from None
            fail_call(journal, why)
            time.sleep(wait)
            attempt += 1
        else:
            end_call(journal, answer.tokens_in, answer.tokens_out)
            return answer.text


def _check_ready(config: Config, journal: Journal) -> None:
    why = why_not_ready(config)
    if why:
        raise Unanswered(why)
    not_before = read_usage(config, journal).not_before
    if not_before > config.now():
        raise Unanswered(f"it asked not to be called before {clock.stamp(not_before + clock.MINUTE)}")


def _count_call(config: Config, journal: Journal) -> None:
    if read_usage(config, journal).calls >= config.settings.daily_calls:
        raise Unanswered(f"today's cap of {config.settings.daily_calls} calls is reached (daily_calls)")
    begin_call(config, journal)
    if journal.failure:
        raise Unanswered(f"its calls cannot be counted: {journal.failure}")


def _without_key(config: Config, message: str) -> str:
    key = key_for(config)
    if key:
        message = message.replace(key, "[key]")
    return cut(one_line(redact(message)), 300)


def _call(config: Config, prompt: str) -> ModelAnswer:
    if config.settings.provider == "command":
        return _ask_command(config, prompt)
    return _ask_over_http(config, prompt)


def _ask_over_http(config: Config, prompt: str) -> ModelAnswer:
    request = request_for(config, prompt, key_for(config))
    response, data = _post(request, config.settings.provider_timeout)
    try:
        reply = json.loads(data)
    except (ValueError, RecursionError):
        reply = None
    error = reply.get("error") if isinstance(reply, dict) else None
    if response.status_code != 200 or error:
        raise _refusal(response, error, data.decode("utf-8", "replace"), model_of(config))
    try:
        answer = PRESETS[config.settings.provider].wire.answer(reply)
        if isinstance(answer.text, str):
            return answer
    except (LookupError, TypeError, AttributeError):
        pass
    raise Unanswered("its reply is not in the provider's format")


def _post(request: Request, seconds: float) -> tuple[httpx.Response, bytes]:
    deadline = time.monotonic() + seconds
    data = b""
    try:
        # A redirect is not followed: the key goes only where the person said.
        with httpx.stream("POST", request.url, headers=request.headers, json=request.body, timeout=seconds) as response:
            for chunk in response.iter_bytes():
                data += chunk
                if len(data) > _MOST_BYTES:
                    raise Unanswered("its answer is over 2 MiB")
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("")
    except httpx.TimeoutException:
        raise Unanswered(f"it did not answer within {seconds} s") from None
    except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
        was_cut_off = isinstance(error, httpx.ReadError)
        raise Unanswered(f"it was not reached: {cause(error)}", may_retry=was_cut_off) from None
    return response, data


def _refusal(response: httpx.Response, error: Any, text: str, model: str) -> Unanswered:
    """`error` is what the reply has under that key, and `text` is the whole reply."""
    code = response.status_code
    message = error
    if isinstance(error, dict):
        message = error.get("message")
        # OpenRouter reports an error during generation inside a 200.
        if code == 200 and isinstance(error.get("code"), int):
            code = error["code"]
    if code == 401:  # its message may quote part of the key
        return Unanswered("the key was rejected (HTTP 401)")
    if code in (404, 410) or any(sign in text for sign in _NO_SUCH_MODEL):
        advice = f"the model {model} may be retired or not installed: set `model` in config.toml, or check `base_url`"
        return Unanswered(f"{advice} (HTTP {code}: {message or text[:200]})")
    wait = _retry_after(response.headers.get("retry-after", ""))
    is_temporary = code in _TEMPORARY or code >= 500 or (code == 402 and wait is not None)
    is_final = response.headers.get("x-should-retry") == "false" or any(sign in text for sign in _OUT_OF_MONEY)
    return Unanswered(f"HTTP {code}: {message or text[:200]}", may_retry=is_temporary and not is_final, wait=wait)


def _retry_after(value: str) -> float | None:
    """The header holds seconds or a date."""
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    try:
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    except (ValueError, TypeError):
        return None


def _ask_command(config: Config, prompt: str) -> ModelAnswer:
    """In an empty folder: an assistant must find no project to read or change."""
    seconds = config.settings.provider_timeout
    with (
        tempfile.TemporaryDirectory(prefix="mindforge-", ignore_cleanup_errors=True) as folder,
        _start_command(config, folder) as process,
    ):
        try:
            output, errors = process.communicate(prompt.encode(), timeout=seconds)
        except subprocess.TimeoutExpired:
            raise Unanswered(f"it did not answer within {seconds} s") from None
        finally:
            kill_with_children(process)
    if process.returncode:
        raise Unanswered(f"it exited with {process.returncode}: {errors.decode('utf-8', 'replace')[-200:]}")
    return ModelAnswer(output[:_MOST_BYTES].decode("utf-8", "replace"))


def _start_command(config: Config, folder: str) -> subprocess.Popen[bytes]:
    env = {name: value for name, value in config.env.items() if not name.startswith(_SESSION_VARIABLES)}
    env[DISTILLING] = "1"
    try:
        program, *arguments = command_words(config.settings.provider_command)
        if program.startswith("~/"):
            program = str(config.home / program.removeprefix("~/"))
        elif not os.path.dirname(program):
            program = find_program(program, env) or program
        return subprocess.Popen(
            [program, *arguments],
            cwd=folder,
            env=env,
            start_new_session=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    except (OSError, ValueError) as error:
        raise Unanswered(f"provider_command did not start: {cause(error)}") from None
