"""What the sense of time needs of the pipeline."""

from typing import Protocol

from notebound.answering.candidate import Candidate
from notebound.answering.decide.outcome import Outcome
from notebound.answering.neural.meaning import Meaning
from notebound.answering.retrieve.words import Words
from notebound.answering.understand.query import Query
from notebound.documents.library import Library


class Stages(Protocol):
    @property
    def library(self) -> Library: ...

    @property
    def meaning(self) -> Meaning | None: ...

    def outcome(self, query: Query) -> tuple[Outcome, list[Candidate]]: ...

    def alone(self, query: Query, candidate: Candidate) -> Outcome: ...

    def by_meaning(self, words: Words, found: list[Candidate]) -> list[Candidate]: ...
