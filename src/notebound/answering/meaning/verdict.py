"""From the ranked windows to quotes, a value, and how sure that is."""

import re

from notebound.answering.certainty import doubts, rules_out
from notebound.answering.cues import find_cues
from notebound.answering.evidence import Quote
from notebound.answering.meaning.candidates import Candidate
from notebound.answering.meaning.values import answers_another_question, checked_value
from notebound.answering.search import Search
from notebound.answering.signals.weights import Signals, chances, weigh
from notebound.answering.verdicts import SURE, Verdict, value_in
from notebound.documents.text.terms import analyse

_UNLIKELY = 2.3
"""A document that is asked whatever it holds, as each row of a grid is, less often has the answer."""
_USUAL_WORDS = 10
_FAR_BEHIND = 4.0
_SHOWN = 5
_SHOWN_IF_SURE = 3
_WORTH_CUTTING = 0.4
"""From this signal of the reader, the quote is cut to the sentence that has its words."""
_SHORT_SENTENCE = 80


def by_meaning(search: Search, ranked: list[Candidate]) -> Verdict:
    best = ranked[0]
    signals = meaning_signals(search, ranked)
    # The models learnt from short questions. A long brief is left to its words.
    is_a_brief = signals["long"] == 1 and signals["by_words"] > 0 and bool(search.request.scope)
    found = is_a_brief or weigh("answerable", signals) > (_UNLIKELY if search.is_asked_of_each else 0)
    is_astray = answers_another_question(search, best)
    sure = found and not (is_astray or rules_out(signals)) and weigh("sure", signals) > SURE
    others = [each for each in ranked[1:] if not sure or best.score - each.score < _FAR_BEHIND]
    quotes = [quote_of(best, strong=True, cut=sure), *map(quote_of, others)]
    value = "" if is_astray else _value(search, best, quotes[0])
    return Verdict(quotes[: _SHOWN_IF_SURE if sure else _SHOWN], found, sure, value)


def meaning_signals(search: Search, ranked: list[Candidate]) -> Signals:
    best = ranked[0]
    said = _terms(best.value)
    agreeing = (each is best or (bool(said) and _terms(each.value) == said) for each in ranked)
    # Lying near the last answer helps to choose a window, and is no reason to be sure of it.
    likely = chances(
        [each.score - weigh("window", {"near_last": each.signals["near_last"]}) for each in ranked]
    )
    return doubts(search, quote_of(best)) | {
        "no_value": best.signals["no_value"],
        "long": min(1, max(0, len(search.request.topic.split()) - _USUAL_WORDS) / _USUAL_WORDS),
        "named": bool(search.request.scope),
        "verdict": search.wanted == "verdict",
        "reranker": best.signals["reranker"],
        "referee": best.signals["referee"],
        "reader": best.signals["reader"] if search.wanted != "verdict" else -1,
        "lead": sum(chance for chance, agrees in zip(likely, agreeing, strict=True) if agrees),
    }


def quote_of(candidate: Candidate, *, strong: bool = False, cut: bool = False) -> Quote:
    window, passage = candidate.window, candidate.window.passage
    start, end = window.start - passage.start, window.end - passage.start
    if (
        cut
        and not window.row
        and not candidate.is_contested
        and candidate.signals["reader"] >= _WORTH_CUTTING
    ):
        first, last = _answering_sentences(candidate, start)
        start, end = max(start, first), min(end, last)
    return Quote(passage, start, end, strong)


def _answering_sentences(candidate: Candidate, start: int) -> tuple[int, int]:
    """Those with the reader's words, after the one before if they lean on it or say little."""
    window, reading = candidate.window, candidate.reading
    visible = [start + sign.start() for sign in re.finditer(r"\S", window.text)]
    first, last = (len("".join(window.prose[:edge].split())) for edge in candidate.answer)
    first, last = visible[min(first, len(visible) - 1)], visible[last - 1]
    held = [
        i for i, s in enumerate(reading.sentences) if s.statement.start <= last and first < s.statement.end
    ]
    if not held:
        return start, len(window.passage.text)
    sentence = reading.sentences[held[0]]
    leans = any(cue.start == 0 for cue in find_cues(sentence.terms[:3], window.passage.language, "pronouns"))
    is_thin = len(sentence.text) < _SHORT_SENTENCE and 2 * len(sentence.matches) < len(candidate.matches)
    opening = reading.sentences[max(held[0] - (leans or is_thin), 0)]
    return opening.statement.start, reading.sentences[held[-1]].statement.end


def _value(search: Search, best: Candidate, quote: Quote) -> str:
    if search.wanted == "verdict":
        return ""
    if best.window.row and (cell := value_in(search, quote)):
        return cell
    value = checked_value(search, best) if best.value else ""
    return value if value and value in " ".join(quote.text.split()) else value_in(search, quote)


def _terms(text: str) -> set[str]:
    return set(analyse(text, "english"))
