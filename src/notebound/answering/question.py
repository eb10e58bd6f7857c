"""A question, taken apart: the words that matter, how much each matters, and the kind of answer wanted."""

import math
import re
from collections.abc import Collection, Iterable
from itertools import pairwise

from notebound.answering.cues import cues, find_cues
from notebound.answering.names import find_names
from notebound.answering.stand_ins import StandIn
from notebound.documents.library.library import Library
from notebound.documents.text.languages import DEFAULT, common_words, detect_language
from notebound.documents.text.sentences import split_sentences
from notebound.documents.text.terms import analyse, stop_terms
from notebound.documents.text.words import split_words

Matches = dict[str, float]
"""How well a text matches each of the question's terms: 1 for the term itself, less for a relative."""

KINDS = ("time", "number", "reason", "place", "person")

_LONGEST = 2000
_MOST_TERMS = 100
_EVERYDAY = 0.5
_ASIDE = 0.5
_LEAST_IN_IDENTIFIER = 0.4
_UNSEEN_PASSAGES = 30
_GLUED_YEAR = re.compile(r"\b([A-Za-z]{1,2}\d??)((?:19|20)\d\d)\b")
_IDENTIFIER = re.compile(r"\b[A-Za-z]\w+(?:[._][A-Za-z]\w+)+", re.ASCII)
_PUNCTUATION = "?!.,;:\"'()¿¡？。؟“”"
_QUESTION_MARKS = ("?", "？", "؟")


class Question:
    def __init__(self, library: Library, text: str, stand_ins: Iterable[StandIn] = ()) -> None:
        self._library = library
        self.text = _GLUED_YEAR.sub(r"\1 \2 \g<0>", text.strip()[:_LONGEST])
        self.language = language_of(self.text, library.languages())
        self.stop = stop_terms(self.language)
        self.terms = analyse(self.text, self.language)
        self.identifiers = [analyse(word, self.language) for word in _IDENTIFIER.findall(self.text)]
        """Names from code, such as "os.walk" and "work_mem"."""
        self.names = {term for name in find_names(self.text, self.language) for term in name}
        self.weights = self._weigh()
        self.total = sum(self.weights.values())
        self.stand_ins: dict[tuple[str, ...], Matches] = {}
        """For each other word or phrase, the terms that it may stand for."""
        for each in stand_ins:
            if meaning := {term: each.likeness for term in each.word.terms if term in self.weights}:
                self.stand_ins[each.terms] = meaning | self.stand_ins.get(each.terms, {})

        self.kind = self._kind()
        is_bare_term = len(self.text.split()) == 1 and len(self.terms) <= 3
        asks_meaning = any(cue.start == 0 for cue in self._cues("meaning"))
        self.wants_meaning = not self.kind and (asks_meaning or is_bare_term)
        self.wants_manner = not self.kind and bool(self._cues("manner"))
        asking = [cue.stop for cue in self._cues(*KINDS, "which")]
        opening = [cue.start for cue in self._cues(*KINDS, "which", "asking")]
        self.is_asked = 0 in opening or any(mark in self.text for mark in _QUESTION_MARKS)
        """False for a claim or keywords."""
        self.is_claim = not self.is_asked and self.text.endswith((".", "。"))
        self.leaves_a_gap = not self.is_claim or bool(asking)
        """A claim without a question word states all that is looked for, so no trail need be followed."""
        self.focus = [term for term in self.terms[min(asking, default=0) :] if term in self.weights][:2]
        """The terms after the question word, which tend to stand beside the answer."""
        self._written = {word.strip(_PUNCTUATION) for word in self.text.lower().split()}
        self.pairs = set(pairwise(self.terms))
        self.compounds = self._compounds()

    def rarity(self, term: str) -> float:
        """From 0 for a term in every passage to 1 for one in none. In a small folder no term nears 0."""
        count = self._library.passage_count() + _UNSEEN_PASSAGES
        return math.log(count / (self._library.frequency(term) + 0.5)) / math.log(2 * count)

    def share(self, *matches: Matches) -> float:
        """The part of the question's weight, from 0 to 1, that these matches cover between them."""
        best: Matches = {}
        for each in matches:
            for term, match in each.items():
                if match > best.get(term, 0):
                    best[term] = match
        return math.fsum(self.weights[term] * match for term, match in best.items()) / self.total

    def wording(self, terms: list[str], without: Collection[tuple[str, str]] = ()) -> float:
        """The part of the question's neighbouring words, small ones too, that are neighbours here."""
        return len(self.pairs.intersection(pairwise(terms)).difference(without)) / (len(self.pairs) + 2)

    def spelling(self, text: str) -> float:
        """The part of the question's words that the text has letter for letter."""
        lower = text.lower()
        return sum(word in lower for word in self._written) / (len(self._written) + 2)

    def main_words(self) -> tuple[str, ...]:
        """The words that count, as they were written."""
        words = dict.fromkeys(word.strip(_PUNCTUATION) for word in self.text.split())
        return tuple(
            word for word in words if not self.weights.keys().isdisjoint(analyse(word, self.language))
        )

    def _cues(self, *roles: str) -> list[range]:
        return [cue for role in roles for cue in find_cues(self.terms, self.language, role)]

    def _kind(self) -> str:
        """After an opening "which", a lone "when" or "who" only starts a clause."""
        shortest = 2 if any(cue.start <= 1 for cue in self._cues("which")) else 1
        found = [
            (cue.start, -len(cue), kind)
            for kind in KINDS
            for cue in self._cues(kind)
            if len(cue) >= shortest or cue.start == 0
        ]
        return min(found)[2] if found else ""

    def _weigh(self) -> dict[str, float]:
        """Rare terms count most. Instructions around the question itself count less."""
        everyday = {term for phrase in cues(self.language, "everyday") for term in phrase}
        # "Which city ...?" is answered by a city's name, seldom with the word "city".
        everyday.update(*(self.terms[cue.stop :][:1] for cue in self._cues("which") if cue.start <= 1))
        sentences = [self.text[start:end] for start, end in split_sentences(self.text)]
        asked = [sentence for sentence in sentences if sentence.endswith(_QUESTION_MARKS)] or sentences
        central = set(analyse(" ".join(asked), self.language))
        weights = {}
        for term in list(dict.fromkeys(self._telling() or self.terms))[:_MOST_TERMS]:
            weights[term] = self.rarity(term)
            if term not in self.names:
                weights[term] *= (_EVERYDAY if term in everyday else 1) * (1 if term in central else _ASIDE)
        # In "shutil.which" the common word is the one that picks the function.
        for term in weights.keys() & {name[-1] for name in self.identifiers}:
            weights[term] = max(weights[term], _LEAST_IN_IDENTIFIER)
        return weights

    def _telling(self) -> list[str]:
        framing: set[int] = set()
        for cue in self._cues(*KINDS, "asking"):
            if len(cue) > 1 or self.terms[cue.start] not in self.names:
                framing.update(cue, filter(self._is_character_pair, (cue.start - 1, cue.stop)))
        acronyms = {
            word.lower() for word in re.findall(r"\b[A-Z]{2,}\b", self.text) if not self.text.isupper()
        }
        literal = acronyms.union(*self.identifiers)
        return [
            term
            for index, term in enumerate(self.terms)
            if term in literal or (index not in framing and term not in self.stop)
        ]

    def _is_character_pair(self, index: int) -> bool:
        """In a script without spaces, the term beside a word holds one of that word's characters."""
        around = self.terms[max(index - 1, 0) : index + 2]
        return len(around) == 3 and around[1] == around[0] + around[2]

    def _compounds(self) -> dict[str, tuple[str, str]]:
        """Neighbouring words run together, as a file name or an identifier has them: "bestbuy"."""
        return {
            analyse(one + other, self.language)[0]: pair
            for pair, (one, other) in zip(pairwise(self.terms), pairwise(split_words(self.text)), strict=True)
            if (one + other).isascii() and one.isalpha() and self.weights.keys() >= set(pair)
        }


def language_of(text: str, spoken: list[str]) -> str:
    """Most questions are too short to show their language, so the folder's own come first."""
    detected = detect_language(text)
    if detected != DEFAULT and not text.isascii() and detected not in common_words():
        return detected
    words = set(split_words(text))
    return max([*spoken, detected], key=lambda language: len(words & common_words().get(language, set())))
