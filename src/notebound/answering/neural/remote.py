"""An embedder and a reranker behind a server that the user names: `/embeddings` and `/rerank`."""

import math
from collections.abc import Sequence
from typing import TypeVar

import httpx2
import msgspec
import numpy as np

from notebound.answering.neural.catalogue import SETTING, Remote
from notebound.answering.neural.encoder import Floats
from notebound.answering.neural.roles import normalised
from notebound.base.config.settings import Secrets
from notebound.errors import NoteboundError, UsageError

_SECONDS = 120
_SUREST = 1e-5
T = TypeVar("T")


class _Vector(msgspec.Struct):
    index: int
    embedding: list[float]


class _Vectors(msgspec.Struct):
    data: list[_Vector]


class _Score(msgspec.Struct):
    index: int
    relevance_score: float


class _Scores(msgspec.Struct):
    results: list[_Score]


_Item = TypeVar("_Item", _Vector, _Score)


class Server:
    def __init__(self, remote: Remote) -> None:
        self.name = f"{remote.url} {remote.model}"
        self._remote = remote

    def embed(self, texts: Sequence[str]) -> Floats:
        vectors = self._post("embeddings", {"input": texts}, _Vectors).data
        return normalised(np.array([each.embedding for each in self._in_order(vectors, len(texts))]))

    def rerank(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        odds = {}
        for question in dict.fromkeys(question for question, _ in pairs):
            texts = [text for asked, text in pairs if asked == question]
            scores = self._post("rerank", {"query": question, "documents": texts}, _Scores).results
            for text, score in zip(texts, self._in_order(scores, len(texts)), strict=True):
                odds[question, text] = score.relevance_score
        # Some servers give probabilities, and others the model's own logarithms of the odds.
        if all(0 <= score <= 1 for score in odds.values()):
            return [math.log((odds[pair] + _SUREST) / (1 - odds[pair] + _SUREST)) for pair in pairs]
        return [odds[pair] for pair in pairs]

    def _in_order(self, items: list[_Item], count: int) -> list[_Item]:
        if sorted(item.index for item in items) != list(range(count)):
            raise self._failure(f"it gave {len(items)} results for {count} texts")
        return sorted(items, key=lambda item: item.index)

    def _post(self, path: str, body: dict[str, object], kind: type[T]) -> T:
        remote = self._remote
        key = Secrets().get(remote.key) if remote.key else None
        if remote.key and not key:
            raise UsageError(f"The secret {remote.key}, which the server {remote.url} needs, is not set.")
        try:
            response = httpx2.post(
                f"{remote.url.rstrip('/')}/{path}",
                json={"model": remote.model, **body},
                headers={"Authorization": f"Bearer {key}"} if key else {},
                timeout=_SECONDS,
            )
            if not response.is_success:
                raise self._failure(f"/{path} answered {response.status_code} {response.reason_phrase}")
            return msgspec.json.decode(response.content, type=kind)
        except (httpx2.HTTPError, httpx2.InvalidURL, msgspec.DecodeError) as error:
            raise self._failure(str(error)) from error

    def _failure(self, cause: str) -> NoteboundError:
        return NoteboundError(
            f"The server {self._remote.url} failed: {cause}. "
            f'Check it and the setting "{SETTING}", or give --meaning off.'
        )
