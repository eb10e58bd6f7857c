"""What a fact-check gives back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from notebound.documents.library import Document, SkippedFile
from notebound.evidence.values import Citation
from notebound.evidence.verdicts.values import Verdict

LABELS: dict[Verdict, str] = {
    "contradicted": "Contradicted",
    "not_found": "Not found",
    "unsure": "Not sure",
    "supported": "Supported",
    "no_claim": "No claim",
}
"""Worst first."""
DOUBTFUL = ("contradicted", "not_found", "unsure")


class CheckedClaim(msgspec.Struct, frozen=True):
    """A sentence, list item or table row of the draft."""

    text: str
    verdict: Verdict
    reason: str
    citations: list[Citation]
    """Best first."""
    start: int
    end: int
    """Offsets in the text of `Results.document`."""
    line: int
    page: int | None = None
    deciding: int = 0
    """How many of the citations the verdict rests on. The rest are only the closest passages."""

    @property
    def where(self) -> str:
        return f"page {self.page}" if self.page else f"line {self.line}"


@dataclass(frozen=True)
class Results:
    """Iterating gives the claims, in the draft's order."""

    draft: Path
    document: Document
    """The draft as it was read."""
    claims: Sequence[CheckedClaim]
    judge: str
    """The model that gave the opinions. Empty if there was none."""
    skipped: Sequence[SkippedFile]
    """The files of the folder that were no evidence, the draft and its copies among them."""
    paths: dict[str, Path]
    """Of the sources that are cited."""

    def __iter__(self) -> Iterator[CheckedClaim]:
        return iter(self.claims)

    def __len__(self) -> int:
        return len(self.claims)

    def __getitem__(self, index: int) -> CheckedClaim:
        return self.claims[index]

    @property
    def counts(self) -> dict[Verdict, int]:
        counts = Counter(claim.verdict for claim in self.claims)
        return {verdict: counts[verdict] for verdict in LABELS}

    @property
    def worst_first(self) -> list[CheckedClaim]:
        return sorted(self.claims, key=lambda claim: list(LABELS).index(claim.verdict))

    @property
    def tally(self) -> str:
        counts = {LABELS[v].lower(): count for v, count in self.counts.items() if count and v != "no_claim"}
        total, told = sum(counts.values()), ", ".join(f"{count} {label}" for label, count in counts.items())
        return f"{total} claim{'s' * (total != 1)}: {told}" if total else "The draft makes no claim to check"

    @property
    def caveats(self) -> list[str]:
        """What a reader must know of how far the check went."""
        judged = f"Code found each quote and compared the figures. Meaning was judged by {self.judge}."
        unjudged = (
            "No model judged meaning, so only exact words and table figures could be settled. "
            "For the rest, run `notebound setup`, or name a --judge."
        )
        partly = [f"The draft was read only in part: {warning}." for warning in self.document.warnings]
        alone = self.counts["no_claim"]
        left = [f"Sentences left alone as opinions, questions or transitions: {alone}."] * bool(alone)
        return [judged if self.judge else unjudged, *left, *partly]

    def as_json(self) -> dict[str, Any]:
        fields = {"counts": self.counts, "judge": self.judge, "caveats": self.caveats}
        whole = {"draft": self.draft.name, **fields, "claims": self.claims, "skipped": self.skipped}
        plain: dict[str, Any] = msgspec.to_builtins(whole)
        return plain
