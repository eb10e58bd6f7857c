"""A question as people type it, and its words with their places."""

import re
from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct

from notebound.answering.understand.cues import cues
from notebound.documents.text.languages import DEFAULT, common_words, detect_language
from notebound.documents.text.terms import analyse, stop_terms
from notebound.documents.text.words import split_words

LONGEST = 2000
"""Characters of a question that are read."""

_WORD = re.compile(r"\w+(?:[-&.]\w+)*")
_POLITE = r"(?:(?:can|could|would|will) you |please |kindly )*"
_REQUEST = re.compile(
    rf"""(?:^{_POLITE}(?:find(?![ ]out)|check|look[ ]up|work[ ]out|determine|identify|give[ ]me)
        | (?:^|[,;]?[ ](?:(?:and|so|but)[ ])?)
          (?: {_POLITE}(?:find[ ]out|tell[ ]me|remind[ ]me|let[ ]me[ ]know)
            | (?:I|we)(?:[ ]would[ ]like|[ ]want|[ ]need)[ ]to[ ](?:know|find[ ]out)
            | I[ ](?:wonder|was[ ]wondering) | do[ ]you[ ]know
          )
        )[:,]?[ ](?:about[ ])?""".replace(_POLITE, _POLITE.replace(" ", "[ ]")),
    re.IGNORECASE | re.VERBOSE,
)
_COURTESY = re.compile(r"^(?:hi|hello|hey)[,!] |,? \b(?:please|thanks|thank you)(?=\W*$)", re.IGNORECASE)
_IN_FULL = {"can't": "can not", "won't": "will not", "shan't": "shall not", "n't": " not"}
_IN_FULL |= {"'ll": " will", "'ve": " have", "'re": " are", "'m": " am", "'d": " would"}
_CONTRACTED = re.compile(r"(?i)(?:\b(?:ca|wo|sha))?n['’]t\b|(?<=[a-z])['’](?:ll|ve|re|m|d)\b", re.ASCII)
_PLURAL = {"is": "are", "was": "were", "does": "do", "has": "have"}
_NUMBERED = re.compile(r"^(?:Q(?:uestion)? ?)?\(?\d{1,3}[.):] |^[-*•] |^Q: ")
_FISCAL = re.compile(r"(?i)\bFY ?['’]?(?:20)?(\d\d)(?=Q|\b)")
ASKING = ("time", "number", "person", "place", "reason", "which")
"""The roles in `cues.toml` of the words that ask."""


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
    """Without courtesy: "Could you find out when it ends, please." is "when it ends?". FY16 is 2016."""
    text = " ".join(text[:LONGEST].split())
    text = " ".join(_FISCAL.sub(r"20\1 ", _NUMBERED.sub("", text)).split()).replace(" ?", "?")
    text = _COURTESY.sub("", text) or text
    text = _CONTRACTED.sub(lambda found: _IN_FULL[found[0].lower().replace("’", "'")], text)
    if (request := _REQUEST.search(text)) and (asked := text[request.end() :].rstrip(".?! ")):
        background = text[: request.start()].rstrip(".")
        return f"{background}. {asked}?" if background else f"{asked}?"
    return text


def fiscal_years(text: str) -> frozenset[int]:
    return frozenset(2000 + int(year) for year in _FISCAL.findall(text))


def language_of(text: str, spoken: list[str]) -> str:
    """Most questions are too short to show their language, so the folder's own come first."""
    detected = detect_language(text)
    if detected != DEFAULT and not text.isascii() and detected not in common_words():
        return detected
    words = set(split_words(text))
    return max([*spoken, detected], key=lambda language: len(words & common_words().get(language, set())))


def without(text: str, spans: Sequence[tuple[int, int]], language: str) -> str:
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
            filler = "the" * (before.text.lower() != "the")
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
    closed = re.sub(
        r"(?: (?:,|and|or|vs\.?))+(?= ?[?.]|$)|(?<=they)(?: ?(?:,|and|or)(?: them)?)+", "", closed
    )
    return re.sub(r",? (?=[,.?](?!\w))", "", closed).lstrip(",:; ")
