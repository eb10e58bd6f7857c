"""The documents that tell how things stood on a day, and where a passage stands in time."""

import re
from collections.abc import Iterable

from notebound.answering.candidate import Candidate
from notebound.documents.dating.dates import dates_of
from notebound.documents.library import Document, Library

_LEAVING = (
    r"resign\w*|retir\w+|quits?|(?:step|stand|stood)\w* (?:down|off)|(?:has|have) left|is leaving|no longer"
)
LEFT = re.compile(rf"(?i)\b(?:{_LEAVING})\b")
CHANGED = re.compile(
    rf"(?i)\b(?:{_LEAVING}|instead|scratch that|correction|actually|after all|ignore|disregard|make that"
    r"|(?:mov|chang|postpon|reschedul|cancell?|replac|revis|withdr[ae]w|rais|increas|lower|reduc|switch|rescind"
    r"|revers|dropp|succeed|renam|extend)(?:e|es|ed|ing|s|n)?|vacan\w+"
    r"|(?:take|takes|took|taken|taking|hand\w*) over|called off|pushed back|brought forward"
    r"|(?:is|are) now|from now on|(?:go|goes|gone|went) (?:up|down))\b"
)
"""Words that tell that something no longer holds."""


def records_among(library: Library, sources: Iterable[str]) -> list[str]:
    """None unless they are of two dates or more, and so make a history."""
    entries = library.entries()
    records = [source for source in sources if entries[source].is_record]
    return records if len(known_dates(library, records)) > 1 else []


def known_dates(library: Library, sources: Iterable[str]) -> list[str]:
    entries = library.entries()
    return sorted({date for source in sources for date in entries[source].dates if date})


def time_at(source: str, document: Document, offset: int) -> tuple[str, str]:
    """The date, and for mail what orders the messages of that day: what is quoted comes first."""
    entry = document.entry_at(offset)
    return dates_of(source, document).at(offset), entry.moment if entry else ""


def time_of(candidate: Candidate) -> tuple[str, str]:
    return time_at(candidate.source, candidate.document, candidate.window.start)


def comes_after(one: tuple[str, str], other: tuple[str, str]) -> bool:
    """False where that is not known."""
    shared = min(len(one[0]), len(other[0]))
    return one[1] > other[1] if one[1] and other[1] else one[0][:shared] > other[0][:shared]
