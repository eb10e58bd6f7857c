"""A total, a count, an average or an extreme over the rows of a table, however long it is."""

import re
from decimal import Decimal, InvalidOperation
from typing import Literal

from notebound.answering.decide.lists import Tallied, as_a_tally
from notebound.answering.rows.answer import FEWEST_ROWS
from notebound.documents.library import Document, Library
from notebound.documents.tables.columns import key_of
from notebound.documents.tables.lists import RowList, lists_in
from notebound.documents.tables.tallies import COMPARISONS, Condition, Grouping, Operation, Question, tally
from notebound.tools.builtin.hits import as_hits
from notebound.tools.builtin.paths import open_document, period_in_force
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output, ToolFailure

_CONDITION = re.compile(r"(.+?) ?(>=|<=|!=|==?|>|<) ?(.*)")
_MOST_NAMED = 12


def has_lists(library: Library) -> bool:
    return any(entry.rows >= FEWEST_ROWS for entry in library.entries().values())


def tally_rows(
    run_context: RunContext,
    path: str,
    operation: Operation,
    column: str = "",
    where: tuple[str, ...] = (),
    by: str = "",
    after: str = "",
    before: str = "",
    *,
    table: int = 0,
    decimal: Literal["", ".", ","] = "",
) -> Output:
    """Work over a table's rows, less subtotals. where: like "Payee=Acme", "Amount>100". by: a column."""
    source, document = open_document(run_context, path)
    if not column and operation != "count":
        raise ToolFailure(f"Give the column whose {operation} you want.")
    parsed = [_parsed(each) for each in where]
    rows = _list(document, [*filter(None, [column]), *(name for name, _, _ in parsed)], table)
    period = period_in_force(run_context.resources, after, before)
    grouping = _grouping(rows, by)
    needs_days = bool(after or before) or isinstance(grouping, str)
    if needs_days and not rows.dated:
        raise ToolFailure(f"No column holds dates. The columns are: {', '.join(rows.columns)[:400]}.")
    dated = rows.dated[0] if rows.dated and (period or needs_days) else None
    own = rows.column(column) if column else None
    result = tally(
        rows, Question(operation, own, _conditions(rows, parsed), period, dated, grouping, decimal)
    )
    return as_hits(
        run_context, as_a_tally(Tallied(source, rows, result, result.whole.value if result.whole else ""))
    )


def _parsed(condition: str) -> tuple[str, str, str]:
    if not (found := _CONDITION.fullmatch(condition.strip())):
        raise ToolFailure(
            f"{condition!r} is no condition. Write a column, one of = != > >= < <=, and a value."
        )
    return found[1].strip("\"' "), found[2].replace("==", "="), found[3].strip("\"' ")


def _conditions(rows: RowList, parsed: list[tuple[str, str, str]]) -> tuple[Condition, ...]:
    """Several values for one column are a choice."""
    values: dict[tuple[int, str], list[str]] = {}
    compared = []
    for name, sign, value in parsed:
        column = rows.column(name)
        if sign in COMPARISONS:
            compared.append(Condition(column, sign, (_number(value),)))
            continue
        cells = dict.fromkeys(rows.cells(column))
        if key_of(value) not in map(key_of, cells):
            near = sorted(cells, key=lambda cell: key_of(value)[:4] not in key_of(cell))[:_MOST_NAMED]
            raise ToolFailure(
                f"No row has {value!r} as its {name}. Some that it has: {', '.join(near)[:400]}."
            )
        values.setdefault((column, sign), []).append(value)
    return (*(Condition(*key, tuple(each)) for key, each in values.items()), *compared)


def _number(text: str) -> str:
    try:
        if (number := Decimal(re.sub(r"[$€£]|,(?=\d{3})", "", text))).is_finite():
            return str(number)
    except InvalidOperation:
        pass
    raise ToolFailure(f"{text!r} is no number, such as 1250.5. For dates, give after and before.")


def _grouping(rows: RowList, by: str) -> Grouping | None:
    if by.lower() in ("month", "year") and key_of(by) not in map(key_of, rows.columns):
        return "month" if by.lower() == "month" else "year"
    return rows.column(by) if by else None


def _list(document: Document, names: list[str], number: int) -> RowList:
    """The only one with these columns, or the one with that number."""
    every = dict(enumerate(lists_in(document), 1))
    fitting = {
        at: rows for at, rows in every.items() if set(map(key_of, rows.columns)) >= set(map(key_of, names))
    }
    if number in fitting or (len(fitting) == 1 and not number):
        return fitting[number] if number else fitting.popitem()[1]
    if not every:
        raise ToolFailure("No table with headers was found there. Read it, and use calculate.")
    fault = "Give one of these numbers as table=N." if fitting else "No table has all those columns."
    listed = (
        f"{at}. {rows.where(0) if len(rows) else ''}: {' | '.join(rows.columns)[:300]}"
        for at, rows in (fitting or every).items()
    )
    raise ToolFailure("\n".join([fault, *list(listed)[: 2 * _MOST_NAMED]]))
