"""Takes the marks out of Markdown: emphasis, code ticks, heading and quote signs, and Obsidian's links.

Structure is found first, since bold type and "#" show it. What is taken out stays in `Document.marks`.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate

from msgspec.structs import replace

from notebound.documents.text.document import Document, Heading
from notebound.documents.text.sentences import split_sentences

Edit = tuple[int, int, str]
"""A stretch of the typed text, and what is read in its place."""

_LINE_STARTS = re.compile(
    r"^(?:[ \t>]*+(?P<fence>```++|~~~++|\$\$(?!.*\$\$))[^`\n]*+\n(?s:.*?)(?:^[ \t>]*+(?P=fence)|\Z)"
    r"|(?<=\n\n)(?: {4}|\t)(?![ \t]*+(?:[-*+]|\d+[.)]) ).*[^\s.:?!*_\]]\n(?:(?: {4}|\t).*+\n)*+"
    r"|(?P<quote> {0,3}(?:>(?![>=]{2}|=|\d) ?)++)?"
    r"(?:(?P<callout>\[!(?P<kind>\w+)\][+-]?)|(?P<hashes> {0,3}#{1,6}[ \t]++)"
    r"|(?P<rule>(?:={3,}|-{3,}|\*{3,}|_{3,})[ \t]*+$)"
    r"|[ \t]*+(?:[-*+]|\d+[.)]) +(?P<task>\[[ xX]\])(?= )|[^\W\d][\w -]{0,30}+(?P<field>::)(?= ))?)",
    re.MULTILINE,
)
_INLINE = re.compile(
    r"(?=[`*_=%\\!\[^$\n])(?:"
    r"(?<!`)(?P<ticks>`++)(?P<code>(?:[^\n]|\n(?!\n)){1,1000}?)(?<!`)(?P=ticks)(?!`)|\$\$.{1,1000}?\$\$"
    r"|\\(?P<escaped>[*_`#\[\]<>~$.!+&=%-])"
    r"|(?P<comment>(?<![\w%])%%(?s:.){0,5000}?%%)"
    r"|(?<![\w\]])(?P<embed>!)?\[\[(?!\d{1,3}\]|\s)(?P<target>[^\[\]|\n]{1,300}?)"
    r"(?:\\?\|(?P<alias>[^\[\]\n]{0,300}+))?\]\]"
    r"|(?<= )(?P<block>\^[A-Za-z\d-]{4,}+)$"
    r"|__[a-z]++__|(?P<run>\*++|_++|=++)|(?P<apart>\n[ \t>]*+(?:$|[-*+#|] ))"
    r")",
    re.MULTILINE,
)
_CLOSING_HASHES = re.compile(r"[ \t]++#++[ \t]*+$")
_PICTURE = re.compile(r"(?i).*\.(?:png|jpe?g|gif|webp|svg|bmp)")


def without_marks(document: Document, edits: Iterable[Edit] = (), start: int = 0) -> Document:
    """`edits` are for the text before `start`. Tables are left to be found again."""
    edits = [*edits, *_edits(document.text, start)]
    if not edits:
        return document
    growth = [0, *accumulate(len(shown) - (end - first) for first, end, shown in edits)]
    ends = [end for _, end, _ in edits]

    def moved(offset: int) -> int:
        passed = bisect_right(ends, offset)
        return (min(offset, edits[passed][0]) if passed < len(edits) else offset) + growth[passed]

    def headings(typed: tuple[Heading, ...]) -> tuple[Heading, ...]:
        return tuple(Heading(moved(each.start), each.level, plain(each.text)) for each in typed)

    return replace(
        document,
        text=_applied(document.text, edits),
        title=plain(document.title),
        headings=headings(document.headings),
        clauses=headings(document.clauses),
        parts=tuple(replace(part, start=moved(part.start)) for part in document.parts),
        furniture=tuple((moved(a), moved(b)) for a, b in document.furniture if moved(a) < moved(b)),
        authors=tuple(map(plain, document.authors)),
        reference=document.reference and replace(document.reference, title=plain(document.reference.title)),
        marks=tuple(
            (first + shift, first + shift + len(shown), document.text[first:end])
            for (first, end, shown), shift in zip(edits, growth, strict=False)
        ),
    )


def plain(words: str) -> str:
    return _applied(words, inline_edits(words, 0, len(words)))


def inline_edits(text: str, start: int, end: int) -> list[Edit]:
    edits: list[Edit] = []
    opened: defaultdict[str, list[int]] = defaultdict(list)
    for found in _INLINE.finditer(text, start, end):
        if found["run"]:
            edits += _emphasis(found, opened[found[0][0]])
        elif found["apart"]:
            opened.clear()
        elif found["escaped"]:
            edits.append((found.start(), found.start("escaped"), ""))
        elif found["comment"] or found["block"]:
            edits.append((*found.span(), "\n" * found[0].count("\n")))
        elif found["target"]:
            edits += _link(found)
        elif found["code"]:
            edits += [(*found.span("ticks"), ""), (found.end("code"), found.end(), "")]
    return sorted(edits)


def _emphasis(run: re.Match[str], opened: list[int]) -> Iterator[Edit]:
    """Pairs each sign with the last that is open. Those in 2*3*4, snake_case and __/__/2024 stay."""
    text, (start, end), signs = run.string, run.span(), run[0]
    before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
    is_strong = signs in ("**", "***", "==")
    if len(signs) > 3 or (signs[0] == "=" and not is_strong) or (before.isalnum() and after.isdigit()):
        return
    follows_a_word = before.isalnum() and (before.isascii() or not is_strong)
    if opened and not before.isspace() and (is_strong or not after.isalnum()):
        for offset in range(start, min(end, start + len(opened))):
            yield from ((at, at + 1, "") for at in (opened.pop(), offset))
    elif not (
        after.isspace() or after in "/.,;)-" or (follows_a_word and not (signs == "**" and after.isalpha()))
    ):
        opened += range(start, end)


def _link(found: re.Match[str]) -> Iterator[Edit]:
    """As Obsidian shows it: by its alias, or else by the note's name and the heading."""
    if found["alias"] and not found["embed"]:
        yield from ((found.start(), found.start("alias"), ""), (found.end("alias"), found.end(), ""))
        return
    note, *places = found["target"].split("#")
    name = " > ".join(filter(None, [note.rpartition("/")[2], *(p for p in places if not p.startswith("^"))]))
    kind = "picture" if _PICTURE.fullmatch(name) else "embedded"
    yield *found.span(), f"[{kind}: {name}]" if found["embed"] else name


def _edits(text: str, start: int) -> list[Edit]:
    """Those at the starts of lines, and those in the prose between blocks of code."""
    edits: list[Edit] = []
    for line in _LINE_STARTS.finditer(text, start):
        if line[0] and (line["fence"] or not line.lastgroup):
            edits += inline_edits(text, start, line.start())
            start = line.end()
        elif line[0]:
            edits += _line_edits(line)
    apart: list[Edit] = []
    for edit in sorted([*edits, *inline_edits(text, start, len(text))], key=lambda edit: (edit[0], -edit[1])):
        if not apart or edit[0] >= apart[-1][1]:  # A comment may hold headings and tasks.
            apart.append(edit)
    return apart


def _line_edits(line: re.Match[str]) -> Iterator[Edit]:
    text = line.string
    end = found if (found := text.find("\n", line.end())) >= 0 else len(text)
    if line["quote"]:
        yield *line.span("quote"), ""
    if line["callout"]:
        yield *line.span("callout"), f"{line['kind'].capitalize()}:"
    elif line["task"]:
        yield *line.span("task"), "☐" if " " in line["task"] else "☒"
    elif line["field"]:
        yield *line.span("field"), ":"
    elif line["rule"]:
        yield *line.span("rule"), ""
    elif line["hashes"] and _stands_alone(text, line.start(), line.end(), end):
        yield *line.span("hashes"), ""
        if closing := _CLOSING_HASHES.search(text, line.end(), end):
            yield *closing.span(), ""


def _stands_alone(text: str, start: int, words: int, end: int) -> bool:
    """A heading keeps its sign where nothing else would part it from a sentence on the next line."""
    above = text[text.rfind("\n", 0, max(start - 1, 0)) + 1 : start]
    below = text[end : end + 1] + text[end + 1 : end + 200].partition("\n")[0]
    heading = text[words:end]
    if not (above + below).strip(" \t\n>"):
        return True
    edges = len(above), len(above) + len(heading.rstrip())
    units = split_sentences(above + heading + below)
    return not any(first < edge < last for first, last in units for edge in edges)


def _applied(text: str, edits: Iterable[Edit]) -> str:
    pieces, kept = [], 0
    for start, end, shown in edits:
        pieces += [text[kept:start], shown]
        kept = end
    return "".join(pieces) + text[kept:]
