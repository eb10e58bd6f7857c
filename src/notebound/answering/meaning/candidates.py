"""A window as one question sees it, before any model has read it."""

import re
from dataclasses import dataclass, field

from notebound.answering.cues import find_cues
from notebound.answering.meaning.windows import Window
from notebound.answering.question import Matches
from notebound.answering.reading import Reading, find_phrase
from notebound.answering.request.follow_ups import ASKING
from notebound.answering.search import Search
from notebound.answering.signals.weights import Signals
from notebound.documents.text.languages import DEFAULT
from notebound.documents.text.terms import analyse

_FOR_ALL_WORDS = 10
_FOR_OWN_WORDS = 5
"""What a window with every word of the question adds to its passage's score: with its headings, and alone."""
_MOST_SWAPS = 3
_LONGEST_QUESTION = 300
_MOST_KEYWORDS = 6
_CITES = re.compile(
    r"\bet al\b|\bdoi\b|\b(?:19|20)\d\d\)?[;,] ?(?:vol\. )?\d+ ?[(:,]|\b[A-Z][a-z]+,? [A-Z]{1,2}\.?,"
)


@dataclass
class Candidate:
    window: Window
    reading: Reading
    matches: Matches
    words: float
    """How well its words and its passage's fit, on the scale of the passages' scores."""
    signals: Signals = field(default_factory=dict)
    score: float = 0
    answer: tuple[int, int] = (0, 0)
    """Where in the window's prose the reader found it."""
    is_contested: bool = False
    """Whether the reader finds other words of it nearly as likely."""

    @property
    def value(self) -> str:
        return self.window.prose[slice(*self.answer)].strip(" ,;:*")

    @property
    def is_bibliography(self) -> bool:
        text = self.window.text
        return len(_CITES.findall(text)) >= max(3, len(text) / 100)


def candidate(search: Search, window: Window) -> Candidate:
    reading, score = search.judged(window.passage)
    question = search.question
    matches = reading.matcher.match(reading.matcher.read(window.text, window.passage.language))
    words = _FOR_ALL_WORDS * question.share(matches, reading.in_context) + _FOR_OWN_WORDS * question.share(
        matches
    )
    return Candidate(window, reading, matches, score + words)


def reworded(search: Search, window: Window) -> str:
    """The question in the window's own words, where it has a stand-in for one of the question's.

    Small models seldom see that "monitor" answers for "screen", and they do well once told.
    """
    text, language = search.request.topic, search.question.language
    terms = analyse(window.background + window.prose, language)
    swaps: dict[tuple[int, int], str] = {}
    for each in sorted(
        search.stand_ins, key=lambda each: (-each.likeness, -len(each.word.terms), -len(each.terms))
    ):
        word = each.word
        is_free = all(word.end <= start or end <= word.start for start, end in swaps)
        if (
            is_free
            and len(swaps) < _MOST_SWAPS
            and each.text not in swaps.values()
            and find_phrase(word.terms, terms) < 0 <= find_phrase(each.terms, terms)
        ):
            swaps[word.start, word.end] = each.text
    for (start, end), other in sorted(swaps.items(), reverse=True):
        text = text[:start] + other + text[end:]
    return as_question(text)


def as_question(text: str) -> str:
    """Of a long request, only the sentences that ask. The reader makes nothing of bare keywords."""
    terms = analyse(text, DEFAULT)
    if len(terms) <= _MOST_KEYWORDS and not any(find_cues(terms, DEFAULT, role) for role in ASKING):
        text = f"What is the {text.removeprefix('the ')}"
    if len(text) > _LONGEST_QUESTION:
        text = " ".join(part for part in re.split(r"(?<=[.?]) ", text) if part.endswith("?")) or text
    return text[:_LONGEST_QUESTION].rstrip("?.") + "?"
