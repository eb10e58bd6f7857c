"""What the small models do for a question: embed, rerank, read and judge."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np
from msgspec import Struct
from safetensors.numpy import load_file

from notebound.answering.neural.catalogue import POOLING
from notebound.answering.neural.encoder import Floats, encoder

ADAPTER = Path(__file__).with_name("judge.safetensors")
_LONGEST_ANSWER = 30
"""Tokens."""
_PICKS = 30


class Embedder(Protocol):
    name: str
    """Vectors are cached under it."""

    def embed(self, texts: Sequence[str]) -> Floats:
        """One row of length 1 for each text."""


class Reranker(Protocol):
    def rerank(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each question and text, the logarithm of the odds that the text answers."""


class Pick(Struct, frozen=True):
    """The words of a text that answer best. `odds` is their logarithm, against there being no answer."""

    start: int
    end: int
    odds: float


class LocalEmbedder:
    def __init__(self, folder: Path) -> None:
        self.name = folder.name
        self._folder = folder
        pooling = json.loads((folder / POOLING).read_bytes()) if (folder / POOLING).is_file() else {}
        is_first = pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"
        self._pooled = slice(1 if is_first else None)

    def embed(self, texts: Sequence[str]) -> Floats:
        results = encoder(self._folder).run(texts)
        return normalised(np.array([vectors[self._pooled].mean(axis=0) for _, vectors in results]))


class LocalReranker:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def rerank(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return [float(odds[-1]) for _, odds in encoder(self._folder).run(pairs)]


class Reader:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, cases: Sequence[tuple[str, str, str]]) -> list[list[Pick]]:
        """The likeliest answers, best first, for each question, background and text.

        The background, such as a heading, goes before the text and cannot be the answer.
        """
        results = encoder(self._folder).run([(question, above + text) for question, above, text in cases])
        spans = []
        for (_, above, _), (tokens, odds) in zip(cases, results, strict=True):
            offsets = np.array(tokens.offsets) - len(above)
            inside = np.flatnonzero((np.array(tokens.sequence_ids) == 1) & (offsets[:, 1] > 0))
            spans.append(_likeliest(odds[inside], offsets[inside].clip(0), float(odds[0].sum())))
        return spans


class LocalJudge:
    """The model of entailment, with the adapter that benchmarks/train_judge.py makes from near misses."""

    at_once = 1

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def _adapter(self) -> dict[str, Floats]:
        return {name: matrix.astype(np.float32) for name, matrix in load_file(ADAPTER).items()}

    def opinions(self, cases: Sequence[tuple[str, str, str]]) -> list[float]:
        results = encoder(self._folder).run([as_pair(*case) for case in cases], self._adapter)
        return [float(entailed - np.logaddexp(*others)) for _, (entailed, *others) in results]


def as_pair(question: str, text: str, answer: str) -> tuple[str, str]:
    return text, f"{question} {answer}".rstrip()


def _likeliest(odds: Floats, offsets: Floats, no_answer: float) -> list[Pick]:
    """`odds` has two columns: that a token starts the answer, and that it ends it."""
    first, last = np.triu_indices(len(odds))
    first, last = first[last - first < _LONGEST_ANSWER], last[last - first < _LONGEST_ANSWER]
    scores = odds[first, 0] + odds[last, 1] - no_answer
    best = np.argsort(-scores)[:_PICKS]
    return [Pick(int(offsets[first[i], 0]), int(offsets[last[i], 1]), float(scores[i])) for i in best]


def normalised(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=1, keepdims=True)
    return (vectors / np.maximum(lengths, 1e-9)).astype(np.float32)
