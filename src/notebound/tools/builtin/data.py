"""`json_parse` and `compute_stats`: exact work on data, which a model would do badly by eye."""

import json
import statistics
from dataclasses import dataclass
from decimal import Decimal, localcontext
from typing import Annotated, Any, Literal

from pydantic import Field

from notebound.documents.library import Document, Unreadable
from notebound.documents.readers.encoding import decode
from notebound.documents.tables.columns import ColumnCell, column_cells
from notebound.documents.tables.numbers import read_numbers
from notebound.tools.adapters.functions import function_tool
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output, ToolFailure

_Finite = Annotated[float, Field(allow_inf_nan=False)]
_DIGITS = 200
"""Decimal's own 28 would silently round a long figure."""


@dataclass(frozen=True)
class _Number:
    """As it was written. A float would turn 1.10 into 1.1, and the result may be quoted."""

    text: str


_loads = json.JSONDecoder(parse_float=_Number, parse_int=_Number).decode


def _json_parse(run_context: RunContext, source: str = "", text: str = "", pointer: str = "") -> Output:
    """Parse JSON from a source (a path or tool name) or text. pointer picks a part, like /items/0/name."""
    if bool(source) == bool(text):
        raise ToolFailure("Give either source or text.")
    literal = _is_literal(run_context, source)
    if source:
        text = source if literal else _as_written(run_context, source)
    try:
        value = _pick(_parsed(text.removeprefix("\ufeff")), pointer)
        bare = bool(value) and isinstance(value, str)
        form = {"literal": literal, "string": bare}
        return Output(value if bare else _as_json(value), form, quotable=bool(source) and not literal)
    except json.JSONDecodeError as error:
        raise ToolFailure(f"That is not JSON: {error}.") from error
    except RecursionError as error:
        raise ToolFailure("That JSON is nested too deeply.") from error


def _compute_stats(
    run_context: RunContext,
    numbers: tuple[_Finite, ...] = (),
    path: str = "",
    column: str = "",
    tables: tuple[int, ...] = (),
    decimal: Literal["", ".", ","] = "",
) -> Output:
    """Count, sum, mean, median, min, max and deviation of numbers, or of a column in a document's table."""
    if bool(numbers) == bool(path):
        raise ToolFailure("Give either numbers, or path and column.")
    if numbers:
        figures = _figures([Decimal(repr(number)) for number in numbers])
        return Output(_summary(figures), figures, quotable=False)
    name, document = _open(run_context, path)
    cells = column_cells(document, column, list(tables))
    body = [cell for cell in cells if cell.text and not cell.is_total]
    read = read_numbers([cell.text for cell in body], decimal)
    others = [cell for cell, value in zip(body, read.values, strict=True) if value is None]
    if len(others) == len(body):
        raise ToolFailure(
            f"The column {column!r} holds no numbers. {_named('Left out as not numbers', others)}".strip()
        )
    counted = [(cell, value) for cell, value in zip(body, read.values, strict=True) if value is not None]
    figures = _figures([value for _, value in counted])
    lines = [
        f"{name}, column {column}: {_summary(figures)}",
        _named("Counted, but may be totals", _possible_totals(counted)),
        read.remark,
        _named("Left out as totals", [cell for cell in cells if cell.text and cell.is_total]),
        _named("Left out as not numbers", others),
        _named("Left out as empty", [cell for cell in cells if not cell.text]),
    ]
    return Output("\n".join(filter(None, lines)), figures)


def _possible_totals(counted: list[tuple[ColumnCell, Decimal]]) -> list[ColumnCell]:
    """Those with such a label, and a last one that is the sum of the others."""
    *above, (last, figure) = counted
    adds_up = len(above) > 1 and figure != 0 and figure == sum(value for _, value in above)
    return [cell for cell, _ in counted if cell.may_be_total or (adds_up and cell is last)]


def _open(run_context: RunContext, source: str) -> tuple[str, Document]:
    try:
        return next(run_context.resources.sources.candidates(source))
    except Unreadable as reason:
        raise ToolFailure(f"{source} cannot be read: {reason}. list_files names the documents.") from reason


def _is_literal(run_context: RunContext, source: str) -> bool:
    """JSON itself, given in place of a source's name."""
    return source.lstrip().startswith(("{", "[", '"')) and source not in run_context.resources.library.files()


def _as_written(run_context: RunContext, source: str) -> str:
    """The text that is searched has its escapes spelt out, so it is no longer JSON."""
    resources = run_context.resources
    name, document = _open(run_context, source)
    if name in resources.library.files():
        return decode(resources.library.path(name).read_bytes())
    snapshot = resources.sources.snapshot(name)
    return snapshot.json if snapshot and snapshot.json else document.text


def _parsed(text: str) -> Any:
    """One value or, for JSON Lines, the list of them."""
    try:
        return _loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
        return [_line(number, line) for number, line in enumerate(text.split("\n")) if line.strip()]


def _line(number: int, line: str) -> Any:
    try:
        return _loads(line)
    except json.JSONDecodeError as error:
        raise json.JSONDecodeError(error.msg, "\n" * number + line, number + error.pos) from None


def _pick(value: Any, pointer: str) -> Any:
    """Follows a JSON pointer (RFC 6901)."""
    for step in pointer.removeprefix("/").split("/") if pointer.strip("/") else ():
        key = step.replace("~1", "/").replace("~0", "~")
        if isinstance(value, dict):
            if key not in value:
                raise ToolFailure(f"There is no {key!r} there. The keys are: {', '.join(list(value)[:50])}.")
            value = value[key]
        elif isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        else:
            found = f"a list of {len(value)}, counted from 0" if isinstance(value, list) else "a single value"
            raise ToolFailure(f"There is no {key!r} there: it is {found}.")
    return value


def _as_json(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_as_json(key)}: {_as_json(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_as_json, value))}]"
    return value.text if isinstance(value, _Number) else json.dumps(value, ensure_ascii=False)


def _figures(values: list[Decimal]) -> dict[str, str]:
    with localcontext(prec=_DIGITS):
        figures = {
            "count": Decimal(len(values)),
            "sum": sum(values, Decimal()),
            "mean": _rounded(statistics.mean(values)),
            "median": statistics.median(values),
            "min": min(values),
            "max": max(values),
        }
        if len(values) > 1:
            figures["sample standard deviation"] = _rounded(statistics.stdev(values))
        return {name: f"{figure.normalize():f}" for name, figure in figures.items()}


def _summary(figures: dict[str, str]) -> str:
    return ", ".join(f"{name} {figure}" for name, figure in figures.items())


def _rounded(value: Decimal) -> Decimal:
    """To six significant digits, and never to fewer than four decimals."""
    return Decimal(f"{value:.{max(4, 5 - value.adjusted())}f}")


def _named(what: str, cells: list[ColumnCell]) -> str:
    shown = ", ".join(f"{cell.where} ({cell.text[:40]})" if cell.text else cell.where for cell in cells[:5])
    return f"{what} ({len(cells)}): {shown}{', ...' * (len(cells) > 5)}." if cells else ""


json_parse = function_tool(_json_parse, name="json_parse", read_only=True)
compute_stats = function_tool(_compute_stats, name="compute_stats", read_only=True)
