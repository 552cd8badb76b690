"""Text to a vector, on this machine. Only what has `need_the_extra` behind it may import this."""

import os
from functools import lru_cache

import numpy
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from mindforge_tui.base.errors import cause
from mindforge_tui.memory.recall.meaning.model import BadModel, Model
from mindforge_tui.text.text import cut, one_line

Vector = NDArray[numpy.float32]

_MOST_TOKENS = 256
_ONLY_FATAL = 4
_REASON_CHARS = 120
_LAST_LATIN_LETTER = "\u024f"
_COMMON_RUSSIAN_WORD = "который"


class Embedder:
    def __init__(self, model: Model) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it reports to its maker otherwise, and reads this on import
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the person is working meanwhile
        options.log_severity_level = _ONLY_FATAL
        self.model = model
        try:
            self._tokenizer = Tokenizer.from_file(model.tokenizer).compile()
            self._session = onnxruntime.InferenceSession(model.network, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # the runtime's errors share no other base
            raise self._unusable(error) from error
        self._input_names = [each.name for each in self._session.get_inputs()]

    def embed(self, text: str) -> Vector:
        """Of length 1. One at a time: in a batch, an int8 model's answer depends on the other texts."""
        try:
            tokens = self._tokenizer.encode(text, padding=None, truncation=Truncation(_MOST_TOKENS))
            ids = numpy.array([tokens.ids], dtype=numpy.int64)
            inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
            output = self._session.run(None, {name: inputs[name] for name in self._input_names})[0]
        except Exception as error:
            raise self._unusable(error) from error
        vector: Vector = output.reshape(-1, output.shape[-1]).mean(axis=0, dtype=numpy.float32)
        length = numpy.linalg.norm(vector)
        if not numpy.isfinite(length):
            raise self._unusable(ValueError("its answer is not a number"))
        return vector / (length or 1)

    def can_read(self, text: str) -> bool:
        """In a script that a model has not learned, it spells letter by letter, and all texts look alike to it."""
        letters = [letter for letter in text if letter.isalpha()]
        not_latin = [letter for letter in letters if letter > _LAST_LATIN_LETTER]
        return 2 * len(not_latin) < len(letters) or self._is_multilingual()

    def _is_multilingual(self) -> bool:
        tokens = self._tokenizer.encode(_COMMON_RUSSIAN_WORD, add_special_tokens=False, padding=None)
        is_known = bool(self._tokenizer.decode(tokens))
        return is_known and 2 * len(tokens) <= len(_COMMON_RUSSIAN_WORD)

    def _unusable(self, error: Exception) -> BadModel:
        reason = one_line(cause(error)).replace(str(self.model.network), self.model.network.name)
        return BadModel(f"the model in {self.model.tokenizer.parent} cannot be used ({cut(reason, _REASON_CHARS)})")


@lru_cache(maxsize=1)
def load(model: Model) -> Embedder:
    """The dashboard and the MCP server search again and again, and load it once."""
    return Embedder(model)
