"""Cut text into the units that are worth quoting: sentences, list items and table rows."""

import re
from collections.abc import Iterator
from itertools import pairwise

Span = tuple[int, int]

LONGEST = 1000
"""Characters. A longer unit is cut at the best weaker boundary that it has."""
LONGEST_LABEL = 45

_BLOCK = re.compile(r"(?:[^\S\n]*\S[^\n]*\n?)+|[^\n]*\n?")
_STOP = re.compile(r"(?<![.!?])[.!?…؟۔।॥։።]+[\"'”’“»)\]*]*(?:\[\d+\])*(?=\s+(\S))|[。！？]+[”’」』）]*")
_ABBREVIATION = re.compile(
    r"""(?<![\w'’°%/-])(?:
        [^\W\d_] | (?:[^\W\d_]{1,2}\.)+[^\W\d_]
      | Mrs?|Ms|Mme|Dra?|Prof|Ste?|Mt|Ft|Jr|Sra?|Rev|Hon|Gen|Col|Lt|Sgt|Capt|Maj|Gov|Sen|Rep|Fr|Bros
      | vs|cf|al|ca|approx|lit|bzw|vgl|ggf|sog|inkl|Nr|Mio|Mrd|им|ул
    )$""",
    re.VERBOSE,
)
_MAY_BE_ABBREVIATED = re.compile(r"(?<!\w)(?:\w{1,3}|Corp|Sept|Figs|Dept|incl|resp)$")
_LETTERED = re.compile(r"[a-z] [A-Z]$")
_OPENER = re.compile(r"\s+(?:The|Th[ei]se?|That|They|Its?|In|If|We|An?|About|After|Each|Both|All) [a-zA-Z]")
"""After "Schedule B." or "vitamin D.", such a word is no surname."""
_ORDINAL = re.compile(r"\b(?:[aiA]m|Im|vom|zum|zur|bis|und|[dD](?:e[mnrs]|ie|as))\s+\d{1,3}$")
_MONTH = re.compile(r"\s+(?:J[aä]n|Feb|Mär|Apr|Mai|Ju[nl]|Aug|Sep|Okt|Nov|Dez|Jahrh)")
_ITEM = re.compile(r"\s*(?:[-*+•◦▪●‣]|\(?\d{1,2}[.)]|\([a-z]\)|#\.|>>>|\.\.|:\w[\w ]*:)\s")
_ALONE = re.compile(r"\s*(?:#{1,6}\s|\.\. [\w:-]+::|```|([^\w\s])\1{2,}\s*$|\+[-=]{2}|\|)|.* \| ")
_FIELD = re.compile(r"[^\W\d][\w.-]*+(?: [\w-]++){0,2}:(?: |$)")
_FIGURES = re.compile(r"(?:\s[$€£(\s-]*(?:\d[\d.,]*|[—–])[ )%]*){2}$")
_BETWEEN_RECORDS = re.compile(r'\},?(?=\s*(?:"[^"\n]{0,80}": *)?\{\s*(?:"|\Z))')
_WEAKER_BOUNDARIES = (re.compile(r"(?<=[.!?])\s|\n"), re.compile(r"[;；]"), re.compile(r"[,，、]|\s"))


def split_sentences(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The units of `text[start:end]`, as offsets into `text`. Only white space lies between them."""
    end = len(text) if end is None else end
    spans = (
        _trim(text, *piece)
        for block in _BLOCK.finditer(text, start, end)
        for run in _runs(text, *block.span())
        for record in _records(text, *run)
        for sentence in _sentences(text, *record)
        for piece in _shortened(text, *sentence)
    )
    return [span for span in spans if span[0] < span[1]]


def is_row(line: str) -> bool:
    """Whether a line has cells, or ends in columns of figures as a table in a PDF does."""
    return " | " in line or bool(_FIGURES.search(line[-60:].rstrip()))


def is_label(line: str, following: str) -> bool:
    """Whether a short line names the indented text below it, as a glossary's term or an option does."""
    indent, deeper = (len(wide) - len(wide.lstrip()) for wide in (line.expandtabs(), following.expandtabs()))
    words = line.strip()
    return (
        deeper > indent
        and 0 < len(words) <= LONGEST_LABEL
        and words[-1] not in ".,;:{["
        and not _ITEM.match(line)
    )


def _runs(text: str, start: int, end: int) -> Iterator[Span]:
    """Join the lines of a block that were broken only to fit the page."""
    lines = text[start:end].split("\n")
    width = max(map(len, lines))
    position = start
    for line, following in pairwise(lines):
        position += len(line) + 1
        if not _wraps(line, following, width):
            yield start, position
            start = position
    yield start, end


def _wraps(line: str, following: str, width: int) -> bool:
    if _ALONE.match(line) or _ALONE.match(following) or _ITEM.match(following):
        return False
    if is_label(line, following) or (_FIELD.match(following) and (_FIELD.match(line) or _ITEM.match(line))):
        return False
    if following.lstrip()[:1].islower():
        return True
    if is_row(line) or is_row(following):
        return False
    next_word = "".join(following.split(maxsplit=1)[:1])
    return line.rstrip().endswith(",") or len(line) + len(next_word) >= 0.7 * width


def _records(text: str, start: int, end: int) -> Iterator[Span]:
    """In JSON, one object ends and the next begins."""
    for gap in _BETWEEN_RECORDS.finditer(text, start, end):
        yield start, gap.end()
        start = gap.end()
    yield start, end


def _sentences(text: str, start: int, end: int) -> Iterator[Span]:
    if text.find(" | ", start, end) < 0:
        for stop in _STOP.finditer(text, start, end):
            if _ends_sentence(text[max(start, stop.start() - 16) : stop.start()], stop):
                yield start, stop.end()
                start = stop.end()
    yield start, end


def _ends_sentence(before: str, stop: re.Match[str]) -> bool:
    following = stop[1]
    if following is None or (_LETTERED.search(before) and _OPENER.match(stop.string, stop.end())):
        return True
    if not before.strip():
        return False
    if stop[0] != ".":
        return not (following.islower() or following in "(,)[]|")
    if before.strip().replace(".", "").isdigit() or _ABBREVIATION.search(before):
        return False
    if before[-1:].isdigit():
        return not (following.islower() or _ORDINAL.search(before) or _MONTH.match(stop.string, stop.end()))
    opens_sentence = following.isalpha() and not following.islower()
    return opens_sentence or not _MAY_BE_ABBREVIATED.search(before)


def _shortened(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > LONGEST:
        found = (rule.search(text, start + LONGEST // 4, start + LONGEST) for rule in _WEAKER_BOUNDARIES)
        cut = next((match.end() for match in found if match), start + LONGEST)
        yield start, cut
        start = cut
    yield start, end


def _trim(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())
