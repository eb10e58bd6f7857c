"""Works a calculation out again from the quoted figures that it used, with their scales."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, permutations, product

from notebound.documents.tables.amounts import Amount, Reading, plain_amount, rounds_to
from notebound.documents.tables.arithmetic import BadExpression, Expression, written
from notebound.documents.text.periods import years_in
from notebound.documents.text.quantities import quantities
from notebound.evidence.checks.claims import Grounds, Quoted
from notebound.evidence.values import Sum

_COMMON_FACTORS = {*range(1, 13), 24, 52, 60, 100, 360, 365}
_MOST_READINGS = 200
_MOST_CELLS = 12


@dataclass(frozen=True)
class Worked:
    expression: str
    value: Decimal
    readings: tuple[Reading, ...]
    """Empty where it used a number that is neither quoted nor given in the question."""
    operands: tuple[tuple[tuple[Amount, str], ...], ...]
    """For each quoted number, the figures that it may be, each with the id of its note."""
    unquoted: tuple[Decimal, ...] = ()
    earlier: tuple["Worked", ...] = ()
    """The calculations whose results it used."""

    @property
    def steps(self) -> tuple["Worked", ...]:
        return *self.earlier, self

    @property
    def amounts(self) -> list[Amount]:
        return [amount for operand in self.operands for amount, _ in operand]

    @property
    def shown(self) -> Sum:
        ids = dict.fromkeys(operand[0][1] for operand in self.operands if operand[0][1])
        return Sum(self.expression, written(self.value), tuple(ids))


def calculated(grounds: Grounds, quotes: Sequence[Quoted]) -> list[Worked]:
    """The model's calculations, latest first. One may use the result of another."""
    if not grounds.calculated:
        return []
    figures = [(amount, quoted.citation.id) for quoted in quotes for amount in quoted.amounts]
    figures += [(plain_amount(quantity), "") for quantity in quantities(grounds.told)]
    done: list[Worked] = []
    for expression in grounds.calculated:
        with suppress(BadExpression):
            done.insert(0, _worked(expression, figures, done))
    return done


def over_rows(grounds: Grounds, quotes: Sequence[Quoted]) -> Iterator[Worked]:
    """What code worked out over the rows of a list, for a claim that cites that list."""
    for each in grounds.row_sums:
        notes = [quoted.citation.id for quoted in quotes if quoted.citation.source == each.source]
        for figure in quantities(each.value)[: bool(notes)]:
            amount, size = plain_amount(figure), figure.values[0]
            value = -size if figure.sign else size
            yield Worked(each.expression, value, tuple(amount.readings), (((amount, notes[0]),),))


def changes(quotes: Sequence[Quoted]) -> Iterator[Worked]:
    """The change between two years of a quoted row, which code works out even if the model did not."""
    for quoted in quotes:
        dated = [amount for amount in quoted.amounts if len(amount.years) == 1]
        for new, old in permutations(dated[:_MOST_CELLS], 2):
            if new.series == old.series and max(new.years) > max(old.years):
                figures = [(new, quoted.citation.id), (old, quoted.citation.id)]
                a, b = (amount.operand for amount in (new, old))
                for expression in (f"{a} - {b}", f"({a} - {b}) / {b} * 100"):
                    with suppress(BadExpression):
                        yield _worked(expression, figures, [])


def _worked(text: str, figures: list[tuple[Amount, str]], earlier: list[Worked]) -> Worked:
    expression = Expression(text)
    value, factors = expression.value(), expression.factors()
    operands: list[tuple[tuple[Amount, str], ...]] = []
    steps: list[Worked] = []
    choices: list[list[tuple[Reading, bool]]] = []
    """Each number's possible sizes, and whether it is then a quoted amount."""
    years = _years_counted(expression, figures)
    for place, number in enumerate(expression.numbers):
        if number in years:
            choices.append([(Reading(number), False)])
            continue
        own = tuple(figure for figure in figures if _is_written_as(figure[0], number))
        prior = next((w for w in earlier if w.readings and rounds_to(abs(w.value), number)), None)
        readings = [reading for amount, _ in own for reading in amount.readings]
        constants = _as_constant(number, place in factors, len(expression.numbers))
        if own and not constants:
            operands.append(own)
        elif prior and not constants:
            readings, operands = list(prior.readings), [*operands, *prior.operands]
            steps += [step for step in prior.steps if not any(step is known for known in steps)]
        choices.append(
            [*((Reading(c), False) for c in constants), *((r, True) for r in dict.fromkeys(readings))]
        )
        if own and constants and place not in factors:
            operands.append(own)
    unquoted = tuple(number for number, sizes in zip(expression.numbers, choices, strict=True) if not sizes)
    if not operands:
        operands = [
            (figure,) for figure in figures for n in expression.numbers if _is_written_as(figure[0], n)
        ]
    if unquoted or not any(note for operand in operands for _, note in operand):
        return Worked(text, value, (), (), unquoted or tuple(expression.numbers))
    results = tuple(dict.fromkeys(_results(expression, choices)))
    return Worked(text, value, results, tuple(dict.fromkeys(operands)), earlier=tuple(steps))


def _years_counted(expression: Expression, figures: list[tuple[Amount, str]]) -> set[Decimal]:
    """In "/ (2024 - 2021)" the years of the figures, or of the question, give a count and are no amounts."""
    known = {year for a, note in figures for year in (a.years if note else years_in(a.quantity.text))}
    quoted = {value for amount, note in figures if note for value in amount.quantity.values}
    years = {number for number in expression.numbers if number in known and number not in quoted}
    return years if len(years) > 1 else set()


def _is_written_as(amount: Amount, number: Decimal) -> bool:
    """As it stands, or in another scale: 4.2 billion as 4200, and 15% as 0.15."""
    sizes = (
        r.size.scaleb(-power)
        for r in amount.readings
        for power in (0, 3, 6, 9)
        if power < r.size.adjusted() + 2
    )
    return (
        number in amount.quantity.values or number in sizes or any(r.size == number for r in amount.readings)
    )


def _as_constant(number: Decimal, is_a_factor: bool, count: int) -> list[Decimal]:
    """A factor of 100 makes a percentage and one of 1,000 changes the scale: neither changes the size."""
    if number == 100:
        return [Decimal(1), number]
    if number == 1 or (is_a_factor and number in (10**3, 10**6, 10**9)):
        return [Decimal(1)]
    return [number] if is_a_factor and (number in _COMMON_FACTORS or number == count - 1) else []


def _results(expression: Expression, choices: list[list[tuple[Reading, bool]]]) -> Iterator[Reading]:
    """Numbers whose scale is uncertain in the same way, as those of one table are, are read alike."""
    kinds = [
        tuple((r.size.adjusted() - sizes[-1][0].size.adjusted(), r.percent, q) for r, q in sizes)
        for sizes in choices
    ]
    distinct = list(dict.fromkeys(kinds))
    for picks in islice(product(*(range(len(kind)) for kind in distinct)), _MOST_READINGS):
        way = [sizes[picks[distinct.index(kind)]] for sizes, kind in zip(choices, kinds, strict=True)]
        amounts = [reading for reading, is_quoted in way if is_quoted]
        with suppress(BadExpression):
            size = abs(expression.value([reading.size for reading, _ in way]))
            # What stays the same when every amount doubles is a ratio, and may be given as a percentage.
            doubled = [r.size * (2 if is_quoted and not r.percent else 1) for r, is_quoted in way]
            is_a_ratio = abs(abs(expression.value(doubled)) - size) <= size.scaleb(-20)
            scales = [r.size for r, is_quoted in way if not is_quoted]
            if amounts and is_a_ratio and 100 not in scales:
                yield Reading(size, percent=True)
            if amounts:
                yield Reading(size)
