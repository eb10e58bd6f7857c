"""A summary of one document in its own words: the telling sentence of each main section."""

import math
import re
from collections import Counter
from itertools import pairwise

from notebound.answering.findings import Evidence
from notebound.answering.survey.key_sentences import readability
from notebound.documents.library import Library
from notebound.documents.text.document import Document
from notebound.documents.text.languages import detect_language
from notebound.documents.text.sections import outline
from notebound.documents.text.sentences import Span, split_sentences
from notebound.documents.text.terms import analyse, stop_terms

_MOST_SECTIONS = 12
_FEWEST_SECTIONS = 3
_STRETCHES = 6
"""Into which a document with no outline is cut."""
_READ_OF_A_SECTION = 6000
_USUAL_SENTENCE = 280
_FIGURE = re.compile(r"\w \W?\d")
_BACK_MATTER = re.compile(
    r"(?i)\W*+\d*+\W*+(?:references|bibliography|acknowledge?ments?|contents|index|signatures?)\W*$"
)


def summarise(library: Library, source: str) -> list[Evidence]:
    """In the document's order. Raises `Unreadable`."""
    document = library.document(source)
    text, language = document.text, detect_language(document.text)
    sections = [_sentences(document, *section) for section in _main_sections(document)]
    terms = {
        span: set(analyse(text[slice(*span)], language)) - stop_terms(language)
        for s in sections
        for span in s
    }
    themes = Counter(term for each in terms.values() for term in each)

    def worth(span: Span, index: int, heading: set[str]) -> float:
        """A sentence tells most if it is early, on the themes or the heading, and has a figure."""
        sentence, own = text[slice(*span)], terms[span]
        central = sum(math.log(themes[term]) for term in own) / (len(own) + 8)
        telling = 1 + central + len(own & heading) / (len(heading) + 1) + 0.3 * bool(_FIGURE.search(sentence))
        return telling * readability(sentence) * min(1, _USUAL_SENTENCE / len(sentence)) / (1 + index / 6)

    chosen = []
    for spans in filter(None, sections):
        heading = set(analyse(document.place(spans[0][0]).heading, language))
        chosen.append(max((worth(span, index, heading), span) for index, span in enumerate(spans))[1])
    return [Evidence(source, text[start:end], document.place(start)) for start, end in chosen]


def _main_sections(document: Document) -> list[Span]:
    """The highest level of the outline that divides it. Of too many sections, the longest."""
    sections = outline(document, clauses=False)
    for level in sorted({section.level for section in sections}):
        marks = [section for section in sections if section.level <= level]
        if len(marks) >= _FEWEST_SECTIONS:
            ends = [*(mark.start for mark in marks[1:]), len(document.text)]
            spans = [
                (m.start, end) for m, end in zip(marks, ends, strict=True) if not _BACK_MATTER.match(m.name)
            ]
            spans = [(0, marks[0].start), *spans]
            return sorted(sorted(spans, key=lambda span: span[0] - span[1])[:_MOST_SECTIONS])
    starts = [start for start, _ in split_sentences(document.text)]
    return list(pairwise([*starts[:: math.ceil(len(starts) / _STRETCHES) or 1], len(document.text)]))


def _sentences(document: Document, start: int, end: int) -> list[Span]:
    """Those that can stand alone, without a heading or what runs along the page's edge."""
    skipped = [*document.furniture, *((h.start, h.start + len(h.text)) for h in document.headings)]
    nearby = [(first, last) for first, last in skipped if first < end and start < last]
    return [
        (first, last)
        for first, last in split_sentences(document.text, start, min(end, start + _READ_OF_A_SECTION))
        if not any(a <= first and last <= b + 8 for a, b in nearby)
        and readability(document.text[first:last]) > 0.1
    ]
