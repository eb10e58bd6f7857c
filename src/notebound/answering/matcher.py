"""Recognises a question's words in a text or in the index, in their other forms and languages too."""

from collections.abc import Collection, Iterable

from notebound.answering.cues import other_forms
from notebound.answering.question import Matches, Question
from notebound.documents.library.index import Clause, Field
from notebound.documents.text.terms import analyse

_RELATIVE = 0.7
_STAND_IN = 0.5
_SHORTEST_ROOT = 4


class Matcher:
    def __init__(self, question: Question, languages: Iterable[str]) -> None:
        self._question = question
        self._stems = {language: self._stems_in(language) for language in languages}
        self._roots = [term for term in question.weights if _may_have_relatives(term)]
        self._meanings: dict[str, Matches] = {}
        for term in question.weights:
            self._meanings.update({form: {term: _RELATIVE} for form in other_forms(term, question.language)})
        self._phrases: list[tuple[frozenset[str], Matches]] = []
        for phrase, meaning in question.stand_ins.items():
            telling = frozenset(phrase) - question.stop
            if len(phrase) == 1:
                self._meanings[phrase[0]] = self._meanings.get(phrase[0], {}) | meaning
            elif telling:
                self._phrases.append((frozenset(phrase), meaning))
        self._meanings.update({word: dict.fromkeys(pair, 1.0) for word, pair in question.compounds.items()})
        self._meanings.update({term: {term: 1.0} for term in question.weights})

    def read(self, text: str, language: str) -> list[str]:
        """A text's terms. The question's words get the question's stems, whatever the text's language."""
        terms = analyse(text, language)
        if language == self._question.language:
            return terms
        stems = self._stems.get(language, {})
        return [stems.get(term, term) for term in terms]

    def match(self, terms: Iterable[str]) -> Matches:
        present = set(terms)
        for term in present.difference(self._meanings):
            self._meanings[term] = self._relatives(term)
        matches: Matches = {}
        phrases = (meaning for phrase, meaning in self._phrases if phrase <= present)
        for meaning in (*filter(None, map(self._meanings.get, present)), *phrases):
            for term, match in meaning.items():
                matches[term] = max(match, matches.get(term, 0))
        return matches

    def clauses(
        self, weight: float, *fields: Field, without: Collection[str] = ()
    ) -> list[tuple[Clause, ...]]:
        """A query in which each term counts once, by the best of its fields and spellings."""
        question = self._question
        spellings = {term: {term, *other_forms(term, question.language)} for term in question.weights}
        for stems in self._stems.values():
            for stem, term in stems.items():
                spellings[term].add(stem)
        for word, pair in question.compounds.items():
            for term in pair:
                spellings[term].add(word)
        clauses = []
        for term in (term for term in spellings if term not in without):
            # The index weighs rarity itself.
            boost = weight * question.weights[term] / question.rarity(term)
            weights = {(each,): 1 if each == term else _STAND_IN for each in sorted(spellings[term])}
            phrases = self._stand_ins(term) | weights
            clauses.append(tuple(Clause(p, field, boost * w) for p, w in phrases.items() for field in fields))
        return clauses

    def _stand_ins(self, term: str) -> dict[tuple[str, ...], float]:
        """With weights under which a rare stand-in counts no more than the term would."""
        rarity = self._question.rarity
        return {
            phrase: meaning[term] * min(1, rarity(term) / sum(map(rarity, phrase)))
            for phrase, meaning in self._question.stand_ins.items()
            if term in meaning
        }

    def _stems_in(self, language: str) -> dict[str, str]:
        aligned = zip(analyse(self._question.text, language), self._question.terms, strict=True)
        return {stem: term for stem, term in aligned if term in self._question.weights}

    def _relatives(self, term: str) -> Matches:
        if not _may_have_relatives(term) or term in self._question.stop:
            return {}
        start = term[:_SHORTEST_ROOT]
        alike = [root for root in self._roots if start in root or root[:_SHORTEST_ROOT] in term]
        return {root: _RELATIVE for root in alike if _related(term, root)}


def _may_have_relatives(term: str) -> bool:
    return len(term) >= _SHORTEST_ROOT and not term[-1].isdigit()


def _related(one: str, other: str) -> bool:
    """Whether two stems look like one word, as "direct" and "director" do, or a compound and its part."""
    short, long = sorted((one, other), key=len)
    if len(short) == _SHORTEST_ROOT:
        return long.startswith(short) and len(long) <= len(short) + 3
    return short in long or long.startswith(short[: max(_SHORTEST_ROOT + 1, len(short) - 2)])
