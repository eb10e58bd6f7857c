"""Finds a quote among the characters of a drawn page.

The reader mends hyphens, drops line numbers and puts tables in order, so its text is not the page's own.
Only letters and digits are compared, and a quote that is not there in one piece is found in several.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby, takewhile
from typing import NamedTuple

from notebound.documents.text.words import is_unspaced

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the page as it is shown."""
_CONTEXT = 200
_ENOUGH = 0.7
"""With less than this share of a quote found, a mark would mislead."""


class Glyph(NamedTuple):
    text: str
    box: Box


SPACE = Glyph(" ", (0, 0, 0, 0))


def marks(glyphs: list[Glyph], before: str, quote: str, after: str) -> list[Box]:
    """A box for each line of the quote. `before` and `after` are the rest of the page's text."""
    owners = [index for index, glyph in enumerate(glyphs) for _ in _letters(glyph.text)]
    page = "".join(_letters(glyph.text) for glyph in glyphs)
    whole, runs = _letters(before + quote + after), list(_runs(quote, page, len(_letters(before))))
    if sum(len(run) for _, run in runs) < _ENOUGH * len(_letters(quote)):
        return []
    taken: list[range] = []
    for at, run in sorted(runs, key=lambda found: -len(found[1])):
        places = [range(owners[start], owners[start + len(run) - 1] + 1) for start in _starts(run, page)]
        if not taken:
            taken.append(places[_likeliest(run, at, whole, page)])
        elif free := [place for place in places if not any(place[0] in other for other in taken)]:
            taken.append(min(free, key=lambda place: _distance(glyphs, place, taken)))
    return [box for place in taken for box in _lines(_with_signs(glyphs, place))]


def selected(text: str, before: str, selection: str) -> tuple[int, int] | None:
    """The other way round: where in a page's `text` the words stand that were selected after `before`."""
    owners = [index for index, character in enumerate(text) for _ in _letters(character)]
    letters, wanted = "".join(map(_letters, text)), _letters(selection)
    runs = list(_runs(selection, letters, len(_letters(before))))
    if not wanted or sum(len(run) for _, run in runs) < _ENOUGH * len(wanted):
        return None
    at, longest = max(runs, key=lambda found: len(found[1]))
    anchor = _starts(longest, letters)[_likeliest(longest, at, _letters(before) + wanted, letters)]
    first, last = anchor, anchor + len(longest)
    for other, run in runs:  # What lies far from where it should is a line number or a running head.
        start = min(_starts(run, letters), key=lambda start: abs(start - anchor - other + at))
        if abs(start - anchor - other + at) <= len(wanted) / 2 and (len(run) > 3 or start == last):
            first, last = min(first, start), max(last, start + len(run))
    return _whole_words(text, owners[first], owners[last - 1] + 1)


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    """Half a word or a figure would misquote it."""

    def goes_on(index: int) -> bool:
        return 0 <= index < len(text) and not (text[index].isspace() or is_unspaced(text[index]))

    while goes_on(start - 1) and goes_on(start):
        start -= 1
    while goes_on(end):
        end += 1
    return start, end


def words(glyphs: list[Glyph]) -> list[Glyph]:
    """For the page to lay over the picture, so that they can be selected."""
    found = []
    for is_space, run in groupby(glyphs, lambda glyph: glyph.text == " "):
        found += [] if is_space else [_joined(line) for line in _in_lines(run)]
    return found


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _runs(quote: str, page: str, at: int) -> Iterator[tuple[int, str]]:
    """The longest stretches of the quote's words that the page has, each with its offset in the letters."""
    run = ""
    for word in _pieces(quote, page):
        if run and run + word not in page:
            yield at - len(run), run
            run = ""
        run += word if run or word in page else ""
        at += len(word)
    if run:
        yield at - len(run), run


def _pieces(quote: str, page: str) -> Iterator[str]:
    """The letters of each word, in two halves where the page breaks it at the end of a line."""
    for word in map(_letters, re.findall(r"[\u2e80-\u9fff]|[^\s\u2e80-\u9fff]+", quote)):
        halves = ((word[:cut], word[cut:]) for cut in range(len(word) - 2, 1, -1))
        broken = (pair for pair in halves if word not in page and all(half in page for half in pair))
        yield from next(broken, [word])


def _starts(run: str, letters: str) -> list[int]:
    return [found.start() for found in re.finditer(f"(?={re.escape(run)})", letters)]


def _likeliest(run: str, at: int, whole: str, page: str) -> int:
    """Of the run's places on the page, the one with the same letters around it, or else the same rank."""
    rank = sum(start < at for start in _starts(run, whole))

    def around(letters: str, start: int) -> tuple[str, str]:
        return letters[max(start - _CONTEXT, 0) : start][::-1], letters[start : start + len(run) + _CONTEXT]

    fits = [sum(map(_in_common, around(whole, at), around(page, start))) for start in _starts(run, page)]
    return max(range(len(fits)), key=lambda index: (fits[index], -abs(index - rank)))


def _in_common(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _distance(glyphs: list[Glyph], place: range, taken: list[range]) -> float:
    """The rest of a row lies far across but not far down."""
    left, top, *_ = glyphs[place[0]].box
    ends = (glyphs[index].box for other in taken for index in (other[0], other[-1]))
    return min(abs(left - box[0]) + 20 * abs(top - box[1]) for box in ends)


def _with_signs(glyphs: list[Glyph], place: range) -> list[Glyph]:
    """With the stop, bracket or currency sign that touches each end."""

    def is_sign(index: int) -> bool:
        return 0 <= index < len(glyphs) and glyphs[index].text != " " and not _letters(glyphs[index].text)

    return glyphs[place.start - is_sign(place.start - 1) : place.stop + is_sign(place.stop)]


def _lines(glyphs: list[Glyph]) -> list[Box]:
    return [_joined(line).box for line in _in_lines(glyph for glyph in glyphs if glyph.text != " ")]


def _in_lines(glyphs: Iterable[Glyph]) -> list[list[Glyph]]:
    lines: list[list[Glyph]] = []
    for glyph in glyphs:
        if lines and _follows(lines[-1][-1].box, glyph.box):
            lines[-1].append(glyph)
        else:
            lines.append([glyph])
    return lines


def _follows(one: Box, other: Box) -> bool:
    """Whether two boxes are neighbours in a line, which on a turned page runs up or down."""
    across, down = (min(one[n + 2], other[n + 2]) - max(one[n], other[n]) for n in (0, 1))
    width, height = (min(one[n + 2] - one[n], other[n + 2] - other[n]) for n in (0, 1))
    is_turned = abs(one[0] - other[0]) + abs(one[2] - other[2]) < 1e-4
    return (down > height / 2 and across > -0.03) or (is_turned and down > -width)


def _joined(line: list[Glyph]) -> Glyph:
    """Only letters give the height, since a sign from a mathematical font claims two lines."""
    lettered = [glyph for glyph in line if _letters(glyph.text)] or line
    lefts, _, rights, _ = zip(*(glyph.box for glyph in line), strict=True)
    _, tops, _, bottoms = zip(*(glyph.box for glyph in lettered), strict=True)
    return Glyph("".join(glyph.text for glyph in line), (min(lefts), min(tops), max(rights), max(bottoms)))
