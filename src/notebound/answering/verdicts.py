"""The three outcomes: a sure answer, the closest passages, or nothing."""

from msgspec import Struct

from notebound.answering.certainty import doubts, rules_out
from notebound.answering.evidence import Quote
from notebound.answering.request.wanted import cell_of_year, only_value
from notebound.answering.search import Search
from notebound.answering.signals.verdict import is_found
from notebound.answering.signals.weights import Signals, weigh
from notebound.answering.words.likelihood import sentence_chances
from notebound.answering.words.selection import select_quotes
from notebound.errors import Unreadable

SURE = 1.1
"""The logarithm of the odds from which an answer is given as sure: three to one."""
_PLAIN = 0.8
"""A quote with this much of the question, and of the probability, is sure whatever the odds."""


class Verdict(Struct, frozen=True):
    quotes: list[Quote] = []
    found: bool = False
    sure: bool = False
    value: str = ""


def by_words(search: Search) -> Verdict:
    if not search.trails:
        return Verdict()
    quotes = select_quotes(search.trails)
    signals = word_signals(search, quotes[0])
    is_one = sum(quote.strong for quote in quotes) == 1
    found = is_found(search.library, search.trails, named=bool(search.request.scope))
    is_likely = min(signals["share"], signals["lead"]) >= _PLAIN or weigh("sure_by_words", signals) > SURE
    sure = found and is_one and is_likely and not rules_out(signals)
    return Verdict(quotes, found, sure, value_in(search, quotes[0]) if is_one else "")


def word_signals(search: Search, quote: Quote) -> Signals:
    chance = sum(
        chance
        for (reading, index), chance in sentence_chances(search.trails).items()
        if reading.passage is quote.passage
        and quote.start <= reading.sentences[index].statement.start < quote.end
    )
    signals = doubts(search, quote)
    del signals["name_away"]  # The passage's own score has weighed that.
    return signals | {"lead": min(1, chance), "wording": search.trails[0].signals["wording"]}


def value_in(search: Search, quote: Quote) -> str:
    """What code can pick out by itself: a row's cell for the year, or a quote's one figure or date."""
    try:
        row = search.library.document(quote.passage.source).row_at(quote.passage.start + quote.end - 1)
    except Unreadable:
        return ""
    cell = cell_of_year(row, search.request.years) if row else ""
    return cell or only_value(quote.text, search.wanted, search.question)
