"""Everything that can happen in a session. In the journal an event has its class's name in snake case."""

import re
from typing import Any, Literal, get_args

from msgspec import Struct

from notebound.base.config.options import Options
from notebound.documents.library.folder import SkippedFile
from notebound.evidence.values import Note, RowSum
from notebound.session.values import Answer, Call, Draft, Image, PlanItem, Remember, Request, Shown, Usage

FORMAT = 2
"""One more than the last release's, once anything here or in a stored value has been added since.

Only add: an event, a field with a default, a choice. Each older journal is then valid in this format too.
"""
Attached = dict[str, str]
"""The paths of attached files, by the names that they are cited under."""


class Start(Struct, frozen=True):
    """Opens the session and its first turn."""

    format: int
    question: str
    options: Options
    files: Attached = {}


class TurnStart(Struct, frozen=True):
    """A follow-up question."""

    question: str
    files: Attached = {}


class Resumed(Struct, frozen=True):
    """A later launch, with the options now in force."""

    options: Options


class ToolSpec(Struct, frozen=True):
    name: str
    description: str
    parameters: dict[str, Any]


class Configured(Struct, frozen=True):
    """The fixed part of every request from here on, so that any step's context can be built again."""

    token_limit: int
    instructions: str
    tools: tuple[ToolSpec, ...]
    prompted: bool
    """False for a keyless model, which is given neither instructions nor schemas."""
    counter: str = "estimate"
    caches: bool = False
    """As in the model's `Traits`."""


class UserMessage(Struct, frozen=True):
    """Steering: said by the user while a turn is under way."""

    text: str
    files: Attached = {}


class Reminder(Struct, frozen=True):
    """Said to the model by the loop."""

    kind: Literal["fold_soon", "repeating", "near_cap", "repair", "changed"]
    text: str


class Notice(Struct, frozen=True):
    """For the user only, such as a wait before a retry."""

    text: str


class Indexed(Struct, frozen=True):
    """How many documents can be searched, and a hash of their names and texts."""

    documents: int
    fingerprint: str


class Skipped(Struct, frozen=True):
    files: list[SkippedFile]
    partly_read: list[SkippedFile] = []


class ModelReply(Struct, frozen=True, omit_defaults=True):
    """A model fills in the fields down to `opaque_tokens`, and the loop the rest."""

    text: str = ""
    calls: tuple[Call, ...] = ()
    usage: Usage = Usage()
    opaque: Any = None
    """What a provider needs sent back, such as its reasoning. Only `model` may be given it."""
    opaque_tokens: int = 0
    model: str = ""
    step: int = 0
    context_tokens: int = 0
    """The size of the request, with the room for this reply."""
    token_limit: int = 0
    estimate: int = 0
    """Our count of the request alone, to compare with `usage`."""


class ToolStart(Struct, frozen=True):
    id: str
    tool: str
    arguments: dict[str, Any] | None = None
    """Only for a call made by another call: a model's calls are in its reply."""


class ToolProgress(Struct, frozen=True):
    """For the user only."""

    id: str
    tool: str
    text: str


class ToolOk(Struct, frozen=True, omit_defaults=True):
    """The whole result. The context shows as much of it as fits."""

    id: str
    tool: str
    text: str
    data: Any = None
    read: tuple[str, ...] = ()
    """The sources whose words it shows."""
    leads: tuple[str, ...] = ()
    """The sources that it only names."""
    draft: Draft | None = None
    quotable: bool = False
    shown: tuple[Shown, ...] = ()
    images: tuple[Image, ...] = ()
    scope: tuple[str, ...] = ()
    """The documents that the user's question was taken to mean."""
    searched: tuple[str, ...] | None = None
    """The documents that it looked in, if it is a search of them. Empty for all that are in scope."""
    row_sums: tuple[RowSum, ...] = ()


class ToolError(Struct, frozen=True, omit_defaults=True):
    id: str
    tool: str
    text: str
    account: bool = False
    """A service refused the key, or the account is empty."""


class Blocked(Struct, frozen=True):
    """The gate or the user refused a call."""

    id: str
    tool: str
    text: str


class Asked(Request, frozen=True):
    pass


class Decision(Struct, frozen=True):
    """The user's reply to a request. The values of secrets go to the secret store instead."""

    approved: bool = True
    remember: Remember = "once"
    reason: str = ""
    values: dict[str, str] = {}
    request_id: str = ""


class SecretUsed(Struct, frozen=True):
    """Only its name, so that later launches mask its value too."""

    name: str


class NoteAdded(Struct, frozen=True):
    note: Note


class NotesEdited(Struct, frozen=True):
    added: tuple[Note, ...]
    removed: tuple[str, ...]


class NoteRetired(Struct, frozen=True):
    """The model withdrew a note of its own, or put another in its place."""

    id: str


class NotesStale(Struct, frozen=True):
    ids: tuple[str, ...]


class Recalled(Struct, frozen=True):
    """What the notebook and earlier sessions hold on the task, as the model is shown it."""

    lines: tuple[str, ...]


class Planned(Struct, frozen=True):
    """The whole plan, in place of the last one."""

    items: tuple[PlanItem, ...]


class SectionWritten(Struct, frozen=True):
    """It replaces the section with that title, whatever the letter case."""

    title: str
    text: str


class Compacted(Struct, frozen=True):
    """A fold: the oldest `entries` steps and messages give way to `summary`."""

    entries: int
    summary: str
    leads: tuple[str, ...] = ()
    """The unread sources that the summary names."""
    tokens_before: int = 0
    tokens_after: int = 0
    written_by: Literal["code", "model"] = "code"
    usage: Usage = Usage()


class LimitLowered(Struct, frozen=True):
    """The server takes less than the token limit. It holds until the limit changes or a launch fails."""

    token_limit: int
    reason: str


class Spent(Struct, frozen=True):
    """Usage that belongs to this turn and to none of its replies, such as a sub-agent's."""

    usage: Usage


class StepLimit(Struct, frozen=True):
    reason: str


class Stopped(Struct, frozen=True, omit_defaults=True):
    """A launch ended early for another reason than its step limit."""

    cause: Literal["tokens", "time", "cost", "repeating", "user", "model", "error", "login"]
    reason: str
    account: bool = False
    """As in `ToolError`."""


class Finish(Struct, frozen=True):
    """The draft is accepted as it stands."""

    text: str
    found: bool
    sure: bool = True
    value: str = ""
    scope: tuple[str, ...] = ()


class AnswerDraft(Struct, frozen=True):
    """All of the answer that the model has written so far, not yet checked. It is never journalled."""

    text: str


class AgentMessage(Struct, frozen=True):
    text: str


class TurnResult(Answer, frozen=True):
    """Ends every launch that was not interrupted, whatever its status."""


Result = ToolOk | ToolError | Blocked
Event = (
    Start
    | TurnStart
    | Resumed
    | Configured
    | UserMessage
    | Reminder
    | Notice
    | Indexed
    | Skipped
    | ModelReply
    | ToolStart
    | ToolProgress
    | Result
    | Asked
    | Decision
    | SecretUsed
    | NoteAdded
    | NotesEdited
    | NoteRetired
    | NotesStale
    | Recalled
    | Planned
    | SectionWritten
    | Compacted
    | LimitLowered
    | Spent
    | StepLimit
    | Stopped
    | Finish
    | AnswerDraft
    | AgentMessage
    | TurnResult
)
NAMES: dict[type, str] = {
    kind: re.sub(r"\B(?=[A-Z])", "_", kind.__name__).lower() for kind in get_args(Event)
}


class Record(Struct, frozen=True):
    """One line of the journal. A draft is none, and its `seq` is 0."""

    seq: int
    time: str
    event: str
    data: Event
