"""Sets the replies to a message before it, from the file that quotes it and from the rest of its thread."""

import re
from collections.abc import Iterator

from notebound.answering.findings import Evidence
from notebound.answering.history.answered import Answered, of_its_date
from notebound.answering.history.mail import body_of, only_acknowledges, own_words
from notebound.answering.history.records import CHANGED, comes_after, time_at
from notebound.answering.understand.fit import figures_in
from notebound.documents.library import Clause, Document
from notebound.documents.text.periods import find_dates
from notebound.documents.text.sentences import Span
from notebound.documents.text.terms import analyse

_PREFIXES = re.compile(r"(?i)^(?:\W*(?:re|fwd?|aw|wg|sv|tr)\b\W*:)+\s*")
_CORRECTS = re.compile(
    r"(?i)\b(?:sorry|oops|wrong|mistake|typo|old one|out of date|should (?:be|have)|meant|update)\b"
)
_DENIES = re.compile(r"(?i)\b(?:not|no longer|instead|cancel\w*|wrong)\b|n['’]t\b")
_MOST_PASSAGES = 2000
_HALF = 0.5


def with_replies(answered: Answered) -> Answered:
    """A reply that seems to change the answer leads. Any other that says something may do so too."""
    if not answered.findings.found or answered.wants_the_first:
        return answered
    said = " ".join((answered.best.value or answered.best.answering).split())
    replies = [each for each in _replies(answered) if not only_acknowledges(each.quote)]
    replies = [
        each for each in replies if said not in " ".join(each.quote.split()) or _DENIES.search(each.quote)
    ]
    if changing := [each for each in replies if _seems_to_change(answered, said, each.quote)]:
        return answered.led_by(
            changing, f"A later reply{of_its_date(changing[0])} seems to change what was said."
        )
    if replies:
        doubt = f"A later reply{of_its_date(replies[0])} may bear on this."
        return answered.doubted(doubt).beside(replies[:2], "later")
    return answered


def _seems_to_change(answered: Answered, said: str, reply: str) -> bool:
    """It corrects something, or gives another date or figure where the answer is one."""
    query, dates = answered.query, find_dates(said)
    has_another_date = dates and any(not any(map(date.fits, dates)) for date in find_dates(reply))
    has_another_figure = figures_in(said, query) and figures_in(reply, query)
    is_on_it = query.terms.share(query.terms.held_by(reply)) >= _HALF
    is_of_no_kind = not (dates or figures_in(said, query))
    corrects = CHANGED.search(reply) or _CORRECTS.search(reply)
    return bool(has_another_date or has_another_figure or (corrects and (is_on_it or is_of_no_kind)))


def _replies(answered: Answered) -> list[Evidence]:
    """Newest first. Empty unless the answer is from mail."""
    library, best, period = answered.stages.library, answered.best, answered.query.request.period
    entry = best.document.entry_at(best.quoted[0])
    if not entry or entry.subject is None:
        return []
    thread, written = _thread(entry.subject), time_at(best.source, best.document, best.quoted[0])
    terms = tuple(analyse(thread, best.window.passage.language))
    others = library.search([Clause(terms)], _MOST_PASSAGES, sources=answered.among) if terms else []
    found: dict[Evidence, tuple[str, str]] = {}
    for source in dict.fromkeys([best.source, *(each.source for each in others)]):
        document = library.document(source)
        for message, span in _messages(document, thread):
            time, quotes_it = (
                time_at(source, document, span[0]),
                (source, message) == (best.source, entry.quoted_by),
            )
            if (quotes_it or (thread and comes_after(time, written))) and (
                not period or period.holds(time[0])
            ):
                found[Evidence.at(source, document, *span)] = time
    return sorted(found, key=found.__getitem__, reverse=True)


def _messages(document: Document, thread: str) -> Iterator[tuple[int, Span]]:
    """Each stretch of a sender's own words, with the start of its message."""
    entries, message = document.entries, 0
    ends = [*(entry.start for entry in entries[1:]), len(document.text)]
    for entry, end in zip(entries, ends, strict=False):
        if entry.quoted_by is None and entry.subject is not None and _thread(entry.subject) == thread:
            message = entry.start if body_of(document, entry.start) > entry.start else message
            span = own_words(document, entry.start, end)
            if any(map(str.isalnum, document.text[slice(*span)])):
                yield message, span


def _thread(subject: str) -> str:
    return " ".join(_PREFIXES.sub("", subject).lower().split())
