"""Fetches the passages that are worth a closer look."""

from collections.abc import Callable, Collection

from notebound.answering.cues import cues
from notebound.answering.matcher import Matcher
from notebound.answering.question import Question
from notebound.answering.reading import Reading
from notebound.answering.signals.links import Leads
from notebound.answering.signals.naming import file_named, latest_year
from notebound.documents.library.index import Clause, Clauses
from notebound.documents.library.library import Library
from notebound.documents.text.passages import Passage

_BY_WORDS = 40
_BY_TITLE = 10
_BY_HEADING = 15
_NAMED_FILES = 3
_IN_A_NAMED_FILE = 25
_BY_LEAD = 15
_MOST_MENTIONED = 200
_TO_SPARE = 3


class Retrieval:
    """One question's use of the index. A passage is read once, however often it is found."""

    def __init__(
        self,
        library: Library,
        question: Question,
        sources: Collection[str] | None,
        is_evidence: Callable[[Passage], bool] = lambda _: True,
    ) -> None:
        self._library = library
        self._question = question
        self.matcher = Matcher(question, library.languages())
        self._sources = sources
        self._is_evidence = is_evidence
        self._readings: dict[tuple[str, int], Reading] = {}

    def by_question(self) -> list[Reading]:
        """What the question's own words lead to, in the whole folder and inside the files that it names."""
        clauses = self.matcher.clauses
        found = [
            *self._find(
                [*clauses(1, "body"), *clauses(0.5, "title", "headings", "name"), *self._phrases()], _BY_WORDS
            ),
            *self._find(clauses(1, "title"), _BY_TITLE, openings=True),
            *self._find([*clauses(1, "headings"), *clauses(0.5, "name"), *clauses(0.3, "body")], _BY_HEADING),
            *self._find(self._definitions(), _BY_TITLE),
        ]
        by_name = self._find(clauses(1, "name"), _BY_TITLE, openings=True)
        files = {reading.passage.source: reading for reading in (*by_name, *found) if reading.in_name}
        for file in sorted(files.values(), key=lambda r: -file_named(r) - latest_year(r))[:_NAMED_FILES]:
            rest: Clauses = [
                *clauses(1, "body", without=file.in_name),
                *clauses(0.5, "headings", without=file.in_name),
                *self._phrases(without=file.in_name),
            ]
            found += self._find(rest, _IN_A_NAMED_FILE, source=file.passage.source)
        return list(dict.fromkeys(found))

    def by_leads(self, leads: Leads) -> list[Reading]:
        """Documents whose title a passage mentions, and passages with one of its names and the open words."""
        first = leads.first
        mentioned = [
            term for term in first.counts if term not in self._question.stop and term not in first.title
        ]
        found = self._find(
            [Clause((term,), "title") for term in mentioned[:_MOST_MENTIONED]], _BY_LEAD, openings=True
        )
        if leads.names:
            in_body, in_title = leads.clauses("body"), leads.clauses("title")
            matched = [term for term, match in first.matches.items() if match == 1]
            still_open = self.matcher.clauses(1, "body", "title", without=matched)
            off_subject = self.matcher.clauses(1, "body", "title", without=first.in_context)
            found += self._find([*still_open, in_body], _BY_LEAD)
            found += self._find([*off_subject, in_body, in_title], _BY_LEAD)
        return found

    def read(self, passage: Passage) -> Reading:
        key = (passage.source, passage.start)
        if key not in self._readings:
            self._readings[key] = Reading(self._question, self.matcher, passage)
        return self._readings[key]

    def _phrases(self, without: Collection[str] = ()) -> list[Clause]:
        wanted = self._question.weights.keys() - set(without)
        pairs = sorted(pair for pair in self._question.pairs if wanted >= set(pair))
        return [Clause(pair, "body", 0.25) for pair in pairs]

    def _definitions(self) -> list[Clause]:
        """For "What is X?", the phrase "X is a" and its like."""
        question = self._question
        if not question.wants_meaning or not question.weights:
            return []
        subject = tuple(question.weights)[-2:]
        return [
            Clause(subject + verb + article)
            for verb in sorted(cues(question.language, "is"))
            for article in sorted(cues(question.language, "indefinite"))
        ]

    def _find(self, query: Clauses, limit: int, *, openings: bool = False, source: str = "") -> list[Reading]:
        sources = [source] if source else self._sources
        found = self._library.search(query, limit, sources=sources, openings=openings)
        if not all(map(self._is_evidence, found)):
            more = self._library.search(query, _TO_SPARE * limit, sources=sources, openings=openings)
            found = list(filter(self._is_evidence, more))[:limit]
        return list(map(self.read, found))
