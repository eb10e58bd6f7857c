"""A passage as one question sees it: which of its words and sentences match."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from notebound.answering.matcher import Matcher
from notebound.answering.question import Matches, Question
from notebound.answering.statements import Statement, split_statements
from notebound.documents.text.passages import Passage

_FIRST_TERMS = 12
_MOST = 0.75
_QUALIFIER = re.compile(r"\(.*| -+ .*| [–—] .*|^[\d.]+\. ")
_MARKUP = re.compile(r":[\w:]{1,20}:(?=`)|\.\. [\w:]{1,20}::")
_ENDING = re.compile(r"(\.[A-Za-z][A-Za-z0-9]{0,4}){1,2}$")
_WORD_PARTS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=\d{4})(?=[A-Za-z])|(?<=[A-Za-z]{2})(?=\d{4}\b)")


class Sentence(Struct, frozen=True):
    statement: Statement
    text: str
    terms: list[str]
    matches: Matches
    label: list[str]
    start: list[str]
    """Its first terms, after the label."""


class Reading:
    def __init__(self, question: Question, matcher: Matcher, passage: Passage) -> None:
        self.question = question
        self.matcher = matcher
        self.passage = passage
        self.terms = self._read(passage.text)
        self.counts = Counter(self.terms)
        self.title = self._read(_QUALIFIER.sub("", passage.title))
        self.heading = self._read(_QUALIFIER.sub("", "".join(passage.headings[-1:])))
        self.in_name = self._match_file_name()
        above = " ".join([passage.title, *passage.headings, passage.headers])
        self.in_context = matcher.match(self._read(above)) | self.in_name
        """What the title, the headings, a table's headers and the file's name match."""
        self.in_body = matcher.match(self.counts)
        self.matches = self.in_body | {t: m for t, m in self.in_context.items() if m > self.in_body.get(t, 0)}

    @cached_property
    def sentences(self) -> list[Sentence]:
        sentences = []
        for statement in split_statements(self.passage):
            text = self.passage.text[statement.start : statement.end]
            terms = self._read(text)
            label = self._read(_QUALIFIER.sub("", statement.label)) if statement.label else []
            labelled = statement.own_start > statement.start
            own = self._read(self.passage.text[statement.own_start : statement.end]) if labelled else terms
            matches = self.matcher.match([*label, *terms])
            sentences.append(Sentence(statement, text, terms, matches, label, own[:_FIRST_TERMS]))
        return sentences

    @cached_property
    def shares(self) -> list[float]:
        """How much of the question each sentence covers, together with what stands above it."""
        return [self.question.share(sentence.matches, self.in_context) for sentence in self.sentences]

    @cached_property
    def has_only_headers(self) -> bool:
        """A table with no rows, or none with a word of a question that asks for more than a column."""
        if not self.passage.headers:
            return False
        rows = [s for s in self.sentences if not self.passage.headers.endswith(s.text)]
        names = self.question.names & self.question.weights.keys()
        wants_column = names <= self.in_context.keys() and self.question.share(self.in_context) >= _MOST
        return not any(row.matches or wants_column for row in rows)

    def _read(self, text: str) -> list[str]:
        return self.matcher.read(_MARKUP.sub("", text) if ":" in text else text, self.passage.language)

    def _match_file_name(self) -> Matches:
        name = _ENDING.sub("", self.passage.source)
        parts = self._read(f"{name} {_WORD_PARTS.sub(' ', name)}")
        matches = self.matcher.match(parts)
        for capitals in re.findall(r"\b[A-Z]{3,}\b", self.question.text):
            short = capitals.lower()
            if short in self.question.weights and any(part.startswith(short) for part in parts):
                matches[short] = 1.0
        return matches


def find_phrase(phrase: Sequence[str], terms: list[str]) -> int:
    """Where the phrase starts among the terms, or -1."""
    if not phrase or phrase[0] not in terms:
        return -1
    wanted = list(phrase)
    starts = (start for start, term in enumerate(terms) if term == wanted[0])
    return next((start for start in starts if terms[start : start + len(wanted)] == wanted), -1)
