"""The reference that a paper gives itself. What it does not say plainly is left out."""

import re
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from notebound.documents.readers.structure import names
from notebound.documents.text.document import Document
from notebound.documents.text.reference import Author, Reference
from notebound.documents.text.words import squeezed

_FIRST_PAGE = 8000
_SIGNS = ("arXiv", "Abstract", "ABSTRACT", "A B S T R", "a b s t r")
_DOI = re.compile(r"10\.\d{4}")
_ABSTRACT = re.compile(r"^[#*_ ]*(?:Abstract(?! [a-z])|ABSTRACT|(?i:a b s t r a c t))\b", re.MULTILINE)
_AFFILIATION = r"(?:[ ,^]{0,2}(?:\d+|[a-z]\b|[*∗†‡§¶✉⁎#]|ID|MD|PhD))*+"
_RUNNING_LINES = 40


def own_reference(document: Document, stated: Mapping[str, str]) -> Reference | None:
    """None unless it is a paper: it has a title, and its own DOI or arXiv id, or authors and an abstract.

    `stated` is a PDF's metadata.
    """
    opening = document.text[:_FIRST_PAGE]
    if document.parties or not (stated or any(sign in opening for sign in _SIGNS) or _DOI.search(opening)):
        return None
    from notebound.documents.readers.papers import identifiers
    from notebound.documents.readers.papers.imprint import imprint
    from notebound.documents.text.citing import LIST_HEADING

    second_page = next((part.start for part in document.parts if part.page and part.page > 1), _FIRST_PAGE)
    page = LIST_HEADING.split(document.text[: min(second_page, _FIRST_PAGE)])[0]
    if not (title := document.title or names.above_the_byline(page)):
        return None
    running = [document.text[start:end] for start, end in document.furniture[:_RUNNING_LINES]]
    authors = _authors(document, page, title, stated.get("Author", ""))
    family = authors[0].family if authors else ""
    doi = identifiers.own_doi(page, running, family) or identifiers.closing_doi(document.text, family)
    doi = doi or identifiers.doi_in(stated.get("doi") or stated.get("Subject", ""))
    arxiv = identifiers.own_arxiv(page)
    has_abstract = _ABSTRACT.search(document.text, 0, _FIRST_PAGE)
    is_typeset = any(part.page for part in document.parts)
    if not (authors or has_abstract or is_typeset if doi or arxiv else authors and has_abstract):
        return None
    title = re.sub(r"(?<=\w[-–]) (?!and |or |to )|[*∗†‡]+$", "", " ".join(title.split()))
    found = imprint(page, running, family, title)
    year = found.year or (2000 + int(arxiv[:2]) if arxiv[:2].isdigit() else None)
    more = len(authors) in (1, 2) and _has_more(authors, "\n".join([page, *running]))
    return replace(found, title=title, authors=authors, year=year, doi=doi, arxiv=arxiv, more_authors=more)


def _has_more(authors: tuple[Author, ...], page: str) -> bool:
    """Metadata often names the first author alone, and a byline may be too intricate to read to its end."""
    first, last = (re.escape(author.family) for author in (authors[0], authors[-1]))
    byline = re.search(
        rf"{last}[^\w\n]?{_AFFILIATION}(?P<more>\s*+(?:[,;·•|&]|\band\b){_AFFILIATION}\s*+)?", page
    )
    following = page[byline.end() : byline.end() + 80] if byline and byline["more"] else ""
    return bool(re.search(rf"\b{first}(?: [A-Z]{{1,2}})?,? et al\b", page)) or names.opens_with_a_person(
        following
    )


def _authors(document: Document, page: str, title: str, stated: str) -> tuple[Author, ...]:
    """A file's metadata often names whoever made the file, so only names that are printed count."""
    printed = squeezed(page)

    def if_printed(listed: Iterable[str]) -> tuple[Author, ...]:
        people = tuple(Author.parse(name) for name in listed if name.strip())
        return people if all(one.given and squeezed(one.family) in printed for one in people) else ()

    between = ";" if ";" in stated or re.fullmatch(r"\S+, [^,]+", stated) else ","
    candidates = (
        document.authors,
        names.authors(page, title),
        re.split(rf"{between}|\band\b", stated),
    )
    return tuple(_as_cited(one, page) for one in max(map(if_printed, candidates), key=len))


def _as_cited(author: Author, page: str) -> Author:
    """Only a citation, such as "Ruiz Soler A,", shows that a family name has several words."""
    first, *middle = author.given.split() or [""]
    for at in range(len(middle)):
        family = " ".join([*middle[at:], author.family])
        initials = "".join(name[0] for name in (first, *middle[:at]))
        if re.search(rf"{re.escape(family)} {re.escape(initials)}[,.]\s", page):
            return Author(family, " ".join([first, *middle[:at]]))
    return author
