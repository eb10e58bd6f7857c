"""That a claim keeps its quote's names, and who may or must do what. A small model often misses these."""

import re
from collections.abc import Iterator, Sequence

from notebound.evidence.checks.claims import Claim
from notebound.evidence.values import Unverified

_MODAL = re.compile(
    r"(?<![\w-])-*+(?P<party>[\w-]+) (?:(?P<duty>must|shall|ha(?:s|ve|d) to|agrees to"
    r"|(?:is|are) (?:required|obliged|obligated) to)"
    r"|may|can|(?:is|are) (?:entitled|permitted|allowed) to)(?:,[^.;]{3,160}?,(?! and))? "
    r"(?:\w+ly |also )?(?!not\b|only\b|have\b)"
    r"(?P<verb>(?:be )?[a-z]+)"
)
_RESTRICTED = re.compile(r"(?i)\b(?:no|only|neither|nothing|none)\b")
"""What may only be done in writing must be done in writing."""
_NAMED = re.compile(
    r"\b(?:(?P<word>[^\W\d_]{4,}(?:ing|ed)) (?=[A-Z][a-z]{2})|(?P<any>[a-z]+) (?=\w+_\w))(?P<name>\w+)"
)
"""A name after a verb, or an identifier after any word."""
_NO_PARTY = {"Party", "Parties", "It", "They", "He", "She", "We", "You", "This", "That", "Agreement"}


class Parties:
    name = "names and duties"

    async def doubts(self, claims: Sequence[Claim]) -> list[Unverified]:
        return [doubt for claim in claims for doubt in (*other_duties(claim), *other_names(claim))]


def other_duties(claim: Claim) -> Iterator[Unverified]:
    for said in _MODAL.finditer(claim.words):
        quoted = " ".join(word for quote in claim.quotes for word in quote.sentences.split())
        same = [found for found in _MODAL.finditer(quoted) if found["verb"] == said["verb"]]
        other_kind = all(bool(found["duty"]) != bool(said["duty"]) for found in same)
        is_turned = other_kind and not _RESTRICTED.search(f"{claim.words} {quoted}")
        if same and (is_turned or all(_is_anothers(said["party"], found, claim) for found in same)):
            yield claim.doubt(f'the source has "{same[0][0]}"', said[0])


def _is_anothers(party: str, found: re.Match[str], claim: Claim) -> bool:
    """Whether the quote gives it to one defined party, and the claim to another that the source binds too."""
    subject = found.string[max(found.start() - 40, 0) : found.end("party")]
    if not found["party"].istitle() or found["party"] in _NO_PARTY or party.lower() in subject.lower():
        return False
    acts = re.compile(rf"\b(?:{re.escape(party.title())}|{re.escape(party)})\s+(?:shall|must|may|will)\b")
    return party.title() not in _NO_PARTY and any(acts.search(quote.document.text) for quote in claim.quotes)


def other_names(claim: Claim) -> Iterator[Unverified]:
    """Where the quote has another name after the very same word, and the claim's nowhere."""
    for said in _NAMED.finditer(claim.words):
        known = " ".join(f"{quote.sentences} {quote.setting} {quote.names}" for quote in claim.quotes)
        before = (said["word"] or said["any"]).lower()
        others = [
            found for found in _NAMED.finditer(known) if (found["word"] or found["any"]).lower() == before
        ]
        is_new = said["name"][:5].lower() not in known.lower() if said["word"] else said["name"] not in known
        if others and is_new and others[0]["name"] not in claim.words:
            yield claim.doubt(f'the source has "{others[0][0]}"', said[0])
