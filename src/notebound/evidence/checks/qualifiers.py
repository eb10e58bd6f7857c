"""A word that changes a claim, which a small model overlooks: "adjusted" for "reported", "unanimously"."""

import re
from collections.abc import Iterator, Sequence

from notebound.evidence.checks.claims import Claim
from notebound.evidence.checks.wording import statement
from notebound.evidence.values import Unverified

_MEASURE = "(?:margin|income|earnings|EPS|profit|EBIT|sales|revenue|growth)"
_STRONG = {
    r"unanimous(?:ly)?": r"unanim|\ball\b|every|dissent|oppos|\d ?(?:[-–]|to) ?0\b|\b(?:none|0) against",
    r"irrevocabl[ey]": r"revo[ck]|withdraw|cancel",
    r"unconditional(?:ly)?": r"condition",
    r"permanently": r"permanent|perpetu|for ?ever|for good|never|indefinit|irre|for life",
    r"automatically": r"automat|unless|by default|without|\bauto|deemed",
    r"statistically significant": r"significan|\bp ?[<=≤]",
    rf"(?:adjusted|non-GAAP)(?= (?:\w+ )?{_MEASURE})": r"adjust|non-GAAP|core|underlying|exclud",
    rf"organic(?= {_MEASURE})": r"organic|underlying|like-for-like",
    r"for the first time": r"first|never|debut",
    r"free of charge": r"free|\bno (?:\w+ )?(?:charge|cost|fee)|without|gratis|complimentary",
    r"an all-time (?:high|low)|a record(?= \W?\d| high| low)": r"record|all-time|\w+est\b",
}
"""Each with what a quote must have to bear it out."""
_SIDES = (
    r"(?<!as )adjusted|non-GAAP|underlying|pro forma / as reported|(?<!non-)GAAP|unadjusted",
    r"gross / net(?! (?:sales|revenues?))",
    r"basic / diluted",
    r"pre-?tax|before tax(?:es)? / after[- ]tax(?:es)?|post-tax",
    r"domestic / international",
    r"(?<!non-)exclusive / non-?exclusive",
    r"(?<!non-)refundable / non-?refundable",
    r"full[- ]time / part[- ]time",
    r"(?:business|working) days? / calendar days?",
    r"mean|average / median",
    r"minimum / maximum",
    r"with cause|for cause / without cause",
    r"imports? / exports?",
)
_OPPOSED = [[re.compile(rf"(?i)\b(?:{side})\b") for side in pair.split(" / ")] for pair in _SIDES]


class Qualifiers:
    name = "qualifiers"

    async def doubts(self, claims: Sequence[Claim]) -> list[Unverified]:
        return [doubt for claim in claims for doubt in (*turned_words(claim), *added_words(claim))]


def turned_words(claim: Claim) -> Iterator[Unverified]:
    """A quote's own words decide. Only where they take no side do its column and its heading."""
    said = statement(claim.words)
    for sides in _OPPOSED if claim.quotes else ():
        ours = [side for side in sides if side.search(said)]
        if len(ours) != 1:
            continue
        own, other = ours[0], next(side for side in sides if side is not ours[0])
        quoted = " ".join(word for quote in claim.quotes for word in quote.sentences.split())
        headers = " ; ".join(amount.header for quote in claim.quotes for amount in quote.amounts)
        for text in (f"{quoted} ; {headers}", " ; ".join(quote.setting for quote in claim.quotes)):
            if own.search(text):
                break
            if theirs := other.search(text):
                yield claim.doubt(f'the source has "{theirs[0]}"', own.findall(said)[0])
                break


def added_words(claim: Claim) -> Iterator[Unverified]:
    for word, grounds in _STRONG.items() if claim.quotes else ():
        if found := re.search(rf"(?i)\b(?:{word})\b", statement(claim.words)):
            quoted = " ".join(f"{quote.sentences} {quote.setting}" for quote in claim.quotes)
            if not re.search(grounds, " ".join(quoted.split()), re.IGNORECASE):
                yield claim.doubt("the cited quotes do not have this word", found[0])
