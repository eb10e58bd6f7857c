"""Word's .doc files, with tracked changes taken as accepted.

The text is office-oxide's, which lacks the numbers of clauses. anydoc has those, but reads deleted and hidden
words as live text. So a paragraph takes its number from anydoc's paragraph that has the same words.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress

import anydoc

from notebound.documents.readers.builder import Builder
from notebound.documents.readers.numerals import numeral
from notebound.documents.readers.office import binary
from notebound.documents.readers.source import Source
from notebound.documents.text.document import Document

_SERIES = {"lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}
_NOT_A_LETTER = re.compile(r"\W+")
_LOOK_AHEAD = 2
_LABEL = re.compile(r"(?:\w+ )?(?:[^\s\d]*\d\S*|\(?\w{1,4}[.)]|[IVX]+|[A-Z])(?: [-–:])? ")
_MARGINS = [f"{pages}{side}" for side in ("header", "footer") for pages in ("", "first_page_", "even_page_")]
_NOT_READ = {
    "FORMDROPDOWN": "the choices in drop-down fields",
    "FORMCHECKBOX": "the ticks in check boxes",
    " EMBED ": "embedded objects, such as charts and equations,",
}


def read(source: Source) -> Document:
    sections, builder = binary.sections(source.data, "doc"), Builder()
    blocks = [block for section in sections for block in section["elements"]]
    numbers = _Numbers(source.data)
    binary.add_blocks(builder, blocks, numbers.before)
    if not numbers.are_all_placed():
        builder.warn("some clause numbers may be missing, or count deleted clauses; save it as .docx")
    counts: Counter[str] = Counter()
    for note in (block for block in blocks if block["type"] in binary.NOTES):
        kind = "comment" if note.get("marker") == "comment" else note["type"]
        counts[kind] += 1
        builder.part(f"{kind} {counts[kind]}")
        builder.paragraph(f"[{kind} {counts[kind]}] {binary.flat_text(note['content'])}")
    margins = (section.get(name) for section in sections for name in _MARGINS)
    builder.margins(binary.flat_text(margin["content"]) for margin in margins if margin)
    for field, what in _NOT_READ.items():
        if field.encode() in source.data or field.encode("utf-16-le") in source.data:
            builder.warn(f"{what} are not read in .doc; save it as .docx")
    return builder.build()


class _Numbers:
    def __init__(self, data: bytes) -> None:
        self._paragraphs: list[tuple[str, str]] = []
        with suppress(anydoc.ConvertError):
            found = _numbered(anydoc.to_document(data, "doc").blocks, "")
            self._paragraphs = [(number, _letters(text)) for number, text in found if _letters(text)]
        self._places: defaultdict[str, deque[int]] = defaultdict(deque)
        for index, (number, letters) in enumerate(self._paragraphs):
            self._places[letters].append(index)
            if number:
                self._places[_letters(number) + letters].append(index)
        self._taken: set[int] = set()
        self._next = 0

    def before(self, text: str) -> str:
        if (index := self._find(_letters(text))) is None:
            return text
        self._taken.add(index)
        self._next = index + 1
        number, letters = self._paragraphs[index]
        is_typed = _letters(text) == _letters(number) + letters
        return text if is_typed else f"{number} {text}"

    def are_all_placed(self) -> bool:
        return all(index in self._taken for index, (number, _) in enumerate(self._paragraphs) if number)

    def _find(self, letters: str) -> int | None:
        """The paragraph with these letters or, failing that, the next one that has them among others."""
        places = self._places.get(letters)
        while places:
            if (index := places.popleft()) not in self._taken:
                return index
        for index in range(self._next, min(self._next + _LOOK_AHEAD, len(self._paragraphs))):
            theirs = iter(self._paragraphs[index][1])
            if letters and index not in self._taken and all(letter in theirs for letter in letters):
                return index
        return None


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text)


def _numbered(blocks: list[anydoc.Block], number: str) -> Iterator[tuple[str, str]]:
    """Each paragraph's number, or "", and its text. `number` is that of the first."""
    for block in blocks:
        if block.list:
            series = block.list.marker
            for count, item in enumerate(block.list.items, block.list.start):
                label = "" if series == "bullet" else f"{numeral(count, _SERIES.get(series, '1'))}."
                yield from _numbered(item.blocks, item.marker_label or label)
        elif block.table:
            for slot in (slot for row in block.table.grid for slot in row):
                yield from _numbered(slot.cell.blocks if slot.cell else [], "")
        elif block.content:
            pieces = [_text(piece) for piece in block.content]
            # A heading's number is its first piece.
            if block.kind == "heading" and len(pieces) > 1 and _LABEL.fullmatch(pieces[0]):
                number = pieces.pop(0).strip()
            yield number, "".join(pieces)
        yield from _numbered(block.blocks or [], "")
        number = ""


def _text(piece: anydoc.Inline) -> str:
    return piece.text or "".join(map(_text, piece.content or []))
