"""Fetching a model from Hugging Face. Only `recall --index` does."""

import os
import shutil
from collections.abc import Callable

from mindforge_tui.base.errors import Failure, cause
from mindforge_tui.config.config import Config
from mindforge_tui.memory.recall.meaning.model import NETWORKS, TOKENIZER, model_folder
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import cut, one_line

_REASON_CHARS = 200


def fetch_model(config: Config, say: Callable[[str], None]) -> None:
    """Whole or not at all. `say` is told what it is and how large, before any of it comes."""
    name = config.settings.meaning_model
    if config.settings.offline:
        raise Failure(f"the model {name} was NOT fetched, since `offline` is set; `meaning_model` may name a folder")
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # it reads this on import
    from huggingface_hub import hf_hub_download

    folder = model_folder(config)
    draft = folder.with_name(f"{folder.name}.partial")
    try:
        sizes = _files_to_fetch(name)
        megabytes = sum(sizes.values()) / 1e6
        say(f"Fetching {name} ({megabytes:.1f} MB) from Hugging Face into {short(folder, config.home)}")
        for file in sizes:
            hf_hub_download(name, file, local_dir=draft, token=False)
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    except Exception as error:  # the hub's, its HTTP library's and the disk's share no other base
        raise Failure(f"the model {name} was NOT fetched: {cut(one_line(cause(error)), _REASON_CHARS)}") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _files_to_fetch(name: str) -> dict[str, int]:
    """Each with its size."""
    tokenizer_size = _size_of(name, TOKENIZER)
    if tokenizer_size is None:
        raise Failure(f"it has no {TOKENIZER}")
    for network in NETWORKS:
        size = _size_of(name, network)
        if size is not None:
            return {TOKENIZER: tokenizer_size, network: size}
    raise Failure(f"it has none of {', '.join(NETWORKS)}")


def _size_of(name: str, file: str) -> int | None:
    """None if the model has no such file."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import EntryNotFoundError, RepositoryNotFoundError

    try:
        return get_hf_file_metadata(hf_hub_url(name, file), token=False).size or 0
    except RepositoryNotFoundError:
        raise Failure("there is no public model of that name") from None
    except EntryNotFoundError:
        return None
