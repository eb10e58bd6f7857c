"""Runs a prepared model on texts, or on pairs of texts."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from notebound.answering.neural.catalogue import SETUP
from notebound.answering.neural.runtime import run_each
from notebound.errors import NoteboundError

Floats = NDArray[np.float32]
MOST_TOKENS = 512
_NO_MEMORY = ("bad_alloc", "bad allocation", "allocate", "MemoryError", "can't start new thread")
T = TypeVar("T")
R = TypeVar("R")


class Encoder:
    """Each text runs alone, so no work goes into padding, and no score depends on its neighbours."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._each(self._load, [folder])

    def run(
        self, texts: Sequence[str | tuple[str, str]], adapter: Mapping[str, Floats] | None = None
    ) -> list[tuple[Encoding, Floats]]:
        """Each text's tokens and the model's output. Several outputs are stacked on a last axis."""
        return self._each(partial(self._run, adapter or {}), texts)

    def _each(self, function: Callable[[T], R], items: Sequence[T]) -> list[R]:
        try:
            return run_each(function, items)
        except Exception as error:  # Neither library has a narrower base for its errors.
            if any(sign in repr(error) for sign in _NO_MEMORY):
                raise NoteboundError(
                    "There is not enough memory for the small models. Free some, or give --meaning off."
                ) from error
            raise NoteboundError(
                f"The model in {self._folder} cannot be run: {str(error).strip().rstrip('.')}. "
                f"If it is damaged, delete that folder and run `{SETUP}`."
            ) from error

    def _load(self, folder: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self.tokenizer = _tokenizer((folder / "tokenizer.json").read_bytes())
        self._session = onnxruntime.InferenceSession(
            folder / "model.onnx",
            options,
            providers=["CPUExecutionProvider"],
            enable_fallback=False,
            disabled_optimizers=["SkipLayerNormFusion"],  # Its kernel is slower than the two that it joins.
        )
        self._inputs = [each.name for each in self._session.get_inputs()]

    def _run(self, adapter: Mapping[str, Floats], text: str | tuple[str, str]) -> tuple[Encoding, Floats]:
        parts = [
            part.encode(errors="replace").decode() for part in ([text] if isinstance(text, str) else text)
        ]
        tokens = self.tokenizer.encode(parts[0], parts[1] if parts[1:] else None)
        given = {
            "input_ids": tokens.ids,
            "token_type_ids": tokens.type_ids,
            "attention_mask": tokens.attention_mask,
        }
        inputs = {name: np.array([given[name]], np.int64) for name in self._inputs}
        outputs = self._session.run(None, {**inputs, **adapter})
        alike = [output[0] for output in outputs if output.shape == outputs[0].shape]
        return tokens, np.stack(alike, axis=-1) if len(alike) > 1 else alike[0]


@cache
def _tokenizer(description: bytes) -> Tokenizer:
    """Models of one family share it. DeBERTa's takes longer to load than its weights do."""
    tokenizer: Tokenizer = Tokenizer.from_buffer(description)
    tokenizer.enable_truncation(MOST_TOKENS)
    return tokenizer


@cache
def encoder(folder: Path) -> Encoder:
    """A process loads each model once."""
    return Encoder(folder)
