"""The exact checks. Each says in a sentence what the question asks and a candidate does not give."""

import re
from collections.abc import Iterator
from itertools import pairwise

from notebound.answering.candidate import Candidate
from notebound.answering.understand.cues import contrasts, find_cues
from notebound.answering.understand.fit import gives_value, lacking_codes, lacks_new, other_period
from notebound.answering.understand.query import Query
from notebound.answering.understand.wording import Word, words_of
from notebound.documents.text.document import STRUCK_OUT
from notebound.documents.text.terms import analyse, holds

_MOVED_BY = re.compile(
    r"(?i)\b(?:(?:in|de)creas\w+|declin\w+|grew|rose|fell|dropped)(?: by| of)?(?: about| approximately)? $"
)
_CONDITION = re.compile(r"(?i)\b(without|with|for|before|after) (?:an? |the |any )?(\w+)")
_OPPOSITES = {
    "without": ("with", "for"),
    "with": ("without",),
    "for": ("without",),
    "before": ("after",),
    "after": ("before",),
}
NOT_JUDGED = "It is not clear whether the answer is yes or no."
_IS_IT_TRUE = re.compile(r"(?i)\b(?:is it (?:true|correct|right)|true or false)\b")


def doubts_about(query: Query, candidate: Candidate) -> list[str]:
    if candidate.is_exact:
        return [*_of_the_text(query, candidate), *[NOT_JUDGED] * bool(_IS_IT_TRUE.search(query.text))]
    window = candidate.window
    said = window.prose if window.row else " ".join(candidate.answering.split())
    told = f"{window.background} {said}"
    around = f"{candidate.source} {window.passage.title} {window.background} {window.prose}"
    return [
        *_of_the_text(query, candidate),
        *_of_the_subject(query, candidate, around),
        *_of_the_sense(query, told),
        *_of_the_value(query, candidate, said),
        *[NOT_JUDGED] * bool(_IS_IT_TRUE.search(query.text)),
    ]


def doubts_on_a_verdict(query: Query, candidate: Candidate) -> list[str]:
    """A passage may say the opposite, but it must be of the same subject, and be read rightly."""
    window = candidate.window
    around = f"{candidate.source} {window.passage.title} {window.background} {window.prose}"
    return [*_of_the_text(query, candidate), *_of_the_subject(query, candidate, around)]


def is_withdrawn(query: Query, candidate: Candidate) -> bool:
    """Whether some of the question's words are only in text that is struck out."""
    text = candidate.window.text
    return STRUCK_OUT in text and not query.terms.held_by(text).keys() <= candidate.held.keys()


def _of_the_text(query: Query, candidate: Candidate) -> Iterator[str]:
    if is_withdrawn(query, candidate) or (STRUCK_OUT in candidate.answering and not candidate.value):
        yield "Words of this passage are struck out."
    start, end = candidate.quoted
    for reason in {
        reason for first, last, reason in candidate.document.doubtful if first < end and start < last
    }:
        yield f"This passage may be misread: {reason}."
    if candidate.window.passage.language != query.language:
        yield "This passage is in another language than your question."


def _of_the_subject(query: Query, candidate: Candidate, around: str) -> Iterator[str]:
    window = candidate.window
    told = window.background + (window.prose if window.row or not candidate.value else candidate.answering)
    if period := other_period(query, candidate.source, candidate.document, told):
        asked = [*(f"Q{quarter}" for quarter in sorted(query.quarters)), *map(str, sorted(query.years))]
        yield f"This is of {period}; you asked about {' '.join(asked)}."
    for code in lacking_codes(
        query, around if window.row else f"{candidate.source} {window.background} {told}"
    ):
        yield f"This does not name {code}."
    if lacks_new(query, around):
        yield f'This says nothing of "{query.request.new}".'
    for name in query.names:
        if not _is_held(name, candidate) and not _occurs(name, candidate.document.text):
            yield f"This document never names {name.text}."


def _is_held(word: Word, candidate: Candidate) -> bool:
    return not candidate.held.keys().isdisjoint(word.terms)


def _occurs(name: Word, text: str) -> bool:
    return re.search(rf"(?i)\b{re.escape(name.text[: max(4, len(name.text) - 2)])}", text) is not None


def _of_the_sense(query: Query, told: str) -> Iterator[str]:
    """The other party, the other measure, the opposite condition, or a plan for a deed."""
    language = query.language
    asked, given = query.terms.spaced(query.question), query.terms.spaced(told)
    for sides in contrasts(language):
        ours, theirs = (
            {at: word for at, side in enumerate(sides) for terms, word in side.items() if terms in text}
            for text in (asked, given)
        )
        if len(ours) == 1 and theirs and ours.keys().isdisjoint(theirs):
            yield f'This says "{theirs.popitem()[1]}"; you asked about "{ours.popitem()[1]}".'
    stated = {
        (link.lower(), *analyse(word, language)): f"{link} {word}" for link, word in _CONDITION.findall(told)
    }
    for link, word in _CONDITION.findall(query.question):
        terms = analyse(word, language)
        opposite = next(filter(None, (stated.get((other, *terms)) for other in _OPPOSITES[link.lower()])), "")
        if (
            opposite
            and (link.lower(), *terms) not in stated
            and not holds(told, ("with", "or", "without"), language)
        ):
            yield f'This says "{opposite}"; you asked about "{link} {word}".'
    if find_cues(asked.split(), language, "past") and not find_cues(asked.split(), language, "planned"):
        plans = (
            word for word in words_of(told, language) if word.is_a("planned") and not word.text.istitle()
        )
        if plan := next((word for word in plans if word.text.endswith("ed") or word.text == "will"), None):
            yield f'This gives a plan or a forecast ("{plan.text}"); you asked what happened.'


def _kinds_of_figure(query: Query) -> Iterator[tuple[Word, Word]]:
    """Such as "setup fee", for which no other fee will do."""
    for kind, thing in pairwise(query.terms.words if query.wanted == "figure" else ()):
        is_a_kind = kind.end + 1 == thing.start and not kind.is_a("quantities", "everyday")
        is_a_figure = thing.is_a("quantities") and not thing.text.endswith(("ed", "ing"))
        if is_a_kind and is_a_figure and kind.text.islower():
            yield kind, thing


def _of_the_value(query: Query, candidate: Candidate, said: str) -> Iterator[str]:
    if not gives_value(query, said):
        yield f"This gives no {query.wanted}."
    for kind, thing in _kinds_of_figure(query):
        if _is_held(thing, candidate) and not _is_held(kind, candidate):
            yield f'This says "{thing.text}"; you asked about "{kind.text} {thing.text}".'
    is_a_change = candidate.value and _MOVED_BY.search(said.partition(candidate.value)[0])
    if is_a_change and query.wanted == "figure" and not find_cues(query.terms.all, query.language, "changes"):
        yield "This gives a change; you asked for the amount."
