"""A fact-check in words: for the terminal, for a Markdown file, and for a comment."""

import re
from collections.abc import Iterator

from notebound.apps.factcheck.results import DOUBTFUL, LABELS, CheckedClaim, Results
from notebound.documents.library.own_files import FACT_CHECKED
from notebound.evidence.text import written_quote
from notebound.evidence.verdicts.values import SAYS_NOTHING

_MARKUP = re.compile(r"[\\`*_\[\]<>&|#~!$]")


def evidence_of(claim: CheckedClaim) -> list[str]:
    """The quote that decided, or the two that disagree. One that is merely the closest is called so."""
    shown = claim.citations[: max(claim.deciding, claim.reason != SAYS_NOTHING)]
    closest = "" if claim.deciding else "Closest: "
    return [f"{closest}{citation.named}: {written_quote(citation)}" for citation in shown]


def summary(checked: Results, *, everything: bool = False) -> Iterator[tuple[str, str]]:
    """Lines, each with its verdict if it opens a claim. Without `everything`, only the doubtful claims."""
    for claim in checked.worst_first:
        if claim.verdict in DOUBTFUL or (everything and claim.verdict == "supported"):
            yield f"{LABELS[claim.verdict]}, {claim.where}: {' '.join(claim.text.split())}", claim.verdict
            yield from ((f"    {line}", "") for line in (claim.reason, *evidence_of(claim)))
            yield "", ""
    yield from ((line, "") for line in (f"{checked.tally}.", *checked.caveats))


def as_markdown(checked: Results) -> str:
    lines = [f"# Fact-check of {_inert(checked.draft.name)}", f"{checked.tally}."]
    for verdict, label in LABELS.items():
        claims = [claim for claim in checked if claim.verdict == verdict]
        lines += [f"## {label}"] * bool(claims)
        for claim in claims:
            said = [claim.reason, *evidence_of(claim)] if verdict != "no_claim" else []
            lines.append(
                "\n".join([f"- {_inert(claim.text)} ({claim.where})", *(f"  - {_inert(s)}" for s in said)])
            )
    return "\n\n".join([*lines, *map(_inert, checked.caveats), FACT_CHECKED]) + "\n"


def _inert(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
