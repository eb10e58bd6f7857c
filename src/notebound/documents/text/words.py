"""Splits text into words, with case, accents and Unicode forms folded away."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from operator import add

UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese, Khmer
    "\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U000323af"  # Chinese, Japanese, Korean
)
"""The ranges of scripts that put no space between words, or none before a word's particles."""

_ASCII = bytes(
    byte if byte >= 0x80 else ord(chr(byte).lower()) if chr(byte).isalnum() else ord(" ")
    for byte in range(256)
)
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u064b-\u065f\u0670\ufe00-\ufe0f]")
_SPELLINGS = {
    "ı": "i", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "þ": "th",
    "й": "й",  # a letter of its own, on which the Russian stemmer depends
    "ـ": "",  # only stretches an Arabic word
}  # fmt: skip


class CharacterTable(dict[int, str]):
    """A table for `str.translate` that works out each character when it is first met."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self._rule = rule

    def __missing__(self, code: int) -> str:
        self[code] = replacement = self._rule(chr(code))
        return replacement


def split_chunks(text: str) -> list[bytes]:
    """The quick first cut, at ASCII spaces and punctuation. A chunk that is all ASCII is a word."""
    return _without_colours(text).encode(errors="replace").translate(_ASCII).split()


def split_words(text: str) -> list[str]:
    """The words in order. Unspaced scripts give each character and each pair: 北, 北京, 京."""
    text = _without_colours(text)
    if text.isascii():
        return text.encode().translate(_ASCII).decode().split()
    folded = unicodedata.normalize("NFKC", text).translate(_FOLDED)
    words: list[str] = []
    for index, piece in enumerate(_unspaced_run().split(folded)):
        words += _characters_and_pairs(piece) if index % 2 else piece.split()
    return words


def squeezed(text: str) -> str:
    """What stays the same however a title or a name is spaced, accented, capitalised and punctuated."""
    return "".join(unicodedata.normalize("NFKC", text).translate(_FOLDED).split())


def _without_colours(text: str) -> str:
    """In a saved log, a terminal's colour code would otherwise stick to the next word."""
    return re.sub(r"\x1b\[[0-9;]*m", "", text) if "\x1b" in text else text


def is_unspaced(character: str) -> bool:
    return _unspaced_run().match(character) is not None


@cache
def _unspaced_run() -> re.Pattern[str]:
    return re.compile(f"([{UNSPACED}]+)")


def _characters_and_pairs(run: str) -> list[str]:
    """Interleaved, so that the words of any part of a run are a phrase within the words of the whole."""
    characters = run if run.isalpha() else _with_their_marks(run)
    words = [""] * (2 * len(characters) - 1)
    words[::2] = characters
    words[1::2] = map(add, characters, characters[1:])
    return words


def _with_their_marks(run: str) -> list[str]:
    characters: list[str] = []
    for character in run:
        if characters and unicodedata.category(character)[0] == "M":
            characters[-1] += character
        else:
            characters.append(character)
    return characters


def _fold(character: str) -> str:
    category = unicodedata.category(character)
    if character in _SPELLINGS:
        return _SPELLINGS[character]
    if category == "Cf":
        return " " if character == "\u200b" else ""
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category[0] not in "LMN":
        return " "
    return unicodedata.normalize("NFC", _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", character)))


_FOLDED = CharacterTable(lambda character: "".join(map(_fold, character.casefold())))
