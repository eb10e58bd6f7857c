"""Gives each document the entry that a bibliography among the documents has for it."""

import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from msgspec.structs import replace

from notebound.documents.text.citing import LIST_HEADING
from notebound.documents.text.document import Document
from notebound.documents.text.reference import Reference, Work
from notebound.documents.text.words import split_words, squeezed

_OPENING = 5000
_TOP_LINES, _LINES_A_TITLE = 15, 5
_TELLING_TITLE = 5
"""Words."""
_THE_SAME_FILE = 1000


class Bibliography:
    """`works` are by the path of the file that lists them. `paths` are the documents', by their sources."""

    def __init__(self, works: Mapping[str, Sequence[Work]], paths: Mapping[str, str]) -> None:
        self._works = works
        self._paths = paths

    def describe(self, source: str, document: Document) -> Document:
        """An entry is matched by its file, or else by the document's own DOI or title."""
        if not self._works or self._paths.get(source) in self._works:
            return document
        own = document.reference or Reference()
        fit, filed = self._filed.get(source, (0, None))
        if filed and fit < _THE_SAME_FILE and _conflict(filed, own):
            # Publishers give many papers one name, such as fulltext.pdf.
            filed = filed if squeezed(filed.title) in squeezed(document.text[:_OPENING]) else None
        found = filed if fit > 1 else None
        found = found or self._identified(own) or self._titled(document, own) or filed
        if not found:
            return document
        found = replace(found, first_page=_first_page(found, document))
        return replace(document, reference=found, title=found.title or document.title)

    def going_by(self, name: str) -> tuple[Sequence[str], Sequence[Reference]]:
        """The documents whose entry has this name or title word, and its entries that name no file."""
        return self._going_by.get(name, ((), ()))

    @cached_property
    def _filed(self) -> dict[str, tuple[int, Reference]]:
        """The entry that names each document's file, and how many parts of the path agree."""
        if not self._works:
            return {}
        by_ending = defaultdict(list)
        for source, path in self._paths.items():
            for ending in _endings(path):
                by_ending[ending].append(source)
        claims: defaultdict[str, list[tuple[int, Reference]]] = defaultdict(list)
        for listed_in, works in self._works.items():
            for file, reference in ((file, work.reference) for work in works for file in work.files if file):
                beside = os.path.join(listed_in, "..", file)  # noqa: PTH118 - no Path for each name
                for source in (same := by_ending.get(_endings(beside)[0], ())):
                    claims[source].append((_THE_SAME_FILE, reference))
                shared = () if same else next(filter(by_ending.__contains__, _endings(file)), ())
                if len(by_ending.get(shared, ())) == 1:
                    claims[by_ending[shared][0]].append((len(shared), reference))
        chosen = {source: _best(found) for source, found in claims.items()}
        return {
            source: best[0]
            for source, best in chosen.items()
            if len({squeezed(reference.title) for _, reference in best}) == 1
        }

    @cached_property
    def _going_by(self) -> dict[str, tuple[list[str], list[Reference]]]:
        found: defaultdict[str, tuple[list[str], list[Reference]]] = defaultdict(lambda: ([], []))
        for source, (_, reference) in self._filed.items():
            for name in {*names_of(reference), *split_words(reference.title)}:
                found[name][0].append(source)
        filed = {id(reference) for _, reference in self._filed.values()}
        for reference in self._references:
            for name in () if id(reference) in filed else names_of(reference):
                found[name][1].append(reference)
        return dict(found)

    @property
    def _references(self) -> Iterator[Reference]:
        return (work.reference for works in self._works.values() for work in works)

    @cached_property
    def _by_name(self) -> dict[str, list[Reference]]:
        """By DOI, by arXiv id and by title."""
        found = defaultdict(list)
        for reference in self._references:
            for name in filter(None, (reference.doi.lower(), reference.arxiv, squeezed(reference.title))):
                found[name].append(reference)
        return dict(found)

    def _identified(self, own: Reference) -> Reference | None:
        return next(
            (each for name in (own.doi.lower(), own.arxiv) for each in self._by_name.get(name, ())), None
        )

    def _titled(self, document: Document, own: Reference) -> Reference | None:
        """Different works share a title, so the page must name the first author too, if it names any."""
        opening = LIST_HEADING.split(document.text[:_OPENING])[0]
        printed = squeezed(opening)
        lines = [squeezed(line) for line in opening.split("\n") if line][:_TOP_LINES]
        runs = ("".join(lines[at : at + n]) for at in range(len(lines)) for n in range(1, _LINES_A_TITLE + 1))
        is_typeset = any(part.page for part in document.parts)

        def fits(each: Reference, title: str) -> bool:
            is_telling = len(each.title.split()) >= _TELLING_TITLE
            is_its_title = title == squeezed(document.title) or printed.startswith(title)
            if each.authors and squeezed(each.authors[0].family) in printed:
                return is_its_title or is_telling
            return is_its_title and is_telling and not own.authors

        for title in (squeezed(document.title), *(runs if is_typeset else ())):
            found = [e for e in self._by_name.get(title, ()) if fits(e, title) and not _conflict(e, own)]
            found = [each for each in found if each.year == own.year] or found
            if len({each.year for each in found}) == 1:
                return found[0]
        return None


def names_of(reference: Reference) -> set[str]:
    """What people call it by, squeezed: its key, and the authors in its label."""
    families = [author.family for author in reference.named_authors]
    return {*map(squeezed, (reference.key, *families)), *split_words(" ".join(families))} - {""}


def _conflict(one: Reference, other: Reference) -> bool:
    return bool(one.doi and other.doi) and one.doi.lower() != other.doi.lower()


def _first_page(reference: Reference, document: Document) -> int:
    """An article on pages 280-285 is cited by those numbers, if the file has just these pages."""
    span = re.fullmatch(r"(\d{1,6})\D{1,3}(\d{1,6})", reference.pages)
    last = max((part.page or 0 for part in document.parts), default=0)
    return int(span[1]) if span and int(span[2]) - int(span[1]) + 1 == last > 1 else 1


def _best(claims: list[tuple[int, Reference]]) -> list[tuple[int, Reference]]:
    most = max(fit for fit, _ in claims)
    return [claim for claim in claims if claim[0] == most]


def _endings(path: str) -> list[tuple[str, ...]]:
    """The whole path and each shorter ending of it, however the system that wrote it spells paths."""
    plain = posixpath.normpath(unicodedata.normalize("NFC", path).casefold().replace("\\", "/"))
    parts = tuple(plain.split("/"))
    return [parts[start:] for start in range(len(parts))]
