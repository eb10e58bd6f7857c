"""The one type that passes through the pipeline. Each stage fills in its own fields."""

from dataclasses import dataclass, field

from notebound.answering.operations import TableSum
from notebound.answering.understand.terms import Held
from notebound.answering.weights import Signals
from notebound.documents.text.document import Document
from notebound.documents.text.sentences import Span
from notebound.documents.text.windows import Window


@dataclass(eq=False)
class Candidate:
    window: Window
    document: Document
    held: Held = field(default_factory=dict)
    """The question's terms that it holds, with its headings and its document's name."""
    context: Held = field(default_factory=dict)
    """Those that stand above it."""
    signals: Signals = field(default_factory=dict)
    score: float = 0
    said: Span | None = None
    """The sentences of the window that answer, once it is read."""
    span: Span | None = None
    """What to quote, if not the whole window."""
    picked: str = ""
    """The words that the reader took for the answer, whether or not they will do as a value."""
    value: str = ""
    sum: TableSum | None = None
    is_exact: bool = False
    """Whether code read it from a table's cells or a document's structure, so that no opinion is needed."""
    doubts: list[str] = field(default_factory=list)
    """Each says in a sentence what the question asks and this does not give."""

    @property
    def source(self) -> str:
        return self.window.passage.source

    @property
    def quoted(self) -> Span:
        return self.span or (self.window.start, self.window.end)

    @property
    def answering(self) -> str:
        return self.document.text[slice(*(self.said or self.quoted))]


def best_first(candidates: list[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda each: -each.score)
