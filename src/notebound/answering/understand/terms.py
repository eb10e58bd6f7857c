"""The words of a question that matter, how much each matters, and how much of them a text holds."""

import math
import re
from collections.abc import Callable, Iterable
from itertools import pairwise

from notebound.answering.understand.cues import cues, find_cues, other_forms
from notebound.answering.understand.glossary import StandIn
from notebound.answering.understand.wording import ASKING, words_of
from notebound.documents.text.terms import analyse, spaced_terms, stop_terms

Held = dict[str, float]
"""Terms of the question, each with 1 where a text has the term itself, and less for a stand-in."""

_IDENTIFIER = re.compile(r"\b[A-Za-z]\w+(?:[._][A-Za-z]\w+)+", re.ASCII)
_MOST_TERMS = 100
_LESSER = 0.5
"""What an everyday word counts for, and one of the asker's situation."""
_ANOTHER_FORM = 0.9
_UNSEEN_PASSAGES = 30


def rarity(frequency: int, passages: int) -> float:
    """From 0 for a term in every passage to 1 for one in none. In a small folder no term nears 0."""
    count = passages + _UNSEEN_PASSAGES
    return math.log(count / (frequency + 0.5)) / math.log(2 * count)


class Terms:
    def __init__(
        self,
        text: str,
        question: str,
        language: str,
        rarity: Callable[[str], float],
        stand_ins: Iterable[StandIn] = (),
    ) -> None:
        """`question` is the part of `text` that asks."""
        self.language, self.rarity = language, rarity
        self.all = analyse(text, language)
        central, everyday = set(analyse(question, language)), cues(language, "everyday")
        identifiers = _IDENTIFIER.findall(text)
        identifying = set(analyse(" ".join(identifiers), language))
        self.emphasis = {
            term: (_LESSER if (term,) in everyday else 1) * (1 if term in central else _LESSER)
            for term in list(dict.fromkeys(self._telling(text, identifying) or self.all))[:_MOST_TERMS]
        }
        self.forms: dict[str, Held] = {term: {term: 1} for term in self.emphasis}
        """Each word or phrase to look for, as spaced terms, with the terms that it stands for."""
        for term in self.emphasis:
            for form in other_forms(term, language):
                self.forms.setdefault(form, {}).setdefault(term, _ANOTHER_FORM)
        for each in stand_ins:
            for term in self.emphasis.keys() & each.word.terms:
                self.forms.setdefault(" ".join(each.terms), {}).setdefault(term, each.likeness)
        weights = {term: emphasis * rarity(term) for term, emphasis in self.emphasis.items()}
        total = sum(weights.values())
        self.weights = {term: weight / total for term, weight in weights.items()}
        capitalised = (word for word in words_of(text, language)[1:] if word.text != word.text.lower())
        self.names: Held = {term: 1 for word in capitalised for term in word.terms if term in weights}
        self.of_identifiers = weights.keys() & identifying
        """A text that lacks one of these is about something else."""
        ends = (name.rpartition(".")[2] for name in identifiers)
        self._as_code = {
            form: re.compile(rf"\w\.{end}\b|\b{end}\(")
            for end in ends
            if (form := spaced_terms(end, language)) in stop_terms(language)
        }
        """The end of "shutil.which" counts only where it is written as a name."""
        self._pairs = {f" {one} {other} " for one, other in pairwise(self.all)}
        self.words = [word for word in words_of(text, language) if self.weights.keys() & word.terms]

    @property
    def unknown(self) -> float:
        """The part of the question that the folder has in no form."""
        used = (held for form, held in self.forms.items() if all(self.rarity(t) < 1 for t in form.split()))
        return 1 - self.share(*used)

    def spaced(self, text: str) -> str:
        return f" {spaced_terms(text, self.language)} "

    def held_by(self, text: str) -> Held:
        spaced = self.spaced(text)
        mere_words = {form for form, as_code in self._as_code.items() if not as_code.search(text)}
        found = (form for form in self.forms if f" {form} " in spaced and form not in mere_words)
        return together(*map(self.forms.__getitem__, found))

    def share(self, *held: Held) -> float:
        """The part of the question, from 0 to 1, that these hold between them."""
        return sum(self.weights[term] * likeness for term, likeness in together(*held).items())

    def wording(self, text: str, without: str = "") -> float:
        """The part of the question's neighbouring words, small ones too, that are neighbours here."""
        spaced, known = self.spaced(text), self.spaced(without)
        return sum(pair in spaced and pair not in known for pair in self._pairs) / (len(self._pairs) + 2)

    def part_asked(self, name: str, aside: Iterable[str] = ()) -> float:
        """The part of a heading or a label that the question asks for. Terms set `aside` narrow nothing."""
        spaced = self.spaced(name)
        own = set(spaced.split()) - (stop_terms(self.language) - self.weights.keys()) - set(aside)
        own = {term for term in own if not term.isdigit()}
        asked = {term for form in self.forms if f" {form} " in spaced for term in form.split()}
        return len(own & asked) / (len(own) or 1)

    def _telling(self, text: str, identifying: set[str]) -> list[str]:
        """Without the words that frame the question. "IT", "May" and the end of "shutil.which" count."""
        framing = {
            index
            for role in (*ASKING, "asking")
            for cue in find_cues(self.all, self.language, role)
            for index in cue
        }
        names = (
            word for word in words_of(text, self.language)[1:] if word.text[1:] and word.text[0].isupper()
        )
        kept = {term for word in names if word.text.isupper() or not word.is_small for term in word.terms}
        kept |= identifying
        stop = stop_terms(self.language)
        return [
            term
            for index, term in enumerate(self.all)
            if (term in kept and not text.isupper()) or not (index in framing or term in stop)
        ]


def together(*helds: Held) -> Held:
    best: Held = {}
    for held in helds:
        for term, likeness in held.items():
            if likeness > best.get(term, 0):
                best[term] = likeness
    return best
