"""How much of a query each of a few texts holds. It is for texts that are in no index."""

import math
from collections import Counter
from collections.abc import Iterable

from notebound.documents.text.languages import DEFAULT
from notebound.documents.text.terms import analyse, stop_terms

_UNSEEN_TEXTS = 10
"""Taken to hold none of the terms, so that among few texts a term that all hold still counts."""


class Query:
    def __init__(self, text: str, language: str = DEFAULT) -> None:
        self._language = language
        terms = frozenset(analyse(text, language))
        self.terms = terms - stop_terms(language) or terms

    def held_by(self, text: str) -> frozenset[str]:
        return self.terms.intersection(analyse(text, self._language))

    def weights(self, held: list[frozenset[str]]) -> dict[str, float]:
        """Each term's part of the query, in all 1. One that few of the texts hold counts for more."""
        counts = Counter(term for terms in held for term in terms)
        rarity = {term: math.log(1 + (len(held) + _UNSEEN_TEXTS) / (counts[term] + 1)) for term in self.terms}
        total = math.fsum(rarity.values())
        return {term: weight / total for term, weight in rarity.items()}

    def shares(self, texts: Iterable[str]) -> list[float]:
        """From 0 to 1 for each text."""
        held = [self.held_by(text) for text in texts]
        weights = self.weights(held)
        return [share(terms, weights) for terms in held]


def share(terms: Iterable[str], weights: dict[str, float]) -> float:
    return math.fsum(map(weights.__getitem__, terms))
