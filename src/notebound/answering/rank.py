"""Orders the candidates. The slower a model is, the fewer of them it adds its signal to."""

from typing import TYPE_CHECKING

from notebound.answering.candidate import Candidate, best_first
from notebound.answering.neural.meaning import Meaning
from notebound.answering.understand.query import Query
from notebound.answering.weights import weigh

if TYPE_CHECKING:
    from notebound.answering.neural.roles import Reranker

RERANKED = 12
SHORT_LIST = 6


def rank(query: Query, candidates: list[Candidate], meaning: Meaning) -> list[Candidate]:
    """The short list, best first."""
    likely = _with("reranker", meaning.reranker, query, rescored(candidates, "pool")[:RERANKED])
    return rescored(_with("referee", meaning.referee, query, rescored(likely, "short_list")[:SHORT_LIST]))


def rescored(candidates: list[Candidate], table: str = "rank") -> list[Candidate]:
    for each in candidates:
        each.score = weigh(table, each.signals)
    return best_first(candidates)


def _with(signal: str, model: "Reranker", query: Query, candidates: list[Candidate]) -> list[Candidate]:
    texts = [each.window.background + each.window.prose for each in candidates]
    for each, odds in zip(candidates, model.rerank([(query.put_to(t), t) for t in texts]), strict=True):
        each.signals[signal] = odds
    return candidates
