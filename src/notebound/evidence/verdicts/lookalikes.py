"""The statements that a small model cannot be trusted to tell from a given one.

It takes a passage with the right words for proof, whichever of the passage's parties or figures the statement
has. So it is asked about the others too, and a verdict stands only if it sees the difference.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from notebound.documents.text.quantities import Quantity, quantities
from notebound.evidence.checks.claims import Claim
from notebound.evidence.checks.figures import Finding
from notebound.evidence.verdicts import amounts
from notebound.evidence.verdicts.restating import DEFINED, Change, differing

_OPENING = 3000
"""Characters in which an agreement names its parties."""
_NO_PARTY = re.compile(r"(?i)agreement|part(?:y|ies)|term|services?|products?|.*information")
_MUTUAL = re.compile(r"(?i)\b(?:each|either|neither|both|the|any) part(?:y|ies)\b|\beach other\b|\bmutual")
_NOT = re.compile(r"(?i)(?: not|n['’]t|(?<=can)not| never| no longer)\b")
_SUBORDINATE = re.compile(r"(?i)\b(?:which|who|if|unless|when|where|and|but)\b")
_IRREGULAR = {"ca": "can", "wo": "will", "sha": "shall"}
_MOST_FIGURES = 2


def with_other_figures(claim: Claim, findings: Sequence[Finding]) -> Iterator[Change]:
    """With a figure that stands near its own: "dividends of $6m and buybacks of $1m"."""
    used = {_size(finding.amount.quantity) for finding in findings if finding.amount}
    for finding in findings[:1]:
        if finding.amount and not finding.fault and not amounts.is_a_cell(finding.amount):
            near = amounts.in_prose(finding, claim)
            others = [each for each in near if used.isdisjoint(map(_size, quantities(each)))]
            for other in others[:_MOST_FIGURES]:
                ours = finding.figure.text
                yield Change(claim.words.replace(ours, other, 1), differing(ours, other))


def _size(figure: Quantity) -> object:
    return figure.values[0].scaleb(figure.power or 0), figure.unit


def with_the_other_party(claim: Claim) -> Iterator[Change]:
    """Not where the clause binds both alike."""
    (quoted,) = claim.quotes
    parties, passage = _parties(quoted.document.text), " ".join(quoted.sentences.split())
    if len(parties) != 2 or _MUTUAL.search(f"{claim.words} {passage}"):
        return
    other = {one.lower(): another for one, another in (parties, parties[::-1])}
    named = re.compile(rf"(?i)\b(?:the )?({'|'.join(map(re.escape, parties))})\b")
    if (ours := named.search(claim.words)) and re.search(
        rf"\b{re.escape(other[ours[1].lower()])}\b", passage
    ):
        theirs = other[ours[1].lower()]

        def swapped(found: re.Match[str]) -> str:
            party = other[found[1].lower()]
            return f"{'the ' * (f'the {party}' in passage.replace('The ', 'the '))}{party}"

        yield Change(named.sub(swapped, claim.words), differing(ours[1], f'"{theirs}"'))


def affirmed(words: str) -> str:
    """Without the "not" of its main clause, if that has one."""
    found = _NOT.search(words)
    if not found or _SUBORDINATE.search(words[: found.start()].rpartition(",")[2]):
        return words
    before = re.sub(r"(?i)\b(?:ca|wo|sha)$", lambda stem: _IRREGULAR[stem[0].lower()], words[: found.start()])
    return before + words[found.end() :]


@lru_cache(maxsize=16)
def _parties(document: str) -> tuple[str, ...]:
    """The two terms that its opening defines and its clauses bind most often."""
    terms = {term for term in DEFINED.findall(document, 0, _OPENING) if not _NO_PARTY.fullmatch(term)}
    duties = Counter(
        {
            term: len(re.findall(rf"{re.escape(term)}\s+(?:shall|will|may|must|agrees)\b", document))
            for term in sorted(terms)
        }
    )
    return tuple(term for term, count in duties.most_common(2) if count)
