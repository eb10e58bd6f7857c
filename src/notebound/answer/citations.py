"""Resolving the citations in a draft. What does not resolve is marked, and never dropped."""

import re

from notebound.answer.claims import POINTER, quotations
from notebound.answer.evidence import Evidence
from notebound.answer.figures import missing_figures
from notebound.library import Document
from notebound.session.values import Citation, Unverified

ALL_NOTES = "[all notes]"
COMPUTED = "a figure that is not in the cited quotes"
NOT_A_SOURCE = "not the source of any cited note"
NOT_A_QUOTE = "a quotation that is not in the cited sources"
CITE = re.compile(r"\[\s*(n\d{1,9}(?:[\s,;–-]+n\d{1,9})*)\s*\]")
_LOOSE_CITE = re.compile(
    r"(`?)(?:\[|【|(?<!\w)\()\s*(n\d{1,9}\b[^()\[\]【】\n]{0,60})[\]】)]\1", re.IGNORECASE
)
FENCED = re.compile(r"(^[ \t]*```.*?^[ \t]*```[ \t]*$)", re.MULTILINE | re.DOTALL)
ALONE = re.compile(rf"(\s*(?:(?:[-*]|\d+[.)])\s+)?)(?:{CITE.pattern}\s*)+")
REFERENCE = re.compile(rf"{CITE.pattern}|`(?!https?:|www\.)[^`\n]*`|{POINTER}")


class Resolved:
    """A draft with its citations written out.

    A citation alone on its line becomes the note itself. One inside a sentence names its place, and its
    quote is listed below the answer. `told` is what the user said, which needs no source. Where there is
    nothing to cite (`sourced` is false), only links are doubted.
    """

    def __init__(self, draft: str, evidence: Evidence, told: str, *, sourced: bool, found: bool) -> None:
        self._evidence = evidence
        self._told = told
        self._sourced = sourced
        self._quoted: set[str] = set()
        self.unverified: list[Unverified] = []
        if ALL_NOTES in draft:
            listed = "\n".join(f"- [{note_id}]" for note_id in evidence.all_ids())
            draft = re.sub(rf"\n?[ \t]*(?:[-*] )?{re.escape(ALL_NOTES)}", lambda _: f"\n{listed}\n", draft)
        prose = FENCED.sub("", draft.strip())
        self._outcomes = {note_id: evidence.citation(note_id) for note_id in dict.fromkeys(cited_ids(prose))}
        self.citations = [found for found in self._outcomes.values() if isinstance(found, Citation)]
        self._claims_checked = sourced and found and bool(self.citations)
        self._vouched = cited_words(self.citations) + told
        blocks = enumerate(FENCED.split(draft.strip()))  # Every second one is code, which is not checked.
        self.body = "".join(b if at % 2 else "\n".join(map(self._line, b.split("\n"))) for at, b in blocks)

    @property
    def text(self) -> str:
        sections = [self.body]
        if unquoted := [citation for citation in self.citations if citation.id not in self._quoted]:
            lines = [
                f"[{citation.id}] {_where(citation)}: {written_quote(citation)}" for citation in unquoted
            ]
            sections.append("\n".join(["Sources:", *lines]))
        if self.unverified:
            lines = [f"- {item.text}: {item.reason}" for item in self.unverified]
            sections.append("\n".join(["Unverified:", *lines]))
        return "\n\n".join(filter(None, sections))

    def _line(self, line: str) -> str:
        if alone := ALONE.fullmatch(line):
            return "\n".join(alone[1] + self._whole_note(note_id) for note_id in cited_ids(line))
        cited = [found for key in cited_ids(line) if isinstance(found := self._outcomes[key], Citation)]
        return self._claim(line, cited or self.citations)

    def _claim(self, claim: str, evidence: list[Citation]) -> str:
        """The model's words, with a mark on whatever this evidence does not hold."""
        doubts = self._unsupported(REFERENCE.sub("", claim), evidence) if self._claims_checked else []
        for doubt in doubts:
            self._doubt(doubt.text, doubt.reason)
        named = dict.fromkeys(doubt.text if doubt.reason == COMPUTED else "quotation" for doubt in doubts)
        flag = f" [unverified: {', '.join(named)}]" if named else ""
        return REFERENCE.sub(self._reference, claim) + flag

    def _unsupported(self, claim: str, evidence: list[Citation]) -> list[Unverified]:
        doubts = [
            Unverified(text, NOT_A_QUOTE)
            for text, parts in quotations(claim)
            if not all(self._evidence.holds(part, evidence, Document(self._vouched)) for part in parts)
        ]
        if any(map(str.isdigit, claim)):
            places = (self._evidence.notes[citation.id].place for citation in evidence)
            words = " ".join(
                [cited_words(evidence), self._told, *(place.heading for place in places if place)]
            )
            doubts += [Unverified(figure, COMPUTED) for figure in missing_figures(claim, words)]
        return doubts

    def _reference(self, match: re.Match[str]) -> str:
        written = match[0]
        if match[1]:
            return " ".join(map(self._mark, cited_ids(written)))
        if not (match["url"] or (match["pointer"] and self._sourced)) or written in self._vouched:
            return written
        if match["pointer"] and any(citation.source in written for citation in self.citations):
            return written
        self._doubt(written, NOT_A_SOURCE)
        return f"{written} [unverified]"

    def _mark(self, note_id: str) -> str:
        outcome = self._outcomes[note_id]
        if isinstance(outcome, Citation):
            return f"({_where(outcome)}) [{note_id}]"
        self._doubt(note_id, outcome)
        return f"[{note_id}: unverified]"

    def _whole_note(self, note_id: str) -> str:
        outcome, note = self._outcomes[note_id], self._evidence.notes.get(note_id)
        said = " ".join(CITE.sub("", note.text).split()) if note else ""
        if not (note and isinstance(outcome, Citation)):
            return f"{self._mark(note_id)} {said}".rstrip()
        self._quoted.add(note_id)
        claim = "" if note.text.split() == note.quote.split() else self._claim(said, [outcome])
        return f"{claim} {written_quote(outcome)} {self._mark(note_id)}".lstrip()

    def _doubt(self, text: str, reason: str) -> None:
        if Unverified(text, reason) not in self.unverified:
            self.unverified.append(Unverified(text, reason))


def tidied(draft: str) -> str:
    """Citations as models also write them, such as (n3), [N3] or [n3, p. 9], in the one form [n3].

    A page that the model gives is dropped, since code works out the place.
    """

    def tidy(match: re.Match[str]) -> str:
        ids = re.findall(r"\bn\d{1,9}(?:\s*[–-]\s*n\d{1,9})?\b", match[2].lower())
        rest = re.sub(r"(?i)\b(?:n\d+|and|p|pp|pages?|lines?)\b|[\d\s.,;:&–-]", "", match[2])
        return match[0] if rest or not ids else f"[{', '.join(ids)}]"

    return "".join(b if at % 2 else _LOOSE_CITE.sub(tidy, b) for at, b in enumerate(FENCED.split(draft)))


def cited_ids(text: str) -> list[str]:
    """The notes cited as [n3], [n3, n4] or [n3-n5], in order."""
    ids = []
    for group in CITE.findall(text):
        for first, last in re.findall(r"n(\d+)(?:\s*[–-]\s*n(\d+))?", group):
            low, high = int(first), int(last or first)
            ids += [f"n{n}" for n in (range(low, high + 1) if 0 <= high - low <= 100 else (low, high))]
    return ids


def _where(citation: Citation) -> str:
    return f"{' '.join(citation.source.splitlines())}, {citation.place}"


def written_quote(citation: Citation) -> str:
    headers = f" (columns: {citation.headers})" if citation.headers else ""
    return f'"{" ".join(citation.quote.split())}"{headers}'


def cited_words(citations: list[Citation]) -> str:
    return " ".join(f"{c.quote} {c.headers} {c.source} " for c in citations)
