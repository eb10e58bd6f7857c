"""Finds a quote in its document, forgiving how the words are set but never which words they are."""

import math
import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from heapq import nlargest
from itertools import accumulate, islice, pairwise

from msgspec import Struct

from notebound.documents.text.document import Document
from notebound.documents.text.passages import split_passages
from notebound.documents.text.relevance import Query
from notebound.documents.text.sentences import LONGEST, split_sentences
from notebound.documents.text.words import UNSPACED, split_words
from notebound.errors import NoteboundError
from notebound.evidence.typography import find_however_set

_MOST_MATCHES = 10_000
"""Bounds the work on text such as one letter a million times, where a quote fits at every offset."""
_IN_QUOTATION_MARKS = re.compile(r'["“„«]\s*([^"“„«\s].*?)\s*["”“»]', re.DOTALL)
_OMISSION = re.compile(r"\[?(?:…|\.\.\.|\. \. \.)\]?|\[page \d+\]")
_LONGEST_OMISSION = 1000
_FEWEST_WORDS = 3
_PASSAGES_COMPARED = 20
_LONGEST_RUN_OF_SENTENCES = 8
_SHARE_OF_WORDS_FOR_NEAREST = 0.4


class Span(Struct, frozen=True):
    start: int
    end: int


class QuoteNotFound(NoteboundError):
    def __init__(self, document: Document, quote: str) -> None:
        super().__init__("The quote is not in the document.")
        self._document, self._quote = document, quote

    @cached_property
    def nearest(self) -> str:
        """The real passage that is most like the quote, or "" if none is."""
        return _nearest(self._document, self._quote)


def locate(document: Document, quote: str, near: int | None = None, read: Sequence[range] = ()) -> Span:
    """Where the quote is: its first exact occurrence, or else its first in other typography.

    With `near`, it is the occurrence of either kind that is closest to that line. With `read`, it is the
    one in the first of those ranges of lines that holds any.
    """
    text, quote = document.text, quote.strip()

    def distance(line: int) -> int:
        if near is not None:
            return abs(line - near)
        return next((at for at, lines in enumerate(read) if line in lines), len(read))

    best: tuple[int, Span] | None = None
    for matches in _searches(document, quote) if quote else ():
        line, counted = 1, 0
        for start, end in islice(matches, _MOST_MATCHES):
            if _is_inside_a_word(text, start) or _is_inside_a_word(text, end):
                continue
            line, counted = line + text.count("\n", counted, start), start
            if distance(line) == 0:
                return Span(start, end)
            if best is None or distance(line) < best[0]:
                best = distance(line), Span(start, end)
            if near is not None and line > near:
                break
        if best and best[0] < len(read):
            break
    if best:
        return best[1]
    raise QuoteNotFound(document, quote)


def locate_as_meant(
    document: Document, quote: str, near: int | None = None, read: Sequence[range] = ()
) -> Span:
    """Like `locate`, for a quote as people write one into a sentence of their own.

    Its first letter may be in the other case, and it may end in a stop or leave words out. The span holds
    the words that were left out, and a mere figure or word is widened to its sentence or row.
    """
    if span := _locate_stretch(document, quote, near, read):
        return _widened(document, span)
    first, *others = [part for part in _OMISSION.split(quote) if any(map(str.isalnum, part))] or [quote]
    span = _locate_stretch(document, first, near, read) if first != quote else None
    for part in others:
        if span is None:
            break
        after = Document(document.text[span.end : span.end + _LONGEST_OMISSION + 2 * len(part)])
        found = _locate_stretch(after, part, None, ())
        span = Span(span.start, span.end + found.end) if found else None
    if span is None:
        raise QuoteNotFound(document, quote)
    return _widened(document, span)


def whole_sentences(document: Document, span: Span) -> Span:
    """The sentences or rows that the span touches."""
    text = document.text
    start = max(text.rfind("\n", 0, max(span.start - LONGEST, 0)) + 1, span.start - 4 * LONGEST)
    units = split_sentences(text, start, min(span.end + LONGEST, len(text)))
    touched = [unit for unit in units if unit[0] < span.end and unit[1] > span.start]
    return Span(min(touched[0][0], span.start), max(touched[-1][1], span.end)) if touched else span


def _locate_stretch(document: Document, words: str, near: int | None, read: Sequence[range]) -> Span | None:
    words = words.strip()
    recased = re.sub(r"^\W*[^\W\d]", lambda opening: opening[0].swapcase(), words)
    forms = [words, recased, *(form.rstrip(".,;:。") for form in (words, recased))]
    for form in dict.fromkeys(forms):
        with suppress(QuoteNotFound):
            return locate(document, form, near, read)
    return None


def _widened(document: Document, span: Span) -> Span:
    words = split_words(document.text[span.start : span.end])
    if sum(not word.isdigit() for word in words) >= _FEWEST_WORDS:
        return span
    row = document.row_at(span.start)
    return Span(row.start, max(row.end, span.end)) if row else whole_sentences(document, span)


def _searches(document: Document, quote: str) -> Iterator[Iterator[tuple[int, int]]]:
    yield _find_exactly(document.text, quote)
    yield find_however_set(document.text, quote)
    if document.furniture:
        yield find_however_set(_without_furniture(document), quote)
    if document.marks:
        yield _with_its_marks(document, quote)
    if wrapped := _IN_QUOTATION_MARKS.fullmatch(quote):
        yield from _searches(document, wrapped[1])


def _with_its_marks(document: Document, quote: str) -> Iterator[tuple[int, int]]:
    """A quote from an editor or an earlier release has Markdown's signs. It must have words too."""
    marks = document.marks
    growth = [0, *accumulate(len(typed) - (end - start) for start, end, typed in marks)]
    typed_ends = [end + shift for (_, end, _), shift in zip(marks, growth[1:], strict=True)]

    def shown(offset: int, *, is_end: bool) -> int:
        at = bisect_right(typed_ends, offset)
        is_inside = at < len(marks) and offset - growth[at] > marks[at][0]
        return (marks[at][1] if is_end else marks[at][0]) if is_inside else offset - growth[at]

    for start, end in find_however_set(document.typed, quote):
        first, last = shown(start, is_end=False), shown(end, is_end=True)
        if document.text[first:last].strip():
            yield first, last


def _without_furniture(document: Document) -> str:
    """A quote across a page break leaves out the running heads. Spaces keep every offset the same."""
    pieces, kept_from = [], 0
    for start, end in document.furniture:
        pieces += [document.text[kept_from:start], " " * (end - start)]
        kept_from = end
    return "".join([*pieces, document.text[kept_from:]])


def _find_exactly(text: str, quote: str) -> Iterator[tuple[int, int]]:
    start = -1
    while (start := text.find(quote, start + 1)) >= 0:
        yield start, start + len(quote)


def _is_inside_a_word(text: str, offset: int) -> bool:
    """Cutting there could turn "1.5" into "5", "can't" into "can" or "non-toxic" into "toxic"."""
    if not 0 < offset < len(text):
        return False
    if _is_mark(text[offset]) and not text[offset - 1].isspace():
        return True
    # Marks are dropped since `\w` matches neither a separate accent nor an Indic vowel sign.
    before = "".join(character for character in text[max(0, offset - 8) : offset] if not _is_mark(character))
    around = before + text[offset : offset + 3]
    return _inside_a_word("" if around.isascii() else UNSPACED).match(around, len(before)) is not None


def _is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


@cache
def _inside_a_word(unspaced: str) -> re.Pattern[str]:
    """With the scripts that have no spaces, it takes some 20 ms to compile."""
    word = rf"[^\W_{unspaced}]"
    letter = rf"[^\W\d_{unspaced}]"
    hyphen = "[-‐‑\u00ad]"
    numeral = "[〇零一二三四五六七八九十百千万萬亿億两]"
    cases = [
        rf"(?<={word})(?={word})",
        rf"(?<={numeral})(?={numeral})",
        r"(?<=\d)(?=[.,]\d)|(?<=\d[.,])(?=\d)",
        r"(?<=\d)(?=[\u00a0\u2009\u202f]\d\d)|(?<=\d[\u00a0\u2009\u202f])(?=\d{3})",  # 1 000 000
        r"(?<=[-−.])(?<![\w.-][-−.])(?=\d)",  # after a sign, or the point of ".5"
        rf"(?<={letter})(?=['’]t\b)|(?<={letter}['’])(?=t\b)",
        rf"(?<={letter})(?={hyphen}\n?{letter})|(?<={letter}{hyphen})(?={letter})",
        rf"(?<={letter}{hyphen}\n)(?={letter})",
    ]
    return re.compile("|".join(cases))


def _nearest(document: Document, quote: str) -> str:
    """The run of sentences whose words are most like the quote's."""
    wanted = Counter(split_words(quote))
    passages = list(split_passages("", document, ""))
    shares = dict(enumerate(Query(quote).shares(passage.text for passage in passages)))
    pairs = set(pairwise(split_words(quote)))
    best, nearest = -math.inf, ""
    for number in nlargest(_PASSAGES_COMPARED, shares, key=shares.__getitem__):
        passage = passages[number]
        sentences = split_sentences(document.text, passage.start, passage.end)
        split = [split_words(document.text[start:end]) for start, end in sentences]
        words, neighbours = [Counter(one) for one in split], [set(pairwise(one)) for one in split]
        for first, (start, _) in enumerate(sentences):
            run: Counter[str] = Counter()
            for last in range(first, min(first + _LONGEST_RUN_OF_SENTENCES, len(sentences))):
                run += words[last]
                shared = (run & wanted).total()
                # A quote may be a small part of a long sentence, so words to spare count for little.
                in_order = len(pairs & set().union(*neighbours[first : last + 1]))
                likeness = shared + in_order - (run.total() - shared) / 20 - 2 * (last - first)
                if likeness > best and shared >= _SHARE_OF_WORDS_FOR_NEAREST * wanted.total():
                    best, nearest = likeness, document.text[start : sentences[last][1]]
    return nearest
