"""Tells which language a text is in, from its script and its commonest words."""

import re
from collections import Counter
from functools import cache
from importlib.resources import files

from notebound.library.words import split_words

DEFAULT = "english"

_SAMPLE_CHARS = 600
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
_WORDS_OF_EVIDENCE = 2


def detect_language(text: str) -> str:
    """A name such as "german". Text that gives no sign, such as a table of numbers, counts as English."""
    sample = _sample(text)
    return (not sample.isascii() and _by_script(sample)) or _by_common_words(sample)


@cache
def common_words() -> dict[str, frozenset[str]]:
    """Each language's articles, prepositions, pronouns and the like, folded as `split_words` folds them."""
    lines = files("notebound.library").joinpath("common_words.txt").read_text(encoding="utf-8").splitlines()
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
    # Single letters are left out: they are as often initials, units or variables.
    present = {word for word in set(split_words(sample)) if len(word) > 1}
    votes = Counter({language: len(present & words) for language, words in common_words().items()})
    ((language, count),) = votes.most_common(1)
    needed = _WORDS_OF_EVIDENCE + len(present) // 50
    return language if count >= needed and count > votes[DEFAULT] else DEFAULT
