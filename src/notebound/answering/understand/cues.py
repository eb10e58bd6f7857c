"""The words in `cues.toml`, which show what a question wants and what a sentence offers."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from notebound.documents.text.terms import analyse, spaced_terms

Phrase = tuple[str, ...]


@cache
def cues(language: str, role: str) -> frozenset[Phrase]:
    """The role's words and phrases, as terms."""
    listed = _table().get(language, {}).get(role, "")
    return frozenset(tuple(analyse(entry, language)) for entry in listed.split(",") if entry)


def find_cues(terms: Sequence[str], language: str, role: str) -> list[range]:
    """Where the role's words and phrases stand among the terms."""
    return [
        range(start, start + len(phrase))
        for start in range(len(terms))
        for phrase in _by_first_term(language, role).get(terms[start], ())
        if tuple(terms[start : start + len(phrase)]) == phrase
    ]


def other_forms(term: str, language: str) -> list[str]:
    """The forms of the same word that no stemmer connects, such as "wrote" for "write"."""
    return [form for form in _families(language).get(term, ()) if form != term]


@cache
def contrasts(language: str) -> list[list[dict[str, str]]]:
    """The sides of each contrast. A side has its words by their spaced terms."""
    groups = filter(None, _table().get(language, {}).get("contrasts", "").split(","))
    return [
        [{f" {spaced_terms(word, language)} ": word for word in side.split()} for side in group.split("/")]
        for group in groups
    ]


@cache
def _families(language: str) -> dict[str, Phrase]:
    return {term: family for family in sorted(cues(language, "forms")) for term in family}


@cache
def _by_first_term(language: str, role: str) -> dict[str, list[Phrase]]:
    phrases: dict[str, list[Phrase]] = {}
    for phrase in sorted(cues(language, role)):
        phrases.setdefault(phrase[0], []).append(phrase)
    return phrases


@cache
def _table() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("cues.toml").read_text(encoding="utf-8"))
