"""Searching what has left the context: the notes, and everything said or read in the journal."""

import heapq
import re
from collections.abc import Iterator

from notebound.context.summary import STEPS, all_steps
from notebound.documents.text.document import Document
from notebound.documents.text.relevance import Query
from notebound.documents.text.sentences import split_sentences
from notebound.evidence.quotes import Span, whole_sentences
from notebound.notes.file import shown
from notebound.session import events as e
from notebound.session.history import SEARCHES
from notebound.session.session import Session

_MOST = 100
_EXCERPT = 300


def memories(session: Session, query: str) -> list[str]:
    """The best matches first, and a note before a result that matches as well. No query lists the notes."""
    notes = list(session.state.notes.current.values())
    ids = set(re.findall(r"\bn\d+\b", query))
    if named := [note for note in notes if note.id in ids]:
        return [shown(note) for note in named]
    phrase = " ".join(query.lower().split())
    if not phrase:
        return [shown(note) for note in notes]
    in_view = session.state.turn.said
    entries = [("", "", shown(note)) for note in notes]
    entries += [entry for entry in _history(session) if entry[1] != "recall" and entry[2] not in in_view]
    wanted = Query(query)
    shares = wanted.shares(text for *_, text in entries)
    exact = re.compile(r"\s+".join(map(re.escape, phrase.split())), re.IGNORECASE)
    # The very phrase counts as much again. It also finds part of a word, and signs that are no word.
    scored = [
        (points, not key, order)
        for order, (key, _, text) in enumerate(entries)
        if (points := shares[order] + bool(exact.search(text)))
    ]
    best = heapq.nlargest(_MOST, scored)
    return [_line(*entries[order], exact, wanted) for points, _, order in best if points * 2 >= best[0][0]]


def _line(key: str, label: str, text: str, phrase: re.Pattern[str], query: Query) -> str:
    """A note whole, and of anything else the whole sentences that fit best."""
    if not key:
        return text
    if len(text) <= _EXCERPT:
        return f"({label}) {' '.join(text.split())}"
    if found := phrase.search(text):
        span = whole_sentences(Document(text), Span(*found.span()))
    else:
        sentences = split_sentences(text) or [(0, 0)]
        shares = query.shares(text[start:end] for start, end in sentences)
        span = Span(*sentences[shares.index(max(shares))])
    if label.partition(" ")[0] in SEARCHES:  # A hit's line begins with its source.
        span = Span(text.rfind("\n", 0, span.start) + 1, span.end)
    words = " ".join(text[span.start : span.end].split())
    return f'({label}; more: query="{key}", offset={span.start}) {words}'


def remembered(session: Session, key: str) -> str | None:
    """The whole text of a result, such as c12, a message, such as m40, or a section, such as s3."""
    if key == STEPS:
        return all_steps(session.state) or "Nothing has been searched or read yet."
    return next((text for known, _, text in _history(session) if known == key), None)


def _history(session: Session) -> Iterator[tuple[str, str, str]]:
    """Each text with its key and what it is."""
    for section in session.state.turn.sections.values():
        if section.text:
            yield section.id, "your section", f"## {section.title}\n\n{section.text}"
    for record in session.records():
        match event := record.data:
            case e.ToolOk() | e.ToolError() | e.Blocked():
                source = f" {event.read[0]}" if isinstance(event, e.ToolOk) and len(event.read) == 1 else ""
                yield event.id, event.tool + source, event.text
            case e.Start() | e.TurnStart():
                yield f"m{record.seq}", "the user asked", event.question
            case e.UserMessage():
                yield f"m{record.seq}", "the user said", event.text
            case e.ModelReply() | e.Finish() if event.text:
                yield f"m{record.seq}", "you said", event.text
