"""The sentences of one page that best answer a question. A page is not in the index, so it is scanned."""

from msgspec import Struct

from notebound.documents.text.document import Document
from notebound.documents.text.languages import detect_language
from notebound.documents.text.relevance import Query, share
from notebound.documents.text.sentences import split_sentences

_MOST = 3
_NEARBY = 0.5
"""What a word counts for when it is only in the title or in the sentences on either side."""
_ENOUGH = 0.4


class Sentence(Struct, frozen=True):
    start: int
    quote: str
    share: float
    """How much of the question it holds, from 0 to 1. Words that are rare on the page count for more."""

    @property
    def answers(self) -> bool:
        return self.share >= _ENOUGH


class Excerpts(Struct, frozen=True):
    source: str
    sentences: list[Sentence]


def best_sentences(document: Document, question: str) -> list[Sentence]:
    text, query = document.text, Query(question, detect_language(document.text))
    spans = split_sentences(text)
    held = [query.held_by(text[start:end]) for start, end in spans]
    weights, titled = query.weights(held), query.held_by(document.title)
    headings = {document.title, *(heading.text for heading in document.headings)}

    found: dict[str, Sentence] = {}
    for index, (start, end) in enumerate(spans):
        quote = text[start:end]
        # A heading or a question shares the question's words, and answers nothing.
        if held[index] and quote.lstrip("# ") not in headings and not quote.endswith(("?", "？")):
            nearby = titled.union(*held[max(index - 2, 0) : index + 2]) - held[index]
            weight = share(held[index], weights) + _NEARBY * share(nearby, weights)
            found.setdefault(quote, Sentence(start, quote, round(weight, 3)))
    return sorted(found.values(), key=lambda sentence: -sentence.share)[:_MOST]
