"""The works that a report cites, each under a key of its own."""

import re
from collections.abc import Iterable
from itertools import count

from notebound.documents.text.languages import DEFAULT, common_words
from notebound.documents.text.reference import Reference
from notebound.documents.text.words import split_words, squeezed


class Works:
    """Two files of one work, such as its PDF and its web page, share one entry."""

    def __init__(self, references: Iterable[Reference]) -> None:
        self.by_key: dict[str, Reference] = {}
        """In the order in which they are first cited."""
        cited = list(dict.fromkeys(references))
        self._keys: dict[Reference, str] = {}
        entries: dict[str, Reference] = {}
        # The user's own keys are given out first, so that no key of ours takes their place.
        for reference in sorted(cited, key=lambda each: not each.key):
            key = next((key for key, other in entries.items() if _is_same(reference, other)), None)
            if key is None:
                key = _unused(reference.key or _new_key(reference), entries)
                entries[key] = reference
            self._keys[reference] = key
        for reference in cited:
            self.by_key[self._keys[reference]] = entries[self._keys[reference]]

    def key(self, reference: Reference) -> str:
        return self._keys[reference]


def kind_of(reference: Reference) -> str:
    """Its CSL type, where it states none too."""
    is_conference = re.search(r"(?i)\b(?:conference|workshop|symposium)\b", reference.venue)
    guess = "paper-conference" if is_conference else "article-journal" if reference.venue else "article"
    return reference.kind or guess


def address_of(reference: Reference) -> str:
    return reference.url or (f"https://arxiv.org/abs/{reference.arxiv}" if reference.arxiv else "")


def _is_same(one: Reference, other: Reference) -> bool:
    if one.key and other.key and one.key != other.key:
        return False
    if one.doi and other.doi:
        return one.doi.lower() == other.doi.lower()
    return (squeezed(one.title), one.label) == (squeezed(other.title), other.label)


def _new_key(reference: Reference) -> str:
    """Such as "moe2021tides". Old TeX engines take only ASCII."""
    family = squeezed(reference.authors[0].family) if reference.authors else ""
    word = next((word for word in split_words(reference.title) if word not in common_words()[DEFAULT]), "")
    key = re.sub(r"[^a-z\d]", "", f"{family}{reference.year or ''}{word}")
    return key if key[:1].isalpha() else f"work{key}"


def _unused(key: str, taken: Iterable[str]) -> str:
    """BibTeX ignores a key's case."""
    lowered = {each.lower() for each in taken}
    return next(each for n in count(1) if (each := f"{key}-{n}" if n > 1 else key).lower() not in lowered)
