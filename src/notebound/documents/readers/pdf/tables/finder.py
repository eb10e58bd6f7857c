"""Cuts each page of a PDF into prose and tables."""

import pypdfium2 as pdfium

from notebound.documents.readers.pdf.glyphs import PageText
from notebound.documents.readers.pdf.lines import Box, Lines
from notebound.documents.readers.pdf.tables.blocks import Block
from notebound.documents.readers.pdf.tables.figures import Figures
from notebound.documents.readers.pdf.tables.grids import Grids


class Finder:
    """Takes the pages in order."""

    def __init__(self) -> None:
        self._figures, self._grids = Figures(), Grids()

    def split(
        self, characters: pdfium.PdfTextPage, lines: Lines, text: PageText
    ) -> tuple[list[Block], list[Box]]:
        """Also the lines that are in no table of figures."""
        figures = self._figures.find(lines, text)
        # Two figures to a row, with headers, leave no doubt. One may be the last cell of a row of words.
        sure = [table for table in figures if table.block.layout and len(table.block.layout.columns) > 2]
        rest = lines.all
        for table in sure:
            rest = [line for line in rest if not table.start <= line.start < table.end]
        grids = self._grids.find(characters, rest, text)
        grids = [grid for grid in grids if not any(t.start <= grid.start and grid.end <= t.end for t in sure)]
        figures = [t for t in figures if not any(t.start < grid.end and grid.start < t.end for grid in grids)]
        blocks, written = [], 0
        for start, end, block in sorted([*figures, *grids]):
            blocks += [Block(text.between(written, start)), block]
            written = end
        return [*blocks, Block(text.between(written, len(text.plain)))], rest
