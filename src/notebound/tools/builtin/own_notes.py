"""Finds the line that the user typed into notes.md, if it answers a question."""

from collections.abc import Iterable

from notebound.answering.understand.wording import plainly, words_of
from notebound.documents.text.languages import detect_language
from notebound.documents.text.terms import analyse
from notebound.evidence.values import Note

_MOST = 0.7


def own_note_on(question: str, notes: Iterable[Note]) -> Note | None:
    """The latest one that has most of the question's words, and something more."""
    language = detect_language(question)
    words = [word for word in words_of(plainly(question), language) if not word.is_small]
    asked = {term for word in words if not word.is_a("everyday", "measures") for term in word.terms}
    for note in reversed([note for note in notes if note.by_user and not note.source]):
        said = set(analyse(note.text, language))
        if asked and len(asked & said) >= _MOST * len(asked) and said - asked and not note.text.endswith("?"):
            return note
    return None
