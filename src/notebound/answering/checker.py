"""Finds the evidence for a statement, by the stages that find a question's, and has it weighed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from notebound.answering.neural.meaning import Meaning
from notebound.answering.offers import offers
from notebound.answering.pipeline import Pipeline
from notebound.answering.rank import SHORT_LIST, rank
from notebound.answering.retrieve.words import Words
from notebound.answering.understand.query import Query, query_of
from notebound.answering.understand.request import Request
from notebound.answering.understand.scope import Scope
from notebound.answering.understand.wording import language_of
from notebound.documents.library import Library
from notebound.evidence.verdicts.restating import abbreviated, in_terms_of
from notebound.evidence.verdicts.values import Opinions, Ruling, Statement
from notebound.evidence.verdicts.weigh import weigh

_HALF = 0.5


@dataclass(frozen=True)
class Checker:
    library: Library
    meaning: Meaning | None
    opinions: Opinions | None
    among: tuple[str, ...] = ()
    """The only documents that there are for it. Empty for the whole folder."""
    progress: Callable[[int, int], None] | None = None
    """Called with the documents embedded so far and in all."""

    def check(self, statement: Statement, sources: Sequence[str] = ()) -> Ruling:
        """`sources`, if given, are the only documents to look in."""
        words = Words(query := self._query(statement, sources), self.library.document)
        found = words.search(self.library)
        pool = Pipeline(self.library, self.meaning, progress=self.progress).by_meaning(words, found)
        ranked = rank(query, pool, self.meaning) if self.meaning and pool else found[:SHORT_LIST]
        return weigh(statement, list(offers(query, ranked, found)), self.opinions)

    def fits_better_elsewhere(self, statement: Statement, sources: Sequence[str], ruling: Ruling) -> bool:
        """By words alone, which costs little."""
        query = self._query(statement, ())
        best = Words(query, self.library.document).search(self.library)[:1]
        own = max((offer.share for offer in ruling.offers), default=0)
        others = offers(query, [each for each in best if each.source not in sources], [])
        return any(other.share > max(own, _HALF) for other in others)

    def _query(self, statement: Statement, sources: Sequence[str]) -> Query:
        """The topic counts for less, as an asker's situation does."""
        words = statement.words
        if len(sources) == 1:
            document = self.library.document(sources[0]).text
            short = ", ".join(abbreviated(words, document))
            words = in_terms_of(words.rstrip("."), document) + f" ({short})" * bool(short)
        names = [word for word in statement.words.split() if word.rstrip(".") not in words]
        topic = " ".join([statement.topic, *names]).strip(" .")
        text = f"{topic}. {words.rstrip('.?! ')}?".removeprefix(". ")
        language = language_of(statement.words, self.library.languages())
        scope = Scope((tuple(sources),) if sources else ())
        return query_of(self.library, Request(text, text, language, scope, self.among))
