"""Cuts a window to the sentences that answer, with the reader's help or by their words."""

import re
from typing import TYPE_CHECKING

from notebound.answering.candidate import Candidate
from notebound.answering.read.values import cell_value, only_value, picked_value
from notebound.answering.understand.cues import find_cues
from notebound.answering.understand.fit import gives_value, without_clause_numbers
from notebound.answering.understand.query import Query
from notebound.documents.text.sentences import Span
from notebound.documents.text.statements import split_statements
from notebound.documents.text.terms import analyse

if TYPE_CHECKING:
    from notebound.answering.neural.roles import Pick, Reader

_ODDS = -15.0, 8.0
"""The reader's are held between these. Beyond them they tell nothing more."""
_WORTH_A_VALUE = -8.0
_WORTH_CUTTING = 3.0
_CLOSE = 2.0


def read_by_words(query: Query, candidate: Candidate) -> None:
    sentences = _sentences(candidate)
    text, terms = candidate.document.text, query.terms
    shares = [terms.share(terms.held_by(text[start:end])) for start, end in sentences]
    best = max(
        range(len(sentences)), key=lambda at: (gives_value(query, text[slice(*sentences[at])]), shares[at])
    )
    candidate.said = _with_what_it_leans_on(candidate, sentences, best, best)
    asked = terms.held_by(query.question).keys()
    if asked <= terms.held_by(candidate.answering).keys() | candidate.context.keys():
        candidate.span = candidate.said  # With a word missing, the answer may as well stand beside it.
    candidate.value = cell_value(query, candidate) or only_value(query, text[slice(*candidate.said)])


def read_with(reader: "Reader", query: Query, candidates: list[Candidate]) -> None:
    if query.is_open:  # It has learnt to pick out a few words.
        for candidate in candidates:
            candidate.signals["reader"] = 0
        return
    cases = [
        (query.put_to(w.background + w.prose), w.background, w.prose) for w in (c.window for c in candidates)
    ]
    for candidate, picks in zip(candidates, reader.read(cases), strict=True):
        unnumbered = without_clause_numbers(candidate.window.prose)
        picks = [pick for pick in picks if gives_value(query, unnumbered[pick.start : pick.end])]
        odds = picks[0].odds if picks else _ODDS[0]
        candidate.signals["reader"] = min(max(odds, _ODDS[0]), _ODDS[1])
        if picks:
            _take(query, candidate, picks)


def _take(query: Query, candidate: Candidate, picks: list["Pick"]) -> None:
    window, best = candidate.window, picks[0]
    candidate.picked = window.prose[best.start : best.end].strip()
    apart = (other for other in picks if other.end <= best.start or best.end <= other.start)
    is_contested = any(
        best.odds - other.odds < _CLOSE
        and window.prose[other.start : other.end].strip() not in candidate.picked
        for other in apart
    )
    if window.row:
        candidate.value = cell_value(query, candidate, candidate.picked if best.odds > _WORTH_A_VALUE else "")
        candidate.picked = candidate.value or candidate.picked
        return
    if best.odds > _WORTH_A_VALUE and not is_contested:
        candidate.value = picked_value(query, window, (best.start, best.end))
        candidate.picked = candidate.value or candidate.picked
    visible = [window.start + sign.start() for sign in re.finditer(r"\S", window.live)]
    first, last = (
        visible[max(0, min(len("".join(window.prose[:at].split())), len(visible) - 1))]
        for at in (best.start, best.end - 1)
    )
    sentences = _sentences(candidate)
    if held := [at for at, (start, end) in enumerate(sentences) if start <= last and first < end]:
        candidate.said = _with_what_it_leans_on(candidate, sentences, held[0], held[-1])
        terms, said = query.terms, candidate.document.text[slice(*candidate.said)]
        says_all = terms.share(terms.held_by(window.background + said)) >= candidate.signals["own"]
        if query.wanted and best.odds > _WORTH_CUTTING and says_all and not is_contested:
            candidate.span = candidate.said


def _sentences(candidate: Candidate) -> list[Span]:
    window, offset = candidate.window, candidate.window.passage.start
    spans = (
        []
        if window.row
        else [(offset + each.start, offset + each.end) for each in split_statements(window.passage)]
    )
    inside = [
        (max(a, window.start), min(b, window.end)) for a, b in spans if a < window.end and window.start < b
    ]
    return inside or [(window.start, window.end)]


def _with_what_it_leans_on(candidate: Candidate, sentences: list[Span], first: int, last: int) -> Span:
    language = candidate.window.passage.language
    opening = analyse(candidate.document.text[slice(*sentences[first])], language)[:3]
    leans = any(cue.start == 0 for cue in find_cues(opening, language, "pronouns"))
    return sentences[max(first - leans, 0)][0], sentences[last][1]
