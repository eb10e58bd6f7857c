"""Which notes the context shows, within their share of the limit."""

import re
from collections.abc import Iterable
from itertools import islice

from notebound.context.frame import Frame
from notebound.context.tokens import shortened
from notebound.context.view import MESSAGE_TOKENS
from notebound.documents.text.relevance import Query
from notebound.evidence.values import Note
from notebound.notes.file import shown
from notebound.session.state import State

HEADING = "Your notes:"
_MORE = "{} more notes are not shown; recall finds them."
_PLAN = re.compile(r"\W*(?:plan|to.?do)\b", re.IGNORECASE)
_SMALLEST_LINE = 4
_NEWEST = 3


def notes_block(state: State, frame: Frame) -> tuple[list[Note], list[str]]:
    """The notes to show, and the block's messages: the notes, then how many more there are."""
    notes = list(islice(state.notes.current.values(), state.notes_in_prefix))
    framing = frame.count(HEADING) + frame.count(_MORE.format(len(notes))) + 2 * MESSAGE_TOKENS
    block = _Block(frame, frame.notes_share - framing)
    if len(notes) * _SMALLEST_LINE > block.room or not block.take(notes, stop_when_full=True):
        block = _choose(notes, state, _Block(frame, frame.notes_share - framing))
    chosen = sorted(block.notes.values(), key=lambda note: int(note.id[1:]))
    messages = ["\n".join([HEADING, *(block.line(note)[0] for note in chosen)])] if chosen else []
    if len(chosen) < len(notes):
        messages.append(_MORE.format(len(notes) - len(chosen)))
    return chosen, messages


class _Block:
    def __init__(self, frame: Frame, room: int) -> None:
        self.frame = frame
        self.size = room
        self.room = room
        self.notes: dict[str, Note] = {}
        self._lines = frame.memo.lines
        if len(self._lines) > 2000:
            self._lines.clear()

    def line(self, note: Note) -> tuple[str, int]:
        """The note as it is shown, and its size."""
        known = self._lines.get((note, self.size))
        if known is None:
            line = shortened(shown(note), self.size * 2 // 3, self.frame.count)
            known = self._lines[note, self.size] = line, self.frame.count(line) + 1
        return known

    def take(self, notes: Iterable[Note], *, leave: int = 0, stop_when_full: bool = False) -> bool:
        """Add those that fit, and say whether all did."""
        misses = 0
        for note in notes:
            if note.id in self.notes:
                continue
            _, size = self.line(note)
            if size <= self.room - leave:
                self.notes[note.id] = note
                self.room -= size
            elif (misses := misses + 1) > 5 or stop_when_full:
                break
        return not misses


def _choose(notes: list[Note], state: State, block: _Block) -> _Block:
    """The plan and the user's lines, then the notes nearest to the task, then the newest.

    The older notes are chosen anew only once in a batch of new ones. In between the block only grows at
    its end, which keeps it in the provider's cache.
    """
    unsourced = [note for note in notes if not note.source]
    plans = [note for note in unsourced if _PLAN.match(note.text)]
    own = [note for note in unsourced if note.by_user]
    first = [note for note in unsourced[:1] if not note.text.startswith("FILES:")]
    block.take([*plans[-1:], *reversed(own), *first, *reversed(plans)])

    batch = max(1, block.size // 200)
    older = max(len(notes) - _NEWEST, 0) // batch * batch
    key = (state.turn.task, older, notes[older - 1] if older else None, len(state.notes.removed))
    memo = block.frame.memo
    if memo.ranking is None or memo.ranking[0] != key:
        memo.ranking = key, _most_useful_first(notes[:older], state.turn.task, block.frame)
    ranked = [state.notes.current[note_id] for note_id in memo.ranking[1]]
    block.take(ranked, leave=block.room // 2)
    block.take(reversed(notes[older:]))
    return block


def _most_useful_first(notes: list[Note], task: str, frame: Frame) -> list[str]:
    query = Query(task)
    scores = frame.memo.scores.setdefault(task, {})
    for note in notes:
        if note.id not in scores:
            scores[note.id] = len(query.held_by(f"{note.text} {note.quote}")) + bool(note.source)
    # Of equals the oldest wins, so that a new batch seldom changes this part and spoils the cache.
    ranked = sorted((note.id for note in notes), key=scores.__getitem__, reverse=True)
    return ranked[: frame.notes_share // 10]
