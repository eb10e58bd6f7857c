"""An answer cut into prose, citations and doubts, for each format to set in its own way."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from notebound.answer.citations import ALL_NOTES, CITE, COMPUTED, cited_ids
from notebound.answer.figures import missing_figures
from notebound.answer.transcript import Outcome
from notebound.session.values import Citation

_BULLET = re.compile(r"\s*(?:(?:[-*]|\d+[.)])\s+)?")


@dataclass(frozen=True)
class Cited:
    citation: Citation
    alone: bool
    """A citation alone on its line stands for the note itself, which is then written out."""

    @property
    def claim(self) -> str:
        """What the note says beyond its quote."""
        return "" if self.citation.claim.split() == self.citation.quote.split() else self.citation.claim


@dataclass(frozen=True)
class Doubt:
    """Something that code could not confirm. It has no text where it was only a citation."""

    text: str
    reason: str


Piece = str | Cited | Doubt
"""A string is the model's own Markdown."""


def cut(outcome: Outcome) -> list[list[Piece]]:
    """The answer's lines."""
    return list(_Cutter(outcome).lines())


def as_plain_text(outcome: Outcome) -> str:
    def written(piece: Piece) -> str:
        match piece:
            case Cited(citation, alone=True):
                return f'{piece.claim} "{" ".join(citation.quote.split())}" [{citation.id}]'.lstrip()
            case Cited(citation):
                return f"[{citation.id}]"
            case Doubt(text):
                return f"{text} [unverified]".lstrip()
        return str(piece)

    body = "\n".join("".join(map(written, line)) for line in cut(outcome))
    return f"{outcome.remark}\n\n{body}".strip()


class _Cutter:
    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self._citations = {citation.id: citation for citation in outcome.citations}
        self._reasons = {item.text: item.reason for item in outcome.unverified}
        doubted = [text for text in self._reasons if not cited_ids(f"[{text}]")]
        texts = "|".join(map(re.escape, sorted(doubted, key=len, reverse=True))) or "(?!)"
        self._marks = re.compile(rf"{CITE.pattern}|(?<!\d)(?<!\d[.,])(?:{texts})(?![.,]?\d)")

    def lines(self) -> Iterator[list[Piece]]:
        known = self._citations.keys() | self._reasons.keys()
        listed = "".join(f"\n- [{note_id}]" for note_id in self._outcome.notes if note_id in known)
        draft = re.sub(rf"\n?[ \t]*(?:[-*] )?{re.escape(ALL_NOTES)}", f"{listed}\n", self._outcome.draft)
        for line in draft.strip().splitlines():
            bare = CITE.sub("", line)
            if bare != line and _BULLET.fullmatch(bare.rstrip() + " "):
                bullet = line[: line.index("[")]
                yield from ([bullet or "- ", self._note(key, alone=True)] for key in cited_ids(line))
            else:
                yield list(self._sentence(line))

    def _sentence(self, line: str) -> Iterator[Piece]:
        cited = [self._citations[key] for key in cited_ids(line) if key in self._citations]
        evidence = " ".join(f"{citation.quote} {citation.headers}" for citation in cited)
        bullet = _BULLET.match(line)
        written = 0
        for mark in self._marks.finditer(line, bullet.end() if bullet else 0):
            reason = self._reasons.get(mark[0], "")
            if reason == COMPUTED and not missing_figures(mark[0], evidence):
                continue  # The same figure is in doubt on another line.
            yield line[written : mark.start()]
            yield from [Doubt(mark[0], reason)] if reason else map(self._note, cited_ids(mark[0]))
            written = mark.end()
        yield line[written:]

    def _note(self, note_id: str, *, alone: bool = False) -> Piece:
        if note_id in self._citations:
            return Cited(self._citations[note_id], alone)
        note = self._outcome.notes.get(note_id)
        said = " ".join(CITE.sub("", note.text).split()) if note and alone else ""
        return Doubt(said, self._reasons.get(note_id, "there is no such note"))
