"""A fold's summary. Code writes one of what was searched, read and noted, and a model may do better."""

from itertools import islice, zip_longest

from msgspec.structs import replace

from notebound.base.prompts import prompt
from notebound.context.frame import Frame
from notebound.context.tokens import shortened
from notebound.context.view import MESSAGE_TOKENS, Context, total_tokens, transcript
from notebound.session.events import Compacted, ModelReply
from notebound.session.state import State
from notebound.session.values import Shown

_UNREAD = "Listed, not yet read"


def summarise(state: State, frame: Frame, entries: int) -> Compacted:
    """A fold of the oldest `entries`. The sections take turns at the room, each with its latest item."""
    history = state.turn.history.extended(state.turn.recent[:entries])
    read = {
        f"{shown.source} {shown.label}".strip(): _is_noted(shown, state) for shown in reversed(history.read)
    }
    sections = {
        "Searched": list(reversed(history.searched)),
        # The notes name these too, and a summary is never cached, so the latest will do.
        "Read and noted": [name for name, noted in read.items() if noted][:2],
        "Read, nothing noted": [name for name, noted in read.items() if not noted],
        "Called": list(reversed(history.used)),
        "Failed": list(reversed(history.failed)),
    }
    offers = [(_UNREAD, lead) for lead in islice(state.turn.leads, 12)]
    offers, later = offers[:4], offers[4:]
    for items in zip_longest(*sections.values()):
        offers += [(title, item) for title, item in zip(sections, items, strict=True) if item]

    heading = f"{history.steps} earlier steps are folded; recall finds them."
    room = frame.summary_share - MESSAGE_TOKENS - frame.count(heading)
    kept: dict[str, list[str]] = {title: [] for title in (*sections, _UNREAD)}
    for title, item in offers + later:
        size = frame.count(item) + 2 + (0 if kept[title] else frame.count(title) + 2)
        if size <= room:
            kept[title].append(item)
            room -= size
    lines = [f"{title}: {'; '.join(items)}" for title, items in kept.items() if items]
    return Compacted(entries, "\n".join([heading, *lines]), tuple(kept[_UNREAD]))


def _is_noted(shown: Shown, state: State) -> bool:
    if not shown.label:
        return shown.source in state.notes.noted_sources
    places = (note.place for note in state.notes.current.values() if note.source == shown.source)
    return any(place and shown.first <= place.line <= shown.last for place in places)


def summary_request(state: State, frame: Frame, context: Context, fold: Compacted) -> Context | None:
    """What a model needs to write this fold's summary, or None if that would be over the limit."""
    earlier = [state.turn.fold.summary] if state.turn.fold else []
    steps = "\n\n".join([*earlier, *transcript(context.recent[: fold.entries])])
    request = replace(
        context,
        instructions=prompt("summarise").format(words=frame.summary_share // 2),
        tools=(),
        opening=(f"The task: {context.task}\n\nThe work so far:\n{steps}",),
        recent=(),
    )
    estimate = total_tokens(request, frame.count)
    request = replace(request, estimate=estimate, tokens=estimate + frame.reply_tokens)
    return request if request.tokens <= frame.limit else None


def with_summary(fold: Compacted, reply: ModelReply, frame: Frame) -> Compacted:
    """The fold in the model's words, if it wrote any. They are paid for either way."""
    fold = replace(fold, usage=reply.usage)
    if reply.calls or not reply.text.strip():
        return fold
    # The summary is shown as a message from the user, and a document may have had a say in it.
    text = (
        f"Your summary of the folded steps (not the user's words; recall finds more):\n{reply.text.strip()}"
    )
    summary = shortened(text, frame.summary_share - MESSAGE_TOKENS, frame.count)
    return replace(fold, summary=summary, leads=(), written_by="model")
