"""Sums in decimal arithmetic. An expression is parsed and walked, never run."""

import ast
import decimal
import operator
import re
from collections.abc import Callable, Sequence
from decimal import Decimal

from notebound.errors import NoteboundError

MOST_NUMBERS = 300
_NUMBER = re.compile(r"(\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d*\.\d+|\d+)(\s?%(?!\s*[\d(]))?")
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "–": "-", "^": "**", "[": "(", "]": ")", "\n": " "})
_OPERATIONS: dict[type, Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_CONTEXT = decimal.Context(prec=60, Emax=59, Emin=-60)
_ALLOWED = "Give numbers such as 1,250.5 or 15% with + - * / ** abs() and brackets, and no words."


class BadExpression(NoteboundError):
    pass


class Expression:
    """`numbers` are as written and in order, with no sign. `percents` says which had a % after them."""

    def __init__(self, written: str) -> None:
        text = re.sub("[$€£¥₹]", "", written.translate(_SIGNS)).strip(" =")
        found = _NUMBER.findall(text)
        if len(found) > MOST_NUMBERS or len(text) > 40 * MOST_NUMBERS:
            raise BadExpression(f"An expression may have {MOST_NUMBERS} numbers. Work in parts.")
        self.numbers = [Decimal(digits.replace(",", "")) for digits, _ in found]
        self.percents = [bool(percent) for _, percent in found]
        places = iter(range(len(found)))
        try:
            self._tree = ast.parse(_NUMBER.sub(lambda _: f" {next(places)} ", text).strip(), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise BadExpression(f"That is no arithmetic. {_ALLOWED}") from error

    def factors(self) -> set[int]:
        """The places of the numbers that only multiply, divide or raise another."""
        products = (n for n in ast.walk(self._tree) if isinstance(n, ast.BinOp))
        sides = (s for n in products if not isinstance(n.op, ast.Add | ast.Sub) for s in (n.left, n.right))
        return {side.value for side in sides if isinstance(side, ast.Constant) and type(side.value) is int}

    def value(self, numbers: Sequence[Decimal] | None = None) -> Decimal:
        """To 40 digits. `numbers` take the place of its own."""
        if numbers is None:
            numbers = [
                n / 100 if percent else n for n, percent in zip(self.numbers, self.percents, strict=True)
            ]
        try:
            with decimal.localcontext(_CONTEXT):
                result = _value(self._tree, numbers)
        except (ZeroDivisionError, decimal.InvalidOperation) as error:
            raise BadExpression("It has no value: it divides by zero, or takes a negative root.") from error
        except (decimal.Overflow, RecursionError) as error:
            raise BadExpression("It is too large: a result may have 60 digits.") from error
        if not result.is_finite():
            raise BadExpression("It has no value: it divides by zero.")
        return result.normalize(decimal.Context(prec=40)) if result else Decimal(0)


def written(value: Decimal) -> str:
    """With thousands apart. A fraction that does not end is cut to six places that count."""
    places = -int(value.as_tuple().exponent)
    if places > 12:
        return f"{value:,.{max(6, 5 - value.adjusted())}f}"
    return f"{value:,f}"


def _value(node: ast.expr, numbers: Sequence[Decimal]) -> Decimal:
    match node:
        case ast.Constant(value=int(place)) if not isinstance(place, bool):
            return +numbers[place]
        case ast.BinOp(left, op, right) if type(op) in _OPERATIONS:
            return _OPERATIONS[type(op)](_value(left, numbers), _value(right, numbers))
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand, numbers)
        case ast.UnaryOp(ast.UAdd(), operand):
            return _value(operand, numbers)
        case ast.Call(ast.Name("abs"), [operand], []):
            return abs(_value(operand, numbers))
    raise BadExpression(f"That is more than arithmetic. {_ALLOWED}")
