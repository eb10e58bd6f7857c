"""Other words for a question's: from the glossary, the documents' own definitions, and slips of typing."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from string import ascii_lowercase

from msgspec import Struct

from notebound.answering.understand.days import respelt_days
from notebound.answering.understand.wording import Word, joined, words_of
from notebound.base.config import home
from notebound.documents.library import Library, Unreadable
from notebound.documents.readers.encoding import decode
from notebound.documents.text.terms import analyse
from notebound.errors import UsageError

SAME = 1.0
LIKE = 0.7

_GLOSSARY = "glossary.txt"
_LONGEST_PHRASE = 5
_MOST_WORDS = 60
_MOST_ENTRIES = 100
_SHORTEST_TYPO = 5
_LONG_WORD = 9
_DEFINED = re.compile(r"\((?:the |or )?[\"“]?([A-Z][A-Za-z0-9&]{0,5}[A-Z0-9])s?[\"”]?\)")
_NUMBERED = re.compile(r"^\s*+\d++[.)]\s")
_MEANS = re.compile(r":\s|：|\s[-–—]\s|\s\((?=[^()]*+\)\s*+$)")
_BETWEEN = re.compile(r"[,;\t|，、=>]|\s/\s")
_RTF = "{\\rtf"

Phrase = tuple[str, ...]
_Glossary = dict[Phrase, dict[str, float]]


class StandIn(Struct, frozen=True):
    """`text` may stand for `word`, which can be a phrase. `likeness` is at most 1."""

    word: Word
    text: str
    likeness: float

    @property
    def terms(self) -> Phrase:
        return tuple(analyse(self.text, self.word.language))


def find_stand_ins(library: Library, text: str, language: str, defining: Iterable[str] = ()) -> list[StandIn]:
    """Only those whose words the folder has. `defining` are texts that may define abbreviations."""
    words = words_of(text, language)[:_MOST_WORDS]
    lines = [*_own_lines(), *_definitions(defining)]
    glossaries = [_parsed(lines, language), _shipped() if language == "english" else {}]
    phrases = (
        joined(words[i : i + n])
        for i in range(len(words))
        for n in range(1, min(_LONGEST_PHRASE, len(words) - i) + 1)
    )
    found = [
        StandIn(phrase, other, likeness)
        for phrase in phrases
        if not phrase.is_small or phrase.text.isupper() or len(phrase.terms) > 1
        for glossary in glossaries
        for other, likeness in glossary.get(phrase.terms, {}).items()
    ]
    # An agreement says when it starts and ends by speaking of its term.
    lasting = (word for word, verb in pairwise(words) if word.is_a("agreements") and verb.is_a("lasting"))
    found += (StandIn(word, "term", LIKE) for word in lasting)
    found += (StandIn(day, other, SAME) for day, other in respelt_days(text, language))
    explained = {each.word for each in found}
    found += (fix for word in words if word not in explained and (fix := _corrected(library, word)))
    return [
        each for each in found if each.terms != each.word.terms and all(map(library.frequency, each.terms))
    ]


def spellings(word: Word) -> list[Word]:
    """The word, and what it stands for if it is an abbreviation."""
    same = (text for text, likeness in _shipped().get(word.terms, {}).items() if likeness == SAME)
    return [word, *(joined(words_of(text, word.language)) for text in same)]


def _own_lines() -> list[str]:
    """With the signs that people type in place of "=", ">" and ","."""
    path = home.settings_folder() / _GLOSSARY
    try:
        text = decode(path.read_bytes()) if path.is_file() else ""
    except Unreadable:
        text = _RTF
    if text.startswith(_RTF):
        raise UsageError(f"{path} is not plain text. Save it as that, or delete it.")
    lines = (_NUMBERED.sub("", line.partition("#")[0]).replace("→", ">") for line in text.splitlines())
    return [line if re.search("[=>]", line) else _MEANS.sub("=", line, count=1) for line in lines]


@cache
def _shipped() -> _Glossary:
    return _parsed(Path(__file__).with_name(_GLOSSARY).read_text("utf-8").splitlines(), "english")


def _parsed(lines: Iterable[str], language: str) -> _Glossary:
    glossary: _Glossary = {}
    for line in lines:
        sides = [_entries(side) for side in re.split("[=>]", line.partition("#")[0], maxsplit=1)]
        entries = [entry for side in sides for entry in side]
        for entry in sides[0] if ">" in line else entries:
            others = glossary.setdefault(tuple(analyse(entry, language)), {})
            for other in sides[-1] if ">" in line else entries:
                is_spelt_out = "=" in line and (entry in sides[0]) != (other in sides[0])
                others[other] = max(others.get(other, 0), SAME if is_spelt_out else LIKE)
    return glossary


def _entries(side: str) -> list[str]:
    entries = (entry.strip() for entry in _BETWEEN.split(side))
    return list(dict.fromkeys(filter(None, entries)))[:_MOST_ENTRIES]


def _definitions(texts: Iterable[str]) -> Iterator[str]:
    """A line of the glossary for each "type 1 diabetes (T1D)": words whose first letters spell it."""
    for text in texts:
        for found in _DEFINED.finditer(text):
            letters = [sign for sign in found[1].lower() if sign.isalnum()]
            before = re.findall(r"\w+", text[max(0, found.start() - 120) : found.start()])
            for count in range(len(letters), min(len(letters) + 2, len(before)) + 1):
                initials = iter(word[0].lower() for word in before[-count:])
                if before[-count][0].lower() == letters[0] and all(letter in initials for letter in letters):
                    yield f"{found[1]} = {' '.join(before[-count:])}"
                    break


def _corrected(library: Library, word: Word) -> StandIn | None:
    """For a word that no document has. A short word one letter off is too often another word."""
    typed = word.text
    if len(typed) < _SHORTEST_TYPO or not (typed.isascii() and typed.isalpha() and typed.islower()):
        return None
    if len(typed) > 4 * _LONG_WORD or library.frequency(word.terms[0]):
        return None
    cuts = [(typed[:index], typed[index:]) for index in range(1, len(typed))]
    slips = {head + tail[1] + tail[0] + tail[2:] for head, tail in cuts if tail[1:]}
    slips |= {head + tail[1:] if head[-1] == tail[0] else head + tail[0] + tail for head, tail in cuts}
    if len(typed) >= _LONG_WORD:
        slips |= {
            head + new + tail[skip:]
            for head, tail in cuts[:-1]
            for new in ("", *ascii_lowercase)
            for skip in (0, 1)
        }
    uses = {slip: library.frequency(analyse(slip, word.language)[0]) for slip in sorted(slips)}
    best = max(uses, key=lambda slip: uses[slip])
    return StandIn(word, best, SAME) if uses[best] else None
