"""A work as the services describe it, and several descriptions of one work made into one."""

import html
import re
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from notebound.documents.readers.scripts import LEVEL, LOWERED, RAISED, spell_out
from notebound.documents.text.reference import Reference
from notebound.documents.text.words import split_words
from notebound.outside.scholar.identifiers import Ids, names

_MARKED_RETRACTED = re.compile(r"(?i)\W*(?:retracted(?: article| chapter)?|withdrawn) ?(?:[:\]]|[–—-] )\s*")
_BLOCKS = "p|h[1-6]|title|sec|div|br|li|list-item"
_INLINE = "i|b|u|a|em|strong|span|italic|bold|sc|scp|sup|sub|ul|ol"
_TAG = re.compile(
    rf"""<(/?)(?:(?:jats:)?({_BLOCKS}|{_INLINE})|(?:jats|mml):[\w-]+)(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'))*\s*/?>""",
    re.IGNORECASE,
)
"""Only these count, since the services leave "p<0.05" and "a<b" unescaped among them."""
_TELLING_TITLE_WORDS = 3
_YEARS_IN_PRESS = 2


class Copy(Struct, frozen=True):
    """An open-access copy of a work's full text."""

    url: str
    kind: Literal["pdf", "nxml"] = "pdf"
    page: str = ""
    """Where a person reads it, if not at `url`."""
    service: str = ""
    """The service whose API serves it. `url` is then a path there."""


class Work(Struct, frozen=True):
    ids: Ids
    reference: Reference = Reference()
    abstract: str = ""
    copies: tuple[Copy, ...] = ()
    cited_by: int = 0
    services: tuple[str, ...] = ()
    """Those whose records it is made of."""
    is_mention: bool = False
    """It is only a line of another work's reference list, so any record knows better."""

    @property
    def name(self) -> str:
        return names(self.ids)[0]


def plain(markup: str | None) -> str:
    """A title or an abstract without its HTML or JATS tags, a paragraph to a line. 10<sup>5</sup> is 10^5."""

    def untagged(tag: re.Match[str]) -> str:
        name = (tag[2] or "").lower()
        if name in ("sup", "sub"):
            return LEVEL if tag[1] else RAISED if name == "sup" else LOWERED
        return "\n" * bool(re.fullmatch(_BLOCKS, name))

    # Some publishers' tags arrive escaped.
    text = _TAG.sub(untagged, html.unescape(" ".join((markup or "").split())))
    return "\n".join(filter(None, map(str.strip, spell_out(text).split("\n"))))


def merged(records: Iterable[Work]) -> Work:
    """The first record that knows a thing is believed. One that knows of a retraction is enough."""
    works = sorted(records, key=lambda work: work.is_mention)
    ids = {kind: value for work in reversed(works) for kind, value in work.ids.items()}
    facts = {key: value for work in reversed(works) for key, value in asdict(work.reference).items() if value}
    reference = Reference(**facts)
    title = " ".join(reference.title.split())
    is_marked = any(_MARKED_RETRACTED.match(work.reference.title) for work in works)
    reference = replace(
        reference,
        title=_unmarked(title),
        doi=ids.get("doi", ""),
        arxiv=ids.get("arxiv", ""),
        retracted=reference.retracted or is_marked,
    )
    copies = dict.fromkeys(copy for work in works for copy in work.copies)
    return Work(
        ids,
        reference,
        next((work.abstract for work in works if work.abstract), ""),
        tuple(sorted(copies, key=lambda copy: copy.kind == "pdf")),
        max(work.cited_by for work in works),
        tuple(dict.fromkeys(service for work in works for service in work.services)),
        works[0].is_mention,
    )


def grouped(records: Iterable[Work]) -> list[list[int]]:
    """The places of the records that describe one work, in the order in which the works first appear.

    A record may join two groups, as one with a DOI and an arXiv id joins the article and its preprint.
    """
    groups: dict[int, tuple[list[int], Ids]] = {}
    holders: dict[object, list[int]] = {}
    group_of: dict[int, int] = {}
    works = list(records)
    for place, work in enumerate(works):
        groups[place], group_of[place] = ([place], work.ids), place
        for key in [*names(work.ids), *_title_key(work.reference)]:
            for other in holders.setdefault(key, []):
                first, last = sorted((group_of[other], group_of[place]))
                is_near = isinstance(key, str) or _is_of_one_time(work, works[other])
                if first != last and is_near and not contradict(groups[first][1], groups[last][1]):
                    places, ids = groups.pop(last)
                    groups[first] = (sorted(groups[first][0] + places), ids | groups[first][1])
                    group_of |= dict.fromkeys(places, first)
            holders[key].append(place)
    return [places for places, _ in groups.values()]


def contradict(one: Ids, other: Ids) -> bool:
    """Two DOIs are two works, however alike: an article and the notice that retracts it share a title."""
    kind = next((kind for kind in ("doi", "arxiv", "pmid") if kind in one and kind in other), None)
    return kind is not None and one[kind] != other[kind]


def _title_key(reference: Reference) -> list[tuple[str, ...]]:
    words = split_words(_unmarked(reference.title))
    if len(words) < _TELLING_TITLE_WORDS or not reference.authors:
        return []
    return [(*split_words(reference.authors[0].family)[-1:], *words)]


def _is_of_one_time(one: Work, other: Work) -> bool:
    years = one.reference.year, other.reference.year
    return years[0] is None or years[1] is None or abs(years[0] - years[1]) <= _YEARS_IN_PRESS


def _unmarked(title: str) -> str:
    mark = _MARKED_RETRACTED.match(title)
    return title[mark.end() :] if mark else title
