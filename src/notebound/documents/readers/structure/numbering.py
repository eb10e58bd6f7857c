"""Numbered sections and clauses. A number counts as one only if it stands in a series."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise

from msgspec.structs import replace

from notebound.documents.readers.structure.marks import Look, Mark, Spans, is_title_case
from notebound.documents.text.document import Document

RANKS = {
    **dict.fromkeys(["schedule", "exhibit", "annex", "appendix", "attachment", "anlage", "annexe"], 1),
    **dict.fromkeys(["part", "teil"], 2),
    **dict.fromkeys(["chapter", "kapitel"], 3),
    **dict.fromkeys(["article", "artikel", "artículo", "item"], 4),
    "note": 5,
    **dict.fromkeys(["section", "clause", "rule", "§"], 6),
}
"""The words that stand before a number. A lower rank holds a higher one."""

_WORDS = "|".join(form for word in RANKS for form in {word.title(), word.upper()})
_DECIMAL = r"\d{1,3}(?:\.\d{1,2}){0,4}"
_NUMBER = (
    rf"(?P<printed>(?P<word>{_WORDS})[ \xa0]*(?P<named>{_DECIMAL}[A-Z]?|[IVXL]{{1,6}}|[A-Z])(?![\w(,])[.:]?"
    rf"|(?P<decimal>{_DECIMAL})\.?(?=[\s*])"
    r"|(?P<open>\()?(?P<item>[a-z]|[ivx]{2,5}|[A-Z]|[IVX]{2,5}|\d{1,2})(?P<close>\)|(?(open)\)|\.))(?=[\s*]))"
)
_MAY_BE_NUMBERED = rf"(?=[#*(\d{''.join(sorted({word[0].upper() for word in RANKS}))}]|[A-Za-z]{{1,5}}+[.)])"
"""Turns most lines away at their first character."""
_AT_LINE_START = re.compile(rf"\n(?P<indent>[ \t\xa0\f]*+){_MAY_BE_NUMBERED}(?:#{{1,6}} )?\*{{0,2}}{_NUMBER}")
_IN_A_LINE = re.compile(rf" (?=[\d(AS]){_NUMBER}(?= +[A-Z“\"])")
_RUN_TOGETHER = re.compile(r"\n[^\n]{300,}+")
_REFERS = re.compile(
    r"(?:\b(?:sections?|articles?|clauses?|paragraphs?|exhibits?|schedules?|no\.|[a-z]{1,4}|this|under)|[,§$])\s*$",
    re.IGNORECASE,
)
_NAMES_A_CLAUSE = re.compile(
    rf"(?i)(?:\b(?:{'|'.join(RANKS)}|paragraph|page|of|to|in|and|or|by|is)s?|[,$])\s*$"
)
_ENDS_AN_ITEM = re.compile(r"(?:[^\w,]|[;,] (?:and|or)|[\dA-Z])\s*$")
_TITLE = re.compile(
    r"[\s*:–—-]*+(?P<words>[^\n]{1,160}?)(?P<end>[.:]?\*\*[.:]?|[.:](?=\s|$)| {3}|[ \t]*(?=\n|$))"
)
_VERB = re.compile(r"\b(?:shall|will|may|must|is|are|was|were|has|have|means?|agrees?|can|does|do)\b")
_RUNS_ON = re.compile(r" (?:and|or|of|the|to|for|in|an?|by|with)$|[(\[]$")
_REFERENCES = re.compile(r"\n[# ]*+(?:\d+\.? )?(?:References|REFERENCES|Bibliography|Literature Cited) *\n")
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
_WRAPPED_LINE = 50
_OPEN_SERIES = 4
_PAGE_OF_TEXT = 3000
_FILING_LABEL = 400
"""An "Exhibit 10.4" this near the start names the whole document."""


def numbered(document: Document, looks: Mapping[int, Look], skipped: Spans) -> list[Mark]:
    text = document.text
    given = {heading.start for heading in document.headings}
    found = [(start, match) for start, match in _candidates(text, given) if start not in skipped]
    references = _REFERENCES.search(text, len(text) // 3) if found else None
    ends = [*(start for start, _ in found[1:]), len(text)]
    series: list[list[Mark]] = []
    opened: defaultdict[str, list[list[Mark]]] = defaultdict(list)
    for (start, match), end in zip(found, ends, strict=False):
        look = looks.get(start, Look())
        title = _title(text, match.end() - 1, end, look, match)
        is_a_reference = references and start > references.end() and not match["word"]
        if (title is None or is_a_reference) and start not in given:
            continue
        mark = Mark(start, title or "", look, " ".join(match["printed"].split()))
        readings = [replace(mark, style=style, number=number) for style, number in _readings(match)]
        if not any(_extend(opened[reading.style], reading) for reading in readings):
            first = min(readings, key=lambda reading: reading.number)
            if first.number[-1] <= 1 or match.re is _AT_LINE_START:
                series.append([first])
                opened[first.style] = [series[-1], *opened[first.style][: _OPEN_SERIES - 1]]
    marks = []
    real = list(_real(series, document, given))
    taken = {mark.start for members in real for mark in members}
    for members in real:
        _fill_gaps(members, text, taken, skipped)
        for mark in members:
            marks.append(replace(mark, series=members[0].start, is_last=mark is members[-1]))
    return sorted(marks, key=lambda mark: mark.start)


def _candidates(text: str, given: set[int]) -> list[tuple[int, re.Match[str]]]:
    """Each match is in the text with a line end put before it, so its offsets are one too high."""
    padded, found = f"\n{text}", {}
    for match in _AT_LINE_START.finditer(padded):
        line = match.start()
        above = padded[max(padded.rfind("\n", 0, line) + 1, line - 2 * _WRAPPED_LINE) : line]
        if line in given or len(above) < _WRAPPED_LINE or _ENDS_AN_ITEM.search(above[-8:]):
            found[match.start("printed")] = line if line in given else match.end("indent") - 1, match
    # Converters often run a page's paragraphs together into one line.
    for line_match in _RUN_TOGETHER.finditer(padded):
        for match in _IN_A_LINE.finditer(padded, *line_match.span()):
            before = padded[max(match.start() - 14, 0) : match.start()]
            stands_out = match["decimal"] and "." in match["printed"] and not _REFERS.search(before)
            if stands_out or before.rstrip(' ”"').endswith((".", ":")) or before.endswith("  "):
                found.setdefault(match.start("printed"), (match.start(), match))
    return [found[key] for key in sorted(found)]


def _title(text: str, start: int, end: int, look: Look, number: re.Match[str]) -> str | None:
    """The title after a number, "" for a clause that has none, or None if this is no clause."""
    rest = text[start : min(end, start + 400)]
    if not (found := _TITLE.match(rest)):
        opens_a_list = "." in number["printed"] and text.startswith("(", end)
        return "" if number["word"] or number["item"] or opens_a_list else None
    words, after = " ".join(found["words"].split()), rest[found.end() :]
    if not (number["item"] or words[0] in "\"“‘'[(" or (words[0].isalpha() and not words[:2].islower())):
        return None
    is_alone = not after.partition("\n")[0].strip() and not after.lstrip()[:1].islower()
    is_open = not found["end"].strip()
    is_parted = "  " in found["end"] and (words.isupper() or words.count(" ") < 4)
    if words[-1] in ",;" or words[0] in "\"“‘'[(" or words[0].islower() or _RUNS_ON.search(words):
        is_title = False
    elif ("**" in found["end"] and "**" in number[0] + rest[:3]) or (look != Look() and is_alone):
        is_title = True
    elif is_title_case(words):
        is_title = words.count(" ") < (12 if words.isupper() else 16) and (
            is_alone or not is_open or is_parted
        )
    elif is_open:
        is_title = is_alone and len(words) < 60 and not number["item"] and not _VERB.search(words)
    else:
        is_title = words.count(" ") < 4 and found["end"] == "." and not is_alone and not _VERB.search(words)
    if is_title:
        return words
    is_bare = number["decimal"] and "." not in number["printed"]
    names_a_part = number["word"] and RANKS[number["word"].lower()] < 6
    is_mention = "\n" not in rest[: found.start("words")] or number["printed"].endswith(".")
    return None if is_bare or (names_a_part and is_mention) else ""


def _readings(match: re.Match[str]) -> Iterator[tuple[str, tuple[int, ...]]]:
    """A style and a value. "(i)" has two: it may follow "(h)"."""
    word, number = (match["word"] or "").lower(), match["named"] or match["decimal"] or match["item"]
    frame = f"{match['open'] or ''}%s{match['close'] or ''}"
    if number[0].isdigit():
        parts = tuple(map(int, re.findall(r"\d+", number)))
        if len(parts) > 1 and parts[-1] == 0:
            parts = parts[:-1]
        dotted = ".".join("1" * len(parts))
        yield dotted if len(parts) > 1 and RANKS.get(word, 6) > 3 else word or frame % dotted, parts
        return
    if len(number) == 1:
        yield word or frame % ("a" if number.islower() else "A"), (ord(number.lower()) - ord("a") + 1,)
    if set(number.lower()) <= set(_ROMAN):
        values = [_ROMAN[digit] for digit in number.lower()]
        value = sum(-a if a < b else a for a, b in pairwise([*values, 0]))
        yield word or frame % ("i" if number.islower() else "I"), (value,)


def _extend(opened: list[list[Mark]], mark: Mark) -> bool:
    """Adds the mark to the series that it goes on with: the nearest in number, then the most like it."""
    fits = [
        (step + (bool(members[-1].title) != bool(mark.title)) / 2, -len(members) * bool(mark.title), index)
        for index, members in enumerate(opened)
        if (step := _step(members[-1], mark))
    ]
    if fits:
        opened.insert(0, opened.pop(min(fits)[-1]))
        opened[0].append(mark)
    return bool(fits)


def _step(before: Mark, mark: Mark) -> int:
    """How far the number has moved on, or 0 if it does not follow. A clause or two may have been missed."""
    if before.number[:-1] != mark.number[:-1]:
        return 2 * (
            before.number < mark.number and mark.number[-1] <= 2 and mark.number[0] - before.number[0] < 5
        )
    step = mark.number[-1] - before.number[-1]
    return step if 0 < step <= (3 if mark.style[0] == "1" or mark.style in RANKS else 1) else 0


def _fill_gaps(members: list[Mark], text: str, taken: set[int], skipped: Spans) -> None:
    """A line that opens with just the number that a series lacks is a clause, however its words begin."""
    last = members[-1]
    if not (last.style.endswith("1") and last.printed[0].isdigit() and "." in last.printed):
        return
    at = 0
    while at < len(members):
        before, following = members[at], members[at + 1 : at + 2]
        at += 1
        number = (*before.number[:-1], before.number[-1] + 1)
        if following and following[0].number <= number:
            continue
        printed = ".".join(map(str, number)) + "." * before.printed.endswith(".")
        end = following[0].start if following else before.start + 2 * _PAGE_OF_TEXT
        opening = re.compile(rf"\n[ \t]*+(?P<mark>\*{{0,2}}{re.escape(printed)})[ \t\xa0]++(?P<line>\S.*)")
        found = [m for m in opening.finditer(text, before.start, end) if m.start("mark") not in skipped]
        if len(found) != 1 or (start := found[0].start("mark")) in taken:
            continue
        is_a_mention = _NAMES_A_CLAUSE.search(text, max(start - 14, 0), start)
        if not is_a_mention and (following or not _REFERENCES.search(text, before.start, start)):
            title = _gap_title(found[0], end) if before.title else ""
            mark = replace(before, start=start, title=title, printed=printed, number=number)
            members.insert(at, mark)


def _gap_title(opening: re.Match[str], end: int) -> str:
    number, line = _AT_LINE_START.match(opening.string, opening.start()), opening["line"].strip(" *")
    if number and (title := _title(opening.string, number.end(), end, Look(), number)) is not None:
        return title
    return "" if len(line) > 80 or line.endswith((".", ",")) or _VERB.search(line) else line


def _real(series: list[list[Mark]], document: Document, given: set[int]) -> Iterator[list[Mark]]:
    """Leaves out lone numbers, the lists of ordinary prose, and a table's notes."""
    text = document.text
    parents = {mark.number[:-1] for members in series if len(members) > 1 for mark in members}
    numbers = {mark.number for members in series if len(members) > 1 for mark in members}
    for members in series:
        first, titled = members[0], sum(bool(mark.title) for mark in members)
        stands_out = all(mark.start in given or (mark.title and mark.look != Look()) for mark in members)
        if first.style in RANKS:
            is_label = RANKS[first.style] == 1 and first.start < _FILING_LABEL
            is_real = not is_label and (len(members) > 1 or titled > 0 or first.printed.isupper())
        elif len(first.number) > 1:
            is_first_part = first.number[:-1] in numbers and first.number[-1] == 1
            is_real = first.number[0] > 0 and (stands_out or len(members) > 1 or is_first_part)
        elif first.style == "1":
            span = members[-1].start - first.start
            reaches = (
                span > min(len(text) / 4, len(text) if given else _PAGE_OF_TEXT) and first.number[0] <= 2
            )
            has_parts = sum(mark.number in parents for mark in members) > len(members) / 3
            is_long = len(members) > 2 or (titled == 2 and "." in first.printed)
            is_real = (len(members) > 1 and (stands_out or has_parts)) or (reaches and is_long)
        else:
            is_real = (
                len(members) > 1 and first.number == (1,) and not document.table_at(max(first.start - 4, 0))
            )
        if is_real:
            yield members
