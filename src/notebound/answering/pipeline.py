"""From a question to its findings: understand, retrieve, rank, read, decide.

By words alone, in another language and on a web page, the stages are the same, with fewer parts.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from notebound.answering.candidate import Candidate
from notebound.answering.decide.outcome import Judge, Outcome, decide
from notebound.answering.decide.showing import as_findings, side_by_side
from notebound.answering.decide.verdict import with_a_verdict
from notebound.answering.findings import Findings
from notebound.answering.history.asking import Asking
from notebound.answering.history.latest import with_the_latest_word
from notebound.answering.neural.meaning import Meaning
from notebound.answering.rank import rank, rescored
from notebound.answering.read.exact import own_facts, with_a_sum
from notebound.answering.read.spans import read_by_words, read_with
from notebound.answering.retrieve.links import PLAINLY, linked
from notebound.answering.retrieve.words import Last, Words
from notebound.answering.rows.answer import from_rows_or
from notebound.answering.understand.names import Names
from notebound.answering.understand.query import Query, query_of, query_of_page
from notebound.answering.understand.request import Request
from notebound.answering.understand.scope import Scope
from notebound.documents.dating.period import Period
from notebound.documents.library import Document, Library
from notebound.documents.text.languages import DEFAULT
from notebound.errors import Outdated, Unreadable
from notebound.evidence.verdicts.values import Opinions

_MOST_NAMED = 5
_MOST_READ = 3
_BY_WORDS = 12


@dataclass(frozen=True)
class Pipeline:
    library: Library
    meaning: Meaning | None = None
    judge: Judge | None = None
    """In place of the small one."""
    progress: Callable[[int, int], None] | None = None
    """Called with the documents embedded so far and in all."""

    def answer(
        self,
        question: str,
        *,
        sources: Sequence[str] = (),
        earlier: Sequence[str] = (),
        last: Last | None = None,
        period: Period | None = None,
    ) -> Findings:
        """`sources`, if given, are the only documents to look in. `earlier` are the questions before."""

        def in_words() -> Findings:
            asking = Asking(self, sources, period or Period())
            return asking.answer(question, earlier, lambda request: self._answer(request, last))

        attempt = partial(
            from_rows_or, in_words, self.library, [*earlier, question], sources, period or Period()
        )
        try:
            return attempt()
        except (Outdated, Unreadable):  # A second failure is an error: it must not pass for "not found".
            self.library.refresh()
            return attempt()

    def answer_on_page(self, question: str, source: str, document: Document) -> Findings:
        """For a document that is in no index."""
        query, passages = query_of_page(question, source, document)
        words = Words(query, lambda _: document)
        found = words.scored([each for each in words.windows_of(passages) if each.signals["own"]])
        meaning = (
            self.meaning if found and found[0].window.passage.language == query.language == DEFAULT else None
        )
        return as_findings(
            query, decide(query, _ranked_and_read(query, found, meaning), found, self._judge(meaning))
        )

    def outcome(self, query: Query, last: Last | None = None) -> tuple[Outcome, list[Candidate]]:
        """With the documents that the answer may need together."""
        if not query.terms.all:
            return decide(query, [], [], None), []
        if facts := own_facts(query, self.library):
            return decide(query, facts, facts, None), []
        words = Words(query, self.library.document)
        found = words.search(self.library, last)
        chance, links = linked(self.library, words, found)
        pool = [] if chance > PLAINLY else self.by_meaning(words, found)  # The models read one passage each.
        for each in (*found, *pool):
            each.signals["linked"] = chance
        meaning = self.meaning if pool else None
        ranked = with_a_sum(query, self.library, _ranked_and_read(query, pool or found, meaning))
        outcome = decide(query, ranked, [*found, *pool], self._judge(meaning))
        for each in (each for each in links if each not in ranked):
            read_by_words(query, each)
        if meaning and meaning.entailment:
            outcome = with_a_verdict(query, outcome, ranked, found, Opinions(meaning.entailment.run, True))
        if not outcome.sure and (foreign := self._across_languages(words, outcome)):
            other = decide(query, foreign, foreign, None)
            outcome = other if other.found else outcome
        return outcome, links

    def alone(self, query: Query, candidate: Candidate) -> Outcome:
        """The outcome if no other passage had been found."""
        meaning = self.meaning if "cosine" in candidate.signals else None
        signals = {name: odds for name, odds in candidate.signals.items() if name != "outvoted"}
        fresh = Candidate(
            candidate.window, candidate.document, candidate.held, candidate.context, signals, candidate.score
        )
        return decide(query, _ranked_and_read(query, [fresh], meaning), [fresh], self._judge(meaning))

    def _answer(self, request: Request, last: Last | None) -> Findings:
        if last and request.means_the_last and last.source in (request.among or self.library.files()):
            request = replace(request, scope=Scope(((last.source,),)))
        scope = request.scope
        if scope.unknown:
            return Findings(doubts=(f"No document goes by the name {scope.unknown}.",))
        if 1 < len(scope.groups) <= _MOST_NAMED:
            return side_by_side([self._findings(replace(request, scope=Scope((g,)))) for g in scope.groups])
        findings = self._findings(request, last)
        return self._elsewhere(request, findings) if request.carried and not findings.sure else findings

    def _findings(self, request: Request, last: Last | None = None) -> Findings:
        query = query_of(self.library, request)
        outcome, links = self.outcome(query, last)
        return with_the_latest_word(self, query, outcome, as_findings(query, outcome, links))

    def _elsewhere(self, request: Request, findings: Findings) -> Findings:
        """The question may have left the last one's documents. Their likes are never sure for them."""
        before, everywhere = request.scope.sources, replace(request, scope=Scope())
        best = Words(query_of(self.library, everywhere), self.library.document).search(self.library)[:1]
        if findings.found and all(each.source in before for each in best):
            return findings
        anew = self._findings(everywhere)
        if not (anew.sure or (anew.found and not findings.found)):
            return findings
        source = anew.evidence[0].source
        if source in before or not any(
            Names(self.library, None).are_alike(source, each) for each in before[:5]
        ):
            return anew
        doubt = (
            f"This is from another document. {before[0]}, which you asked about before, does not seem to say."
        )
        return (
            findings if findings.found else replace(anew, sure=False, value="", verdict="", doubts=(doubt,))
        )

    def _judge(self, meaning: Meaning | None) -> Judge | None:
        return self.judge or (meaning.judge if meaning else None)

    def by_meaning(self, words: Words, found: list[Candidate]) -> list[Candidate]:
        """The models know English alone."""
        if not self.meaning or words.query.language != DEFAULT:
            return []
        from notebound.answering.retrieve.meaning import by_meaning

        entries, sources = self.library.entries(), words.query.request.within or self.library.files()
        english = [source for source in sources if entries[source].language == DEFAULT]
        return by_meaning(self.library, words, found, english, self.meaning.embedder, self.progress)

    def _across_languages(self, words: Words, own: Outcome) -> list[Candidate]:
        if not (self.meaning and self.meaning.multilingual):
            return []
        from notebound.answering.retrieve.meaning import across_languages

        native = own.leading[0] if own.found else None
        return across_languages(self.library, words, native, self.meaning.multilingual, self.progress)


def _ranked_and_read(query: Query, candidates: list[Candidate], meaning: Meaning | None) -> list[Candidate]:
    ranked = rank(query, candidates, meaning) if meaning else candidates[:_BY_WORDS]
    most = _MOST_READ if meaning else 0
    for each in ranked[most:]:
        read_by_words(query, each)
    if meaning:
        read_with(meaning.reader, query, ranked[:most])
    return [*rescored(ranked[:most], "rank", "read"), *ranked[most:]]
