"""The summary that code writes at a fold: what was searched, read and noted, and what failed."""

from itertools import islice, zip_longest

from notebound.context.frame import Frame
from notebound.context.view import MESSAGE_TOKENS
from notebound.session.events import Compacted
from notebound.session.state import State

_UNREAD = "Listed, not yet read"


def summarise(state: State, frame: Frame, entries: int) -> Compacted:
    """A fold of the oldest `entries`. The sections take turns at the room, each with its latest item."""
    trail = state.turn.trail.extended(state.turn.recent[:entries])
    noted = state.notes.noted_sources
    sections = {
        "Searched": list(reversed(trail.searched)),
        "Read and noted": [source for source in reversed(trail.read) if source in noted],
        "Read, nothing noted": [source for source in reversed(trail.read) if source not in noted],
        "Called": list(reversed(trail.used)),
        "Failed": list(reversed(trail.failed)),
    }
    offers = [(_UNREAD, lead) for lead in islice(state.turn.leads, 12)]
    offers, later = offers[:4], offers[4:]
    for items in zip_longest(*sections.values()):
        offers += [(title, item) for title, item in zip(sections, items, strict=True) if item]

    heading = f"{trail.steps} earlier steps are folded; recall finds them."
    room = frame.summary_share - MESSAGE_TOKENS - frame.count(heading)
    kept: dict[str, list[str]] = {title: [] for title in (*sections, _UNREAD)}
    for title, item in offers + later:
        size = frame.count(item) + 2 + (0 if kept[title] else frame.count(title) + 2)
        if size <= room:
            kept[title].append(item)
            room -= size
    lines = [f"{title}: {'; '.join(items)}" for title, items in kept.items() if items]
    return Compacted(entries, "\n".join([heading, *lines]), tuple(kept[_UNREAD]))
