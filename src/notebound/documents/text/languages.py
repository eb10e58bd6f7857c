"""Tells which language a text is in, from its script and its commonest words."""

import re
from functools import cache
from pathlib import Path

from notebound.documents.text.words import split_words

DEFAULT = "english"

_SAMPLE_CHARS = 400
_SCRIPTS = {
    "japanese": "\u3040-\u30ff",
    "chinese": "\u3400-\u9fff",
    "korean": "\uac00-\ud7af",
    "thai": "\u0e00-\u0e7f",
    "russian": "\u0400-\u04ff",
    "greek": "\u0370-\u03ff",
    "arabic": "\u0600-\u06ff",
    "tamil": "\u0b80-\u0bff",
}


def detect_language(text: str) -> str:
    """A name such as "german". Text that gives no sign, such as a table of numbers, counts as English."""
    sample = _sample(text)
    return (not sample.isascii() and _by_script(sample)) or _by_common_words(sample)


@cache
def common_words() -> dict[str, frozenset[str]]:
    """Each language's articles, prepositions, pronouns and the like, folded as `split_words` folds them."""
    lines = Path(__file__).with_name("common_words.txt").read_text(encoding="utf-8").splitlines()
    words: dict[str, frozenset[str]] = {}
    for line in lines:
        language, _, listed = line.partition(":")
        words[language] = words.get(language, frozenset()).union(split_words(listed))
    return words


def _sample(text: str) -> str:
    """Three places, since many documents open with a licence, a cover or a table of contents."""
    if len(text) <= 3 * _SAMPLE_CHARS:
        return text
    starts = (len(text) * quarter // 4 for quarter in (1, 2, 3))
    return " ".join(text[start : start + _SAMPLE_CHARS] for start in starts)


def _by_script(sample: str) -> str | None:
    if not re.search("[\u0370-\u1fff\u3040-\ud7af]", sample):
        return None
    counts = {
        language: sum(map(len, re.findall(f"[{letters}]+", sample))) for language, letters in _SCRIPTS.items()
    }
    if counts["japanese"] * 10 > counts["chinese"]:
        counts["japanese"] += counts.pop("chinese")
    language = max(counts, key=counts.__getitem__)
    latin = sum(map(len, re.findall("[A-Za-z]+", sample)))
    # The bar is low because a wrong guess costs little: these languages stem their Latin words as English.
    return language if counts[language] * 4 > latin else None


def _by_common_words(sample: str) -> str:
    words = split_words(sample)
    present = _telling_words().intersection(words)
    english = present & common_words()[DEFAULT]
    # A word that English has too, such as "in" or "was", speaks for neither.
    others = present - english
    votes = {language: len(others & common) for language, common in common_words().items()}
    language = max(votes, key=votes.__getitem__)
    # A name such as "Juan de la Cruz" must not be enough, except in a line that is little else.
    needed = max(2 if len(words) <= 12 else 3 + len(words) // 80, 2 * len(english - common_words()[language]))
    return language if votes[language] >= needed else DEFAULT


@cache
def _telling_words() -> frozenset[str]:
    """Single letters are left out: they are as often initials, units or variables."""
    return frozenset(word for words in common_words().values() for word in words if len(word) > 1)
