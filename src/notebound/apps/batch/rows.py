"""One question's answer, as a row of a batch or a cell of a grid."""

from collections.abc import Sequence

import msgspec

from notebound.evidence.values import Citation, Unverified
from notebound.notes.review import NO_SOURCES
from notebound.session.values import Coverage, Usage

_OUTCOMES = {"not_found": "not found", "error": "failed", "not_asked": "not asked yet"}


class Row(msgspec.Struct, frozen=True):
    id: str
    question: str
    file: str | None
    """The one document that was asked, in a batch that asks each."""
    seed: int
    status: str = "not_asked"
    answer: str = ""
    sources: list[Citation] = []
    unverified: list[Unverified] = []
    usage: Usage = Usage()
    session: str | None = None
    sure: bool = False
    value: str | None = None
    scope: list[str] = []
    coverage: Coverage = Coverage()
    heading: str = ""
    brief: str = ""
    """What a cell says above its quote: the value, or a language model's answer without its citations."""

    def failed(self, why: str) -> "Row":
        return msgspec.structs.replace(self, status="error", answer=why)

    @property
    def outcome(self) -> str:
        """One of "sure", "not sure", "no source", "not found", "stopped", "waiting", "failed" and
        "not asked yet".
        """
        if self.answer.startswith(NO_SOURCES):  # The model did answer, so it is no claim of absence.
            return "no source"
        if self.status == "answered":
            return "sure" if self.sure else "not sure"
        return _OUTCOMES.get(self.status, self.status)

    @property
    def quotes(self) -> list[Citation]:
        """The citations of an answer. What a declined or broken run had noted is no answer."""
        return self.sources if self.status == "answered" else []


def as_grid(rows: Sequence[Row]) -> tuple[list[Row], list[list[Row]]]:
    """A row that stands for each column, and each document's cells."""
    columns: dict[tuple[str, str], Row] = {}
    documents: dict[tuple[str | None, int], dict[tuple[str, str], Row]] = {}
    for row in rows:
        columns.setdefault((row.id, row.question), row)
        documents.setdefault((row.file, row.seed), {})[row.id, row.question] = row
    return list(columns.values()), [
        [cells.get(key) or Row(*key, *document) for key in columns] for document, cells in documents.items()
    ]
