"""Works out which documents a question means, and which of its words only say so."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import groupby, pairwise

from msgspec import Struct

from notebound.answering.request.documents import CALLED, Names
from notebound.answering.request.references import KINDS, Reference, Span, find_references
from notebound.answering.wording import Word, joined, words_of, years_in
from notebound.documents.library import Library

_SOME = 0.3
_MOSTLY = 0.5
_NEARLY_ALL = 0.75
_AS_GOOD = 0.85
_MOST_BY_FIRST_LINES = 3
_OFTEN = 4
_MOST_OPENED = 12
_MANY_FILES = 100
_SHORT_ENTRY = 5
"""Passages."""
_MOST_WORDS = 60


class Scope(Struct, frozen=True):
    sources: tuple[str, ...] = ()
    """Empty where the question names none."""
    pointers: list[Span] = []
    """The phrases that only point at them."""
    names: list[Span] = []
    """Names that point at them, and may be part of the question too, as a party's is."""
    unknown: str = ""
    """What it calls a document that is not there."""


class _Clue(Struct, frozen=True):
    words: list[Word]
    fits: dict[str, float]


def find_scope(library: Library, text: str, language: str, among: Collection[str] | None = None) -> Scope:
    names = Names(library, among)
    words = words_of(text, language)[:_MOST_WORDS]
    strict = is_encyclopaedia(library)
    references = [each for each in find_references(words) if each.words and (each.is_aside or not strict)]
    clues = [] if strict else list(_bare_names(names, words, text))
    named = [*_capitalised_runs(words), *(word for clue in clues for word in clue.words)] if clues else []
    subjects = [word for word in named if names.is_whole_title(word)]
    clues = [clue for clue in clues if not any(s.start <= clue.words[0].start < s.end for s in subjects)]
    if any(_leaves_out(names, clues, word) for word in words[1:]):
        clues = []
    for reference in references:
        described = _described(names, reference, clues)
        if not described and (unknown := _unknown_name(names, reference)):
            return Scope(unknown=unknown)
        clues += described
    clues += _longer_names(names, words, clues)
    sources = _of_the_year(names, _best_fitting(clues), years_in(text))
    used = [word for clue in clues if not clue.fits.keys().isdisjoint(sources) for word in clue.words]
    pointers = [each.span for each in references if any(word in used for word in each.words)]
    pointers += [
        (year.start, year.end)
        for name, year in pairwise(words)
        if name in used and years_in(year.text) == [year.text] and names.appeared_in(sources, int(year.text))
    ]
    owners = {
        word for clue in clues if any(clue.fits.get(s) == CALLED for s in sources) for word in clue.words
    }
    return Scope(tuple(sorted(sources)), pointers, sorted(_with_possessive(text, word) for word in owners))


def is_encyclopaedia(library: Library) -> bool:
    """Among many short entries a name is a subject that leads from one to another, not a place to look."""
    files = len(library.files())
    return files > _MANY_FILES and library.passage_count() < _SHORT_ENTRY * files


def _leaves_out(names: Names, clues: list[_Clue], word: Word) -> bool:
    """Whether documents that only mention one of the question's names lack another, which others have."""
    fits = {source: fit for clue in clues for source, fit in clue.fits.items()}
    is_name = word.text[0].isupper() and _may_be_a_name(word)
    return bool(fits) and CALLED not in fits.values() and is_name and not names.share_in(word.terms, fits)


def _bare_names(names: Names, words: list[Word], text: str) -> Iterator[_Clue]:
    """A name points at the documents that go by it, unless the others use it as much."""
    for one, other in pairwise(words):
        if (
            not (one.is_small or other.is_small)
            and other.text.isalpha()
            and (paths := names.in_paths([one, other]))
        ):
            yield _Clue([one, other], dict.fromkeys(paths, CALLED))
    careless = text[1:] == text[1:].lower()
    for word in filter(_may_be_a_name, [*_capitalised_runs(words), *words]):
        capital = word.text != word.text.lower()
        if not capital and text[: word.start].lower().endswith("the "):
            continue
        is_only_in_paths = not capital and names.in_paths([word]) and not names.mentions(word.terms)
        if (
            (capital or careless or is_only_in_paths)
            and names.is_proper(word)
            and (fits := _going_by(names, word))
        ):
            yield _Clue([word], fits)


def _going_by(names: Names, word: Word) -> dict[str, float]:
    fits = names.introduced(word) | names.called(word)
    called = {source: fit for source, fit in fits.items() if fit == CALLED}
    if called and names.share_in(word.terms, called) >= (_SOME if names.in_paths([word]) else _MOSTLY):
        return called
    is_theirs = len(fits) <= _MOST_BY_FIRST_LINES and names.share_in(word.terms, fits) >= _NEARLY_ALL
    return fits if is_theirs and len(names.uses(word)) >= _OFTEN * len(fits) else {}


def _capitalised_runs(words: list[Word]) -> Iterator[Word]:
    for is_name, group in groupby(words, lambda word: word.text[0].isupper() and _may_be_a_name(word)):
        if is_name and len(run := list(group)) > 1:
            yield joined(run)


def _may_be_a_name(word: Word) -> bool:
    is_worded = any(sign.lower() != sign.upper() for sign in word.text) and len(word.text) > 1
    is_period = years_in(word.text) or re.fullmatch(r"(?i)[QH]\d|FY|May", word.text)
    is_small = word.is_small and (word.text.isalpha() and not word.text.isupper())
    return is_worded and not (is_period or is_small or word.is_a(*KINDS, "months", "everyday"))


def _described(names: Names, reference: Reference, known: list[_Clue]) -> list[_Clue]:
    """In "the panda milk paper" ordinary words name a document too, if one has them all up front."""
    named = [clue for clue in known if any(word in reference.words for word in clue.words)]
    telling = [word for word in reference.words if not word.is_a(*KINDS) and not years_in(word.text)]
    clues = [_Clue([word], names.called(word)) for word in telling]
    likely = [source for clue in sorted([*named, *clues], key=lambda c: len(c.fits)) for source in clue.fits]
    clues = [_Clue(clue.words, names.introduced(clue.words[0], likely[:4]) | clue.fits) for clue in clues]
    if named:
        sources = {source for clue in named for source in clue.fits}
        return [_Clue(c.words, {s: fit for s, fit in c.fits.items() if s in sources}) for c in clues]
    best = _best_fitting(clues)
    fits = [clue.fits.get(best[0], 0) for clue in clues] if best else []
    has_name = any(word.text != word.text.lower() for word in telling)
    is_clear = CALLED in fits or (len(best) == 1 and (reference.is_aside or has_name or len(fits) > 1))
    return clues if is_clear and sum(map(bool, fits)) > len(fits) / 2 else []


def _unknown_name(names: Names, reference: Reference) -> str:
    capitalised = (
        word for word in reference.words if word.text != word.text.lower() and _may_be_a_name(word)
    )
    return next((w.text for w in capitalised if not names.mentions(w.terms) and not names.called(w)), "")


def _longer_names(names: Names, words: list[Word], clues: list[_Clue]) -> list[_Clue]:
    """A word beside a name may be a part of it: "General Acme", "Acme Holdings", "GPL version 2"."""
    used = [word for clue in clues for word in clue.words]
    sources = {source for clue in clues for source in clue.fits}
    plain = [word for word in words if word.text.lower() not in ("version", "v", "no")]
    following = [
        word
        for before, word in pairwise(plain)
        if before in used
        and (
            (_may_be_a_name(word) and word.text[0].isupper())
            or (word.text.isdigit() and not years_in(word.text))
        )
    ]
    leading = [
        word for word, after in pairwise(plain) if after in used and word.text.istitle() and not word.is_small
    ]
    return [
        _Clue([word], {source: CALLED for source in names.in_paths([word]) if source in sources})
        for word in (*leading, *following)
        if word not in used
    ]


def _best_fitting(clues: list[_Clue]) -> list[str]:
    """Neighbouring words count as one name and a little more, so that "Acme and Best Buy" fits both."""
    fits: dict[str, dict[int, float]] = {}
    for clue in clues:
        for source, fit in clue.fits.items():
            for word in clue.words:
                fits.setdefault(source, {})[word.start] = max(fit, fits.get(source, {}).get(word.start, 0))
    words = {word.start: word for word in sorted((w for c in clues for w in c.words), key=lambda w: w.end)}
    runs: list[list[int]] = []
    for start in sorted(words):
        reach = max(words[each].end for each in runs[-1]) + len("'s ") if runs else -1
        if start <= reach or (runs and words[start].text.isdigit()):
            runs[-1].append(start)
        else:
            runs.append([start])
    scores: dict[str, float] = defaultdict(float)
    for run in runs:
        totals = {source: sum(by_word.get(start, 0) for start in run) for source, by_word in fits.items()}
        best = max(totals.values(), default=0)
        for source, total in totals.items():
            if total and total >= _AS_GOOD * best:
                scores[source] += max(fits[source].get(start, 0) for start in run)
    return [source for source in scores if scores[source] >= _AS_GOOD * max(scores.values())]


def _of_the_year(names: Names, sources: list[str], years: list[str]) -> list[str]:
    """Where none goes by the year, any may report it."""
    if not years or len(sources) < 2:
        return sources
    closely = len(sources) <= _MOST_OPENED
    return [
        source for source in sources if not set(years).isdisjoint(names.years(source, closely=closely))
    ] or sources


def _with_possessive(text: str, word: Word) -> Span:
    return word.start, word.end + (2 if text.startswith(("'s", "’s"), word.end) else 0)
