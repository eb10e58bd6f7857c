"""An answer cut into prose, citations and doubts, for each format to set in its own way."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from notebound.answer.citations import (
    ALL_NOTES,
    ALONE,
    CITE,
    COMPUTED,
    FENCED,
    NOT_A_QUOTE,
    NOT_A_SOURCE,
    REFERENCE,
    cited_ids,
    cited_words,
    written_quote,
)
from notebound.answer.claims import quotations
from notebound.answer.figures import missing_figures
from notebound.answer.transcript import Outcome
from notebound.session.values import Citation


@dataclass(frozen=True)
class Cited:
    citation: Citation
    alone: bool
    """A citation alone on its line stands for the note itself, whose quote is then written out."""


@dataclass(frozen=True)
class Verbatim:
    """A note's own words, which are not Markdown."""

    text: str


@dataclass(frozen=True)
class Code:
    """A block with its two fences. Nothing in it is a citation or is checked."""

    text: str


@dataclass(frozen=True)
class Doubt:
    """Something that code could not confirm. It has no text where it was only a citation."""

    text: str
    reason: str


Piece = str | Verbatim | Code | Cited | Doubt
"""A string is the model's own Markdown."""


def cut(outcome: Outcome) -> list[list[Piece]]:
    """The answer's lines."""
    return list(_Cutter(outcome).lines())


def as_plain_text(outcome: Outcome) -> str:
    def written(piece: Piece) -> str:
        match piece:
            case Cited(citation, alone=True):
                return f"{written_quote(citation)} [{citation.id}]"
            case Cited(citation):
                return f"[{citation.id}]"
            case Doubt(text):
                return f"{text} [unverified]".lstrip()
            case Verbatim(text) | Code(text):
                return text
        return str(piece)

    body = "\n".join("".join(map(written, line)) for line in cut(outcome))
    return f"{outcome.remark}\n\n{body}".strip()


class _Cutter:
    """Marks what `Resolved` marked, from its record: the sources may have changed since."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self._citations = {citation.id: citation for citation in outcome.citations}
        self._reasons = {item.text: item.reason for item in outcome.unverified}

    def lines(self) -> Iterator[list[Piece]]:
        known = self._citations.keys() | self._reasons.keys()
        listed = "\n".join(f"- [{note_id}]" for note_id in self._outcome.notes if note_id in known)
        draft = re.sub(rf"\n?[ \t]*(?:[-*] )?{re.escape(ALL_NOTES)}", f"\n{listed}\n", self._outcome.draft)
        for at, block in enumerate(FENCED.split(draft.strip())):
            if at % 2:
                yield [Code(block)]
            else:
                yield from self._prose(block.split("\n"))

    def _prose(self, lines: list[str]) -> Iterator[list[Piece]]:
        for at, line in enumerate(lines):
            if alone := ALONE.fullmatch(line):
                yield from ([alone[1] or "- ", *self._whole_note(key)] for key in cited_ids(line))
            elif line or 0 < at < len(lines) - 1:  # The rest of a fence's own line is no line.
                cited = [self._citations[key] for key in cited_ids(line) if key in self._citations]
                yield list(self._claim(line, cited or self._outcome.citations))

    def _whole_note(self, note_id: str) -> Iterator[Piece]:
        note, citation = self._outcome.notes.get(note_id), self._citations.get(note_id)
        said = " ".join(CITE.sub("", note.text).split()) if note else ""
        if not citation:
            yield Doubt(said, self._reason(note_id))
            return
        if note and note.text.split() != note.quote.split():
            pieces = self._claim(f"{said} ", [citation])
            yield from (Verbatim(piece) if isinstance(piece, str) else piece for piece in pieces)
        yield Cited(citation, alone=True)

    def _claim(self, claim: str, evidence: list[Citation]) -> Iterator[Piece]:
        quoted = [text for text, _ in quotations(REFERENCE.sub("", claim)) if self._has(text, NOT_A_QUOTE)]
        figures = [text for text in self._missing_figures(claim, evidence) if self._has(text, COMPUTED)]
        doubts = {text: Doubt(text, NOT_A_QUOTE) for text in quoted}
        doubts |= {figure: Doubt(figure, COMPUTED) for figure in figures}
        # The answer has a doubt with a reference inside it, or with other digits, in a form of its own.
        unplaced = dict(doubts)
        for piece in self._references(claim):
            for part in _around(piece, doubts) if isinstance(piece, str) else [piece]:
                if isinstance(part, Doubt):
                    unplaced.pop(part.text, None)
                yield part
        yield from (part for doubt in unplaced.values() for part in (" ", doubt))

    def _references(self, claim: str) -> Iterator[Piece]:
        written = 0
        for found in REFERENCE.finditer(claim):
            if found[1] or self._has(found[0], NOT_A_SOURCE):
                yield claim[written : found.start()]
                yield from (
                    map(self._mark, cited_ids(found[0])) if found[1] else [Doubt(found[0], NOT_A_SOURCE)]
                )
                written = found.end()
        yield claim[written:]

    def _missing_figures(self, claim: str, evidence: list[Citation]) -> list[str]:
        """A figure may be in doubt on one line and in the evidence for another."""
        if not self._reasons:
            return []
        outcome = self._outcome
        places = (outcome.notes[citation.id].place for citation in evidence)
        words = [
            cited_words(evidence),
            outcome.question,
            *outcome.steering,
            *(p.heading for p in places if p),
        ]
        return missing_figures(REFERENCE.sub("", claim), " ".join(words))

    def _mark(self, note_id: str) -> Piece:
        citation = self._citations.get(note_id)
        return Cited(citation, alone=False) if citation else Doubt("", self._reason(note_id))

    def _reason(self, note_id: str) -> str:
        return self._reasons.get(note_id, "there is no such note")

    def _has(self, text: str, reason: str) -> bool:
        return self._reasons.get(text) == reason


def _around(prose: str, doubts: dict[str, Doubt]) -> Iterator[Piece]:
    """The prose with each doubt in its place. A list's own number and inline code are passed over."""
    texts = "|".join(map(re.escape, sorted(doubts, key=len, reverse=True))) or "(?!)"
    written = 0
    for found in re.finditer(rf"^\s*\d+[.)]\s|`[^`]*`|(?<!\d)(?<!\d[.,])({texts})(?![.,]?\d)", prose):
        if found[1]:
            yield from (prose[written : found.start()], doubts[found[1]])
            written = found.end()
    yield prose[written:]
