"""What the user has made ready for a conversation's next turns, and which documents those will search."""

from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from notebound.apps.conversation.documents import EVERYTHING
from notebound.documents.dating.period import between
from notebound.documents.library.roots import Roots
from notebound.session.attachments import with_files
from notebound.session.state import State


class Reach(Struct, omit_defaults=True):
    """The documents of one question. All are given by path."""

    only: list[str] = []
    """With none, the scope stays as the turn before left it."""
    cleared: bool = False
    """Whether it goes back to all documents."""
    files: list[str] = []
    """Those that join the conversation."""


class Waiting(Struct):
    id: str
    text: str
    reach: Reach


class Unsent(Struct, omit_defaults=True):
    """It lies in the session's folder, and is deleted with it."""

    typed: dict[str, str] = {}
    dropped: list[str] = []
    """The files that were dropped since the last question."""
    cleared: bool = False
    waiting: list[Waiting] = []
    reasons: list[str] = []
    """Where a kept question was asked again: why this answer differs from the kept one."""


class Scope(Struct):
    """What the box says about the next question."""

    names: list[str]
    """Empty for all documents."""
    is_inferred: bool
    """Whether it is only what the last question was taken to mean, which a follow-up carries on from."""
    joining: list[str]
    period: str
    """Such as "from 2024-03-01", where the conversation keeps to some dates."""


def next_reach(state: State, unsent: Unsent, ticks: Collection[str]) -> Reach:
    """The ticked and the newly dropped documents, which join the conversation if they are not in it."""
    roots, dropped = Roots(state.options.documents), [path for path in unsent.dropped if Path(path).is_file()]
    known = {*state.attached.values()}
    outside = [path for path in ticks if not roots.holding(Path(path)) and path not in known]
    only = list(dict.fromkeys([*ticks, *([] if unsent.cleared else dropped)]))
    return Reach(only, unsent.cleared and not only, list(dict.fromkeys([*dropped, *outside])))


def next_scope(state: State, unsent: Unsent, ticks: Collection[str]) -> Scope:
    reach = next_reach(state, unsent, ticks)
    reaches = reach, *(waiting.reach for waiting in reversed(unsent.waiting))
    period = between(state.options.after, state.options.before)
    dated = str(period) if period and not any(each.cleared for each in reaches) else ""
    rest = names_of(state, reach.files), dated
    for each in reaches:
        if each.only or each.cleared:
            return Scope(names_of(state, each.only), False, *rest)
    if state.options.scope not in ((), EVERYTHING):
        return Scope(list(state.options.scope), False, *rest)
    return Scope(list(state.turn.scope), bool(state.turn.scope), *rest)


def names_of(state: State, paths: Collection[str]) -> list[str]:
    """As the session calls them, or will once they have joined it."""
    return list(with_files("", paths, state.options.documents, state.attached)[1])
