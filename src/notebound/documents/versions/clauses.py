"""Cuts two versions into clauses of words, leaving out what is only layout, numbering or furniture."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from notebound.documents.text.document import Document
from notebound.documents.text.periods import MONTH, find_dates
from notebound.documents.text.quantities import quantities
from notebound.documents.text.words import UNSPACED
from notebound.documents.versions.columns import Column, Columns
from notebound.documents.versions.labels import are_neighbours, in_a_series
from notebound.documents.versions.references import is_reference_word

_LETTER = rf"(?:(?![{UNSPACED}])[^\W\d_]|[\u0300-\u036f\xad])"
_WORD = re.compile(
    r"(?P<layout>(?<!\S)#{1,6} |[-=_.·:~]{3,}(?<!(?<!\.)\.\.\.)|^[ \t]*[-–—+](?=\s+\D)|(?<!\d)\*+"
    r"|(?<!\S)(?:[-–—](?=\s+[^\d\s$€£¥₹])|[•◦▪●‣·○■❏❖➢](?=\s+\D))|\*+(?!\d)|[|`_\u200b\ufeff])"
    r"|(?P<item>(?<!\S)\((?:[a-z]|[ivx]{2,4})\)(?=\s))|\d+[A-Za-z]{5,}"
    rf"|\d+(?:[.,]\d+)*(?:\(\w{{1,4}}\))*|{_LETTER}+(?:(?:['’]|[-‐‑]\s*){_LETTER}+)*|--|\S",
    re.MULTILINE,
)
_SPELLING = str.maketrans("‘’“”„–—−‐", '\'\'"""----', "\xad")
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
_LINE = re.compile(r"\S.*")
_JOINT = re.compile(r"(?:,?\s+(?:and|or|to|through)|,)\s+")
_FIGURES = re.compile(rf"\d[\d.,]*|\b{MONTH}\b")


class Word(NamedTuple):
    key: str
    """The same for every way to print it."""
    start: int
    end: int
    hyphen: str = ""
    """"-" if it is printed with one, and "?" where the end of a line may have put one in or taken one out."""
    column: Column | None = None


class Clause(Struct, frozen=True):
    """A numbered clause, a paragraph, a heading or a table's row. `words` lacks its number."""

    start: int
    number: str
    words: list[Word]
    keys: tuple[str, ...]


def clauses_of(old: Document, new: Document) -> tuple[list[Clause], list[Clause]]:
    """A cut that one version's layout shows is made in both, so that equal words give equal clauses."""
    versions = [(old, list(_words(old, new))), (new, list(_words(new, old)))]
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
    return {tuple(_key(word[0]) for word in _WORD.finditer(line) if not word.lastgroup) for line in lines}


def _start(word: Word) -> int:
    return word.start


def _key(word: str) -> str:
    if word.isascii() and word.isalnum():
        return word
    word = unicodedata.normalize("NFKC", word).translate(_SPELLING)
    return "".join(word.replace("-", "").split()) or "-"


def _words(document: Document, other: Document) -> Iterator[Word]:
    found: list[re.Match[str]] = []
    position, changed = 0, _changed_furniture(document, other)
    for start, end in [*sorted(_furniture(document)), (len(document.text), 0)]:
        found += _WORD.finditer(document.text, position, max(start, position))
        for line in _LINE.finditer(document.text, max(start, position), end) if changed else ():
            if line[0] in changed:
                changed.remove(line[0])
                found += _WORD.finditer(document.text, *line.span())
        position = max(position, end)
    found = [word for word in found if not word["layout"]]
    columns, is_typeset, items = (
        Columns(document),
        any(part.page for part in document.parts),
        _item_labels(found),
    )
    for word in (word for word in found if word.start() not in items):
        printed, key = word[0], _key(word[0])
        hyphen = (
            "?"
            if is_typeset or len(printed.split()) > 1
            else "-" * (len(key) < len(printed) and "-" in printed)
        )
        yield Word(key, *word.span(), hyphen, columns.at(word.start()))


def _item_labels(words: list[re.Match[str]]) -> set[int]:
    """Where an "(a)" opens an item. In "option (a)" and "paragraphs (a) and (b)" it is a word."""
    places = [at for at, word in enumerate(words) if word["item"]]
    labels = set()
    for index, at in enumerate(places):
        around = [words[each] for each in places[max(index - 1, 0) : index + 2]]
        pairs = list(pairwise(around))
        is_joined = any(_JOINT.fullmatch(one.string, one.end(), other.start()) for one, other in pairs)
        before = words[at - 1][0] if at else "."
        is_apart = not before.islower() or before in ("and", "or") or words[at - 1]["item"]
        in_a_list = is_apart or any(are_neighbours(one[0], other[0]) for one, other in pairs)
        if in_a_list and not is_joined and not is_reference_word(before):
            labels.add(words[at].start())
    return labels


def _changed_furniture(document: Document, other: Document) -> set[str]:
    """The running heads that the other version has with another amount or date, page numbers aside."""

    def lines(version: Document) -> set[str]:
        return {line for a, b in _furniture(version) for line in _LINE.findall(version.text, a, b)}

    def facts(line: str) -> tuple[str, list[object]]:
        amounts = (q.text for q in quantities(line) if not q.is_bare or "," in q.text)
        return " ".join(_FIGURES.sub("0", line).split()), [*amounts, *(d[2:] for d in find_dates(line))]

    theirs = defaultdict(list)
    for shape, stated in map(facts, lines(other)):
        theirs[shape].append(stated)
    changed: dict[str, str] = {}
    for line in sorted(lines(document)):
        shape, stated = facts(line)
        if stated and shape in theirs and stated not in theirs[shape]:
            changed.setdefault(repr((shape, stated)), line)
    return set(changed.values())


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
    runs = [words[first:last] for first, last in pairwise(sorted({0, *cuts, len(words)}))]
    labels = {own[0].start: label for own in runs if (label := _label(document, own[0].start, marked))}
    numbers = {start: next(filter(None, label.groups()), "") for start, label in labels.items()}
    numbered = [start for start in numbers if numbers[start]]
    for start, is_real in zip(numbered, in_a_series([numbers[start] for start in numbered]), strict=True):
        if not (is_real or labels[start].lastgroup == "named"):
            del labels[start], numbers[start]
    held: tuple[int, str] | None = None
    for own in runs:
        start, number = own[0].start, numbers.get(own[0].start, "")
        if start in labels:
            own = [word for word in own if word.start >= labels[start].end()]
        if own:
            start, number = held or (start, number)
            yield Clause(start, number, own, tuple(word.key for word in own))
        held = None if own else held or (start, number)  # A number on a line of its own is the next clause's.


def _label(document: Document, start: int, marked: set[int]) -> re.Match[str] | None:
    text = document.text
    if document.table_at(start):
        return None
    is_marked = start in marked or text.rfind("\n", 0, start) + 1 in marked
    return _LABEL.match(text, start) or (_HEADING_NUMBER.match(text, start) if is_marked else None)
