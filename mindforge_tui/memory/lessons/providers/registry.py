"""The model providers: what each is sent, and where its answer is. A new one is a line in `PRESETS`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config

_MOST_TOKENS = 1500


class Request(NamedTuple):
    url: str
    headers: dict[str, str]
    body: dict[str, Any]


class ModelAnswer(NamedTuple):
    text: str
    tokens_in: int = 0
    tokens_out: int = 0


class Wire(NamedTuple):
    path: str
    body: Callable[[str, str], dict[str, Any]]
    answer: Callable[[Any], ModelAnswer]


def _chat_body(limit: str, most: int = _MOST_TOKENS) -> Callable[[str, str], dict[str, Any]]:
    return lambda model, prompt: {"model": model, "messages": [{"role": "user", "content": prompt}], limit: most}


def _counts(usage: Any, *keys: str) -> list[int]:
    return [each if isinstance(usage, dict) and isinstance(each := usage.get(key), int) else 0 for key in keys]


def _chat_answer(reply: Any) -> ModelAnswer:
    read, written = _counts(reply.get("usage"), "prompt_tokens", "completion_tokens")
    return ModelAnswer(reply["choices"][0]["message"]["content"] or "", read, written)


def _anthropic_answer(reply: Any) -> ModelAnswer:
    read, written = _counts(reply.get("usage"), "input_tokens", "output_tokens")
    return ModelAnswer("".join(block["text"] for block in reply["content"] if block["type"] == "text"), read, written)


def _ollama_body(model: str, prompt: str) -> dict[str, Any]:
    # Its default context is smaller than a batch, and it would drop the start of the prompt in silence.
    options = {"num_ctx": 8192, "num_predict": _MOST_TOKENS}
    return {"model": model, "prompt": prompt, "stream": False, "format": "json", "options": options}


def _ollama_answer(reply: Any) -> ModelAnswer:
    read, written = _counts(reply, "prompt_eval_count", "eval_count")
    return ModelAnswer(reply["response"], read, written)


_CHAT = Wire("/v1/chat/completions", _chat_body("max_tokens"), _chat_answer)
# OpenAI and Groq have renamed the limit, and it also counts a model's reasoning.
_NEWER_CHAT = _CHAT._replace(body=_chat_body("max_completion_tokens", 2 * _MOST_TOKENS))


class Preset(NamedTuple):
    base_url: str
    model: str
    key: str  # the variable that holds it
    wire: Wire


PRESETS = {
    "anthropic": Preset(
        "https://api.anthropic.com",
        "claude-haiku-4-5-20251001",
        "ANTHROPIC_API_KEY",
        Wire("/v1/messages", _chat_body("max_tokens"), _anthropic_answer),
    ),
    "ollama": Preset(
        "http://localhost:11434", "llama3.2", "OLLAMA_API_KEY", Wire("/api/generate", _ollama_body, _ollama_answer)
    ),
    "openai": Preset("https://api.openai.com", "gpt-4o-mini", "OPENAI_API_KEY", _NEWER_CHAT),
    "groq": Preset("https://api.groq.com/openai", "llama-3.3-70b-versatile", "GROQ_API_KEY", _NEWER_CHAT),
    "nvidia": Preset("https://integrate.api.nvidia.com", "meta/llama-3.3-70b-instruct", "NVIDIA_API_KEY", _CHAT),
    "openrouter": Preset("https://openrouter.ai/api", "google/gemini-2.5-flash", "OPENROUTER_API_KEY", _CHAT),
}


def key_for(config: Config) -> str:
    preset = PRESETS.get(config.settings.provider)
    return (config.env.get("MINDFORGE_API_KEY") or config.env.get(preset.key, "")).strip() if preset else ""


def why_not_ready(config: Config) -> str:
    settings = config.settings
    if settings.offline:
        return "offline is set"
    if settings.provider == "command":
        return "" if settings.provider_command else "provider_command is not set"
    if not (key_for(config).isascii() and key_for(config).isprintable()):
        return "the key has characters that no key has"
    needs_key = settings.provider != "ollama" and not settings.base_url
    return f"{PRESETS[settings.provider].key} is not set" if needs_key and not key_for(config) else ""


def request_for(config: Config, prompt: str, key: str) -> Request:
    settings = config.settings
    if (preset := PRESETS.get(settings.provider)) is None:
        raise Failure(f"{settings.provider} is not reached over HTTP")
    base = (settings.base_url or preset.base_url).removesuffix("/v1")
    # An address such as .../v1beta/openai is whole as it is.
    path = preset.wire.path.removeprefix("/v1") if "/v1" in base.partition("://")[2] else preset.wire.path
    if settings.provider == "anthropic":
        headers = {"anthropic-version": "2023-06-01", **({"x-api-key": key} if key else {})}
    else:
        headers = {"authorization": f"Bearer {key}"} if key else {}
    return Request(base + path, headers, preset.wire.body(settings.model or preset.model, prompt))
