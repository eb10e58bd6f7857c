"""The signs that a question calls a passage by name: by its title, heading, label or file."""

import math

from notebound.answering.question import Question
from notebound.answering.reading import Reading, find_phrase
from notebound.answering.signals.weights import Signals

_LONGEST_CAPTION = 10


def naming_signals(reading: Reading) -> Signals:
    question = reading.question
    labels = [sentence.label for sentence in reading.sentences if sentence.label]
    heads = [reading.heading, *labels]
    captions = (s for s in reading.sentences if not s.statement.whole and len(s.terms) <= _LONGEST_CAPTION)
    return {
        "title_asked": part_asked(reading.title, question),
        "heading": question.share(reading.matcher.match(reading.heading)),
        "heading_asked": max(part_asked(head, question) for head in heads),
        "heading_named": named(reading.heading, question) if reading.heading != reading.title else 0,
        "label_named": max((named(label, question) for label in labels), default=0),
        "identifier": any(_is_identified(head, reading) for head in heads if head),
        "caption": max(
            (part_asked(s.terms, question) * min(1, len(s.matches) / 3) for s in captions), default=0
        ),
        "file_has_name": not question.names.isdisjoint(reading.in_name),
        "latest_year": latest_year(reading),
    }


def named(title: list[str], question: Question) -> float:
    """From 0 to 1: how surely the question calls this title by name."""
    start = find_phrase(title, question.terms)
    if start < 0:
        return 0
    beside = {*question.terms[:start][-1:], *question.terms[start + len(title) :][:1]}
    inside_longer_name = beside & question.names - question.stop
    return min(1, sum(question.weights.get(term, 0) for term in title)) * (0.4 if inside_longer_name else 1)


def part_asked(title: list[str], question: Question) -> float:
    telling = set(title) - question.stop
    return len(telling & question.weights.keys()) / (len(telling) or 1)


def file_named(reading: Reading) -> float:
    return min(1, math.fsum(reading.in_name.values()) / 3)


def latest_year(reading: Reading) -> bool:
    """A report covers earlier years too, so the last year that a question names picks the file."""
    years = [term for term in reading.question.weights if len(term) == 4 and term.isdigit()]
    return bool(years) and max(years) in reading.in_name


def _is_identified(head: list[str], reading: Reading) -> bool:
    """The entry "walk" in the chapter "os" is what "os.walk" names."""
    known = {*head, *reading.in_context}
    return any(name[-len(head) :] == head and known >= set(name) for name in reading.question.identifiers)
