"""One question's search: what it asks, where, and what its words lead to."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from notebound.answering.question import Question, language_of
from notebound.answering.reading import Reading
from notebound.answering.request.documents import Names
from notebound.answering.request.understanding import Request
from notebound.answering.request.wanted import wanted_by
from notebound.answering.signals.relevance import passage_signals
from notebound.answering.signals.weights import weigh
from notebound.answering.stand_ins import SAME, find_stand_ins
from notebound.answering.wording import quarters_in, words_of, years_in
from notebound.answering.words.retrieval import Retrieval
from notebound.answering.words.trails import find_trails
from notebound.documents.library import Library, Passage, Unreadable
from notebound.documents.text.citing import ends_in_a_list, is_about_citing, lists_works
from notebound.documents.text.terms import analyse

_MOST_DEFINING = 4
_NEAR = 800
"""Characters: a paragraph or two."""

Quoted = tuple[str, str]
"""A source, and words of it."""


class Search:
    def __init__(
        self, library: Library, request: Request, among: Sequence[str] = (), last: Quoted | None = None
    ) -> None:
        """`last` is the first quote of the answer before."""
        self.library = library
        self.request = request
        self.within = request.scope or tuple(among)
        """The only documents to look in. Empty for all."""
        self._last = last if request.goes_on else None
        self.is_asked_of_each = len(among) == len(library.files()) == 1
        """As in a grid, whose cell sees its own document alone."""
        language = language_of(request.topic, library.languages())
        self.stand_ins = find_stand_ins(library, request.topic, language, self._defining_texts())
        self.question = Question(library, request.topic, self.stand_ins)
        self.wanted = wanted_by(self.question)
        self._retrieval = Retrieval(library, self.question, self.within or None, self.is_evidence)
        self.matcher = self._retrieval.matcher
        self.trails = find_trails(self._retrieval)
        self._scores = {trail.first: trail.score for trail in self.trails if not trail.second}
        self._rivals = list(self._scores)

    @property
    def sources(self) -> Sequence[str]:
        files = self.library.files()
        return sorted(set(files).intersection(self.within)) if self.within else files

    @cached_property
    def spelt_out(self) -> str:
        """The question, followed by what its abbreviations and slips stand for."""
        same = {each.word: each.text for each in reversed(self.stand_ins) if each.likeness == SAME}
        return " ".join([self.request.topic, *same.values()])

    @cached_property
    def neighbourhood(self) -> tuple[str, range]:
        """The source and the offsets around the last answer, where the question carries on from that."""
        if self._last and self._last[0] in self.sources:
            source, quote = self._last
            with suppress(Unreadable):
                if (start := self.library.document(source).text.find(quote)) >= 0:
                    return source, range(start - _NEAR, start + len(quote) + _NEAR)
        return "", range(0)

    def is_near_the_last(self, source: str, start: int, end: int) -> bool:
        last, offsets = self.neighbourhood
        return source == last and (start in offsets or end in offsets)

    def is_evidence(self, passage: Passage) -> bool:
        """A list of references says only what is cited: a title in it is no finding of the paper's."""
        if not lists_works(passage) or is_about_citing(self.request.text):
            return True
        with suppress(Unreadable):
            return not ends_in_a_list(self.library.document(passage.source))
        return True

    def judged(self, passage: Passage) -> tuple[Reading, float]:
        """A passage with the score of its words, whether or not they led to it."""
        reading = self._retrieval.read(passage)
        if reading not in self._scores:
            self._scores[reading] = weigh("passage", passage_signals(reading, [reading, *self._rivals]))
        return reading, self._scores[reading]

    def lacks_year(self, source: str, text: str) -> bool:
        """Whether a text is of another year or quarter. One that names none is of its document's."""
        asked, given = quarters_in(self.request.topic), quarters_in(text) or quarters_in(source)
        if asked and given and asked.isdisjoint(given):
            return True
        if not self.request.years:
            return False
        years = years_in(text) or Names(self.library, None).years(source, closely=True)
        return set(self.request.years).isdisjoint(years)

    def lacks_new(self, text: str) -> bool:
        """Whether a text says nothing of what a follow-up adds."""
        language = self.question.language
        new = {term for word in words_of(self.request.new, language) for term in word.terms}
        new &= self.question.weights.keys()
        return bool(new) and new.isdisjoint(self.matcher.match(analyse(text, language)))

    def _defining_texts(self) -> list[str]:
        texts = []
        for source in self.within if len(self.within) <= _MOST_DEFINING else ():
            with suppress(Unreadable):
                texts.append(self.library.document(source).text)
        return texts
