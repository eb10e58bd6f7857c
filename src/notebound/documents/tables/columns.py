"""Finding a column in the tables of a document."""

import re
import unicodedata
from dataclasses import dataclass

from msgspec.structs import replace

from notebound.documents.text.document import Document, Table
from notebound.errors import ToolFailure

_WORDS = "totals?|totale|sum|summe|gesamt|gesamtsumme|average|mean"
_TOTAL = re.compile(rf"(grand |sub-?)?({_WORDS}|合计|合計)( \(.*\))?:?")
_HINTS_AT_TOTAL = re.compile(rf"\b(sub)?({_WORDS}|overall|all)\b|[合总總小][计計]")


@dataclass(frozen=True)
class ColumnCell:
    text: str
    where: str
    label: str
    """The first cell of its row that is not empty."""

    @property
    def is_total(self) -> bool:
        return is_total(self.label)

    @property
    def may_be_total(self) -> bool:
        return hints_at_total(self.label)


def is_total(label: str) -> bool:
    return bool(_TOTAL.fullmatch(key_of(label)))


def hints_at_total(label: str) -> bool:
    """As "Total sales" does, but "Total Energies" too."""
    return bool(_HINTS_AT_TOTAL.search(key_of(label)))


def column_cells(document: Document, column: str, chosen: list[int]) -> list[ColumnCell]:
    """The cells under a header, in the only table that has it or in the `chosen` ones, counted from 1."""
    headed = (_with_headers(document, table, column) for table in document.tables)
    tables = dict(enumerate((table for table in headed if table.columns), 1))
    if not tables:
        raise ToolFailure("No table with headers was found there. Read the values, and give them as numbers.")
    having = [number for number, table in tables.items() if key_of(column) in _keys(table)]
    if not having or not set(chosen) <= set(having):
        raise ToolFailure(f"There is no column {column!r} there. {_overview(document, tables, list(tables))}")
    if len(having) > 1 and not chosen:
        raise ToolFailure(
            f"{len(having)} tables have that column. Give one or more of their numbers as tables=[...]. "
            + _overview(document, tables, having)
        )
    return [
        cell for number in sorted({*(chosen or having)}) for cell in _cells(document, tables[number], column)
    ]


def _with_headers(document: Document, table: Table, column: str) -> Table:
    """A reader cannot tell the header of a single column from a title. Its being asked for settles that."""
    for index, row in enumerate(() if table.columns else document.rows(table)):
        if len(row.cells) == 1 and key_of(row.label) == key_of(column):
            below = {"start": row.start, "rows": table.rows[index:], "cells": table.cells[index:]}
            return replace(table, **below, headers=row.label, columns=(row.label,), header_rows=1)
    return table


def _cells(document: Document, table: Table, column: str) -> list[ColumnCell]:
    keys = _keys(table)
    if keys.count(key_of(column)) > 1:
        raise ToolFailure(f"Two columns are called {column!r}. Read the values, and give them as numbers.")
    index = keys.index(key_of(column))
    cells = []
    for line, row in enumerate(document.rows(table), document.place(table.start).line):
        if row.is_header or [key_of(cell.text) for cell in row.cells] == keys:
            continue
        where = f"line {line}" if row.number is None else f"row {row.number}"
        if len(row.cells) > len(keys) or not row.cells:
            fault = "there are more cells than headers" if row.cells else "the cells cannot be told apart"
            raise ToolFailure(
                f"At {where} {fault}, so the column is uncertain: {document.text[row.start : row.end]}"
            )
        cells.append(ColumnCell(row.cells[index].text if index < len(row.cells) else "", where, row.label))
    return cells


def _keys(table: Table) -> list[str]:
    keys = [key_of(header) for header in table.columns]
    while keys and not keys[-1]:
        keys.pop()
    return keys


def key_of(text: str) -> str:
    """What two spellings of one header or one value have in common."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().strip(" *`").split())


def _overview(document: Document, tables: dict[int, Table], numbers: list[int]) -> str:
    return "The tables:" + "".join(
        f"\n{number}. {document.place(tables[number].start)}: {tables[number].headers[:400]}"
        for number in numbers[:30]
    )
