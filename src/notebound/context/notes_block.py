"""Which notes the context shows, within their share of the limit."""

import re
from collections.abc import Iterable
from itertools import islice

from msgspec.structs import replace

from notebound.context.frame import Frame
from notebound.context.tokens import shortened
from notebound.context.view import MESSAGE_TOKENS
from notebound.documents.text.relevance import Query
from notebound.evidence.values import Note
from notebound.notes.file import shown
from notebound.session.state import State

HEADING = "Your notes:"
_IN_BRIEF = "Your notes: (recall gives their quotes)"
_MORE = "{} more notes are not shown; use recall."
_PLAN = re.compile(r"\W*(?:plan|to.?do)\b", re.IGNORECASE)
_SMALLEST_LINE = 4
_NEWEST = 3
_LONG_QUOTE = 320
_SAMPLE = 700
"""The size of a block that cannot hold every note: it is billed at each step, and saves no `recall`."""


def notes_block(state: State, frame: Frame, share: int) -> tuple[list[Note], list[str]]:
    """The notes to show, and the block's messages: the notes, then how many more there are.

    A language model is shown all the notes whole, or else all in brief, or else some in brief.
    """
    notes = list(islice(state.notes.current.values(), state.in_prefix.notes))
    prompted = frame.configured.prompted
    block = _Block(frame, share, brief=False)
    if not block.takes_all(notes):
        block = _Block(frame, share, brief=prompted)
        if not (prompted and block.takes_all(notes)):
            sample = min(share, max(_SAMPLE, share // 3)) if prompted else share
            block = _choose(notes, state, _Block(frame, sample, brief=prompted))
    chosen = sorted(block.notes.values(), key=lambda note: int(note.id[1:]))
    messages = ["\n".join([block.heading, *(block.line(note)[0] for note in chosen)])] if chosen else []
    if len(chosen) < len(notes):
        messages.append(_MORE.format(len(notes) - len(chosen)))
    return chosen, messages


class _Block:
    def __init__(self, frame: Frame, share: int, *, brief: bool) -> None:
        self.frame = frame
        self.heading = _IN_BRIEF if brief else HEADING
        self.size = share - frame.count(self.heading) - frame.count(_MORE.format(1000)) - 2 * MESSAGE_TOKENS
        self.room = self.size
        self.notes: dict[str, Note] = {}
        self._brief = brief
        self._lines = frame.memo.lines
        if len(self._lines) > 2000:
            self._lines.clear()

    def line(self, note: Note) -> tuple[str, int]:
        """The note as it is shown, and its size."""
        key = note, self.size, self._brief
        if key not in self._lines:
            line = shortened(self._text(note), self.size * 2 // 3, self.frame.count)
            self._lines[key] = line, self.frame.count(line) + 1
        return self._lines[key]

    def takes_all(self, notes: list[Note]) -> bool:
        return not notes or (len(notes) * _SMALLEST_LINE <= self.room and self.take(notes, misses=0))

    def take(self, notes: Iterable[Note], *, leave: int = 0, misses: int = 5) -> bool:
        """Add those that fit. False if it gave up, since more than `misses` did not."""
        for note in notes:
            if note.id in self.notes:
                continue
            _, size = self.line(note)
            if size <= self.room - leave:
                self.notes[note.id] = note
                self.room -= size
            elif (misses := misses - 1) < 0:
                return False
        return True

    def _text(self, note: Note) -> str:
        """A keyless model is given the notes as data too, so it is shown all of each."""
        if not (note.quote and self.frame.configured.prompted):
            return shown(note)
        is_its_quote = note.text.split() == note.quote.split()
        claim = _clipped(note.text) if is_its_quote else note.text
        if self._brief:
            return shown(Note(note.id, f"{note.source}: {claim}", stale=note.stale))
        return shown(replace(note, text=claim, quote=_clipped(note.quote)))


def _clipped(quote: str) -> str:
    """A quote that left words out was widened to hold them, and may be paragraphs long."""
    if len(quote) <= _LONG_QUOTE:
        return quote
    start, end = quote[: _LONG_QUOTE // 2].rsplit(maxsplit=1), quote[-_LONG_QUOTE // 3 :].split(maxsplit=1)
    return f"{start[0]} […] {end[-1]}"


def _choose(notes: list[Note], state: State, block: _Block) -> _Block:
    """The latest to-do note and the user's lines, then those nearest to the work in hand, then the newest.

    The older notes are chosen anew only once in a batch of new ones. In between the block only grows at
    its end, which keeps it in the provider's cache.
    """
    unsourced = [note for note in notes if not note.source]
    working = [note for note in unsourced if not note.by_user and not note.text.startswith("FILES:")]
    plans = [note for note in unsourced if _PLAN.match(note.text)]
    own = [note for note in unsourced if note.by_user]
    block.take([*working[-1:], *plans[-1:], *reversed(own), *working[:1]])

    batch = max(1, block.size // 140)
    older = max(len(notes) - _NEWEST, 0) // batch * batch
    in_hand = next((item.text for item in state.in_prefix.plan if not item.done), "")
    key = (state.turn.task, in_hand, older, notes[older - 1] if older else None, len(state.notes.removed))
    memo = block.frame.memo
    if memo.ranking is None or memo.ranking[0] != key:
        ranked = _nearest_first(notes[:older], state.turn.task, block.frame)
        ranked = _nearest_first(ranked, in_hand, block.frame) if in_hand else ranked
        memo.ranking = key, [note.id for note in ranked[: block.size // 10]]
    block.take((state.notes.current[note_id] for note_id in memo.ranking[1]), leave=block.room // 2)
    block.take(reversed(notes[older:]))
    return block


def _nearest_first(notes: list[Note], words: str, frame: Frame) -> list[Note]:
    query = Query(words)
    scores = frame.memo.scores.setdefault(words, {})
    for note in notes:
        if note.id not in scores:
            scores[note.id] = len(query.held_by(f"{note.text} {note.quote}")) + bool(note.source)
    # Of equals the first wins, so that a new batch seldom changes this part and spoils the cache.
    return sorted(notes, key=lambda note: -scores[note.id])
