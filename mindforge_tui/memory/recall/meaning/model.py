"""Which model is meant, where its files are, and whether recall is to use it. Nothing heavy is imported here."""

import os
import zlib
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config

TOKENIZER = "tokenizer.json"
# Where publishers put the network, the smallest first.
NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")

_LIBRARIES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")


class BadModel(Failure):
    """Its files are damaged, or it is no model for sentences."""


class Model(NamedTuple):
    network: Path
    tokenizer: Path
    version: str  # changes with its files, and vectors of two versions are never compared


def is_switched_on(config: Config) -> bool:
    return config.settings.meaning_model != "off" and os.path.exists(switch_file(config))


def switch_file(config: Config) -> Path:
    """`recall --index` writes it, once a model has worked."""
    return _models_folder(config) / "in-use"


def need_the_extra() -> None:
    if not all(map(find_spec, _LIBRARIES)):
        raise Failure(
            'search by meaning needs the extra `meaning`: in mindforge\'s folder, run pipx install --force ".[meaning]"'
        )


def is_local(config: Config) -> bool:
    return os.path.isabs(config.settings.meaning_model)


def model_folder(config: Config) -> Path:
    if is_local(config):
        return Path(config.settings.meaning_model)
    return _models_folder(config) / config.settings.meaning_model.replace("/", "--")


def find_model(config: Config) -> Model:
    folder = model_folder(config)
    tokenizer = folder / TOKENIZER
    networks = [folder / name for name in NETWORKS if os.path.isfile(folder / name)]
    if networks and os.path.isfile(tokenizer):
        return Model(networks[0], tokenizer, _version_of(networks[0], tokenizer))
    if is_local(config):
        raise Failure(f"meaning_model is {folder}, which needs {TOKENIZER} and one of {', '.join(NETWORKS)}")
    raise Failure(f"the model {config.settings.meaning_model} is not here; `mindforge recall --index` fetches it")


def _models_folder(config: Config) -> Path:
    return config.state / "mindforge-models"


def _version_of(*files: Path) -> str:
    facts = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return f"{zlib.crc32(ascii(facts).encode()):08x}"
