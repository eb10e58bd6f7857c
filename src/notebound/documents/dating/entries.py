"""The parts of one file that have dates of their own: messages, the mail that they quote, a log's days."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from itertools import groupby, pairwise

from msgspec.structs import replace

from notebound.documents.text.document import Document, Entry
from notebound.documents.text.periods import MONTH, YEAR, find_dates

_OPENING = 1500
_FIELD = r"(?:Subject|From|To|Cc|Bcc|Date|Sent|Von|An|Betreff|Gesendet|Datum)"
_HEADERS = re.compile(rf"(?m)^(?:[> ]*{_FIELD}: .*\n{{1,2}}){{3,7}}")
_SENDER = re.compile(r"(?m)^[> ]*(?:From|Von): ")
_SENT = re.compile(r"(?m)^[> ]*(?:Date|Sent|Gesendet|Datum): (.*)")
_SUBJECT = re.compile(r"(?m)^[> ]*(?:Subject|Betreff): (.*)")
_WROTE = re.compile(
    r"(?m)^[> ]*(?:On|Am|Le|El) (?=.{0,40}\d).{5,160}?(?:\n.{0,100}?)?\b(?:wrote|schrieb|a écrit|escribió)"
    r"[^\n:]{0,100}:[ \t]*\n"
)
_QUOTED_LINES = re.compile(r"(?m)(?:^>.*\n)+")
_WEEKDAY = r"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*\.?,? "
_OPENS_WITH_A_DATE = re.compile(
    rf"(?m)^[#*\[ -]{{0,8}}(?:(?:Version |v)?\d+(?:\.\d+)+\]?[ (–—-]+|(?:Meeting|Minutes)(?: of| on|[:,])? )?"
    rf"(?:{_WEEKDAY})?(?=(?:\d|{MONTH}).{{0,24}}?(?<!\d){YEAR}|{YEAR})"
)
_LONGEST_DATE = 32
_FEWEST_LINES = 3


def find_entries(document: Document) -> list[Entry]:
    """In the order of the text. Empty for a document that was written at one time, and is no mail."""
    first = _HEADERS.search(document.text, 0, _OPENING)
    if first and first.start() < _OPENING // 5 and _SENDER.search(first[0]):
        return _messages(document, first.start())
    return _days(document)


def _messages(document: Document, first: int) -> list[Entry]:
    text = document.text
    blocks = [block for block in _HEADERS.finditer(text) if _SENDER.search(block[0])]
    # A message inside a file has its label, such as "message 2", on the line above its headers.
    own = {
        part.start + len(part.label) + 2 for part in document.parts if text.startswith(part.label, part.start)
    }
    marks: dict[int, re.Match[str] | None] = {part.start: None for part in document.parts}
    introductions = {found.start(): found for found in _WROTE.finditer(text)}
    for lines in _QUOTED_LINES.finditer(text):
        marks |= {lines.start(): lines, lines.end(): None}
    marks |= introductions | {block.start(): block for block in blocks}
    entries = _in_turn([(at, marks[at]) for at in sorted(marks) if first <= at < len(text)], {first, *own})
    return [next(alike) for _, alike in groupby(entries, lambda entry: replace(entry, start=0))]


def _in_turn(marks: list[tuple[int, re.Match[str] | None]], own: set[int]) -> Iterator[Entry]:
    """With no mark, the message's own words go on, as they do below the lines that it quotes."""
    message, quoted = Entry(0, ""), ""
    for start, mark in marks:
        if mark and mark.re is _HEADERS and start in own:
            subject = _SUBJECT.search(mark[0])
            yield (message := Entry(start, *_sent(mark[0]), subject[1] if subject else ""))
            quoted = ""
        elif mark:
            quoted = quoted if mark.re is _QUOTED_LINES else _sent(mark[0])[0]
            yield Entry(start, quoted, "", message.subject, message.start)
        else:
            yield Entry(start, message.date, message.moment, message.subject)


def _sent(words: str) -> tuple[str, str]:
    field = _SENT.search(words)
    with suppress(ValueError, OverflowError):
        if (moment := parsedate_to_datetime(field[1] if field else "")).tzinfo:
            return moment.date().isoformat(), f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%S}"
    return next((date.iso for date in find_dates(field[1] if field else words)), ""), ""


def _days(document: Document) -> list[Entry]:
    """Lines that open with dates, in order. After the document's own date they are a plan, and no log."""
    text, entries, written = document.text, list[Entry](), "\0"
    if not _OPENS_WITH_A_DATE.search(text, 0, _OPENING) or document.parties or document.reference:
        return []
    for line in _OPENS_WITH_A_DATE.finditer(text):
        if text.startswith(written, line.end()) or document.table_at(line.start()):
            continue
        dates = find_dates(text[line.end() : line.end() + _LONGEST_DATE])
        if dates and dates[0].start == 0 and dates[0].iso and not _is_inside_a_sentence(text, line.start()):
            entries.append(Entry(line.start(), dates[0].iso))
            written = text[line.end() : line.end() + dates[0].end]
    days = [entry.date for entry in entries]
    headed = {heading.start for heading in document.headings}
    are_enough = len(set(days)) >= _FEWEST_LINES - all(entry.start in headed for entry in entries)
    rises = [earlier < later for earlier, later in pairwise(days)]
    is_in_order = 5 * min(sum(rises), len(rises) - sum(rises)) <= len(rises)
    is_a_plan = document.date not in ("", *days) and max(days, default="") > document.date
    return entries if are_enough and is_in_order and not is_a_plan else []


def _is_inside_a_sentence(text: str, start: int) -> bool:
    """A line that is wrapped may happen to open with a date."""
    above = text[max(start - 200, 0) : start].removesuffix("\n").rpartition("\n")[2]
    return bool(re.search(r"(?:\b(?:on|of|by|from|to|until|dated|since|and|in)|,) ?$", above))
