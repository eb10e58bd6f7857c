"""Runs a prepared model on texts, or on pairs of texts."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from notebound.answering.neural.catalogue import SETUP
from notebound.errors import NoteboundError

# onnxruntime reports to its maker unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

Floats = NDArray[np.float32]
MOST_TOKENS = 512
_THREADS = min(os.cpu_count() or 1, 8)


class Encoder:
    """Each text runs alone, so no work goes into padding, and no score depends on its neighbours."""

    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._session = onnxruntime.InferenceSession(
                folder / "model.onnx", options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # Neither library has a narrower base for its errors.
            raise NoteboundError(
                f"The model in {folder} is damaged. Delete that folder, and run `{SETUP}`."
            ) from error
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MOST_TOKENS)
        self._inputs = [each.name for each in self._session.get_inputs()]

    def run(self, texts: Sequence[str | tuple[str, str]]) -> list[tuple[Encoding, Floats]]:
        """Each text's tokens and the model's output. Several outputs are stacked on a last axis."""
        with ThreadPoolExecutor(_THREADS) as pool:
            return list(pool.map(self._run, texts))

    def _run(self, text: str | tuple[str, str]) -> tuple[Encoding, Floats]:
        parts = [
            part.encode(errors="replace").decode() for part in ([text] if isinstance(text, str) else text)
        ]
        tokens = self.tokenizer.encode(parts[0], parts[1] if parts[1:] else None)
        given = {
            "input_ids": tokens.ids,
            "token_type_ids": tokens.type_ids,
            "attention_mask": tokens.attention_mask,
        }
        outputs = self._session.run(None, {name: np.array([given[name]], np.int64) for name in self._inputs})
        alike = [output[0] for output in outputs if output.shape == outputs[0].shape]
        return tokens, np.stack(alike, axis=-1) if len(alike) > 1 else alike[0]


@cache
def encoder(folder: Path) -> Encoder:
    """A process loads each model once."""
    return Encoder(folder)
