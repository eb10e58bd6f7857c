"""Building the context: a pure function of the session's state and the limit.

    instructions, tools | earlier turns | task | memory | notes | plan | summary | recent steps

Between two folds only the last part changes, and only at its end, so providers can cache the rest.
"""

from msgspec.structs import replace

from notebound.base.prompts import prompt
from notebound.context.calibration import overcount
from notebound.context.frame import Frame
from notebound.context.notes_block import notes_block
from notebound.context.paging import paged, squeezed
from notebound.context.progress import progress_messages, without_sections
from notebound.context.tokens import shortened
from notebound.context.view import MESSAGE_TOKENS, Context, total_tokens
from notebound.evidence.citations import cited_ids
from notebound.evidence.values import Note
from notebound.session.state import State
from notebound.session.steps import Step

_TURNS_HEADING = "Earlier in this conversation (recall finds more). The new task follows it."


def build_context(state: State, frame: Frame) -> Context:
    """It may be over the limit while there are steps to fold, and never once there are none."""
    frame.require_room(state)
    context = _remembered_beginning(state, frame)
    recent = [without_sections(entry) if isinstance(entry, Step) else entry for entry in state.turn.recent]
    page = frame.page(state)
    shown = [paged(entry, page, frame.count) if isinstance(entry, Step) else entry for entry in recent]
    whole = replace(context, recent=tuple(shown))
    most = frame.limit - frame.reply_tokens
    if foldable(state) or total_tokens(whole, frame.count) - overcount(state) <= most:
        return whole
    room = most - total_tokens(context, frame.count)
    return replace(context, recent=tuple(squeezed(recent, room, frame.count)))


def foldable(state: State) -> int:
    """How many entries lie before the last step, whose results the model has yet to see."""
    recent = state.turn.recent
    return next((at for at in reversed(range(len(recent))) if isinstance(recent[at], Step)), 0)


def _remembered_beginning(state: State, frame: Frame) -> Context:
    fold = state.turn.fold
    key = (state.prefix_version, fold and (fold.entries, fold.summary, fold.leads))
    if frame.memo.beginning is None or frame.memo.beginning[0] != key:
        frame.memo.beginning = key, _beginning(state, frame)
    return frame.memo.beginning[1]


def _beginning(state: State, frame: Frame) -> Context:
    turn = state.turn
    progress = progress_messages(state, frame)
    left = frame.notes_share - sum(frame.count(text) + MESSAGE_TOKENS for text in progress)
    recalled = _recalled(state, frame, left // 3 if state.in_prefix.notes else left)
    left -= sum(frame.count(text) + MESSAGE_TOKENS for text in recalled)
    notes, notes_messages = notes_block(state, frame, left)
    share = frame.summary_share - MESSAGE_TOKENS
    summary = [shortened(turn.fold.summary, share, frame.count)] if turn.fold else []
    asked = [turn.task, *turn.folded_messages]
    return Context(
        instructions=frame.configured.instructions,
        tools=frame.configured.tools,
        opening=(*_earlier_turns(state, frame), *asked, *recalled, *notes_messages, *progress, *summary),
        recent=(),
        task=turn.task,
        notes=tuple(notes),
        leads=tuple(lead for lead in turn.fold.leads if lead in summary[0]) if turn.fold else (),
        limit=frame.limit,
        reply_tokens=frame.reply_tokens,
        last_cited=tuple(note.source for note in last_cited(state)),
    )


def _recalled(state: State, frame: Frame, share: int) -> list[str]:
    room = share - MESSAGE_TOKENS - frame.count(prompt("recalled"))
    lines = []
    for line in state.turn.recalled:
        if (size := frame.count(line) + 1) <= room:
            lines.append(line)
            room -= size
    return ["\n".join([prompt("recalled"), *lines])] if lines else []


def last_cited(state: State) -> list[Note]:
    """The sourced notes of the answer before, best first."""
    cited = map(state.notes.current.get, cited_ids(state.earlier_turns[-1][1] if state.earlier_turns else ""))
    return [note for note in cited if note and note.quote]


def _earlier_turns(state: State, frame: Frame) -> list[str]:
    """The latest turns that fit their share. Each may take two thirds of what the later ones left."""
    room = frame.turns_share - MESSAGE_TOKENS - frame.count(_TURNS_HEADING)
    kept: list[str] = []
    for question, answer in reversed(state.earlier_turns):
        if room < 40:
            break
        share = room * 2 // 3 if len(state.earlier_turns) > len(kept) + 1 else room - 4
        asked = shortened(f"User: {question}", share // 2, frame.count)
        answered = shortened(f"You: {answer}", share - frame.count(asked), frame.count)
        kept.insert(0, f"{asked}\n{answered}")
        room -= frame.count(kept[0]) + 1
    return ["\n".join([_TURNS_HEADING, *kept])] if kept else []
