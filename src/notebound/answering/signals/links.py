"""The signs that one passage leads to another that the question needs but does not name."""

import math
from itertools import pairwise

from msgspec import Struct

from notebound.answering.names import Name, find_names
from notebound.answering.reading import Reading, Sentence, find_phrase
from notebound.answering.signals.answer_kinds import offers_answer
from notebound.answering.signals.naming import named, part_asked
from notebound.answering.signals.relevance import TYPICAL_TERMS
from notebound.answering.signals.weights import Signals
from notebound.documents.library.index import Clause, Field

_MOST_NAMES = 30


class Lead(Struct, frozen=True):
    """A name in a sentence. It is promising if it is rare and the sentence matches the question."""

    name: Name
    sentence: Sentence
    promise: float


class Leads:
    """What a passage mentions that the question does not."""

    def __init__(self, first: Reading) -> None:
        self.first = first
        self._question = question = first.question
        self._covered = question.share(first.matches)
        self._best_first = sorted(zip(first.shares, first.sentences, strict=True), key=lambda pair: -pair[0])
        self._pairs = question.pairs.intersection(pairwise(first.terms))
        leads: dict[Name, Lead] = {}
        for share, sentence in self._best_first:
            for name in find_names(sentence.text, first.passage.language):
                if name not in leads and not question.weights.keys() >= set(name) - question.stop:
                    leads[name] = self._lead(name, sentence, share)
        self.names = sorted(leads.values(), key=lambda lead: -lead.promise)[:_MOST_NAMES]

    def clauses(self, field: Field) -> tuple[Clause, ...]:
        """A query for the best one of the names."""
        return tuple(Clause(lead.name, field, lead.promise / len(lead.name) ** 0.5) for lead in self.names)

    def judge(self, second: Reading) -> tuple[Signals, Name]:
        """The signals for the pair, and the name that joins it, if one does."""
        first, question = self.first, self._question
        by_title = self._to_title(second)
        shared = (lead for lead in self.names if lead.name[0] in second.counts)
        by_name = next((lead for lead in shared if find_phrase(lead.name, second.terms) >= 0), None)
        lead = by_title or by_name
        promise = max(each.promise if each else 0 for each in (by_title, by_name))
        gain = question.share(first.matches, second.matches) - self._covered
        settled, best = self._best_first[0]
        on_sentence = question.share(best.matches, first.in_context, second.matches) - settled
        title = set(second.title) - question.stop
        distinct = set(first.title) - set(second.title) and set(second.title) - set(first.title)
        signals = {
            "pair": 1,
            "asked": question.is_asked,
            "manner": question.wants_manner,
            "first_opening": first.passage.start == 0,
            "first_named": named(first.title, question),
            "settled": settled,
            "gain": gain,
            "gain_on_sentence": on_sentence,
            "gain_in_sentence": self._with_one_sentence(second) - settled if on_sentence else 0,
            "wording": question.wording(second.terms, without=self._pairs),
            "name": by_name.promise if by_name else 0,
            "long_name": len(lead.name) > 1 if lead else 0,
            "name_in_title": next(
                (n.promise for n in self.names if find_phrase(n.name, second.title) >= 0), 0
            ),
            "title_opening": bool(by_title) and second.passage.start == 0,
            "title_mentioned": len(title & first.counts.keys() - question.weights.keys()) / (len(title) or 1),
            "title_asked": part_asked(second.title, question),
            "both_named": min(named(first.title, question), named(second.title, question)) if distinct else 0,
            "introduced": promise if lead and self._is_introduced(lead) else 0,
            "same_title": first.title == second.title,
            "kind": bool(question.kind) and any(offers_answer(s, question) for s in second.sentences),
            "opening": second.passage.start == 0,
            "length": math.log(1 + len(second.terms) / TYPICAL_TERMS),
        }
        return signals, lead.name if lead else ()

    def _with_one_sentence(self, second: Reading) -> float:
        """The share of the question that the best sentence of each passage cover together."""
        known = (self._best_first[0][1].matches, self.first.in_context, second.in_context)
        return max(self._question.share(*known, sentence.matches) for sentence in second.sentences)

    def _lead(self, name: Name, sentence: Sentence, share: float) -> Lead:
        new = set(name) - self._question.weights.keys() - self._question.stop
        rarity = min(1, sum(sorted(map(self._question.rarity, new))[-2:]))
        return Lead(name, sentence, rarity * share / (self._covered or 1))

    def _to_title(self, second: Reading) -> Lead | None:
        """This needs no capitals, so it works in any script."""
        title = second.title
        if title == self.first.title or find_phrase(title, self._question.terms) >= 0:
            return None
        if not all(term in self.first.counts for term in title):
            return None
        mentions = ((share, s) for share, s in self._best_first if find_phrase(title, s.terms) >= 0)
        return next((self._lead(tuple(title), sentence, share) for share, sentence in mentions), None)

    def _is_introduced(self, lead: Lead) -> bool:
        """Whether a word of the question leads up to the name, as in "directed by NAME"."""
        start = max(0, find_phrase(lead.name, lead.sentence.terms))
        before = [term for term in lead.sentence.terms[:start] if term not in self._question.stop][-2:]
        return any(term not in self.first.in_context for term in self.first.matcher.match(before))
