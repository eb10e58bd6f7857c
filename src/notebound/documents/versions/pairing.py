"""Which clause of the old version became which of the new."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from notebound.documents.versions.sequences import Pair, common, rising

Keys = tuple[str, ...]
_Features = Counter[Keys]

_ALIKE_IN_PLACE = 0.4
_ALIKE_ELSEWHERE = 0.6
_CONTAINED = 0.75
_FEW_WORDS = 8
_COMMON = 30
"""A phrase in more clauses than this points to none of them."""
_NEAR = 4


class Match(Struct):
    """Indexes of clauses. A side has several where a clause was split or joined."""

    old: list[int]
    new: list[int]
    moved: bool = False


def pair_up(old: Sequence[Keys], new: Sequence[Keys]) -> list[Match]:
    anchors = common(old, new)
    free = _Free(old, {one for one, _ in anchors}), _Free(new, {other for _, other in anchors})
    matches = []
    for _, one, other in sorted(_candidates(anchors, *free), reverse=True):
        if one in free[0].features and other in free[1].features:
            matches.append(Match([one], [other]))
            del free[0].features[one], free[1].features[other]
    for match in matches:
        while free[0].join(match.old, free[1].of(match.new)) or free[1].join(
            match.new, free[0].of(match.old)
        ):
            pass
    matches += [Match([one], [other]) for one, other in anchors]
    matches += _retitled(matches, *free)
    in_order = set(rising([(match.old[0], match.new[0]) for match in matches]))
    for match in matches:
        match.moved = (match.old[0], match.new[0]) not in in_order
    return sorted(matches, key=lambda match: match.new)


class _Free:
    """One version's clauses that have no partner yet."""

    def __init__(self, clauses: Sequence[Keys], taken: set[int]) -> None:
        self.clauses = clauses
        self.features = {index: self.of([index]) for index in range(len(clauses)) if index not in taken}

    def of(self, indexes: list[int]) -> _Features:
        """Words, and pairs of words."""
        keys = [key.casefold() for index in indexes for key in self.clauses[index]]
        words = [key for key in keys if key[0].isalnum()] or keys
        return Counter([*zip(words), *pairwise(words)])

    def join(self, own: list[int], partner: _Features) -> bool:
        """Adds to `own` a neighbour whose words the partner has, and `own` lacks."""
        lacking = partner - self.of(own)
        for index in range(own[0] - _NEAR, own[-1] + _NEAR + 1):
            features = self.features.get(index)
            if features and (features & lacking).total() >= _CONTAINED * features.total():
                del self.features[index]
                own[:] = sorted([*own, index])
                return True
        return False


def _candidates(anchors: list[Pair], old: _Free, new: _Free) -> Iterator[tuple[float, int, int]]:
    holders: defaultdict[Keys, list[int]] = defaultdict(list)
    for other, features in new.features.items():
        for feature in (*features, ("", *new.clauses[other])):
            holders[feature].append(other)
    edges = [(-1, -1), *anchors, (len(old.clauses), len(new.clauses))]
    for one, features in old.features.items():
        after = bisect_left(edges, (one, 0))
        (top, left), (_, right) = edges[after - 1], edges[after]
        expected = min(left + one - top, right)
        rare = (
            holders[f] for f in (*features, ("", *old.clauses[one])) if len(holders.get(f, ())) <= _COMMON
        )
        sharing = Counter(other for others in rare for other in others)
        nearby = range(max(left + 1, expected - _NEAR), min(right, expected + _NEAR + 1))
        for other in {*nearby, *(other for other, _ in sharing.most_common(_NEAR))}:
            in_place = left < other < right
            if likeness := _likeness(features, new.features[other], in_place):
                yield likeness + 0.1 * in_place - 1e-6 * abs(other - expected), one, other


def _likeness(one: _Features, other: _Features, in_place: bool) -> float:
    """From 0 to 1, and 0 where they are two different clauses."""
    shared, sizes = one & other, sorted([one.total(), other.total()])
    likeness = 2 * shared.total() / sum(sizes)
    is_short = sizes[0] < 2 * _FEW_WORDS
    if is_short and in_place:  # One new word breaks most of a short clause's pairs.
        likeness = 4 * sum(count for feature, count in shared.items() if len(feature) == 1) / (sum(sizes) + 2)
    is_part = (
        sizes[0] >= (_FEW_WORDS if in_place else 2 * _FEW_WORDS) and shared.total() >= _CONTAINED * sizes[0]
    )
    return likeness if is_part or likeness >= (_ALIKE_IN_PLACE if in_place else _ALIKE_ELSEWHERE) else 0


def _retitled(matches: list[Match], old: _Free, new: _Free) -> list[Match]:
    """A few words in the place of a few others, with the same clauses before and after."""
    ends = {(-1, -1), *((match.old[-1], match.new[-1]) for match in matches)}
    starts = {(len(old.clauses), len(new.clauses)), *((match.old[0], match.new[0]) for match in matches)}
    return [
        Match([one + 1], [other + 1])
        for one, other in ends
        if (one + 2, other + 2) in starts
        and one + 1 in old.features
        and other + 1 in new.features
        and max(len(old.clauses[one + 1]), len(new.clauses[other + 1])) < _FEW_WORDS
    ]
