"""Writes a cell's number with what its Excel format adds: a currency, a unit, leading zeros, a date.

No digit is rounded away, so that sums stay right. A format that only groups or rounds is not applied.
"""

import operator
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from math import isfinite
from typing import NamedTuple

BUILT_IN = {9: "0%", 10: "0.00%", 46: "[h]:mm:ss"}
BUILT_IN |= dict.fromkeys((5, 6, 42), "$#,##0;($#,##0)") | dict.fromkeys((7, 8, 44), "$#,##0.00;($#,##0.00)")
BUILT_IN |= dict.fromkeys((*range(14, 18), 22, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd")
BUILT_IN |= dict.fromkeys((*range(18, 22), *range(32, 36), 45, 47), "h:mm:ss")

_TOKEN = re.compile(r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|e[+-]|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[([<>=]{1,2}) *(-?\d+\.?\d*)\]")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]", re.IGNORECASE)
_DIGITS = ("0", "#", "?")
_DAY = 86_400


class _Section(NamedTuple):
    """The format for positive numbers, say. `mask` runs from its first digit to its last."""

    before: str
    mask: tuple[str, ...]
    after: str
    power: int
    """Of ten: 2 for a percentage, -3 for thousands."""
    condition: Callable[[float], bool] | None


def plain(value: float) -> str:
    # Spreadsheets show 15 digits, which hides binary noise such as 0.30000000000000004.
    return f"{value + 0:.0f}" if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"


@lru_cache(maxsize=1024)
def formatter(code: str, *, from_1904: bool = False) -> Callable[[float], str]:
    tokens: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:255]):
        if token == ";":
            tokens.append([])
        else:
            tokens[-1].append(token)
    first = {token.lower() for token in tokens[0]}
    if any(map(_ELAPSED.fullmatch, first)):
        return _duration
    if first & set("dmyhs") and not first & {"#", "general"} and ("0" not in first or "s" in first):
        return lambda value: _moment(
            value, from_1904, is_time=not first & set("dy") and bool(first & set("hs"))
        )
    if first & {"e+", "e-", "@"} or {"/", "?"} <= first:
        return plain
    sections = [_section(section) for section in tokens[:3]]
    return (lambda value: _number(value, sections)) if any(map(_says_more, sections)) else plain


def _duration(days: float) -> str:
    minutes, seconds = divmod(round(abs(days) * _DAY), 60)
    return f"{'-' * (days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def _moment(days: float, from_1904: bool, *, is_time: bool) -> str:
    if not 0 <= days < 2_900_000:
        return plain(days)
    # Excel counts a 29 February 1900 that never was.
    start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 31 if days < 60 else 30)
    moment = start + timedelta(seconds=round(days * _DAY))
    if days < 1 and (is_time or days):
        return str(moment.time())
    return str(moment).removesuffix(" 00:00:00")


def _section(tokens: list[str]) -> _Section:
    tokens = ["#" if token.lower() == "general" else token for token in tokens]
    condition = next(filter(None, map(_condition, tokens)), None)
    digits = [index for index, token in enumerate(tokens) if token in _DIGITS]
    start, end = (digits[0], digits[-1] + 1) if digits else (len(tokens), len(tokens))
    start -= tokens[start - 1 : start] == ["."]
    after = [token for token in tokens[end:] if token not in (",", ".")]
    power = 2 * tokens.count("%") - 3 * tokens[end:].count(",")
    return _Section(_literal(tokens[:start]), tuple(tokens[start:end]), _literal(after), power, condition)


def _condition(token: str) -> Callable[[float], bool] | None:
    if not (found := _CONDITION.fullmatch(token)):
        return None
    return lambda value: _COMPARISONS.get(found[1], operator.ne)(value, float(found[2]))


def _literal(tokens: list[str] | tuple[str, ...]) -> str:
    text = ""
    for token in tokens:
        if token.startswith("[$"):
            text += token[2:-1].partition("-")[0]
        elif token[0] not in "[_*":
            text += token.strip('"') if token[0] == '"' else token[-1]
    return text


def _says_more(section: _Section) -> bool:
    whole = "".join(section.mask).partition(".")[0]
    around = (section.before + section.after).strip("()+- ")
    return bool(around or section.power or whole.count("0") > 1 or whole.strip("0#?,"))


def _number(value: float, sections: list[_Section]) -> str:
    if any(section.condition for section in sections):
        fitting = (one for one in sections if one.condition is None or one.condition(value))
        section = next(fitting, sections[-1])
    else:
        index = 1 if value < 0 else 2 if value == 0 else 0
        section = sections[index] if index < len(sections) else sections[0]
    if not section.mask and any(map(str.isalpha, section.before)):
        return section.before.strip()
    section = section if section.mask and section.mask[0] != "?" else sections[0]
    if not section.mask or not isfinite(value):
        return plain(value)
    text = f"{section.before}{_figures(abs(value), section)}{section.after}".strip()
    # A colour alone may mark a negative number.
    is_marked = section is not sections[0] and (
        set("-−(") & set(section.before) or section.after.endswith("-")
    )
    return f"-{text}" if value < 0 and not is_marked else text


def _figures(value: float, section: _Section) -> str:
    whole, _, decimals = f"{Decimal(f'{value:.15g}').scaleb(section.power).normalize():f}".partition(".")
    point = section.mask.index(".") if "." in section.mask else len(section.mask)
    mask = section.mask[:point]
    whole, decimals = whole.zfill(mask.count("0")), decimals.ljust(section.mask[point:].count("0"), "0")
    if "," in mask:
        whole = f"{int(whole):,}"
    elif not set(mask) <= set(_DIGITS):
        digits = list(whole)
        filled = [
            (digits or [""]).pop() if token in _DIGITS else _literal([token]) for token in reversed(mask)
        ]
        whole = "".join([*digits, *reversed(filled)]).lstrip(", ")
    return f"{whole}.{decimals}" if decimals else whole
