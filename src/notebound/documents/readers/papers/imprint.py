"""Where and when a paper appeared, as its masthead, its running heads and its first page say."""

import re
from collections.abc import Iterable

from notebound.documents.text.periods import MONTH
from notebound.documents.text.quantities import YEARLIKE
from notebound.documents.text.reference import Reference

_YEAR = rf"(?P<year>{YEARLIKE})"
_NAME = r"[A-Z][\w&.’'-]*"
_VENUE = rf"(?P<venue>{_NAME}(?: (?:{_NAME}|of|and|in|on|for|the|&)){{0,9}}?)"
_START = rf"^(?:.{{1,40}} et al\.[ /|]*|.{{1,30}} / )?{_VENUE}"
_VOLUME = r"(?P<volume>\d{1,4})(?: ?\((?P<issue>[\d–-]{1,5})\))?"
_PAGES = r"(?P<pages>e?\d++(?: ?[–-] ?\d++)?)"
_IMPRINTS = [
    rf"{_START},? \(?{_YEAR}\)?[,;]? {_VOLUME} ?[:,] ?{_PAGES}",
    rf"{_START}\.? {_YEAR};{_VOLUME}: ?{_PAGES}",
    rf"{_START},? {_VOLUME} \({_YEAR}\),? {_PAGES}",
    rf"{_START},? {_VOLUME}[:,] ?{_PAGES},? \(?{_YEAR}\b",
    rf"{_START}[,| \n]+(?i:vol(?:ume|\.)) ?{_YEAR}, Article ID",
    rf"{_START}[,| \n]+(?i:vol(?:ume|\.)) ?{_VOLUME}\b.{{0,40}}?\b{_YEAR}\b",
    rf"{_START} \| \S*(?i:doi)\S.{{10,70}}? {_YEAR}\b",
    rf"^(?:In )?(?P<venue>Proceedings of .{{5,150}}?), pages {_PAGES}(?s:.{{0,100}}?)\b{_YEAR}\b",
    rf"conference paper at (?P<venue>\w+) {_YEAR}",
    rf"^\d+\w\w (?P<venue>(?:\w+ )?Conference on [\w ]+) \(\w+ {_YEAR}\)",
]
_DAY = rf"(?:\d\d?\w{{0,2}},? |{MONTH}\.?,? ){{0,2}}"
_YEARS = [
    rf"(?i:citation:|cite this \w+:)(?s:.{{1,250}}?)[ (]{_YEAR}[).\s]",
    rf"\b(?:[Pp]ublished|Posted|Publication [Dd]ate)(?: (?i:online|date|on))?:? {_DAY}{_YEAR}\b",
    rf"(?:©|\bCopyright:?) ?(?:The Author\(?s?\)?[.,]? )?{_YEAR}(?![-–\d])",
    rf"^\W{{0,20}}{_YEAR} The Authors?\b",
    rf"^(?:Year|Date|Dated): {_DAY}{_YEAR}\b",
]
"""Best first. The day on which it was received or accepted may lie in the year before."""
_JOURNAL = r"^Journal: (?P<venue>.+)"
_AFTER_THE_TITLE = rf"[.?] ?(?P<venue>[A-Z][A-Za-z.& ]{{2,60}}?),? {_VOLUME}: ?{_PAGES}"
"""In a paper's citation of itself."""
_NUMBERS = ("venue", "volume", "issue", "pages")
_NO_VENUE = re.compile(r"(?i)(?:received|accepted|published|revised|downloaded|page|table|figure)\b")


def imprint(page: str, running: Iterable[str], family: str, title: str) -> Reference:
    """A reference with only the venue, the year and the numbers."""
    lines = [line for line in page.split("\n") if line]
    edges = "\n".join([*dict.fromkeys(running), *lines[:6], *filter(_is_no_footnote, lines[-4:])])
    for pattern in _IMPRINTS:
        for found in re.finditer(pattern, edges, re.MULTILINE):
            is_anothers = " et al." in found[0] and family not in found[0]
            if not is_anothers and not _NO_VENUE.match(found["venue"]):
                return _numbered(found, int(found["year"]))
    years = (re.search(pattern, page, re.MULTILINE) for pattern in _YEARS)
    year = next((int(found["year"]) for found in years if found), None)
    ending = re.escape(" ".join(title.split()[-2:]))
    cited = re.search(ending + _AFTER_THE_TITLE, " ".join(page.split()))
    journal = cited or re.search(_JOURNAL, page, re.MULTILINE)
    return _numbered(journal, year) if journal else Reference(year=year)


def _numbered(found: re.Match[str], year: int | None) -> Reference:
    venue, volume, issue, pages = (found.groupdict().get(name) or "" for name in _NUMBERS)
    return Reference(year=year, venue=venue, volume=volume, issue=issue, pages=pages)


def _is_no_footnote(line: str) -> bool:
    return not re.match(r"\W*\d{1,2}\W? ?[A-Z]", line)
