"""Cuts a draft into its claims: sentences, list items, table rows, and headings that are sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from notebound.documents.tables.amounts import Grid, label_of
from notebound.documents.text.citing import LIST_HEADING
from notebound.documents.text.document import STRUCK_OUT, Document, Heading, Row
from notebound.documents.text.markup import split_units
from notebound.documents.text.periods import years_in
from notebound.documents.text.quantities import SCALES
from notebound.evidence.checks.wording import content, is_a_sentence

_BULLET = re.compile(r"(?:[-*+•◦▪●‣>]\s+|\(?(?:\d{1,2}(?:\.\d+)*[.)]|[a-z]\)|\d+(?:\.\d+)+)\s+|#+\s+)+")
_NOTE = re.compile(r"\[(?:(?:foot|end)note |\^)(\w+)\]:? ")
_NO_TEXT = re.compile(r"comment \d+|header or footer|.*, comment \d+")
_STRUCK = re.compile(re.escape(STRUCK_OUT) + r"[^\]]*\]?")
_SOURCES = re.compile(r"(?i)sources?|notes|citations|further reading")
_FIGURE = re.compile(r"[$€£]\s?\d|\d\s?%|\d[.,]\d")
_LONGEST_FRAGMENT = 3


@dataclass(frozen=True)
class Drafted:
    """`start` and `end` are offsets in the draft."""

    start: int
    end: int
    parts: tuple[str, ...]
    """What it asserts, as sentences. A row has one for each cell."""
    headings: tuple[str, ...]
    """Outermost first."""
    paragraph: int
    """Where its paragraph, list or table starts."""
    is_heading: bool = False
    note: str = ""
    """The number of the footnote that it is a part of."""


def split_claims(draft: Document) -> list[Drafted]:
    text, found = draft.text, list[Drafted]()
    skipped = [*draft.furniture, *_margins(draft)]
    trail: list[Heading] = []
    headings = {heading.start: heading for heading in draft.headings if _is_a_line(text, heading)}
    tables = {table.start: table for table in draft.tables}
    ends = [*(table.end for table in draft.tables), *(_line_end(text, start) for start in headings)]
    edges = sorted({0, len(text), *headings, *tables, *ends, *(edge for span in skipped for edge in span)})
    for start, end in pairwise(edges):
        if heading := headings.get(start):
            trail = [*(outer for outer in trail if outer.level < heading.level), heading]
        above = tuple(each.text for each in trail)
        if any(first <= start < last for first, last in skipped):
            continue
        if heading:
            found += _heading(text, start, end, above)
        elif table := tables.get(start):
            grid = Grid(draft, table)
            rows = (row for row in draft.rows(table) if row.cells and not row.is_header)
            found += (Drafted(r.start, r.end, said, above, start) for r in rows if (said := _cells(grid, r)))
        else:
            is_a_list = bool(above) and (LIST_HEADING.fullmatch(above[-1]) or _SOURCES.fullmatch(above[-1]))
            found += (
                each
                for each in _prose(text, start, end, above)
                if each.note or not is_a_list or above[-1].lower() == "notes"
            )
    return found


def notes_of(draft: Document) -> dict[str, str]:
    """The text of each footnote, and of each numbered entry in a list of references, by its number."""
    lists = [h.start for h in draft.headings if LIST_HEADING.fullmatch(h.text) or _SOURCES.fullmatch(h.text)]
    listed = re.findall(r"(?m)^\W?(\d{1,3})[.)\]] +(.+)", draft.text[lists[-1] :]) if lists else []
    return dict([*listed, *re.findall(rf"(?m)^{_NOTE.pattern}(.+)", draft.text)])


def _prose(text: str, start: int, end: int, headings: tuple[str, ...]) -> Iterator[Drafted]:
    lead_in, note, paragraph, previous = "", "", start, start
    for (first, last), kind in split_units(text[start:end]):
        first, last = first + start, last + start
        gap, previous = text[previous:first], last
        marker = _NOTE.match(text, first, last) or _BULLET.match(text, first, last)
        if "\n" in gap:
            note = ""
        if marker and marker.re is _NOTE:
            note = marker[1]
        if "\n\n" in gap and not marker:
            paragraph = first
        first = marker.end() if marker else first
        words = " ".join(_STRUCK.sub("", text[first:last]).split())
        if kind == "code" or not any(map(str.isalpha, words)):
            continue
        is_a_fragment = words[0].islower() or (len(words.split()) <= _LONGEST_FRAGMENT and ":" not in words)
        if lead_in and is_a_fragment:
            words = f"{lead_in} {re.sub(r'[;,]( and| or)?$', '', words).rstrip('.')}."
        elif not marker:
            lead_in = words[:-1] if words.endswith(":") else ""
        yield Drafted(first, last, (words,), headings, paragraph, note=note)


def _heading(text: str, start: int, end: int, headings: tuple[str, ...]) -> Iterator[Drafted]:
    first = marker.end() if (marker := _BULLET.match(text, start, end)) else start
    words = text[first:end].strip()
    if (is_a_sentence(words) or _FIGURE.search(words)) and not words.endswith("?"):
        yield Drafted(first, first + len(words), (f"{words.rstrip('.')}.",), headings[:-1], start, True)


def _cells(grid: Grid, row: Row) -> tuple[str, ...]:
    """Each with its row's label, its column's header, and the scale that the table gives it."""
    label, amounts = label_of(row), grid.amounts(row)
    said = []
    for cell, header in zip(row.cells, grid.context(row).headers, strict=True):
        if cell.text == label or not (content(cell.text) or any(map(str.isdigit, cell.text))):
            continue
        value = cell.text.rstrip(".")
        inside = [amount for amount in amounts if cell.start <= amount.quantity.start < cell.end]
        if len(inside) == 1 and inside[0].quantity.text == value and not inside[0].quantity.percent:
            (amount,) = inside
            currency = "" if amount.quantity.currency else amount.currency
            value = f"{currency}{value} {SCALES.get(amount.power, '')}".strip()
        subject, header = (
            re.sub(r" ?\([^()]*(?:[$€£%]|illion|thousand)[^()]*\)", "", s) for s in (label, header)
        )
        if years_in(header) and len(header.split()) <= 3:
            said.append(f"{subject} was {value} in {header}.")
        elif len(row.cells) == 2 or not header:
            said.append(f"{subject} is {value}.")
        else:
            column = header.lower() if header[1:].islower() else header
            said.append(f"For {subject}, the {column} is {value}.")
    return tuple(said)


def _margins(draft: Document) -> Iterator[tuple[int, int]]:
    """Comments, headers and footers."""
    ends = [*(part.start for part in draft.parts[1:]), len(draft.text)]
    return (
        (part.start, end)
        for part, end in zip(draft.parts, ends, strict=False)
        if _NO_TEXT.fullmatch(part.label)
    )


def _line_end(text: str, start: int) -> int:
    return end if (end := text.find("\n", start)) >= 0 else len(text)


def _is_a_line(text: str, heading: Heading) -> bool:
    """A clause's title may run on into its first sentence."""
    return _line_end(text, heading.start) - heading.start <= len(heading.text) + 12
