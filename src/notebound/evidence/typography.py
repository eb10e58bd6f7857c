"""Matches text however it is set: spacing, line-end hyphens, ligatures, quotation marks, Unicode forms.

Both texts are reduced to a skeleton without spaces or dashes, in which `str.find` proposes matches. A match
stands only if every gap that differs is harmless, so "not able" never equals "notable", nor "5" "-5".
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from notebound.documents.text.words import CharacterTable, is_unspaced

_DASHES = "-‐‑‒–—―−－"
_SAME = {
    **dict.fromkeys('"‘’‚‛“”„‟«»‹›′″`´ʼ「」『』＂', "'"),
    **dict.fromkeys(_DASHES, "-"),
    "。": ".",
}
_GAP = re.compile(r"([\s-]+)")
_BLANK = r"[\s\u00ad\u200b-\u200f\u2060\ufeff]"
_DASH_BEFORE = re.compile(rf"[{_DASHES}]+{_BLANK}*\Z")
_DASH_AFTER = re.compile(rf"{_BLANK}*[{_DASHES}]+")
_RAISED_DIGIT = re.compile(r"(?<=\d)(?=[²³¹¼-¾⁰-₉⅐-⅞])")
_BLOCK = 64


def find_however_set(text: str, quote: str) -> Iterator[tuple[int, int]]:
    """The start and end of each match, in order."""
    wanted, wanted_gaps = _take_apart(quote)
    if not wanted:
        return
    skeleton, block_starts = _skeleton(text)
    found = -1
    while (found := skeleton.find(wanted, found + 1)) >= 0:
        start = _offset(text, block_starts, found)
        end = _offset(text, block_starts, found + len(wanted) - 1) + 1
        # A dash at either end of the quote is not in its skeleton, but must be in the text.
        if 0 in wanted_gaps and (dash := _DASH_BEFORE.search(text, max(0, start - _BLOCK), start)):
            start = dash.start()
        if len(wanted) in wanted_gaps and (dash := _DASH_AFTER.match(text, end)):
            end = dash.end()
        actual, gaps = _take_apart(text[start:end])
        if actual == wanted and all(
            _is_harmless(
                gaps.get(at, ""), wanted_gaps.get(at, ""), wanted[max(0, at - 2) : at], wanted[at : at + 1]
            )
            for at in gaps.keys() | wanted_gaps.keys()
        ):
            yield start, end


def _is_harmless(actual: str, quoted: str, before: str, after: str) -> bool:
    """Whether the quote may have the one gap where the text has the other."""
    if before[-1:].isalpha() and after.isalpha():
        # Nobody can tell whether a hyphen at a line's end belongs to the word.
        for broken, other in ((actual, quoted), (quoted, actual)):
            if re.fullmatch(r"-[ \t]*\n\s*", broken) and other.strip() in ("", "-") and not other.isspace():
                return True
    if ("-" in actual) != ("-" in quoted):
        return False
    if "-" in actual:
        return not after.isdigit() or _is_sign(actual, before) == _is_sign(quoted, before)
    if bool(actual) == bool(quoted):
        return True
    joins_a_number = after.isdigit() and re.fullmatch(r"\d[.,]", before) is not None
    return not (joins_a_number or (_is_in_word(before[-1:]) and _is_in_word(after)))


def _is_sign(gap: str, before: str) -> bool:
    return gap.endswith("-") and (gap[0].isspace() or not before[-1:].isalnum())


def _is_in_word(character: str) -> bool:
    return bool(character) and unicodedata.category(character)[0] in "LMN" and not is_unspaced(character)


def _take_apart(text: str) -> tuple[str, dict[int, str]]:
    """The skeleton, and the spaces and dashes that stood before each of its positions."""
    # The added space keeps 10² apart from 102.
    pieces = _GAP.split(_RAISED_DIGIT.sub(" ", text).replace("\u00ad\n", "-\n").translate(_PLAIN).strip())
    return "".join(pieces[::2]), dict(zip(accumulate(map(len, pieces[::2])), pieces[1::2], strict=False))


@lru_cache(maxsize=2)
def _skeleton(text: str) -> tuple[str, list[int]]:
    """Also where each block of the text starts in it, so that a position is cheap to trace back."""
    blocks = [text[start : start + _BLOCK].translate(_BONES) for start in range(0, len(text), _BLOCK)]
    return "".join(blocks), list(accumulate(map(len, blocks), initial=0))


def _offset(text: str, block_starts: list[int], position: int) -> int:
    block = bisect_right(block_starts, position) - 1
    offset, passed = block * _BLOCK, block_starts[block]
    while (passed := passed + len(_BONES[ord(text[offset])])) <= position:
        offset += 1
    return offset


def _plain(character: str) -> str:
    if unicodedata.category(character) == "Cf":
        return ""
    return _SAME.get(character) or "".join(
        _SAME.get(part, part) for part in unicodedata.normalize("NFKD", character)
    )


_PLAIN = CharacterTable(_plain)
_BONES = CharacterTable(lambda character: _GAP.sub("", _plain(character)))
