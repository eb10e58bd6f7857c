"""Versions of one document, and which of them replaces which."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from notebound.documents.dating.dates import dates_of
from notebound.documents.dating.period import is_later
from notebound.documents.library import Clause, Library
from notebound.documents.text.periods import MONTH
from notebound.documents.text.terms import analyse

_RETIRED = r"superseded|obsolete|outdated|old|previous|archived?|withdrawn|replaced|expired|backup|draft"
_IN_FORCE = r"current|latest|new|final|signed|executed|approved|revised|updated|amended and restated|restated"
_SAYS_SO = re.compile(
    r"(?im)^\W*(?:status: )?(?:superseded|obsolete|withdrawn)\b"
    r"|\b(?:is|was|been) (?:superseded|replaced) by(?= (?:version|v\d|the \d{4}))"
)
_NUMBER = re.compile(
    r"(?i)(?<![a-z])(?:v|ver\.?|version|rev\.?|revision|edition)[ _:-]{0,2}(\d{1,4}(?:\.\d{1,4})*)"
)
_MARKS = re.compile(
    rf"(?i){_NUMBER.pattern[4:]}|(?<![a-z])(?:{_RETIRED}|{_IN_FORCE}|version|edition|copy|FY)(?![a-z])"
    rf"|(?<![a-z])(?:\d\d? )?{MONTH}(?= \d)|(?<!\d)(?:19|20)\d\d(?:[-_.]?\d\d){{0,2}}(?!\d)"
)
_ENDING = re.compile(r"\.[A-Za-z]\w{0,4}$")
_FIRST_LINES = 400
_MOST = 30


@dataclass(frozen=True)
class Edition:
    source: str
    number: tuple[int, ...]
    date: str
    rank: int
    """-1 where it is marked as old, as a draft or as yet to come, 1 where as final, and else 0."""

    def replaces(self, other: "Edition") -> bool:
        if (self.rank < 0) != (other.rank < 0):
            return other.rank < 0
        if self.number and other.number and self.number != other.number:
            return self.number > other.number
        shared = min(len(self.date), len(other.date))
        if self.date[:shared] != other.date[:shared]:
            return self.date > other.date
        return (self.rank, self.number > (1,)) > (other.rank, other.number > (1,))

    @property
    def is_marked(self) -> bool:
        """Whether it says that it is a version. The yearly report is none, but only the next of its kind."""
        return bool(self.number or self.rank)


def editions_of(library: Library, source: str, among: Sequence[str] | None) -> list[Edition]:
    """Its own comes first. The others have its name or its title, but for a date, a number or a mark."""
    document, name = library.document(source), _bare(_name(source))
    telling = max(name, key=lambda word: (word.isdigit(), len(word)), default="")
    title, language = _bare(document.title), library.entries()[source].language
    others = (
        [each for each in among or library.files() if telling in each.lower() and _bare(_name(each)) == name]
        if name
        else []
    )
    if title:
        clause = Clause(tuple(analyse(" ".join(title), language)), "title")
        titled = library.search([clause], _MOST, sources=among, openings=True)
        others += [each.source for each in titled if _bare(each.title) == title]
    own, found = _edition(library, source), []
    for other in list(dict.fromkeys(each for each in others if each != source))[:_MOST]:
        edition, theirs = _edition(library, other), library.document(other)
        is_namesake = _bare(_name(other)) == name and _bare(_folder(other)) == _bare(_folder(source))
        is_marked = (
            own.rank < 0
            or edition.rank < 0
            or (own.number != edition.number and own.number and edition.number)
        )
        are_others = (
            document.parties and theirs.parties and _parties(document.parties) != _parties(theirs.parties)
        )
        differ = bool(title and _bare(theirs.title)) and _bare(theirs.title) != title and not is_marked
        if (is_namesake or (is_marked and _may_be_one(source, other))) and not (are_others or differ):
            found.append(edition)
    return [own, *found]


def _edition(library: Library, source: str) -> Edition:
    document, path = library.document(source), _ENDING.sub("", source).replace("_", " ")
    opening = document.text[:_FIRST_LINES]
    date = dates_of(source, document).own
    is_retired = re.search(rf"(?i)\b(?:{_RETIRED})\b(?! (?-i:[A-Z][a-z]))", path) or _SAYS_SO.search(opening)
    is_to_come = is_later(date, datetime.now().astimezone().date().isoformat())
    rank = -1 if is_retired or is_to_come else int(bool(re.search(rf"(?i)\b(?:{_IN_FORCE})\b", path)))
    return Edition(source, number_in(_name(source)) or number_in(opening), date, rank)


def number_in(text: str) -> tuple[int, ...]:
    """Of "v2.1" or "version 3"."""
    return tuple(map(int, found[1].split("."))) if (found := _NUMBER.search(text)) else ()


def _may_be_one(one: str, other: str) -> bool:
    """ "Alder terms v1" and "Birch terms v2" are not, though both are titled "Terms"."""
    ours, theirs = ({*_bare(_name(source)), *_bare(_folder(source))} for source in (one, other))
    return ours <= theirs or theirs <= ours


def _name(source: str) -> str:
    return _ENDING.sub("", source.rpartition("/")[2])


def _folder(source: str) -> str:
    return source.rpartition("/")[0]


def _bare(label: str) -> list[str]:
    return re.findall(r"[^\W_]+", _MARKS.sub(" ", label.replace("_", " ")).lower())


def _parties(parties: Sequence[str]) -> set[str]:
    return {party.lower().split()[0] for party in parties}
