"""A draft cut into prose, citations and doubts, for each format to set in its own way.

What does not resolve is marked, and never dropped.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Protocol

from notebound.evidence.citations import (
    ALONE,
    CITE,
    FENCED,
    REFERENCE,
    VOICE,
    bare_words,
    cited_ids,
    sentences,
)
from notebound.evidence.values import ALL_NOTES, Citation, Note, Unverified

_VOICES = {"conclusion": "(the model's own conclusion)", "gap": "(a gap in the sources)"}
_PLAIN_FENCES = ("", "text", "txt", "plain", "plaintext", "markdown", "md", "csv", "tsv", "quote")
_RULE = re.compile(r"[\s|:-]*\|[\s|:-]*")


@dataclass(frozen=True)
class Cited:
    citation: Citation
    alone: bool
    """A citation alone on its line stands for the note itself, whose quote is then written out."""


@dataclass(frozen=True)
class Verbatim:
    """A note's own words, which are not Markdown."""

    text: str


class Own(str):
    """Markdown that the person wrote, whose links may stay links."""


@dataclass(frozen=True)
class Code:
    """A block with its two fences. Nothing in it is a citation. The marks of its lines follow it."""

    text: str


@dataclass(frozen=True)
class Doubt:
    """The mark after a claim that failed a check, or the citation of a `note` that does not resolve."""

    text: str
    reason: str
    note: str = ""


Piece = str | Verbatim | Code | Cited | Doubt
"""A string is the model's own Markdown."""


@dataclass(frozen=True)
class Said:
    """The end of a sentence or row, where its mark goes."""

    text: str
    words: str
    later: tuple[str, ...] = ()
    """The notes that the rest of its paragraph cites."""
    note: str = ""
    """The note whose text it is, where that is written out."""
    is_header: bool = False
    fence: Literal["", "text", "code"] = ""
    """What kind of fenced block it is a line of."""


class Judge(Protocol):
    notes: dict[str, Note]
    doubts: list[Unverified]
    """Of the checks, once they have run."""

    def all_ids(self) -> list[str]:
        """What `[all notes]` stands for."""

    def citation(self, note_id: str) -> Citation | str:
        """The citation, or the reason why there is none."""


class Pieces:
    def __init__(self, draft: str, judge: Judge) -> None:
        self._judge = judge
        if ALL_NOTES in draft:
            listed = "\n".join(f"- [{note_id}]" for note_id in judge.all_ids())
            draft = re.sub(rf"\n?[ \t]*(?:[-*] )?{re.escape(ALL_NOTES)}", f"\n{listed}\n", draft)
        ids = dict.fromkeys(cited_ids(FENCED.sub("", draft.strip())))
        self._resolved = {note_id: judge.citation(note_id) for note_id in ids}
        self.citations = [found for found in self._resolved.values() if isinstance(found, Citation)]
        self._lines: list[list[Piece | Said]] = []
        for at, block in enumerate(FENCED.split(draft.strip())):
            self._lines += [[Code(block)], _fenced(block)] if at % 2 else self._prose(block.split("\n"))

    @property
    def said(self) -> list[Said]:
        return [piece for line in self._lines for piece in line if isinstance(piece, Said)]

    @property
    def lines(self) -> list[list[Piece]]:
        lines = ((line, [part for piece in line for part in self._marked(piece)]) for line in self._lines)
        return [marked for line, marked in lines if marked or not (line and isinstance(line[0], Said))]

    @property
    def unverified(self) -> list[Unverified]:
        """In the order of the text."""
        found: list[Unverified] = []
        for piece in (piece for line in self._lines for piece in line):
            if isinstance(piece, Said):
                found += self._doubts(piece)
            elif isinstance(piece, Doubt):
                found.append(Unverified(piece.note, piece.reason))
        return list(dict.fromkeys(found))

    def _doubts(self, said: Said) -> list[Unverified]:
        """A doubt that an earlier release recorded names no claim."""
        return [
            doubt
            for doubt in self._judge.doubts
            if doubt.claim == said.text
            or (
                not doubt.claim and doubt.text not in self._resolved and doubt.text in CITE.sub("", said.text)
            )
        ]

    def _marked(self, piece: Piece | Said) -> list[Piece]:
        if isinstance(piece, str):
            return [VOICE.sub(lambda found: _VOICES[found[1].lower()], piece)]
        if not isinstance(piece, Said):
            return [piece]
        reasons = dict.fromkeys(doubt.reason for doubt in self._doubts(piece))
        return [" ", Doubt("", "; ".join(reasons))] if reasons else []

    def _prose(self, lines: list[str]) -> Iterator[list[Piece | Said]]:
        headers: list[str] = []
        for at, line in enumerate(lines):
            is_header = "|" in line and at + 1 < len(lines) and bool(_RULE.fullmatch(lines[at + 1]))
            headers = _cells(line) if is_header else headers if "|" in line else []
            if alone := ALONE.fullmatch(line):
                yield from ([alone[1] or "- ", *self._whole_note(key)] for key in cited_ids(line))
            elif headers:
                yield [line] if _RULE.fullmatch(line) else list(self._row(line, headers, is_header))
            elif line or 0 < at < len(lines) - 1:  # The rest of a fence's own line is no line.
                yield list(self._line(line))

    def _line(self, line: str) -> Iterator[Piece | Said]:
        parts = sentences(line)
        for at, sentence in enumerate(parts):
            text, later = sentence.rstrip(), tuple(cited_ids("".join(parts[at + 1 :])))
            yield from self._with_citations(text)
            if words := bare_words(text) or text.strip():
                yield Said(text.strip(), words, later)
            yield sentence[len(text) :]

    def _row(self, line: str, headers: list[str], is_header: bool) -> Iterator[Piece | Said]:
        """Its words are "Revenue: 42 (2023); 40 (2022)". A first cell that only counts is left out."""
        text = line.rstrip().removesuffix("|").rstrip()
        label, *cells = _cells(line)
        named = [f"{cell} ({header})" for cell, header in zip(cells, headers[1:], strict=False) if cell]
        words = "; ".join(cells if is_header else named)
        yield from self._with_citations(text)
        yield Said(
            line.strip(),
            words if len(label) < 3 and label.isdigit() else f"{label}: {words}",
            (),
            "",
            is_header,
        )
        yield line[len(text) :]

    def _whole_note(self, note_id: str) -> Iterator[Piece | Said]:
        note, citation = self._judge.notes.get(note_id), self._resolved[note_id]
        said = " ".join(CITE.sub("", note.text).split()) if note else ""
        if isinstance(citation, str):
            yield Doubt(said, citation, note_id)
            return
        if note and " ".join(note.text.split()) not in " ".join(note.quote.split()):
            yield from (Verbatim(said), Said(f"{said} [{note_id}]", bare_words(said), note=note_id), " ")
        yield Cited(citation, alone=True)

    def _with_citations(self, text: str) -> Iterator[Piece]:
        written = 0
        for found in REFERENCE.finditer(text):
            if found[1]:
                yield from (text[written : found.start()], *map(self._cited, cited_ids(found[0])))
                written = found.end()
        yield text[written:]

    def _cited(self, note_id: str) -> Piece:
        found = self._resolved[note_id]
        return Doubt("", found, note_id) if isinstance(found, str) else Cited(found, alone=False)


def _fenced(block: str) -> list[Piece | Said]:
    first, *lines = block.split("\n")
    kind: Literal["text", "code"] = "text" if first.strip("` \t").lower() in _PLAIN_FENCES else "code"
    return [Said(line.strip(), " ".join(line.split()), fence=kind) for line in lines if line.strip()]


def _cells(row: str) -> list[str]:
    inside = row.strip().removeprefix("|").removesuffix("|")
    return [bare_words(f"x {cell}")[1:].strip() for cell in re.split(r"(?<!\\)\|", inside)]
