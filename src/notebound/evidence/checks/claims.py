"""What a check is, and what it is given."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from notebound.documents.tables.amounts import Amount, amounts_in
from notebound.documents.text.document import Document, Table
from notebound.documents.text.quantities import stated_powers
from notebound.evidence.checks.timing import Period
from notebound.evidence.citations import Voice
from notebound.evidence.quotes import QuoteNotFound, Span, locate, whole_sentences
from notebound.evidence.values import Citation, Note, RowSum, Unverified

_UNSAID = Period()


class Quoted:
    """A citation in its source, which is opened only if a check looks there."""

    def __init__(self, citation: Citation, open_source: Callable[[str], Document | None]) -> None:
        self.citation = citation
        self._open = open_source

    @classmethod
    def at(cls, source: str, document: Document, start: int, end: int) -> "Quoted":
        """Words whose place is known."""
        quote, place = document.text[start:end], document.place(start)
        quoted = cls(Note("n1", "", source).cited(quote, place, document), lambda _: document)
        quoted._found = document, Span(start, end)
        return quoted

    @cached_property
    def _found(self) -> tuple[Document, Span]:
        quote = self.citation.quote
        try:
            document = self._open(self.citation.source) or Document(quote)
            return document, locate(document, quote, near=self.citation.line)
        except QuoteNotFound:  # A secret in it is masked.
            return Document(quote), Span(0, len(quote))

    @property
    def document(self) -> Document:
        return self._found[0]

    @cached_property
    def span(self) -> Span:
        """Of the quote's whole sentences, so that a quote cannot leave out the "not" before it."""
        return whole_sentences(*self._found)

    @property
    def sentences(self) -> str:
        return self.document.text[self.span.start : self.span.end]

    def around(self, offset: int) -> str:
        """The one sentence that holds this offset of the document."""
        span = whole_sentences(self.document, Span(offset, offset + 1))
        return " ".join(self.document.text[span.start : span.end].split())

    @property
    def table(self) -> Table | None:
        return self.document.table_at(self.span.end - 1)

    @cached_property
    def setting(self) -> str:
        """The heading above it, and its table's caption, headers and unit."""
        citation, table = self.citation, self.table
        said = [citation.section, table.caption if table else "", citation.headers, citation.unit]
        said += [text for a in self.amounts for text in (a.section, a.header) if text not in citation.headers]
        return " ; ".join(filter(None, dict.fromkeys(said)))

    @cached_property
    def names(self) -> str:
        """What the source is called."""
        document = self.document
        return " ; ".join([self.citation.source.replace("_", " "), document.title, *document.parties])

    @cached_property
    def amounts(self) -> list[Amount]:
        return list(amounts_in(self.document, self._found[1].start, self._found[1].end))


@dataclass(frozen=True)
class Grounds:
    """What all the claims of one answer share."""

    text: str
    quotes: tuple[Quoted, ...]
    told: str
    """The user's own words."""
    calculated: tuple[str, ...]
    """The expressions that `calculate` was given."""
    row_sums: tuple[RowSum, ...] = ()

    @cached_property
    def powers(self) -> list[int]:
        """The scales that it sets for its figures with words such as "in millions"."""
        return stated_powers(self.text)


@dataclass(frozen=True, eq=False)
class Claim:
    """A sentence of an answer, a heading, or a row of a table."""

    text: str
    """As it was written."""
    words: str
    """Without citations, links and markup. A row's cells have their headers beside them."""
    quotes: tuple[Quoted, ...]
    """Those that it cites. Where it cites none, those of its neighbours that it repeats."""
    cites: bool
    states_a_fact: bool
    """False for a label, a transition, a question, and a sentence that has a `voice`."""
    grounds: Grounds
    rests_on_an_image: bool = False
    """It then has no quotes to be held to."""
    is_fenced: bool = False
    voice: Voice = ""
    """Whether it is the model's own conclusion, or says what the sources lack."""
    period: Period = _UNSAID
    """What the text before it was speaking of."""

    def doubt(self, reason: str, text: str = "") -> Unverified:
        """`text` is the part that is in doubt, if it is not all of it."""
        return Unverified(text or self.words, reason, self.text)


class Check(Protocol):
    name: str
    """The answer gives the names of the checks that ran."""

    async def doubts(self, claims: Sequence[Claim]) -> Iterable[Unverified]:
        """Each is made by `Claim.doubt`. It goes back to the model, and if it stays, the claim is marked."""
