"""Finds passages in another language than the question's, with the multilingual model."""

import numpy as np

from notebound.answering.evidence import Quote
from notebound.answering.meaning.retrievers import ByMeaning
from notebound.answering.meaning.vectors import Progress
from notebound.answering.neural.roles import Embedder
from notebound.answering.search import Search
from notebound.answering.verdicts import Verdict
from notebound.documents.text.sentences import split_sentences

_WINDOWS = 5
_RELATED = 0.42
"""The cosine under which a passage is not worth offering."""
_CLOSE = 0.55
_CLEARLY_BETTER = 0.1
"""What it takes to go before a passage that the better models found in the question's own language."""


def across_languages(search: Search, embedder: Embedder, own: Verdict, progress: Progress | None) -> Verdict:
    """`own`, unless a foreign passage fits better. That is never sure: the reader knows only English."""
    entries = search.library.entries()
    foreign = [source for source in search.sources if entries[source].language != search.question.language]
    if own.sure or not foreign:
        return own
    windows = [window for window, _ in ByMeaning(embedder, progress).nearest(search, foreign, _WINDOWS)]
    quotes = [Quote(w.passage, w.start - w.passage.start, w.end - w.passage.start, False) for w in windows]
    if not quotes:
        return own
    asked = embedder.embed([search.request.topic])[0]

    def fit(quote: Quote) -> float:
        sentences = [quote.text[start:end] for start, end in split_sentences(quote.text)]
        return float(np.max(embedder.embed([quote.text, *sentences]) @ asked))

    fits = {quote: fit(quote) for quote in quotes}
    best, *rest = sorted(quotes, key=lambda quote: -fits[quote])
    native = own.quotes[0] if own.found and own.quotes[0].passage.source not in foreign else None
    if fits[best] < _RELATED or (native and fits[best] < max(_CLOSE, fit(native) + _CLEARLY_BETTER)):
        return own
    others = [Quote(each.passage, each.start, each.end, False) for each in own.quotes[:1] * own.found]
    return Verdict([Quote(best.passage, best.start, best.end, True), *others, *rest[:2]], found=True)
