"""Turns text into the terms that the index holds: folded words, stemmed for their language."""

from collections.abc import Sequence
from functools import cache

import tantivy

from notebound.documents.text.languages import DEFAULT, common_words
from notebound.documents.text.words import split_chunks, split_words

_LATIN_STEMMERS = frozenset(
    {"danish", "dutch", "english", "finnish", "french", "german", "hungarian", "italian", "norwegian",
     "portuguese", "romanian", "spanish", "swedish", "turkish"}
)  # fmt: skip
_OTHER_STEMMERS = frozenset({"arabic", "greek", "russian", "tamil"})
_LONGEST_WORD = 64
_REMEMBERED_CHUNKS = 200_000
_LONGEST_REMEMBERED_CHUNK = 40


def analyse(text: str, language: str) -> list[str]:
    """The terms in order, stop words included."""
    return spaced_terms(text, language).split()


def spaced_terms(text: str, language: str) -> str:
    """The terms with spaces between them, as the index takes them."""
    return " ".join(map(_stems(language).__getitem__, split_chunks(text)))


@cache
def stop_terms(language: str) -> frozenset[str]:
    """The terms of the words that say nothing about a subject."""
    languages = [language] if language in _LATIN_STEMMERS else [language, DEFAULT]
    words = (word for name in languages for word in common_words().get(name, ()))
    return frozenset(analyse(" ".join(words), language))


class _Stems(dict[bytes, str]):
    """Remembers each chunk's terms. Words repeat so much that this beats stemming inside tantivy."""

    def __init__(self, language: str) -> None:
        self._latin = _stemmer(language if language in _LATIN_STEMMERS else DEFAULT)
        self._other = _stemmer(language) if language in _OTHER_STEMMERS else self._latin

    def __missing__(self, chunk: bytes) -> str:
        text = chunk.decode()
        terms = self._stem(text) if text.isascii() else " ".join(map(self._stem, split_words(text)))
        if len(chunk) <= _LONGEST_REMEMBERED_CHUNK:
            if len(self) >= _REMEMBERED_CHUNKS:
                self.clear()
            self[chunk] = terms
        return terms

    def _stem(self, word: str) -> str:
        if len(word) <= 2:
            return word
        stemmer = self._latin if word.isascii() else self._other
        return stemmer.analyze(word[:_LONGEST_WORD])[0] or word


@cache
def _stems(language: str) -> _Stems:
    return _Stems(language)


def _stemmer(language: str) -> tantivy.TextAnalyzer:
    return (
        tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.raw()).filter(tantivy.Filter.stemmer(language)).build()
    )


def holds(text: str, phrase: Sequence[str], language: str) -> bool:
    """Whether the text has these terms in a row."""
    return f" {' '.join(phrase)} " in f" {spaced_terms(text, language)} "
