"""Assembles a `Document` from paragraphs, headings and rows, keeping the offsets right."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from notebound.documents.readers import limits, structure
from notebound.documents.readers.scripts import spell_out
from notebound.documents.readers.symbols import UNKNOWN
from notebound.documents.readers.tables import Row, cell_edges, join_cells, split_by_headers
from notebound.documents.text.document import Document, Heading, Part, Table
from notebound.documents.text.quantities import stated_unit

_LONGEST_CAPTION = 200
_WORD = re.compile(r"\w++(?:[.,]\d++)*+|\ufffd|(?<!\S)[^\w\s|–]++(?!\S)")


class Builder:
    def __init__(self) -> None:
        self._blocks: list[str] = []
        self._length = 0
        self._headings: list[Heading] = []
        self._parts: list[Part] = []
        self._tables: list[Table] = []
        self._clauses: list[Heading] = []
        self._furniture: list[tuple[int, int]] = []
        self._warnings: list[str] = []
        self._doubtful: list[tuple[int, int, str]] = []
        self._doubted_words: dict[str, str] = {}
        self._marks: list[tuple[int, int, str]] = []
        self._has_included = False

    def part(self, label: str, page: int | None = None) -> None:
        """Starts a page, slide or sheet. One that gets no text gives way to the next."""
        if self._parts and self._parts[-1].start == self._length:
            self._parts.pop()
        self._parts.append(Part(self._length, label, page))

    def heading(self, level: int, text: str) -> None:
        if words := one_line(text):
            self._headings.append(Heading(self._length, level, words))
            self.verbatim(words)

    def paragraph(self, text: str) -> None:
        self.verbatim("\n".join(filter(None, map(one_line, text.splitlines()))))

    def verbatim(self, text: str) -> None:
        if text and not text.isspace():
            self._blocks.append(text.rstrip())
            self._length += len(self._blocks[-1]) + 2
            limits.check_size(self._length, limits.TEXT_BYTES, "its text")

    @contextmanager
    def furniture(self) -> Iterator[None]:
        """What is added inside is never evidence."""
        start = self._length
        yield
        if self._length > start:
            self._furniture.append((start, self._length - 2))

    @contextmanager
    def doubtful(self, reason: str) -> Iterator[None]:
        """What is added inside is never a sure answer, unless the reason is empty."""
        start = self._length
        yield
        if reason and self._length > start:
            self._doubtful.append((start, self._length - 2, reason))

    def doubt(self, word: str, reason: str) -> None:
        """The word or figure is never a sure answer, wherever it stands."""
        self._doubted_words[word] = reason

    def margins(self, texts: Iterable[str]) -> None:
        """Headers and footers, each once. A bare page number is left out."""
        self.part("header or footer")
        for text in dict.fromkeys(map(one_line, texts)):
            if any(map(str.isalpha, text)):
                self.verbatim(text)

    def table(self, rows: Iterable[Sequence[str]], *, numbered: bool = False, caption: str = "") -> None:
        """`numbered` says that people find a row by its number, as in a spreadsheet.

        `caption` is not added to the text. Without one, a title just above the table serves.
        """
        self.rows((Row(number, list(cells)) for number, cells in enumerate(rows, 1)), numbered, caption)

    def rows(self, rows: Iterable[Row], numbered: bool = True, caption: str = "") -> None:
        """Like `table`, for rows that bring their own numbers."""
        for columns, run in split_by_headers(_cleaned(rows)):
            self._add_table(run, columns, 1 if columns else 0, numbered, caption)

    def headed_table(
        self, head: list[list[str]], body: list[list[str]], columns: list[str], caption: str = ""
    ) -> None:
        """For a format that marks its header rows. `columns` has each column's header."""
        above, below = (_cleaned(Row(0, cells) for cells in rows) for rows in (head, body))
        self._add_table(above + below, list(map(one_line, columns)), len(above), False, caption)

    def _add_table(
        self, run: list[Row], columns: list[str], header_rows: int, numbered: bool, caption: str
    ) -> None:
        text, above = "\n".join(join_cells(row.cells) + row.mark for row in run), self._lines_above()
        table = Table(
            self._length,
            self._length + len(text),
            join_cells(columns),
            rows=tuple(row.number for row in run) if numbered else (),
            cells=tuple(cell_edges(row.cells) for row in run),
            columns=tuple(columns),
            header_rows=header_rows,
            caption=one_line(caption) or above.partition("\n")[0],
            unit=stated_unit("\n".join([caption, above, *columns[:1]])),
        )
        self._tables.append(table)
        self.verbatim(text)

    def _lines_above(self) -> str:
        """The last block, if it is short enough to be a table's title and is no sentence or other table."""
        if not self._blocks or (self._parts and self._parts[-1].start == self._length):
            return ""
        block = self._blocks[-1]
        is_table = self._tables and self._tables[-1].headers and self._tables[-1].end + 2 == self._length
        is_sentence = block.endswith(".") and not block.startswith("Table")
        return "" if is_table or is_sentence or len(block) > _LONGEST_CAPTION else block

    def include(self, document: Document, label: str = "") -> None:
        """Adds a whole document, such as an attachment, with `label` before its places and warnings."""
        shift, self._has_included = self._length, True
        prefix = f"{label}, " if label else ""
        if label and not (document.parts and document.parts[0].start == 0):
            self.part(label)
        self._parts += [
            Part(p.start + shift, prefix + p.label if p.label else label, p.page) for p in document.parts
        ]
        self._headings += [Heading(h.start + shift, h.level, h.text) for h in document.headings]
        self._tables += [replace(t, start=t.start + shift, end=t.end + shift) for t in document.tables]
        self._clauses += [Heading(c.start + shift, c.level, c.text) for c in document.clauses]
        self._furniture += [(start + shift, end + shift) for start, end in document.furniture]
        self._warnings += [prefix + warning for warning in document.warnings]
        self._doubtful += [(start + shift, end + shift, why) for start, end, why in document.doubtful]
        last = shift + len(document.text.rstrip())
        self._marks += [(min(a + shift, last), min(b + shift, last), typed) for a, b, typed in document.marks]
        self.verbatim(document.text)

    def warn(self, warning: str) -> None:
        self._warnings.append(warning)

    def build(
        self, title: str = "", *, date: str = "", authors: Iterable[str] = (), as_found: bool = False
    ) -> Document:
        """The first heading stands in for a missing title. `date` is as "2024-03-01".

        Numbered clauses and the like are found here, unless it is made of documents that already have theirs,
        or is taken `as_found`.
        """
        text = "\n\n".join(self._blocks) + "\n"
        document = Document(
            text=text,
            title=one_line(title) or next((heading.text for heading in self._headings), ""),
            headings=tuple(heading for heading in self._headings if heading.start < self._length),
            parts=tuple(part for part in self._parts if part.start < self._length),
            tables=tuple(self._tables),
            warnings=tuple(dict.fromkeys(self._warnings)),
            clauses=tuple(self._clauses),
            furniture=tuple(self._furniture),
            date=date,
            authors=tuple(filter(None, map(one_line, authors))),
            doubtful=tuple(sorted({*self._doubtful, *doubted(text, self._doubted_words)})),
            marks=tuple(self._marks),
        )
        return document if self._has_included or as_found else structure.complete(document)


def doubted(text: str, reasons: Mapping[str, str]) -> list[tuple[int, int, str]]:
    """Where these words stand. The signs around a word make no difference."""
    bare = {found[0]: reason for word, reason in reasons.items() for found in _WORD.finditer(word)}
    bare |= {UNKNOWN: "one of its signs could not be read"} if UNKNOWN in text else {}
    return [(*word.span(), bare[word[0]]) for word in _WORD.finditer(text if bare else "") if word[0] in bare]


def _cleaned(rows: Iterable[Row]) -> list[Row]:
    cleaned = (
        Row(row.number, [one_line(cell) if cell else "" for cell in row.cells], row.mark) for row in rows
    )
    return [row for row in cleaned if any(row.cells)]


def one_line(text: str) -> str:
    return " ".join(spell_out(text).replace("\u00ad", "").split())
