"""Sets a clause and the amendments that change it together, the latest first."""

import re

from notebound.answering.findings import Evidence
from notebound.answering.history import amendments
from notebound.answering.history.answered import Answered, of_its_date
from notebound.documents.dating.dates import dates_of
from notebound.documents.dating.period import is_later
from notebound.documents.library import Library
from notebound.documents.text.sentences import Span

_IS_NAMED = re.compile(
    r"(?i)\b(?:first|second|third|fourth|fifth) (?:amendment|addendum)|(?:amendment|addendum) (?:no\.? ?)?\d"
)
_HALF, _NEARLY_ALL = 0.5, 0.8
_MOST_PARAGRAPHS = 2


def with_amendments(answered: Answered) -> Answered:
    library, best = answered.stages.library, answered.best
    is_in_one = amendments.is_amendment(best.source, best.document)
    source, clause = _amended(answered) if is_in_one else (best.source, best.said or best.quoted)
    names = amendments.amendments_of(library, source, answered.among) if source else []
    changes = [
        Evidence.at(name, library.document(name), *span)
        for name in _latest_first(library, names)
        for span in _changes(answered, name, source, clause)[:_MOST_PARAGRAPHS]
    ]
    if not changes or (is_in_one and _IS_NAMED.search(answered.query.request.typed)):
        return answered
    original = [Evidence.at(source, library.document(source), *clause)] if clause else []
    answered = answered.looked_also_in([source, *(each.source for each in changes)])
    if answered.wants_the_first:
        first = answered.led_by(original, "This was amended later.") if is_in_one and original else answered
        return first.beside(changes[::-1])
    return _led_by_the_latest(answered, changes, original)


def _led_by_the_latest(answered: Answered, changes: list[Evidence], original: list[Evidence]) -> Answered:
    library, newest = answered.stages.library, changes[0].source
    older = [each for each in changes if each.source != newest]
    if not all(_follows(library, newest, each.source) for each in older):
        doubt = "Several amendments change this, and it is not clear which is the latest."
        return answered.led_by(changes, doubt).beside(original)
    is_there = answered.best.source == newest and answered.outcome.shape == "answer"
    own = answered if is_there else answered.within(newest)
    if own and own.findings.sure and (value := own.findings.value):
        is_the_change = any(
            value in " ".join(each.quote.split()) for each in changes if each.source == newest
        )
        is_new = not any(value in " ".join(each.quote.split()) for each in (*older, *original))
        if is_the_change and is_new:
            return own.beside([*older, *original]).looked_also_in(answered.findings.scope)
    doubt = f"{newest}{of_its_date(changes[0])} amends this. Read the two together."
    leading = [each for each in changes if each.source == newest]
    return answered.led_by(leading, doubt).beside([*older, *original])


def _amended(answered: Answered) -> tuple[str, Span | None]:
    """The agreement that the answer's amendment is to, and the clause, if it cites one."""
    library, best = answered.stages.library, answered.best
    agreements = amendments.amended_by(library, best.source, answered.among)
    for source in agreements:
        if clause := amendments.clause_changed(
            best.document, best.said or best.quoted, source, library.document(source)
        ):
            return source, clause
    return next(iter(agreements), ""), None


def _changes(answered: Answered, name: str, source: str, clause: Span | None) -> list[Span]:
    """The paragraphs that cite the clause, or else those that speak of what the question does."""
    library, terms, best = answered.stages.library, answered.query.terms, answered.best
    amendment, (first, last) = library.document(name), best.said or best.quoted
    if cited := list(amendments.changes_to(amendment, library.document(source), clause) if clause else ()):
        return cited

    def is_on_it(words: str) -> bool:
        is_of_another_clause = clause and amendments.cited_clauses(words)
        return terms.share(terms.held_by(words)) > (_NEARLY_ALL if is_of_another_clause else _HALF)

    return [
        (start, end)
        for start, end in amendments.paragraphs(amendment)
        if amendments.is_operative(words := amendment.text[start:end])
        if (name == best.source and start < last and first < end) or is_on_it(words)
    ]


def _latest_first(library: Library, names: list[str]) -> list[str]:
    return sorted(names, key=lambda name: -sum(_follows(library, name, other) for other in names))


def _place_in_line(library: Library, amendment: str) -> tuple[int, str]:
    document = library.document(amendment)
    return amendments.number_of(amendment, document), dates_of(amendment, document).own


def _follows(library: Library, one: str, other: str) -> bool:
    (number, date), (other_number, other_date) = _place_in_line(library, one), _place_in_line(library, other)
    return is_later(date, other_date) or (number > other_number > 0 and not is_later(other_date, date))
