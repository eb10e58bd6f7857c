"""Orders the candidates. The reranker is slow, so it is given only a short list."""

from notebound.answering.candidate import Candidate, best_first
from notebound.answering.neural.meaning import Meaning
from notebound.answering.understand.query import Query
from notebound.answering.weights import weigh

SHORT_LIST = 8
RELEVANT = -0.8
"""The reranker's odds from which a passage is on the subject, even if it lacks the words."""


def rank(query: Query, candidates: list[Candidate], meaning: Meaning) -> list[Candidate]:
    """The short list, best first."""
    likely = rescored(candidates, "pool")[:SHORT_LIST]
    texts = [each.window.background + each.window.prose for each in likely]
    for each, odds in zip(
        likely, meaning.reranker.rerank([(query.put_to(t), t) for t in texts]), strict=True
    ):
        each.signals["reranker"] = odds
    return rescored(likely, "rank")


def rescored(candidates: list[Candidate], *tables: str) -> list[Candidate]:
    for each in candidates:
        each.score = sum(weigh(table, each.signals) for table in tables)
    return best_first(candidates)
