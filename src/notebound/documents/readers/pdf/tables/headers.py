"""Gives each column of a PDF's table the words that stand above it, or none where that is in doubt."""

import math
import re
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from notebound.documents.readers.pdf.glyphs import PageText
from notebound.documents.readers.pdf.layout import LINE_END_HYPHEN
from notebound.documents.readers.pdf.lines import NARROW_GAP, Box, Lines
from notebound.documents.text.periods import MONTH, YEAR
from notebound.documents.text.quantities import DIGITS, MONEY_SIGN, stated_unit

_MOST_LABELS_BELOW = 5
_MOST_LINES = 60
"""A program may write each line of each header by itself."""
_MOST_WORDS = 12
_WIDEST_GAP = 1.6
"""Between two tiers of headers, in lines."""
_PERIOD = re.compile(
    r"(?i).*\b(?:ended|ending|months|weeks|quarter|as of|years? \w|fiscal year"
    rf"|{MONTH}\.? \d\d?,)|.*\b{YEAR}$"
)
_NO_HEADER = re.compile(
    r"(?i).*\bstatements of .*|(?:condensed|consolidated) (?:statement|balance|consolidated).*"
    r"|table (?:\d|of).*"
    rf"|.*\w{{5}}[.:]|{MONEY_SIGN} ?\(?{DIGITS}\)?|\(?\d+[.,]\d+[ %)*∗ns]*|[—–-]|\(?(?!19|20)\d\d+\)?"
)
_UNFINISHED = re.compile(r"(?i)(?:,|\bended)$")
_A_NAME = re.compile(r"\b(?:Inc|Corp|Co|Ltd|Exhibit)\b")


class Column(NamedTuple):
    left: float
    right: float
    of_figures: bool

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def overlaps(self, other: "Box | Column") -> bool:
        return self.left < other.right and other.left < self.right


class Head(NamedTuple):
    """`top` is the first line of the headers, and `body` the first below them."""

    top: int
    body: int
    columns: tuple[str, ...] = ()

    is_doubtful: bool = False


def above(lines: Lines, text: PageText, free: int, first: int, columns: list[Column]) -> Head:
    """The headers of the row on line `first`. The lines before `free` belong to another table."""
    pitch = (columns[-1].right - columns[0].right) / max(len(columns) - 1, 1) or 6 * lines.all[first].height
    edge = min(columns[0].left, columns[0].right - pitch)
    body = first
    while body > max(free, first - _MOST_LABELS_BELOW) and lines.all[body - 1].right < columns[0].left:
        body -= 1
    runs = _runs_above(lines, range(body - 1, max(free, body - _MOST_LINES) - 1, -1), first, columns, pitch)
    own = [run for run in runs if run.middle > edge and not _is_a_unit(run)]
    tiers = list(_below_the_title(_tiers(own)))
    if not (names := _names(tiers, columns, pitch, lines, text)):
        return Head(body, body)
    corner = sorted(
        (r for r in runs if r.middle <= edge and r.bottom < tiers[-1][0].top), key=lambda r: r.start
    )
    start = min(run.start for run in chain(corner, *tiers))
    top = next(index for index in range(body - 1, -1, -1) if lines.all[index].start <= start)
    is_doubtful = len(tiers) > 1 and _reaches_too_few(names)
    return Head(top, body, (" ".join(_words(run, text) for run in corner), *names), is_doubtful)


def _reaches_too_few(names: list[str]) -> bool:
    """As in "Home 2023", "2024", "Export 2023", "2024": a name comes again, and nothing says of what."""
    apart = [name for name, _ in groupby(names) if name]
    return any(
        other == name or (other.endswith(f" {name}") and _PERIOD.match(name))
        for at, name in enumerate(apart)
        for other in apart[:at] + apart[at + 1 :]
    )


def _runs_above(lines: Lines, upwards: range, first: int, columns: list[Column], pitch: float) -> list[Box]:
    """As far up as there is no prose, row of figures or wide gap."""
    edge = min(columns[0].left, columns[0].right - pitch)
    reach = max(line.top for line in lines.all[upwards.start + 1 : first + 1])
    floor = lines.all[first].top - lines.all[first].height / 2
    runs: list[Box] = []
    has_headers = False
    for line in map(lines.all.__getitem__, upwards):
        if line.bottom < floor or line.bottom - reach > (_WIDEST_GAP if has_headers else 3) * line.height:
            break
        found = [run for run in lines.runs(line, NARROW_GAP) if run.left < columns[-1].right + pitch]
        own = [run for run in found if run.middle > edge and not _is_a_unit(run)]
        if any(run.left < edge - pitch or not _may_head(run.words) for run in own):
            break
        is_above_them = has_headers and line.bottom > reach - line.height / 2
        if not own and (is_above_them or (line.right > columns[0].right and not _is_a_unit(line))):
            break
        runs += found
        has_headers, reach = has_headers or bool(own), max(reach, line.top)
    return runs


def _below_the_title(tiers: list[list[Box]]) -> Iterator[list[Box]]:
    """A centred title stands over the columns too, but it is longer or larger, or further off."""
    for below, tier in zip([None, *tiers], tiers, strict=False):
        run, words = tier[0], tier[0].words
        if below and len(tier) == 1 and not (_PERIOD.match(words) and words.count(" ") < 9):
            is_far = run.bottom - below[0].top > 0.8 * run.height
            if is_far or run.height > 1.1 * below[0].height or words.count(" ") > 5 or _A_NAME.search(words):
                return
        yield tier


def _is_a_unit(run: Box) -> bool:
    words = run.words
    return len(stated_unit(words)) > len(words) / 2 or words.lower() == "(unaudited)"


def _may_head(words: str) -> bool:
    return words.count(" ") < _MOST_WORDS and not _NO_HEADER.fullmatch(words)


def _names(
    tiers: list[list[Box]], columns: list[Column], pitch: float, lines: Lines, text: PageText
) -> list[str]:
    """From the lowest tier upwards. A header over several columns is put before the own header of each."""
    names = [""] * len(columns)
    spans = list(columns)
    for runs in tiers:
        if not any(names) and _head_pairs(runs, columns):
            names = [_words(run, text) for run in runs for _ in range(2)]
            continue
        tier = [part for run in runs for part in _parted(run, columns, names, lines)]
        below = list(names)
        groups = _restarts(tier, spans, below)
        for at, run in enumerate(tier):
            words = _words(run, text)
            under = groups[at] if groups else _under(run, tier, spans, below, pitch, words)
            for index in under:
                names[index] = (
                    f"{words} {names[index]}".strip() if below[index] else f"{names[index]} {words}".strip()
                )
            if len(under) == 1 and not below[under[0]]:
                left, right, of_figures = spans[under[0]]
                spans[under[0]] = Column(min(left, run.left), max(right, run.right), of_figures)
    is_sure = sum(map(bool, names)) > len(names) / 2 and (len(names) == 1 or len(set(names)) > 1)
    return names if is_sure and not any(map(_UNFINISHED.search, names)) else []


def _head_pairs(runs: list[Box], columns: list[Column]) -> bool:
    """As years do where each has an amount and a percentage below it."""
    return len(columns) == 2 * len(runs) > 2 and all(
        _PERIOD.match(run.words) and first.left < run.middle < second.right
        for run, first, second in zip(runs, columns[::2], columns[1::2], strict=True)
    )


def _tiers(runs: list[Box]) -> list[list[Box]]:
    tiers: list[list[Box]] = []
    for run in sorted(runs, key=lambda run: run.bottom):
        if tiers and run.bottom - tiers[-1][0].bottom < 0.4 * tiers[-1][0].height:
            tiers[-1].append(run)
        else:
            tiers.append([run])
    return [sorted(tier, key=lambda run: run.left) for tier in tiers]


def _parted(run: Box, columns: list[Column], names: list[str], lines: Lines) -> list[Box]:
    """The lowest headers of narrow columns may be no further apart than words are."""
    under = [column for column, name in zip(columns, names, strict=True) if column.overlaps(run) and not name]
    if len(under) < 2:
        return [run]
    words = lines.words(run)
    gaps = sorted((words[at].left - words[at - 1].right, at) for at in range(1, len(words)))
    cuts = sorted(at for _, at in gaps[1 - len(under) :])
    ends = zip([0, *cuts], [*cuts, len(words)], strict=True)
    parts = [lines.box(words[first].start, words[last - 1].end) for first, last in ends]
    fits = len(parts) == len(under) and all(
        [column for column in under if column.overlaps(part)] == [own]
        for part, own in zip(parts, under, strict=True)
    )
    return parts if fits else []


def _under(
    run: Box, tier: list[Box], spans: list[Column], below: list[str], pitch: float, words: str
) -> range:
    """The columns that a header heads: the one that it stands over, or those over which it is centred."""
    touched = [index for index, span in enumerate(spans) if span.overlaps(run)]
    if len(touched) == 1 and (not below[touched[0]] or not (_PERIOD.match(words) or _repeats(below, tier))):
        return range(touched[0], touched[0] + 1)
    middles = [span.middle for span in spans]
    nearest = min(range(len(spans)), key=lambda index: abs(middles[index] - run.middle))
    if not touched and not below[nearest]:
        is_near = abs(middles[nearest] - run.middle) < 0.6 * pitch
        return range(nearest, nearest + (is_near and not any(map(spans[nearest].overlaps, tier))))
    if period := _repeats(below, tier):
        return range(tier.index(run) * period, (tier.index(run) + 1) * period)
    borders = [-math.inf, *((a.middle + b.middle) / 2 for a, b in pairwise(tier)), math.inf]
    left, right = borders[tier.index(run) :][:2]
    own = [index for index, middle in enumerate(middles) if left < middle <= right]
    groups = [
        range(first, last + 1)
        for first in own
        for last in own
        if first <= min(touched, default=nearest) and last >= max(touched, default=nearest)
        if abs((spans[first].left + spans[last].right) / 2 - run.middle) < 0.35 * pitch
        if _differ(below[first : last + 1])
    ]
    if groups:
        return (max if _PERIOD.match(words) or len(tier) > 1 else min)(groups, key=len)
    return range(touched[0], touched[-1] + 1) if touched else range(0)


def _restarts(tier: list[Box], spans: list[Column], below: list[str]) -> list[range]:
    """The columns of each header, wherever it stands over them, if "Q1 Q2 Q3 Q1 Q2" below shows them."""
    starts = [at for at, name in enumerate(below) if name == below[0]]
    groups = [range(start, end) for start, end in pairwise([*starts, len(below)])]
    fits = all(below) and len(groups) == len(tier) > 1 and all(len(group) > 1 for group in groups)
    lefts = [-math.inf, *(spans[start - 1].right for start in starts[1:])]
    is_over = (
        left < run.middle < spans[group[-1]].right
        for left, run, group in zip(lefts, tier, groups, strict=True)
    )
    return groups if fits and all(is_over) else []


def _repeats(below: list[str], tier: list[Box]) -> int:
    """How many columns each header of the tier has, where "2024 2023 2024 2023" below them shows it."""
    period, rest = divmod(len(below), len(tier))
    if len(tier) < 2 or period < 2 or rest or not all(below):
        return 0
    is_cycle = below == below[:period] * len(tier) and len({*below}) == period
    is_in_pairs = period == 2 and below[::2] == below[1::2]
    return period if is_cycle or is_in_pairs else 0


def _differ(names: list[str]) -> bool:
    """A header spans no name twice, unless side by side."""
    return all(names) and len({*names}) == len(list(groupby(names)))


def _words(run: Box, text: PageText) -> str:
    return " ".join(text.between(run.start, run.end).replace(LINE_END_HYPHEN, "-").split())
