"""What the folded steps of a turn did, for the summary."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from typing import TypeVar

from notebound.session.events import ToolOk
from notebound.session.shelf import Shelf
from notebound.session.steps import Entry, Step
from notebound.session.values import Shown

SEARCHES = ("search", "grep", "search_each", "find_all", "tally_rows", "scholar_passages")
"""The tools that show passages of a source which the model has not opened."""
_Item = TypeVar("_Item")


@dataclass
class History:
    """Each dict is an ordered set, oldest first."""

    steps: int = 0
    searched: dict[str, None] = field(default_factory=dict)
    noted: dict[Shown, None] = field(default_factory=dict)
    unnoted: dict[Shown, None] = field(default_factory=dict)
    used: dict[str, None] = field(default_factory=dict)
    failed: dict[str, None] = field(default_factory=dict)
    losses: int = 0

    def copy(self) -> "History":
        return History(**{name: copy(value) for name, value in vars(self).items()})

    def extend(self, entries: Iterable[Entry], notes: Shelf) -> None:
        """Reading that was noted is looked at again only after a note has been lost."""
        for step in entries:
            if isinstance(step, Step):
                self._add(step)
        if self.losses != notes.losses:
            self.noted, self.unnoted, self.losses = {}, self.noted | self.unnoted, notes.losses
        for shown in list(filter(notes.draw_on, self.unnoted)):
            del self.unnoted[shown]
            self.noted[shown] = None

    def _add(self, step: Step) -> None:
        self.steps += 1
        for call, result in step.pairs():
            about = " ".join(str(next(iter(call.arguments.values()), ""))[:60].split())
            if not isinstance(result, ToolOk):
                _remember(self.failed, f"{call.name}({about}): {' '.join(result.text[:80].split())}")
            elif call.name == "grep":
                _remember(self.searched, f"/{about}/ as {call.id}")
            elif "query" in call.arguments and call.name != "recall":
                query = " ".join(str(call.arguments["query"])[:80].split())
                _remember(self.searched, f'"{query}" as {call.id}')
            elif result.read:
                for shown in stretches(result):
                    self.noted.pop(shown, None)
                    _remember(self.unnoted, shown)
            elif result.quotable:
                _remember(self.used, f"{call.name}({about}) as {call.id}")


def stretches(result: ToolOk) -> tuple[Shown, ...]:
    """All that a result shows. A source whose lines it does not give stands for the whole of it."""
    placed = {shown.source for shown in result.shown}
    return (*result.shown, *(Shown(source, 0, 0) for source in result.read if source not in placed))


def _remember(items: dict[_Item, None], item: _Item) -> None:
    items.pop(item, None)
    items[item] = None
