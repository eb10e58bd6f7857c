"""The signs that the best quote is the answer, which hold with the models and without."""

import re
from collections.abc import Sequence

from notebound.answering.evidence import Quote
from notebound.answering.request.wanted import gives
from notebound.answering.search import Search
from notebound.answering.signals.verdict import found_signals
from notebound.answering.signals.weights import Signals, weigh
from notebound.answering.wording import words_of
from notebound.documents.library import Clause
from notebound.documents.text.terms import analyse

_ALIKE = 0.45
_CLEAR = 8.0
_EVEN = 0.5
_PERIOD = re.compile(r"fy\d*|q\d+")
_OPENING = re.compile(r"(?:^|[.?!:] )\W*$")
_FIGURE = re.compile(r"\d[\d,.]*\d|\d")


def doubts(search: Search, quote: Quote) -> Signals:
    question, passage = search.question, quote.passage
    reading, _ = search.judged(passage)
    matches = reading.matcher.match(reading.matcher.read(quote.text, passage.language))
    seen = {term for trail in search.trails for term in trail.first.matches} | reading.matches.keys()
    names = proper_names(search)
    away = [term for term in names if term not in reading.matches]
    told = " ".join([*passage.headings, passage.headers, quote.text])
    by_words = weigh("found", found_signals(search.library, search.trails)) if search.trails else -_CLEAR
    return {
        "bias": 1,
        "by_words": min(max(by_words, -_CLEAR), _CLEAR) / _CLEAR,
        "share": question.share(matches, reading.in_context),
        "unseen": question.share(
            {term: 1.0 for term in question.weights if term not in seen and not _PERIOD.fullmatch(term)}
        ),
        "name_away": len(away) / (len(names) or 1),
        "name_absent": any(
            not search.library.search([Clause((t,))], 1, sources=[passage.source]) for t in away
        ),
        "no_value": not gives(quote.text, search.wanted, question),
        "other_year": search.lacks_year(passage.source, told),
        "not_new": search.lacks_new(told),
    }


def proper_names(search: Search) -> set[str]:
    """The terms of the question's proper names. No other word can stand in for one."""
    text = search.request.topic
    explained = {term for each in search.stand_ins for term in each.word.terms}
    words = (
        word for word in words_of(text, search.question.language) if not _OPENING.search(text[: word.start])
    )
    terms = {term for word in words if word.text != word.text.lower() for term in word.terms} - explained
    return {
        term
        for term in terms & search.question.weights.keys()
        if len(term) > 2 and not _PERIOD.fullmatch(term)
    }


def rules_out(signals: Signals) -> bool:
    """However well the rest fits, a quote of another year, party or case is not surely the answer.

    Nor is one that its rivals together outweigh, as when each division of a company has its own sales.
    """
    faults = ("name_absent", "no_value", "other_year", "not_new")
    return any(signals[name] for name in faults) or signals["lead"] < _EVEN


def disagreeing(search: Search, quotes: Sequence[Quote], value: str) -> list[Quote]:
    """The first quote and its likes in other documents, if they differ in their figures, as two leases do."""
    best = quotes[0]
    others: dict[str, Quote] = {}
    for quote in reversed(quotes):
        source, told = quote.passage.source, f"{quote.passage.headers} {quote.text}"
        if source != best.passage.source and _alike(best, quote) and not search.lacks_year(source, told):
            others[source] = quote

    def differs(quote: Quote) -> bool:
        agrees = value and value in " ".join(quote.text.split())
        return not agrees and set(_FIGURE.findall(quote.text)) != set(_FIGURE.findall(best.text))

    return [best, *reversed(others.values())] if any(map(differs, others.values())) else []


def _alike(one: Quote, other: Quote) -> bool:
    """Under the same heading, less need be shared."""
    a, b = (_words(quote.text, quote) for quote in (one, other))
    heading, its = (_words("".join(quote.passage.headings[-1:]), quote) for quote in (one, other))
    return len(a & b) >= (_ALIKE / 3 if heading and heading == its else _ALIKE) * len(a | b)


def _words(text: str, quote: Quote) -> set[str]:
    return {term for term in analyse(text, quote.passage.language) if not term[0].isdigit()}
