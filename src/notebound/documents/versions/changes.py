"""The changes between two documents, the weightiest first."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from notebound.documents.text.document import Document
from notebound.documents.text.sections import outline
from notebound.documents.versions.clauses import Clause, clauses_of, furniture_of
from notebound.documents.versions.pairing import Match, pair_up
from notebound.documents.versions.references import Renumbering
from notebound.documents.versions.wording import (
    Flag,
    Piece,
    edits_of,
    flags_of,
    pieces_of,
    printed,
    with_columns,
)

_CITED = re.compile(
    r"(?:(?P<kind>[^\W\d]{4,}|§) ?)?(?P<number>(?:\d+(?:\.\d+)*|[IVXL]+|[A-Z])(?:\(\w+\))*)(?![\w,])"
)


class Side(Struct, frozen=True):
    """A clause in one version. `text` is on one line, without its number."""

    text: str
    place: str
    page: int | None
    line: int
    section: str


class Change(Struct, frozen=True):
    kind: Literal["changed", "added", "removed", "moved"]
    old: Side | None
    new: Side | None
    pieces: list[Piece]
    flags: list[Flag] = []
    """What the changed words of a changed clause touch."""
    moved: bool = False
    """True also for a changed clause that stands elsewhere now."""


class Comparison(Struct, frozen=True):
    old: str
    new: str
    changes: list[Change]
    warnings: list[str] = []
    """What could not be read, and so was not compared."""


def compare_documents(old_name: str, old: Document, new_name: str, new: Document) -> Comparison:
    old_clauses, new_clauses = clauses_of(old, new)
    was, now = _Version(old_name, old, old_clauses), _Version(new_name, new, new_clauses)
    matches = pair_up([clause.keys for clause in old_clauses], [clause.keys for clause in new_clauses])
    placed = [*_paired(was, now, matches), *_unpaired(was, now, matches)]
    placed.sort(key=lambda item: (not set(item[1].flags) - {"obligation"}, not item[1].flags, item[0]))
    warnings = [f"{each.name}: {warning}" for each in (was, now) for warning in each.document.warnings]
    return Comparison(old_name, new_name, [change for _, change in placed], warnings)


class _Version:
    def __init__(self, name: str, document: Document, clauses: list[Clause]) -> None:
        self.name, self.document, self.clauses = name, document, clauses
        self._sections = {self._line_start(section.start): section for section in outline(document)[::-1]}

    def printed(self, indexes: list[int]) -> list[str]:
        return printed(self.document.text, [word for i in indexes for word in self.clauses[i].words])

    def side(self, indexes: list[int]) -> Side:
        place = self.document.place(self.clauses[indexes[0]].start)
        text = " ".join("".join(self.printed(indexes)).split())
        return Side(text, str(place), place.page, place.line, " ".join(place.section.split()))

    def number(self, index: int) -> tuple[str, str]:
        """The word before a clause's number, and the number as it is cited: "7.2(b)"."""
        clause = self.clauses[index]
        section = self._sections.get(self._line_start(clause.start))
        cited = _CITED.match(section.name) if section else None
        if cited and (clause.number or cited["kind"] or "(" in cited["number"]):
            return cited["kind"] or "", cited["number"]
        return "", clause.number

    def holds(self, run: list[int], index: int) -> bool:
        """Whether a clause is the next in the section that a run of clauses opens."""
        section = self._sections.get(self._line_start(self.clauses[run[0]].start))
        return index == run[-1] + 1 and section is not None and self.clauses[index].start < section.end

    def runs(self, indexes: list[int]) -> list[list[int]]:
        runs: list[list[int]] = []
        for index in indexes:
            if runs and self.holds(runs[-1], index):
                runs[-1].append(index)
            else:
                runs.append([index])
        return runs

    def _line_start(self, offset: int) -> int:
        """Before any markup or label, such as "## " or "(a) ", that is not among a clause's words."""
        line = self.document.text.rfind("\n", max(offset - 12, 0), offset)
        return line + 1 if line >= 0 or offset < 12 else offset


def _paired(was: _Version, now: _Version, matches: list[Match]) -> Iterator[tuple[float, Change]]:
    became = {match.old[0]: now.number(match.new[0])[1] for match in matches}
    renumbering = Renumbering((*was.number(at), became.get(at, "")) for at in range(len(was.clauses)))
    labels = {clause.number for clause in was.clauses} ^ {clause.number for clause in now.clauses}
    moves: list[Match] = []
    for match in matches:
        old = [word for index in match.old for word in was.clauses[index].words]
        new = [word for index in match.new for word in now.clauses[index].words]
        if edits := edits_of(old, new, renumbering, labels):
            shown = was.printed(match.old), now.printed(match.new)
            with_columns(edits, (old, new), shown)
            pieces = [piece for piece in pieces_of(edits, *shown) if piece.text]
            sides = was.side(match.old), now.side(match.new)
            yield match.new[0], Change("changed", *sides, pieces, flags_of(old, new, edits), match.moved)
        elif match.moved:
            if moves and now.holds(moves[-1].new, match.new[0]) and match.old[0] == moves[-1].old[-1] + 1:
                match = Match(moves[-1].old + match.old, moves.pop().new + match.new)
            moves.append(match)
    for move in moves:
        side = now.side(move.new)
        yield move.new[0], Change("moved", was.side(move.old), side, [Piece("same", side.text)], moved=True)


def _unpaired(was: _Version, now: _Version, matches: list[Match]) -> Iterator[tuple[float, Change]]:
    became = {match.old[-1]: match.new[-1] for match in matches if not match.moved}
    positions = [-1]
    for index in range(len(was.clauses)):
        positions.append(became.get(index, positions[-1]))
    for run in _left_over(was, now, {index for match in matches for index in match.old}):
        side = was.side(run)
        yield positions[run[0]] + 0.5, Change("removed", side, None, [Piece("removed", side.text)])
    for run in _left_over(now, was, {index for match in matches for index in match.new}):
        side = now.side(run)
        yield run[0], Change("added", None, side, [Piece("added", side.text)])


def _left_over(own: _Version, other: _Version, paired: set[int]) -> list[list[int]]:
    """A title is not new because the other version has it only as its running head, nor is a stray number."""
    stray = {clause.number for clause in other.clauses} - {clause.number for clause in own.clauses}
    furniture = furniture_of(other.document) | {(number,) for number in stray}
    return own.runs(
        [i for i, each in enumerate(own.clauses) if i not in paired and each.keys not in furniture]
    )
