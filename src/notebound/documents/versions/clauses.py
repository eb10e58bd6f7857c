"""Cuts two versions into clauses of words, leaving out what is only layout, numbering or furniture."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from notebound.documents.text.document import Document
from notebound.documents.text.words import UNSPACED

_LETTER = rf"(?:(?![{UNSPACED}])[^\W\d_]|[\u0300-\u036f\xad])"
_WORD = re.compile(
    r"(?P<layout>(?<!\S)#{1,6} |[-=_.·:~]{3,}(?<!(?<!\.)\.\.\.)|(?<!\S)[-–—+•◦▪●‣·](?=\s+\D)|(?<!\d)\*+"
    r"|\*+(?!\d)|[|`_\u200b\ufeff]|(?<!\S)\((?:[a-z]|[ivx]{2,4})\)(?=\s))"
    r"|\d+[A-Za-z]{5,}"
    rf"|\d+(?:[.,]\d+)*(?:\(\w{{1,4}}\))*|{_LETTER}+(?:(?:['’]|[-‐‑]\s*){_LETTER}+)*|--|\S",
    re.MULTILINE,
)
_SPELLING = str.maketrans("‘’“”„–—−‐", '\'\'"""----', "\xad")
_REFERS = re.compile(
    r"(?i)(?:sub-?)?(?:sections?|clauses?|articles?|paragraphs?|schedules?|exhibits?|annex|appendix|items?)|§"
)
_LABEL = re.compile(
    r"(?:(?i:section|article|clause|§)\s*(?P<named>\d+(?:\.\d+)*|[IVXL]+)[.:]?(?=[\s*–—:-]+[^\sa-z])"
    r"|(?P<decimal>\d{1,3}(?:\.\d{1,2})+)\.?(?=[\s*]+[A-ZÀ-Þ\"“‘(\[])"
    r"|\(?(?P<item>\d{1,3}|[a-zA-Z]|[ivx]{2,4}|[IVX]{2,4})[.)](?=[\s*])|[-–•](?=\s))"
)
_HEADING_NUMBER = re.compile(r"(?P<number>\d{1,2}(?:\.\d{1,2})*)\.?(?=\s)")
_LONE_NUMBER = re.compile(r"^[ \t-]*(\d{1,4})[ \t-]*$", re.MULTILINE)
_ENDS = frozenset(".:;!?。！？")
_SHORTEST_PAGE = 500
_CONTEXT = 3
_EMPTY_CELL = "|"


class Word(NamedTuple):
    key: str
    """The same for every way to print it."""
    start: int
    end: int


class Clause(Struct, frozen=True):
    """A numbered clause, a paragraph, a heading or a table's row. `words` lacks its number."""

    start: int
    number: str
    words: list[Word]
    keys: tuple[str, ...]


def clauses_of(old: Document, new: Document) -> tuple[list[Clause], list[Clause]]:
    """A cut that one version's layout shows is made in both, so that equal words give equal clauses."""
    by_cell = all(each.tables and not any(part.page for part in each.parts) for each in (old, new))
    versions = [(each, sorted([*_words(each), *(_empty_cells(each) if by_cell else ())], key=_start))
                for each in (old, new)]  # fmt: skip
    cuts = [set(_cuts(document, words)) for document, words in versions]
    contexts = [_contexts(words) for _, words in versions]
    shown = [{around[index] for index in own} for around, own in zip(contexts, cuts, strict=True)]
    for side, other in ((0, 1), (1, 0)):
        wanted = shown[other] - shown[side]
        cuts[side] |= {index for index, context in enumerate(contexts[side]) if context in wanted}
    return list(_clauses(*versions[0], cuts[0])), list(_clauses(*versions[1], cuts[1]))


def furniture_of(document: Document) -> set[tuple[str, ...]]:
    """The words of each line that is left out as furniture."""
    lines = {line for start, end in _furniture(document) for line in document.text[start:end].split("\n")}
    return {tuple(_key(word[0]) for word in _WORD.finditer(line) if not word["layout"]) for line in lines}


def is_reference(key: str) -> bool:
    return bool(_REFERS.fullmatch(key))


def _start(word: Word) -> int:
    return word.start


def _key(word: str) -> str:
    if word.isascii() and word.isalnum():
        return word
    word = unicodedata.normalize("NFKC", word).translate(_SPELLING)
    return "".join(word.replace("-", "").split()) or "-"


def _words(document: Document) -> Iterator[Word]:
    position, last = 0, ""
    for start, end in [*sorted(_furniture(document)), (len(document.text), 0)]:
        for found in _WORD.finditer(document.text, position, max(start, position)):
            if not found["layout"] or (found[0][0] == "(" and is_reference(last)):
                last = _key(found[0])
                yield Word(last, *found.span())
        position = max(position, end)


def _furniture(document: Document) -> Iterator[tuple[int, int]]:
    yield from document.furniture
    edges = pairwise([*(part.start for part in document.parts), len(document.text)])
    yield from (
        span for part, span in zip(document.parts, edges, strict=True) if part.label == "header or footer"
    )
    # Converted text keeps its page numbers, and loses the page breaks by which a reader knows them.
    for one, following in pairwise(_LONE_NUMBER.finditer(document.text)):
        if int(following[1]) == int(one[1]) + 1 and following.start() - one.start() > _SHORTEST_PAGE:
            yield from (one.span(), following.span())
    for table in document.tables:
        firsts = [row.cells[0] for row in document.rows(table) if len(row.cells) > 1 and not row.is_header]
        if len(firsts) > 1 and all(cell.text.rstrip(".") == str(n) for n, cell in enumerate(firsts, 1)):
            yield from ((cell.start, cell.end) for cell in firsts)


def _empty_cells(document: Document) -> Iterator[Word]:
    """Without them, a figure that moves to the next column would be no change."""
    for table in document.tables:
        for row in document.rows(table):
            last = max((cell.start for cell in row.cells if cell.text), default=0)
            yield from (
                Word(_EMPTY_CELL, c.start, c.start) for c in row.cells if not c.text and c.start < last
            )


def _cuts(document: Document, words: list[Word]) -> Iterator[int]:
    """The indexes of the words that begin a clause."""
    text = document.text
    for mark in (*document.headings, *document.clauses):
        if (index := bisect_left(words, mark.start, key=_start)) < len(words):
            yield index
    for index, (before, word) in enumerate(pairwise(words), 1):
        gap = text[before.end : word.start]
        if "\n" not in gap:
            continue
        has_ended = before.key in _ENDS or (index > 1 and words[index - 2].key == ";")
        is_item = _LABEL.match(text, word.start) or re.search(r"\n[^\S\n]*(?:[-*+•◦▪●‣]|\(\w+\))\s+$", gap)
        # An empty line in mid-sentence is the end of a page.
        is_apart = gap.count("\n") > 1 and (has_ended or not (word.key[0].islower() or before.key.islower()))
        in_table = document.table_at(word.start) or document.table_at(before.start)
        if in_table or is_apart or (has_ended and is_item) or _ends_early(text, before, word):
            yield index


def _ends_early(text: str, last: Word, following: Word) -> bool:
    """Whether a line stops although the next word had room on it, or is too long to have been wrapped."""
    window = max(last.end - 400, 0)
    length = last.end - max(text.rfind("\n", window, last.end), window)
    next_length = len(text[following.start : following.start + 130].partition("\n")[0])
    is_unwrapped = length > 130 and last.key in _ENDS
    is_short = length + len(following.key) < 0.7 * next_length or max(length, next_length) < 30
    return not following.key[0].islower() and (is_unwrapped or is_short)


def _contexts(words: list[Word]) -> list[int]:
    """For each word, a hash of the words around the gap before it. Numbers count as alike."""
    keys = ["", "", "", *("0" if word.key[0].isdigit() else word.key for word in words)]
    return [hash(tuple(keys[index : index + 2 * _CONTEXT])) for index in range(len(words))]


def _clauses(document: Document, words: list[Word], cuts: set[int]) -> Iterator[Clause]:
    marked = {mark.start for mark in (*document.headings, *document.clauses)}
    held: tuple[int, str] | None = None
    for first, last in pairwise(sorted({0, *cuts, len(words)})):
        own, start, number = words[first:last], words[first].start, ""
        is_marked = start in marked or document.text.rfind("\n", 0, start) + 1 in marked
        label = _LABEL.match(document.text, start) or (
            is_marked and _HEADING_NUMBER.match(document.text, start)
        )
        if label and not document.table_at(start):
            own = [word for word in own if word.start >= label.end()]
            number = next(filter(None, label.groups()), "")
        if own:
            start, number = held or (start, number)
            yield Clause(start, number, own, tuple(word.key for word in own))
        held = None if own else held or (start, number)  # A number on a line of its own is the next clause's.
