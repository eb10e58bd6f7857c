"""What a session's journal says was asked, done and answered. Reading it takes no lock."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from notebound.evidence.values import ALL_NOTES, Citation, Note, Sum, Unverified
from notebound.session import events as e
from notebound.session.journal import JournalReader
from notebound.session.session import JOURNAL, apply_record
from notebound.session.state import State
from notebound.session.steps import Step
from notebound.session.values import Coverage, Usage


@dataclass(frozen=True)
class Outcome:
    """How one question ended. Without an answer, the notes so far stand in for one."""

    question: str
    status: str
    """An answer's status, or "unfinished" while it runs and after a kill."""
    draft: str
    """As the model wrote it, with citations such as [n3]."""
    remark: str
    """Why there is no answer, or why it does not count as one."""
    citations: list[Citation]
    unverified: list[Unverified]
    notes: dict[str, Note]
    usage: Usage
    steering: list[str]
    sums: list[Sum] = field(default_factory=list)
    checks: list[str] = field(default_factory=list)
    sure: bool = False
    value: str | None = None
    scope: tuple[str, ...] = ()
    coverage: Coverage = field(default_factory=Coverage)
    ended: str = ""
    indexed: str = ""
    """When the documents were found to have this `fingerprint`."""
    fingerprint: str = ""


@dataclass(frozen=True)
class Moment:
    """A step, with the fold that came just before it."""

    step: Step
    fold: e.Compacted | None


@dataclass
class Transcript:
    folder: Path
    state: State = field(default_factory=State)
    outcomes: list[Outcome] = field(default_factory=list)
    moments: list[Moment] = field(default_factory=list)
    time: str = ""
    """Of the last record."""


def read_transcript(folder: Path) -> Transcript:
    transcript = Transcript(folder)
    state, reader = transcript.state, JournalReader(folder / JOURNAL)
    fold: e.Compacted | None = None
    ended: Outcome | None = None
    indexed = ""
    for record in reader:
        event, transcript.time = record.data, record.time
        if isinstance(event, e.TurnStart):
            transcript.outcomes.append(ended or _unfinished(state))
        apply_record(state, record, reader)
        match event:
            case e.TurnStart() | e.Resumed() if not state.turn.done:
                ended = None
            case e.TurnResult():
                fingerprint = state.indexed.fingerprint if state.indexed else ""
                ended = outcome_of(state, event)
                ended = replace(ended, ended=record.time, indexed=indexed, fingerprint=fingerprint)
            case e.Indexed():
                indexed = record.time
            case e.Compacted():
                fold = event
            case e.ModelReply() if state.turn.last_step:
                transcript.moments.append(Moment(state.turn.last_step, fold))
                fold = None
    transcript.outcomes.append(ended or _unfinished(state))
    return transcript


def outcome_of(state: State, result: e.TurnResult) -> Outcome:
    finish = state.turn.finish
    declined = finish and not finish.found
    remark = "" if result.status == "answered" or declined else result.text.partition("\n\n")[0]
    draft = finish.text if finish else state.turn.written or ALL_NOTES
    outcome = _outcome(state, result.status, draft, remark, result.citations, result.unverified)
    return replace(
        outcome,
        sums=result.sums,
        checks=result.checks,
        sure=result.sure,
        value=result.value,
        scope=tuple(result.scope),
        coverage=result.coverage,
    )


def _unfinished(state: State) -> Outcome:
    citations = [note.cited(note.quote, note.place) for note in state.notes.current.values() if note.place]
    return _outcome(
        state, "unfinished", state.turn.written or ALL_NOTES, "The work has not ended.", citations, []
    )


def _outcome(
    state: State,
    status: str,
    draft: str,
    remark: str,
    citations: list[Citation],
    unverified: list[Unverified],
) -> Outcome:
    turn, notes = state.turn, dict(state.notes.current)
    return Outcome(turn.task, status, draft, remark, citations, unverified, notes, turn.usage, turn.said[1:])
