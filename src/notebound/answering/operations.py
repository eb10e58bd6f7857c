"""Which arithmetic a question asks for, and the sum that answers it. This module loads quickly."""

import re

from msgspec import Struct

_CHANGE = r"(?:chang(?:e|ed)|increased?|decreased?|growth|gr[oe]w|rise|fall|declined?|difference)"
_PERCENT = r"(?:percent(?:age)?|per cent|%)"
_OPERATIONS = {
    "growth": rf"{_PERCENT}\)? (?:of )?{_CHANGE}|growth rate|rate of growth"
    rf"|by what {_PERCENT}|{_CHANGE} in {_PERCENT} terms",
    "share": rf"\bproportion\b|\bas a (?:{_PERCENT}|share) of"
    rf"|\bwhat (?:is the |was the )?(?:{_PERCENT}|share) of",
    "ratio": r"\bthe ratio (?:of|between)\b",
    "change": rf"\b(?:what|how much|how many)\b.*?\b(?:the (?:\w+ )?{_CHANGE}|did\b.*\b{_CHANGE})\b",
    "average": r"\bthe (?:\w+'s |\d-year )?(?:average|mean)\b|\bon average\b",
    "total": r"\b(?:the sum|combined|together|in total)\b|\btotal (?:of|for|over)\b(?=.*\d{4}.*\d{4})",
}
_NOT_PLAIN = (
    r"(?i)\b(?:why|reasons?|caus\w+|dr[io]ve\w*|led|attributed to|which|if"
    r"|excluding|without|compound|CAGR|annuali[sz]ed)\b"
)


class Rows(Struct, frozen=True):
    count: int
    """Of those that the result rests on."""
    figures: list[tuple[str, str, str]]
    """The result, or each group's: its name, its working and its value."""
    remarks: list[str] = []


class TableSum(Struct, frozen=True):
    source: str
    rows: list[tuple[int, int]]
    """Where each starts and ends."""
    expression: str
    subject: str
    """What was worked out, in the table's words."""
    value: str
    doubt: str = ""
    """Why it may not be the sum that was asked for."""
    of_rows: Rows | None = None
    """Where code went through a list's rows. `expression` is then for people to read."""


def operation_of(question: str) -> str:
    """Empty where the question asks for no plain arithmetic."""
    if re.search(_NOT_PLAIN, question):
        return ""
    return next((name for name, cue in _OPERATIONS.items() if re.search(cue, question, re.IGNORECASE)), "")
