"""An embedder and a reranker behind a server that the user names: `/embeddings` and `/rerank`."""

import math
from collections.abc import Iterator, Sequence
from typing import TypeVar

import httpx2
import msgspec
import numpy as np

from notebound.answering.neural.catalogue import SETTING, Remote
from notebound.answering.neural.encoder import Floats
from notebound.answering.neural.roles import normalised
from notebound.base.config.network import remedy, transport_options
from notebound.base.config.settings import Secrets
from notebound.errors import NoteboundError, UsageError

_SECONDS = 120
_SUREST = 1e-5
_MOST_TEXTS = 32
"""In one request. Text Embeddings Inference (TEI) takes no more."""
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


class _TeiScore(msgspec.Struct):
    index: int
    score: float


class Server:
    def __init__(self, remote: Remote) -> None:
        self.name = f"{remote.url} {remote.model}"
        self._remote = remote
        self._is_tei = False

    def embed(self, texts: Sequence[str]) -> Floats:
        vectors = []
        for batch in _batches(texts):
            data = self._read(self._post("embeddings", {"input": batch}), _Vectors).data
            vectors += self._in_order({each.index: each.embedding for each in data}, len(batch))
        return normalised(np.array(vectors))

    def rerank(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        odds: dict[tuple[str, str], float] = {}
        for question in dict.fromkeys(question for question, _ in pairs):
            for batch in _batches([text for asked, text in pairs if asked == question]):
                scores = self._in_order(self._scores(question, batch), len(batch))
                odds |= {(question, text): score for text, score in zip(batch, scores, strict=True)}
        # Some servers give probabilities, and others the model's own logarithms of the odds.
        if all(0 <= score <= 1 for score in odds.values()):
            return [math.log((odds[pair] + _SUREST) / (1 - odds[pair] + _SUREST)) for pair in pairs]
        return [odds[pair] for pair in pairs]

    def _scores(self, question: str, texts: Sequence[str]) -> dict[int, float]:
        """Most servers take Cohere's form. TEI refuses that, and names the field that it misses."""
        if not self._is_tei:
            response = self._post("rerank", {"query": question, "documents": texts})
            if not (response.is_client_error and "`texts`" in response.text):
                return {each.index: each.relevance_score for each in self._read(response, _Scores).results}
            self._is_tei = True
        response = self._post("rerank", {"query": question, "texts": texts, "truncate": True})
        return {each.index: each.score for each in self._read(response, list[_TeiScore])}

    def _in_order(self, results: dict[int, T], count: int) -> list[T]:
        if sorted(results) != list(range(count)):
            raise self._failure(f"it gave {len(results)} results for {count} texts")
        return [results[index] for index in range(count)]

    def _post(self, path: str, body: dict[str, object]) -> httpx2.Response:
        url, key = f"{self._remote.url.rstrip('/')}/{path}", self._key()
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        try:
            transport = httpx2.HTTPTransport(**transport_options(url))
            with httpx2.Client(transport=transport, headers=headers, timeout=_SECONDS) as client:
                return client.post(url, json={"model": self._remote.model, **body})
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise self._failure(f"{error}. {remedy(error, url) or ''}") from error

    def _read(self, response: httpx2.Response, kind: type[T]) -> T:
        if not response.is_success:
            status = f"{response.url.path} answered {response.status_code} {response.reason_phrase}"
            raise self._failure(f"{status}: {response.text}")
        try:
            return msgspec.json.decode(response.content, type=kind)
        except msgspec.DecodeError as error:
            raise self._failure(str(error)) from error

    def _key(self) -> str | None:
        name = self._remote.key
        key = Secrets().get(name) if name else None
        if name and not key:
            raise UsageError(f"The secret {name}, which the server {self._remote.url} needs, is not set.")
        return key

    def _failure(self, cause: str) -> NoteboundError:
        if key := self._key():
            cause = cause.replace(key, self._remote.key)
        return NoteboundError(
            f"The server {self._remote.url} failed: {' '.join(cause[:400].split()).rstrip('.:')}. "
            f'Check it and the setting "{SETTING}", or give --meaning off.'
        )


def _batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    return (texts[start : start + _MOST_TEXTS] for start in range(0, len(texts), _MOST_TEXTS))
