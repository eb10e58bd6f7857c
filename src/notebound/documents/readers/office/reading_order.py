"""The order in which a person reads the boxes on a slide. They are stored in the order they were drawn."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

_Shape = TypeVar("_Shape")
_MOST_BOXES = 300
_SLACK = 0.1
"""A box is larger than its text, so neighbours overlap by up to this share."""


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


_Numbered = list[tuple[int, Box]]


def in_reading_order(shapes: Sequence[_Shape], boxes: Sequence[Box | None]) -> list[_Shape]:
    """Shapes with no known place come first, as they are stored."""
    placed = [(index, box) for index, box in enumerate(boxes) if box]
    ordered = _order(placed) if len(placed) <= _MOST_BOXES else _top_down(placed)
    unplaced = [shape for shape, box in zip(shapes, boxes, strict=True) if not box]
    return unplaced + [shapes[index] for index, _ in ordered]


def _order(boxes: _Numbered) -> _Numbered:
    """Column by column, so that each item follows its own heading."""
    rows, columns = _cut(boxes, 1), _cut(boxes, 0)
    # Labels with their values beside them look like two columns, but were typed row by row.
    typed_across = len(rows) > 2 and all(len(row) > 1 for row in rows) and _is_as_stored(rows)
    if len(columns) > 1 and not typed_across:
        groups = columns
    elif len(rows) > 1:
        groups = rows if typed_across else _sections(rows)
    else:
        return _top_down(boxes)
    return [box for group in groups for box in _order(group)]


def _sections(rows: list[_Numbered]) -> list[_Numbered]:
    """Rows stay together for as long as a gap runs down between their boxes."""
    sections = [rows[0]]
    for row in rows[1:]:
        if len(_cut(sections[-1], 0)) > 1 and len(_cut(sections[-1] + row, 0)) > 1:
            sections[-1] = sections[-1] + row
        else:
            sections.append(row)
    return sections


def _cut(boxes: _Numbered, axis: int) -> list[_Numbered]:
    """The groups between the gaps along an axis: 0 is across, and 1 is down."""
    groups: list[_Numbered] = []
    reach = float("-inf")
    for index, box in sorted(boxes, key=lambda one: one[1][axis] + _SLACK * one[1][axis + 2]):
        start, size = box[axis], box[axis + 2]
        if not groups or start + _SLACK * size > reach:
            groups.append([])
        groups[-1].append((index, box))
        reach = max(reach, start + (1 - _SLACK) * size)
    return groups


def _is_as_stored(rows: list[_Numbered]) -> bool:
    indexes = [index for row in rows for index, _ in sorted(row)]
    return indexes == sorted(indexes)


def _top_down(boxes: _Numbered) -> _Numbered:
    return sorted(boxes, key=lambda one: (one[1].top, one[1].left, one[0]))
