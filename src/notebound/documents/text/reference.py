"""A work as a bibliography names it. Journals store these, so a field is never renamed or removed."""

import re

from msgspec import Struct

_PARTICLE = re.compile("al|bin|d[aeiou]|das|del(?:la)?|de[nr]|dos|el|l[ae]|te[nr]|v[ao]n")
_SUFFIXES = frozenset(["Jr", "Sr", "II", "III", "IV"])
_TITLE_WORDS = 5
BIBTEX_TYPES = {
    "article-journal": "article",
    "paper-conference": "inproceedings",
    "book": "book",
    "chapter": "incollection",
    "thesis": "phdthesis",
    "report": "techreport",
}
"""By CSL's name for each."""
LAW = ("legal_case", "legislation", "bill")
"""The kinds that go by their own name, and never by their authors'."""


class Author(Struct, frozen=True, omit_defaults=True):
    """An organisation has only a `family` name."""

    family: str
    given: str = ""

    @classmethod
    def parse(cls, name: str) -> "Author":
        """A person's name, written "Jan van der Berg" or "van der Berg, Jan"."""
        parts = [" ".join(part.split()) for part in name.split(",")]
        parts = [part for part in parts if part and part.rstrip(".") not in _SUFFIXES] or [name.strip()]
        if len(parts) > 1:
            return cls(parts[0], " ".join(parts[1:]))
        words = parts[0].split()
        if len(words) > 2 and words[-1].rstrip(".") in _SUFFIXES:
            words.pop()
        start = next((at for at, word in enumerate(words) if at and _PARTICLE.fullmatch(word)), -1)
        return cls(" ".join(words[start:]), " ".join(words[:start]))

    def __str__(self) -> str:
        return f"{self.given} {self.family}".strip()


class Reference(Struct, frozen=True, omit_defaults=True):
    """What is not known is empty. The text is plain: no TeX and no tags."""

    title: str = ""
    authors: tuple[Author, ...] = ()
    year: int | None = None
    venue: str = ""
    """The journal, or the proceedings or book that it is a part of."""
    doi: str = ""
    """Bare: "10.1000/xyz"."""
    arxiv: str = ""
    """Bare, and without a version: "2101.00001"."""
    key: str = ""
    """The user's own citation key."""
    kind: str = ""
    """A CSL type, such as "article-journal", "paper-conference" or "book"."""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    publisher: str = ""
    url: str = ""
    retracted: bool = False
    abstract_only: bool = False
    """The document holds the work's abstract, and not its text."""
    more_authors: bool = False
    """The list of authors was cut short."""
    first_page: int = 1
    """The number that the work gives the document's first page."""
    bibtex: tuple[tuple[str, str], ...] = ()
    """The fields of the user's own entry as they were typed, with its type under "@"."""
    concern: bool = False
    """Its publisher has issued an expression of concern about it."""
    court: str = ""
    """Of a case, whose reporter is its `venue`."""

    @property
    def label(self) -> str:
        """Such as "Møe 2021", "Møe and Aas 2021" or "Møe et al. 2021". With no author, the title's start."""
        if self.kind in LAW and self.title:
            report = " ".join(filter(None, [self.volume, self.venue, self.pages]))
            decided = f"{self.court} {self.year or ''}".strip()
            return ", ".join(filter(None, [self.title, report])) + f" ({decided})" * bool(decided)
        words = self.title.split()
        title = f"“{' '.join(words[:_TITLE_WORDS])}{'…' * (len(words) > _TITLE_WORDS)}”" if words else ""
        who = " and ".join(author.family for author in self.named_authors)
        who += " et al." * bool(who and (len(self.authors) > 2 or self.more_authors))
        return " ".join(f"{who or title or self.doi or self.arxiv or self.key} {self.year or ''}".split())

    @property
    def named_authors(self) -> tuple[Author, ...]:
        """Those in its label."""
        return self.authors[: 1 if len(self.authors) > 2 or self.more_authors else 2]

    @property
    def caveats(self) -> list[str]:
        """What a reader is told wherever the work is cited."""
        return [self.notice] * bool(self.notice) + ["abstract only"] * self.abstract_only

    @property
    def notice(self) -> str:
        """What its publisher has since said against it."""
        return "retracted" if self.retracted else "expression of concern" if self.concern else ""

    def cited(self, page: int | None) -> str:
        return ", ".join(filter(None, [self.label, self.locator(page), *self.caveats]))

    def locator(self, page: int | None) -> str:
        return f"p. {page + self.first_page - 1}" if page else ""


class Work(Struct, frozen=True):
    """An entry in a bibliography."""

    reference: Reference
    files: tuple[str, ...] = ()
    """The paths of its copies, as they were on the machine that wrote it."""
