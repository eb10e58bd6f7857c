"""Answering from what the user wrote, kept or found earlier, and not from the documents."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from notebound.answering.understand.wording import plainly, words_of
from notebound.documents.text.languages import detect_language
from notebound.documents.text.relevance import Query
from notebound.documents.text.terms import analyse
from notebound.evidence.values import Note
from notebound.notes.file import without_id
from notebound.notes.notebook.memory import Remembered
from notebound.tools.run_context import RunContext
from notebound.tools.tool import Output

_MOST = 0.7
_MOST_RECOLLECTED = 200
_NOTING_TOKENS = 80


class Recollection(Struct, frozen=True):
    topic: str
    remembered: list[Remembered]
    users_notes: list[str]
    """The ids of the user's lines in notes.md."""
    is_whole: bool


def recollect(run_context: RunContext, topic: str) -> Output:
    """The notebook, this session's notes and what earlier sessions cited: all, or what is on a topic."""
    resources, query = run_context.resources, Query(topic)
    notes = [note for note in resources.session.state.notes.current.values() if not note.stale]
    notes = [one for one in notes if len(query.held_by(one.line)) >= _MOST * len(query.terms)]
    users = [note for note in notes if note.by_user and not note.remembered and note.text[0] != "#"]
    found = {
        (one.source, one.words): one for one in resources.memory.find(topic, _MOST_RECOLLECTED, closely=True)
    }
    for note in notes:
        if note.quote and note.place:
            words = " ".join(note.quote.split())
            found.setdefault((note.source, words), Remembered("cited", words, note.source, note.place.line))
    lines = [f"[{note.id}] (the user's line) {without_id(note.text)}" for note in users]
    room = run_context.allowance - sum(map(run_context.count, lines)) - 40
    shown = []
    for one in found.values():
        if (size := run_context.count(str(one)) + _NOTING_TOKENS) <= room:
            shown.append(replace(one, seen="", question=one.question if one.kind == "kept" else ""))
            room -= size
    is_whole = len(shown) == len(found) < _MOST_RECOLLECTED
    lines += [*map(str, shown), *["There is more; recall finds it."] * (not is_whole)]
    data = Recollection(topic, shown, [note.id for note in users], is_whole)
    return Output("\n".join(lines) or "The notes and the notebook hold nothing on that.", data)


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
