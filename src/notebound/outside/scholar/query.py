"""A query as bare words, which mean nothing special in any service's query language."""

import unicodedata

import regex

from notebound.documents.text.languages import DEFAULT, common_words

MOST_WORDS = 24
_LONGEST_WORD = 60
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:(?<=\d)\.\d+)*")
_POSSESSIVE = regex.compile(r"['’]s\b")


def words_of(text: str) -> list[str]:
    """In lower case, since AND, OR and NOT are operators. Most services want every word, so the commonest go.

    A capital that is part of a name stays, as in "vitamin A" and "WHO".
    """
    common = common_words()[DEFAULT]
    written = _WORD.findall(_POSSESSIVE.sub("", unicodedata.normalize("NFKC", text)))
    is_shouted = text.isupper()

    def is_telling(place: int, word: str) -> bool:
        is_a_name = word.isupper() and not is_shouted and word not in ("AND", "OR", "NOT", "I")
        return word.lower() not in common or (is_a_name and (place > 0 or len(word) > 1))

    telling = [word for place, word in enumerate(written) if is_telling(place, word)]
    return [word.lower()[:_LONGEST_WORD] for word in telling or written]
