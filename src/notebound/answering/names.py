"""Proper names, known by their capitals."""

import re

from notebound.documents.text.terms import analyse, stop_terms

Name = tuple[str, ...]

_WORD = re.compile(r"\w+|[^\w\s.'’&-]|\n")


def find_names(text: str, language: str) -> list[Name]:
    """Each run of capitalised words, as terms. A lone first word has its capital anyway."""
    runs: list[list[str]] = [[]]
    words = _WORD.findall(text)
    for word in words:
        if word != word.lower():
            runs[-1].append(word)
        elif runs[-1]:
            runs.append([])
    if runs[0] == words[:1] and words and words[0].istitle():
        del runs[0]
    stop = stop_terms(language)
    names = []
    for run in runs:
        terms = analyse(" ".join(run), language)
        while terms and terms[0] in stop:
            del terms[0]
        while terms and terms[-1] in stop:
            del terms[-1]
        if terms:
            names.append(tuple(terms))
    return names
