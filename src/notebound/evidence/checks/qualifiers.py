"""A word that changes a claim, which a small model overlooks: "adjusted" for "reported", "unanimously"."""

import re
from collections.abc import Iterator, Sequence

from notebound.documents.text.quantities import quantities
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
    rf"(?<!as )adjusted|non-GAAP|underlying|pro forma|core(?= {_MEASURE})"
    r" / as reported|(?<!non-)GAAP|unadjusted"
    rf"|(?:^|(?<=, )|(?<=its )|(?<=the ))reported(?= (?:\w+ )?{_MEASURE})",
    r"gross / net(?! (?:sales|revenues?))",
    r"basic / diluted",
    r"pre-?tax|before tax(?:es)? / after[- ]tax(?:es)?|post-tax",
    r"domestic / international",
    r"full[- ]time / part[- ]time",
    r"(?:business|working) days? / calendar days?",
    r"mean|average / median",
    r"minimum / maximum",
    r"with cause|for cause / without cause",
    r"imports? / exports?",
)
_OPPOSED = [[re.compile(rf"(?i)\b(?:{side})\b") for side in pair.split(" / ")] for pair in _SIDES]
_UNDONE = re.compile(r"(?i)\b(?:non-?|un(?!der)|ir(?=re)|in(?=eligib|volunt|valid))([a-z]{4,})\b")
_DESCRIBES = re.compile(r"(?:ed|ble|ive|al|ary|ing|paid|valid)(?:ly)?$")
_RATE = re.compile(
    r"(?i),? (?:[a-z]+ ){0,3}?(?P<rate>(?:per|an?|each|every) "
    r"(?P<each>hour|day|week|month|quarter|year|annum)"
    r"|(?P<ly>hour|dai|week|month|quarter|year|annual)ly)\b(?! (?:earlier|ago|before|later|after))"
)
_DENIAL = re.compile(r"(?i)\b(?:no|not|cannot|never|without|neither|nor)\b|n['’]t\b")
_SAME_RATE = {"annum": "year", "annual": "year", "dai": "day"}


class Qualifiers:
    name = "qualifiers"

    async def doubts(self, claims: Sequence[Claim]) -> list[Unverified]:
        return [doubt for claim in claims for doubt in (*turned_words(claim), *added_words(claim))]


def turned_words(claim: Claim) -> Iterator[Unverified]:
    """Each doubt names the word that the source has instead."""
    if claim.quotes:
        yield from (*_other_sides(claim), *_undone_words(claim), *_other_rates(claim))


def _undone_words(claim: Claim) -> Iterator[Unverified]:
    """Such as "paid" for "unpaid". A "not" on either side may make them agree."""
    said = statement(claim.words)
    quoted = " ".join(word for quote in claim.quotes for word in quote.sentences.split())
    for ours, theirs in ((said, quoted), (quoted, said)):
        for undone in (found for found in _UNDONE.finditer(ours) if _DESCRIBES.search(found[1])):
            plain = re.compile(rf"(?i)(?<![\w-]){undone[1]}\b")
            is_one_way = not (plain.search(ours) or undone[1].lower() in _UNDONE.findall(theirs.lower()))
            if is_one_way and (found := plain.search(theirs)) and not _is_denied(found, undone):
                own, other = (undone, found) if ours is said else (found, undone)
                yield claim.doubt(f'the source has "{other[0]}"', own[0])


def _is_denied(*words: re.Match[str]) -> bool:
    return any(_DENIAL.search(word.string, max(word.start() - 60, 0), word.start()) for word in words)


def _other_rates(claim: Claim) -> Iterator[Unverified]:
    """Such as "$6,000 a week" for "$6,000 per month"."""
    quoted = " ".join(word for quote in claim.quotes for word in quote.sentences.split())
    for figure in quantities(claim.words):
        if ours := _RATE.match(claim.words, figure.end):
            same = [_RATE.match(quoted, q.end) for q in quantities(quoted) if q.values == figure.values]
            if same and same[0] and all(theirs and _period(theirs) != _period(ours) for theirs in same):
                yield claim.doubt(f'the source has "{same[0]["rate"]}"', ours["rate"])


def _period(rate: re.Match[str]) -> str:
    word = (rate["each"] or rate["ly"]).lower()
    return _SAME_RATE.get(word, word)


def _other_sides(claim: Claim) -> Iterator[Unverified]:
    """A quote's own words decide. Only where they take no side do its column and its heading."""
    said = statement(claim.words)
    for sides in _OPPOSED:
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
