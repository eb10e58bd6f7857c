"""What a case must speak of: the words of a subject, each in all its spellings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from notebound.answering.understand.cues import other_forms
from notebound.answering.understand.glossary import SAME
from notebound.answering.understand.query import Query
from notebound.answering.understand.terms import rarity
from notebound.answering.understand.wording import Word, joined, words_of
from notebound.documents.library import Clause, Library
from notebound.documents.text.terms import analyse, spaced_terms

_DECIDING = """decide, decision, resolve, resolution, agreed, approve, adopt, vote, motion, carried,
    reject, ratify, authorise, authorize, appointed, elected, unanimous, consent,
    go ahead, go with, settled on"""
_FILLERS = frozenset(
    {"new", "recent", "latest", "ongoing", "upcoming", "proposed", "planned", "whole", "ever"}
)
_MOST_PARTS = 12
_MOST_COUNTED = 500
_SHORTEST_HALF = 2
_SHORTEST_INITIALS = 3


@dataclass(frozen=True)
class Part:
    """A word, or words that make one name. Its spellings are terms with spaces between them."""

    word: Word
    spellings: frozenset[str]
    likes: frozenset[str]
    """Other words that mean much the same."""
    weight: float
    """0 where no document has it."""
    is_needed: bool
    """No passage is a case without it, as with a name."""

    def is_in(self, spaced: str, *, literally: bool = False) -> bool:
        return any(
            f" {form} " in spaced for form in (self.spellings if literally else self.spellings | self.likes)
        )

    @property
    def clauses(self) -> list[Clause]:
        forms = [tuple(form.split()) for form in sorted(self.spellings | self.likes)]
        return [Clause(form, field) for form in forms for field in ("body", "headings", "title")]


def parts_of(library: Library, query: Query, *, decisions: bool) -> list[Part]:
    words = list(_units(query.text, query.language))
    telling = [
        word
        for word in words
        if not word.is_small and not word.is_a("everyday", "asking") and word.text not in _FILLERS
    ]
    telling = telling or [word for word in words if not word.is_small] * (not decisions)
    parts = [_part(library, query, word) for word in telling[:_MOST_PARTS]]
    if decisions:
        forms = frozenset(spaced_terms(word.strip(), query.language) for word in _DECIDING.split(","))
        parts.append(Part(Word("decided", -2, -2, (), query.language), frozenset(), forms, 0.01, True))
    return parts


def _units(text: str, language: str) -> Iterator[Word]:
    """Words in quotation marks stay together, and so does a title with small words in it."""
    quoted = [found.span() for found in re.finditer(r'["“][^"”]+["”]', text)]

    def bond(word: Word) -> object:
        return next((span for span in quoted if span[0] < word.start < span[1]), word.text.istitle())

    for key, group in groupby(words_of(text, language), bond):
        run = list(group)
        is_a_title = key is True and any(word.is_small or word.is_a("everyday") for word in run[1:])
        yield from [joined(run)] if isinstance(key, tuple) or is_a_title else run


def _part(library: Library, query: Query, word: Word) -> Part:
    near = [each for each in query.stand_ins if each.word.start < word.end and word.start < each.word.end]
    spellings = {word.terms, *(each.terms for each in near if each.likeness == SAME)}
    spellings |= {tuple(analyse(text, word.language)) for text in _respelt(word, query.text)}
    spellings |= {(form,) for form in other_forms(word.terms[0], word.language) if len(word.terms) == 1}
    is_a_name = word.text != word.text.lower() or query.text[: word.start].endswith(('"', "“"))
    likes = set() if is_a_name else {each.terms for each in near} - spellings
    counts = {form: _count(library, form) for form in spellings | likes}
    spellings, likes = ({form for form in forms if counts[form]} for forms in (spellings, likes))
    count = sum(counts[form] for form in spellings or likes)
    weight = max(rarity(count, library.passage_count()), 0.01) if spellings or likes else 0
    return Part(word, frozenset(map(" ".join, spellings)), frozenset(map(" ".join, likes)), weight, is_a_name)


def _respelt(word: Word, subject: str) -> Iterator[str]:
    """ "On-call" as "oncall", "bylaws" as "by laws", and a name by its initials."""
    text = word.text
    if len(word.terms) > 1:
        yield re.sub(r"\W", "", text)
    elif text.isalpha():
        yield from (f"{text[:at]} {text[at:]}" for at in range(_SHORTEST_HALF, len(text) - _SHORTEST_HALF))
    for name in re.finditer(r"[A-Z][a-z]+(?: [A-Z][a-z]+)+", subject):
        initials = "".join(each[0] for each in name[0].split())
        if name.start() <= word.start < name.end() and len(initials) >= _SHORTEST_INITIALS:
            yield from (initials, f"{initials}s")


def _count(library: Library, form: Sequence[str]) -> int:
    """Of the passages that have it."""
    if len(form) < 2:
        return max(
            (library.frequency(term, field) for term in form for field in ("body", "title")), default=0
        )
    return (
        len(library.search([Clause(tuple(form))], _MOST_COUNTED)) if all(map(library.frequency, form)) else 0
    )
