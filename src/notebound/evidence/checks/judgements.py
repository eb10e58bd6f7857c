"""A sentence that a model marks as its own conclusion, or as a gap in the sources, must be no more than that.

Its figures, quotations and qualifiers go through the other checks, and its quotes must not contradict it.
"""

import re
from collections.abc import Iterator, Sequence

from notebound.evidence.checks.claims import Claim
from notebound.evidence.checks.wording import content, names_in
from notebound.evidence.values import Unverified

GROUNDLESS = "it is marked as a conclusion, but does not follow on from anything that is quoted"
NEW_NAME = "a conclusion cannot bring in a name that no cited quote has"
NO_GAP = "it is marked as a gap, but does not say what the sources lack"
_INFERS = re.compile(
    r"(?i)\b(?:suggests?|impl(?:y|ies)|indicates?|points? to|seems?|appears?|looks?|(?:un)?likely|probably"
    r"|may|might|could|would|should|on balance|overall|in my view|I (?:think|conclude|infer|recommend))\b"
)
_LACKS = re.compile(
    r"(?i)\b(?:no|not|none|nothing|neither|never|cannot|lacks?|missing|silent|un\w+)\b|n['’]t\b"
)
_OF_KNOWING = re.compile(
    r"(?i)\b(?:document|source|fil(?:e|ing)|report|data|evidence|information|figure|detail|breakdown|record|say|said"
    r"|stat|mention|specif|disclos|found|find|know|available|clear|given|cover|show|tell|explain|un(?:clear|known))"
)


class Judgements:
    name = "conclusions and gaps"

    async def doubts(self, claims: Sequence[Claim]) -> list[Unverified]:
        return [doubt for claim in claims if claim.voice for doubt in _doubts(claim)]


def _doubts(claim: Claim) -> Iterator[Unverified]:
    if claim.voice == "gap":
        if not (_LACKS.search(claim.words) and _OF_KNOWING.search(claim.words)):
            yield claim.doubt(NO_GAP)
        return
    grounds = claim.grounds
    known = content(
        " ".join([grounds.told, *(f"{q.sentences} {q.setting} {q.names}" for q in grounds.quotes)])
    )
    yield from (claim.doubt(NEW_NAME, name) for name in names_in(claim.words) if content(name) - known)
    said = content(claim.words)
    if 2 * len(said & known) < len(said) and not _INFERS.search(claim.words):
        yield claim.doubt(GROUNDLESS)
