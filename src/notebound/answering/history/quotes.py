"""Cuts the passages that speak of a subject to the words that do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from notebound.answering.history.mail import body_of, only_acknowledges, own_words
from notebound.answering.history.subject import Part
from notebound.answering.understand.cues import find_cues
from notebound.documents.library import Document, Passage
from notebound.documents.text.sentences import Span
from notebound.documents.text.statements import split_statements
from notebound.documents.text.terms import analyse, spaced_terms
from notebound.documents.text.windows import LONGEST, unstruck


@dataclass(frozen=True)
class Mention:
    passage: Passage
    choices: list[list[Part]]
    """The sets of words that it has, any of which makes a case."""
    parts: list[Part]
    """All of the subject."""
    span: Span | None = None
    """Where it was found by its meaning."""


class Quote(NamedTuple):
    span: Span
    is_literal: bool
    is_headed: bool = False


def quoted_spans(document: Document, mentions: Sequence[Mention]) -> Iterator[Quote]:
    """A section or a message that is headed by the subject is one case, however often it says it."""
    headed: set[object] = set()
    for mention in mentions:
        passage = mention.passage
        if mention.span:
            yield Quote(mention.span, False)
            continue
        entry = document.entry_at(passage.start)
        is_mail = entry and entry.subject is not None
        heading = (entry.subject or "") if entry and is_mail else "".join(passage.headings[-1:])
        statements = _statements(document, passage)
        is_a_title = not is_mail and heading == document.title and len(document.text) > 4 * LONGEST
        if not _speaks(mention, heading) or is_a_title or passage.headers:
            yield from _sentences(document, mention, statements, heading * (not is_a_title))
        elif statements and (key := (entry, passage.headings)) not in headed:
            headed.add(key)
            ends = (end for _, end in statements if end - passage.start <= LONGEST)
            start, end = passage.start, max(ends, default=statements[0][1])
            start, end = own_words(document, start, end) if is_mail else (start, end)
            if start < end and not (is_mail and only_acknowledges(document.text[start:end])):
                yield Quote((start, end), _is_literal(mention, heading), True)


def _statements(document: Document, passage: Passage) -> list[Span]:
    """In the document's offsets. A table's are its rows."""
    if passage.headers:
        lines, spans = passage.text.split("\n"), [(0, passage.start - 1)]
        for line in lines:
            spans.append((spans[-1][1] + 1, spans[-1][1] + 1 + len(line)))
        return [span for span, line in zip(spans[1:], lines, strict=True) if line != passage.headers]
    body = body_of(document, passage.start)
    spans = [(passage.start + each.start, passage.start + each.end) for each in split_statements(passage)]
    return [(max(start, body), end) for start, end in spans if end > body]


def _sentences(document: Document, mention: Mention, statements: list[Span], heading: str) -> Iterator[Quote]:
    """Each sentence with the words, or else the first two neighbours that have them between them."""
    text, is_a_table = document.text, bool(mention.passage.headers)

    def speaks(first: int, last: int) -> bool:
        said = text[statements[first][0] : statements[last][1]]
        own = any(
            part.is_in(_spaced(mention, said))
            for part in mention.parts
            if part.spellings or len(mention.parts) == 1
        )
        return own and _speaks(mention, f"{heading} . {said}")

    runs = [[at, at] for at in range(len(statements)) if speaks(at, at)]
    if not runs and not is_a_table:
        near = (
            [at, at + gap] for gap in (1, 2) for at in range(len(statements) - gap) if speaks(at, at + gap)
        )
        runs = [run for run in near if statements[run[1]][1] - statements[run[0]][0] <= 2 * LONGEST][:1]
    end = 0
    for first, last in runs:
        start = statements[first][0]
        if start < end:
            continue
        starts = {statements[at][0] for at, _ in runs}
        end = statements[last][1]
        for following, stop in () if is_a_table else statements[last + 1 :]:
            if stop - start > LONGEST or not (
                following in starts or _leans_back(mention, text[following:stop])
            ):
                break
            end = stop
        yield Quote((start, end), _is_literal(mention, f"{heading} . {text[start:end]}"))


def _leans_back(mention: Mention, sentence: str) -> bool:
    language = mention.passage.language
    opens_with_a_pronoun = find_cues(analyse(sentence, language)[:1], language, "pronouns")
    return bool(opens_with_a_pronoun) or sentence.startswith(("○", "◦"))


def _spaced(mention: Mention, text: str) -> str:
    return f" {spaced_terms(unstruck(text), mention.passage.language)} "


def _speaks(mention: Mention, text: str) -> bool:
    spaced = _spaced(mention, text)
    return any(all(part.is_in(spaced) for part in choice) for choice in mention.choices)


def _is_literal(mention: Mention, text: str) -> bool:
    spaced = _spaced(mention, text)
    return all(part.is_in(spaced, literally=True) for part in mention.parts)
