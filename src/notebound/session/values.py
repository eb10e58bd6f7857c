"""The values that events carry. They are stored in journals, so a field is never renamed or removed."""

from typing import Any, Literal

from msgspec import Struct

from notebound.documents.library.folder import SkippedFile
from notebound.evidence.values import Citation, Sum, Unverified

Status = Literal["answered", "not_found", "stopped", "waiting", "error"]
Remember = Literal["once", "session", "always"]


class Call(Struct, frozen=True, omit_defaults=True):
    name: str
    arguments: dict[str, Any] = {}
    id: str = ""
    """Given by the loop, never by the model, so it is unique in the session."""
    fault: str = ""
    """Why the call could not be understood. It is then not run, and the model reads this."""


class Usage(Struct, frozen=True):
    steps: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    cache_write_tokens: int = 0
    """Like `cached_tokens`, which were read from the cache, these are a part of `input_tokens`."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.steps + other.steps,
            self.input_tokens + other.input_tokens,
            self.cached_tokens + other.cached_tokens,
            self.output_tokens + other.output_tokens,
            self.cost if other.cost is None else (self.cost or 0) + other.cost,
            self.cache_write_tokens + other.cache_write_tokens,
        )


class Shown(Struct, frozen=True, omit_defaults=True):
    """The lines of a source that a result shows."""

    source: str
    first: int
    last: int
    label: str = ""
    """Such as "pages 3-5". Empty for a whole document, and for a hit."""

    def holds(self, line: int) -> bool:
        """With no lines given, it is the whole source."""
        return not self.last or self.first <= line <= self.last


class Image(Struct, frozen=True, omit_defaults=True):
    """A JPEG for a model that takes images."""

    base64: str
    tokens: int
    source: str = ""
    page: int | None = None

    @property
    def url(self) -> str:
        return f"data:image/jpeg;base64,{self.base64}"


class Draft(Struct, frozen=True):
    """An answer as the model submitted it, before its citations are checked."""

    text: str
    found: bool = True
    sure: bool = True
    value: str = ""
    scope: tuple[str, ...] = ()


class PlanItem(Struct, frozen=True):
    text: str
    done: bool = False

    def __str__(self) -> str:
        return f"[{'x' if self.done else ' '}] {self.text}"


class Section(Struct, frozen=True):
    """A part of a long answer. One with no text has been taken out, and keeps its id and its place."""

    id: str
    title: str
    text: str


class Request(Struct, frozen=True):
    """Something that a call needs from the user: an approval, or a reply to each of `prompts`."""

    request_id: str
    call_id: str
    tool: str
    kind: Literal["approval", "input", "secret"]
    what: str
    prompts: dict[str, str] = {}
    scope: str = ""
    """What a remembered approval covers."""
    agent: str = "main"


class Coverage(Struct, frozen=True):
    """Counted by code from the journal. A document is `read` once any of its words were shown."""

    documents: int = 0
    """In scope. The others count among these."""
    searched: int = 0
    read: int = 0
    cited: int = 0

    def __str__(self) -> str:
        return (
            f"Documents in scope: {self.documents:,}. Searched: {self.searched:,}. "
            f"Read, in whole or in part: {self.read:,}. Cited: {self.cited:,}."
        )


class Answer(Struct, frozen=True):
    status: Status
    text: str
    citations: list[Citation] = []
    unverified: list[Unverified] = []
    skipped: list[SkippedFile] = []
    question: str = ""
    usage: Usage = Usage()
    """Of the whole turn, over all its launches."""
    session: str | None = None
    request: Request | None = None
    """What the run waits for, when the status is "waiting"."""
    sure: bool = False
    """False where an "answered" offers only the closest passages, or a claim failed a check."""
    value: str | None = None
    """The few words that answer: part of a quote, or computed from quoted figures."""
    scope: list[str] = []
    """The sources to which the question was taken to point. Empty for all of them."""
    sums: list[Sum] = []
    checks: list[str] = []
    """The names of the checks that ran."""
    coverage: Coverage = Coverage()
    caveats: list[str] = []
    """What was left out or read only in part. They are the last lines of `text` too."""

    def __str__(self) -> str:
        return self.text
