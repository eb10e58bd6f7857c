"""Orders the candidates. The slower a model is, the fewer of them it adds its signal to."""

from notebound.answering.candidate import Candidate, best_first
from notebound.answering.neural.meaning import Meaning
from notebound.answering.understand.query import Query
from notebound.answering.weights import weigh

RERANKED = 14
SHORT_LIST = 6


def rank(query: Query, candidates: list[Candidate], meaning: Meaning) -> list[Candidate]:
    """The short list, best first."""
    for signal, model, most in (
        ("reranker", meaning.reranker, RERANKED),
        ("referee", meaning.referee, SHORT_LIST),
    ):
        candidates = rescored(candidates)[:most]
        texts = [each.window.background + each.window.prose for each in candidates]
        for each, odds in zip(candidates, model.rerank([(query.put_to(t), t) for t in texts]), strict=True):
            each.signals[signal] = odds
    return rescored(candidates)


def rescored(candidates: list[Candidate]) -> list[Candidate]:
    for each in candidates:
        each.score = weigh("rank", each.signals)
    return best_first(candidates)
