"""The signs that a passage is the one that a question is about."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

from notebound.answering.question import Matches, Question
from notebound.answering.reading import Reading, Sentence
from notebound.answering.signals.answer_kinds import classifies, defines, instructs, is_about, offers_answer
from notebound.answering.signals.naming import naming_signals
from notebound.answering.signals.weights import Signals
from notebound.documents.text.sentences import is_row

TYPICAL_TERMS = 120

_INTRODUCTION_CHARS = 600
_DEEPEST_CHARS = 50_000


def passage_signals(reading: Reading, rivals: Sequence[Reading]) -> Signals:
    passage = reading.passage
    return {
        **_word_signals(reading),
        **_form_signals(reading),
        **naming_signals(reading),
        "kin": math.log(sum(rival.passage.source == passage.source for rival in rivals)) / 3,
        "opening": passage.start == 0,
        "depth": math.sqrt(min(1, passage.start / _DEEPEST_CHARS)),
        "foreign": passage.language != reading.question.language,
    }


def _word_signals(reading: Reading) -> Signals:
    """How much of the question it covers, and how tightly."""
    question, sentences = reading.question, reading.sentences
    # Half of a long question is stronger evidence than half of a short one.
    size = math.sqrt(question.total)
    twos = (question.share(one.matches, two.matches, reading.in_context) for one, two in pairwise(sentences))
    return {
        "bm25": question.share(_saturated(reading)) * size,
        "share": question.share(reading.matches) * size,
        "sentence": _best(reading, lambda s: s.statement.whole),
        "sentence_alone": max(question.share(sentence.matches) for sentence in sentences),
        "two_sentences": max(twos, default=reading.shares[0]),
        "density": _best(reading, lambda s: len(s.matches) / (len(set(s.terms) - question.stop) + 4)),
        "wording": question.wording(reading.terms),
        "spelling": question.spelling(reading.passage.text),
        "names": _names_matched(reading.matches, question),
    }


def _form_signals(reading: Reading) -> Signals:
    """Whether it has the form of an answer to such a question."""
    question, sentences = reading.question, reading.sentences
    introduces = question.wants_meaning and reading.passage.start < _INTRODUCTION_CHARS
    has_figure = any(map(str.isdigit, question.weights))
    return {
        "kind": _best(reading, lambda s: offers_answer(s, question)),
        "defines": max(defines(sentence, reading) for sentence in sentences),
        "about": max(is_about(sentence, reading) for sentence in sentences),
        "classifies": max(classifies(sentence, reading) for sentence in sentences),
        "introduces": question.share(reading.in_context) if introduces else 0,
        "instructs": _best(reading, lambda s: instructs(s, reading)),
        "example": _best(reading, lambda s: question.wants_manner and s.statement.shows),
        "opener": _best(reading, lambda s: s.statement.opens and s.statement.whole),
        "rows": sum(is_row(s.text) for s in sentences) / len(sentences) if has_figure else 0,
    }


def _best(reading: Reading, quality: Callable[[Sentence], float]) -> float:
    """The most that a sentence has of a quality, times its share of the question."""
    scored = zip(reading.shares, reading.sentences, strict=True)
    return max((share * quality(sentence) for share, sentence in scored if share), default=0)


def _names_matched(matches: Matches, question: Question) -> float:
    names = {term: weight for term, weight in question.weights.items() if term in question.names}
    return sum(weight * matches.get(term, 0) for term, weight in names.items()) / (0.3 + sum(names.values()))


def _saturated(reading: Reading) -> Matches:
    """BM25's view: repeats count for less and less, and for less in a long passage."""
    damping = 0.5 + 0.7 * len(reading.terms) / TYPICAL_TERMS
    saturated = {}
    for term in reading.matches:
        count = (reading.counts[term] or reading.in_body.get(term, 0)) + 2 * reading.in_context.get(term, 0)
        saturated[term] = max(reading.in_name.get(term, 0), count / (count + damping))
    return saturated
