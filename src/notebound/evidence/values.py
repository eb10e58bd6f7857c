"""Notes, citations and doubts. They are stored in journals, so a field is never renamed or removed."""

import re
from collections.abc import Sequence

from msgspec import Struct

from notebound.documents.dating.dates import beside, date_on_line
from notebound.documents.text.document import Document, Place
from notebound.documents.text.reference import Reference

_LIKE_EVIDENCE = re.compile(r'["”] ?\([^()]*\)\W*$')
SEEN = "seen in an image, not a checked quote"
ALL_NOTES = "[all notes]"
"""In an answer, it stands for every note."""
ALL_CASES = "[all cases]"
"""In a draft, it stands for the notes that the latest `find_all` took."""


class Note(Struct, frozen=True, omit_defaults=True):
    """With a source, `quote` holds the source's own words, as code found them at `place`."""

    id: str
    text: str
    source: str = ""
    quote: str = ""
    place: Place | None = None
    digest: str = ""
    """Of the source's text when the note was taken."""
    by_user: bool = False
    remembered: bool = False
    """It is a line of the user's that was taken from their notebook."""
    stale: bool = False
    image: bool = False
    """It was seen in a picture of the source, and has no quote."""

    @property
    def evidence(self) -> str:
        if self.image:
            return f"({self.place}; {SEEN})"
        headers = f"; columns: {self.place.headers}" if self.place and self.place.headers else ""
        return f'"{self.quote}" ({self.place}{headers})'

    @property
    def line(self) -> str:
        """The note as it stands in notes.md."""
        claim = "" if self.text.split() == self.quote.split() else self.text
        body = f"{self.source}: {claim} {self.evidence}" if self.source else self.text
        if not self.source and _LIKE_EVIDENCE.search(body):
            body = f"(not checked) {body}"
        return " ".join(f"{body} [{self.id}]".split())

    def cited(self, quote: str, place: Place, document: Document | None = None) -> "Citation":
        """The note as a citation of these words, at this place of the document."""
        return Citation(
            self.source,
            quote,
            place.page,
            place.line,
            place.in_source(self.source),
            place.headers,
            self.id,
            self.text,
            section=place.section or place.heading,
            unit=place.unit,
            image=self.image,
            reference=document.reference if document else None,
            date=date_on_line(self.source, document, place.line) if document else None,
        )


class Citation(Struct, frozen=True):
    """Words that code found in a source."""

    source: str
    quote: str
    page: int | None
    line: int
    place: str = ""
    headers: str = ""
    id: str = ""
    claim: str = ""
    section: str = ""
    """The heading or numbered clause above the quote: "7.2 Termination"."""
    unit: str = ""
    """Of the figures in a table's row: "in millions"."""
    image: bool = False
    """It was seen in a picture of the source. `quote` is then empty."""
    reference: Reference | None = None
    """Where the source is a paper."""
    date: str | None = None
    """The document's, as "2024-12-10", "2024-12" or "2024". A message, a log's day or a row has its own."""

    @property
    def work(self) -> str:
        """A paper as a manuscript cites it: "Møe and Aas 2021, p. 4". Empty for any other source."""
        return self.reference.cited(self.page) if self.reference else ""

    @property
    def where(self) -> str:
        """The place with its section: "page 3, under 7.2 Termination"."""
        section = " ".join(self.section.split())[:60].rstrip()
        if section in self.place:
            return self.place
        # The section is nearer than a heading that the place may begin with.
        line = self.place.rpartition(", ")[2] if self.place.startswith("under ") else self.place
        return f"{line}, under {section}"

    @property
    def dated(self) -> str:
        """To follow the place. A paper is cited with its year already."""
        return "" if self.reference else beside(self.source, self.date)

    @property
    def named(self) -> str:
        """The source and the place. A paper comes first: "Møe and Aas 2021, p. 4; a.pdf, under Methods"."""
        if not self.reference:
            return f"{self.source}, {self.where}{self.dated}"
        is_said = self.reference.first_page == 1 and self.place == f"page {self.page}"
        where = self.where.removeprefix(self.place).removeprefix(", ") if is_said else self.where
        return f"{self.work}; {self.source}{', ' * bool(where)}{where}"


class Unverified(Struct, frozen=True):
    """What failed a check: a claim, or a citation, link, quotation or figure in one."""

    text: str
    reason: str
    claim: str = ""
    """The sentence or row that is marked for it, as the model wrote it."""


def with_marks(draft: str, doubts: Sequence[Unverified]) -> str:
    """A doubt that names no claim, such as a stale note's, goes at the end."""
    for doubt in (doubt for doubt in doubts if doubt.claim):
        draft = draft.replace(doubt.claim, f"{doubt.claim} [unverified: {doubt.reason}]", 1)
    others = (doubt for doubt in doubts if not (doubt.claim and doubt.claim in draft))
    return " ".join([draft, *(f"[{doubt.text}, unverified: {doubt.reason}]" for doubt in others)])


class Sum(Struct, frozen=True):
    """A calculation that a figure in an answer rests on, with the notes that hold its numbers."""

    expression: str
    value: str
    notes: tuple[str, ...] = ()


class RowSum(Struct, frozen=True):
    """What code worked out over a list's rows, which may be too many to quote."""

    source: str
    expression: str
    value: str
