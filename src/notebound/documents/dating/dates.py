"""The date of a document, and of any place in it."""

import re
from collections import OrderedDict
from functools import cached_property
from threading import Lock

from notebound.documents.dating.cells import DATE_HEADER, Days
from notebound.documents.dating.file_names import date_in_name
from notebound.documents.dating.period import Period
from notebound.documents.text.document import Document, Table
from notebound.documents.text.periods import find_dates

_A_RECORD = re.compile(
    r"(?i)\b(?:minutes|meeting|mtg|stand-?up|journal|diary|log|newsletter|bulletin|protokoll"
    r"|(?:status|weekly|monthly|daily|progress) (?:report|update|notes?))\b"
)
_A_FILING = re.compile(r"\bForm \w{1,2}-\w")
_FIRST_LINES = 150
_REMEMBERED = 4


class Dates:
    def __init__(self, source: str, document: Document) -> None:
        self.source, self.document, self.entries = source, document, document.entries
        self._columns: dict[int, tuple[int, Days] | None] = {}

    @cached_property
    def own(self) -> str:
        """What its text or its properties say, unless the name says more, or its title sides with that."""
        stated, named = self.document.date, date_in_name(self.source)
        if not stated and self.document.reference and self.document.reference.year:
            return str(self.document.reference.year)
        if self.entries and self.entries[0].subject is None:
            return max(entry.date for entry in self.entries)
        is_seconded = named in (date.iso for date in find_dates(self.document.title))
        return named if named and (len(named) > len(stated) or is_seconded) else stated

    @property
    def all(self) -> tuple[str, ...]:
        """Every date that it goes by: its own, if only an empty one, and then its name's and its parts'."""
        others = {entry.date for entry in self.entries if entry.quoted_by is None} | self._both
        for column in filter(None, map(self._column, self.document.tables)):
            others.update(column[1].of.values())
        others -= {"", self.own}
        return (self.own, *sorted(others)) if self.own or others else ()

    @property
    def is_record(self) -> bool:
        """Whether it tells how things stood on a day, as mail and minutes do and a contract does not."""
        document = self.document
        if self.entries:
            return True
        if (
            document.parties
            or document.reference
            or _A_FILING.search(document.title)
            or len(self.own) < len("2024-12")
        ):
            return False
        labels = f"{self.source.replace('_', ' ')} {document.title} {document.text[:_FIRST_LINES]}"
        return len(date_in_name(self.source)) > len("2024") or bool(_A_RECORD.search(labels))

    def at(self, offset: int) -> str:
        """That of the message, the log's day or the sheet's row, or else the document's."""
        table = self.document.table_at(offset)
        if table and (column := self._column(table)) and (row := self.document.row_at(offset)):
            index, days = column
            if day := next((days.of.get(cell.text) for cell in row.cells[index : index + 1]), ""):
                return day
        entry = self.document.entry_at(offset)
        return entry.date if entry and (entry.date or entry.quoted_by is not None) else self.own

    def is_in(self, period: Period, offset: int) -> bool:
        """Where the text and the name differ, either date will do."""
        date = self.at(offset)
        return period.holds(date) or (date == self.own and any(map(period.holds, self._both)))

    @cached_property
    def _both(self) -> set[str]:
        named, stated = date_in_name(self.source), self.document.date
        return {named, stated} if len(named) == len(stated) > len("2024") and not self.entries else set()

    def _column(self, table: Table) -> tuple[int, Days] | None:
        if table.start not in self._columns:
            dated = (at for at, header in enumerate(table.columns) if DATE_HEADER.fullmatch(header))
            index = next(dated, None) if table.rows else None
            self._columns[table.start] = (
                None if index is None else (index, Days(self.document.column(table, index)))
            )
        return self._columns[table.start]


_recent: OrderedDict[tuple[str, str], Dates] = OrderedDict()
_lock = Lock()


def dates_of(source: str, document: Document) -> Dates:
    """The last few are remembered, since a mailbox or a sheet is asked for the date of many places."""
    key = source, document.text
    with _lock:
        if key not in _recent or not _is_the_same(_recent[key].document, document):
            _recent[key] = Dates(source, document)
        _recent.move_to_end(key)
        if len(_recent) > _REMEMBERED:
            _recent.popitem(last=False)
        return _recent[key]


def date_on_line(source: str, document: Document, line: int) -> str | None:
    dates = dates_of(source, document)
    if not (dates.entries or document.tables):
        return dates.own or None
    rest = document.text.split("\n", line - 1)[-1]
    return dates.at(len(document.text) - len(rest)) or None


def beside(source: str, date: str | None) -> str:
    """To follow a place: ", dated 2024-12-10". Empty where the source's name shows that."""
    return f", dated {date}" if date and date not in source else ""


def _is_the_same(one: Document, other: Document) -> bool:
    return one is other or one == other
