"""What an English question says about time, and the question without those words."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from notebound.answering.history.moments import Moment, find_moments
from notebound.answering.understand.request import Order
from notebound.documents.dating.period import Period

RECORDS = (
    r"(?:meeting|minutes|call|session|stand-?up|agm|e-?mail|mail|message|note|entry|memo|letter|newsletter)s?"
)
_A_RECORD = rf"(?:\w+ ){{0,2}}?{RECORDS}\b"
_OUR = r"(?:the |our |my )"
_RECORD_BEFORE = re.compile(
    rf"(?i)(?:\b(?P<link>\w+) )?\b(?:the|our|my) (?:(?P<pick>first|last|final) )?{_A_RECORD} "
    r"(?:(?:held |sent )?(?:of|on|in|from)|dated) (?:the )?$"
)
_RECORD_AFTER = re.compile(rf"(?i)(?:['’]s)? {_A_RECORD}")
_LINK = re.compile(rf"(?i)\b(?P<link>as of|as at|up to|prior to|\w+) {_OUR}?(?:\w+day,? (?:the )?)?$")
_PICKED = re.compile(
    rf"(?i)\b(?P<link>at|in|during|from|since|before) (?:the|our|my) "
    rf"(?P<pick>first|last|latest|previous|most recent) {_A_RECORD}"
)
_UP_TO = ("as of", "as at", "up to", "until", "till")
_LINKS = ("in", "on", "at", "during", "from", "since", "after", "before", "prior to", *_UP_TO)
_LATEST = re.compile(
    r"(?i),? ?\b(?:(?:right |as of )?now(?:adays)?|currently|at (?:the moment|present)|presently"
    r"|these days|still|(?<!non-)current(?! (?:assets?|liabilit\w+|ratio|account|portion|tax|maturit\w+))"
    r"|(?<!at the )latest|most recent(?:ly)?|newest)\b"
)
_FIRST = re.compile(
    r"(?i) ?\b(?:original(?:ly)?|initially|at first|earliest|for the first time"
    r"|(?<=was the )first(?! (?:quarter|half|year|month|aid|amendment))|first(?= \w+ed\b))\b"
)
_PAST = re.compile(
    r"(?i)\b(?:did|was|were|had)\b|^(?:who|what) (?:\w+ed|gave|took|made|led|ran|sent|wrote|said)\b"
)


class When(NamedTuple):
    rest: str
    """The question without the words that gave the period."""
    period: Period = Period()
    names_a_record: bool = False
    """As "at the June meeting" does. "In June" may instead be what the answer speaks of."""
    is_as_of: bool = False


def find_period(text: str, known: Sequence[str]) -> When:
    """`known` are the documents' dates, in order. Of two periods, neither counts unless it names a record."""
    moments = find_moments(text, known)
    for one, other in pairwise(moments):
        opening = re.search(r"(?i)\b(?:between|from) $", text[: one.start])
        if opening and re.fullmatch(r" (?:and|to|until|through) ", text[one.end : other.start]):
            return When(
                _without(text, opening.start(), other.end), Period(one.period.first, other.period.last)
            )
    found = [when for moment in moments if (when := _around(text, moment, known))]
    if not found and (picked := _PICKED.search(text)) and known:
        period = _picked(picked["pick"], Period(), known)
        found = [When(_without(text, *picked.span()), _linked(picked["link"], period), True)]
    found = [when for when in found if when.names_a_record] or found
    return found[0] if len(found) == 1 else When(text)


def find_order(text: str) -> tuple[Order, str]:
    """With the question without the words that say so."""
    cues: tuple[tuple[Order, re.Pattern[str]], ...] = (("first", _FIRST), ("latest", _LATEST))
    for order, cue in cues:
        if cue.search(text):
            return order, cue.sub("", text).lstrip(", ")
    return "" if _PAST.search(text) else "present", text


def _around(text: str, moment: Moment, known: Sequence[str]) -> When | None:
    """The phrase that the moment stands in, if it says when."""
    before, period, end = text[: moment.start], moment.period, moment.end
    if (record := _RECORD_BEFORE.search(before)) and (record["link"] or "").lower() in _LINKS:
        period = _picked(record["pick"], period, known) if record["pick"] else period
        return When(_without(text, record.start(), end), _linked(record["link"], period), True)
    opening = _LINK.search(before)
    link, start = (opening["link"].lower(), opening.start()) if opening else ("", moment.start)
    if (noun := _RECORD_AFTER.match(text, end)) and (
        noun[0][0] in "'’" or re.search(rf"(?i)\b{_OUR}$", before)
    ):
        if link in _LINKS:
            return When(_without(text, start, noun.end()), _linked(link, period), True)
        is_what_spoke = link in ("did", "does", "do", "attended", "chaired", "led", "missed")
        return When(_without(text, moment.start, end), period, True) if is_what_spoke else None
    if onwards := re.match(r" on(?=\W*$)| onwards?\b", text[end:]):
        link, end = "since", end + onwards.end()
    if link in _LINKS:
        return When(_without(text, start, end), _linked(link, period), is_as_of=link.startswith("as "))
    is_an_adverb = re.match(r"(?i)yesterday|last|this", text[moment.start :]) and link not in ("for", "of")
    return When(_without(text, moment.start, end), period) if is_an_adverb else None


def _linked(link: str, period: Period) -> Period:
    match link.lower():
        case "since":
            return Period(first=period.first)
        case "after":
            return period.later
        case "before" | "prior to":
            return period.earlier
    return Period(last=period.last) if link.lower() in _UP_TO else period


def _picked(pick: str, period: Period, known: Sequence[str]) -> Period:
    dates = [date for date in known if period.holds(date)]
    return Period.of(dates[0 if pick.lower() == "first" else -1]) if dates else period


def _without(text: str, start: int, end: int) -> str:
    return re.sub(r" (?=[,.?](?!\w))", "", " ".join(f"{text[:start]} {text[end:]}".split())).lstrip(", ")
