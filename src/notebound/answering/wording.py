"""A question as people type it, and its words with their places."""

import re
from itertools import groupby

from msgspec import Struct

from notebound.answering.cues import cues
from notebound.documents.text.terms import analyse, stop_terms

LONGEST = 2000
"""Characters of a question that are read."""

_WORD = re.compile(r"\w+(?:[-&.]\w+)*")
_POLITE = r"(?:(?:can|could|would|will) you |please |kindly )*"
_REQUEST = re.compile(
    rf"""(?:^{_POLITE}(?:find(?![ ]out)|check|look[ ]up|work[ ]out|determine|identify|give[ ]me)
        | (?:^|[,;]?[ ](?:(?:and|so|but)[ ])?)
          (?: {_POLITE}(?:find[ ]out|tell[ ]me|remind[ ]me|let[ ]me[ ]know)
            | (?:I|we)(?:[ ]would[ ]like|['’]d[ ]like|[ ]want|[ ]need)[ ]to[ ](?:know|find[ ]out)
            | I[ ](?:wonder|was[ ]wondering) | do[ ]you[ ]know
          )
        )[:,]?[ ](?:about[ ])?""".replace(_POLITE, _POLITE.replace(" ", "[ ]")),
    re.IGNORECASE | re.VERBOSE,
)
_COURTESY = re.compile(r"^(?:hi|hello|hey)[,!] |,? \b(?:please|thanks|thank you)(?=\W*$)", re.IGNORECASE)
_PLURAL = {"is": "are", "was": "were", "does": "do", "has": "have"}
_QUARTER = re.compile(r"(?i)(?<![a-z])Q([1-4])\b|\b(first|second|third|fourth)[ -]quarter")
_SHORT_YEAR = re.compile(r"\bFY ?['’]?(\d\d)\b", re.IGNORECASE)
_YEAR = re.compile(r"(?<![\d$€£.,])(?:19|20)\d\d(?![\d%]|[.,]\d)")


class Word(Struct, frozen=True):
    text: str
    start: int
    end: int
    terms: tuple[str, ...]
    language: str

    @property
    def is_small(self) -> bool:
        return stop_terms(self.language).issuperset(self.terms)

    def is_a(self, *roles: str) -> bool:
        """Whether `cues.toml` lists it in one of these roles."""
        return any(self.terms in cues(self.language, role) for role in roles)


def words_of(text: str, language: str) -> list[Word]:
    found = (Word(m[0], *m.span(), tuple(analyse(m[0], language)), language) for m in _WORD.finditer(text))
    return [word for word in found if word.terms]


def joined(words: list[Word]) -> Word:
    """Neighbouring words as one, for a name that has several."""
    terms = tuple(term for word in words for term in word.terms)
    return Word(
        " ".join(word.text for word in words), words[0].start, words[-1].end, terms, words[0].language
    )


def plainly(text: str) -> str:
    """Without courtesy: "Could you find out when it ends, please." is "when it ends?"."""
    text = " ".join(text[:LONGEST].split())
    text = _COURTESY.sub("", text) or text
    if (request := _REQUEST.search(text)) and (asked := text[request.end() :].rstrip(".?! ")):
        background = text[: request.start()].rstrip(".")
        return f"{background}. {asked}?" if background else f"{asked}?"
    return text


def years_in(text: str) -> list[str]:
    """In order, with "FY16" as 2016."""
    return list(
        dict.fromkeys(_YEAR.findall(_SHORT_YEAR.sub(r" 20\1", text.replace("_", " ").replace(". ", " "))))
    )


def quarters_in(text: str) -> set[int]:
    found = _QUARTER.findall(text.replace("_", " "))
    return {
        int(n) if n else ["first", "second", "third", "fourth"].index(word.lower()) + 1 for n, word in found
    }


def without(text: str, spans: list[tuple[int, int]], language: str) -> str:
    """The text with these stretches cut out. "Did Acme pay?" stays a sentence, as "Did they pay?"."""
    words = words_of(text, language)
    kept: list[str] = []
    position = 0
    for is_cut, group in groupby(enumerate(words), lambda at: any(a <= at[1].start < b for a, b in spans)):
        indexes = [index for index, _ in group]
        if not is_cut:
            continue
        first, last = words[indexes[0]], words[indexes[-1]]
        before = words[indexes[0] - 1] if indexes[0] else None
        after = words[indexes[-1] + 1] if last is not words[-1] else None
        start, filler = first.start, ""
        if before and last.text == "s":
            filler = "the"
        elif before and after and before.is_a("auxiliaries") and not first.is_a("prepositions"):
            start, filler = (
                max(before.start, position),
                f"{_PLURAL.get(before.text.lower(), before.text)} they",
            )
        elif (
            before and (before.is_a("prepositions") or before.text == "of") and (not after or after.is_small)
        ):
            start = max(before.start, position)
        elif (
            before
            and not before.is_small
            and not first.is_a("prepositions")
            and (not after or after.is_small)
        ):
            filler = "them" * (first.text != "according")
        kept += [text[position:start], filler]
        position = last.end + text.startswith("al.", last.start)
    closed = " ".join("".join([*kept, text[position:]]).split())
    return re.sub(r",? (?=[,.?](?!\w))", "", closed).lstrip(",:; ")
