"""The signs that a passage is the one that a question is about."""

import math
from collections.abc import Sequence
from itertools import pairwise

from notebound.library.ranking.answer_kinds import defines, offers_answer
from notebound.library.ranking.question import Matches, Question
from notebound.library.ranking.reading import Reading, find_phrase
from notebound.library.ranking.weights import Signals

_TYPICAL_TERMS = 120
_ADJOINING_CHARS = 10


def passage_signals(reading: Reading, rivals: Sequence[Reading]) -> Signals:
    question, sentences = reading.question, reading.sentences
    # Half of a long question is stronger evidence than half of a short one.
    size = math.sqrt(question.total)
    twos = (question.share(one.matches, two.matches, reading.in_context) for one, two in pairwise(sentences))
    offering = (
        share for share, s in zip(reading.shares, sentences, strict=True) if offers_answer(s, question)
    )
    adjoining = (rival.matches for rival in rivals if _adjoin(reading, rival))
    return {
        "bm25": question.share(_saturated(reading)) * size,
        "share": question.share(reading.matches) * size,
        "surroundings": question.share(reading.matches, *adjoining),
        "sentence": max(reading.shares),
        "sentence_alone": max(question.share(sentence.matches) for sentence in sentences),
        "two_sentences": max(twos, default=reading.shares[0]),
        "wording": max(question.wording(sentence.terms) for sentence in sentences),
        "names": names_matched(reading.matches, question),
        "kind": max(offering, default=0),
        "defines": max(defines(sentence, reading) for sentence in sentences),
        "title_asked": part_asked(reading.title, question),
        "heading": question.share(reading.matcher.match(reading.heading)),
        "heading_named": named(reading.heading, question) if reading.heading != reading.title else 0,
        "label_named": max(named(sentence.label, question) for sentence in sentences),
        "file": file_named(reading),
        "file_has_name": not question.names.isdisjoint(reading.in_name),
        "latest_year": latest_year(reading),
        "opening": reading.passage.start == 0,
        "length": math.log(1 + len(reading.terms) / _TYPICAL_TERMS),
        "foreign": reading.passage.language != question.language,
    }


def named(title: list[str], question: Question) -> float:
    """From 0 to 1: how surely the question calls this title by name."""
    start = find_phrase(title, question.terms)
    if start < 0:
        return 0
    beside = {*question.terms[:start][-1:], *question.terms[start + len(title) :][:1]}
    inside_longer_name = beside & question.names - question.stop
    return min(1, sum(question.weights.get(term, 0) for term in title)) * (0.4 if inside_longer_name else 1)


def part_asked(title: list[str], question: Question) -> float:
    telling = set(title) - question.stop
    return len(telling & question.weights.keys()) / (len(telling) or 1)


def names_matched(matches: Matches, question: Question) -> float:
    names = {term: weight for term, weight in question.weights.items() if term in question.names}
    return sum(weight * matches.get(term, 0) for term, weight in names.items()) / (0.3 + sum(names.values()))


def file_named(reading: Reading) -> float:
    return min(1, math.fsum(reading.in_name.values()) / 3)


def latest_year(reading: Reading) -> bool:
    """A report covers earlier years too, so the last year that a question names picks the file."""
    years = [term for term in reading.question.weights if len(term) == 4 and term.isdigit()]
    return bool(years) and max(years) in reading.in_name


def _saturated(reading: Reading) -> Matches:
    """BM25's view: repeats count for less and less, and for less in a long passage."""
    damping = 0.5 + 0.7 * len(reading.terms) / _TYPICAL_TERMS
    saturated = {}
    for term in reading.matches:
        count = (reading.counts[term] or reading.in_body.get(term, 0)) + 2 * reading.in_context.get(term, 0)
        saturated[term] = max(reading.in_name.get(term, 0), count / (count + damping))
    return saturated


def _adjoin(one: Reading, other: Reading) -> bool:
    a, b = one.passage, other.passage
    return a.source == b.source and max(a.start, b.start) - min(a.end, b.end) < _ADJOINING_CHARS
