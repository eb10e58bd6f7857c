"""Tells a clause's number from a figure that opens a line, as "1.5" opens "1.5 GB is the limit"."""

from collections.abc import Sequence

from notebound.documents.readers.numerals import numeral

_ROMAN = {numeral(number, "i"): number for number in range(1, 60)}
_REACH = 40
"""How many other labels may stand between two of a series."""
_Value = tuple[str, tuple[int, ...]]


def in_a_series(labels: Sequence[str]) -> list[bool]:
    """Whether each follows an earlier one, is followed by a later one, or starts a list."""
    values = [_values(label) for label in labels]
    found = [any(number == (1,) for _, number in each) for each in values]
    for at, later in enumerate(values):
        for before in range(at - 1, max(at - _REACH, 0) - 1, -1):
            if any(_follows(one, other) for one in values[before] for other in later):
                found[before] = found[at] = True
                break
    return found


def are_neighbours(first: str, second: str) -> bool:
    return any(_follows(one, other) for one in _values(first) for other in _values(second))


def _values(label: str) -> list[_Value]:
    label = label.strip("()").lower()
    if label[:1].isdigit():
        return [("1", tuple(map(int, label.removesuffix(".0").split("."))))]
    letters: list[_Value] = [("a", (ord(label) - ord("a") + 1,))] if len(label) == 1 else []
    return [*letters, ("i", (_ROMAN[label],))] if label in _ROMAN else letters


def _follows(earlier: _Value, later: _Value) -> bool:
    """As 2.2, 2.1.1, 3 and 3.1 follow 2.1."""
    (kind, before), (later_kind, number) = earlier, later
    shared = next(
        (at for at, pair in enumerate(zip(before, number, strict=False)) if pair[0] != pair[1]), None
    )
    if kind != later_kind or before == number:
        return False
    if shared is None:
        return set(number[len(before) :]) == {1}
    return number[shared] == before[shared] + 1 and set(number[shared + 1 :]) <= {1}
