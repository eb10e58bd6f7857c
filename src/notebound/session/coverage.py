"""How much of the documents a turn has looked at, as its journal tells it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from notebound.evidence.values import RowSum
from notebound.session.events import ToolOk
from notebound.session.values import Coverage

_EVERYTHING = ""
"""Among the names of documents, it stands for all that are in scope."""


@dataclass
class Looked:
    searched: set[str] = field(default_factory=set)
    swept: set[str] = field(default_factory=set)
    """Those in which every match was shown, where a search shows only the best."""
    read: set[str] = field(default_factory=set)
    opened: set[str] = field(default_factory=set)
    cases: list[tuple[str, str]] | None = None
    """The date and the note of each case that the latest `find_all` gave."""
    row_sums: list[RowSum] = field(default_factory=list)

    def see(self, result: ToolOk) -> None:
        match result.tool, result.data:
            case "find_all", {"cases": list(cases) | tuple(cases)}:
                self.cases = [(date, note) for date, note in cases]
        self.row_sums += result.row_sums
        self.swept.update(each.source for each in result.row_sums)
        self.read.update(result.read)
        if result.searched is None:
            self.opened.update(result.read)
            return
        self.searched.update(result.searched or [_EVERYTHING])
        if result.tool != "search":
            self.swept.update(result.searched or [_EVERYTHING])

    def coverage(self, in_scope: Collection[str], cited: Iterable[str]) -> Coverage:
        scope = set(in_scope)
        searched = scope if _EVERYTHING in self.searched else scope & self.searched
        return Coverage(len(scope), len(searched), len(scope & self.read), len(scope.intersection(cited)))

    def passed_over(self, in_scope: Collection[str]) -> list[str]:
        """Those that were neither opened nor gone through for every match."""
        seen = self.swept | self.opened
        return [] if _EVERYTHING in seen else [source for source in in_scope if source not in seen]
