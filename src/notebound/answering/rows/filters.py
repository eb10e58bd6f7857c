"""Which rows a question means: those with a value, those over or under a figure, and those of a period."""

import re
from collections.abc import Iterator

from notebound.answering.history.moments import find_moments
from notebound.answering.history.when import find_period
from notebound.answering.rows.unread import Unread
from notebound.documents.dating.period import Period
from notebound.documents.tables.columns import key_of
from notebound.documents.tables.lists import RowList
from notebound.documents.tables.tallies import Condition
from notebound.documents.text.languages import DEFAULT
from notebound.documents.text.periods import years_in
from notebound.documents.text.quantities import quantities
from notebound.documents.text.terms import analyse, holds, stop_terms

_NOT = r"(?:not|except|excluding|without|other than|apart from|besides)(?: (?:for|to|in|from|on|the))?"
_SIGNS = {
    ">=": "at least|no less than",
    "<=": "at most|no more than|up to",
    ">": "over|above|(?:more|greater|larger|higher|bigger) than|exceeding",
    "<": "under|below|(?:less|smaller|lower|fewer) than",
}
_LONGEST_VALUE = 80
_START = 3
_MOST_ALIKE = 5


def take_values(unread: Unread, rows: RowList, doubts: list[str], *, fewest: int) -> list[Condition]:
    """The cells that the question names, of `fewest` words or more, the longest first."""
    found: dict[tuple[int, str], list[str]] = {}
    named = sorted(_values_in(unread, rows), key=lambda each: -len(each[1]))
    for column, value in (each for each in named if len(analyse(each[1], DEFAULT)) >= fewest):
        for start, end in unread.places_of(value):
            headed = [
                at
                for at, own in named
                if key_of(own) == key_of(value) and _is_headed(unread, rows, at, start)
            ]
            is_slight = stop_terms(DEFAULT).issuperset(analyse(value, DEFAULT)) or value.isdigit()
            if column not in (headed or [column]) or (is_slight and not (headed or years_in(value))):
                continue
            others = {at for at, own in named if key_of(own) == key_of(value)} - {column}
            if others and not headed:
                doubts.append(f'"{value}" is in the column {rows.columns[min(others)]} too.')
            if first := found.get((column, "="), [""])[-1]:
                found[column, "="] += _between(unread, rows, column, (first, value), doubts)
            found.setdefault((column, _take_sign(unread, start, end)), []).append(value)
            break
    return merged([Condition(column, sign, tuple(values)) for (column, sign), values in found.items()])


def take_parts_of_values(
    unread: Unread, rows: RowList, words: list[str], doubts: list[str]
) -> list[Condition]:
    """ "Corran" for "Corran Fuels". Where that is several values, all count, and the reader is told."""
    found = []
    for word in words:
        terms, start = analyse(word, DEFAULT), word[:_START].casefold()
        fitting = {
            column: sorted({key_of(cell): cell for cell in sorted(values, reverse=True)}.values())
            for column in _labels(rows)
            if (
                values := [
                    cell
                    for cell in _live(rows, column)
                    if start in cell.casefold() and holds(cell, terms, DEFAULT)
                ]
            )
        }
        if len(fitting) == 1 and (span := next(unread.places_of(word), None)):
            ((column, values),) = fitting.items()
            if len(values) > 1 or word.islower():
                doubts.append(f'"{word}" was taken to mean any {rows.columns[column]} with that word in it.')
            found.append(Condition(column, _take_sign(unread, *span), tuple(values)))
    return found


def merged(conditions: list[Condition]) -> list[Condition]:
    """Two values of one column are a choice. After "except", both are left out."""
    found = []
    for column in dict.fromkeys(each.column for each in conditions):
        own = [each for each in conditions if each.column == column]
        sign = "=" if all(each.sign == "=" for each in own) else "!="
        found.append(Condition(column, sign, tuple(value for each in own for value in each.values)))
    return found


def take_comparisons(unread: Unread) -> Iterator[tuple[str, str, int]]:
    """Each with its sign, its figure and its place."""
    for figure in quantities(unread.text):
        for sign, words in _SIGNS.items():
            if (found := unread.follows(words, figure.start)) and len(figure.values) == 1:
                if not (figure.is_bare and years_in(figure.text) and sign != ">="):
                    unread.strike(found.start(), figure.end)
                    size = figure.values[0].scaleb(figure.power or 0) * (-1 if figure.sign == "-" else 1)
                    yield sign, f"{size:f}", found.start()
                break


def take_period(unread: Unread, rows: RowList, column: int, doubts: list[str]) -> Period:
    days = rows.days(column)
    known = sorted(set(days.of.values()) - {""})
    moments = find_moments(unread.text, known or ["2000"])
    period = find_period(unread.text, known or ["2000"]).period
    if len(moments) > 1 + bool(period and re.search(r"(?i)\b(?:between|from)\b", unread.text)) or not moments:
        return Period()
    for moment in moments:
        said = unread.text[moment.start : moment.end]
        alike = {day[:4] for day in known if day[5:7] == moment.period.first[5:7]}
        if len(alike) > 1 and not years_in(unread.text) and not re.match(r"(?i)the|last|this|yest", said):
            doubts.append(
                f"The rows are of several years. {said} was taken to be in {moment.period.first[:4]}."
            )
    for moment in moments:
        unread.strike(moment.start, moment.end)
    unread.take(r"since|after|before|between|until|till|up to|prior to|onwards?|as of")
    return period or moments[0].period


def _between(
    unread: Unread, rows: RowList, column: int, ends: tuple[str, str], doubts: list[str]
) -> list[str]:
    """The values that "from 2020 to 2024" names without saying them."""
    end = f"(?:{'|'.join(map(re.escape, ends))})"
    if not re.search(
        rf"(?i){end} ?(?:to|through|until|till|[-–]) ?{end}|between {end} and {end}", unread.whole
    ):
        return []
    if not all(map(str.isdecimal, ends)):
        doubts.append(f"Only {' and '.join(ends)} were counted, and nothing between them.")
        return []
    low, high = sorted(map(int, ends))
    return sorted(cell for cell in _live(rows, column) if cell.isdecimal() and low < int(cell) < high)


def _take_sign(unread: Unread, start: int, end: int) -> str:
    denial = unread.follows(_NOT, start)
    unread.strike(denial.start() if denial else start, end)
    return "!=" if denial else "="


def _is_headed(unread: Unread, rows: RowList, column: int, start: int) -> bool:
    name = re.escape(rows.columns[column])
    return bool(name and unread.follows(rf"{name}(?: is| of| =|:)?", start))


def _labels(rows: RowList) -> list[int]:
    return [at for at in range(len(rows.columns)) if at not in (*rows.dated, *rows.measures)]


def _live(rows: RowList, column: int) -> set[str]:
    """Its values, without those of the totals."""
    cells = rows.cells(column)
    return {cell for row, cell in enumerate(cells) if len(cell) < _LONGEST_VALUE and not rows.totals.get(row)}


def _values_in(unread: Unread, rows: RowList) -> Iterator[tuple[int, str]]:
    starts, said = (
        {word.text[:_START].casefold() for word in unread.words},
        set(analyse(unread.text, DEFAULT)),
    )
    for column in (at for at in range(len(rows.columns)) if at not in rows.dated):
        for cell in sorted(_live(rows, column)):
            is_near = (first := re.search(r"\w+(?:[-&.]\w+)*", cell)) and first[0][
                :_START
            ].casefold() in starts
            if (
                is_near
                and said.issuperset(analyse(cell, DEFAULT))
                and (column not in rows.measures or cell.isdigit())
            ):
                yield column, cell
