"""A statement in its source's own terms, and the statements that differ from it in one thing.

A model of entailment often cries contradiction at a passage on another matter. But if a passage entails the
statement once one figure, word or party is changed, it is on this very matter, and that change is the reason.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from notebound.documents.text.periods import find_dates, find_years
from notebound.documents.text.quantities import WORDS
from notebound.evidence.checks.claims import Claim
from notebound.evidence.checks.parties import other_duties
from notebound.evidence.checks.qualifiers import turned_words
from notebound.evidence.checks.wording import content
from notebound.evidence.values import Unverified

_WORD = r"[a-z]{0,2}[A-Z][\w&’'-]*\w"
_NAME = re.compile(rf"\b{_WORD}(?: (?:of |& )?{_WORD})*(?:(?<=Corp)\.|(?<=Inc)\.|(?<=Ltd)\.)?")
_POSSESSIVE = re.compile(r"['’]s$")
DEFINED = re.compile(r"\((?:[a-z ,]{0,40}?)[\"“](?:the )?([a-z]?-?[A-Z][\w'’ -]{1,30}?)[\"”]")
_DESCRIBED = re.compile(
    r"(?:[,. ]*[A-Z][A-Za-z.'’]*){0,4}[,. ]*(?:(?:an?|with|having|whose|located) (?:(?! and [A-Z])[^()])*)?"
)
"""What may stand between a party's name and its term: "Holdings, Inc., a Delaware corporation"."""
_FARTHEST_DEFINITION = 260
_OFTEN = 4
_NO_ROLE = re.compile(r"(?i)agreement|date|term|lease|contract|parties|party$")
_OPPOSITES = (
    "rose fell", "rise fall", "grew shrank", "increased decreased", "increase decrease",
    "higher lower", "more less", "widened narrowed", "improved worsened", "raised cut", "above below",
    "before after", "better worse", "longer shorter", "faster slower", "declined increased", "dropped rose",
    "reduced increased", "fewer more", "larger smaller", "up down", "approved rejected", "includes excludes",
)  # fmt: skip
_OPPOSITE = {a: b for pair in reversed(_OPPOSITES) for a, b in (pair.split(), pair.split()[::-1])}
_DUTY = re.compile(r"\b(?:must|shall|ha(?:s|ve|d) to|(?:is|are) (?:required|obliged|obligated) to)\b(?! not)")
_DISCRETION = re.compile(r"\b(?:may(?! not)|option\w*|discretion|encouraged|recommended|voluntary)\b")
_BOTH = re.compile(r"(?i)\b(?:part(?:y|ies)|each|both|we|us|you|paid|pay\w*|entitled|receiv\w+)\b")
"""Words by which a clause speaks of the other party too."""
_ABBREVIATION = re.compile(r" \(([A-Za-z][A-Z\d]{1,5})s?\)")
_ONE = re.compile(
    r"\b(?:(?<=for )|(?<=within )|(?<=after )|(?<=lasts )|(?<=least )|(?<=up to ))an? "
    r"(?=(?:hour|day|week|month|year)\b(?! (?:earlier|ago|before)|-))"
    r"|\ban? (?=(?:day|week|month|year)['’]s (?:\w+ )?(?:notice|warning))"
)
_WHOLES = {"third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_FEW = "one|two|three|four|five|six|seven|eight|nine|ten"
_SHARE = re.compile(
    rf"\b(?P<part>(?i:{_FEW}|a))(?: (?:in|out of) (?P<whole>{_FEW})\b"
    rf"|[- ](?P<nth>{'|'.join(_WHOLES)})s?(?= of (?!a )))"
)
_HEDGED = re.compile(r"(?i)\b(?:about|around|roughly|some|nearly|almost|than|over|under|least) $")
_SOURCE_HAS = re.compile(r'the source has "(.+)"')


class Change(NamedTuple):
    words: str
    """The statement, so changed."""
    reason: str


def in_terms_of(words: str, document: str, passage: str | None = None) -> str:
    """An agreement gives "Acme Ltd" its name once, and calls it "the Tenant" from then on.

    A name stays if the passage uses it, and not its term.
    """

    def term(found: re.Match[str]) -> str:
        name = _POSSESSIVE.sub("", found[0])
        is_a_word = not found.start() and " " not in name and f" {name.lower()} " in document
        role = "" if is_a_word or not content(name) else _role_of(name, document)
        if not role or role in name or (passage is not None and name in passage and role not in passage):
            return found[0]
        has_its_article = words[: found.start()].lower().endswith("the ")
        return f"{'the ' * (role.istitle() and not has_its_article)}{role}{found[0][len(name) :]}"

    return _NAME.sub(term, words)


def with_lengths_as_figures(words: str) -> str:
    """In "a month's notice" it is one month, which code can compare with 30 days."""
    return _ONE.sub("one ", words)


def with_shares_as_percents(words: str, passage: str) -> str:
    """Where the passage gives percentages, "nine in ten" and "two thirds of" are put as one."""

    def percent(share: re.Match[str]) -> str:
        part, whole = WORDS.get(share["part"].lower(), 1), _WHOLES.get(share["nth"]) or WORDS[share["whole"]]
        if part >= whole or share[0].lower() in passage.lower():
            return share[0]
        hedge = "" if _HEDGED.search(words, 0, share.start()) else "about "
        return f"{hedge}{round(100 * part / whole)}%{' of' * bool(share['whole'])}"

    return _SHARE.sub(percent, words) if re.search(r"\d ?(?:%|per ?cent)", passage) else words


def abbreviated(words: str, document: str) -> dict[str, str]:
    """The abbreviations that a document defines for things that the words name, with what each stands for."""
    said = content(words)
    defined = _abbreviations(document).items()
    return {
        short: long
        for short, long in defined
        if short not in words
        and content(long.split()[-1]) & said
        and 2 * len(content(long) & said) >= len(content(long))
    }


def spelt_out(passage: str, words: str, document: str) -> str:
    """A paper says "DKA" where a draft says "ketoacidosis"."""
    for short, long in abbreviated(words, document).items():
        passage = re.sub(rf"(?<!\()\b{short}s?\b", long, passage)
    return passage


def other_party(claim: Claim) -> Iterator[Unverified]:
    """A clause about one party to an agreement bears out nothing about the other alone."""
    (quoted,) = claim.quotes
    document = quoted.document
    roles = {_role_of(party.partition(",")[0], document.text) for party in document.parties} - {""}
    ours, theirs = (
        {role for role in roles if re.search(rf"(?i)\b{re.escape(role)}\b", text)}
        for text in (claim.words, quoted.sentences)
    )
    if ours and theirs and ours.isdisjoint(theirs) and not _BOTH.search(quoted.sentences):
        yield claim.doubt(f'the source has "{min(theirs)}"', min(ours))


def changes(claim: Claim, passage: str) -> Iterator[Change]:
    """Those that the passage's words give cause to try. Figures are changed elsewhere."""
    words = claim.words
    for doubt in turned_words(claim):
        yield Change(
            words.replace(doubt.text, _theirs(doubt), 1), differing(doubt.text, f'"{_theirs(doubt)}"')
        )
    if (duty := _DUTY.search(words)) and (leave := _DISCRETION.search(passage)) and not _DUTY.search(passage):
        yield Change(_DUTY.sub("may", words, 1), f'The draft says "{duty[0]}"; the source says "{leave[0]}".')
    for doubt in other_duties(claim):
        for one, other in combinations(_parties(words, passage), 2):
            pieces = re.split(rf"\b({one}|{other})\b", words)
            swapped = "".join({one: other, other: one}.get(piece, piece) for piece in pieces)
            yield Change(swapped, differing(doubt.text, f'"{_theirs(doubt)}"'))
    for doubt in other_party(claim):
        other = _theirs(doubt).join(re.split(rf"(?i)\b{re.escape(doubt.text)}\b", words))
        yield Change(other, differing(doubt.text, f'"{_theirs(doubt)}"'))
    for word in re.finditer(
        r"\b(?:(?<!make )(?<!made )(?<!makes )(?:up|down)(?= [$€£\d])|(?!up\b|down\b|fell due)[a-z]+)\b",
        words,
    ):
        if opposite := _OPPOSITE.get(word[0]):
            turned = words[: word.start()] + opposite + words[word.end() :]
            yield Change(turned, f'The draft says "{word[0]}"; the source says the opposite.')
            break


def with_other_dates(words: str, doubted: str, passage: str) -> Iterator[Change]:
    spans = [(d.start, d.end) for d in (find_dates(passage) if find_dates(doubted) else find_years(passage))]
    for theirs in dict.fromkeys(passage[start:end] for start, end in spans):
        yield Change(words.replace(doubted, theirs, 1), differing(doubted, theirs))


def differing(ours: str, theirs: str) -> str:
    ours = ours if any(map(str.isdigit, ours)) else f'"{ours}"'
    return f"The draft says {ours}; the source says {' '.join(theirs.split())}."


def _theirs(doubt: Unverified) -> str:
    found = _SOURCE_HAS.match(doubt.reason)
    return found[1] if found else ""


def _parties(words: str, passage: str) -> list[str]:
    """The words of the statement that the passage uses as names."""
    named = set(re.findall(r"(?<=[a-z,] )[A-Z]\w+|\b\w+-\w+\b(?=['’]s| (?:shall|may|will|agrees))", passage))
    return [word for word in dict.fromkeys(re.findall(r"[\w-]+", words)) if word in named][:3]


@lru_cache(maxsize=16)
def _abbreviations(document: str) -> dict[str, str]:
    """The fewest words before the bracket that start with its first letter and hold the rest in order."""
    found: dict[str, str] = {}
    for short in _ABBREVIATION.finditer(document):
        letters = short[1].lower()
        before = re.findall(r"[\w-]+", document[max(short.start() - 100, 0) : short.start()])
        for count in range(1, min(len(letters) + 2, len(before)) + 1):
            long = " ".join(before[-count:])
            if re.match(".*".join(letters), long.lower()):
                found.setdefault(short[1], long)
                break
    return found


@lru_cache(maxsize=256)
def _role_of(name: str, document: str) -> str:
    """The term that is defined for a party of this name, and then used throughout.

    A name that two parties share, as a parent and its fund do, has none.
    """
    roles, first = set[str](), 0
    pattern = r"\s+(?:[A-Z]\.\s+)?".join(map(re.escape, name.rstrip(".").split()))
    for found in re.finditer(
        rf"(?<![\w-])(?<!\ba\s)(?<!\ban\s)(?<!of\s)(?i:{pattern})\b(?! of [A-Z])", document
    ):
        after = " ".join(document[found.end() : found.end() + _FARTHEST_DEFINITION].split())
        defined = DEFINED.search(after)
        if defined and _DESCRIBED.fullmatch(after, 0, defined.start()) and not _NO_ROLE.search(defined[1]):
            roles |= {defined[1]} if document.count(defined[1]) >= _OFTEN else set()
            first = first or found.start() + 1
        if first and found.start() > first + 2 * _FARTHEST_DEFINITION:
            break
    return roles.pop() if len(roles) == 1 else ""
