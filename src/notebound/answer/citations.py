"""Resolving the citations in a draft. What does not resolve is marked, and never dropped."""

import re

from notebound.answer.evidence import Evidence
from notebound.answer.figures import missing_figures
from notebound.session.values import Citation, Unverified

ALL_NOTES = "[all notes]"
COMPUTED = "a figure that is not in the cited quotes"
NOT_A_SOURCE = "not the source of any cited note"
CITE = re.compile(r"\[\s*(n\d{1,9}(?:[\s,;–-]+n\d{1,9})*)\s*\]")
_ALONE = re.compile(rf"(\s*(?:(?:[-*]|\d+[.)])\s+)?)(?:{CITE.pattern}\s*)+")
_URL = r"https?://[^\s<>\"')\]]*[^\s<>\"')\].,;:!?]"
_LOOKALIKE = r"(?<![\w\]])\[(?:\^?\d{1,3}|[^\[\]\n]{0,200}\w\.[A-Za-z]{2,5}\b[^\[\]\n]{0,60})\](?!\()"
_REFERENCE = re.compile(rf"{CITE.pattern}|`[^`\n]*`|({_URL})|({_LOOKALIKE})")


class Resolved:
    """A draft with its citations written out.

    A citation alone on its line becomes the note itself. One inside a sentence names its place, and its
    quote is listed below the answer.
    """

    def __init__(self, draft: str, evidence: Evidence, question: str = "", *, strict: bool = True) -> None:
        self._evidence = evidence
        self._question = question
        self._strict = strict
        self._quoted: set[str] = set()
        self.unverified: list[Unverified] = []
        if ALL_NOTES in draft:
            listed = "\n".join(f"- [{note_id}]" for note_id in evidence.all_ids())
            draft = re.sub(rf"\n?[ \t]*(?:[-*] )?{re.escape(ALL_NOTES)}", lambda _: f"\n{listed}\n", draft)
        self._outcomes = {note_id: evidence.citation(note_id) for note_id in dict.fromkeys(cited_ids(draft))}
        self.citations = [found for found in self._outcomes.values() if isinstance(found, Citation)]
        self._vouched = _words(self.citations) + question
        self.body = "\n".join(map(self._line, draft.strip().split("\n")))

    @property
    def text(self) -> str:
        sections = [self.body]
        if unquoted := [citation for citation in self.citations if citation.id not in self._quoted]:
            lines = [f"[{c.id}] {c.source}, {c.place}: {_quote(c)}" for c in unquoted]
            sections.append("\n".join(["Sources:", *lines]))
        if self.unverified:
            lines = [f"- {item.text}: {item.reason}" for item in self.unverified]
            sections.append("\n".join(["Unverified:", *lines]))
        return "\n\n".join(filter(None, sections))

    def _line(self, line: str) -> str:
        if alone := _ALONE.fullmatch(line):
            return "\n".join(alone[1] + self._whole_note(note_id) for note_id in cited_ids(line))
        figures = self._unsupported_figures(line)
        for figure in figures:
            self._doubt(figure, COMPUTED)
        flag = f" [unverified: {', '.join(figures)}]" if figures else ""
        return _REFERENCE.sub(self._reference, line) + flag

    def _reference(self, match: re.Match[str]) -> str:
        written, ids, url, lookalike = match[0], match[1], match[2], match[3]
        if ids:
            return " ".join(map(self._mark, cited_ids(written)))
        doubtful = url or (lookalike and self._strict)
        named = url or written[1:-1].split(",")[0].strip()
        if not doubtful or written in self._vouched or any(c.source == named for c in self.citations):
            return written
        self._doubt(written, NOT_A_SOURCE)
        return f"{written} [unverified]"

    def _mark(self, note_id: str) -> str:
        outcome = self._outcomes[note_id]
        if isinstance(outcome, Citation):
            return f"({outcome.source}, {outcome.place}) [{note_id}]"
        self._doubt(note_id, outcome)
        return f"[{note_id}: unverified]"

    def _whole_note(self, note_id: str) -> str:
        outcome = self._outcomes[note_id]
        if isinstance(outcome, Citation):
            self._quoted.add(note_id)
            note = self._evidence.notes[note_id]
            claim = "" if note.text.split() == note.quote.split() else f"{note.text} "
            return f"{claim}{_quote(outcome)} {self._mark(note_id)}"
        known = self._evidence.notes.get(note_id)
        said = " ".join(CITE.sub("", known.text).split()) if known else ""
        return f"{self._mark(note_id)} {said}".rstrip()

    def _unsupported_figures(self, line: str) -> list[str]:
        """A line that cites nothing answers to all of the answer's evidence."""
        claim = _REFERENCE.sub("", line)
        if not (self._strict and self.citations and any(map(str.isdigit, claim))):
            return []
        cited = [found for key in cited_ids(line) if isinstance(found := self._outcomes[key], Citation)]
        notes = [self._evidence.notes[citation.id] for citation in cited or self.citations]
        headings = " ".join(note.place.heading for note in notes if note.place)
        return missing_figures(claim, f"{_words(cited or self.citations)} {headings} {self._question}")

    def _doubt(self, text: str, reason: str) -> None:
        if Unverified(text, reason) not in self.unverified:
            self.unverified.append(Unverified(text, reason))


def cited_ids(text: str) -> list[str]:
    """The notes cited as [n3], [n3, n4] or [n3-n5], in order."""
    ids = []
    for group in CITE.findall(text):
        for first, last in re.findall(r"n(\d+)(?:\s*[–-]\s*n(\d+))?", group):
            low, high = int(first), int(last or first)
            ids += [f"n{n}" for n in (range(low, high + 1) if 0 <= high - low <= 100 else (low, high))]
    return ids


def _quote(citation: Citation) -> str:
    headers = f" (columns: {citation.headers})" if citation.headers else ""
    return f'"{" ".join(citation.quote.split())}"{headers}'


def _words(citations: list[Citation]) -> str:
    return " ".join(f"{c.quote} {c.headers} {c.source} " for c in citations)
