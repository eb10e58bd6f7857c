"""Cuts a passage into windows: the few sentences, or the one row, that a model judges at a time."""

import re
from collections.abc import Iterator

from msgspec import Struct

from notebound.documents.text.document import STRUCK_OUT, Document, Row
from notebound.documents.text.passages import Passage
from notebound.documents.text.statements import split_statements

LONGEST = 480
_LONGEST_BACKGROUND = 160
_LONGEST_ROW = 600
_BREAKS = (r"[;:.]\s|\n(?=[-*•(\d])", r",\s", r"\s")
_STRUCK = re.compile(re.escape(STRUCK_OUT) + r"[^\]]*\]?")


class Window(Struct, frozen=True):
    """`start` and `end` are offsets in the document."""

    passage: Passage
    start: int
    end: int
    lead_in: str = ""
    """The sentence or caption that introduces the list or table that it is a part of."""
    row: Row | None = None

    @property
    def text(self) -> str:
        return self.passage.text[self.start - self.passage.start : self.end - self.passage.start]

    @property
    def live(self) -> str:
        return unstruck(self.text)

    @property
    def background(self) -> str:
        """What stands above it, to go before its words."""
        above = (
            [*self.passage.headings[-2:], self.lead_in]
            if self.passage.headings
            else [self.passage.title, self.lead_in]
        )
        parts = dict.fromkeys(" ".join(part.split()).rstrip(".:") for part in above if part not in self.text)
        return "".join(f"{part}. " for part in parts)[-_LONGEST_BACKGROUND:]

    @property
    def prose(self) -> str:
        """Its words as the models know text: on one line, and a row with each header beside its cell."""
        if self.row and self.row.cells and any(cell.header for cell in self.row.cells[1:]):
            label, *cells = (cell for cell in self.row.cells if cell.text)
            told = (f"{cell.header}: {cell.text}" if cell.header else cell.text for cell in cells)
            return " ".join(_STRUCK.sub("", f"{label.text}, {'; '.join(told)}.")[:_LONGEST_ROW].split())
        return " ".join(self.live.split())


def unstruck(text: str) -> str:
    """With spaces in place of what is struck out, so that offsets still hold."""
    return _STRUCK.sub(lambda struck: " " * len(struck[0]), text)


def split_windows(passage: Passage, document: Document) -> list[Window]:
    windows: list[Window] = []
    lead_in = ""
    for start, end in _pieces(passage):
        start, end = start + passage.start, end + passage.start
        table = document.table_at(start)
        row = document.row_at(start) if table else None
        last = windows[-1] if windows else None
        if table and row and (row.is_header or any(cell.text for cell in row.cells)):
            if not row.is_header and not (last and last.row == row and end - last.start <= LONGEST):
                whole = row.end - row.start <= LONGEST
                start, end = (
                    (max(row.start, passage.start), min(row.end, passage.end)) if whole else (start, end)
                )
                windows.append(Window(passage, start, end, table.caption, row if whole else None))
        elif last and not last.row and end - last.start <= LONGEST:
            windows[-1] = Window(passage, last.start, end, last.lead_in)
        else:
            windows.append(Window(passage, start, end, lead_in))
        own = passage.text[start - passage.start : end - passage.start]
        lead_in = (
            own.rpartition(":")[0][-_LONGEST_BACKGROUND // 2 :]
            if re.search(r":\s*(?:\n|$)", own)
            else lead_in
        )
    return list(dict.fromkeys(windows))


def _pieces(passage: Passage) -> Iterator[tuple[int, int]]:
    """Statements, with a long one cut at its strongest break."""
    text = passage.text
    for statement in split_statements(passage):
        start = statement.start
        while statement.end - start > LONGEST:
            reach = min(start + LONGEST, statement.end - LONGEST // 4)
            breaks = (
                [m.end() for m in re.compile(rule).finditer(text, start + LONGEST // 3, reach)]
                for rule in _BREAKS
            )
            cut = next((found[-1] for found in breaks if found), reach)
            yield start, start + len(text[start:cut].rstrip())
            start = statement.end - len(text[cut : statement.end].lstrip())
        yield start, statement.end
