"""`json_parse` and `compute_stats`: exact work on data, which a model would do badly by eye."""

import json
import statistics
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import Field

from notebound.library import Document, Unreadable
from notebound.library.readers.encoding import decode
from notebound.tools.cells import read_numbers
from notebound.tools.columns import Cell, column_cells
from notebound.tools.functions import function_tool
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output, ToolFailure

_Finite = Annotated[float, Field(allow_inf_nan=False)]


def _json_parse(run_context: RunContext, source: str = "", text: str = "", pointer: str = "") -> Output:
    """Parse JSON from a source (a path or tool name) or text. pointer picks a part, like /items/0/name."""
    if bool(source) == bool(text):
        raise ToolFailure("Give either source or text.")
    if source:
        name, document = _open(run_context, source)
        text = document.text
        if name in run_context.resources.library.files():
            # The text that is searched has its escapes spelt out, so it is no longer JSON.
            text = decode(run_context.resources.library.path(name).read_bytes())
    value = _pick(_parsed(text.removeprefix("\ufeff")), pointer)
    return Output(value if value and isinstance(value, str) else _as_json(value), quotable=bool(source))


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
        return Output(_summary([Decimal(repr(number)) for number in numbers]), quotable=False)
    name, document = _open(run_context, path)
    cells = column_cells(document, column, list(tables))
    body = [cell for cell in cells if cell.text and not cell.is_total]
    read = read_numbers([cell.text for cell in body], decimal)
    others = [cell for cell, value in zip(body, read.values, strict=True) if value is None]
    if len(others) == len(body):
        raise ToolFailure(
            f"The column {column!r} holds no numbers. {_left_out('not numbers', others)}".strip()
        )
    lines = [
        f"{name}, column {column}: {_summary([value for value in read.values if value is not None])}",
        read.remark,
        _left_out("totals", [cell for cell in cells if cell.text and cell.is_total]),
        _left_out("not numbers", others),
        _left_out("empty", [cell for cell in cells if not cell.text]),
    ]
    return Output("\n".join(filter(None, lines)))


def _open(run_context: RunContext, source: str) -> tuple[str, Document]:
    try:
        return next(run_context.resources.sources.candidates(source))
    except Unreadable as reason:
        raise ToolFailure(f"{source} cannot be read: {reason}. list_files names the documents.") from reason


def _parsed(text: str) -> Any:
    """One value or, for JSON Lines, the list of them."""
    try:
        try:
            return json.loads(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            lines = enumerate(text.split("\n"))
            return [_line(number, line) for number, line in lines if line.strip()]
    except json.JSONDecodeError as error:
        raise ToolFailure(f"That is not JSON: {error}.") from error
    except RecursionError as error:
        raise ToolFailure("That JSON is nested too deeply.") from error


def _line(number: int, line: str) -> Any:
    try:
        return json.loads(line)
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
    return json.dumps(value, ensure_ascii=False)


def _summary(values: list[Decimal]) -> str:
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
    return ", ".join(f"{name} {figure.normalize():f}" for name, figure in figures.items())


def _rounded(value: Decimal) -> Decimal:
    """To six significant digits, and never to fewer than four decimals."""
    return Decimal(f"{value:.{max(4, 5 - value.adjusted())}f}")


def _left_out(reason: str, cells: list[Cell]) -> str:
    shown = ", ".join(f"{cell.where} ({cell.text[:40]})" if cell.text else cell.where for cell in cells[:5])
    return f"Left out as {reason} ({len(cells)}): {shown}{', ...' * (len(cells) > 5)}." if cells else ""


json_parse = function_tool(_json_parse, name="json_parse", read_only=True)
compute_stats = function_tool(_compute_stats, name="compute_stats", read_only=True)
