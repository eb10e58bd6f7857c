"""The words that a model presents as a source's own."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from notebound.documents.text.document import Document
from notebound.documents.text.words import UNSPACED
from notebound.evidence.checks.claims import Claim
from notebound.evidence.citations import REFERENCE
from notebound.evidence.quotes import QuoteNotFound, locate
from notebound.evidence.values import Unverified

NOT_A_QUOTE = "a quotation that is not in the cited sources"
_QUOTATION = re.compile(
    r'(?<!\d)"([^"\n]+)"|“([^“”\n]+)”|„([^„“\n]+)“|«([^«»\n]+)»|「([^「」\n]+)」'
    r"|(?<!\w)['‘]([^\W\d](?:[^'‘’\n]|(?<=\w)['’](?=\w))+)['’](?!\w)"
)
_BLOCKQUOTE = re.compile(r"\s*>[>\s*_]*+(?!\w+\**:)(\w.*?)(?:\*| \([^()]*\)| — .*| ){0,4}$")
"""Without an attribution at its end. One that opens with a label, such as "Note:", is no quotation."""
_WORD = re.compile(rf"[{UNSPACED}]{{2}}|[^\s{UNSPACED}]+")
_OMISSION = re.compile(r"\[[^][]*\]|…|\.\.\.")


class Quotations:
    name = "quotations"

    async def doubts(self, claims: Sequence[Claim]) -> list[Unverified]:
        return [doubt for claim in claims for doubt in misquotations(claim)]


def misquotations(claim: Claim) -> Iterator[Unverified]:
    if claim.quotes or (claim.grounds.quotes and not (claim.cites or claim.is_fenced)):
        for text in _quotations(REFERENCE.sub("", claim.text)):
            forms = {text, text.replace("*", "")}  # The model may add emphasis.
            if not any(all(_holds(words, claim) for words in _stretches(form)) for form in forms):
                yield claim.doubt(NOT_A_QUOTE, text)


def _holds(words: str, claim: Claim) -> bool:
    """Whether the words are in any of the answer's quotes, or anywhere in a source that the claim cites.

    The question does not vouch for a claim that cites a source, since it may be asking whether it is true.
    """
    grounds = claim.grounds
    vouched = [f"{q.citation.quote} {q.citation.headers} {q.citation.source}" for q in grounds.quotes]
    sources = (quoted.document.text for quoted in claim.quotes or grounds.quotes)
    for text in chain([" ".join(vouched), "" if claim.cites else grounds.told], sources):
        with suppress(QuoteNotFound):
            return bool(locate(Document(text.lower()), words.lower()))
    return False


def _quotations(claim: str) -> list[str]:
    """What stands between quotation marks, or else in a block quote, where that is three words or more."""
    matches = [*_QUOTATION.finditer(claim)] or filter(None, [_BLOCKQUOTE.match(claim)])
    found = (next(filter(None, match.groups())).strip() for match in matches)
    return [text for text in found if len(_WORD.findall(text)) >= 3]


def _stretches(quotation: str) -> list[str]:
    """Its words between omissions and insertions, each of which must be in a source."""
    return list(filter(None, (part.strip(" .,;:!?") for part in _OMISSION.split(quotation))))
