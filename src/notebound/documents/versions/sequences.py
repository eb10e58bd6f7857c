"""What two sequences have in common. `difflib` alone takes quadratic time on long ones."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

Pair = tuple[int, int]

_SMALL = 250_000
"""The product of two lengths up to which `difflib` compares everything."""


def common(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """The indexes of equal items, rising on both sides. Long ones are first split at their unique items."""
    anchors = rising(_unique(old, new)) if len(old) * len(new) > _SMALL else []
    pairs = list(anchors)
    for (top, left), (bottom, right) in pairwise([(-1, -1), *anchors, (len(old), len(new))]):
        between = _matched(old[top + 1 : bottom], new[left + 1 : right])
        pairs += [(top + 1 + one, left + 1 + other) for one, other in between]
    return sorted(pairs)


def rising(pairs: Sequence[Pair]) -> list[Pair]:
    """The most pairs that are in the same order on both sides."""
    ends: list[Pair] = []
    before: dict[Pair, Pair | None] = {}
    for pair in sorted(pairs):
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        before[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    chain = ends[-1:]
    while chain and (previous := before[chain[-1]]):
        chain.append(previous)
    return chain[::-1]


def _unique(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    in_old, in_new = Counter(old), Counter(new)
    where = {item: index for index, item in enumerate(new) if in_new[item] == 1}
    return [(index, where[item]) for index, item in enumerate(old) if in_old[item] == 1 and item in where]


def _matched(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[Pair]:
    shorter = min(len(old), len(new))
    head = next((n for n in range(shorter) if old[n] != new[n]), shorter)
    tail = next((n for n in range(shorter - head) if old[-1 - n] != new[-1 - n]), shorter - head)
    yield from ((n, n) for n in range(head))
    yield from ((len(old) - 1 - n, len(new) - 1 - n) for n in range(tail))
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if old and new:
        matcher = SequenceMatcher(None, old, new, autojunk=len(old) * len(new) > 16 * _SMALL)
        for one, other, size in matcher.get_matching_blocks():
            yield from ((head + one + n, head + other + n) for n in range(size))
