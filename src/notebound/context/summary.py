"""A fold's summary. Code writes one of what was searched, read and noted, and a model may do better."""

from collections.abc import Sequence

from msgspec.structs import replace

from notebound.base.prompts import prompt
from notebound.context.frame import Frame
from notebound.context.tokens import shortened
from notebound.context.view import MESSAGE_TOKENS, Context, total_tokens, transcript
from notebound.session.events import Compacted, ModelReply
from notebound.session.history import History
from notebound.session.state import State
from notebound.session.values import Shown

STEPS = "steps"
"""What `recall` is given for the lists in full."""
_NOTED, _UNREAD = "Read and noted", "Listed, not yet read"
_MOST_NAMED = 30
_FEW_NOTED = 8
_HEAD_START = 3
"""For the unread sources, by which a model goes on."""


def summarise(state: State, frame: Frame, entries: int) -> Compacted:
    """A fold of the oldest `entries`. The lists take turns at the room, and each says how much it omits."""
    history = state.turn.history.copy()
    history.extend(state.turn.recent[:entries], state.notes)
    lists = _lists(state, history)
    most = {title: min(len(items), _MOST_NAMED) for title, items in lists.items()}
    if most.get(_NOTED, 0) > _FEW_NOTED:
        most[_NOTED] = 1  # The notes name these too, and a summary is never cached.
    places = ((at, title) for title in lists for at in range(most[title]))
    turns = sorted(places, key=lambda place: place[0] - _HEAD_START * (place[1] == _UNREAD))

    heading = f"{history.steps} steps are folded; use recall."
    named: dict[str, list[str]] = {title: [] for title in lists}
    room = frame.summary_share - MESSAGE_TOKENS - frame.count(heading)
    room -= sum(frame.count(_line(title, [], len(lists[title]))) + 3 for title in named)
    for at, title in turns:
        name = _name(lists[title][at])
        if (size := frame.count(name) + 1) <= room:
            named[title].append(name)
            room -= size
    lines = [_line(title, names, len(lists[title])) for title, names in named.items()]
    return Compacted(entries, "\n".join([heading, *lines]), tuple(named.get(_UNREAD, ())))


def all_steps(state: State) -> str:
    """The summary's lists in full, and with the steps that are not folded yet."""
    history = state.turn.history.copy()
    history.extend(state.turn.recent, state.notes)
    lists = _lists(state, history).items()
    return "\n".join(_line(title, list(map(_name, items)), len(items)) for title, items in lists)


def _lists(state: State, history: History) -> dict[str, Sequence[str | Shown]]:
    """Those that are not empty. What was done is listed latest first."""
    lists: dict[str, Sequence[str | Shown]] = {
        "Searched": list(reversed(history.searched)),
        _NOTED: list(reversed(history.noted)),
        "Read, nothing noted": list(reversed(history.unnoted)),
        "Called": list(reversed(history.used)),
        "Failed": list(reversed(history.failed)),
        _UNREAD: list(state.turn.leads),
    }
    return {title: items for title, items in lists.items() if items}


def _name(item: str | Shown) -> str:
    return item if isinstance(item, str) else f"{item.source} {item.label}".strip()


def _line(title: str, names: list[str], count: int) -> str:
    more = [f"{count - len(names)} more" if names else f"{count} in all"] if len(names) < count else []
    return f"{title}: {'; '.join([*names, *more])}"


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
