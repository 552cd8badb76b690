"""The model providers: what each is sent, and where its answer is. A new one goes in `PRESETS` and `PROVIDERS`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config

# Most models reason before they answer, and that counts too.
_MOST_TOKENS = 3000


class Request(NamedTuple):
    url: str
    headers: dict[str, str]
    body: dict[str, Any]


class ModelAnswer(NamedTuple):
    text: str
    tokens_in: int = 0
    tokens_out: int = 0


class Wire(NamedTuple):
    """An API's format. `body` is given the model and the prompt."""

    path: str
    body: Callable[[str, str], dict[str, Any]]
    answer: Callable[[Any], ModelAnswer]


def _chat_body(model: str, prompt: str) -> dict[str, Any]:
    return {"model": model, "messages": [{"role": "user", "content": prompt}], "max_tokens": _MOST_TOKENS}


def _newer_chat_body(model: str, prompt: str) -> dict[str, Any]:
    """OpenAI and Groq have another name for the limit."""
    messages = [{"role": "user", "content": prompt}]
    return {"model": model, "messages": messages, "max_completion_tokens": _MOST_TOKENS}


def _tokens(usage: Any, key: str) -> int:
    if isinstance(usage, dict) and isinstance(usage.get(key), int):
        return int(usage[key])
    return 0


def _chat_answer(reply: Any) -> ModelAnswer:
    text = reply["choices"][0]["message"]["content"] or ""
    usage = reply.get("usage")
    return ModelAnswer(text, _tokens(usage, "prompt_tokens"), _tokens(usage, "completion_tokens"))


def _anthropic_answer(reply: Any) -> ModelAnswer:
    text = "".join(block["text"] for block in reply["content"] if block["type"] == "text")
    usage = reply.get("usage")
    return ModelAnswer(text, _tokens(usage, "input_tokens"), _tokens(usage, "output_tokens"))


def _ollama_body(model: str, prompt: str) -> dict[str, Any]:
    # Its default context is smaller than a batch, and it would drop the start of the prompt in silence.
    options = {"num_ctx": 8192, "num_predict": _MOST_TOKENS}
    return {"model": model, "prompt": prompt, "stream": False, "format": "json", "options": options}


def _ollama_answer(reply: Any) -> ModelAnswer:
    return ModelAnswer(reply["response"], _tokens(reply, "prompt_eval_count"), _tokens(reply, "eval_count"))


_CHAT = Wire("/v1/chat/completions", _chat_body, _chat_answer)
_NEWER_CHAT = Wire("/v1/chat/completions", _newer_chat_body, _chat_answer)
_ANTHROPIC = Wire("/v1/messages", _chat_body, _anthropic_answer)
_OLLAMA = Wire("/api/generate", _ollama_body, _ollama_answer)


class Preset(NamedTuple):
    base_url: str
    model: str
    key_variable: str
    wire: Wire


PRESETS = {
    "anthropic": Preset("https://api.anthropic.com", "claude-haiku-5-5", "ANTHROPIC_API_KEY", _ANTHROPIC),
    "ollama": Preset("http://localhost:11434", "llama3.2", "OLLAMA_API_KEY", _OLLAMA),
    "openai": Preset("https://api.openai.com", "gpt-6-luna", "OPENAI_API_KEY", _NEWER_CHAT),
    "groq": Preset("https://api.groq.com/openai", "openai/gpt-oss-120b", "GROQ_API_KEY", _NEWER_CHAT),
    "nvidia": Preset("https://integrate.api.nvidia.com", "minimaxai/minimax-m3.1-flash", "NVIDIA_API_KEY", _CHAT),
    "openrouter": Preset("https://openrouter.ai/api", "google/gemini-3.5-flash-lite", "OPENROUTER_API_KEY", _CHAT),
}


def key_for(config: Config) -> str:
    preset = PRESETS.get(config.settings.provider)
    if preset is None:
        return ""
    key = config.env.get("MINDFORGE_API_KEY") or config.env.get(preset.key_variable, "")
    return key.strip()


def model_of(config: Config) -> str:
    return config.settings.model or PRESETS[config.settings.provider].model


def why_not_ready(config: Config) -> str:
    settings = config.settings
    if settings.offline:
        return "offline is set"
    if settings.provider == "command":
        return "" if settings.provider_command else "provider_command is not set"
    key = key_for(config)
    if not (key.isascii() and key.isprintable()):
        return "the key has characters that no key has"
    needs_key = settings.provider != "ollama" and not settings.base_url
    if needs_key and not key:
        return f"{PRESETS[settings.provider].key_variable} is not set"
    return ""


def request_for(config: Config, prompt: str, key: str) -> Request:
    settings = config.settings
    preset = PRESETS.get(settings.provider)
    if preset is None:
        raise Failure(f"{settings.provider} is not reached over HTTP")
    return Request(
        url=_url(settings.base_url or preset.base_url, preset.wire.path),
        headers=_headers(settings.provider, key),
        body=preset.wire.body(model_of(config), prompt),
    )


def _url(base_url: str, path: str) -> str:
    base = base_url.removesuffix("/v1")
    # An address such as .../v1beta/openai has its version already.
    if "/v1" in base.partition("://")[2]:
        return base + path.removeprefix("/v1")
    return base + path


def _headers(provider: str, key: str) -> dict[str, str]:
    headers = {}
    if provider == "anthropic":
        headers["anthropic-version"] = "2023-06-01"
        if key:
            headers["x-api-key"] = key
    elif key:
        headers["authorization"] = f"Bearer {key}"
    return headers
