"""Knows the text of a font that names the wrong letters: "Wkh uhqw" or "7KH UHQW" for "The rent"."""

import re
from collections.abc import Iterator
from functools import cache

from notebound.documents.text.languages import common_words

_WORD = re.compile(r"[A-Za-zÀ-ÿ][A-Za-zÀ-ÿ\\\[\]]{3,}+")
_NO_WORD = re.compile(
    r"(?i:[b-df-hj-np-tvxz]{6}|^[b-df-hj-np-tvwxz]+$|q[b-df-hj-np-tv-z]|[jqxz]{3}|[jx][b-dfghjkqvwxz]{2})"
    r"|^[À-ÿ]+$|[A-Z][\\\[\]][A-Z]"
)
_SIGNS = re.compile(r"[!#$%&*+<=>@^]{2}[^\s]{0,20}[!#$%&*+<=>@^]")
_SAMPLE = 1500
_WORDS_OF_A_PAGE, _WORDS_OF_A_LINE = 12, 4


def is_gibberish(page: str) -> bool:
    return _is_unspellable(page[:_SAMPLE], _WORDS_OF_A_PAGE, 0.3)


def gibberish_lines(text: str) -> Iterator[tuple[int, int]]:
    """One font of a page may be wrong and the others right."""
    for line in re.finditer(r".{20,}", text):
        if _is_unspellable(line[0][:_SAMPLE], _WORDS_OF_A_LINE, 0.45):
            yield line.span()


def _is_unspellable(text: str, least: int, share: float) -> bool:
    """By the share of words that no language could spell. Its small words show that a text is one."""
    tokens = text.lower().split()
    if len(tokens) < least or 12 * sum(map(_small_words().__contains__, tokens)) >= len(tokens):
        return False
    words, signs = _WORD.findall(text), len(_SIGNS.findall(text))
    count = len(words) + signs
    return count >= least and sum(map(bool, map(_NO_WORD.search, words))) + signs > share * count


@cache
def _small_words() -> frozenset[str]:
    return frozenset(word for words in common_words().values() for word in words if len(word) > 2)
