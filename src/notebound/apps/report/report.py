"""What a report holds, whatever its format: each answer, with its citations checked again now."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property

import msgspec

from notebound.apps.report.bibliography import DEFAULT_STYLE, Run, bibliography
from notebound.apps.report.links import Locate, link_to, without_folders
from notebound.apps.report.works import Works
from notebound.documents.library.folder import SkippedFile
from notebound.documents.text.reference import Reference
from notebound.evidence.citations import cited_ids
from notebound.evidence.pieces import Piece, Pieces
from notebound.evidence.text import what_was_checked, where_it_looked, written_sum
from notebound.notes.judges import ByRecord
from notebound.notes.sources import is_url
from notebound.notes.verify import QuoteChecker, Verdict, Verifier
from notebound.session.transcript import Outcome, Transcript

_STATUS = {"not_found": "Not found", "waiting": "Waiting for the user", "error": "Failed"}


@dataclass(frozen=True)
class Footnote:
    number: int
    verdict: Verdict
    link: str
    """Empty where there is nothing to open."""
    reference: Reference | None = None

    @property
    def work(self) -> str:
        """Such as "Møe and Aas 2021, p. 4". Empty unless the source is a paper."""
        return self.reference.cited(self.verdict.page) if self.reference else ""


@dataclass(frozen=True)
class Section:
    outcome: Outcome
    lines: list[list[Piece]]
    footnotes: dict[str, Footnote]
    """By the id of the note."""
    is_memo: bool = False
    """Its title and its headings are the person's, and it has no status of its own."""

    @property
    def status(self) -> str:
        if self.outcome.status == "answered" and not self.outcome.sure:
            return "Not sure"
        return _STATUS.get(self.outcome.status, self.outcome.status.capitalize())

    @property
    def sums(self) -> list[tuple[str, list[Footnote]]]:
        """Each calculation, with the sources of its numbers."""
        return [(written_sum(one), [self.footnotes[key] for key in one.notes]) for one in self.outcome.sums]

    @property
    def checked(self) -> str:
        """Where the answer was looked for, if not everywhere, and which checks ran."""
        if self.is_memo:
            return ""
        scope = [f"{where_it_looked(self.outcome.scope)}."] if self.outcome.scope else []
        return " ".join(scope + [what_was_checked(self.outcome.checks)] * bool(self.footnotes))

    @property
    def fallen(self) -> int:
        return sum(not footnote.verdict.stands for footnote in self.footnotes.values())


@dataclass(frozen=True)
class Report:
    transcripts: Sequence[Transcript]
    """None for a memo."""
    sections: list[Section]
    checked: str
    """The day on which the quotes were checked again."""
    works: Works
    style: str = DEFAULT_STYLE
    notes: Sequence[str] = ()
    """The lines of notes.md as it is now, if they were asked for."""

    @cached_property
    def bibliography(self) -> list[list[Run]]:
        return bibliography(self.works, self.style)

    @property
    def unread(self) -> dict[str, list[SkippedFile]]:
        """By a heading for each list that has any files."""
        skipped = [transcript.state.skipped for transcript in self.transcripts]
        lists = {
            "Files left out": [file for each in skipped for file in each.files],
            "Files read in part": [file for each in skipped for file in each.partly_read],
        }
        return {
            heading: [SkippedFile(file.source, without_folders(file.reason)) for file in dict.fromkeys(files)]
            for heading, files in lists.items()
            if files
        }

    @property
    def origin(self) -> str:
        """It follows "Written by notebound", by which our own files are known."""
        models = dict.fromkeys(transcript.state.options.model for transcript in self.transcripts)
        return f"with the model {' and '.join(models)}" if models else "from a notebook"

    @property
    def written(self) -> str:
        return max((transcript.time[:10] for transcript in self.transcripts), default=self.checked)


def build_report(
    transcript: Transcript,
    verifier: Verifier,
    locate: Locate,
    style: str = DEFAULT_STYLE,
    notes: Sequence[str] = (),
) -> Report:
    return report_of([transcript], sections_of(transcript, verifier, locate), style, notes)


def sections_of(
    transcript: Transcript, verifier: Verifier, locate: Locate, numbered: int = 0
) -> list[Section]:
    """`numbered` footnotes come before them."""
    sections: list[Section] = []
    for outcome in map(_to_hand_on, transcript.outcomes):
        verdicts = enumerate(verifier.check(outcome), numbered + 1)
        footnotes = {one.citation.id: footnote_of(number, one, verifier, locate) for number, one in verdicts}
        numbered += len(footnotes)
        sections.append(Section(outcome, Pieces(outcome.draft, ByRecord(outcome)).lines, footnotes))
    return sections


def footnote_of(number: int, verdict: Verdict, checker: QuoteChecker, locate: Locate) -> Footnote:
    if not (is_url(verdict.source) or checker.path(verdict.source)):  # The rest of a tool's result.
        verdict = msgspec.structs.replace(verdict, before="", after="")
    link = link_to(verdict.source, verdict.page, locate)
    return Footnote(number, verdict, link, _reference(verdict, checker))


def report_of(
    transcripts: Sequence[Transcript], sections: list[Section], style: str, notes: Sequence[str] = ()
) -> Report:
    references = (footnote.reference for section in sections for footnote in section.footnotes.values())
    works = Works(filter(None, references))
    return Report(transcripts, sections, datetime.now(UTC).date().isoformat(), works, style, notes)


def _reference(verdict: Verdict, checker: QuoteChecker) -> Reference | None:
    """As it is now, since the user may have corrected an entry. A file that lost the quote may be another."""
    document = checker.document(verdict.source) if verdict.stands else None
    return (document.reference if document else None) or verdict.citation.reference


def _to_hand_on(outcome: Outcome) -> Outcome:
    """Without the user's own lines, which "all notes" and a stopped run's answer would list."""
    private = {key for key, note in outcome.notes.items() if note.by_user}
    unlisted = private.difference(cited_ids(outcome.draft))
    return replace(
        outcome,
        notes={key: note for key, note in outcome.notes.items() if key not in private},
        unverified=[item for item in outcome.unverified if item.text not in unlisted],
        remark=without_folders(outcome.remark),
    )
